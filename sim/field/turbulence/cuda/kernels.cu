// The variants of the mode sum that are compiled: the default, and one departure from it at a time.

#include "sim/compute/launch_settings.hpp"
#include "sim/field/turbulence/cuda/sum_tiles.cuh"

namespace gyro {
namespace {

template <typename Wave, typename Reader = FromShared, typename Cosine = HardwareCosine,
          int Points = kDefaultPointsPerThread>
const void* variant() {
    return reinterpret_cast<const void*>(&sumTiles<Reader, Wave, Cosine, Points>);
}

template <typename Wave>
const void* kernelOf(const std::vector<Wave>& /*waves*/, Placement placement, Trigonometry trigonometry,
                     int points) {
    if (trigonometry == Trigonometry::Library) return variant<Wave, FromShared, LibraryCosine>();
    if (points == 1) return variant<Wave, FromShared, HardwareCosine, 1>();
    if (points == 2) return variant<Wave, FromShared, HardwareCosine, 2>();
    if (points == 8) return variant<Wave, FromShared, HardwareCosine, 8>();
    switch (placement) {
        case Placement::ReadOnly: return variant<Wave, FromReadOnly>();
        case Placement::Global: return variant<Wave, FromGlobal>();
        case Placement::Constant: return variant<Wave, FromConstant>();
        case Placement::Split: return variant<Wave, FromSplit>();
        case Placement::Texture: return variant<Wave, FromTexture>();
        default: return variant<Wave>();
    }
}

const void* kernelOf(const std::vector<ExactWave>& /*waves*/, Placement /*placement*/,
                     Trigonometry /*trigonometry*/, int /*points*/) {
    return variant<ExactWave, FromShared, LibraryCosine>();
}

}  // namespace

const void* tileKernel(const PackedModes& packed, Placement placement, Trigonometry trigonometry,
                       int pointsPerThread) {
    return std::visit(
        [&](const auto& waves) { return kernelOf(waves, placement, trigonometry, pointsPerThread); },
        packed.waves);
}

void fillConstantMemory(CudaDevice& device, const void* waves, std::size_t bytes) {
    checkCuda(
        cudaMemcpyToSymbolAsync(constantWords, waves, bytes, 0, cudaMemcpyDeviceToDevice, device.stream()),
        "filling constant memory");
}

const void* rowKernel(bool inDouble) {
    return reinterpret_cast<const void*>(inDouble ? sumRows<double> : sumRows<float>);
}

}  // namespace gyro
