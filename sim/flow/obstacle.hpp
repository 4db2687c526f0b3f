#pragma once

#include <memory>

#include "sim/flow/flow_case.hpp"
#include "sim/geometry/voxels.hpp"

namespace gyro {

/// A scene's obstacle, on its grid.
struct Obstacle {
    Solid solid;    ///< In units of L.
    Solid surface;  ///< In cells, for the walls to follow. It has no size where they follow the cells.
    Voxels voxels;
    std::int64_t solidCells = 0;
    double frontalArea = 0;  ///< In L², for the coefficients of drag and lift.
    std::string file;
    std::shared_ptr<const Mesh> mesh;
    std::vector<std::string> warnings;

    /// Null if the scene has none. A mesh that `earlier` has read is not read again.
    static std::shared_ptr<const Obstacle> of(const FlowInputs& inputs, const Obstacle* earlier);
};

}  // namespace gyro
