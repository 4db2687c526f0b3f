#pragma once

#include "sim/flow/obstacle.hpp"

namespace gyro {

/// The solid cells of a slab and the list of those at the obstacle's surface, in a device's memory.
class ObstacleCells {
public:
    ObstacleCells(Device& device, const Slab& slab);

    /// `obstacle` may be null. `pose` is its solid in cells.
    void place(const Obstacle* obstacle, const Solid& pose);
    /// Steps the cells at the surface again. `loads` may be null.
    void step(const LatticeStep& step, bool magnetic, const ObstacleMotion& motion,
              std::uint64_t* loads) const;

    GridView<CellKind> kinds() const { return kinds_.view(); }
    const PlacedObstacle& placed() const { return placed_; }
    /// In the whole box.
    std::int64_t solidCells() const { return solidCells_; }

private:
    /// Returns the number of cells at the surface.
    std::size_t find(const PlacedObstacle& obstacle, bool lists) const;

    Device* device_;
    Slab slab_;
    Grid<CellKind> kinds_;
    PlacedObstacle placed_;
    std::shared_ptr<const MeshTree> tree_;
    Buffer<MeshNode> nodes_;
    Buffer<Facet> facets_;
    Buffer<std::uint8_t> mask_;
    Buffer<SurfaceCell> list_;
    Buffer<std::uint64_t> counter_;
    Int3 low_, size_;  ///< Of the cells that are visited.
    std::size_t listed_ = 0;
    std::int64_t solidCells_ = 0;
};

}  // namespace gyro
