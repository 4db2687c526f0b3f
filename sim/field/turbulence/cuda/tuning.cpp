#include "sim/field/turbulence/cuda/tuning.hpp"

#include <algorithm>
#include <array>

#include "sim/base/constants.hpp"
#include "sim/base/error.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/field/turbulence/cuda/cuda_mode_sum.hpp"
#include "sim/field/turbulence/lattice.hpp"
#include "sim/field/turbulence/turbulence.hpp"
#include "sim/io/cache.hpp"

namespace gyro {
namespace {

constexpr std::array kContenders{Placement::Shared,   Placement::ReadOnly, Placement::Global,
                                 Placement::Constant, Placement::Split,    Placement::Texture,
                                 Placement::Tensor};

/// Fewer modes leave the tensor kernel's tiles half empty, and the others are the more exact.
constexpr std::size_t kMinModesForTensors = 1024;

/// Modes off the lattice take double precision in every kernel but the tensor cores', so they have a race of
/// their own.
Placement race(CudaDevice& device, bool areDrawn) {
    std::vector<Mode> modes = drawModes({}, 1, {0, 0, 1});
    modes.resize(areDrawn ? modes.size() : 2048);  // A card with little fp64 must not take long over it.
    for (Mode& mode : modes) mode.k = mode.k * (areDrawn ? 1 : kPi / 3);
    // Where the points lie does not change the time.
    const std::vector<Vec3d> where(static_cast<std::size_t>(device.properties().multiProcessorCount) * 4096,
                                   {1, 2, 3});
    const Buffer<Vec3d> points(device, where);
    const Buffer<Vec3d> field(device, where.size());

    Placement winner = kContenders.front();
    double best = INFINITY;
    for (const Placement placement : kContenders) {
        if (placement == Placement::Tensor && !hasTensorKernel()) continue;
        const std::unique_ptr<ModeSum> sum =
            makeModeSum(device, modes, {placement, Trigonometry::Hardware, {}});
        double min = INFINITY;
        for (int round = 0; round < 4; ++round) {
            const Stopwatch watch;
            sum->evaluate(points.data(), field.data(), where.size());
            device.finish();
            min = std::min(min, watch.seconds());
        }
        // A later one must win clearly, so that noise does not pick between equals.
        if (min < 0.97 * best) {
            best = min;
            winner = placement;
        }
    }
    return winner;
}

Placement rememberedOrMeasured(CudaDevice& device, bool areDrawn) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    const std::string key =
        fmt::format("fastest of {} placements{}, gyrolume {}, {}, driver {}",
                    kContenders.size() - (hasTensorKernel() ? 0 : 1), areDrawn ? "" : " for imported modes",
                    GYRO_VERSION, device.name(), driver);
    const auto textOf = [](Placement placement) { return std::to_string(static_cast<int>(placement)); };
    const auto* known = std::ranges::find(kContenders, readCache(key).value_or(""), textOf);
    if (known != kContenders.end()) return *known;

    const Placement winner = race(device, areDrawn);
    writeCache(key, textOf(winner));
    return winner;
}

}  // namespace

Placement fastestPlacement(CudaDevice& device, const KernelChoice& choice, std::span<const Mode> modes) {
    const bool onlySharedHasIt =
        choice.trigonometry != Trigonometry::Hardware ||
        choice.launch.points.value_or(kDefaultPointsPerThread) != kDefaultPointsPerThread;
    if (onlySharedHasIt) return Placement::Shared;
    const Placement fastest = [&] {
        if (std::ranges::all_of(modes, isOnLattice)) {
            static const Placement forDrawn = rememberedOrMeasured(device, true);
            return forDrawn;
        }
        static const Placement forImported = rememberedOrMeasured(device, false);
        return forImported;
    }();
    const bool suitsTensors = modes.size() >= kMinModesForTensors && !choice.launch.points &&
                              choice.launch.threads <= kMaxTensorThreads;
    return fastest == Placement::Tensor && !suitsTensors ? Placement::Shared : fastest;
}

}  // namespace gyro
