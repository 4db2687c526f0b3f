#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <string>
#include <thread>
#include <vector>

namespace gyro {

/// Whether the NVRTC library is on this machine. It is loaded on demand, so the program starts without it.
bool hasNvrtc();

/// Turns CUDA sources into machine code in the background, side by side, through the cache on disk.
/// It needs no GPU. Destroying it stops it after the pieces in hand.
class CompileJob {
public:
    /// Relocatable code is for CudaModule::link(), and keeps to 128 registers.
    enum class Code : std::uint8_t { Whole, Relocatable };

    /// `architecture` is a compute capability such as 90.
    CompileJob(std::vector<std::string> sources, int architecture, Code code = Code::Whole);

    bool finished() const { return finished_; }
    double share() const { return static_cast<double>(done_) / static_cast<double>(sources_.size()); }
    std::size_t piecesFromCache() const { return fromCache_; }

    /// Waits, and gives a CUBIN for each source or throws what went wrong.
    const std::vector<std::string>& images();

private:
    void run(const std::stop_token& stop, int architecture, Code code);

    std::vector<std::string> sources_, images_;
    std::vector<std::exception_ptr> failures_;
    std::atomic<std::size_t> done_ = 0, fromCache_ = 0;
    std::atomic<bool> finished_ = false;
    std::jthread thread_;
};

}  // namespace gyro
