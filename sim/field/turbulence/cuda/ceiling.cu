#include <algorithm>

#include "sim/base/stopwatch.hpp"
#include "sim/compute/buffer.hpp"
#include "sim/field/turbulence/cuda/tuning.hpp"

namespace gyro {
namespace {

constexpr int kChains = 8;
constexpr int kRounds = 4096;
constexpr unsigned kThreads = 256;

/// Independent chains keep the cosine units full; the stored sum keeps the compiler from dropping them.
__global__ void cosineLoop(float* sums) {
    float values[kChains];
#pragma unroll
    for (int i = 0; i < kChains; ++i) values[i] = 0.001F * static_cast<float>(threadIdx.x + i);
#pragma unroll 16
    for (int round = 0; round < kRounds; ++round) {
#pragma unroll
        for (float& value : values) value = __cosf(value);
    }
    float sum = 0;
    for (const float value : values) sum += value;
    sums[blockIdx.x * kThreads + threadIdx.x] = sum;
}

}  // namespace

double hardwareCosineRate(CudaDevice& device) {
    const auto blocks = static_cast<unsigned>(device.properties().multiProcessorCount) * 24;
    const Buffer<float> sums(device, std::size_t{blocks} * kThreads);
    double fastest = INFINITY;
    for (int round = 0; round < 6; ++round) {
        const Stopwatch watch;
        cosineLoop<<<blocks, kThreads, 0, device.stream()>>>(sums.data());
        checkCuda(cudaGetLastError(), "measuring its cosine rate");
        device.finish();
        fastest = std::min(fastest, watch.seconds());
    }
    return static_cast<double>(sums.size()) * kChains * kRounds / fastest;
}

}  // namespace gyro
