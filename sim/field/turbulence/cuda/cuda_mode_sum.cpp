#include "sim/field/turbulence/cuda/cuda_mode_sum.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "sim/base/error.hpp"
#include "sim/field/turbulence/cuda/machine_code.hpp"

namespace gyro {
namespace {

/// Below this many points a multiprocessor, the points alone cannot fill the card, and tiles are shared out
/// too.
constexpr std::size_t kPointsThatFill = 1536;

/// The rows of a split pass should stay in the second-level cache.
constexpr std::size_t kMaxRowBytes = std::size_t{24} << 20;

/// One thread sums all of a launch's tiles, however few the points, so their number has a limit too.
constexpr int kMaxTilesPerLaunch = 1024;

/// Refuses a card or a build without tensor cores, and rounds the block up to whole warps.
void fitToTensors(LaunchSettings& launch) {
    if (!hasTensorKernel()) {
        throw InputError(
            "field.turbulence.placement: tensor cores need a card of the Ampere generation or later, and a "
            "build "
            "made for it. Use auto.");
    }
    if (launch.threads) launch.threads = (*launch.threads + kWarp - 1) / kWarp * kWarp;
}

}  // namespace

double costOf(const PackedModes& packed, Trigonometry trigonometry) {
    if (trigonometry == Trigonometry::Double) return 3.0 * doubleSlowdown();
    const double phase =
        std::holds_alternative<std::vector<FreeWave>>(packed.waves) ? doubleSlowdown() / 2.0 : 1;
    return phase + (trigonometry == Trigonometry::Library ? 2 : 0);
}

CudaModeSum::CudaModeSum(CudaDevice& device, const PackedModes& packed, const KernelChoice& choice)
    : device_(device),
      kernel_(tileKernel(packed, choice.placement, choice.trigonometry,
                         static_cast<int>(choice.launch.points.value_or(kDefaultPointsPerThread)))),
      bytesPerWave_(packed.bytesPerWave()),
      bytesPerTile_(sizeof(Tile)),
      inDouble_(choice.trigonometry == Trigonometry::Double),
      keepsShape_(choice.launch.blocks.has_value()),
      scale_(packed.scale),
      waves_(device, std::span(static_cast<const std::byte*>(packed.data()), packed.size() * bytesPerWave_)),
      tiles_(device, std::as_bytes(std::span(packed.tiles))) {
    planWindows(packed.tiles, choice.placement);
    prepare(choice.launch, static_cast<int>(choice.launch.points.value_or(kDefaultPointsPerThread)),
            costOf(packed, choice.trigonometry));
    report_.placement = choice.placement;
    report_.integerPhases = std::holds_alternative<std::vector<LatticeWave>>(packed.waves);
    if (choice.placement == Placement::Texture)
        texture_ = CudaTexture::over(waves_.data(), waves_.size() / sizeof(uint4));
}

bool hasTensorKernel() {
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, tensorKernel(true)), "loading the mode sum");
    return attributes.ptxVersion >= 80;
}

CudaModeSum::CudaModeSum(CudaDevice& device, const TensorWaves& waves, LaunchSettings launch)
    : device_(device),
      kernel_(tensorKernel(waves.isOnLattice)),
      bytesPerTile_(sizeof(TensorTile)),
      keepsShape_(launch.blocks.has_value()),
      scale_(waves.scale),
      waves_(device, std::as_bytes(std::span(waves.words))),
      tiles_(device, std::as_bytes(std::span(waves.tiles))) {
    fitToTensors(launch);
    planWindows(waves.tiles.size(), kMaxTilesPerLaunch);
    prepare(launch, waves.isOnLattice ? kTensorPointsPerThread<true> : kTensorPointsPerThread<false>,
            waves.isOnLattice ? 1 : 3);
    report_.placement = Placement::Tensor;
    report_.integerPhases = true;
}

