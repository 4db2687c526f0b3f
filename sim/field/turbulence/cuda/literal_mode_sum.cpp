#include "sim/field/turbulence/cuda/literal_mode_sum.hpp"

#include <algorithm>
#include <array>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/cuda_compile_job.hpp"
#include "sim/compute/cuda_module.hpp"
#include "sim/field/turbulence/cuda/cuda_mode_sum.hpp"
#include "sim/field/turbulence/cuda/literal_source.hpp"
#include "sim/field/turbulence/cuda/machine_code.hpp"

namespace gyro {
namespace {

class LiteralModeSum final : public ModeSum {
public:
    LiteralModeSum(CudaDevice& device, const PackedModes& packed, const KernelChoice& choice,
                   Placement standIn)
        : device_(device),
          settings_(choice.launch),
          scale_(packed.scale),
          cost_(costOf(packed, choice.trigonometry)),
          standIn_(device, packed, {standIn, choice.trigonometry, choice.launch}),
          job_(std::in_place, literalSources(packed), architectureOf(device)),
          report_(standIn_.report()) {}

    ~LiteralModeSum() override { cudaStreamSynchronize(device_.stream()); }

    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) override {
        takeOverIfCompiled();
        if (pieces_.empty()) return standIn_.evaluate(points, field, count);

        constexpr std::size_t kWavesPerPiece = kTilesPerPiece * kWavesPerTile;
        const std::size_t slice = shape_.pointsPerLaunch(kWavesPerPiece);
        Pacer pacer(device_, shape_);
        for (std::size_t first = 0; first < count; first += slice) {
            const Vec3d* from = points + first;
            Vec3d* to = field + first;
            auto size = static_cast<unsigned>(std::min(slice, count - first));
            int addsToField = 0;
            std::array<void*, 5> arguments{static_cast<void*>(&from), static_cast<void*>(&to), &size, &scale_,
                                           &addsToField};
            for (const CudaModule& piece : pieces_) {
                pacer.admit(size, kWavesPerPiece);
                piece.launch(device_, shape_.blocksFor(size), static_cast<unsigned>(shape_.threads()),
                             arguments.data());
                addsToField = 1;
            }
        }
    }

    KernelReport report() override {
        takeOverIfCompiled();
        report_.compiledShare = job_ ? std::optional(job_->share()) : std::nullopt;
        return report_;
    }

    void waitUntilReady() override {
        if (job_) takeOver(job_->images());
        job_.reset();
    }

private:
    void takeOverIfCompiled() {
        try {
            if (job_ && job_->finished()) waitUntilReady();
        } catch (const Error& error) {
            report_.problem = error.what();
            job_.reset();
        }
    }

    void takeOver(const std::vector<std::string>& images) {
        std::vector<CudaModule> pieces;
        pieces.reserve(images.size());
        for (const std::string& image : images) pieces.emplace_back(image, kLiteralKernelName);
        KernelReport report;
        LaunchShape::Kernel kernel{.maxThreads = device_.properties().maxThreadsPerBlock, .cost = cost_};
        for (const CudaModule& piece : pieces) {
            kernel.registers = std::max(kernel.registers, piece.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS));
            kernel.maxThreads =
                std::min(kernel.maxThreads, piece.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
            report.spilledBytes =
                std::max(report.spilledBytes,
                         static_cast<std::size_t>(piece.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)));
        }
        for (const std::string& image : images)
            report.codeBytes += elfSection(image, fmt::format(".text.{}", kLiteralKernelName)).size();
        shape_ = LaunchShape(device_, settings_, kernel);

        report.placement = Placement::Literal;
        report.integerPhases = report_.integerPhases;
        report.pointsPerThread = 1;
        report.threads = shape_.threads();
        report.registers = kernel.registers;
        report.occupancy = shape_.occupancy(device_, pieces.front().residentBlocks(shape_.threads()));
        report.launches = static_cast<int>(pieces.size());
        report_ = report;
        pieces_ = std::move(pieces);
    }

    CudaDevice& device_;
    LaunchSettings settings_;
    double scale_, cost_;
    CudaModeSum standIn_;
    std::optional<CompileJob> job_;
    KernelReport report_;
    std::vector<CudaModule> pieces_;
    LaunchShape shape_;
};

}  // namespace

std::unique_ptr<ModeSum> makeLiteralModeSum(CudaDevice& device, const PackedModes& packed,
                                            const KernelChoice& choice, Placement standIn) {
    if (packed.size() > kMaxLiteralModes) {
        throw InputError(
            "field.turbulence.placement: literal takes at most {} modes, and this field has {}. Any other "
            "placement takes them all.",
            formatCount(kMaxLiteralModes), formatCount(static_cast<std::int64_t>(packed.size())));
    }
    if (!hasNvrtc()) {
        throw InputError(
            "field.turbulence.placement: literal needs the CUDA toolkit's NVRTC library, which was not "
            "found.");
    }
    const bool canStandIn = standIn != Placement::Literal && standIn != Placement::Auto &&
                            standIn != Placement::Tensor && !isPaired(standIn);
    return std::make_unique<LiteralModeSum>(device, packed, choice, canStandIn ? standIn : Placement::Shared);
}

}  // namespace gyro
