#pragma once

#include "sim/cascade/follower.hpp"
#include "sim/detect/hit.hpp"
#include "sim/field/field_source.hpp"
#include "sim/push/step_control.hpp"

namespace gyro {

/// A list that lanes append to. It has room past `limit` for one more step of every lane, and a lane that
/// takes a place there pauses.
template <typename Item>
struct Outbox {
    Item* items;
    std::uint64_t* count;
    std::uint64_t limit;

    GYRO_HOST_DEVICE std::uint64_t add(const Item& item, bool& isFull) const {
        const std::uint64_t place = fetchAdd(*count, 1);
        items[place] = item;
        isFull = isFull || place + 1 >= limit;
        return place;
    }
};

/// How far a secondary may fly in one value of the field.
struct FieldReach {
    StepControl control;
    Vec3d center;
    double shortest = kInfinity;  ///< Infinite in a field that is uniform and constant.
    double usual = kInfinity;     ///< In the apparatus, where no structure of the field asks for less.
    double period = kInfinity;

    GYRO_OUT_OF_LINE float from(Vec3d x, float speed) const {
        if (shortest == kInfinity) return kEndless;
        const double path = std::fmin(std::fmax(usual, length(x - center) / 100),
                                      std::fmin(control.safePathFrom(x), speed * period / 64));
        return static_cast<float>(std::fmax(path, shortest));
    }
};

/// Takes each lane through a number of steps, or until it has to pause.
struct FollowTracks {
    /// A secondary that takes this many steps in a row outside matter is given up.
    static constexpr std::uint16_t kMaxStepsInVacuum = 10'000;
    static constexpr int kMaxBurstsInStep = SubstepResult::kMaxLegs * (kGlows - 1) + Aftermath::kMaxProducts;

    WalkContext context;
    std::int32_t source;
    std::uint64_t primaryCount;  ///< Of those that were handed over.
    const Follower* spares;      ///< Taken from the stacks, for lanes that have nothing to do.
    std::uint64_t spareCount;
    Lane* lanes;
    Follower* stacks;
    int stackDepth, steps;
    float longestFlight;      ///< Of one step of a secondary, in seconds.
    bool followsSecondaries;  ///< False while a step is being given up.
    FieldReach reach;

    CascadeProgress* progress;
    Outbox<Burst> bursts;
    std::uint64_t* burstSizes;
    Outbox<Hit> hits;
    CascadeSums* sums;
    std::size_t sumCopies;
    TrackSink tracks;

    /// A lane while it runs.
    struct Work {
        Lane lane;
        std::size_t index;
        bool isPaused = false;
        PendingDose dose{};
    };

    /// A CPU's loop. A GPU has one of its own, over the same pieces.
    GYRO_FLATTEN void operator()(std::size_t index) const {
        Work work{lanes[index], index};
        for (int step = 0; step < steps && isReady(work); ++step) {
            if (!mayGlide(work) || !glide(work)) advance(work);
        }
        putBack(work);
    }

    /// Gives an idle lane a particle. False if the lane has to pause.
    GYRO_HOST_DEVICE bool isReady(Work& work) const {
        Lane& lane = work.lane;
        if (!work.isPaused && !lane.isBusy) lane.isBusy = take(work);
        work.isPaused = work.isPaused || !lane.isBusy || lane.follower.needsField();
        return !work.isPaused;
    }

    /// It stays true through any number of glides.
    GYRO_HOST_DEVICE bool mayGlide(const Work& work) const {
        const Follower& own = work.lane.follower;
        const int region = own.particle.region;
        return own.field.isZero && region >= 0 && region == own.sums.region &&
               glowsOf(tracker().matter.regions[region].medium) == 0 && !(timeLeftAtDeathOf(own) > 0);
    }

