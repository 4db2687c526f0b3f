#pragma once

#include "render/camera.hpp"
#include "sim/field/field_lines.hpp"

namespace gyro {

/// The largest of 1, 2 or 5 times a power of ten, in the unit that it is shown in, that is at most `metres`.
inline double roundLengthBelow(double metres) {
    const double unitSize = displayUnitFor(metres, Unit::Metre).size;
    const double decade = std::pow(10, std::floor(std::log10(metres / unitSize))) * unitSize;
    return decade * (metres >= 5 * decade ? 5 : (metres >= 2 * decade ? 2 : 1));
}

/// The grid under the scene. Its lines lie at round coordinates.
struct Ground {
    Vec3d center;
    double spacing = 1;
    int cellsEachWay = 1;

    static Ground under(const Lens& lens) {
        const double spacing = roundLengthBelow(lens.radius() / 3);
        Vec3d center = lens.target() - Vec3d{0, 0, 0.75 * lens.radius()};
        for (int a = 0; a < 3; ++a) center[a] = std::round(center[a] / spacing) * spacing;
        return {center, spacing, static_cast<int>(std::ceil(1.4 * lens.radius() / spacing))};
    }

    /// Each has a point at every crossing, so that only the part behind the camera is lost.
    Polylines lines() const {
        Polylines all;
        for (int i = -cellsEachWay; i <= cellsEachWay; ++i) {
            Polyline alongX;
            Polyline alongY;
            for (int k = -cellsEachWay; k <= cellsEachWay; ++k) {
                alongX.push_back(center + vecCast<double>(Int3{k, i, 0}) * spacing);
                alongY.push_back(center + vecCast<double>(Int3{i, k, 0}) * spacing);
            }
            all.insert(all.end(), {alongX, alongY});
        }
        return all;
    }

    bool operator==(const Ground&) const = default;
};

}  // namespace gyro
