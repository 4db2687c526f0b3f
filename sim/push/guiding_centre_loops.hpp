#pragma once

#include "sim/field/analytic/closed_form_loops.hpp"
#include "sim/geometry/volume.hpp"
#include "sim/push/stages.hpp"

namespace gyro {

// The relativistic guiding-centre equations in their Hamiltonian form (Tao, Chan and Brizard 2007), for a
// drift that is slow beside the particle. With M = u⊥²/B, γ² = 1 + u∥² + M B, and R = mc/q:
//
//     B* = B + R u∥ ∇×b        E* = E − R c M ∇B / 2γ
//     dx/dt = (c u∥ B*/γ + E* × b) / (b·B*)        du∥/dt = E*·B* / (R b·B*)
//
// Between steps a particle has only x and u, as with any integrator. Its M follows from them and from B.

/// Each stage samples the field at a point, and a little way from it along each axis.
inline constexpr std::size_t kStencilPoints = 4;

/// The pseudo-symplectic Runge-Kutta method 4p7q of Capuano, Coppola, Rández and de Luca (2017). It is of
/// fourth order, but its errors add up only in seventh. At the same cost, RK4 loses 9% of L in a drift around
/// the Earth.
struct GuidingMethod {
    static constexpr int kStages = 6;

    // clang-format off
    /// Each row leads to the next stage, and the last to the step's end.
    double weights[kStages][kStages] = {  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
        {0.23593376536651968},
        {0.347507356584235168, -0.135619353983464433},
        {-0.20592852403227, 1.891790766221084, -0.89775024478958},
        {-0.094354932814554, 1.756171412237619, -0.967078504769475, 0.069328259979890148},
        {0.14157883255197, -1.17039696277833, 1.30579112376331, -2.203541368552894, 2.9265683750159476},
        {0.07078941627598264, 0.87808570611880957, -0.44887512239479221, -0.44887512239479221, 0.87808570611880957, 0.07078941627598264}};
    // clang-format on
};

struct GuidingSlope {
    Vec3d x;
    double parallel, power;  ///< Of u∥ and of γ.
};

/// One particle within a step.
struct GuidingState {
    double spacing, perMetre;  ///< Of the stencil, and one over that.
    double moment, firstParallel, parallel;
    Vec3d across;               ///< The part of u that is perpendicular to B, at the start.
    double work;                ///< Of E, in rest energies.
    double lastPush, lastRise;  ///< du∥/dt, and the slope of |B| along itself, at the last stage.
};

/// Indexed by slot.
struct GuidingArrays {
    GuidingState* states;
    GuidingSlope* slopes;  ///< One for each stage.
    Vec3d *points, *magnetic;
    Vec3d* electric;  ///< Null unless the field has an E that is not uniform.
    double* times;    ///< Null unless the field varies.
};

/// The flags of where the equations do not hold.
enum class GuidingFault : std::uint8_t { NotAdiabatic, FastDrift };

/// Stage 0 lays out the first stencil. Each later one takes one slope, and lays out the next.
struct GuidingStage {
    /// Of the gyro-radius to the length over which B changes.
    static constexpr double kMaxAdiabatic = 0.1, kMaxFollowed = 1;

    StageContext context;
    GuidingArrays arrays;
    std::uint64_t* faults;
    int next;  ///< The stage that a launch takes.

    double rigidity = kLightSpeed / context.force.chargeOverMass;  ///< R, in T m.
    GuidingMethod method{};

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const { take(slot, next); }

