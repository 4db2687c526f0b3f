#include <optional>

#include "sim/compute/cuda_compile_job.hpp"
#include "sim/compute/cuda_module.hpp"
#include "sim/field/formula/formula_kernel.hpp"

namespace gyro {
namespace {

/// Where compiling or linking fails, the interpreter takes over. A driver may load code from a newer toolkit,
/// and yet refuse to link it.
class CudaFormulaKernel final : public FormulaKernel {
public:
    CudaFormulaKernel(CudaDevice& device, const std::string& source)
        : device_(device),
          job_(std::in_place, std::vector{source}, architectureOf(device)),
          linkableJob_(std::in_place, std::vector{source}, architectureOf(device),
                       CompileJob::Code::Relocatable) {}
    ~CudaFormulaKernel() override { cudaStreamSynchronize(device_.stream()); }

    bool run(const double* numbers, const FormulaPoint* points, FieldValue* values,
             std::size_t count) override {
        if (job_ && job_->finished()) load();
        if (!module_) return false;
        constexpr unsigned kThreads = 128;
        auto size = static_cast<unsigned>(count);
        std::array<void*, 4> arguments{static_cast<void*>(&numbers), static_cast<void*>(&points),
                                       static_cast<void*>(&values), &size};
        module_->launch(device_, (size + kThreads - 1) / kThreads, kThreads, arguments.data());
        return true;
    }

    const CudaModule* linkedInto(std::string_view object, const char* kernelName) override {
        if (linkableJob_ && (isAwaited_ || linkableJob_->finished())) {
            try {
                linked_.emplace(CudaModule::link(linkableJob_->images().front(), object), kernelName);
            } catch (const Error&) {
                linked_.reset();
            }
            linkableJob_.reset();
        }
        return linked_ ? &*linked_ : nullptr;
    }

    void waitUntilReady() override {
        load();
        isAwaited_ = true;
    }

    bool isReady() const override { return module_.has_value(); }

private:
    void load() {
        try {
            if (job_) module_.emplace(job_->images().front(), kFormulaKernelName);
        } catch (const Error&) {
            module_.reset();
        }
        job_.reset();
    }

    CudaDevice& device_;
    std::optional<CompileJob> job_, linkableJob_;
    bool isAwaited_ = false;
    std::optional<CudaModule> module_, linked_;
};

}  // namespace

std::shared_ptr<FormulaKernel> compileFormulas(Device& device, const std::string& source) {
    auto* gpu = dynamic_cast<CudaDevice*>(&device);
    return gpu != nullptr && hasNvrtc() ? std::make_shared<CudaFormulaKernel>(*gpu, source) : nullptr;
}

}  // namespace gyro
