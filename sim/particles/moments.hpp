#pragma once

#include "sim/particles/particle_view.hpp"

namespace gyro {

/// The mean, spread and range of a quantity.
struct Tally {
    double count = 0, sum = 0, squares = 0;
    double min = kInfinity, max = -kInfinity;

    GYRO_HOST_DEVICE void add(double value) { merge({1, value, value * value, value, value}); }
    GYRO_HOST_DEVICE void merge(const Tally& other) {
        count += other.count;
        sum += other.sum;
        squares += other.squares;
        min = other.min < min ? other.min : min;
        max = other.max > max ? other.max : max;
    }

    /// The tally of `value * factor + shift`, for a positive factor.
    Tally transformed(double factor, double shift) const {
        return {count, factor * sum + shift * count,
                factor * (factor * squares + 2 * shift * sum) + shift * shift * count, min * factor + shift,
                max * factor + shift};
    }

    double mean() const { return count > 0 ? sum / count : 0; }
    double deviation() const {
        return count > 1 && min < max ? std::sqrt(std::fmax(0.0, squares - sum * mean()) / (count - 1)) : 0;
    }
    /// The standard error of the mean.
    double error() const { return count > 0 ? deviation() / std::sqrt(count) : 0; }
};

/// The cosine of the angle between u and B; 0 where either is zero.
GYRO_HOST_DEVICE double pitchCosine(Vec3d u, Vec3d b) {
    const double sizes = std::sqrt(dot(u, u) * dot(b, b));
    return sizes > 0 ? std::fmax(-1.0, std::fmin(1.0, dot(u, b) / sizes)) : 0;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
/// Squared displacements of the flying particles over twice their age, in m²/s: the running diffusion
/// coefficients.
struct Displacements {
    Tally diffusion[3];      ///< Along x, y and z.
    Tally parallel, across;  ///< Along the mean field, and for one dimension across it.

    Vec3d scaledSum;  ///< Of the displacements over the root of twice the age. Its mean, squared, is the
                      ///< share of a common drift.

    /// `axis` is the mean field's direction.
    GYRO_HOST_DEVICE void add(Vec3d moved, double age, Vec3d axis) {
        const double overTwiceAge = 0.5 / age;
        for (int a = 0; a < 3; ++a) diffusion[a].add(square(moved[a]) * overTwiceAge);
        scaledSum += moved * std::sqrt(overTwiceAge);
        const Vec3d sideways = cross(moved, axis);
        parallel.add(square(dot(moved, axis)) * overTwiceAge);
        across.add(dot(sideways, sideways) / 2 * overTwiceAge);
    }

    GYRO_HOST_DEVICE void merge(const Displacements& other) {
        for (int a = 0; a < 3; ++a) diffusion[a].merge(other.diffusion[a]);
        parallel.merge(other.parallel);
        across.merge(other.across);
        scaledSum += other.scaledSum;
    }
};

/// Sums over the flying particles. `drift` and `stepExcess` also count those that have ended.
struct Moments : Displacements {
    static constexpr int kPitchBins = 20;

    Tally offset[3];  ///< From the source's centre, in metres.
    Tally kinetic;    ///< In rest energies.
    /// The relative change of kinetic energy that neither the electric field nor matter explains.
    Tally drift;
    Tally field;                           ///< |B|, in tesla.
    Tally stepExcess;                      ///< Of the particles for which a step was too long.
    std::uint32_t pitch[kPitchBins] = {};  ///< Even in the cosine, from -1 to 1.

    GYRO_HOST_DEVICE void merge(const Moments& other) {
        Displacements::merge(other);
        for (int axis = 0; axis < 3; ++axis) offset[axis].merge(other.offset[axis]);
        kinetic.merge(other.kinetic);
        drift.merge(other.drift);
        field.merge(other.field);
        stepExcess.merge(other.stepExcess);
        for (int bin = 0; bin < kPitchBins; ++bin) pitch[bin] += other.pitch[bin];
    }

    double flying() const { return kinetic.count; }
    Vec3d meanOffset() const { return {offset[0].mean(), offset[1].mean(), offset[2].mean()}; }
};
// NOLINTEND(modernize-avoid-c-arrays)

struct AddToMoments {
    ParticleView particles;
    Vec3d center, axis;
    Vec3d pull;  ///< qE, in rest energies a metre.
    double time;
    bool workIsKnown;  ///< False where E is not uniform, so that the work depends on the path.

    GYRO_HOST_DEVICE void operator()(Moments& moments, std::size_t i) const {
        if (particles.stepExcess[i] > 0) moments.stepExcess.add(particles.stepExcess[i]);
        if (particles.status[i] == Status::Waiting) return;
        const Birth birth = particles.birth[i];
        const Vec3d x = particles.x[i];
        const double kinetic = kineticOf(particles.u[i]);
        const double work = dot(pull, x - birth.x);
        if (const double scale = birth.kinetic + birth.lost + std::fabs(work); scale > 0 && workIsKnown)
            moments.drift.add((kinetic - birth.kinetic - work) / scale);
        if (particles.status[i] != Status::Flying) return;

        for (int a = 0; a < 3; ++a) moments.offset[a].add(x[a] - center[a]);
        if (time > birth.time) moments.add(x - birth.x, time - birth.time, axis);

        moments.kinetic.add(kinetic);
        if (isFinite(particles.b[i])) moments.field.add(length(particles.b[i]));

        // Every index is a constant, so that a GPU keeps the bins in registers.
        const double place = (pitchCosine(particles.u[i], particles.b[i]) + 1) / 2 * Moments::kPitchBins;
        const auto found = static_cast<int>(std::fmin(place, Moments::kPitchBins - 1.0));
        for (int bin = 0; bin < Moments::kPitchBins; ++bin) moments.pitch[bin] += bin == found ? 1 : 0;
    }
};

/// A part of AddToMoments. It reads one byte of a particle that is not in flight.
struct AddToDisplacements {
    ParticleView particles;
    Vec3d axis;
    double time;

    GYRO_HOST_DEVICE void operator()(Displacements& sums, std::size_t i) const {
        if (particles.status[i] != Status::Flying) return;
        const Birth& birth = particles.birth[i];
        if (time > birth.time) sums.add(particles.x[i] - birth.x, time - birth.time, axis);
    }
};

}  // namespace gyro