    GYRO_HOST_DEVICE void take(std::size_t slot, int stage) const {
        const std::size_t i = context.active[slot];
        const Interval& step = context.step;
        const double flight = step.flightOf(context.particles, i);
        const double h = step.direction * flight;
        const Vec3d x = context.particles.x[i];
        const Vec3d u = context.particles.u[i];
        GuidingState& state = arrays.states[slot];
        if (stage == 0) {
            // The spacing is far below the field's structure, and far above the noise of a field in floats.
            const double path =
                kLightSpeed * std::sqrt(dot(u, u) / (1 + dot(u, u))) * std::fmax(flight, step.length / 256);
            const double spacing = std::fmax(3e-4 * path, 1e-9 * taxicabLength(x) + 1e-30);
            state = {spacing, 1 / spacing, 0, 0, 0, {}, 0, 0, 0};
            return layOut(slot, x, 0, flight);
        }
        GuidingSlope* slopes = arrays.slopes + GuidingMethod::kStages * slot;
        slopes[stage - 1] = flight > 0 ? slopeOf(slot, stage, u, state) : GuidingSlope{};
        GuidingSlope sum{};
        double share = 0;
        for (int k = 0; k < stage; ++k) {
            const double weight = method.weights[stage - 1][k];
            sum = {sum.x + slopes[k].x * weight, sum.parallel + slopes[k].parallel * weight,
                   sum.power + slopes[k].power * weight};
            share += weight;
        }
        state.parallel = state.firstParallel + sum.parallel * h;
        if (stage < GuidingMethod::kStages) return layOut(slot, x + sum.x * h, share, flight);
        context.scratch.x[slot] = x + sum.x * h;
        state.work = sum.power * h;
        state.lastPush = slopes[stage - 1].parallel;
    }

    GYRO_HOST_DEVICE void layOut(std::size_t slot, Vec3d x, double share, double flight) const {
        const Interval& step = context.step;
        const double spacing = arrays.states[slot].spacing;
        Vec3d* points = arrays.points + kStencilPoints * slot;
        points[0] = x;
        points[1] = {x.x + spacing, x.y, x.z};
        points[2] = {x.x, x.y + spacing, x.z};
        points[3] = {x.x, x.y, x.z + spacing};
        if (arrays.times == nullptr) return;
        const double start = step.end - (step.isFirstRound() ? flight : step.lags[context.active[slot]]);
        for (std::size_t k = 0; k < kStencilPoints; ++k)
            arrays.times[kStencilPoints * slot + k] = step.direction * (start + share * flight);
    }

    /// It is NaN where there is no guiding centre to follow.
    GYRO_HOST_DEVICE GuidingSlope slopeOf(std::size_t slot, int stage, Vec3d u, GuidingState& state) const {
        const Vec3d* samples = arrays.magnetic + kStencilPoints * slot;
        const double strength = length(samples[0]);
        const double perTesla = 1 / strength;
        const Vec3d b = samples[0] * perTesla;
        const double perMetre = state.perMetre;
        const Vec3<Vec3d> slopes{(samples[1] - samples[0]) * perMetre, (samples[2] - samples[0]) * perMetre,
                                 (samples[3] - samples[0]) * perMetre};
        const Vec3d gradient{dot(slopes.x, b), dot(slopes.y, b), dot(slopes.z, b)};
        const Vec3d curl = (Vec3d{slopes.y.z - slopes.z.y, slopes.z.x - slopes.x.z, slopes.x.y - slopes.y.x} -
                            cross(gradient, b)) *
                           perTesla;

        const Vec3d electric =
            context.force.electric * rigidity +
            (arrays.electric != nullptr ? arrays.electric[kStencilPoints * slot] : Vec3d{});
        if (stage == 1) {
            state.parallel = state.firstParallel = dot(u, b);
            state.across = u - b * state.parallel;
            state.moment = dot(state.across, state.across) * perTesla;
        }
        const double momentum2 = square(state.parallel) + state.moment * strength;
        const double bend2 = dot(curl, curl) + dot(gradient, gradient) * square(perTesla);
        const double adiabatic2 = square(rigidity * perTesla) * momentum2 * bend2;
        if (!(adiabatic2 <= square(kMaxFollowed))) return {{NAN, NAN, NAN}, NAN, NAN};
        const double speedOverU = kLightSpeed / std::sqrt(1 + momentum2);
        if (stage == 1) {
            const Vec3d drift = cross(electric, b) * perTesla;
            if (adiabatic2 > square(kMaxAdiabatic))
                raiseFlag(faults[static_cast<int>(GuidingFault::NotAdiabatic)]);
            if (dot(drift, drift) > std::fmin(momentum2 * square(speedOverU) / 4, square(0.1 * kLightSpeed)))
                raiseFlag(faults[static_cast<int>(GuidingFault::FastDrift)]);
        }

        state.lastRise = dot(gradient, b);
        const Vec3d starB = samples[0] + curl * (rigidity * state.parallel);
        const Vec3d starE = electric - gradient * (rigidity * state.moment * speedOverU / 2);
        const double perAlong = 1 / dot(b, starB);
        const Vec3d velocity = (starB * (state.parallel * speedOverU) + cross(starE, b)) * perAlong;
        const double push = context.force.chargeOverMass * (1 / kLightSpeed);
        return {velocity, dot(starE, starB) * perAlong * push,
                dot(electric, velocity) * push * (1 / kLightSpeed)};
    }
};

/// All stages in one launch, where the field has only light closed forms. Then even a few hundred particles
/// are worth sharing among a CPU's threads.
struct GuidingStagesAtOnce {
    GuidingStage stages;
    SumClosedForms<kLightForms> field;
    std::size_t block;  ///< The slots that one call takes through each stage together.

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        const std::size_t end = lesser((index + 1) * block, stages.context.active.count);
        GYRO_KEEP_ROLLED
        for (int stage = 0; stage <= GuidingMethod::kStages; ++stage) {
            for (std::size_t point = kStencilPoints * index * block;
                 point < kStencilPoints * end && stage > 0; ++point)
                field(point);
            for (std::size_t slot = index * block; slot < end; ++slot) stages.take(slot, stage);
        }
    }
};

