#pragma once

#include <cuda.h>

#include <memory>
#include <string>

#include "sim/compute/cuda_device.hpp"

namespace gyro {

/// The compute capability to compile for, such as 90.
inline int architectureOf(const CudaDevice& device) {
    return device.properties().major * 10 + device.properties().minor;
}

/// A kernel that was compiled at run time, loaded on the GPU.
class CudaModule {
public:
    CudaModule(const std::string& image, const char* kernelName);

    /// Makes an image of relocatable code from a CompileJob, and of an object file from the build that calls
    /// it.
    static std::string link(const std::string& compiled, std::string_view object);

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
