#pragma once

#include "sim/field/field_source.hpp"
#include "sim/particles/particle_view.hpp"
#include "sim/push/run_settings.hpp"

namespace gyro {

/// The angle by which a particle may turn in a step, for a relative error of `tolerance`. Boris lags by
/// θ³/12. The bound θ⁵/5 on the fourth-order methods leaves room for the field to change within the step.
inline double maxTurnFor(Integrator integrator, double tolerance) {
    return isRungeKutta(integrator) || integrator == Integrator::GuidingCentre ? std::pow(5 * tolerance, 0.2)
                                                                               : std::cbrt(12 * tolerance);
}

/// With fewer steps per orbit, RK4 loses 2% of the energy in each, and Boris lags by 5%.
inline constexpr double kMinStepsPerOrbit = 8;

/// How long a step may be for one particle, by the field that it meets. docs/physics.md gives the rules.
struct StepControl {
    /// No step is cut into more substeps than this, except at an edge.
    static constexpr double kMaxSubsteps = 1e7;

    bool isAdaptive =
        false;  ///< Otherwise the step is fixed, and these are the limits past which it gets a warning.
    bool isGuided = false;   ///< Whether it is guiding centres that move.
    double maxTurn = 0;      ///< In radians.
    double lengthShare = 0;  ///< The part of a feature's length that a step may cover.
    double maxCells = 0;
    double skinShare = 0;  ///< An edge is found to this share of its feature's size.
    double maxPathAnywhere = kInfinity;
    const FieldFeature* features = nullptr;  ///< Those that have a solid.
    std::size_t featureCount = 0;

    /// The square of the factor by which a step, in the field `b` and `force`, turns or boosts a particle too
    /// far.
    GYRO_HOST_DEVICE double turnExcess2(Vec3d u, Vec3d b, const Force& force, double h) const {
        const double turn2 = force.turnRate2(b) * h * h;
        const double limit2 = square(maxTurn) * (1 + dot(u, u));
        return turn2 > limit2 ? turn2 / limit2 : 0;
    }

    GYRO_HOST_DEVICE double maxPathIn(const FieldFeature& feature) const {
        return std::fmin(lengthShare * feature.length, maxCells * feature.cell);
    }

    /// Takes the features that hold everywhere into `maxPathAnywhere`, and returns the others.
    std::vector<FieldFeature> takeEverywhere(std::span<const FieldFeature> all) {
        std::vector<FieldFeature> others;
        for (const FieldFeature& feature : all) {
            if (feature.kind != FieldFeature::Kind::Everywhere) others.push_back(feature);
            if (feature.kind == FieldFeature::Kind::Everywhere)
                maxPathAnywhere = std::min(maxPathAnywhere, maxPathIn(feature));
        }
        return others;
    }

    /// The longest path that resolves a feature's smooth part from `x`, which is `gap` outside its surface.
    GYRO_HOST_DEVICE double maxPathAt(const FieldFeature& feature, Vec3d x, double gap) const {
        const Solid& solid = feature.solid;
        if (feature.kind == FieldFeature::Kind::Inside) return gap > 0 ? kInfinity : maxPathIn(feature);
        if (solid.shape == Shape::Sphere) return gap < 0 ? kInfinity : lengthShare * (gap + solid.half.x) / 2;
        return lengthShare *
               std::fmax(solid.distanceToEdge(x), std::fmin(solid.thickness(), solid.half.x) / 32) / 2;
    }

    /// The longest path that may end at the surface of a feature, from `gap` outside it.
    GYRO_HOST_DEVICE double maxPathToEdge(const FieldFeature& feature, double gap) const {
        const double thickness = feature.solid.thickness();
        if (thickness == 0) return kInfinity;
        // A fixed step has to cross edges as they come, which does little harm if it is short.
        return isAdaptive ? 0.9 * std::fabs(gap) : std::fmax(std::fabs(gap), thickness / 8);
    }

    /// The longest path from `x`, in any direction, that needs no closer look.
    GYRO_HOST_DEVICE double safePathFrom(Vec3d x) const {
        double path = maxPathAnywhere;
        for (std::size_t k = 0; k < featureCount; ++k) {
            const double gap = features[k].solid.gapTo(x);
            path =
                std::fmin(path, std::fmin(maxPathAt(features[k], x, gap), maxPathToEdge(features[k], gap)));
        }
        return path;
    }

    /// Within `radius` of some point, safePathFrom() is at least `path`.
    struct Room {
        double radius, path;

        GYRO_HOST_DEVICE void narrowTo(double most) { radius = most < radius ? most : radius; }
    };

    /// The widest room that leaves a path of `needed`. Off a surface, no limit falls by more than the
    /// distance that a point moves.
    GYRO_HOST_DEVICE Room roomAround(Vec3d x, double needed) const {
        Room room{kInfinity, std::fmin(maxPathAnywhere, needed)};
        for (std::size_t k = 0; k < featureCount; ++k) {
            const double gap = features[k].solid.gapTo(x);
            const double own = maxPathAt(features[k], x, gap);
            if (features[k].kind == FieldFeature::Kind::Inside) {
                room.path = std::fmin(room.path, own);
            } else {
                room.narrowTo(own - needed);
            }
            room.narrowTo(std::fabs(gap));
            room.narrowTo(maxPathToEdge(features[k], gap) - needed);
        }
        return room;
    }

