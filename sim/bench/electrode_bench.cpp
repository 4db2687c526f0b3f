#include "sim/bench/benches.hpp"
#include "sim/field/electrodes/electrode_field.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

/// The worst relative error of E halfway between the spheres.
double errorBetweenSpheres(Device& device, ElectrodeField& field) {
    std::vector<Vec3d> points(64);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = RandomStream(0, Purpose::Sample, i).onSphere() * 0.3;
    const Buffer<Vec3d> onDevice(device, points);
    const Buffer<Vec3d> values(device, points.size());
    field.evaluate({onDevice.data(), points.size(), 0, nullptr, values.data()});
    const double exact = 1 / (1 / 0.15 - 1 / 0.45) / square(0.3);
    double worst = 0;
    for (std::size_t i = 0; const Vec3d e : values.read())
        worst = std::max(worst, length(e / exact - unit(points[i++])));
    return worst;
}

}  // namespace

/// Times all that follows a drag of an electrode: placing the surfaces, the solve, and the gradients.
void benchElectrodes(const BenchRun& run) {
    for (const int side : {64, 128}) {
        const std::string name = fmt::format("spheres {0}x{0}x{0}", side);
        if (!run.wants(name) || (side > 64 && run.quick && !run.isOnGpu())) continue;
        const Scene scene = parseScene(fmt::format(R"(field.electrodes = {{ size = 1, cells = {} }}
            region = [{{ size = [1, 1, 1], voltage = 0 }}, {{ shape = "sphere", radius = 0.45, material = "vacuum" }},
                      {{ shape = "sphere", radius = 0.15, voltage = 1 }}])",
                                                   side),
                                       name, ".")
                                .scene;
        std::vector<ScaledElectrodes> fields;
        const Timing timing = timeRepeatedly(
            run.device,
            [&] {
                fields = electrodeFieldsOf(run.device, scene.field.electrodes, scene.conductors(), nullptr);
            },
            run.quick ? 0.05 : 0.4);
        const double error = errorBetweenSpheres(run.device, *fields.front().field);
        run.sink({"electrodes",
                  name,
                  run.device.name(),
                  timing.seconds,
                  std::pow(side, 3) / timing.seconds / 1e6,
                  "million cells/s",
                  {},
                  error < 0.01,
                  error,
                  timing.spread,
                  fmt::format("{} iterations", fields.front().field->problem()->iterations())});
    }
}

}  // namespace gyro
