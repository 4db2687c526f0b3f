#include "sim/flow/flow.hpp"

#include <fmt/format.h>

#include "sim/bench/bandwidth.hpp"
#include "sim/bench/benches.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

/// Whether the timed steps did what the equations say. A flow that nothing drives loses the energy that it
/// dissipates, a driven one keeps its mass, and a tunnel keeps its stream.
bool behaves(const FlowSample& start, const FlowSample& end, double dissipated) {
    if (end.cd != 0) return std::isfinite(end.cd) && std::fabs(end.energy() / start.energy() - 1) < 0.05;
    if (start.energy() == 0) return end.energy() > 0 && std::fabs(end.massExcess) < 1e-5;
    return std::fabs((start.energy() - end.energy()) / dissipated - 1) < 0.1;
}

BenchRow timeFlow(Device& device, const std::string& name, const Scene& scene, double copyBandwidth,
                  bool quick) {
    const std::size_t bytesBefore = device.bytesInBuffers;
    Flow flow(device, Flow::Plan(device, scene.flowInputs(), nullptr, true));
    const std::int64_t batch = device.backend() == Backend::Cuda ? 20 : 2;
    const FlowSample start = flow.observe();
    const Timing timing =
        timeRepeatedly(device, [&] { flow.advanceTo(flow.steps() + batch); }, quick ? 0.05 : 0.4);
    const FlowSample end = flow.observe();

    const Solver::Format& format = flow.solver().format();
    const auto moved = static_cast<double>(2 * format.bytesPerCell(device));
    const double seconds = timing.seconds / static_cast<double>(batch);
    return {"flow",
            fmt::format("{} {}x{}x{}", name, format.slab.cells.x, format.slab.cells.y, format.slab.cells.z),
            device.name(),
            seconds,
            static_cast<double>(volumeOf(format.slab.cells)) / seconds / 1e6,
            "million cells/s",
            copyBandwidth / moved / 1e6,
            behaves(start, end, (start.dissipation + end.dissipation) / 2 * end.time),
            {},
            timing.spread,
            fmt::format("{} bytes a cell for the step, and {:.1f} in all", moved,
                        static_cast<double>(device.bytesInBuffers - bytesBefore) /
                            static_cast<double>(volumeOf(format.slab.cells)))};
}

}  // namespace

void benchFlow(const BenchRun& run) {
    Device& device = run.device;
    const double copyBandwidth = measureCopyBandwidth(device);
    const int side = device.backend() == Backend::Cpu && run.quick
                         ? 128
                         : (device.availableBytes() > (std::size_t{5} << 30) ? 256 : 128);
    const auto measure = [&](const char* name, const char* kind, int cells, const char* storage) {
        // It is viscous, so that the few steps that are timed lose a measurable share of its energy.
        const std::string text = fmt::format(
            "flow = {{ case = '{}', cells = {}, storage = '{}', reynolds = 40 }}", kind, cells, storage);
        if (run.wants(name))
            run.sink(timeFlow(device, name, parseScene(text, name, ".", run.settings).scene, copyBandwidth,
                              run.quick));
    };
    for (const char* storage : {"fp32", "fp16"}) {
        measure(storage, "taylor-green", side, storage);
        measure(storage, "taylor-green", side - 6, storage);
    }
    measure("cavity", "cavity", side, "fp32");
    if (run.wants("tunnel")) {
        Scene tunnel = loadScene("tunnel", run.settings).scene;
        coarsen(tunnel.flow, std::pow(side, 3));
        run.sink(timeFlow(device, "tunnel", tunnel, copyBandwidth, run.quick));
    }
    measure("mhd", "orszag-tang", side, "fp32");
}

}  // namespace gyro
