#include "sim/compute/cuda_compile_job.hpp"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <memory>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/compute/thread_pool.hpp"
#include "sim/io/cache.hpp"

namespace gyro {
namespace {

struct Nvrtc {
    decltype(nvrtcCreateProgram)* create = nullptr;
    decltype(nvrtcDestroyProgram)* destroy = nullptr;
    decltype(nvrtcCompileProgram)* compile = nullptr;
    decltype(nvrtcGetProgramLogSize)* logSize = nullptr;
    decltype(nvrtcGetProgramLog)* log = nullptr;
    decltype(nvrtcGetCUBINSize)* imageSize = nullptr;
    decltype(nvrtcGetCUBIN)* image = nullptr;
    decltype(nvrtcGetPTXSize)* ptxSize = nullptr;
    decltype(nvrtcGetPTX)* ptx = nullptr;
    decltype(nvrtcGetNumSupportedArchs)* architectureCount = nullptr;
    decltype(nvrtcGetSupportedArchs)* architectures = nullptr;
    bool loaded = false;

    Nvrtc() {
        using platform::bindSymbol;
        constexpr int kMajor = CUDART_VERSION / 1000;
        const std::string folder = GYRO_CUDA_LIBRARY_FOLDER "/";
        // NVRTC asks for its builtins by name alone, and finds them if they are already loaded.
        platform::openLibrary(
            {fmt::format("{}libnvrtc-builtins.so.{}.{}", folder, kMajor, CUDART_VERSION % 1000 / 10)});
        const std::string name = fmt::format("libnvrtc.so.{}", kMajor);
        void* library = platform::openLibrary({folder + name, name});
        loaded = bindSymbol(create, library, "nvrtcCreateProgram") &&
                 bindSymbol(destroy, library, "nvrtcDestroyProgram") &&
                 bindSymbol(compile, library, "nvrtcCompileProgram") &&
                 bindSymbol(logSize, library, "nvrtcGetProgramLogSize") &&
                 bindSymbol(log, library, "nvrtcGetProgramLog") &&
                 bindSymbol(imageSize, library, "nvrtcGetCUBINSize") &&
                 bindSymbol(image, library, "nvrtcGetCUBIN") &&
                 bindSymbol(ptxSize, library, "nvrtcGetPTXSize") && bindSymbol(ptx, library, "nvrtcGetPTX") &&
                 bindSymbol(architectureCount, library, "nvrtcGetNumSupportedArchs") &&
                 bindSymbol(architectures, library, "nvrtcGetSupportedArchs");
    }
};

const Nvrtc& nvrtc() {
    static const Nvrtc api;
    return api;
}

bool knowsArchitecture(const Nvrtc& api, int architecture) {
    int count = 0;
    api.architectureCount(&count);
    std::vector<int> known(static_cast<std::size_t>(count));
    api.architectures(known.data());
    return std::ranges::count(known, architecture) > 0;
}

/// Gives machine code, so that a driver older than the compiler can run it. For a card that is newer than the
/// compiler it gives PTX, which the driver finishes.
std::string compile(const std::string& source, int architecture, CompileJob::Code code) {
    const Nvrtc& api = nvrtc();
    nvrtcProgram program = nullptr;
    if (!api.loaded ||
        api.create(&program, source.c_str(), "field.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS) {
        throw Error("NVRTC could not start.");
    }
    const std::unique_ptr<nvrtcProgram, decltype(api.destroy)> owner(&program, api.destroy);
    const bool isKnown = knowsArchitecture(api, architecture);
    const std::string target =
        isKnown ? fmt::format("--gpu-architecture=sm_{}", architecture) : "--gpu-architecture=compute_75";
    std::vector options{target.c_str(), "--std=c++17", "--disable-warnings"};
    if (code == CompileJob::Code::Relocatable)
        options.insert(options.end(), {"--relocatable-device-code=true", "--maxrregcount=128"});
    const bool compiled =
        api.compile(program, static_cast<int>(options.size()), options.data()) == NVRTC_SUCCESS;

    std::size_t size = 0;
    (compiled ? (isKnown ? api.imageSize : api.ptxSize) : api.logSize)(program, &size);
    std::string result(size, '\0');
    (compiled ? (isKnown ? api.image : api.ptx) : api.log)(program, result.data());
    if (!compiled) throw Error("NVRTC could not compile the field: {:.400}", result);
    return result;
}

}  // namespace

bool hasNvrtc() {
    return nvrtc().loaded;
}

CompileJob::CompileJob(std::vector<std::string> sources, int architecture, Code code)
    : sources_(std::move(sources)),
      images_(sources_.size()),
      failures_(sources_.size()),
      thread_([this, architecture, code](const std::stop_token& stop) { run(stop, architecture, code); }) {}

void CompileJob::run(const std::stop_token& stop, int architecture, Code code) {
    platform::lowerThreadPriority();  // The pool's threads inherit it.
    const auto keyOf = [&](std::size_t piece) {
        return fmt::format("{} {} {} {}", CUDART_VERSION, architecture, fmt::underlying(code),
                           sources_[piece]);
    };
    for (std::size_t piece = 0; piece < sources_.size(); ++piece) {
        images_[piece] = readCache(keyOf(piece)).value_or("");
        if (!images_[piece].empty()) done_ = ++fromCache_;
    }
    // A compilation cannot be stopped, so none starts while a slider is still being dragged.
    for (int wait = 0; wait < 30 && done_ < sources_.size() && !stop.stop_requested(); ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    ThreadPool(std::max(1, platform::usableCores() - 2))
        .run(sources_.size(), 1, [&](std::size_t piece, std::size_t /*end*/) {
            if (!images_[piece].empty() || stop.stop_requested()) return;
            try {
                images_[piece] = compile(sources_[piece], architecture, code);
                writeCache(keyOf(piece), images_[piece]);
            } catch (...) {
                failures_[piece] = std::current_exception();
            }
            ++done_;
        });
    finished_ = true;
}

const std::vector<std::string>& CompileJob::images() {
    if (thread_.joinable()) thread_.join();
    for (const std::exception_ptr& failure : failures_) {
        if (failure) std::rethrow_exception(failure);
    }
    return images_;
}

}  // namespace gyro
