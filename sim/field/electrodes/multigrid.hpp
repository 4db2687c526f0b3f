#pragma once

#include "sim/compute/reduce.hpp"
#include "sim/field/electrodes/multigrid_loops.hpp"

namespace gyro {

/// Solves a Stencil's equations by BiCGStab, with one multigrid V-cycle as its preconditioner. Its result
/// does not depend on the number of threads.
class Multigrid {
public:
    static constexpr std::size_t kBytesPerNode = 9 * sizeof(float);

    /// `spacing` is that of the nodes, and decides which axes are coarsened first.
    Multigrid(Device& device, const GridView<float>& weights, Vec3d spacing);

    /// Fill this with the right-hand side before each solve().
    GridView<float> sources() const { return residual_.view(); }
    Grid<float> solve();
    /// Of the last solve(), with two V-cycles in each.
    int iterations() const { return iterations_; }

private:
    struct Level {
        Int3 ratio;  ///< Of the nodes of the level above to this one's.
        Grid<float> weights, sources, x;
    };

    /// `x` must be zero. `below` is the index of the next coarser level.
    void cycle(const Stencil& stencil, const float* sources, float* x, std::size_t below);
    /// Sets `direction_` to an approximate solution for `sources`, and `product` to the matrix times that.
    void precondition(const Grid<float>& sources, const Grid<float>& product);
    void add(double keep, const Grid<float>& to, double factor, const Grid<float>& from);
    Products productsOf(const Grid<float>& a, const Grid<float>& b);

    Device& device_;
    Stencil stencil_;
    std::vector<Level> levels_;
    Grid<float> residual_, shadow_, search_, searchProduct_, direction_, product_;
    Reduction<Products> reduction_;
    int iterations_ = 0;
};

}  // namespace gyro
