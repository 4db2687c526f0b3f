#include "sim/push/flight.hpp"

#include "sim/compute/for_each.cuh"
#include "sim/push/wave_sums.cuh"

namespace gyro {
namespace {

/// `Sum` is InQuads or InTeams.
template <typename Sum>
struct AmongWaves {
    const InlineField& field;
    Sum sum;

    __device__ static bool isTrueForAny(bool own) { return Sum::isTrueForAny(own); }
    __device__ static InlineFormulas formulas() { return {}; }
    __device__ __forceinline__ FieldValue at(Vec3d x) const {
        const Vec3f ofWaves = sum.at(x);
        return Sum::ownParticle() >= 0 ? field.at(x, ofWaves) : FieldValue{};
    }
};

/// The bounds keep the functions that these kernels share from taking every register.
template <typename Method, typename Sum>
__global__ void __launch_bounds__(Sum::kThreads, 4)
    flyAmongWaves(const __grid_constant__ Flight flight, const __grid_constant__ InlineField field) {
    __shared__ typename Sum::Board board;
    const int own = Sum::ownParticle();
    fly<Method>(flight, own >= 0 ? std::size_t{blockIdx.x} * Sum::kParticles + own : flight.active.count,
                AmongWaves<Sum>{field, {field.waves, board}});
}

template <typename Body>
__global__ void __launch_bounds__(kThreadsForEach, 4) flyAlone(const __grid_constant__ Body body) {
    body(std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
}

template <typename Method>
void startFlight(cudaStream_t stream, const Flight& flight, const InlineField& field, bool inTeams) {
    const auto blocksOf = [&](std::size_t each) {
        return static_cast<unsigned>((flight.active.count + each - 1) / each);
    };
    if (inTeams || field.waves.waveCount > InlineWaves::kMostInShared) {
        flyAmongWaves<Method, InTeams>
            <<<blocksOf(InTeams::kParticles), InTeams::kThreads, 0, stream>>>(flight, field);
    } else if (field.hasOnlyLightForms()) {
        flyAlone<<<blocksOf(kThreadsForEach), kThreadsForEach, 0, stream>>>(
            FlyAlone<Method, true>{flight, field});
    } else if (field.formulas.count > 0) {
        flyAlone<<<blocksOf(kThreadsForEach), kThreadsForEach, 0, stream>>>(
            FlyAlone<Method, false>{flight, field});
    } else {
        flyAmongWaves<Method, InQuads>
            <<<blocksOf(InQuads::kParticles), InQuads::kThreads, 0, stream>>>(flight, field);
    }
}

}  // namespace

void flyOnGpu(Device& device, Integrator integrator, const Flight& flight, const InlineField& field,
              bool inTeams) {
    const cudaStream_t stream = dynamic_cast<CudaDevice&>(device).stream();
    if (flight.isMagneticBoris(integrator)) {
        startFlight<MagneticBorisPush>(stream, flight, field, inTeams);
    } else {
        withMethod(integrator,
                   [&]<typename Method>() { startFlight<Method>(stream, flight, field, inTeams); });
    }
    checkCuda(cudaGetLastError(), "launching a stride");
}

}  // namespace gyro
