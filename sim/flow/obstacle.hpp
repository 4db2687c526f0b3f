#pragma once

#include <memory>

#include "sim/flow/flow_case.hpp"
#include "sim/geometry/voxels.hpp"

namespace gyro {

/// A scene's obstacle, where its keys put it.
struct Obstacle {
    Solid solid;      ///< In units of L.
    double size = 1;  ///< Its longest edge, or its chord.
    /// In L², for the coefficients. In two dimensions both are a length times the depth of a cell.
    double frontalArea = 0, referenceArea = 0;
    Int3 wraps;          ///< The periodic axes that it travels along.
    std::string source;  ///< Of the mesh: its file, or a wing's profile and span.
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const MeshTree> tree;
    std::vector<std::string> warnings;

    /// Null if the scene has none. A mesh that `earlier` has read is not read again.
    static std::shared_ptr<const Obstacle> of(const FlowInputs& inputs, const Obstacle* earlier);

    /// Shrinks a pose in cells a little, so that no centre of a cell and no link lies just on a tidy surface.
    Solid untied(Solid pose) const;
    Voxels voxelsAt(const Solid& pose, Int3 cells) const {
        return mesh ? voxelise(*mesh, pose, cells) : voxelise(pose, cells);
    }
};

/// A solid of a flow in the cells of its box.
inline Solid inCellsOf(const FlowBox& box, Solid solid) {
    solid.center = (solid.center - box.low) / box.cellSize;
    solid.half = solid.half / box.cellSize;
    return solid;
}

}  // namespace gyro
