#include "sim/compute/device.hpp"

#include "sim/base/error.hpp"
#include "sim/compute/cpu_device.hpp"

#if GYRO_WITH_CUDA
#include "sim/compute/cuda_device.hpp"
#endif

namespace gyro {

std::string_view nameOf(Backend backend) {
    switch (backend) {
        case Backend::Cuda: return "cuda";
        case Backend::Cpu: return "cpu";
        default: return "auto";
    }
}

std::string whyNoCuda() {
#if GYRO_WITH_CUDA
    return CudaDevice::whyUnusable();
#else
    return "this build has no CUDA back end, as no CUDA toolkit was found when it was made";
#endif
}

std::unique_ptr<Device> openDevice(Backend backend, int threads, [[maybe_unused]] int gpu) {
    if (backend != Backend::Cpu) {
#if GYRO_WITH_CUDA
        CudaDevice::select(gpu);
#endif
        const std::string reason = whyNoCuda();
#if GYRO_WITH_CUDA
        if (reason.empty()) return std::make_unique<CudaDevice>();
#endif
        if (backend == Backend::Cuda) throw InputError("--backend cuda: {}. Use --backend cpu.", reason);
    }
    return std::make_unique<CpuDevice>(threads);
}

}  // namespace gyro
