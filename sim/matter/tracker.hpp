// Takes any particle one step through matter or vacuum, in a field that is constant over the step.
//
// In matter a step ends with a hard collision. The soft deflections on its way are one, at a random point
// (the random hinge), which gives the right mean sideways shift and the right excess of path over depth. A
// surface ends a step early.
//
// Positions, energies and times add up in double precision. All else is single, and the geometry is asked
// only when a surface may be in reach.

#pragma once

#include "sim/geometry/screen.hpp"
#include "sim/matter/matter_view.hpp"
#include "sim/matter/step_plan.hpp"

namespace gyro {

struct LocalField {
    Vec3f magnetic, electric;  ///< eB/m and eE/mc of the electron's mass and a positive charge, in 1/s.
    bool isZero = true;

    GYRO_HOST_DEVICE static LocalField of(Vec3d b, Vec3d e) {
        constexpr double kChargeOverMass = kElementaryCharge / kElectronMass;
        return {vecCast<float>(b * kChargeOverMass), vecCast<float>(e * (kChargeOverMass / kLightSpeed)),
                b == Vec3d{} && e == Vec3d{}};
    }
};

/// A straight piece of a step, inside one region. What is deposited at the step's end is a leg with no
/// length.
struct Leg {
    Vec3d from;
    Vec3f heading;
    float duration = 0;
    double length = 0;
    double timeLeft = 0;           ///< At its start.
    double before = 0, after = 0;  ///< The energy.
    double deposited = 0, radiated = 0;
    /// If it may cross a screen: its length if nothing had ended the particle. Otherwise zero.
    double reach = 0;
    int region = -1;

    GYRO_HOST_DEVICE Vec3d at(double distance) const { return from + vecCast<double>(heading) * distance; }
};

/// What a step has done that met no surface and made no secondary.
struct Glide {
    Vec3f hinge, end;  ///< From its start. The hinge is a random point of its path.
    float length = 0, duration = 0;
    float softLoss = 0, hardLoss = 0;  ///< On the way, and at the end.
};

struct Tracker {
    /// No step turns by more than this many radians in the field.
    static constexpr float kMaxBend = 0.08F;

    MatterView matter;
    TransportRules rules;
    Projectile heavy;  ///< The source's species, if it is a heavy one.
    int heavyTables = 0;
    /// The field cuts no step of a primary shorter than this.
    float shortestTime = 0;

    struct Ball {
        Vec3d center;
        double radius = kInfinity;
    };
    /// A primary is gone once it leaves its bounds, and a secondary once it leaves the world.
    Ball bounds{}, world{};
    /// These absorb only secondaries. A primary is told when it is absorbed.
    Screens screens{};

    GYRO_HOST_DEVICE Projectile projectileOf(ParticleKind kind) const {
        if (kind == ParticleKind::Heavy) return heavy;
        return {kind, 1,
                kind == ParticleKind::Photon ? 0.0F : (kind == ParticleKind::Electron ? -1.0F : 1.0F)};
    }

    /// A step in the particle's region, which holds matter.
    GYRO_HOST_DEVICE StepPlan planInMatter(Particle& particle, float longestTime, float gain) const {
        const Medium& medium = matter.regions[particle.region].medium;
        if (particle.kind == ParticleKind::Photon)
            return planPhotonStep(*medium.photons, particle, longestTime);
        return ChargedPlanner{rules,
                              medium,
                              tablesOf(particle.kind, medium),
                              projectileOf(particle.kind),
                              atLeast(particle.chord, particle.pathInside),
                              particle.isForced ? 1 : rules.forcing}
            .plan(particle, longestTime, gain);
    }

    /// A primary in a gas goes on below the cutoff, as a slow beam in a poor vacuum must.
    GYRO_HOST_DEVICE bool isCutOff(const Particle& particle) const {
        const auto energy = static_cast<float>(particle.energy);
        if (particle.kind == ParticleKind::Photon) {
            if (energy < static_cast<float>(kBluestLightEv / kElectronRestEv) && particle.isPrimary)
                return false;
        } else if (!rules.losesEnergy) {
            return false;
        }
        return energy < rules.cutoff && !(particle.isPrimary && matter.regions[particle.region].medium.isGas);
    }

