#include "sim/geometry/mesh_tree.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

#include "sim/geometry/mesh.hpp"

namespace gyro {
namespace {

/// Appends the node of the facets from `first` to `end`, and its descendants.
void appendNodes(MeshTree& tree, std::uint32_t first, std::uint32_t end) {
    constexpr std::uint32_t kFacetsInLeaf = 4;
    constexpr double kMargin = 1e-9;  // So that rounding cannot let a ray miss the box and hit a facet.
    const std::span facets = std::span(tree.facets).subspan(first, end - first);
    Bounds bounds;
    for (const Facet& facet : facets) {
        for (const Vec3d corner : {facet.a, facet.b, facet.c})
            bounds.include(corner, {kMargin, kMargin, kMargin});
    }
    const Vec3d half = (bounds.high - bounds.low) / 2;
    const bool isLeaf = facets.size() <= kFacetsInLeaf;
    const std::size_t index = tree.nodes.size();
    tree.nodes.push_back({bounds.low + half, half, first, isLeaf ? end : first});
    if (!isLeaf) {
        const int axis = half.x > half.y && half.x > half.z ? 0 : (half.y > half.z ? 1 : 2);
        const std::uint32_t middle = first + (end - first) / 2;
        std::ranges::nth_element(facets, facets.begin() + (middle - first), {},
                                 [axis](const Facet& facet) { return (facet.a + facet.b + facet.c)[axis]; });
        appendNodes(tree, first, middle);
        appendNodes(tree, middle, end);
    }
    tree.nodes[index].skip = static_cast<std::uint32_t>(tree.nodes.size());
}

}  // namespace

MeshTree treeOf(const Mesh& mesh) {
    MeshTree tree{{}, {}, mesh.center, mesh.extent * mesh.longest, mesh.longest, mesh.openEdges};
    for (const auto& [a, b, c] : mesh.triangles) tree.facets.push_back({a, b, c});
    appendNodes(tree, 0, static_cast<std::uint32_t>(tree.facets.size()));
    return tree;
}

std::shared_ptr<const MeshTree> meshTreeOf(const std::filesystem::path& file) {
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static std::mutex mutex;
    static std::map<std::filesystem::path, std::pair<Stamp, std::shared_ptr<const MeshTree>>> known;

    std::error_code isGone;
    const Stamp stamp{std::filesystem::last_write_time(file, isGone),
                      std::filesystem::file_size(file, isGone)};
    const std::scoped_lock lock(mutex);
    auto& [stampWhenRead, tree] = known[file];
    if (!tree || (!isGone && stamp != stampWhenRead)) {
        tree = std::make_shared<MeshTree>(treeOf(readMesh(file)));
        stampWhenRead = stamp;
    }
    return tree;
}

}  // namespace gyro
