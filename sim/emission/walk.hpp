// One primary's step, as a source of bursts that can be suspended at any record and taken up again. Every
// strategy draws its records from here, which is why they all give the same ones.

#pragma once

#include "sim/emission/walk_context.hpp"

namespace gyro {

/// `kIsLean` promises that the regions have no matter.
template <bool kIsLean = false>
class Walk {
public:
    GYRO_HOST_DEVICE Walk(const WalkContext& context, std::size_t primary, bool resumed)
        : context_(context), primary_(primary), resumed_(resumed) {
        const ResumePoint resumePoint = beginning();
        here_ = resumePoint.waypoint;
        next_ = resumePoint.next;
        tallied_ = resumePoint.tallied;
        life_ = context.particles.birth[primary].life;
    }

    /// Draws one burst, on the next substep if this one has none left. False at the end of the step.
    GYRO_HOST_DEVICE bool proceed() {
        if (undrawn_ == 0) {
            if (!here_.track.isMoving() || isHandedOver()) return false;
            takeSubstep();
        }
        if (undrawn_ != 0) drawBurst();
        return true;
    }

    GYRO_HOST_DEVICE bool hasBurst() const { return here_.index > next_; }

    /// Goes on until there is a burst with records left to give. False at the end of the step.
    GYRO_HOST_DEVICE bool findBurst() {
        while (!hasBurst()) {
            if (!proceed()) return false;
        }
        return true;
    }

    GYRO_HOST_DEVICE std::uint64_t next() const { return next_; }
    GYRO_HOST_DEVICE std::uint64_t leftInBurst() const { return here_.index - next_; }
    GYRO_HOST_DEVICE Secondary takeRecord() { return context_.maker(burst_, next_++); }

    /// Gives all that is left of the burst at once.
    GYRO_HOST_DEVICE Burst takeBurst() {
        burst_.first = next_;
        next_ = here_.index;
        return burst_;
    }

    /// Leaves a resume point at the record `next`, which may be one that was taken and found no room.
    GYRO_HOST_DEVICE void suspend(std::uint64_t next) const {
        context_.resumePoints[primary_] = {
            resumed_ && next >= substepStart_.index ? substepStart_ : beginning().waypoint, next, tallied_};
    }

    /// Ends the step, once every record is written. Until now the primary has not changed.
    GYRO_HOST_DEVICE void commit() {
        addSums();
        const Track& track = here_.track;
        TrackCounters& counters = context_.trackCounters[primary_];
        counters.emitted = here_.index;
        counters.substeps = here_.substep;
        if (!hasMatter()) return;
        if (isHandedOver()) {
            context_.resumePoints[primary_].waypoint.track = track;
            context_.handOver.primaries[fetchAdd(*context_.handOver.count, 1)] = primary_;
        } else if (track.isOffChord || track.isNudged) {
            context_.settle(primary_, track.particle,
                            track.isOffChord ? context_.transport.momentumOf(track.particle) : track.u);
        }
    }

private:
    /// A substep's bursts are numbered: kGlows for each of its legs, and then one for each product.
    static constexpr int kFirstProduct = kGlows * SubstepResult::kMaxLegs;

    GYRO_HOST_DEVICE bool hasMatter() const { return !kIsLean && context_.matter().hasMatter; }

    GYRO_HOST_DEVICE bool isHandedOver() const {
        return hasMatter() && here_.track.isOffChord && context_.handOver.primaries != nullptr;
    }

    GYRO_HOST_DEVICE ResumePoint beginning() const {
        if (resumed_) return context_.resumePoints[primary_];
        const TrackCounters& counters = context_.trackCounters[primary_];
        return {{context_.trackOf(primary_), counters.substeps, counters.emitted},
                counters.emitted,
                counters.substeps};
    }

    GYRO_HOST_DEVICE bool hasLegs() const { return hasMatter() && result_.legCount > 0; }

    GYRO_HOST_DEVICE void takeSubstep() {
        const ParticleView& particles = context_.particles;
        const Transport& transport = context_.transport;
        Track& track = here_.track;
        substepStart_ = here_;
        rng_ =
            EventRng(context_.maker.seed, Purpose::Substep, context_.firstStream + primary_, here_.substep);
        const bool mayLeave = hasMatter();
        if ((mayLeave && track.isOffChord) ||
            !transport.followChord(track, {particles.x[primary_], particles.u[primary_]}, rng_, result_,
                                   mayLeave)) {
            result_.region = -1;
            if (mayLeave && !isHandedOver()) transport.fly(track, context_.fieldAt(primary_), result_);
        }
        if (result_.region != here_.sums.region) addSums();
        here_.sums.region = result_.region;
        const bool isFirstTime = ++here_.substep > tallied_;
        if (isFirstTime) tallied_ = here_.substep;
        if (result_.region < 0) return;

        here_.sums.path += result_.path;
        const std::uint32_t glows = glowsOf(context_.matter().regions[result_.region].medium);
        undrawn_ = glows;
        if (!hasLegs()) return;
        undrawn_ = ((1U << result_.after.productCount) - 1) << kFirstProduct;
        PendingDose dose;
        for (int i = 0; i < result_.legCount; ++i) {
            const Leg& leg = result_.legs[i];
            here_.sums.deposited += leg.deposited;
            here_.sums.radiated += leg.radiated;
            if (isFirstTime)
                context_.doses.add(leg, 1, track.particle.random.aside(static_cast<std::uint64_t>(i)),
                                   primary_, dose);
            undrawn_ |= glows << (kGlows * i);
        }
        dose.flush();
    }

    GYRO_HOST_DEVICE void drawBurst() {
        if (hasLegs()) return drawBurstOfLeg();
        undrawn_ = 0;
        burst_ = {result_.substep, context_.firstId + primary_, 0, life_,
                  static_cast<std::int16_t>(result_.region)};
        burst_.substep.time -= context_.round.lagOf(primary_);
        const double mean =
            meanOfRate(context_.matter().regions[result_.region], result_.substep, result_.path);
        here_.index += drawPoisson(rng_, mean / context_.maker.thinning);
    }

    GYRO_OUT_OF_LINE void drawBurstOfLeg() {
        int item = 0;
        while ((undrawn_ >> item & 1) == 0) ++item;
        undrawn_ &= undrawn_ - 1;
        const BurstMaker bursts = context_.burstsOf(primary_, here_.track.particle);
        if (item >= kFirstProduct) {
            burst_ = bursts.ofPhoton(result_.legs[result_.legCount - 1],
                                     result_.after.products[item - kFirstProduct]);
            here_.index += rng_.fine() * context_.maker.thinning < 1 ? 1U : 0U;
            return;
        }
        const Leg& leg = result_.legs[item / kGlows];
        burst_ = bursts.along(leg, static_cast<Process>(kFirstGlow + item % kGlows));
        here_.index += drawPoisson(rng_, bursts.meanOf(burst_, leg) / context_.maker.thinning);
    }

    GYRO_HOST_DEVICE void addSums() {
        if (here_.substep >= tallied_) context_.addSums(primary_, here_.sums, 1, primary_);
        here_.sums = {here_.sums.region};
    }

    const WalkContext& context_;
    std::size_t primary_;
    bool resumed_;
    Waypoint here_, substepStart_;
    std::uint64_t next_ = 0, tallied_ = 0;
    EventRng rng_{0, Purpose::Substep, 0, 0};
    SubstepResult result_;
    Burst burst_;
    std::uint32_t life_ = 0;
    std::uint32_t undrawn_ = 0;  ///< A bit for each burst that this substep has left.
};

}  // namespace gyro
