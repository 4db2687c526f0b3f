#pragma once

#include "sim/field/field_source.hpp"
#include "sim/particles/particle_view.hpp"
#include "sim/push/run_settings.hpp"

namespace gyro {

/// The angle by which a particle may turn in a step, for a relative error of `tolerance`. Boris lags by
/// θ³/12. The bound θ⁵/5 on the fourth-order methods leaves room for the field to change within the step.
inline double maxTurnFor(Integrator integrator, double tolerance) {
    return isRungeKutta(integrator) ? std::pow(5 * tolerance, 0.2) : std::cbrt(12 * tolerance);
}

/// With fewer steps per orbit, RK4 loses 2% of the energy in each, and Boris lags by 5%.
inline constexpr double kMinStepsPerOrbit = 8;

/// The time to cover `distance` from a speed that may be negative, under a constant acceleration.
GYRO_HOST_DEVICE double timeToCover(double distance, double speed, double acceleration) {
    if (distance == kInfinity) return kInfinity;
    const double arrival = std::sqrt(speed * speed + 2 * acceleration * distance);
    if (speed > 0) return 2 * distance / (speed + arrival);
    return acceleration > 0 ? (arrival - speed) / acceleration : kInfinity;
}

/// How long a step may be for one particle, by the field that it meets. docs/physics.md gives the rules.
struct StepControl {
    /// No step is cut into more substeps than this, except at an edge.
    static constexpr double kMaxSubsteps = 1e7;

    bool isAdaptive =
        false;  ///< Otherwise the step is fixed, and these are the limits past which it gets a warning.
    double maxTurn = 0;      ///< In radians.
    double lengthShare = 0;  ///< The part of a feature's length that a step may cover.
    double maxCells = 0;
    double skinShare = 0;  ///< An edge is found to this share of its feature's size.
    double maxPathAnywhere = kInfinity;
    const FieldFeature* features = nullptr;  ///< The boxes and balls.
    std::size_t featureCount = 0;

    /// The square of the factor by which a step, in the field `b` and `force`, turns or boosts a particle too
    /// far.
    GYRO_HOST_DEVICE double turnExcess2(Vec3d u, Vec3d b, const Force& force, double h) const {
        const double rate2 = square(force.chargeOverMass) * dot(b, b) + dot(force.electric, force.electric);
        const double turn2 = rate2 * h * h;
        const double limit2 = square(maxTurn) * (1 + dot(u, u));
        return turn2 > limit2 ? turn2 / limit2 : 0;
    }

    GYRO_HOST_DEVICE double maxPathIn(const FieldFeature& feature) const {
        return std::fmin(lengthShare * feature.length, maxCells * feature.cell);
    }

    GYRO_HOST_DEVICE static double thinnestOf(const Solid& solid) {
        return 2 * std::fmin(solid.half.x, std::fmin(solid.half.y, solid.half.z));
    }

    /// How far outside a feature's surface `x` is at least; negative inside.
    GYRO_HOST_DEVICE static double gapTo(const FieldFeature& feature, Vec3d x) {
        const Solid& solid = feature.solid;
        if (feature.kind == FieldFeature::Kind::Ball) return length(x - solid.center) - solid.half.x;
        const Vec3d p = solid.toBody(x);
        return std::fmax(std::fabs(p.x) - solid.half.x,
                         std::fmax(std::fabs(p.y) - solid.half.y, std::fabs(p.z) - solid.half.z));
    }

    /// The longest path that resolves a feature's smooth part from a place at `gap` from its surface.
    GYRO_HOST_DEVICE double maxPathAt(const FieldFeature& feature, double gap) const {
        if (feature.kind == FieldFeature::Kind::Box) return gap > 0 ? kInfinity : maxPathIn(feature);
        return gap < 0 ? kInfinity : lengthShare * (gap + feature.solid.half.x) / 2;
    }

    /// The longest path from `x`, in any direction, that needs no closer look.
    GYRO_HOST_DEVICE double safePathFrom(Vec3d x) const {
        double path = maxPathAnywhere;
        for (std::size_t k = 0; k < featureCount; ++k) {
            const FieldFeature& feature = features[k];
            const double gap = gapTo(feature, x);
            // A fixed step has to cross edges as they come, which does little harm if it is short.
            const double toEdge =
                isAdaptive ? 0.9 * std::fabs(gap) : std::fmax(std::fabs(gap), thinnestOf(feature.solid) / 8);
            path = std::fmin(path, std::fmin(maxPathAt(feature, gap), toEdge));
        }
        return path;
    }

