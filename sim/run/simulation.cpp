#include "sim/run/simulation.hpp"

#include "sim/run/assemble.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {

Simulation::Simulation(Device& device, const Scene& scene, std::size_t extraBytesEach, Partition partition,
                       Communicator& flowSharers)
    : Stepper(device, partition), extraBytesEach_(extraBytesEach), flowSharers_(&flowSharers) {
    apply(scene, true);
}

bool Simulation::apply(const Scene& scene, bool restart) {
    validate(scene);
    Assembly next = assemble(scene, *this, restart, extraBytesEach_);
    const bool restarts = next.restarts;
    adopt(std::move(next));
    scene_ = scene;
    return restarts;
}

void Simulation::reset() {
    restart(scalesAtStart(*this));
}

}  // namespace gyro
