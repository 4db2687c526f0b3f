#include "sim/compute/cuda_module.hpp"

#include <bit>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"

namespace gyro {
namespace {

/// The driver's calls for code made at run time. Linking them would stop the program from starting without
/// one.
struct Driver {
    decltype(cuModuleLoadData)* load = nullptr;
    decltype(cuModuleUnload)* unload = nullptr;
    decltype(cuModuleGetFunction)* function = nullptr;
    decltype(cuFuncGetAttribute)* attribute = nullptr;
    decltype(cuOccupancyMaxActiveBlocksPerMultiprocessor)* residentBlocks = nullptr;
    decltype(cuLaunchKernel)* launch = nullptr;
    decltype(cuLinkCreate)* beginLink = nullptr;
    decltype(cuLinkAddData)* addToLink = nullptr;
    decltype(cuLinkComplete)* completeLink = nullptr;
    decltype(cuLinkDestroy)* endLink = nullptr;

    Driver() {
        using platform::bindSymbol;
        void* library = platform::openLibrary({"libcuda.so.1"});
        if (!(bindSymbol(load, library, "cuModuleLoadData") &&
              bindSymbol(unload, library, "cuModuleUnload") &&
              bindSymbol(function, library, "cuModuleGetFunction") &&
              bindSymbol(attribute, library, "cuFuncGetAttribute") &&
              bindSymbol(residentBlocks, library, "cuOccupancyMaxActiveBlocksPerMultiprocessor") &&
              bindSymbol(launch, library, "cuLaunchKernel") &&
              bindSymbol(beginLink, library, "cuLinkCreate_v2") &&
              bindSymbol(addToLink, library, "cuLinkAddData_v2") &&
              bindSymbol(completeLink, library, "cuLinkComplete") &&
              bindSymbol(endLink, library, "cuLinkDestroy"))) {
            throw Error("the NVIDIA driver's library, libcuda.so.1, cannot be loaded.");
        }
    }
};

const Driver& driver() {
    static const Driver api;
    return api;
}

void checkDriver(CUresult status) {
    checkCuda(static_cast<cudaError_t>(status),
              "running the compiled field");  // The two APIs share their codes.
}

}  // namespace

CudaModule::CudaModule(const std::string& image, const char* kernelName) {
    CUmodule loaded = nullptr;
    checkDriver(driver().load(&loaded, image.data()));
    module_.reset(loaded);
    checkDriver(driver().function(&kernel_, loaded, kernelName));
}

std::string CudaModule::link(const std::string& compiled, std::string_view object) {
    CUlinkState state = nullptr;
    CUjit_option option = CU_JIT_MAX_REGISTERS;  // For PTX.
    auto* registers = std::bit_cast<void*>(std::uintptr_t{128});
    checkDriver(driver().beginLink(1, &option, &registers, &state));
    const std::unique_ptr<CUlinkState_st, decltype(cuLinkDestroy)*> owner(state, driver().endLink);
    const auto add = [state](CUjitInputType type, std::string bytes) {
        checkDriver(
            driver().addToLink(state, type, bytes.data(), bytes.size(), "field", 0, nullptr, nullptr));
    };
    add(compiled.starts_with("\177ELF") ? CU_JIT_INPUT_CUBIN : CU_JIT_INPUT_PTX, compiled);
    add(CU_JIT_INPUT_OBJECT, std::string(object));
    void* image = nullptr;
    std::size_t size = 0;
    checkDriver(driver().completeLink(state, &image, &size));
    return {static_cast<const char*>(image), size};
}

void CudaModule::launch(const CudaDevice& device, unsigned blocks, unsigned threads, void** arguments) const {
    checkDriver(
        driver().launch(kernel_, blocks, 1, 1, threads, 1, 1, 0, device.stream(), arguments, nullptr));
}

int CudaModule::attribute(CUfunction_attribute which) const {
    int value = 0;
    checkDriver(driver().attribute(&value, which, kernel_));
    return value;
}

int CudaModule::residentBlocks(int threads) const {
    int blocks = 0;
    checkDriver(driver().residentBlocks(&blocks, kernel_, threads, 0));
    return blocks;
}

void CudaModule::Unload::operator()(CUmodule module) const {
    driver().unload(module);
}

}  // namespace gyro