    /// Calls `onLeg` for each leg. The step lasts no longer than `longestTime`, and the particle is gone once
    /// its time left falls to `timeLeftAtDeath`. Tells whether the step lasted that long.
    template <typename OnLeg>
    GYRO_HOST_DEVICE bool step(Particle& particle, const LocalField& field, float longestTime,
                               double timeLeftAtDeath, Aftermath& after, OnLeg onLeg) const {
        after.deposited = after.radiated = 0;
        after.productCount = 0;
        if (particle.region == Particle::kUnlocated) locate(particle);
        const int region = particle.region;
        const bool isInMatter = matter.isMatter(region);
        const Projectile projectile = projectileOf(particle.kind);
        const Bending bending(projectile, field, particle);
        const float time =
            atMost(atLeast(kMaxBend / bending.turning, particle.isPrimary ? shortestTime : 0), longestTime);

        StepPlan plan;
        bool isWhole = true;
        if (!isInMatter || !isCutOff(particle)) {
            plan = isInMatter ? planInMatter(particle, time, bending.gain)
                              : planInVacuum(particle, projectile, time, bending.gain);
            isWhole = travel(particle, plan, bending, timeLeftAtDeath, onLeg);
        }
        if (isWhole && isInMatter) {
            const double before = particle.energy;
            endStep(particle, plan, bending, after);
            particle.lost += before - particle.energy;
            if (after.deposited > 0 || after.radiated > 0 || after.productCount > 0)
                onLeg(Leg{particle.x, particle.direction, 0, 0, particle.timeLeft, before, before,
                          after.deposited, after.radiated, 0, region});
        }
        if (particle.safety < 0 && particle.region != Particle::kGone) particle.region = Particle::kUnlocated;
        return isWhole && plan.endsTime && time == longestTime;
    }

    /// The same for most steps in matter without a field, where secondaries are followed: it is short, and
    /// all single precision. False, with nothing done, if the step needs more.
    GYRO_HOST_DEVICE bool glide(Particle& particle, float longestTime, Glide& result) const {
        if (particle.kind == ParticleKind::Photon || !matter.isMatter(particle.region) ||
            static_cast<float>(particle.energy) <= atLeast(rules.cutoff, kSlowest))
            return false;
        const TrackRandom random = particle.random;
        const StepPlan plan = planInMatter(particle, longestTime, 0);
        const bool isPlain =
            plan.duration < 0.999F * longestTime &&
            (plan.event == Event::None || plan.event == Event::Elastic || plan.event == Event::SoftKnockOn);
        if (isPlain && !(plan.length < particle.safety)) renewSafety(particle);
        if (!isPlain || !(plan.length < particle.safety)) {
            particle.random = random;
            return false;
        }

        const auto [share, draw] = particle.random.pair();
        result.length = plan.length;
        result.duration = plan.duration;
        result.hinge = particle.direction * (plan.length * share);
        turnAtHinge(particle, plan);
        result.end = result.hinge + particle.direction * (plan.length * (1 - share));
        result.softLoss = atMost(straggled((plan.stopping + plan.slope * plan.length / 2) * plan.length,
                                           plan.straggling * plan.length, draw),
                                 0.999F * static_cast<float>(particle.energy));
        particle.x += vecCast<double>(result.end);
        particle.energy -= result.softLoss;
        particle.timeLeft -= plan.duration;
        particle.safety -= plan.length;
        particle.pathInside += plan.length;
        particle.freePaths = atLeast(particle.freePaths - plan.rate * plan.length, 0);
        if (plan.event != Event::None) {
            const Medium& medium = matter.regions[particle.region].medium;
            result.hardLoss = softCollision(plan.event, medium, projectileOf(particle.kind),
                                            tablesOf(particle.kind, medium), plan.threshold, particle);
            if (result.hardLoss > 0) particle.energy -= result.hardLoss;
            particle.freePaths = particle.random.exponential();
        }
        return true;
    }

private:
    /// The field's pull on one particle.
    struct Bending {
        Projectile projectile;
        Vec3f magnetic, electric;  ///< qB/m and qE/mc.
        float turning = 0;         ///< In radians a second.
        float gain = 0;            ///< Of energy, per metre.
        bool isActive;