    /// False if the step needs advance().
    GYRO_HOST_DEVICE bool glide(Work& work) const {
        Follower& own = work.lane.follower;
        Particle& particle = own.particle;
        const Vec3d from = particle.x;
        Glide glide;
        if (!tracker().glide(particle, longestTimeOf(own), glide)) return false;
        if (!particle.isPrimary) own.fieldReach -= glide.length;
        if (particle.isPrimary) own.sums.path += glide.length;
        own.stepsInVacuum = 0;
        deposit(work, from, glide.hinge, glide.softLoss);
        if (glide.hardLoss > 0) deposit(work, from, glide.end, glide.hardLoss);
        if (own.primary < tracks.primaries) trace(from, glide, particle, own.primary);
        return true;
    }

    /// Any step.
    GYRO_HOST_DEVICE void advance(Work& work) const {
        Follower& own = work.lane.follower;
        Particle& particle = own.particle;
        Aftermath after;
        Leg last;
        const bool endsTime = tracker().step(particle, own.field, longestTimeOf(own), timeLeftAtDeathOf(own),
                                             after, [&](const Leg& leg) {
                                                 score(work, leg);
                                                 last = leg;
                                             });
        const bool isInMatter = tracker().matter.isMatter(last.region);
        own.stepsInVacuum = isInMatter ? 0 : own.stepsInVacuum + 1;
        if (particle.isPrimary && endsTime) particle.timeLeft = 0;
        const bool isOver =
            particle.hasEnded || (particle.isPrimary ? !(particle.timeLeft > 0)
                                                     : particle.region == Particle::kGone ||
                                                           own.stepsInVacuum > kMaxStepsInVacuum);
        if (after.productCount > 0 && followsSecondaries) recordPhotons(work, last, after);
        if (isOver) finish(work);
        if (after.productCount > 0 && followsSecondaries) branch(work, after);
    }

    GYRO_HOST_DEVICE void putBack(Work& work) const {
        const Lane& lane = work.lane;
        lanes[work.index] = lane;
        work.dose.flush();
        if (lane.isBusy || lane.depth > 0) fetchAdd(progress->busy, 1);
        if (lane.depth > 0) fetchAdd(progress->stacked, static_cast<std::uint64_t>(lane.depth));
    }

private:
    GYRO_HOST_DEVICE const Tracker& tracker() const { return context.transport.tracker; }
    GYRO_HOST_DEVICE Follower& stackAt(const Work& work, int depth) const {
        return (stacks + work.index * static_cast<std::size_t>(stackDepth))[depth];
    }
    GYRO_HOST_DEVICE float weightOf(const Particle& particle) const {
        return particle.isForced ? 1 / tracker().rules.forcing : 1;
    }

    /// False if nothing is left to follow.
    GYRO_HOST_DEVICE bool take(Work& work) const {
        Lane& lane = work.lane;
        const Follower* waiting = lane.depth > 0 ? &stackAt(work, --lane.depth) : nullptr;
        if (waiting == nullptr && spareCount > 0) {
            if (const std::uint64_t ticket = fetchAdd(progress->spares, 1); ticket < spareCount)
                waiting = spares + ticket;
        }
        if (waiting != nullptr) {
            lane.follower = *waiting;
            return true;
        }
        const std::uint64_t ticket = fetchAdd(progress->primaries, 1);
        if (ticket >= primaryCount) return false;
        const std::uint64_t primary = context.handOver.primaries[ticket];
        const Particle& particle = context.resumePoints[primary].waypoint.track.particle;
        lane.follower = {particle,
                         {},
                         primary,
                         context.fieldAt(primary),
                         reach.from(particle.x, static_cast<float>(kLightSpeed))};
        return true;
    }

    GYRO_HOST_DEVICE float longestTimeOf(const Follower& own) const {
        const Particle& particle = own.particle;
        if (particle.isPrimary) return static_cast<float>(particle.timeLeft);
        if (own.fieldReach == kEndless || particle.kind == ParticleKind::Photon) return longestFlight;
        return atMost(1.001F * own.fieldReach / speedOf({}, static_cast<float>(particle.energy)),
                      longestFlight);
    }

    GYRO_HOST_DEVICE double timeLeftAtDeathOf(const Follower& own) const {
        return own.particle.isPrimary ? context.resumePoints[own.primary].waypoint.track.timeLeftAtDeath : 0;
    }

