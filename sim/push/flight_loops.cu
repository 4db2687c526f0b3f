#include "sim/push/flight.hpp"

#include "sim/compute/for_each.cuh"

namespace gyro {
namespace {

/// A few particles cannot fill the card, so a block takes only eight. Its first threads step them, and all
/// sum their waves. The steps, which need double precision, are thus not repeated. Each thread sums whole
/// tiles, and the tiles are added in order, so a particle gets the same bits as from one thread alone.
class Team {
public:
    static constexpr int kParticles = 8, kThreads = 256, kShares = kThreads / kParticles;

    struct Board {
        double points[kParticles][3];
        float sums[kShares][kParticles][3];
    };

    __device__ Team(const InlineField& field, Board& board) : field_(field), board_(board) {}

    __device__ static bool isTrueForAny(bool own) { return __syncthreads_or(own ? 1 : 0) != 0; }
    __device__ static InlineFormulas formulas() { return {}; }

    __device__ __forceinline__ FieldValue at(Vec3d x) const {
        const unsigned particle = threadIdx.x % kParticles;
        const bool leads = threadIdx.x < kParticles;
        double* point = board_.points[particle];
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            if (leads) point[axis] = x[axis];
        }
        __syncthreads();
        const InlineWaves& waves = field_.waves;
        const int share = static_cast<int>(threadIdx.x) / kParticles;
        Vec3f total;
        for (int first = 0; first < waves.tileCount; first += kShares) {
            const int count = min(kShares, waves.tileCount - first);
            if (first > 0) __syncthreads();
            if (share < count) {
                const Tile tile = waves.tiles[first + share];
                const Vec3f sum =
                    waves.sumOf(tile, LatticeWave::locate({point[0], point[1], point[2]}, tile.exponent));
#pragma unroll
                for (int axis = 0; axis < 3; ++axis) board_.sums[share][particle][axis] = sum[axis];
            }
            __syncthreads();
            for (int other = 0; leads && other < count; ++other) {
                const float* sum = board_.sums[other][particle];
                total += Vec3f{sum[0], sum[1], sum[2]};
            }
        }
        return leads ? field_.at(x, total) : FieldValue{};
    }

private:
    const InlineField& field_;
    Board& board_;
};

/// The bounds keep the functions that these kernels share from taking every register.
template <typename Method>
__global__ void __launch_bounds__(Team::kThreads, 2)
    flyInTeams(const __grid_constant__ Flight flight, const __grid_constant__ InlineField field) {
    __shared__ Team::Board board;
    const std::size_t slot = std::size_t{blockIdx.x} * Team::kParticles + threadIdx.x;
    fly<Method>(flight, threadIdx.x < Team::kParticles ? slot : flight.active.count, Team(field, board));
}

template <typename Body>
__global__ void __launch_bounds__(kThreadsForEach, 4) flyAlone(const __grid_constant__ Body body) {
    body(std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
}

}  // namespace

void flyOnGpu(Device& device, Integrator integrator, const Flight& flight, const InlineField& field,
              bool inTeams) {
    using enum InlineField::Kind;
    const cudaStream_t stream = dynamic_cast<CudaDevice&>(device).stream();
    const std::size_t each = inTeams ? Team::kParticles : kThreadsForEach;
    const auto blocks = static_cast<unsigned>((flight.active.count + each - 1) / each);
    withMethod(integrator, [&]<typename Method>() {
        if (inTeams) {
            flyInTeams<Method><<<blocks, Team::kThreads, 0, stream>>>(flight, field);
        } else if (field.kind() == LightForms) {
            flyAlone<<<blocks, kThreadsForEach, 0, stream>>>(FlyAlone<Method, LightForms>{flight, field});
        } else if (field.kind() == Formulas) {
            flyAlone<<<blocks, kThreadsForEach, 0, stream>>>(FlyAlone<Method, Formulas>{flight, field});
        } else {
            flyAlone<<<blocks, kThreadsForEach, 0, stream>>>(FlyAlone<Method, Others>{flight, field});
        }
    });
    checkCuda(cudaGetLastError(), "launching a stride");
}

}  // namespace gyro