        GYRO_HOST_DEVICE Bending(const Projectile& own, const LocalField& field, const Particle& particle)
            : projectile(own), isActive(!field.isZero && own.charge != 0) {
            if (!isActive) return;
            magnetic = field.magnetic * (own.charge / own.mass);
            electric = field.electric * (own.charge / own.mass);
            const float tau = static_cast<float>(particle.energy) / own.mass;
            // A particle near rest counts as having a little momentum, so that its steps do not shrink
            // without end.
            turning = sqrtf(dot(magnetic, magnetic)) / (1 + tau) +
                      sqrtf(dot(electric, electric)) / atLeast(sqrtf(tau * (tau + 2)), 1e-3F / own.mass);
            gain = workOver(particle.direction);
        }

        GYRO_HOST_DEVICE float workOver(Vec3f chord) const {
            return projectile.mass * dot(electric, chord) * static_cast<float>(1 / kLightSpeed);
        }

        GYRO_HOST_DEVICE Vec3f momentumOf(const Particle& particle) const {
            const float tau = static_cast<float>(particle.energy) / projectile.mass;
            return particle.direction * sqrtf(tau * (tau + 2));
        }

        /// Boris's push.
        GYRO_HOST_DEVICE Vec3f pushed(Vec3f u, float duration) const {
            const Vec3f kick = electric * (duration / 2);
            u += kick;
            const Vec3f half = magnetic * (duration / 2 / sqrtf(1 + dot(u, u)));
            return u + cross(u + cross(u, half), half) * (2 / (1 + dot(half, half))) + kick;
        }

        /// The energy follows the work along the leg, except near a turning point, where that says little.
        GYRO_HOST_DEVICE void push(Particle& particle, Vec3f chord, float duration) const {
            const Vec3f before = momentumOf(particle);
            const Vec3f u = pushed(before, duration);
            particle.direction = unit(u, particle.direction);
            const float u2 = dot(u, u);
            const bool isGentle =
                dot(electric, electric) * duration * duration <= 0.04F * dot(before, before);
            particle.energy =
                isGentle ? particle.energy + workOver(chord) : projectile.mass * u2 / (1 + sqrtf(1 + u2));
        }
    };

    GYRO_HOST_DEVICE const ChargedTables& tablesOf(ParticleKind kind, const Medium& medium) const {
        return medium.charged[static_cast<int>(kind) - 1 + (kind == ParticleKind::Heavy ? heavyTables : 0)];
    }

    GYRO_HOST_DEVICE void locate(Particle& particle) const {
        const Stretch stretch = matter.stretchFrom(particle.x, vecCast<double>(particle.direction));
        particle.region = static_cast<std::int16_t>(stretch.region);
        particle.chord = static_cast<float>(stretch.length);
        particle.safety = particle.pathInside = 0;
    }

    GYRO_HOST_DEVICE static StepPlan planInVacuum(const Particle& particle, const Projectile& projectile,
                                                  float time, float gain) {
        const auto energy = static_cast<float>(particle.energy);
        const float change = gain * speedOf(projectile, energy) * time / 2;
        StepPlan plan{speedOf(projectile, atLeast(energy + change, energy / 2)) * time, time};
        plan.endsTime = true;
        return plan;
    }

