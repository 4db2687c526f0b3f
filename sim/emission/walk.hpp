// One primary's step, as a source of bursts that can be suspended at any record and taken up again. Every
// strategy draws its records from here, which is why they all give the same ones.

#pragma once

#include "sim/emission/poisson.hpp"
#include "sim/matter/transport.hpp"

namespace gyro {

/// What a primary keeps from step to step.
struct TrackCounters {
    std::uint64_t emitted = 0;  ///< Over all of its lives.
    std::uint64_t atBirth = 0;  ///< What `emitted` was when its present life began.
    std::uint64_t substeps = 0;
    double traversed = 0;
    std::uint64_t life = 0;
};

struct RegionSums {
    ExactSum path, deposited, radiated;  ///< Metres, and rest energies.
};

/// A walk at the start of a substep.
struct Waypoint {
    Track track;
    std::uint64_t substep = 0;  ///< Numbers the substep's random stream.
    std::uint64_t index = 0;    ///< Of the substep's first secondary.
    std::int64_t region = -1;   ///< Of the sums below, which run until it leaves that region.
    double path = 0, deposited = 0, radiated = 0;
};

/// A suspended walk. It goes on from `waypoint`, and passes over what it has already given.
struct ResumePoint {
    Waypoint waypoint;
    std::uint64_t next = 0;     ///< The first secondary that has not been written.
    std::uint64_t tallied = 0;  ///< The first substep that has not been tallied.
};

/// All that the walks of one step share.
struct WalkContext {
    Transport transport;
    SecondaryMaker maker;
    ParticleView particles;
    const Vec3d *startX, *startU;  ///< As the step began.
    TrackCounters* trackCounters;
    ResumePoint* resumePoints;
    RegionSums* sums;  ///< `sumCopies` sets of them, so that threads seldom meet.
    std::size_t sumCopies;
    // These two belong to the first particle in the arrays.
    std::size_t firstId;
    std::uint64_t firstStream;
    /// `transport` keeps time as if no primary lagged, so a time that leaves the walk is corrected by this.
    Interval round;
    /// By primary: how much of its flight is left when something absorbs it. It may be null.
    const double* timesLeftAtStop = nullptr;

    GYRO_HOST_DEVICE double flightOf(std::size_t i) const { return round.flightOf(particles, i); }

    /// A primary as its walk begins.
    GYRO_HOST_DEVICE Track trackOf(std::size_t i) const {
        double overdue = transport.lifetime < kInfinity ? transport.stepEnd - round.lagOf(i) -
                                                              particles.birth[i].time - transport.lifetime
                                                        : -kInfinity;
        if (timesLeftAtStop != nullptr) overdue = std::fmax(overdue, timesLeftAtStop[i]);
        return {startX[i], startU[i], flightOf(i), overdue, trackCounters[i].traversed};
    }

    /// False for most primaries of most steps, which then need no walk.
    GYRO_HOST_DEVICE bool mayMeetRegion(std::size_t i) const {
        // Everything is loaded before anything is tested, which saves a GPU a trip to its memory.
        const Vec3d from = startX[i];
        const Vec3d to = particles.x[i];
        const bool touches = transport.matter.bounds.mayTouch(from, to);
        return flightOf(i) > 0 && touches;
    }
};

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

    /// Draws one process's burst, on the next substep if this one has none left. False at the end of the
    /// step.
    GYRO_HOST_DEVICE bool proceed() {
        if (!isDrawing_) {
            if (!(here_.track.timeLeft > 0)) return false;
            takeSubstep();
        }
        if (result_.region >= 0) drawBurst();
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
    GYRO_HOST_DEVICE Secondary takeRecord() { return context_.maker(burstFrom(0), next_++); }

    /// Gives all that is left of the burst at once.
    GYRO_HOST_DEVICE Burst takeBurst() {
        const Burst burst = burstFrom(next_);
        next_ = here_.index;
        return burst;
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
        counters.traversed = track.traversed;
        const ParticleView& particles = context_.particles;
        if (track.offChord == 0 && track.traversed == 0) return;
        particles.x[primary_] = track.x;
        particles.u[primary_] = track.u;
        particles.birth[primary_].kinetic -= track.lost;
        particles.birth[primary_].lost += static_cast<float>(track.lost);
        const Transport& transport = context_.transport;
        if (track.u != Vec3d{} || !transport.losesEnergy) return;
        particles.status[primary_] = Status::Stopped;
        particles.endTime[primary_] =
            transport.matter.hasMatter
                ? std::fmin(result_.substep.time + result_.substep.duration, transport.stepEnd)
                : transport.stepEnd;
        particles.endTime[primary_] -= context_.round.lagOf(primary_);
    }

private:
    GYRO_HOST_DEVICE ResumePoint beginning() const {
        if (resumed_) return context_.resumePoints[primary_];
        const TrackCounters& counters = context_.trackCounters[primary_];
        return {{context_.trackOf(primary_), counters.substeps, counters.emitted},
                counters.emitted,
                counters.substeps};
    }

    GYRO_HOST_DEVICE void takeSubstep() {
        const ParticleView& particles = context_.particles;
        substepStart_ = here_;
        rng_ =
            EventRng(context_.maker.seed, Purpose::Substep, context_.firstStream + primary_, here_.substep);
        result_ =
            context_.transport.advance(here_.track, {particles.x[primary_], particles.u[primary_]},
                                       {particles.b[primary_], context_.transport.forces.at(primary_)}, rng_);
        if (result_.region != here_.region) addSums();
        here_.region = result_.region;
        if (++here_.substep > tallied_) tallied_ = here_.substep;
        if (result_.region < 0) return;
        here_.path += result_.path;
        here_.deposited += result_.deposited;
        here_.radiated += result_.radiated;
        process_ = -1;
    }

    GYRO_HOST_DEVICE void drawBurst() {
        const MatterView& matter = context_.transport.matter;
        process_ = matter.hasMatter ? process_ + 1 : static_cast<int>(Process::Rate);
        isDrawing_ = process_ + 1 < kProcesses;
        if (!matter.regions[result_.region].medium.emits(process_)) return;
        const double mean = context_.transport.meanOf(static_cast<Process>(process_), result_);
        here_.index += drawPoisson(rng_, mean / context_.maker.weight);
    }

    GYRO_HOST_DEVICE Burst burstFrom(std::uint64_t first) const {
        Substep substep = result_.substep;
        substep.time -= context_.round.lagOf(primary_);
        return {substep,
                context_.firstId + primary_,
                first,
                life_,
                static_cast<std::int16_t>(result_.region),
                static_cast<std::int16_t>(process_)};
    }

    GYRO_HOST_DEVICE void addSums() {
        if (here_.region >= 0 && here_.substep >= tallied_) {
            const auto region = static_cast<std::size_t>(here_.region);
            RegionSums& sums = context_.sums[region * context_.sumCopies + primary_ % context_.sumCopies];
            sums.path.add(here_.path);
            sums.deposited.add(here_.deposited);
            sums.radiated.add(here_.radiated);
        }
        here_.path = here_.deposited = here_.radiated = 0;
    }

    const WalkContext& context_;
    std::size_t primary_;
    bool resumed_;
    Waypoint here_, substepStart_;
    std::uint64_t next_ = 0, tallied_ = 0;
    EventRng rng_{0, Purpose::Substep, 0, 0};
    SubstepResult result_;
    std::uint32_t life_ = 0;
    int process_ = 0;         ///< The last that was drawn.
    bool isDrawing_ = false;  ///< Whether this substep has processes left.
};

}  // namespace gyro
