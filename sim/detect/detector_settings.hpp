#pragma once

#include "sim/geometry/solid.hpp"
#include "sim/matter/resolution.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

enum class DetectorShape : std::uint8_t { Rectangle, Disc, Sphere };

/// A surface that counts the particles which cross it.
struct DetectorSettings : Resolution {
    std::string name;
    DetectorShape shape = DetectorShape::Rectangle;
    Vec3d center, rotation;
    Vec3d size{1, 1, 0};
    double radius = 0.5;
    bool absorbs = true;
    Vec3d pixels{256, 256, 0};
    bool records = false;

    bool operator==(const DetectorSettings&) const = default;
};

const Keys<DetectorSettings>& detectorKeys();

/// A rectangle or a disc is a solid with no thickness.
Solid solidOf(const DetectorSettings& detector);

/// A detector's own name, or else "detector 3".
std::string detectorName(const std::vector<DetectorSettings>& detectors, std::size_t index);

}  // namespace gyro