    /// By Fisher's distribution, with the mean cosine that all soft deflections give.
    GYRO_HOST_DEVICE static void turnAtHinge(Particle& particle, const StepPlan& plan) {
        const float drop = plan.scattering * plan.length;
        const auto [draw, turns] = particle.random.pair();
        particle.direction =
            deflected(particle.direction, -quickLog(draw) * drop * (1 - drop * (0.5F - drop / 6)), turns);
    }

    GYRO_HOST_DEVICE void renewSafety(Particle& particle) const {
        particle.safety = atLeast(
            0.999F * static_cast<float>(clearanceAt(particle.x, particle.region, particle.isPrimary)), 0);
    }

    /// Takes the legs before and after the hinge. False if something has ended the step early.
    template <typename OnLeg>
    GYRO_HOST_DEVICE bool travel(Particle& particle, const StepPlan& plan, const Bending& bending,
                                 double timeLeftAtDeath, OnLeg onLeg) const {
        const bool hasHinge = plan.scattering > 0;
        float share = hasHinge ? particle.random.uniform() : 1;
        float done = 0;
        GYRO_KEEP_ROLLED
        for (bool isFirst = true;; isFirst = false) {
            Leg leg{particle.x, particle.direction, plan.duration * share};
            const bool isWhole =
                move(particle, leg, plan, plan.length * share, done, bending, timeLeftAtDeath);
            onLeg(leg);
            if (!isWhole || !hasHinge || !isFirst) return isWhole;
            turnAtHinge(particle, plan);
            done = plan.length * share;
            share = 1 - share;
        }
    }

    /// Cuts a leg at the first surface on its way. A negative safety then tells that the region may change.
    GYRO_HOST_DEVICE void cutAtSurface(Particle& particle, Leg& leg) const {
        if (particle.kind != ParticleKind::Photon && matter.isMatter(particle.region)) {
            renewSafety(particle);
            if (static_cast<float>(leg.length) < particle.safety) return;
        }
        Stretch stretch;
        // A particle on a surface may be curving back through it. It then leaves along the tangent.
        GYRO_KEEP_ROLLED
        for (bool isTangent = leg.heading == particle.direction;; isTangent = true) {
            stretch = matter.stretchFrom(particle.x, vecCast<double>(leg.heading));
            if (isTangent || stretch.region == particle.region) break;
            leg.heading = particle.direction;
        }
        const bool leaves = stretch.length < leg.length || stretch.region != particle.region;
        particle.safety = leaves ? -1 : static_cast<float>(leg.length);
        leg.reach = leg.length = stretch.length < leg.length ? stretch.length : leg.length;
    }

    GYRO_HOST_DEVICE double clearanceAt(Vec3d x, int region, bool isPrimary) const {
        double nearest = matter.clearanceAt(x, region);
        if (isPrimary)
            return bounds.radius < kInfinity ? std::fmin(nearest, bounds.radius - length(x - bounds.center))
                                             : nearest;
        for (int i = 0; i < screens.count; ++i)
            nearest = std::fmin(nearest, std::fabs(screens.items[i].solid.gapTo(x)));
        return nearest;
    }

    /// How much of a leg near a surface lies before the bounds, an absorbing screen or an electrode.
    GYRO_SELDOM double distanceToEnd(Vec3d from, Vec3d heading, double reach, int region,
                                     bool isPrimary) const {
        const Ball& ball = isPrimary ? bounds : world;
        double distance = kInfinity;
        if (!matter.isMatter(region) || isPrimary) {
            Span inside;
            inside.keepBall(from - ball.center, heading, ball.radius);
            distance = inside.isEmpty() ? 0 : std::fmax(inside.leave, 0.0);
        }
        if (isPrimary) return distance;
        if (region >= 0 && matter.regions[region].medium.absorbs)
            distance = 1e-9 * taxicabLength(matter.regions[region].solid.half);
        return std::fmin(distance, screens.distanceToAbsorber(from, heading, reach));
    }

