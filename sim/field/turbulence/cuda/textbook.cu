// The mode sum as a textbook has it: a thread a point, floats from global memory, the library's cosine.
// It is slow, and a float's 24 bits lose the phase a few hundred wavelengths from the origin.

#include "sim/field/turbulence/cuda/textbook.hpp"

#include "sim/compute/buffer.hpp"
#include "sim/compute/cuda_device.hpp"
#include "sim/field/turbulence/cuda/launch_shape.hpp"

namespace gyro {
namespace {

struct FloatMode {
    Vec3f k, b;
    float phase;
};

__global__ void textbookSum(const FloatMode* modes, int modeCount, const Vec3d* points, Vec3d* field,
                            unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const Vec3f x = vecCast<float>(points[i]);
    Vec3f sum;
    for (int m = 0; m < modeCount; ++m) {
        const FloatMode mode = modes[m];
        sum += mode.b * cosf(mode.k.x * x.x + mode.k.y * x.y + mode.k.z * x.z + mode.phase);
    }
    field[i] = vecCast<double>(sum);
}

class TextbookSum final : public ModeSum {
public:
    TextbookSum(CudaDevice& device, std::span<const FloatMode> modes)
        : device_(device), modes_(device, modes), shape_(device, {}, {.maxThreads = 1024, .cost = 2}) {}

    void evaluate(const Vec3d* points, Vec3d* field, std::size_t count) override {
        const std::size_t slice = shape_.pointsPerLaunch(modes_.size());
        for (std::size_t first = 0; first < count; first += slice) {
            const auto size = static_cast<unsigned>(std::min(slice, count - first));
            textbookSum<<<shape_.blocksFor(size), shape_.threads(), 0, device_.stream()>>>(
                modes_.data(), static_cast<int>(modes_.size()), points + first, field + first, size);
            checkCuda(cudaGetLastError(), "summing the modes");
        }
    }

    KernelReport report() override { return {}; }

private:
    CudaDevice& device_;
    Buffer<FloatMode> modes_;
    LaunchShape shape_;
};

}  // namespace

std::unique_ptr<ModeSum> makeTextbookSum(Device& device, std::span<const Mode> modes) {
    std::vector<FloatMode> rounded;
    for (const Mode& mode : modes)
        rounded.push_back({vecCast<float>(mode.k), vecCast<float>(mode.b), static_cast<float>(mode.phase)});
    return std::make_unique<TextbookSum>(dynamic_cast<CudaDevice&>(device), rounded);
}

}  // namespace gyro
