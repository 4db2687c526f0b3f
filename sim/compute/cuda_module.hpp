#pragma once

#include <cuda.h>

#include <memory>
#include <string>

#include "sim/compute/cuda_device.hpp"

namespace gyro {

/// A kernel that was compiled at run time, loaded on the GPU.
class CudaModule {
public:
    CudaModule(const std::string& image, const char* kernelName);

    /// `arguments` points to the address of each of the kernel's parameters.
    void launch(const CudaDevice& device, unsigned blocks, unsigned threads, void** arguments) const;
    int attribute(CUfunction_attribute which) const;
    int residentBlocks(int threads) const;

private:
    struct Unload {
        void operator()(CUmodule module) const;
    };
    std::unique_ptr<CUmod_st, Unload> module_;
    CUfunction kernel_ = nullptr;
};

}  // namespace gyro
