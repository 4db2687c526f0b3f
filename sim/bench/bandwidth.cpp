#include "sim/bench/bandwidth.hpp"

#include <algorithm>

#include "sim/bench/timing.hpp"
#include "sim/compute/buffer.hpp"
#include "sim/compute/cpu_device.hpp"

namespace gyro {
namespace {

/// Far larger than any cache.
std::size_t probeBytes(Device& device) {
    return std::min(device.availableBytes() / 4,
                    std::size_t{device.backend() == Backend::Cuda ? 4096U : 512U} << 20);
}

/// Times `work(first, bytes)` over all of `bytes`, on every thread of a CPU.
double bytesPerSecond(Device& device, std::size_t bytes,
                      const std::function<void(std::size_t, std::size_t)>& work) {
    const auto once = [&] {
        if (auto* cpu = dynamic_cast<CpuDevice*>(&device)) {
            const std::size_t share = bytes / static_cast<std::size_t>(cpu->pool().threads()) + 1;
            cpu->pool().run(bytes, share,
                            [&](std::size_t begin, std::size_t end) { work(begin, end - begin); });
        } else {
            work(0, bytes);
        }
    };
    return static_cast<double>(bytes) / timeRepeatedly(device, once, 0.2).seconds;
}

}  // namespace

double measureFillBandwidth(Device& device) {
    const Buffer<std::byte> memory(device, probeBytes(device));
    return bytesPerSecond(device, memory.size(), [&](std::size_t first, std::size_t bytes) {
        device.zero(memory.data() + first, bytes);
    });
}

double measureCopyBandwidth(Device& device) {
    const Buffer<std::byte> from(device, probeBytes(device));
    const Buffer<std::byte> to(device, from.size());
    from.zero();
    return 2 * bytesPerSecond(device, from.size(), [&](std::size_t first, std::size_t bytes) {
               device.copy(to.data() + first, from.data() + first, bytes);
           });
}

}  // namespace gyro
