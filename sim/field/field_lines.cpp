#include "sim/field/field_lines.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

void FieldLines::trace(Device& device, const Field& field, double time, std::span<const Vec3d> seeds,
                       double reach) {
    std::vector<Vec3d> lines;
    std::vector<Vec3d> arms;
    for (const Vec3d seed : seeds) {
        lines.insert(lines.end(), kVerticesPerLine, seed);
        arms.insert(arms.end(), 2, seed);
    }
    Buffer<Vec3d> vertices(device, lines);
    const Buffer<Vec3d> probes(device, arms);
    const Buffer<Vec3d> values(device, arms.size());
    for (int step = 0; step < kStepsEachWay; ++step) {
        for (const bool completes : {false, true}) {
            field.evaluate({probes.data(), arms.size(), time, values.data()});
            forEach(device, arms.size(),
                    AdvanceFieldLine{vertices.data(), probes.data(), values.data(), kVerticesPerLine, step,
                                     reach / kStepsEachWay, completes});
        }
    }
    vertices_ = std::move(vertices);
}

}  // namespace gyro