/// Makes u anew, once the column `b` holds the field at the step's end. The gyro-phase is carried along.
struct RebuildMomentum {
    StageContext context;
    const GuidingState* states;
    bool fieldVaries;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = context.active[slot];
        const Vec3d u = context.scratch.u[slot] = context.particles.u[i];
        if (context.step.flightOf(context.particles, i) == 0) return;
        const GuidingState& state = states[slot];
        const double strength = length(context.particles.b[i]);
        const Vec3d b = context.particles.b[i] * (1 / strength);
        double parallel = state.parallel;
        double across2 = state.moment * strength;
        if (!fieldVaries) {
            // The energy is known better than the motion along B, so that takes up the error, and M is kept.
            const double work = state.work;
            const double momentum2 = work == 0 ? dot(u, u) : dot(u, u) + work * (2 * lorentzFactor(u) + work);
            const double missing = momentum2 - across2 - square(parallel);
            if (std::fabs(missing) < square(parallel) / 2) {
                parallel = std::copysign(std::sqrt(momentum2 - across2), parallel);
            } else if (const double shift = -missing * kLightSpeed / (2 * lorentzFactor(u) * state.lastPush);
                       std::fabs(shift) < 1000 * state.spacing) {
                // At a mirror point u∥ is too small for that, and the point itself moves instead.
                context.scratch.x[slot] += b * shift;
                across2 += state.moment * state.lastRise * shift;
            }
            if (work == 0) across2 = momentum2 - square(parallel);
            across2 = std::fmax(across2, 0.0);
        }
        const Vec3d across = cross(b, cross(state.across, b));
        const double carried2 = dot(across, across);
        context.scratch.u[slot] =
            b * parallel + (carried2 > 0 ? across * std::sqrt(across2 / carried2) : across);
    }
};

/// Hands LastStage what the loops above have left.
struct GuidingCentrePush {
    static constexpr bool kKeepsEnergy = true;

    GYRO_HOST_DEVICE static Start finish(const StageInput& input) {
        return {input.scratch.x[input.slot], input.scratch.u[input.slot]};
    }
};

}  // namespace gyro
