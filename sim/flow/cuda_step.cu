// The step on a GPU. A block marches a tile along z. Each thread loads a cell's moments, collides them and
// rebuilds its populations. They move along x and y through shared memory, and along z in registers, and are
// summed to moments again. So only the moments pass through the device's memory. The threads in a ring around
// the tile only send.

#include "sim/compute/cuda_device.hpp"
#include "sim/flow/lattice.hpp"

namespace gyro {
namespace {

/// A cell's moments as they are stored, in words of 32 bits.
template <typename Stored, bool Magnetic>
struct CellWords {
    static constexpr bool kIsHalf = std::is_same_v<Stored, Half>;
    static constexpr int kCount = kIsHalf ? (kMoments<Magnetic> + 1) / 2 : kMoments<Magnetic>;
    using Word = std::conditional_t<kIsHalf, __half2, float>;

    /// Where each word's array begins in both copies. So an address costs one instruction.
    struct Arrays {
        const Word* from[kCount];
        Word* to[kCount];
    };

    static Arrays arraysOf(const LatticeStep& step) {
        Arrays arrays{};
        for (int i = 0; i < kCount; ++i) {
            arrays.from[i] = static_cast<const Word*>(step.from.data) + i * step.from.layout.stride;
            arrays.to[i] = static_cast<Word*>(step.to.data) + i * step.to.layout.stride;
        }
        return arrays;
    }

    Word words[kCount];

    /// The index 0 is no cell's, and stands for what lies beyond the box.
    __device__ void fetch(const Arrays& arrays, std::uint32_t index) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) words[i] = index != 0 ? __ldg(arrays.from[i] + index) : Word{};
    }

    __device__ CellState<float, Magnetic> state(const Lattice& lattice) const {
        CellState<float, Magnetic> cell;
#pragma unroll
        for (int m = 0; m < kMoments<Magnetic>; ++m) {
            if constexpr (kIsHalf)
                cell.moment(m) =
                    (m % 2 == 0 ? __low2float(words[m / 2]) : __high2float(words[m / 2])) * lattice.perScale;
            if constexpr (!kIsHalf) cell.moment(m) = words[m];
        }
        cell.restore();
        return cell;
    }

    __device__ static void put(const Arrays& arrays, const Lattice& lattice, std::uint32_t index,
                               CellState<float, Magnetic>& cell) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            Word& word = arrays.to[i][index];
            if constexpr (kIsHalf)
                word = __floats2half2_rn(
                    cell.moment(2 * i) * lattice.scale,
                    2 * i + 1 < kMoments<Magnetic> ? cell.moment(2 * i + 1) * lattice.scale : 0);
            if constexpr (!kIsHalf) word = cell.moment(i);
        }
    }
};

__device__ constexpr bool movesSideways(int slot) {
    return stepOf(directionOf(slot), 0) != 0 || stepOf(directionOf(slot), 1) != 0;
}

/// Moves the populations along x and y. `at` is the thread's place in a tile that is `width` wide with its
/// ring.
template <bool Magnetic>
__device__ __forceinline__ void streamSideways(float* f, int at, int width, bool receives) {
    __shared__ float planes[Magnetic ? 28 : 16][kTileArea<Magnetic>];
#pragma unroll
    for (int slot = 0, plane = 0; slot < kSlots<Magnetic>; ++slot) {
        if (movesSideways(slot)) planes[plane++][at] = f[slot];
    }
    __syncthreads();
    if (receives) {
#pragma unroll
        for (int slot = 0, plane = 0; slot < kSlots<Magnetic>; ++slot) {
            if (movesSideways(slot))
                f[slot] =
                    planes[plane++][at - stepOf(directionOf(slot), 0) - stepOf(directionOf(slot), 1) * width];
        }
    }
    __syncthreads();
}

