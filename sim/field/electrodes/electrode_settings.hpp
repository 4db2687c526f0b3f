#pragma once

#include <span>

#include "sim/geometry/shape_settings.hpp"

namespace gyro {

enum class Walls : std::uint8_t { Grounded, Insulating };

/// The grid on which the electrodes' potential is found.
struct ElectrodeSettings {
    std::optional<Vec3d> center, size, cells;
    Walls walls = Walls::Grounded;

    bool operator==(const ElectrodeSettings&) const = default;
};

const Keys<ElectrodeSettings>& electrodeKeys();

/// A region, as the electrodes see it. One with no voltage only cuts a hole in those before it.
struct Conductor {
    PlacedShape shape;
    std::optional<double> voltage;
    std::string scale;
    bool stopsParticles = false;

    bool operator==(const Conductor&) const = default;
};

/// A box of cells, with a node at each corner of each.
struct NodeBox {
    Vec3d center, size;
    Int3 cells;
    Walls walls = Walls::Grounded;

    /// What `settings` leave open is chosen to suit the electrodes.
    static NodeBox of(const ElectrodeSettings& settings, std::span<const Conductor> conductors);

    GYRO_HOST_DEVICE Int3 nodes() const { return cells + Int3{1, 1, 1}; }
    GYRO_HOST_DEVICE Vec3d spacing() const { return {size.x / cells.x, size.y / cells.y, size.z / cells.z}; }
    GYRO_HOST_DEVICE Vec3d positionOf(Int3 node) const {
        return center - size / 2 + scaled(vecCast<double>(node), spacing());
    }
    GYRO_HOST_DEVICE bool holds(Int3 node) const {
        return node.x >= 0 && node.y >= 0 && node.z >= 0 && node.x <= cells.x && node.y <= cells.y &&
               node.z <= cells.z;
    }
    GYRO_HOST_DEVICE double finest() const {
        return std::fmin(spacing().x, std::fmin(spacing().y, spacing().z));
    }

    bool operator==(const NodeBox&) const = default;
};

}  // namespace gyro
