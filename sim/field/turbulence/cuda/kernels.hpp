#pragma once

#include "sim/compute/cuda_device.hpp"
#include "sim/field/turbulence/packed_modes.hpp"

namespace gyro {

inline constexpr std::size_t kConstantBytes = 65'536;

/// The argument of every kernel that sums tiles.
struct TilePass {
    const Vec3d* points = nullptr;
    Vec3d* field = nullptr;
    unsigned count = 0;
    bool addsToField = false;  ///< An earlier launch has summed other tiles.
    double scale = 1;

    const void* tiles = nullptr;  ///< Each a Tile, a TensorTile or a PairedTile.
    int tileCount = 0;
    /// If set, block row y sums tile y alone into row y of this array, and rowKernel finishes the pass.
    void* rows = nullptr;

    const uint4* words = nullptr;  ///< All waves, in global memory.
    cudaTextureObject_t texture = 0;
    int firstInConstant = 0, endOfConstant = 0;  ///< The waves that constant memory holds.
};

/// The kernel for waves of `packed`'s form. Scene validation admits only the variants that exist.
const void* tileKernel(const PackedModes& packed, Placement placement, Trigonometry trigonometry,
                       int pointsPerThread);

/// The kernel for TensorWaves. It takes whole warps, and is empty where it was not compiled for Ampere or
/// later.
const void* tensorKernel(bool onLattice);

template <bool OnLattice>
inline constexpr int kTensorPointsPerThread = OnLattice ? 2 : 1;
inline constexpr int kMaxTensorThreads = 640;

/// The kernels for PairedWaves. That on tensor cores is like tensorKernel().
const void* pairedKernel(bool onTensors);

template <bool OnTensors>
inline constexpr int kPairedPointsPerThread = OnTensors ? 1 : 2;
inline constexpr int kMaxPairedThreads = 512;

/// Copies waves from global to constant memory, in stream order. There is one constant bank, so the caller
/// holds its lock until the pass has ended.
void fillConstantMemory(CudaDevice& device, const void* waves, std::size_t bytes);

/// The kernel that adds up the rows of a split pass, in the order of their tiles. A block of kRowLanes by
/// kRowWarps threads takes kRowLanes components.
const void* rowKernel(bool inDouble);
inline constexpr unsigned kRowLanes = 32, kRowWarps = 8;

}  // namespace gyro