CudaModeSum::CudaModeSum(CudaDevice& device, const PairedWaves& waves, bool onTensors, LaunchSettings launch)
    : device_(device),
      kernel_(pairedKernel(onTensors)),
      bytesPerTile_(sizeof(PairedTile)),
      wordsPerTile_(sizeof(PairedWeights) / sizeof(uint4)),
      keepsShape_(launch.blocks.has_value()),
      scale_(waves.scale),
      tiles_(device, std::as_bytes(std::span(waves.tiles))) {
    if (onTensors) fitToTensors(launch);
    // Two halves take the room of a float.
    const std::vector<std::uint32_t> halves = onTensors ? tensorWordsOf(waves) : std::vector<std::uint32_t>();
    waves_ = Buffer<std::byte>(
        device, onTensors ? std::as_bytes(std::span(halves)) : std::as_bytes(std::span(waves.weights)));
    planWindows(waves.tiles.size(), kMaxTilesPerLaunch / 4);
    // The cost is that of a band, over that of a tile of independent modes.
    prepare(launch, onTensors ? kPairedPointsPerThread<true> : kPairedPointsPerThread<false>,
            onTensors ? 3 : 8);
    report_.placement = onTensors ? Placement::PairedTensor : Placement::Paired;
    report_.integerPhases = true;
}

void CudaModeSum::planWindows(std::size_t count, int each) {
    for (int first = 0; std::cmp_less(first, count); first += each)
        windows_.push_back({first, std::min(each, static_cast<int>(count) - first), 0, 0});
}

void CudaModeSum::prepare(const LaunchSettings& launch, int pointsPerThread, double cost) {
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, kernel_), "loading the mode sum");
    shape_ = LaunchShape(device_, launch,
                         {pointsPerThread, attributes.numRegs, attributes.maxThreadsPerBlock, cost});
    canStartEarly_ = attributes.ptxVersion >= 90;

    int residentBlocks = 0;
    checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&residentBlocks, kernel_, shape_.threads(), 0),
              "loading the mode sum");
    report_.pointsPerThread = pointsPerThread;
    report_.threads = shape_.threads();
    report_.registers = attributes.numRegs;
    report_.spilledBytes = attributes.localSizeBytes;
    report_.codeBytes = codeSizeOf(kernel_, attributes.binaryVersion);
    report_.occupancy = shape_.occupancy(device_, residentBlocks);
    report_.launches = static_cast<int>(windows_.size());
}

void CudaModeSum::planWindows(const std::vector<Tile>& tiles, Placement placement) {
    const bool usesConstant = placement == Placement::Constant || placement == Placement::Split;
    const auto room = static_cast<int>(usesConstant ? kConstantBytes / bytesPerWave_ : 0);
    for (int index = 0; const Tile& tile : tiles) {
        const auto fitsIn = [&](const Window& window) {
            return tile.first + tile.count - window.firstInConstant <= room;
        };
        if (windows_.empty() || windows_.back().tileCount == kMaxTilesPerLaunch ||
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
    const auto maxTiles =
        static_cast<std::size_t>(std::ranges::max(windows_, {}, &Window::tileCount).tileCount);
    const bool splitsTiles =
        maxTiles > 1 && !keepsShape_ &&
        count < kPointsThatFill * static_cast<std::size_t>(device_.properties().multiProcessorCount);
    std::size_t slice = shape_.pointsPerLaunch(maxTiles * kWavesPerTile);
    if (splitsTiles) {
        const std::size_t bytesPerPoint = maxTiles * (inDouble_ ? sizeof(Vec3d) : sizeof(Vec3f));
        slice = std::min({slice, count, kMaxRowBytes / bytesPerPoint});
        if (rows_.size() < slice * bytesPerPoint) rows_ = Buffer<std::byte>(device_, slice * bytesPerPoint);
    }

    // All simulations of a process share one bank of constants, so a pass holds it until it has ended.
    static std::mutex constantBank;
    std::unique_lock bank(constantBank, std::defer_lock);
    if (windows_.front().endOfConstant > windows_.front().firstInConstant) bank.lock();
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
    if (bank.owns_lock()) device_.finish();
}

void CudaModeSum::launch(TilePass pass, const Window& window) {
    pass.addsToField = window.firstTile > 0;
    pass.scale = scale_;
    pass.tiles = tiles_.data() + static_cast<std::size_t>(window.firstTile) * bytesPerTile_;
    pass.tileCount = window.tileCount;
    pass.words = reinterpret_cast<const uint4*>(waves_.data()) +
                 static_cast<std::size_t>(window.firstTile) * wordsPerTile_;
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