    /// It takes copies, as observe() does.
    // NOLINTNEXTLINE(performance-unnecessary-value-param)
    GYRO_SELDOM void trace(Vec3d from, Glide glide, Particle particle, std::uint64_t primary) const {
        const float length = sqrtf(dot(glide.end, glide.end));
        tracks.add(
            {from, glide.end * (1 / length), glide.duration, length, particle.timeLeft + glide.duration},
            particle, context.burstsOf(primary, particle).stepEnd);
    }

    GYRO_HOST_DEVICE void deposit(Work& work, Vec3d from, Vec3f offset, float energy) const {
        Follower& own = work.lane.follower;
        own.sums.deposited += energy;
        own.particle.lost += energy;
        context.doses.addAt(from, offset, quantaOf(energy * weightOf(own.particle)), work.index, work.dose);
    }

    GYRO_HOST_DEVICE void score(Work& work, const Leg& leg) const {
        Follower& own = work.lane.follower;
        const Particle& particle = own.particle;
        if (leg.region != own.sums.region) {
            context.addSums(own.primary, own.sums, weightOf(particle), work.index);
            own.sums = {leg.region};
        }
        if (particle.isPrimary) own.sums.path += leg.length;
        if (!particle.isPrimary) own.fieldReach -= static_cast<float>(leg.length);
        own.sums.deposited += leg.deposited;
        own.sums.radiated += leg.radiated;
        context.doses.add(leg, weightOf(particle), particle.random, work.index, work.dose);

        const bool glows = leg.region >= 0 && glowsOf(tracker().matter.regions[leg.region].medium) != 0;
        const bool mayHit = !particle.isPrimary && tracker().screens.count > 0 && leg.reach > 0;
        if (followsSecondaries && (glows || mayHit || own.primary < tracks.primaries))
            work.isPaused = observe(leg, particle, own.primary, own.generation) || work.isPaused;
    }

    /// The light, the hits and the picture of a leg. Tells whether a list is full. It takes copies, so that
    /// the lane can stay in registers.
    // NOLINTNEXTLINE(performance-unnecessary-value-param)
    GYRO_SELDOM bool observe(Leg leg, Particle particle, std::uint64_t primary,
                             std::uint16_t generation) const {
        bool isFull = false;
        const BurstMaker maker = context.burstsOf(primary, particle);
        if (primary < tracks.primaries) tracks.add(leg, particle, maker.stepEnd);
        const std::uint32_t glows =
            leg.region >= 0 ? glowsOf(tracker().matter.regions[leg.region].medium) : 0;
        const std::uint64_t key = particle.random.state ^ bitsOf(leg.length);
        for (int glow = 0; glow < kGlows; ++glow) {
            const auto process = static_cast<Process>(kFirstGlow + glow);
            if ((glows >> glow & 1) == 0 || (process == Process::Rate && !particle.isPrimary)) continue;
            const Burst burst = maker.along(leg, process);
            EventRng rng(context.maker.seed, Purpose::Glow, key, static_cast<std::uint64_t>(glow));
            const std::uint64_t size = drawPoisson(rng, maker.meanOf(burst, leg) / context.maker.thinning);
            if (size > 0) addBurst(burst, size, generation, rng.bits(), isFull);
        }
        if (particle.isPrimary || leg.reach == 0) return isFull;

        tracker().screens.forEachCrossing(
            leg.from, vecCast<double>(leg.heading), leg.reach, leg.length, [&](int screen, double distance) {
                const double share = distance < leg.length ? distance / leg.length : 1;
                const double time = maker.stepEnd - leg.timeLeft + leg.duration * share;
                hits.add(
                    {static_cast<std::int64_t>(maker.origin.primary), source, screen, time,
                     time - context.particles.birth[primary].time, leg.at(distance),
                     unit(vecCast<double>(leg.heading)),
                     (leg.before + (leg.after - leg.before) * share) * kElectronRestEv,
                     particle.isForced ? 1 / context.maker.forcing : 1, generation, pdgCodeOf(particle.kind)},
                    isFull);
            });
        return isFull;
    }