/// Takes a thread's cells at `x` and `y` through the layers from `first` up to `end`.
template <typename Stored, bool Magnetic, bool Flat, bool HasFaces>
__device__ __forceinline__ void marchColumn(const LatticeStep& step,
                                            const typename CellWords<Stored, Magnetic>::Arrays& arrays, int x,
                                            int y, int first, int end, bool isInTile, int at, int width) {
    const Slab& slab = step.slab;
    const GridLayout& layout = step.from.layout;
    const Int3 stored{slab.storedAt(0, x), y > step.high.y ? Slab::kBeyond : slab.storedAt(1, y), 0};
    const bool isInBox = stored.x != Slab::kBeyond && stored.y != Slab::kBeyond;
    const bool isOwn = isInTile && x < slab.cells.x && y < step.high.y;
    const auto indexAt = [&](int z) {
        const int layer = slab.storedAt(2, z);
        return isInBox && layer != Slab::kBeyond
                   ? static_cast<std::uint32_t>(layout.indexOf({stored.x, stored.y, layer}))
                   : 0;
    };
    const std::uint32_t plane = isInBox ? static_cast<std::uint32_t>(layout.plane) : 0;
    const unsigned sides = slab.facesAt(0, x) | slab.facesAt(1, y);
    const int floor = slab.periodic.z != 0 ? -2 : -slab.first.z;
    const int ceiling = slab.periodic.z != 0 ? -2 : slab.whole.z - 1 - slab.first.z;
    const std::uint32_t last = indexAt(end);

    // The next layer's loads are under way while this one is worked on. A field leaves no registers for that.
    constexpr bool kLooksAhead = !Magnetic && !Flat;
    CellWords<Stored, Magnetic> words;
    std::uint32_t index = indexAt(first - 1);
    std::uint32_t next = indexAt(first);  // While z is a layer of the tile, that of z + 1.
    if (kLooksAhead) words.fetch(arrays, index);
    ColumnStream<float, Magnetic> stream{};
#pragma unroll 1
    for (int z = Flat ? 0 : first - 1; z <= (Flat ? 0 : end); ++z, next += plane) {
        if (!kLooksAhead) words.fetch(arrays, index);
        CellState<float, Magnetic> state = words.state(step.from);
        if (index == 0) state.perMass = 0;  // Then no force acts, and it sends nothing.
        index = z + 1 < end ? next : last;
        if (kLooksAhead && z < end) words.fetch(arrays, index);
        float f[kSlots<Magnetic>];
        state.collide(step.fluid);
        state.write(f, step.fluid);

        Arrivals<float, Magnetic> sums = Flat ? Arrivals<float, Magnetic>::none() : stream.risen();
        if (HasFaces && isOwn && (sides != 0 || z == floor || z == ceiling)) {
            float back[kSlots<Magnetic>];
            step.faces.returnTo(back,
                                step.faces.rules[sides | (z == floor ? 16 : 0) | (z == ceiling ? 32 : 0)],
                                slab.first.y + y, state, f, step.fluid);
            sums.addAll(back);
        }
        streamSideways<Magnetic>(f, at, width, isOwn);
        if (!isOwn) continue;
        if (Flat) sums.addAll(f);
        if (!Flat) sums = stream.advance(sums, f);
        if (Flat || z > first) {
            state.read(sums, step.fluid);
            if (HasFaces && (sides != 0 || z - 1 == floor || z - 1 == ceiling)) state.cushion(step.fluid, 1);
            words.put(arrays, step.to, Flat ? next : next - 2 * plane, state);
        }
    }
}

/// `tile` is a block's cells along x and y, and its layers. The blocks stride over the tiles.
template <typename Stored, bool Magnetic, bool Flat, bool HasFaces>
__global__ void __launch_bounds__(kTileArea<Magnetic>)
    marchKernel(const __grid_constant__ LatticeStep step,
                const __grid_constant__ typename CellWords<Stored, Magnetic>::Arrays arrays, Int3 tile) {
    // The tile's own threads come first, so that its rows are whole warps.
    const int thread = static_cast<int>(threadIdx.x);
    const int inRing = thread - tile.x * tile.y;
    int x = thread % tile.x;
    int y = thread / tile.x;
    if (inRing >= 0) y = inRing < tile.x ? -1 : tile.y;
    if (inRing >= 2 * tile.x) {
        x = inRing % 2 == 0 ? -1 : tile.x;
        y = (inRing - 2 * tile.x) / 2 - 1;
    }
    const Int3 block = vecCast<int>(Vec3<unsigned>{blockIdx.x, blockIdx.y, blockIdx.z});
    const Int3 blocks = vecCast<int>(Vec3<unsigned>{gridDim.x, gridDim.y, gridDim.z});
    traverse(step.high, step.low + scaled(block, tile), scaled(blocks, tile), [&](Int3 corner) {
        marchColumn<Stored, Magnetic, Flat, HasFaces>(step, arrays, corner.x + x, corner.y + y, corner.z,
                                                      min(corner.z + tile.z, step.high.z), inRing < 0,
                                                      (y + 1) * (tile.x + 2) + x + 1, tile.x + 2);
    });
}

}  // namespace

void stepOnGpu(Device& device, const LatticeStep& step, bool magnetic, const Launch3D& shape) {
    const Int3 cells = step.high - step.low;
    const auto [threads, blocks] = tilesOf(shape, cells, magnetic);
    const Int3 tile{threads.x, threads.y, (cells.z + blocks.z - 1) / blocks.z};
    auto& gpu = dynamic_cast<CudaDevice&>(device);
    withFlag(magnetic, [&](auto hasField) {
        withFlag(step.isFlat(), [&](auto isFlat) {
            constexpr bool kMagnetic = decltype(hasField)::value;
            const auto launch = [&]<typename Stored>(Stored /*type*/) {
                auto* kernel = marchKernel<Stored, kMagnetic, decltype(isFlat)::value, true>;
                // A box with no faces needs fewer registers.
                if constexpr (!kMagnetic && !decltype(isFlat)::value) {
                    if (step.slab.periodic == Int3{1, 1, 1})
                        kernel = marchKernel<Stored, false, false, false>;
                }
                gpu.noteKernel(kernel);
                kernel<<<dim3(blocks.x, blocks.y, blocks.z), (tile.x + 2) * (tile.y + 2), 0, gpu.stream()>>>(
                    step, CellWords<Stored, kMagnetic>::arraysOf(step), tile);
            };
            if (step.from.isHalf) return launch(Half{});
            launch(0.0F);
        });
    });
    checkCuda(cudaGetLastError(), "launching a kernel");
}

}  // namespace gyro