    /// A substep stops just short of a surface, within a thin skin, and the next one only crosses the skin.
    /// So all samples of a long substep lie on one side. `closing` is the speed towards the surface.
    GYRO_HOST_DEVICE static double timeToSurface(double gap, double closing, double acceleration,
                                                 double skin) {
        return gap > skin ? timeToCover(gap - skin / 2, closing, acceleration)
                          : timeToCover(2 * skin, std::fabs(closing), acceleration);
    }

    /// Whether timeToEdge() is sure to be longer than a particle needs for `reach`. It is far quicker.
    GYRO_HOST_DEVICE bool isOutOfReach(const FieldFeature& feature, double gap, double reach) const {
        return feature.solid.bore == 0 && gap > 2 * reach + 2 * skinShare * feature.solid.thickness();
    }

    /// A time within which a particle whose acceleration stays below `acceleration` cannot pass the feature's
    /// surface.
    GYRO_HOST_DEVICE double timeToEdge(const FieldFeature& feature, Vec3d x, Vec3d v,
                                       double acceleration) const {
        const Solid& solid = feature.solid;
        if (solid.thickness() == kInfinity || solid.thickness() == 0) return kInfinity;
        const double skin =
            std::fmax(skinShare * solid.thickness(), 0x1p-48 * (length(x) + length(solid.center)));
        double toLeave = kInfinity;
        double toEnter = 0;  // It cannot enter before it has come behind every face.
        // `bend` is the acceleration with which the face curves towards a straight path.
        const auto addFace = [&](double gap, double outward, double bend) {
            const double time =
                timeToSurface(std::fabs(gap), gap > 0 ? -outward : outward, acceleration + bend, skin);
            toEnter = gap > skin ? std::fmax(toEnter, time) : toEnter;
            toLeave = std::fmin(toLeave, time);
        };
        const Vec3d p = solid.toBody(x);
        const Vec3d w = solid.rotation.toBody(v);
        for (int axis = solid.shape == Shape::Box ? 0 : 2; axis < 3 && solid.shape != Shape::Sphere; ++axis) {
            for (int side = -1; side <= 1; side += 2)
                addFace(side * p[axis] - solid.half[axis], side * w[axis], 0);
        }
        if (solid.shape != Shape::Box) {
            const Vec3d round{1, 1, solid.shape == Shape::Sphere ? 1.0 : 0.0};
            const double radius = length(scaled(p, round));
            const double outward = dot(w, unit(scaled(p, round)));
            const double across2 = 2 * dot(w, scaled(w, round));
            addFace(radius - solid.half.x, outward,
                    radius > solid.half.x + skin ? 0 : across2 / solid.half.x);
            if (solid.bore > 0)
                addFace(solid.bore - radius, -outward, radius > solid.bore + skin ? 0 : across2 / solid.bore);
        }
        return toEnter > 0 ? toEnter : toLeave;
    }

    /// The length of the next substep of a particle that is `lag` short of the end of `step`. `pace` is as in
    /// StepLimits. If no substep is short enough, `excess` is raised to the factor by which this one is too
    /// long.
    GYRO_HOST_DEVICE double substepFrom(const Start& start, Vec3d b, const Force& local, const Interval& step,
                                        double lag, double pace, float& excess) const {
        if (lag == 0) return 0;
        const auto& [x, u] = start;
        const Resolved resolved = Resolved::of(u, b, local, isGuided);
        const Force& force = resolved.force;
        const Vec3d v = resolved.v * step.direction;
        const double gamma = lorentzFactor(u);
        const double boost = length(force.electric) * kLightSpeed / gamma;
        const double bend = length(cross(v, resolved.b)) * std::fabs(force.chargeOverMass) / gamma;

        // The factor allows for a field that grows along the substep.
        const double acceleration = 1.5 * (boost + bend);
        const double speed = length(v);
        const double reach = (speed + acceleration * lag / 2) * lag;

        double path = maxPathAnywhere;
        double toEdge = kInfinity;
        for (std::size_t k = 0; k < featureCount; ++k) {
            const FieldFeature& feature = features[k];
            const double gap = feature.solid.gapTo(x);
            path = std::fmin(path, maxPathAt(feature, x, gap));
            if (!isOutOfReach(feature, gap, reach))
                toEdge = std::fmin(toEdge, timeToEdge(feature, x, v, acceleration));
        }
        double parts = std::fmax(std::sqrt(turnExcess2(u, resolved.b, force, lag)),
                                 lag / timeToCover(path, speed, boost));
        parts = std::fmax(parts, lag * pace);
        if (const double most = kMaxSubsteps * lag / step.length; parts > most) {
            excess = std::fmax(excess, static_cast<float>(std::fmin(parts / most, 1e30)));
            parts = most;
        }
        return std::fmin(lag / std::ceil(std::fmax(parts, 1.0)), std::fmax(toEdge, 0x1p-50 * lag));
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
    const double* paces;  ///< As in StepLimits. It may be null.

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = laggards[slot];
        if (hasEnded(particles.status[i])) step.lags[i] = 0;
        lengths[i] =
            control.substepFrom({particles.x[i], particles.u[i]}, particles.b[i], forces.at(i), step,
                                step.lags[i], paces != nullptr ? paces[slot] : 0, particles.stepExcess[i]);
    }
};

}  // namespace gyro
