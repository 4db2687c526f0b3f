#pragma once

#include "sim/compute/reduce.hpp"
#include "sim/emission/emission.hpp"
#include "sim/particles/moments.hpp"
#include "sim/particles/particles.hpp"
#include "sim/push/scales.hpp"

namespace gyro {

/// What a simulation chooses by the machine that it finds, and what bears on the bits of its results. Zeros
/// choose nothing.
struct AutoTuning {
    std::int64_t placement = 0, bands = 0;
    Vec3d tableCells;

    Scene appliedTo(Scene scene) const;
};

/// The moments of all particles, from the branches of every share in a row.
Moments momentsOf(std::vector<Moments> branches);

/// A scene in motion on one device. It knows nothing of threads, files or pictures.
class Simulation {
public:
    /// `extraBytesEach` is what the caller will need for each particle, for the check that all of it fits.
    Simulation(Device& device, const Scene& scene, std::size_t extraBytesEach = 0, Partition partition = {});

    /// Takes on another scene. The particles fly on unless their source changed or `restart` is set.
    /// Tells whether they started again. If it throws, the simulation is as it was.
    bool apply(const Scene& scene, bool restart = false);

    /// Back to time zero.
    void reset();

    /// One step, to `time`. If the device interrupts it, nothing has changed.
    void advanceTo(double time);

    /// Step `index`, from 1, of the scene's own run.
    void takeStep(std::int64_t index);

    /// How many of those steps end by the present time.
    std::int64_t stepsOfRunDone() const;

    /// Saves all that the scene does not tell, or restores it into a simulation that has taken no step.
    void serialize(Archive& archive);

    /// Makes the particles' `b` valid, which it is not after a start or an edit of the field.
    void ensureFieldAtParticles();

    std::vector<Moments> measureBranches();
    Moments measure() { return momentsOf(measureBranches()); }

    /// The scene's warnings, and one more if `moments` show that the integrator has not kept the energy.
    std::vector<std::string> warnings(const Moments& moments) const;

    /// Makes the next step time one of its field passes, for passSeconds().
    void timeNextPass() { timesNextPass_ = true; }
    /// Times a pass without taking a step.
    void timeOnePass();
    double passSeconds() const { return passSeconds_; }

    /// The scene with every choice that was left to the program filled in.
    Scene resolvedScene();
    AutoTuning choices();

    Partition partition() const { return partition_; }
    Device& device() const { return device_; }
    const Scene& scene() const { return scene_; }
    const Scales& scales() const { return scales_; }
    const Population& population() const { return population_; }
    const Particles& particles() const { return particles_; }
    Field& field() { return field_; }
    /// Null where the scene has none.
    Flow* flow() { return flow_.get(); }
    /// Null where the scene has no regions.
    Emission* emission() { return emission_.get(); }
    /// Empty where the scene has no regions. The spectrum is read as far as `channels`.
    EmissionTotals emissionTotals(std::size_t channels = kChannels);
    /// `sink` sees every secondary, whatever the scene becomes.
    void watchSecondaries(BatchSink sink) { secondarySink_ = std::move(sink); }
    double time() const { return time_; }
    std::int64_t stepsTaken() const { return steps_; }

private:
    Particles allocate(const Scene& scene, const Population& population) const;
    std::unique_ptr<Emission> emissionFor(const Scene& scene, IdRange ids, const Scales& scales,
                                          const Emission* earlier) const;
    const FlowSetup* flowSetup() const { return flow_ ? &flow_->setup() : nullptr; }
    void restartParticles();
    void followFlow();
    void fieldPass(const Vec3d* points, Vec3d* field);

    Device& device_;
    std::size_t extraBytesEach_;
    Partition partition_;
    Scene scene_;
    Population population_;
    Particles particles_;
    Field field_;
    std::unique_ptr<Flow> flow_;
    Scales scales_;
    Buffer<Vec3d> carriedElectric_;
    double flowStepsDue_ = 0;
    std::unique_ptr<Emission> emission_;
    BatchSink secondarySink_;
    Reduction<Moments> reduction_;
    double time_ = 0;
    std::int64_t steps_ = 0;
    bool fieldAtParticlesKnown_ = false;
    bool electricFieldEdited_ = false;  ///< In flight, so that the work it did is not known.
    bool timesNextPass_ = false;
    double passSeconds_ = 0;
};

}  // namespace gyro