    /// Moves along one leg, which begins `done` into its step. False if it is cut short.
    GYRO_HOST_DEVICE bool move(Particle& particle, Leg& leg, const StepPlan& plan, float planned, float done,
                               const Bending& bending, double timeLeftAtDeath) const {
        leg.length = planned;
        leg.timeLeft = particle.timeLeft;
        leg.before = particle.energy;
        leg.region = particle.region < 0 ? -1 : particle.region;
        if (bending.isActive) {
            const Vec3f u = bending.momentumOf(particle);
            leg.heading = unit(u + bending.pushed(u, leg.duration), particle.direction);
        }
        const bool isPresent = particle.region != Particle::kGone;
        if (isPresent && !(planned < particle.safety) && planned > 0) cutAtSurface(particle, leg);
        auto length = static_cast<float>(leg.length);
        bool isWhole = length == planned;
        if (!isWhole) leg.duration *= length / planned;
        float loss = 0;
        if (plan.stopping > 0)
            loss = straggled((plan.stopping + plan.slope * (done + length / 2)) * length,
                             plan.straggling * length, particle.random.uniform());

        // The loss is drawn first, so that what a detector reads of this leg is what the particle is left
        // with.
        double kept = kInfinity;
        if (leg.reach > 0 && (bounds.radius < kInfinity || !particle.isPrimary))
            kept = distanceToEnd(leg.from, vecCast<double>(leg.heading), leg.reach, leg.region,
                                 particle.isPrimary) /
                   leg.reach;
        if (isPresent && timeLeftAtDeath > 0)
            kept = std::fmin(std::fmax(particle.timeLeft - timeLeftAtDeath, 0.0) / leg.duration, kept);
        if (kept <= 1) {
            const auto share = static_cast<float>(kept);
            leg.length *= kept;
            leg.duration *= share;
            length *= share;
            loss *= share;
            particle.region = Particle::kGone;
            isWhole = false;
        }

        particle.x = leg.at(leg.length);
        particle.timeLeft -= leg.duration;
        if (particle.safety >= 0) particle.safety = atLeast(particle.safety - length, 0);
        particle.pathInside += length;
        particle.freePaths = atLeast(particle.freePaths - plan.rate * length, 0);
        if (bending.isActive) bending.push(particle, leg.heading * length, leg.duration);
        if (loss > 0) pay(particle, leg, loss, rules.follows ? 0 : plan.radiativeShare);
        leg.after = particle.energy;
        return isWhole;
    }

    GYRO_HOST_DEVICE void pay(Particle& particle, Leg& leg, double loss, float radiativeShare) const {
        if (rules.losesEnergy) {
            loss = loss < particle.energy ? loss : particle.energy;
            particle.energy -= loss;
            particle.lost += loss;
        }
        leg.radiated = static_cast<float>(loss) * radiativeShare;
        leg.deposited = loss - leg.radiated;
    }

    GYRO_HOST_DEVICE void endStep(Particle& particle, const StepPlan& plan, const Bending& bending,
                                  Aftermath& after) const {
        const Medium& medium = matter.regions[particle.region].medium;
        const Collision collision{rules, medium, matter.lines, particle, after};
        const bool isPhoton = particle.kind == ParticleKind::Photon;
        if (plan.event != Event::None && particle.energy > 0) {
            if (isPhoton) collision.ofPhoton(plan.event, plan.node);
            if (!isPhoton)
                collision.ofCharged(plan.event, bending.projectile, tablesOf(particle.kind, medium),
                                    plan.threshold);
            particle.freePaths = particle.random.exponential();
        }
        if (particle.hasEnded) return;
        // Where the electric field is stronger than the drag, a particle at rest is only at a turning point.
        const bool isSpent =
            particle.energy == 0 && rules.losesEnergy && !isPhoton &&
            bending.workOver(unit(bending.electric, {})) <= tablesOf(particle.kind, medium).lastStopping;
        if (isSpent || isCutOff(particle)) collision.stop();
    }
};

}  // namespace gyro
