#include <optional>
#include <utility>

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
          source_(source),
          job_(std::in_place, std::vector{source}, architectureOf(device)) {}
    ~CudaFormulaKernel() override { cudaStreamSynchronize(device_.stream()); }

    bool run(const double* numbers, const FormulaPoint* points, FieldValue* values,
             std::size_t count) override {
        if (!module_) return false;
        constexpr unsigned kThreads = 128;
        auto size = static_cast<unsigned>(count);
        std::array<void*, 4> arguments{static_cast<void*>(&numbers), static_cast<void*>(&points),
                                       static_cast<void*>(&values), &size};
        module_->launch(device_, (size + kThreads - 1) / kThreads, kThreads, arguments.data());
        return true;
    }

    void loadIfCompiled() override {
        if (job_ && job_->finished()) load();
    }

    void compileForLinking() override {
        if (!std::exchange(isForLinking_, true))
            linkableJob_.emplace(std::vector{source_}, architectureOf(device_),
                                 CompileJob::Code::Relocatable);
    }

    const CudaModule* linkedInto(std::string_view object, const char* kernelName) override {
        loadIfCompiled();
        if (linkableJob_ && (isAwaited_ || linkableJob_->finished())) {
            try {
                linked_.emplace(CudaModule::link(linkableJob_->images().front(), object), kernelName);
            } catch (const Error& error) {
                failure_ = error.what();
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
    std::string failure() const override { return failure_; }

private:
    void load() {
        try {
            if (job_) module_.emplace(job_->images().front(), kFormulaKernelName);
        } catch (const Error& error) {
            failure_ = error.what();
        }
        job_.reset();
    }

    CudaDevice& device_;
    std::string source_, failure_;
    std::optional<CompileJob> job_, linkableJob_;
    bool isForLinking_ = false, isAwaited_ = false;
    std::optional<CudaModule> module_, linked_;
};

}  // namespace

std::shared_ptr<FormulaKernel> compileFormulas(Device& device, const std::string& source) {
    auto* gpu = dynamic_cast<CudaDevice*>(&device);
    return gpu != nullptr && hasNvrtc() ? std::make_shared<CudaFormulaKernel>(*gpu, source) : nullptr;
}

}  // namespace gyro
