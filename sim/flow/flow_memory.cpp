#include "sim/flow/flow_memory.hpp"

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// Both copies, the cells' kinds, and the sums behind the plots. It is a double, as a wish may be past any
/// integer.
double bytesFor(const Device& device, const Solver::Format& format) {
    const Vec3d sides = vecCast<double>(format.slab.cells);
    const double cells = sides.x * sides.y * sides.z;
    return 5 * cells + 2 * (cells > 1e14 ? cells * static_cast<double>(format.bytesPerCell(device))
                                         : static_cast<double>(format.bytesPerCopy(device)));
}

/// The largest grid of the same proportions that fits.
std::string cellsThatFit(const Device& device, Solver::Format format, double room) {
    const Vec3d wanted = vecCast<double>(format.slab.cells);
    for (double scale = 1; bytesFor(device, format) > room && volumeOf(format.slab.cells) > 1;
         scale *= 0.98) {
        for (int a = 0; a < 3; ++a) format.slab.cells[a] = std::max(1, static_cast<int>(wanted[a] * scale));
    }
    return fmt::format("[{}, {}, {}]", format.slab.cells.x, format.slab.cells.y, format.slab.cells.z);
}

/// Each is also copied to the host for tracers.npy, and drawn from four buffers in the window.
constexpr double kBytesPerTracer = 4 * sizeof(Vec3d);

}  // namespace

void requireMemoryForTracers(const Device& device, std::int64_t tracers) {
    if (kBytesPerTracer * static_cast<double>(tracers) <= 0.9 * static_cast<double>(device.availableBytes()))
        return;
    throw InputError("flow.tracers: {} need {} of memory, and {} are free.", formatCount(tracers),
                     formatBytes(static_cast<std::size_t>(kBytesPerTracer * static_cast<double>(tracers))),
                     formatBytes(device.availableBytes()));
}

void requireMemoryForFlow(const Device& device, const Solver::Format& format, std::int64_t tracers) {
    const double available =
        static_cast<double>(device.availableBytes()) - kBytesPerTracer * static_cast<double>(tracers);
    const double needed = bytesFor(device, format);
    if (needed <= 0.95 * available) return;
    Solver::Format smaller = format;
    smaller.storage = Storage::Fp16;
    throw InputError("flow.cells: {} × {} × {} cells{} need {} of memory, and this {} has {} free. Try {}{}.",
                     format.slab.cells.x, format.slab.cells.y, format.slab.cells.z,
                     format.slab.isSplit ? " on each rank" : "",
                     formatBytes(static_cast<std::size_t>(std::min(needed, 1e19))),
                     device.backend() == Backend::Cuda ? "GPU" : "machine",
                     formatBytes(device.availableBytes()), cellsThatFit(device, format, 0.85 * available),
                     smaller == format
                         ? ""
                         : ", or storage = \"fp16\" at " + cellsThatFit(device, smaller, 0.85 * available));
}

}  // namespace gyro
