#pragma once

#include <cstddef>

#include "sim/base/vec3.hpp"

namespace gyro {

struct Scene;

/// The line in a flow from which streamlines and dye set out, in units of L.
struct Rake {
    Vec3d from, to;

    static Rake of(const Scene& scene);

    /// The middle of part `index` of `count` equal ones.
    GYRO_HOST_DEVICE Vec3d at(std::size_t index, std::size_t count) const {
        return from + (to - from) * ((static_cast<double>(index) + 0.5) / static_cast<double>(count));
    }
};

}  // namespace gyro
