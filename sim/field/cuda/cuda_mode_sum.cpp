#include "sim/field/cuda/cuda_mode_sum.hpp"

#include <algorithm>
#include <array>

#include "sim/field/cuda/machine_code.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

/// Below this many points a multiprocessor, the points alone cannot fill the card, and tiles are shared out
/// too.
constexpr std::size_t kPointsThatFill = 1536;

/// The rows of a split pass should stay in the second-level cache.
constexpr std::size_t kMostRowBytes = std::size_t{24} << 20;

/// One thread sums all of a launch's tiles, however few the points, so their number has a limit too.
constexpr int kMostTilesPerLaunch = 1024;

}  // namespace

double costOf(const PackedModes& packed, Trigonometry trigonometry) {
    int doubleSlowdown = 64;
    cudaDeviceGetAttribute(&doubleSlowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
    if (trigonometry == Trigonometry::Double) return 3.0 * doubleSlowdown;
    const double phase =
        std::holds_alternative<std::vector<FreeWave>>(packed.waves) ? doubleSlowdown / 2.0 : 1;
    return phase + (trigonometry == Trigonometry::Library ? 2 : 0);
}

CudaModeSum::CudaModeSum(CudaDevice& device, const PackedModes& packed, const KernelChoice& choice)
    : device_(device),
      kernel_(tileKernel(packed, choice.placement, choice.trigonometry,
                         static_cast<int>(choice.launch.points.value_or(kDefaultPointsPerThread)))),
      bytesPerWave_(packed.bytesPerWave()),
      inDouble_(choice.trigonometry == Trigonometry::Double),
      keepsShape_(choice.launch.blocks.has_value()),
      scale_(packed.scale),
      waves_(device, std::span(static_cast<const std::byte*>(packed.data()), packed.size() * bytesPerWave_)),
      tiles_(device, packed.tiles) {
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, kernel_), "loading the mode sum");
    const auto points = static_cast<int>(choice.launch.points.value_or(kDefaultPointsPerThread));
    shape_ = LaunchShape(
        device, choice.launch,
        {points, attributes.numRegs, attributes.maxThreadsPerBlock, costOf(packed, choice.trigonometry)});
    canStartEarly_ = attributes.ptxVersion >= 90;
    planWindows(packed.tiles, choice.placement);

    int residentBlocks = 0;
    checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&residentBlocks, kernel_, shape_.threads(), 0),
              "loading the mode sum");
    report_.placement = choice.placement;
    report_.integerPhases = std::holds_alternative<std::vector<LatticeWave>>(packed.waves);
    report_.pointsPerThread = points;
    report_.threads = shape_.threads();
    report_.registers = attributes.numRegs;
    report_.spilledBytes = attributes.localSizeBytes;
    report_.sharedBytes = attributes.sharedSizeBytes;
    report_.codeBytes = codeSizeOf(kernel_, attributes.binaryVersion);
    report_.occupancy = shape_.occupancy(device, residentBlocks);
    report_.launches = static_cast<int>(windows_.size());
    if (choice.placement == Placement::Texture)
        texture_ = CudaTexture::over(waves_.data(), waves_.size() / sizeof(uint4));
}

void CudaModeSum::planWindows(const std::vector<Tile>& tiles, Placement placement) {
    const bool usesConstant = placement == Placement::Constant || placement == Placement::Split;
    const auto room = static_cast<int>(usesConstant ? kConstantBytes / bytesPerWave_ : 0);
    for (int index = 0; const Tile& tile : tiles) {
        const auto fitsIn = [&](const Window& window) {
            return tile.first + tile.count - window.firstInConstant <= room;
        };
        if (windows_.empty() || windows_.back().tileCount == kMostTilesPerLaunch ||
            (placement == Placement::Constant && !fitsIn(windows_.back()))) {
            windows_.push_back({index, 0, tile.first, tile.first});
        }
        Window& window = windows_.back();
        if (fitsIn(window)) window.endOfConstant = tile.first + tile.count;
        ++window.tileCount;
        ++index;
    }
}

void CudaModeSum::evaluate(const Vec3d* points, Vec3d* field, std::size_t count) {
    const auto mostTiles =
        static_cast<std::size_t>(std::ranges::max(windows_, {}, &Window::tileCount).tileCount);
    const bool splitsTiles =
        mostTiles > 1 && !keepsShape_ &&
        count < kPointsThatFill * static_cast<std::size_t>(device_.properties().multiProcessorCount);
    std::size_t slice = shape_.pointsPerLaunch(mostTiles * kWavesPerTile);
    if (splitsTiles) {
        const std::size_t bytesPerPoint = mostTiles * (inDouble_ ? sizeof(Vec3d) : sizeof(Vec3f));
        slice = std::min({slice, count, kMostRowBytes / bytesPerPoint});
        if (rows_.size() < slice * bytesPerPoint) rows_ = Buffer<std::byte>(device_, slice * bytesPerPoint);
    }

    device_.noteKernel(kernel_);
    Pacer pacer(device_, shape_);
    for (std::size_t first = 0; first < count; first += slice) {
        TilePass pass;
        pass.points = points + first;
        pass.field = field + first;
        pass.count = static_cast<unsigned>(std::min(slice, count - first));
        pass.rows = splitsTiles ? rows_.data() : nullptr;
        for (const Window& window : windows_) {
            pacer.admit(pass.count, static_cast<std::size_t>(window.tileCount) * kWavesPerTile);
            launch(pass, window);
        }
    }
}

void CudaModeSum::launch(TilePass pass, const Window& window) {
    pass.addsToField = window.firstTile > 0;
    pass.scale = scale_;
    pass.tiles = tiles_.data() + window.firstTile;
    pass.tileCount = window.tileCount;
    pass.words = reinterpret_cast<const uint4*>(waves_.data());
    pass.texture = texture_.handle();
    pass.firstInConstant = window.firstInConstant;
    pass.endOfConstant = window.endOfConstant;
    if (window.endOfConstant > window.firstInConstant) {
        fillConstantMemory(
            device_, waves_.data() + static_cast<std::size_t>(window.firstInConstant) * bytesPerWave_,
            static_cast<std::size_t>(window.endOfConstant - window.firstInConstant) * bytesPerWave_);
    }
    const dim3 blocks(shape_.blocksFor(pass.count),
                      pass.rows != nullptr ? static_cast<unsigned>(window.tileCount) : 1);
    start(kernel_, blocks, dim3(static_cast<unsigned>(shape_.threads())), pass);
    if (pass.rows != nullptr)
        start(rowKernel(inDouble_), dim3((3 * pass.count + kRowLanes - 1) / kRowLanes),
              dim3(kRowLanes, kRowWarps), pass);
}

void CudaModeSum::start(const void* kernel, dim3 blocks, dim3 threads, TilePass pass) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const bool startsEarly =
        canStartEarly_ && pass.rows != nullptr && pass.endOfConstant == pass.firstInConstant;
    const cudaLaunchConfig_t config{blocks, threads, 0, device_.stream(), &early, startsEarly ? 1U : 0U};
    std::array<void*, 1> arguments{&pass};
    checkCuda(cudaLaunchKernelExC(&config, kernel, arguments.data()), "summing the modes");
}

}  // namespace gyro
