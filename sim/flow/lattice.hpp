// The stored state of a flow. It is that of each cell before its collision. A step reads one copy and writes
// the other.

#pragma once

#include "sim/base/half.hpp"
#include "sim/flow/faces.hpp"
#include "sim/flow/slab.hpp"

namespace gyro {

/// One copy. Each moment is an array of its own, but a GPU keeps halves in pairs, so that a warp loads whole
/// lines of its cache.
struct Lattice {
    void* data;
    GridLayout layout;
    bool isHalf, isPaired;
    /// A half holds about 2^15 times its value, which keeps three digits from 2e-9 to 1.8. The factor differs
    /// at random from step to step, which moves the numbers that a half can hold. Otherwise a change of less
    /// than half the last bit in each step would be lost.
    float scale, perScale;

    template <typename Stored>
    GYRO_HOST_DEVICE Stored& at(std::int64_t index, int moment) const {
        const bool pairs = std::is_same_v<Stored, Half> && isPaired;
        return static_cast<Stored*>(data)[pairs ? 2 * (index + moment / 2 * layout.stride) + moment % 2
                                                : index + moment * layout.stride];
    }

    template <bool Magnetic, typename Stored>
    GYRO_HOST_DEVICE CellState<float, Magnetic> getAs(Int3 cell) const {
        const std::int64_t index = layout.indexOf(cell);
        CellState<float, Magnetic> state{};
        GYRO_UNROLL
        for (int m = 0; m < kMoments<Magnetic>; ++m)
            state.moment(m) = load(at<Stored>(index, m)) * (std::is_same_v<Stored, Half> ? perScale : 1);
        state.restore();
        return state;
    }

    template <bool Magnetic>
    GYRO_HOST_DEVICE CellState<float, Magnetic> get(Int3 cell) const {
        return isHalf ? getAs<Magnetic, Half>(cell) : getAs<Magnetic, float>(cell);
    }

    template <bool Magnetic>
    GYRO_HOST_DEVICE void set(Int3 cell, CellState<float, Magnetic> state) const {
        const std::int64_t index = layout.indexOf(cell);
        GYRO_UNROLL
        for (int m = 0; m < kMoments<Magnetic>; ++m) {
            if (isHalf) store(at<Half>(index, m), state.moment(m) * scale);
            if (!isHalf) at<float>(index, m) = state.moment(m);
        }
    }

    /// The density, less one.
    GYRO_HOST_DEVICE float excessAt(Int3 cell) const {
        return isHalf ? load(at<Half>(layout.indexOf(cell), 0)) * perScale
                      : at<float>(layout.indexOf(cell), 0);
    }
};

/// One step of the cells from `low` up to `high`, as if there were no obstacle.
struct LatticeStep {
    Lattice from, to;
    Slab slab;
    Fluid fluid;
    FaceRules faces;
    Int3 low, high;

    /// Whether what moves along z comes back to its own layer.
    bool isFlat() const { return slab.whole.z == 1 && slab.periodic.z != 0; }
};

/// Copies one layer's moments, as they are stored, to a row of floats or back.
struct MoveLayer {
    Lattice lattice;
    Int3 corner, size;
    int moments;
    float* values;
    bool restores;

    GYRO_HOST_DEVICE void operator()(Int3 place) const {
        const std::int64_t index = lattice.layout.indexOf(corner + place);
        for (int m = 0; m < moments; ++m) {
            float& value = values[(std::int64_t{m} * size.y + place.y) * size.x + place.x];
            if (!restores)
                value = lattice.isHalf ? load(lattice.at<Half>(index, m)) : lattice.at<float>(index, m);
            if (restores && lattice.isHalf) store(lattice.at<Half>(index, m), value);
            if (restores && !lattice.isHalf) lattice.at<float>(index, m) = value;
        }
    }
};

class CpuDevice;

// In cpu_step.cpp and cuda_step.cu.
void stepOnCpu(CpuDevice& cpu, const LatticeStep& step, bool magnetic, const Launch3D& shape);
void stepOnGpu(Device& device, const LatticeStep& step, bool magnetic, const Launch3D& shape);

/// The launch that a GPU's step makes of `shape`. Its threads are a block's tile, without the ring of cells
/// around it.
Launch3D tilesOf(const Launch3D& shape, Int3 cells, bool magnetic);
/// The most threads that a tile and its ring may have.
template <bool Magnetic>
inline constexpr int kTileArea = Magnetic ? 384 : 640;

/// Calls `action` with a compile-time flag for a run-time one.
template <typename Action>
void withFlag(bool flag, Action action) {
    if (flag) return action(std::true_type());
    action(std::false_type());
}

}  // namespace gyro
