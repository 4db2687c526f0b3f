#pragma once

#include "sim/parallel/communicator.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// The figures that a scene has of its own, as a sweep reports them: the count of each detector, the energy
/// deposited in each material, and the force coefficients of an obstacle.
class SceneFigures {
public:
    explicit SceneFigures(Simulation& simulation) : simulation_(simulation) {}

    static Words namesOf(const Scene& scene);

    /// Call it after each step, with the share of the run that is done.
    void record(double done);
    /// In the order of the names, for the root. It can be called only once.
    std::vector<double> pool(Communicator& ranks);

private:
    Simulation& simulation_;
    double doneAtLastSample_ = 0.5;
    Tally drag_, lift_;  ///< Over the run's second half.
};

}  // namespace gyro
