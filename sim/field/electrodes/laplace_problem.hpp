#pragma once

#include <map>

#include "sim/field/electrodes/cut_grid.hpp"

namespace gyro {

/// The electrodes' shapes on their grid, and the solutions that have been found for them. It knows no
/// voltage.
class LaplaceProblem {
public:
    /// Numbers of electrodes, in rising order.
    using Group = std::vector<int>;

    LaplaceProblem(Device& device, const NodeBox& box, std::span<const Conductor> conductors);

    /// Whether these give the same problem.
    bool isOf(const NodeBox& box, std::span<const Conductor> conductors) const;
    /// Finds the potential with each of `groups` at 1 V and all else at 0, unless that is known.
    void solve(const std::vector<Group>& groups);
    GridView<float> solutionOf(const Group& group) const { return solutions_.at(group).view(); }

    CutGrid grid() const { return {box_, owners_.view(), cutBy_.view(), cutAt_.view()}; }
    ConductorsView conductors() const { return conductors_.view(); }
    GridView<std::uint8_t> wholeCells() const { return isWhole_.view(); }
    /// Whether any line of nodes passes through the electrode.
    bool meets(int electrode) const;
    bool areWithinTwoCells(int a, int b) const { return contact(a, b) || contact(b, a); }

    int solves() const { return solves_; }
    /// Of the last solve.
    int iterations() const { return iterations_; }

private:
    bool contact(int a, int b) const {
        return contacts_[static_cast<std::size_t>(a) * electrodes_ + static_cast<std::size_t>(b)] != 0;
    }

    Device& device_;
    NodeBox box_;
    std::vector<std::tuple<PlacedShape, bool, std::shared_ptr<const MeshTree>>> shapes_;
    std::size_t electrodes_;
    Conductors conductors_;
    Grid<std::int16_t> owners_, cutBy_;
    Grid<float> cutAt_;
    Grid<std::uint8_t> isWhole_;
    std::vector<std::uint64_t> contacts_;
    std::map<Group, Grid<float>> solutions_;
    int solves_ = 0, iterations_ = 0;
};

}  // namespace gyro
