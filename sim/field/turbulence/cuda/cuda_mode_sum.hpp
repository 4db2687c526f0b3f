#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/compute/cuda_texture.hpp"
#include "sim/field/turbulence/cuda/kernels.hpp"
#include "sim/field/turbulence/cuda/launch_shape.hpp"
#include "sim/field/turbulence/mode_sum.hpp"
#include "sim/field/turbulence/paired_waves.hpp"
#include "sim/field/turbulence/tensor_waves.hpp"

namespace gyro {

/// Launches the kernels of sum_tiles.cuh, tensor_sum.cu and paired_sum.cu: every placement but `auto` and
/// `literal`.
class CudaModeSum final : public ModeSum {
public:
    CudaModeSum(CudaDevice& device, const PackedModes& packed, const KernelChoice& choice);

    /// Refuses a card or a build without tensor cores.
    CudaModeSum(CudaDevice& device, const TensorWaves& waves, LaunchSettings launch);
    CudaModeSum(CudaDevice& device, const PairedWaves& waves, bool onTensors, LaunchSettings launch);

    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) override;
    KernelReport report() override { return report_; }

private:
    /// The tiles of one launch, and those of their waves that go to constant memory.
    struct Window {
        int firstTile = 0, tileCount = 0;
        int firstInConstant = 0, endOfConstant = 0;
    };

    void prepare(const LaunchSettings& launch, int pointsPerThread, double cost);
    /// Cuts `count` tiles that need no constant memory into launches.
    void planWindows(std::size_t count, int each);
    void planWindows(const std::vector<Tile>& tiles, Placement placement);
    void launch(TilePass pass, const Window& window);
    void start(const void* kernel, dim3 blocks, dim3 threads, TilePass pass);

    CudaDevice& device_;
    const void* kernel_;
    std::size_t bytesPerWave_ = 0, bytesPerTile_;
    std::size_t wordsPerTile_ = 0;  ///< Where a tile does not say itself where its words begin.
    bool inDouble_ = false;
    bool keepsShape_;             ///< The blocks are the user's, so tiles are not shared out among more.
    bool canStartEarly_ = false;  ///< The kernels were compiled with waitForKernelAhead().
    double scale_;
    Buffer<std::byte> waves_, tiles_, rows_;
    std::vector<Window> windows_;
    LaunchShape shape_;
    KernelReport report_;
    CudaTexture texture_;
};

/// Whether this card and this build have the tensor kernel.
bool hasTensorKernel();

/// How slow a kernel for these waves may be on this card; see LaunchShape::Kernel.
double costOf(const PackedModes& packed, Trigonometry trigonometry);

}  // namespace gyro
