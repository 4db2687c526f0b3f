// The bulk step on the CPU: a row to a thread, eight cells at a time.
//
// A cell that is not in the bulk writes back what it read, which no other cell of this pass touches. In an
// odd step the row's two ends borrow the padding beside them, so that the ring closes with no test
// in the loop.

#include <array>
#include <cstring>

#include "sim/compute/for_each_cell.hpp"
#include "sim/flow/populations.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gyro {
namespace {

constexpr int kLanes = 8;
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));
using LaneMask = int __attribute__((vector_size(kLanes * sizeof(int))));

struct AnyProcessor {
    static Lanes loadLanes(const float* from) {
        Lanes values;
        std::memcpy(&values, from, sizeof values);
        return values;
    }

    static void storeLanes(float* to, Lanes values) { std::memcpy(to, &values, sizeof values); }

    static Lanes loadLanes(const Half* from) {
        Lanes values{};
        for (int lane = 0; lane < kLanes; ++lane) values[lane] = load(from[lane]);
        return values;
    }

    static void storeLanes(Half* to, Lanes values) {
        for (int lane = 0; lane < kLanes; ++lane) store(to[lane], values[lane]);
    }
};

template <typename Processor, typename Stored, bool Magnetic>
void stepVector(const std::array<Stored*, kSlots<Magnetic>>& rows, int x, const CellKind* kinds,
                const Fluid& fluid, HalfScale scale) {
    constexpr std::uint64_t kAllBulk = 0x0101'0101'0101'0101;
    std::uint64_t eight = 0;
    std::memcpy(&eight, kinds + x, sizeof eight);
    std::array<Lanes, kSlots<Magnetic>> f;
    GYRO_UNROLL
    for (std::size_t slot = 0; slot < f.size(); ++slot) f[slot] = Processor::loadLanes(rows[slot] + x);
    // There are more streams than a processor's own prefetcher follows.
    constexpr std::size_t kAhead = 256 / sizeof(Stored);
    GYRO_UNROLL
    for (const Stored* row : rows) __builtin_prefetch(row + x + kAhead, 1);
    if constexpr (std::is_same_v<Stored, Half>) {
        GYRO_UNROLL
        for (Lanes& values : f) values *= scale.read;
    }
    collide<Magnetic>(f.data(), fluid);
    if constexpr (std::is_same_v<Stored, Half>) {
        GYRO_UNROLL
        for (Lanes& values : f) values *= scale.write;
    }
    if (eight != kAllBulk) {
        LaneMask isBulk{};
        for (int lane = 0; lane < kLanes; ++lane) isBulk[lane] = kinds[x + lane] == CellKind::Bulk ? -1 : 0;
        GYRO_UNROLL
        for (std::size_t slot = 0; slot < f.size(); ++slot)
            f[slot] = isBulk ? f[slot]
                             : Processor::loadLanes(
                                   rows[static_cast<std::size_t>(oppositeOf(static_cast<int>(slot)))] + x);
    }
    GYRO_UNROLL
    for (std::size_t slot = 0; slot < f.size(); ++slot)
        Processor::storeLanes(rows[slot] + x,
                              f[static_cast<std::size_t>(oppositeOf(static_cast<int>(slot)))]);
}

template <typename Processor, typename Stored, bool Magnetic>
void stepRow(Stored* data, const Populations& populations, const Fluid& given, Int3 start) {
    const GridLayout& layout = populations.kinds.layout;
    const int width = layout.cells.x;
    const Fluid fluid = given;
    const HalfScale scale = populations.scale;
    Neighbourhood around(layout, start);
    around.below.x = -1;
    around.above.x = 1;

    std::array<Stored*, kSlots<Magnetic>> rows;
    const auto shiftOf = [&](std::size_t slot) {
        return populations.odd ? stepOf(directionOf(static_cast<int>(slot)), 0) : 0;
    };
    GYRO_UNROLL
    for (std::size_t slot = 0; slot < rows.size(); ++slot) {
        Stored* row = rows[slot] =
            data + around.placeOf(static_cast<int>(slot), layout.stride, populations.odd);
        if (shiftOf(slot) > 0) row[0] = row[width];
        if (shiftOf(slot) < 0) row[width - 1] = row[-1];
    }
    for (int x = 0; x < width; x += kLanes)
        stepVector<Processor, Stored, Magnetic>(rows, x, populations.kinds.data + around.index, fluid, scale);
    GYRO_UNROLL
    for (std::size_t slot = 0; slot < rows.size(); ++slot) {
        if (shiftOf(slot) > 0) rows[slot][width] = rows[slot][0];
        if (shiftOf(slot) < 0) rows[slot][-1] = rows[slot][width - 1];
    }
}

template <typename Stored, bool Magnetic>
[[gnu::flatten]] void stepRowAnywhere(Stored* data, const Populations& populations, const Fluid& fluid,
                                      Int3 start) {
    stepRow<AnyProcessor, Stored, Magnetic>(data, populations, fluid, start);
}

#ifdef __x86_64__
struct Avx2Processor : AnyProcessor {
    using AnyProcessor::loadLanes;
    using AnyProcessor::storeLanes;

    [[gnu::target("avx2,fma,f16c")]] static Lanes loadLanes(const Half* from) {
        return Lanes(_mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
    }

    [[gnu::target("avx2,fma,f16c")]] static void storeLanes(Half* to, Lanes values) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm256_cvtps_ph(__m256(values), _MM_FROUND_TO_NEAREST_INT));
    }
};

template <typename Stored, bool Magnetic>
[[gnu::target("avx2,fma,f16c"), gnu::flatten]] void stepRowWithAvx2(Stored* data,
                                                                    const Populations& populations,
                                                                    const Fluid& fluid, Int3 start) {
    stepRow<Avx2Processor, Stored, Magnetic>(data, populations, fluid, start);
}
#endif

template <bool Magnetic, typename Stored>
void stepRows(CpuDevice& cpu, Stored* data, const Populations& populations, const Fluid& fluid,
              const Launch3D& shape) {
    auto* step = stepRowAnywhere<Stored, Magnetic>;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0)
        step = stepRowWithAvx2<Stored, Magnetic>;
#endif
    const Int3 cells = populations.kinds.layout.cells;
    traverseOnCpu(
        cpu, {1, cells.y, cells.z}, shape, [&](Int3 start) { step(data, populations, fluid, start); },
        cells.x);
}

}  // namespace

void stepBulkOnCpu(CpuDevice& cpu, const Populations& populations, bool magnetic, const Fluid& fluid,
                   const Launch3D& shape) {
    const auto stepAll = [&](auto* data) {
        if (magnetic) return stepRows<true>(cpu, data, populations, fluid, shape);
        stepRows<false>(cpu, data, populations, fluid, shape);
    };
    if (populations.half != nullptr) return stepAll(populations.half);
    stepAll(populations.full);
}

}  // namespace gyro
