#pragma once

#include "sim/compute/grid.hpp"

namespace gyro {

/// The matrix of one level. The components of `weights` are those of the six links to free nodes, the sum of
/// those to conductors (the sink), and one over the diagonal. All are zero at a node that is not free.
struct Stencil {
    static constexpr int kSink = 6, kInverseDiagonal = 7, kComponents = 8;

    GridView<float> weights;

    /// A row times `x`. It is formed from differences, so that floats leave a constant potential constant.
    GYRO_HOST_DEVICE float times(const float* x, std::int64_t at) const {
        const GridLayout& layout = weights.layout;
        const auto term = [&](int link, std::int64_t offset) {
            return weights.data[at + link * layout.stride] * (x[at] - x[at + offset]);
        };
        return term(0, -1) + term(1, 1) + term(2, -layout.pitch) + term(3, layout.pitch) +
               term(4, -layout.plane) + term(5, layout.plane) +
               weights.data[at + kSink * layout.stride] * x[at];
    }
    GYRO_HOST_DEVICE float inverseDiagonal(std::int64_t at) const {
        return weights.data[at + kInverseDiagonal * weights.layout.stride];
    }
};

/// Gauss-Seidel on the nodes of one colour of a chessboard. It is called for every second node of a row.
struct Relax {
    Stencil stencil;
    const float* sources;
    float* x;
    int colour;

    GYRO_HOST_DEVICE void operator()(Int3 pair) const {
        const Int3 node{2 * pair.x + (pair.y + pair.z + colour) % 2, pair.y, pair.z};
        if (node.x >= stencil.weights.layout.cells.x) return;
        const std::int64_t at = stencil.weights.layout.indexOf(node);
        x[at] += (sources[at] - stencil.times(x, at)) * stencil.inverseDiagonal(at);
    }
};

struct Multiply {
    Stencil stencil;
    const float* x;
    float* product;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        const std::int64_t at = stencil.weights.layout.indexOf(node);
        product[at] = stencil.times(x, at);
    }
};

/// Calls `visit(node, offset)` for the fine nodes that make up one coarse node. `ratio` is 1 or 2 on each
/// axis.
template <typename Visit>
GYRO_HOST_DEVICE void forEachChild(Int3 coarse, Int3 ratio, const GridLayout& fine, Visit visit) {
    for (int z = 0; z < ratio.z; ++z) {
        for (int y = 0; y < ratio.y; ++y) {
            for (int x = 0; x < ratio.x; ++x) {
                if (const Int3 node = scaled(coarse, ratio) + Int3{x, y, z}; fine.isInterior(node))
                    visit(node, Int3{x, y, z});
            }
        }
    }
}

/// A coarse link conducts as the fine ones through its face do, over its greater length. So thin electrodes
/// and holes are never lost on a coarse level.
struct CoarsenStencil {
    GridView<float> fine, coarse;
    Int3 ratio;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        constexpr float kSinkShare = 0.7F;  // Between the 0.5 of a wide plate and the 1 of a point.
        forEachChild(node, ratio, fine.layout, [&](Int3 child, Int3 offset) {
            for (int link = 0; link < 6; ++link) {
                const int axis = link / 2;
                if (offset[axis] == (link % 2 == 0 ? 0 : ratio[axis] - 1))
                    coarse(node, link) += fine(child, link) / static_cast<float>(ratio[axis]);
            }
            coarse(node, Stencil::kSink) += kSinkShare * fine(child, Stencil::kSink);
        });
        float diagonal = 0;
        for (int part = 0; part <= Stencil::kSink; ++part) diagonal += coarse(node, part);
        coarse(node, Stencil::kInverseDiagonal) = diagonal > 0 ? 1 / diagonal : 0;
    }
};

/// Sums the fine residual into the coarse level's sources, and clears its correction.
struct Restrict {
    Stencil stencil;
    const float *sources, *x;
    GridView<float> coarseSources, coarseX;
    Int3 ratio;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        float sum = 0;
        forEachChild(node, ratio, stencil.weights.layout, [&](Int3 child, Int3 /*offset*/) {
            const std::int64_t at = stencil.weights.layout.indexOf(child);
            sum += sources[at] - stencil.times(x, at);
        });
        coarseSources(node) = sum;
        coarseX(node) = 0;
    }
};

struct Prolong {
    Stencil stencil;
    float* x;
    GridView<float> coarseX;
    Int3 ratio;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        const std::int64_t at = stencil.weights.layout.indexOf(node);
        if (stencil.inverseDiagonal(at) > 0)
            x[at] += coarseX({node.x >> (ratio.x - 1), node.y >> (ratio.y - 1), node.z >> (ratio.z - 1)});
    }
};

/// `to` = `keep` `to` + `factor` `from`, over a whole array with its padding.
struct AddMultiple {
    float keep;
    float* to;
    float factor;
    const float* from;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { to[i] = keep * to[i] + factor * from[i]; }
};

struct Products {
    double cross = 0, squares = 0;
    double scaledSquares = 0;  ///< Of the values over the diagonal.

    GYRO_HOST_DEVICE void merge(const Products& other) {
        cross += other.cross;
        squares += other.squares;
        scaledSquares += other.scaledSquares;
    }
};

/// Sums a·b, a·a, and the squares of a over the diagonal.
struct AddToProducts {
    Stencil stencil;
    const float *a, *b;

    GYRO_HOST_DEVICE void operator()(Products& sums, std::size_t i) const {
        const float scaledValue = a[i] * stencil.inverseDiagonal(static_cast<std::int64_t>(i));
        sums.merge({a[i] * b[i], a[i] * a[i], scaledValue * scaledValue});
    }
};

}  // namespace gyro