    GYRO_HOST_DEVICE void addBurst(Burst burst, std::uint64_t size, int generation, std::uint64_t key,
                                   bool& isFull) const {
        burst.first = CascadeIndex::of(generation + 1, key);
        burstSizes[bursts.add(burst, isFull)] = size;
        // The count is also the index of the next record on the chord, which only a later step can make.
        fetchAdd(context.trackCounters[burst.primary - context.firstId].emitted, size);
    }

    GYRO_HOST_DEVICE void recordPhotons(Work& work, const Leg& leg, const Aftermath& after) const {
        const Follower& own = work.lane.follower;
        for (int i = 0; i < after.productCount; ++i) {
            if (after.products[i].kind != ParticleKind::Photon) continue;
            addBurst(context.burstsOf(own.primary, own.particle).ofPhoton(leg, after.products[i]), 1,
                     own.generation, keyOfProduct(own.particle.random, i).aside(0).state, work.isPaused);
        }
    }

    GYRO_HOST_DEVICE static TrackRandom keyOfProduct(const TrackRandom& parent, int index) {
        return parent.aside(0xC41D'0000 + static_cast<std::uint64_t>(index));
    }

    /// A positron carries the energy of its annihilation too.
    GYRO_HOST_DEVICE static double worthOf(const Particle& particle) {
        return particle.kind == ParticleKind::Positron ? particle.energy + 2 : particle.energy;
    }

    GYRO_HOST_DEVICE void finish(Work& work) const {
        const Follower& own = work.lane.follower;
        const Particle& particle = own.particle;
        context.addSums(own.primary, own.sums, weightOf(particle), work.index);
        work.lane.isBusy = false;
        if (particle.isPrimary)
            return context.settle(own.primary, particle, context.transport.momentumOf(particle));
        if (particle.hasEnded) return;
        CascadeSums& all = sums[work.index % sumCopies];
        all.escaped.add(worthOf(particle) * weightOf(particle));
        if (particle.region != Particle::kGone) all.trapped.add(worthOf(particle) * weightOf(particle));
    }

    /// Goes on with the particle that has the least energy, and stacks the others. A forced photon comes
    /// first, as its parent has kept its energy.
    GYRO_HOST_DEVICE void branch(Work& work, const Aftermath& after) const {
        Lane& lane = work.lane;
        Follower& own = lane.follower;
        const TrackRandom parent = own.particle.random;
        const auto generation = static_cast<std::uint16_t>(own.generation + 1);
        const float safety =
            own.particle.isPrimary ? 0 : own.particle.safety;  // A primary's leaves out the screens.
        for (int i = 0; i < after.productCount; ++i) {
            const Product& product = after.products[i];
            Follower other = own;
            Particle& child = other.particle;
            other.sums = {own.sums.region};
            other.generation = generation;
            child.energy = product.energy;
            child.direction = product.direction;
            child.kind = product.kind;
            child.isForced = product.isForced;
            child.isPrimary = child.hasEnded = false;
            child.safety = safety;
            child.random = keyOfProduct(parent, i);
            child.freePaths = child.random.exponential();
            const bool isFirst = !lane.isBusy || (child.isForced != own.particle.isForced
                                                      ? child.isForced
                                                      : worthOf(child) < worthOf(own.particle));
            if (lane.isBusy && lane.depth == stackDepth) {
                crowdOut(work, other);
                continue;
            }
            if (lane.isBusy) stackAt(work, lane.depth++) = isFirst ? own : other;
            if (isFirst) own = other;
            lane.isBusy = true;
        }
    }

    /// Only an electric field that feeds an avalanche can fill a stack.
    GYRO_HOST_DEVICE void crowdOut(const Work& work, const Follower& other) const {
        const double energy = worthOf(other.particle);
        context.addSums(other.primary, {other.sums.region, 0, energy}, weightOf(other.particle), work.index);
        sums[work.index % sumCopies].crowded.add(energy * weightOf(other.particle));
    }
};

}  // namespace gyro
