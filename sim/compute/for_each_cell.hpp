#pragma once

#include <algorithm>

#include "sim/compute/cpu_device.hpp"
#include "sim/compute/grid.hpp"

namespace gyro {

/// Defined in for_each_cell.cuh. A `.cu` file names each body with GYRO_TRAVERSE_ON_GPU.
template <typename Body>
void launchCells(Device& device, Int3 cells, const Launch3D& launch, const Body& body);

/// The CPU's threads share out those of the launch. With no shape given, it has one for each row.
/// `cost` is that of one call, in cells.
template <typename Body>
void traverseOnCpu(CpuDevice& cpu, Int3 cells, const Launch3D& shape, const Body& body, int cost = 1) {
    const Launch3D launch =
        (shape.threads.x == 0 && shape.blocks.x == 0 ? Launch3D{{1, 1, 1}, {1, cells.y, cells.z}} : shape)
            .covering(cells);
    Int3 width;
    for (int a = 0; a < 3; ++a)
        width[a] = static_cast<int>(
            std::min<std::int64_t>(std::int64_t{launch.threads[a]} * launch.blocks[a], cells[a]));
    const std::int64_t grain = std::max<std::int64_t>(8192 / (cost * (volumeOf(cells) / volumeOf(width))),
                                                      volumeOf(width) / 16 / cpu.pool().threads());
    cpu.pool().run(static_cast<std::size_t>(volumeOf(width)), static_cast<std::size_t>(grain),
                   [&](std::size_t begin, std::size_t end) {
                       const Body local =
                           body;  // Stores cannot alias a copy, so its members stay in registers.
                       for (std::size_t i = begin; i < end; ++i) {
                           const auto thread = static_cast<std::int64_t>(i);
                           const Vec3<std::int64_t> first{thread % width.x, thread / width.x % width.y,
                                                          thread / width.x / width.y};
                           traverse(cells, vecCast<int>(first), width, local);
                       }
                   });
}

/// Calls `body(cell)` once for each of `cells`, on either back end, whatever the launch's shape.
template <typename Body>
void forEachCell(Device& device, Int3 cells, const Launch3D& shape, const Body& body, int cost = 1) {
    if (volumeOf(cells) == 0) return;
    if constexpr (kCudaBuild) {
        if (device.backend() == Backend::Cuda) return launchCells(device, cells, shape.covering(cells), body);
    }
    traverseOnCpu(dynamic_cast<CpuDevice&>(device), cells, shape, body, cost);
}

/// Adds `amount` to every interior value. On a new grid, it shows how often each cell is visited.
struct AddToCells {
    GridView<std::uint8_t> grid;
    int component;
    std::uint8_t amount;

    GYRO_HOST_DEVICE void operator()(Int3 cell) const { grid(cell, component) += amount; }
};

}  // namespace gyro
