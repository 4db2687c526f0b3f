#include "sim/geometry/volume_tree.hpp"

#include <algorithm>
#include <numeric>

namespace gyro {
namespace {

/// Fills the node `index` with the solids `members`, and appends its descendants.
void fillNode(std::vector<VolumeNode>& nodes, std::size_t index, std::span<const Solid> solids,
              std::span<std::size_t> members) {
    Bounds bounds;
    Bounds centers;
    for (const std::size_t member : members) {
        const Solid& solid = solids[member];
        const double margin = 1e-13 * (taxicabLength(solid.center) + taxicabLength(solid.half));
        bounds.include(solid.center, solid.reach() + Vec3d{margin, margin, margin});
        centers.include(solid.center);
    }
    nodes[index] = {(bounds.low + bounds.high) / 2, (bounds.high - bounds.low) / 2, 0,
                    static_cast<std::int32_t>(std::ranges::max(members))};
    if (members.size() == 1) return;

    const Vec3d spread = centers.high - centers.low;
    const int axis = spread.x > spread.y && spread.x > spread.z ? 0 : (spread.y > spread.z ? 1 : 2);
    std::ranges::sort(members, {},
                      [&](std::size_t member) { return std::pair(solids[member].center[axis], member); });
    const std::size_t child = nodes.size();
    nodes[index].child = static_cast<std::int32_t>(child);
    nodes.resize(child + 2);
    fillNode(nodes, child, solids, members.first(members.size() / 2));
    fillNode(nodes, child + 1, solids, members.subspan(members.size() / 2));
}

}  // namespace

std::vector<VolumeNode> volumeTreeOf(std::span<const Solid> solids) {
    constexpr std::size_t kFewSolids = 12;
    if (solids.size() <= kFewSolids) return {};
    std::vector<std::size_t> members(solids.size());
    std::iota(members.begin(), members.end(), 0);
    std::vector<VolumeNode> nodes(1);
    fillNode(nodes, 0, solids, members);
    return nodes;
}

}  // namespace gyro
