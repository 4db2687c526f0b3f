#pragma once

#include <cstdint>

#include "sim/geometry/mesh.hpp"
#include "sim/geometry/solid.hpp"

namespace gyro {

/// The cells that an obstacle fills, in the smallest box of them that will do.
struct Voxels {
    Int3 low, size;
    std::vector<std::uint8_t> mask;

    std::size_t indexOf(Int3 place) const {
        return static_cast<std::size_t>((std::int64_t{place.z} * size.y + place.y) * size.x + place.x);
    }
    std::int64_t count() const;
};

/// The cells whose centres are inside. `solid` is in cells from the grid's low corner.
Voxels voxelise(const Solid& solid, Int3 cells);

/// The same for a mesh that fills the box `solid`. It may be open, or wound either way.
Voxels voxelise(const Mesh& mesh, const Solid& solid, Int3 cells);

}  // namespace gyro
