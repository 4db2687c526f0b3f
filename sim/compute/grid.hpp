// Pitched 3D arrays with ghost layers, and the one traversal that visits their cells.

#pragma once

#include <cstdint>

#include "sim/base/vec3.hpp"
#include "sim/compute/buffer.hpp"

namespace gyro {

/// Where each value of a grid lies. x runs fastest, and each component is an array of its own. A cell's
/// coordinates count from the first interior one, so a ghost's are negative or past `cells`.
struct GridLayout {
    /// Every row's first interior cell is aligned to this many values.
    static constexpr std::int64_t kAlignment = 32;

    Int3 cells, ghost;
    std::int64_t pitch = 0, plane = 0;  ///< From row to row, and from plane to plane.
    std::int64_t stride = 0;            ///< From component to component.
    std::int64_t origin = 0;            ///< Of the cell (0, 0, 0).

    /// Each row is followed by `spare` values of padding at least.
    static GridLayout of(Int3 cells, Int3 ghost, int spare = 0) {
        const auto roundUp = [](std::int64_t value, std::int64_t step) {
            return (value + step - 1) / step * step;
        };
        GridLayout layout{cells, ghost};
        // A row's low ghosts lie at the end of the padding of the row before.
        layout.pitch = roundUp(std::int64_t{cells.x} + ghost.x + ghost.x + spare, kAlignment);
        layout.plane = layout.pitch * (cells.y + 2 * ghost.y);
        const std::int64_t lead = roundUp(ghost.x + 1, kAlignment);
        layout.origin = lead + ghost.y * layout.pitch + ghost.z * layout.plane;
        // Components that are a power of two apart would all fall into the same few sets of a cache.
        layout.stride =
            roundUp(lead + layout.plane * (cells.z + 2 * ghost.z), 32 * kAlignment) + 3 * kAlignment;
        return layout;
    }

    GYRO_HOST_DEVICE std::int64_t indexOf(Int3 cell) const {
        return origin + cell.x + cell.y * pitch + cell.z * plane;
    }

    GYRO_HOST_DEVICE bool isInterior(Int3 cell) const {
        return cell.x >= 0 && cell.y >= 0 && cell.z >= 0 && cell.x < cells.x && cell.y < cells.y &&
               cell.z < cells.z;
    }
};

template <typename T>
struct GridView {
    T* data = nullptr;
    GridLayout layout;

    GYRO_HOST_DEVICE T& operator()(Int3 cell, int component = 0) const {
        return data[layout.indexOf(cell) + component * layout.stride];
    }
};

/// A grid in a device's memory. It starts as zeros.
template <typename T>
class Grid {
public:
    Grid() = default;
    Grid(Device& device, const GridLayout& layout, int components = 1)
        : layout_(layout), values_(device, static_cast<std::size_t>(layout.stride * components)) {
        values_.zero();
    }

    GridView<T> view() const { return {values_.data(), layout_}; }
    const Buffer<T>& values() const { return values_; }

private:
    GridLayout layout_;
    Buffer<T> values_;
};

/// The threads of a block, and the blocks of a launch. Zeros are chosen to cover the cells once.
struct Launch3D {
    Int3 threads, blocks;

    bool operator==(const Launch3D&) const = default;

    Launch3D covering(Int3 cells) const {
        Launch3D launch = *this;
        if (threads.x == 0) {
            // The longest rows of whole warps that leave no more than a warp or so idle.
            int across = 256;
            while (across > 32 && (across - cells.x % across) % across >= (across > 64 ? 64 : 32))
                across /= 2;
            launch.threads = {across, 256 / across, 1};
        }
        for (int a = 0; a < 3 && blocks.x == 0; ++a) {
            const int needed = (cells[a] + launch.threads[a] - 1) / launch.threads[a];
            launch.blocks[a] = a == 0 || needed < 65'535 ? needed : 65'535;
        }
        return launch;
    }
};

/// One thread's share of a grid, by nested grid-stride loops: it starts at its own place in the launch, and
/// steps by the launch's whole width on each axis.
template <typename Body>
GYRO_HOST_DEVICE void traverse(Int3 cells, Int3 first, Int3 width, const Body& body) {
    for (int z = first.z; z < cells.z; z += width.z) {
        for (int y = first.y; y < cells.y; y += width.y) {
            for (int x = first.x; x < cells.x; x += width.x) body(Int3{x, y, z});
        }
    }
}

}  // namespace gyro
