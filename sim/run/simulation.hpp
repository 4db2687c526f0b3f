#pragma once

#include "sim/parallel/communicator.hpp"
#include "sim/push/stepper.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A scene in motion on one device, which can be edited as it runs. It knows nothing of threads, files or
/// pictures.
class Simulation final : public Stepper {
public:
    /// `extraBytesEach` is what the caller will need for each particle, for the check that all of it fits.
    /// A flow without particles is split among `flowSharers`.
    Simulation(Device& device, const Scene& scene, std::size_t extraBytesEach = 0, Partition partition = {},
               Communicator& flowSharers = Communicator::alone());

    /// Changes to another scene. The particles fly on, unless a key that restarts them has changed or
    /// `restart` is set. Tells whether they started again. If it throws, the simulation is as it was.
    bool apply(const Scene& scene, bool restart = false);
    /// Goes back to time zero.
    void reset();
    /// The same, with the scales that the run had at some earlier moment, whose state is about to be
    /// restored.
    void resetWith(Scales scales) { restart(std::move(scales)); }

    const Scene& scene() const { return scene_; }
    Communicator& flowSharers() const { return *flowSharers_; }

private:
    std::size_t extraBytesEach_;
    Communicator* flowSharers_;
    Scene scene_;
};

}  // namespace gyro
