#include "sim/field/electrodes/multigrid.hpp"

#include "sim/base/constants.hpp"
#include "sim/base/error.hpp"
#include "sim/compute/for_each_cell.hpp"

namespace gyro {

Multigrid::Multigrid(Device& device, const GridView<float>& weights, Vec3d spacing)
    : device_(device), stencil_{weights} {
    for (Grid<float>* vector : {&residual_, &shadow_, &search_, &searchProduct_, &direction_, &product_})
        *vector = Grid<float>(device, weights.layout);
    for (GridView<float> fine = weights; volumeOf(fine.layout.cells) > 1;
         fine = levels_.back().weights.view()) {
        Int3 nodes = fine.layout.cells;
        double finest = kInfinity;
        for (int a = 0; a < 3; ++a) finest = nodes[a] > 1 ? std::min(finest, spacing[a]) : finest;
        Int3 ratio;
        for (int a = 0; a < 3; ++a) {
            ratio[a] = nodes[a] > 1 && spacing[a] < 1.5 * finest ? 2 : 1;
            nodes[a] = (nodes[a] + ratio[a] - 1) / ratio[a];
            spacing[a] *= ratio[a];
        }
        const GridLayout layout = GridLayout::of(nodes, {1, 1, 1});
        levels_.push_back(
            {ratio, {device, layout, Stencil::kComponents}, {device, layout}, {device, layout}});
        forEachCell(device, nodes, {}, CoarsenStencil{fine, levels_.back().weights.view(), ratio}, 8);
    }
}

void Multigrid::cycle(const Stencil& stencil, const float* sources, float* x, std::size_t below) {
    const Int3 nodes = stencil.weights.layout.cells;
    const auto relax = [&](int first) {
        for (int half = 0; half < 4; ++half)
            forEachCell(device_, {(nodes.x + 1) / 2, nodes.y, nodes.z}, {},
                        Relax{stencil, sources, x, (first + half) % 2});
    };
    relax(0);
    if (below == levels_.size()) return;
    const Level& coarse = levels_[below];
    forEachCell(device_, coarse.x.view().layout.cells, {},
                Restrict{stencil, sources, x, coarse.sources.view(), coarse.x.view(), coarse.ratio}, 8);
    cycle({coarse.weights.view()}, coarse.sources.values().data(), coarse.x.values().data(), below + 1);
    forEachCell(device_, nodes, {}, Prolong{stencil, x, coarse.x.view(), coarse.ratio});
    relax(1);
}

void Multigrid::precondition(const Grid<float>& sources, const Grid<float>& product) {
    direction_.values().zero();
    cycle(stencil_, sources.values().data(), direction_.values().data(), 0);
    forEachCell(device_, stencil_.weights.layout.cells, {},
                Multiply{stencil_, direction_.values().data(), product.values().data()});
}

void Multigrid::add(double keep, const Grid<float>& to, double factor, const Grid<float>& from) {
    forEach(device_, to.values().size(),
            AddMultiple{static_cast<float>(keep), to.values().data(), static_cast<float>(factor),
                        from.values().data()},
            1 << 16);
}

Products Multigrid::productsOf(const Grid<float>& a, const Grid<float>& b) {
    return reduction_(device_, a.values().size(),
                      AddToProducts{stencil_, a.values().data(), b.values().data()});
}

Grid<float> Multigrid::solve() {
    // The residual falls this far, which leaves an error of about a millionth of the voltage.
    constexpr double kTolerance = 3e-8;
    constexpr int kMaxIterations = 300;
    Grid<float> x(device_, stencil_.weights.layout);
    const double goal = square(kTolerance) * productsOf(residual_, residual_).scaledSquares;
    double carried = 0;  // α/(ρω) of the last iteration. At zero, the method starts afresh.
    for (iterations_ = 0; iterations_ < kMaxIterations; ++iterations_) {
        if (carried == 0) add(0, shadow_, 1, residual_);
        const Products left = productsOf(residual_, shadow_);
        if (left.scaledSquares <= goal) return x;
        device_.throwIfInterrupted();

        add(carried * left.cross, search_, 1, residual_);
        precondition(search_, searchProduct_);
        const double along = productsOf(searchProduct_, shadow_).cross;
        const double alpha = along != 0 ? left.cross / along : 0;
        add(1, x, alpha, direction_);
        add(1, residual_, -alpha, searchProduct_);

        precondition(residual_, product_);
        const Products fit = productsOf(product_, residual_);
        const double omega = fit.squares > 0 ? fit.cross / fit.squares : 0;
        add(1, x, omega, direction_);
        add(1, residual_, -omega, product_);
        add(1, search_, -omega, searchProduct_);
        carried = alpha * omega != 0 ? alpha / (left.cross * omega) : 0;
    }
    throw InputError("field.electrodes: the potential did not converge. Make the cells more like cubes.");
}

}  // namespace gyro
