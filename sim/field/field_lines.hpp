#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/field.hpp"

namespace gyro {

/// One half of a midpoint step along the field. Arm 2n goes forward from line n's seed, and arm 2n + 1 back.
struct AdvanceFieldLine {
    Vec3d* vertices;
    Vec3d* probes;
    const Vec3d* field;
    int verticesPerLine, step;
    double stepLength;
    bool completes;

    GYRO_HOST_DEVICE void operator()(std::size_t arm) const {
        const std::ptrdiff_t way = arm % 2 == 0 ? 1 : -1;
        Vec3d* seed = vertices + arm / 2 * static_cast<std::size_t>(verticesPerLine) + verticesPerLine / 2;
        const Vec3d advance = unit(field[arm]) * (static_cast<double>(way) * stepLength);
        probes[arm] = seed[way * step] + advance * (completes ? 1.0 : 0.5);
        if (completes) seed[way * (step + 1)] = probes[arm];
    }
};

/// Field lines for the picture, traced on the device through the same pass that moves the particles.
class FieldLines {
public:
    static constexpr int kStepsEachWay = 80;
    static constexpr int kVerticesPerLine = 2 * kStepsEachWay + 1;

    /// Follows the field for `reach` metres each way from every seed.
    void trace(Device& device, const Field& field, double time, std::span<const Vec3d> seeds, double reach);

    const Buffer<Vec3d>& vertices() const { return vertices_; }
    std::size_t count() const { return vertices_.size() / kVerticesPerLine; }

private:
    Buffer<Vec3d> vertices_;
};

}  // namespace gyro
