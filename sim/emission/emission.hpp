#pragma once

#include <memory>

#include "sim/compute/archive.hpp"
#include "sim/emission/recorder.hpp"
#include "sim/emission/tallies.hpp"
#include "sim/parallel/partition.hpp"
#include "sim/particles/particles.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// What the passes through the regions have cost since the tallies began.
struct EmissionCost {
    double seconds = 0;
    std::uint64_t launches = 0;
    std::size_t bytes = 0;
};

/// Takes a simulation's particles through its regions, and keeps the tallies of what they emit.
class Emission {
public:
    static constexpr std::size_t kBytesEach =
        sizeof(Start) + sizeof(TrackCounters) + sizeof(ResumePoint) + Recorder::kBytesEach;

    /// It shares with `earlier` all that the new scene leaves as it is, and changes nothing of that until
    /// restart() or a step. The tallies go on unless what is emitted has changed.
    Emission(Device& device, const Scene& scene, IdRange ids, const Emission* earlier = nullptr);

    /// For a new run. `origin` is where all counters and indices start; only a test of their width needs one.
    void restart(std::uint64_t origin = 0);

    /// Call before and after the integrator's move. If the device interrupts a long finishStep(), the step
    /// ends without the rest of its records, and the tallies begin again.
    void beginStep(const ParticleView& particles);
    void finishStep(const ParticleView& particles, const Force& force, Interval step, const LifeRules& life,
                    const BatchSink& sink);

    /// Writes what was left to the program into `scene`.
    void fillIn(Scene& scene) const;

    /// Off, records are written and not tallied. It is for timing the strategies alone.
    void setTallying(bool tallying) { tallying_ = tallying; }

    /// From now on, no step gives way to the device's interrupt.
    void finishEveryStep() { patienceSeconds_ = INFINITY; }

    /// Shows `change` all that has been counted, and takes on what it leaves.
    void exchangeCounts(const CountsVisitor& change);
    void serialize(Archive& archive);

    EmissionTotals totals(const ParticleView& particles, std::size_t channels = kChannels);
    const Tallies& tallies() const { return *tallies_; }
    const Matter& matter() const { return *matter_; }
    EmissionCost cost() const { return cost_; }
    std::size_t capacity() const { return recorder_->capacity(); }

private:
    struct Primaries {
        Buffer<Vec3d> startX, startU;
        Buffer<TrackCounters> trackCounters;
        Buffer<ResumePoint> resumePoints;
        Buffer<std::uint64_t> yields, openYields;
    };

    void beginTallies(bool isNewRun);

    Device* device_;
    Scene scene_;
    Recorder::Plan plan_;
    std::shared_ptr<const Matter> matter_;
    std::shared_ptr<Tallies> tallies_;
    std::shared_ptr<Recorder> recorder_;
    std::shared_ptr<Primaries> primaries_;
    bool hasNewTallies_ = false;  ///< Which the primaries' own counts have yet to follow.
    bool tallying_ = true;
    std::size_t firstId_;
    double patienceSeconds_ =
        2;  ///< Giving a step up costs the tallies, so only one that has run this long gives way.
    EmissionCost cost_;
};

}  // namespace gyro
