#pragma once

#include "sim/flow/solver.hpp"

namespace gyro {

/// Reads the flow of a checkpoint that holds populations, as those of the first release do.
///
/// They were streamed in place. Before an even step each lies in its own cell and slot. Before an odd one it
/// lies in the opposite slot of the cell that sends it, unless a wall cuts that link.
class PopulationCheckpoint {
public:
    PopulationCheckpoint(Archive& archive, const Solver::Format& format, GridView<CellKind> kinds,
                         Device& device);

    /// A layer of the slab in the form of MoveLayer, times `scale`.
    std::vector<float> momentsOf(int layer, const Fluid& fluid, float scale) const;

private:
    float arriving(Int3 cell, int slot) const;

    Solver::Format format_;
    Int3 stored_;  ///< The cells with their unused frame.
    std::vector<float> populations_;
    std::vector<CellKind> kinds_;
    GridLayout kindLayout_;
    bool isOdd_ = false;
};

}  // namespace gyro
