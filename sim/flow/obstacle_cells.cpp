#include "sim/flow/obstacle_cells.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"

namespace gyro {

ObstacleCells::ObstacleCells(Device& device, const Slab& slab)
    : device_(&device), slab_(slab), kinds_(device, GridLayout::of(slab.cells, {})), counter_(device, 1) {}

std::size_t ObstacleCells::find(const PlacedObstacle& obstacle, bool lists) const {
    counter_.zero();
    forEachCell(*device_, size_, {},
                FindSurface{obstacle, low_, slab_, kinds_.view(), counter_.data(),
                            lists ? list_.data() : nullptr, list_.size()},
                32);
    return lists ? counter_.read().front() : 0;
}

void ObstacleCells::place(const Obstacle* obstacle, const Solid& pose) {
    find({.volume = {}, .low = {}, .size = {}, .shift = placed_.shift}, false);
    placed_ = {};
    size_ = {};
    listed_ = 0;
    solidCells_ = 0;
    if (obstacle == nullptr) return;
    if (obstacle->tree && obstacle->tree != tree_) {
        nodes_ = Buffer<MeshNode>(*device_, obstacle->tree->nodes);
        facets_ = Buffer<Facet>(*device_, obstacle->tree->facets);
        tree_ = obstacle->tree;
    }

    Solid solid = pose;
    for (int a = 0; a < 3; ++a) {
        if (obstacle->wraps[a] == 0) continue;
        const double shift = std::floor(solid.center[a] - slab_.whole[a] / 2.0);
        solid.center[a] -= shift;
        placed_.shift[a] = static_cast<int>(shift - slab_.whole[a] * std::floor(shift / slab_.whole[a]));
    }
    solid = obstacle->untied(solid);
    const Voxels voxels = obstacle->voxelsAt(solid, slab_.whole);
    solidCells_ = voxels.count();
    mask_.reserve(*device_, voxels.mask.size());
    mask_.write(voxels.mask);
    placed_ = {{solid, obstacle->tree ? MeshView{nodes_.data(), facets_.data()} : MeshView{}},
               mask_.data(),
               voxels.low,
               voxels.size,
               placed_.shift};
    for (int a = 0; a < 3; ++a) {
        // What touches a periodic face has neighbours at the opposite one.
        const bool touches = slab_.periodic[a] != 0 &&
                             (voxels.low[a] == 0 || voxels.low[a] + voxels.size[a] == slab_.whole[a]);
        low_[a] = touches ? 0 : voxels.low[a];
        size_[a] = touches ? slab_.whole[a] : voxels.size[a];
    }
    if (list_.size() == 0) list_ = Buffer<SurfaceCell>(*device_, 1 << 15);
    std::size_t count = find(placed_, true);
    if (count > list_.size()) {
        list_ = Buffer<SurfaceCell>(*device_, count + count / 4);
        count = find(placed_, true);
    }
    listed_ = count;
}

void ObstacleCells::step(const LatticeStep& step, bool magnetic, const ObstacleMotion& motion,
                         std::uint64_t* loads) const {
    withFlag(magnetic, [&](auto hasField) {
        if (step.from.isHalf)
            return forEach(*device_, listed_,
                           StepSurface<hasField(), Half>{step, list_.data(), motion, loads}, 256);
        forEach(*device_, listed_, StepSurface<hasField(), float>{step, list_.data(), motion, loads}, 256);
    });
}

}  // namespace gyro
