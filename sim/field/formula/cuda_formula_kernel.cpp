#include <optional>

#include "sim/compute/cuda_compile_job.hpp"
#include "sim/compute/cuda_module.hpp"
#include "sim/field/formula/formula_kernel.hpp"

namespace gyro {
namespace {

class CudaFormulaKernel final : public FormulaKernel {
public:
    CudaFormulaKernel(CudaDevice& device, const std::string& source)
        : device_(device),
          job_(std::in_place, std::vector{source}, device.properties().major * 10 + device.properties().minor,
               CompileJob::Code::Relocatable) {}
    ~CudaFormulaKernel() override { cudaStreamSynchronize(device_.stream()); }

    bool run(const double* numbers, const FormulaPoint* points, FieldValue* values,
             std::size_t count) override {
        if (job_ && job_->finished()) waitUntilReady();
        if (!module_) return false;
        constexpr unsigned kThreads = 128;
        auto size = static_cast<unsigned>(count);
        std::array<void*, 4> arguments{static_cast<void*>(&numbers), static_cast<void*>(&points),
                                       static_cast<void*>(&values), &size};
        module_->launch(device_, (size + kThreads - 1) / kThreads, kThreads, arguments.data());
        return true;
    }

    const CudaModule* linkedInto(std::string_view object, const char* kernelName) override {
        if (job_ && job_->finished()) waitUntilReady();
        try {
            if (const std::string image = std::exchange(unlinked_, {}); !image.empty())
                linked_.emplace(CudaModule::link(image, object), kernelName);
        } catch (const Error&) {
            linked_.reset();  // As below.
        }
        return linked_ ? &*linked_ : nullptr;
    }

    void waitUntilReady() override {
        try {
            if (job_) unlinked_ = job_->images().front();
            if (job_) module_.emplace(CudaModule::link(unlinked_), kFormulaKernelName);
        } catch (const Error&) {
            module_.reset();  // The interpreter gives the same values, only more slowly.
        }
        job_.reset();
    }

    bool isReady() const override { return module_.has_value(); }

private:
    CudaDevice& device_;
    std::optional<CompileJob> job_;
    std::string unlinked_;  ///< The compiled source, until linkedInto() has used it.
    std::optional<CudaModule> module_, linked_;
};

}  // namespace

std::shared_ptr<FormulaKernel> compileFormulas(Device& device, const std::string& source) {
    auto* gpu = dynamic_cast<CudaDevice*>(&device);
    return gpu != nullptr && hasNvrtc() ? std::make_shared<CudaFormulaKernel>(*gpu, source) : nullptr;
}

}  // namespace gyro
