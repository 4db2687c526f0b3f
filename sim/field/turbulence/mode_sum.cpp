#include "sim/field/turbulence/mode_sum.hpp"

#include "sim/compute/buffer.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/compute/random.hpp"
#include "sim/field/turbulence/cpu_mode_sum.hpp"

#if GYRO_WITH_CUDA
#include "sim/field/turbulence/cuda/cuda_mode_sum.hpp"
#include "sim/field/turbulence/cuda/literal_mode_sum.hpp"
#include "sim/field/turbulence/cuda/tuning.hpp"
#endif

namespace gyro {
namespace {

/// Paired modes, and a few others beside them.
class MixedSum final : public ModeSum {
public:
    MixedSum(Device& device, std::unique_ptr<ModeSum> paired, std::unique_ptr<ModeSum> others)
        : device_(device), paired_(std::move(paired)), others_(std::move(others)) {}

    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) override {
        values_.reserve(device_, count);
        paired_->evaluate(points, field, count);
        others_->evaluate(points, values_.data(), count);
        forEach(device_, count, AddField{values_.data(), field});
    }
    KernelReport report() override { return paired_->report(); }

private:
    Device& device_;
    std::unique_ptr<ModeSum> paired_, others_;
    Buffer<Vec3d> values_;
};

bool wantsPairs(const Device& device, const KernelChoice& choice) {
    if (choice.pairing.empty() || choice.trigonometry != Trigonometry::Hardware) return false;
    return device.backend() == Backend::Cpu || isPaired(choice.placement) ||
           (choice.placement == Placement::Auto && !choice.launch.points);
}

std::unique_ptr<ModeSum> sumOfTiles(Device& device, PairedWaves waves,
                                    [[maybe_unused]] const KernelChoice& choice) {
#if GYRO_WITH_CUDA
    if (auto* gpu = dynamic_cast<CudaDevice*>(&device)) {
        const bool onTensors = choice.placement == Placement::Auto
                                   ? hasTensorKernel()
                                   : choice.placement == Placement::PairedTensor;
        return std::make_unique<CudaModeSum>(*gpu, waves, onTensors, choice.launch);
    }
#endif
    return makeCpuModeSum(dynamic_cast<CpuDevice&>(device), std::move(waves));
}

}  // namespace

std::unique_ptr<ModeSum> makeModeSum(Device& device, std::span<const Mode> modes, const KernelChoice& choice,
                                     [[maybe_unused]] Placement standIn) {
    PairedWaves paired = wantsPairs(device, choice) ? packPaired(modes, choice.pairing) : PairedWaves();
    if (!paired.tiles.empty()) {
        const std::vector<Mode> others = std::exchange(paired.others, {});
        std::unique_ptr<ModeSum> sum = sumOfTiles(device, std::move(paired), choice);
        if (others.empty()) return sum;
        return std::make_unique<MixedSum>(
            device, std::move(sum),
            makeModeSum(device, others, {.placement = Placement::Shared, .launch = {}}));
    }
#if GYRO_WITH_CUDA
    if (auto* gpu = dynamic_cast<CudaDevice*>(&device)) {
        KernelChoice settled = choice;
        if (choice.placement == Placement::Auto || isPaired(choice.placement))
            settled.placement = fastestPlacement(*gpu, choice, modes);
        if (settled.placement == Placement::Tensor)
            return std::make_unique<CudaModeSum>(*gpu, packForTensors(modes), choice.launch);
        const PackedModes packed = pack(modes, choice.trigonometry);
        if (choice.placement == Placement::Literal) return makeLiteralModeSum(*gpu, packed, choice, standIn);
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
