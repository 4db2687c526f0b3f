#pragma once

#include "sim/compute/reduce.hpp"
#include "sim/parallel/communicator.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// Sums over one source's particles on all ranks. The result does not depend on the number of ranks.
template <typename Sums, typename Add>
Sums sumOverSource(const Stepper& stepper, const Particles& source, Communicator& ranks,
                   Reduction<Sums>& reduction, const Add& add) {
    const std::size_t block = stepper.partition().blockOf(source.population().count);
    const Sums sums = Reduction<Sums>::merged(
        ranks.gather(reduction.branches(stepper.device(), source.count(), add, block)));
    return ranks.broadcast(std::vector{sums}).front();
}

/// Refuses a sum over the particles that is not finite.
void requireFinite(double sum);

/// Measures the moments of each source. It keeps its work space from one measurement to the next.
class MomentsMeter {
public:
    std::vector<Moments> measure(Stepper& stepper, Communicator& ranks = Communicator::alone());

private:
    std::vector<Reduction<Moments>> reductions_;
};

/// The moments of all sources together. Offsets are from the first source's centre, and kinetic energies are
/// in its rest energy.
Moments pooled(const Sources& sources, std::span<const Moments> moments);

/// The pooled moments of a stepper that is not split among ranks.
inline Moments momentsOf(Stepper& stepper) {
    return pooled(stepper.sources(), MomentsMeter().measure(stepper));
}

/// A rank knows only what its own particles have met. The root gets the warnings of all, each once.
Words pooledWarnings(const Words& own, Communicator& ranks);

inline Words warningsOf(Stepper& stepper, Communicator& ranks = Communicator::alone()) {
    return pooledWarnings(stepper.warnings(MomentsMeter().measure(stepper, ranks)), ranks);
}

/// A new store with a source's particles from `first` on, as they first set out.
ParticleStore firstStartsOf(const Stepper& stepper, const Particles& source, std::size_t first,
                            std::size_t count);

}  // namespace gyro
