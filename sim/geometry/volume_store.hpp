#pragma once

#include <map>

#include "sim/compute/buffer.hpp"
#include "sim/geometry/shape_settings.hpp"
#include "sim/geometry/volume.hpp"

namespace gyro {

/// Makes volumes for a device, and holds their meshes there.
class VolumeStore {
public:
    Volume place(Device& device, const PlacedShape& placed) {
        if (!placed.hasMesh()) return {solidOf(placed), {}};
        auto& [nodes, facets] = meshes_[placed.mesh];
        if (nodes.size() == 0) {
            const std::shared_ptr<const MeshTree> tree = meshTreeOf(placed.mesh);
            nodes = Buffer<MeshNode>(device, tree->nodes);
            facets = Buffer<Facet>(device, tree->facets);
        }
        return {solidOf(placed), {nodes.data(), facets.data()}};
    }

private:
    std::map<std::string, std::pair<Buffer<MeshNode>, Buffer<Facet>>> meshes_;
};

}  // namespace gyro
