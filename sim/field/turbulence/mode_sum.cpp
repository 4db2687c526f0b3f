#include "sim/field/turbulence/mode_sum.hpp"

#include "sim/compute/buffer.hpp"
#include "sim/compute/random.hpp"
#include "sim/field/turbulence/cpu_mode_sum.hpp"

#if GYRO_WITH_CUDA
#include "sim/field/turbulence/cuda/cuda_mode_sum.hpp"
#include "sim/field/turbulence/cuda/literal_mode_sum.hpp"
#include "sim/field/turbulence/cuda/tuning.hpp"
#endif

namespace gyro {

std::unique_ptr<ModeSum> makeModeSum(Device& device, std::span<const Mode> modes, const KernelChoice& choice,
                                     [[maybe_unused]] Placement standIn) {
#if GYRO_WITH_CUDA
    if (auto* gpu = dynamic_cast<CudaDevice*>(&device)) {
        KernelChoice settled = choice;
        if (choice.placement == Placement::Auto) settled.placement = fastestPlacement(*gpu, choice, modes);
        if (settled.placement == Placement::Tensor)
            return std::make_unique<CudaModeSum>(*gpu, packForTensors(modes), choice.launch);
        const PackedModes packed = pack(modes, choice.trigonometry);
        if (choice.placement == Placement::Literal)
            return makeLiteralModeSum(*gpu, packed, choice,
                                      standIn == Placement::Tensor ? Placement::Shared : standIn);
        return std::make_unique<CudaModeSum>(*gpu, packed, settled);
    }
#endif
    return makeCpuModeSum(dynamic_cast<CpuDevice&>(device), pack(modes, choice.trigonometry),
                          choice.trigonometry);
}

std::optional<double> measureCosineCeiling([[maybe_unused]] Device& device) {
#if GYRO_WITH_CUDA
    if (auto* gpu = dynamic_cast<CudaDevice*>(&device)) return hardwareCosineRate(*gpu);
#endif
    return std::nullopt;
}

double measureError(Device& device, ModeSum& sum, std::span<const Mode> modes, double reach,
                    std::size_t samples) {
    const ModeStatistics statistics = statisticsOf(modes);
    if (statistics.rms == 0) return 0;
    std::vector<Vec3d> points(samples);
    for (std::size_t i = 0; i < samples; ++i) {
        points[i] = RandomStream(0, Purpose::Sample, i).inBall() * (reach * statistics.longest);
    }
    const Buffer<Vec3d> onDevice(device, points);
    const Buffer<Vec3d> field(device, samples);
    sum.evaluate(onDevice.data(), field.data(), samples);

    const std::vector<Vec3d> found = field.read();
    double squares = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        squares += square(length(found[i] - referenceSum(modes, points[i])) / statistics.rms);
    }
    return std::sqrt(squares / static_cast<double>(samples));
}

}  // namespace gyro