    /// A substep stops just short of a surface, within a thin skin, and the next one only crosses the skin.
    /// So all samples of a long substep lie on one side. `closing` is the speed towards the surface.
    GYRO_HOST_DEVICE static double timeToSurface(double gap, double closing, double acceleration,
                                                 double skin) {
        return gap > skin ? timeToCover(gap - skin / 2, closing, acceleration)
                          : timeToCover(2 * skin, std::fabs(closing), acceleration);
    }

    /// A time within which a particle whose acceleration stays below `acceleration` cannot pass the feature's
    /// surface.
    GYRO_HOST_DEVICE double timeToEdge(const FieldFeature& feature, Vec3d x, Vec3d v,
                                       double acceleration) const {
        const Solid& solid = feature.solid;
        if (thinnestOf(solid) == kInfinity) return kInfinity;
        const double skin =
            std::fmax(skinShare * thinnestOf(solid), 0x1p-48 * (length(x) + length(solid.center)));
        if (feature.kind == FieldFeature::Kind::Ball) {
            const double gap = gapTo(feature, x);
            const double rising = dot(v, unit(x - solid.center));
            if (gap > skin) return timeToSurface(gap, -rising, acceleration, skin);
            // From inside, the surface curves towards a straight path.
            return timeToSurface(std::fabs(gap), rising, acceleration + 2 * dot(v, v) / solid.half.x, skin);
        }
        const Vec3d p = solid.toBody(x);
        const Vec3d w = solid.rotation.toBody(v);
        double toLeave = kInfinity;
        double toEnter = 0;  // It cannot enter before it has come between every pair of faces.
        for (int axis = 0; axis < 3; ++axis) {
            for (int side = -1; side <= 1; side += 2) {
                const double gap = side * p[axis] - solid.half[axis];
                const double time =
                    timeToSurface(std::fabs(gap), (gap > 0 ? -side : side) * w[axis], acceleration, skin);
                toEnter = gap > skin ? std::fmax(toEnter, time) : toEnter;
                toLeave = std::fmin(toLeave, time);
            }
        }
        return toEnter > 0 ? toEnter : toLeave;
    }
};

/// Chooses the next substep of each particle that lags, from the field at its position.
struct PlanSubstep {
    ParticleView particles;
    ActiveList laggards;
    Force forces;
    StepControl control;
    Interval step;
    double* lengths;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = laggards[slot];
        if (hasEnded(particles.status[i])) step.lags[i] = 0;
        const double lag = step.lags[i];
        lengths[i] = 0;
        if (lag == 0) return;

        const Force force = forces.at(i);
        const Vec3d x = particles.x[i];
        const Vec3d u = particles.u[i];
        const Vec3d v = velocityOf(u);
        const double gamma = lorentzFactor(u);
        const double boost = length(force.electric) * kLightSpeed / gamma;
        const double bend = length(cross(v, particles.b[i])) * std::fabs(force.chargeOverMass) / gamma;

        double path = control.maxPathAnywhere;
        double toEdge = kInfinity;
        for (std::size_t k = 0; k < control.featureCount; ++k) {
            const FieldFeature& feature = control.features[k];
            path = std::fmin(path, control.maxPathAt(feature, StepControl::gapTo(feature, x)));
            // The factor allows for a field that grows along the substep.
            toEdge = std::fmin(toEdge, control.timeToEdge(feature, x, v, 1.5 * (boost + bend)));
        }
        double parts = std::fmax(std::sqrt(control.turnExcess2(u, particles.b[i], force, lag)),
                                 lag / timeToCover(path, length(v), boost));
        if (const double most = StepControl::kMaxSubsteps * lag / step.length; parts > most) {
            particles.stepExcess[i] =
                std::fmax(particles.stepExcess[i], static_cast<float>(std::fmin(parts / most, 1e30)));
            parts = most;
        }
        lengths[i] = std::fmin(lag / std::ceil(std::fmax(parts, 1.0)), std::fmax(toEdge, 0x1p-50 * lag));
    }
};

}  // namespace gyro
