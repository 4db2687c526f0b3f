#include "sim/field/cuda/tuning.hpp"

#include <algorithm>
#include <array>

#include "sim/core/cache.hpp"
#include "sim/core/error.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/field/cuda/cuda_mode_sum.hpp"
#include "sim/field/turbulence.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

constexpr std::array kContenders{Placement::Shared,   Placement::ReadOnly, Placement::Global,
                                 Placement::Constant, Placement::Split,    Placement::Texture};

Placement race(CudaDevice& device) {
    const PackedModes packed = pack(drawModes({}, 1, {0, 0, 1}), Trigonometry::Hardware);
    // Where the points lie does not change the time.
    const std::vector<Vec3d> where(static_cast<std::size_t>(device.properties().multiProcessorCount) * 4096,
                                   {1, 2, 3});
    const Buffer<Vec3d> points(device, where);
    const Buffer<Vec3d> field(device, where.size());

    Placement winner = kContenders.front();
    double best = INFINITY;
    for (const Placement placement : kContenders) {
        CudaModeSum sum(device, packed, {placement, Trigonometry::Hardware, {}});
        double least = INFINITY;
        for (int round = 0; round < 4; ++round) {
            const Stopwatch watch;
            sum.evaluate(points.data(), field.data(), where.size());
            device.finish();
            least = std::min(least, watch.seconds());
        }
        // A later one must win clearly, so that noise does not pick between equals.
        if (least < 0.97 * best) {
            best = least;
            winner = placement;
        }
    }
    return winner;
}

Placement rememberedOrMeasured(CudaDevice& device) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    const std::string key =
        fmt::format("fastest placement, gyrolume {}, {}, driver {}", GYRO_VERSION, device.name(), driver);
    const auto textOf = [](Placement placement) { return std::to_string(static_cast<int>(placement)); };
    const auto* known = std::ranges::find(kContenders, readCache(key).value_or(""), textOf);
    if (known != kContenders.end()) return *known;

    const Placement winner = race(device);
    writeCache(key, textOf(winner));
    return winner;
}

}  // namespace

Placement fastestPlacement(CudaDevice& device, const KernelChoice& choice) {
    const bool onlySharedHasIt =
        choice.trigonometry != Trigonometry::Hardware ||
        choice.launch.points.value_or(kDefaultPointsPerThread) != kDefaultPointsPerThread;
    if (onlySharedHasIt) return Placement::Shared;
    static const Placement fastest = rememberedOrMeasured(device);
    return fastest;
}

}  // namespace gyro
