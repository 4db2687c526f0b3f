// The step on the CPU, a vector of cells at a time. A thread marches a tile of whole rows along z, as a block
// of the GPU does. It keeps the populations of three rows in its cache, and reads them back shifted.

#include <array>
#include <cstring>

#include "sim/compute/cpu_device.hpp"
#include "sim/compute/vector_width.hpp"
#include "sim/flow/lattice.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gyro {
namespace {

using EightFloats = float __attribute__((vector_size(32)));
using SixteenFloats = float __attribute__((vector_size(64)));
/// Rows that fit into one vector of any width take one path, so that the width changes no bit.
constexpr int kWidest = 16;

/// How a processor with vectors of `kFloats` moves halves.
template <int kFloats>
struct Halves {
    using Lanes = EightFloats;

    static Lanes loadLanes(const Half* from) {
        Lanes values{};
        for (int lane = 0; lane < 8; ++lane) values[lane] = load(from[lane]);
        return values;
    }

    static void storeLanes(Half* to, Lanes values) {
        for (int lane = 0; lane < 8; ++lane) store(to[lane], values[lane]);
    }
};

#ifdef __x86_64__
template <>
struct Halves<8> {
    using Lanes = EightFloats;

    [[GYRO_FOR_AVX2]] static Lanes loadLanes(const Half* from) {
        return Lanes(_mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
    }

    [[GYRO_FOR_AVX2]] static void storeLanes(Half* to, Lanes values) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm256_cvtps_ph(__m256(values), _MM_FROUND_TO_NEAREST_INT));
    }
};

template <>
struct Halves<16> {
    using Lanes = SixteenFloats;

    [[GYRO_FOR_AVX512]] static Lanes loadLanes(const Half* from) {
        return Lanes(
            _mm512_maskz_cvtph_ps(0xFFFF, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))));
    }

    [[GYRO_FOR_AVX512]] static void storeLanes(Half* to, Lanes values) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                            _mm512_maskz_cvtps_ph(0xFFFF, __m512(values), _MM_FROUND_TO_NEAREST_INT));
    }
};
#endif

template <typename Processor, bool Magnetic>
class TileMarch : Processor {
public:
    explicit TileMarch(const LatticeStep& step)
        : step_(step), width_(step.slab.cells.x), vectors_((width_ + kLanes - 1) / kLanes) {
        static thread_local std::vector<Block> rows;
        static thread_local std::vector<Streaming> columns;
        const auto grow = [](auto& values, int count) {
            values.resize(std::max(values.size(), static_cast<std::size_t>(count)));
        };
        grow(rows, 3 * kSlots<Magnetic> * pitch() + 1);
        grow(columns, step.isFlat() ? 0 : vectors_ * (step.high.y - step.low.y));
        rows_ = rows.data();
        columns_ = columns.data();
    }

    void run() {
        const int beyond = step_.isFlat() ? 0 : 1;
        for (int z = step_.low.z - beyond; z < step_.high.z + beyond; ++z) {
            for (int y = step_.low.y - 1; y <= step_.high.y; ++y) {
                send(y, z);
                if (y > step_.low.y) receive(y - 1, z);
            }
        }
    }

private:
    using Lanes = typename Processor::Lanes;
    using Processor::loadLanes;
    using Processor::storeLanes;
    static constexpr int kLanes = sizeof(Lanes) / sizeof(float);

    using State = CellState<Lanes, Magnetic>;
    using Sums = Arrivals<Lanes, Magnetic>;
    struct alignas(sizeof(Lanes)) Block {
        std::array<float, kLanes> values;
    };
    struct alignas(sizeof(Lanes)) Streaming : ColumnStream<Lanes, Magnetic> {};

    static Lanes loadLanes(const float* from) {
        Lanes values;
        std::memcpy(&values, from, sizeof values);
        return values;
    }

    static void storeLanes(float* to, Lanes values) { std::memcpy(to, &values, sizeof values); }

    /// The x of each of the cells from `first` on.
    static Lanes placesFrom(int first) {
        static constexpr std::array<float, 16> kCounting{0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
        return loadLanes(kCounting.data()) + static_cast<float>(first);
    }

    /// In blocks. It is odd, so that the rows do not meet in the cache.
    int pitch() const { return (vectors_ + 1) | 1; }
    float* rowOf(int y) const {
        return reinterpret_cast<float*>(rows_ + 1 + (y - step_.low.y + 1) % 3 * kSlots<Magnetic> * pitch());
    }

    /// There are more streams than a processor's own prefetcher follows.
    static void prefetch(const Lattice& lattice, std::int64_t place) {
        constexpr int kAhead = 512;
        __builtin_prefetch(static_cast<const char*>(lattice.data) + place * (lattice.isHalf ? 2 : 4) +
                           kAhead);
    }

    static State collided(const Lattice& from, std::int64_t index, const Fluid& fluid) {
        State state;
        GYRO_UNROLL
        for (int m = 0; m < kMoments<Magnetic>; ++m) {
            const std::int64_t place = index + m * from.layout.stride;
            prefetch(from, place);
            state.moment(m) = from.isHalf
                                  ? loadLanes(static_cast<const Half*>(from.data) + place) * from.perScale
                                  : loadLanes(static_cast<const float*>(from.data) + place);
        }
        state.restore();
        state.collide(fluid);
        return state;
    }

    void send(int y, int z) const {
        const Slab& slab = step_.slab;
        const Int3 stored{0, slab.storedAt(1, y), slab.storedAt(2, z)};
        float* row = rowOf(y);
        const std::ptrdiff_t toNextSlot = std::ptrdiff_t{pitch()} * kLanes;
        if (stored.y == Slab::kBeyond || stored.z == Slab::kBeyond) {
            std::fill_n(row - 1, kSlots<Magnetic> * toNextSlot, 0.0F);
            return;
        }
        // Stores cannot alias these copies.
        const Lattice from = step_.from;
        const Fluid fluid = step_.fluid;
        const std::int64_t start = from.layout.indexOf(stored);
        for (int x = 0, width = width_; x < width; x += kLanes) {
            std::array<Lanes, kSlots<Magnetic>> f;
            collided(from, start + x, fluid).write(f.data(), fluid);
            float* place = row + x;
            GYRO_UNROLL
            for (const Lanes& population : f)
                storeLanes(std::exchange(place, place + toNextSlot), population);
        }
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot, row += toNextSlot) {
            if (stepOf(directionOf(slot), 0) > 0) row[-1] = slab.periodic.x != 0 ? row[width_ - 1] : 0;
            if (stepOf(directionOf(slot), 0) < 0) row[width_] = slab.periodic.x != 0 ? row[0] : 0;
        }
    }

    /// Whether each of the cells from `x` on is at a face across x.
    Lanes endsAt(int x) const {
        const Lanes places = placesFrom(x);
        const float mark = step_.slab.periodic.x != 0 ? 0 : 1;
        return (places == 0) | (places == static_cast<float>(width_ - 1)) ? Lanes{} + mark : Lanes{};
    }

    /// Adds what the faces send back by `rule` to those of the cells from `first` on that `takes` marks. If
    /// `kAlongX` is not zero, all of that moves this way.
    template <int kAlongX>
    void addReturns(Sums& sums, Int3 first, const FaceRule& rule, auto takes) const {
        std::array<Lanes, kSlots<Magnetic>> after;
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot)
            after[static_cast<std::size_t>(slot)] =
                loadLanes(rowOf(first.y) + slot * pitch() * kLanes + first.x);
        const State state =
            rule.outflow != 0 ? collided(step_.from, step_.from.layout.indexOf(first), step_.fluid) : State{};
        std::array<Lanes, kSlots<Magnetic>> back;
        step_.faces.returnTo(back.data(), rule, step_.slab.first.y + first.y, state, after.data(),
                             step_.fluid);
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot) {
            Lanes& population = back[static_cast<std::size_t>(slot)];
            if (kAlongX != 0 && stepOf(directionOf(slot), 0) != kAlongX) {
                population = -Lanes{};
            } else {
                population = takes ? population : Lanes{};
            }
        }
        sums.addAll(back.data());
    }

    /// The same for all faces. `touched` are those of the whole row.
    void addReturns(Sums& sums, Int3 first, unsigned touched) const {
        const Slab& slab = step_.slab;
        const Lanes x = placesFrom(first.x);
        const auto ruleAt = [&](int end) -> const FaceRule& {
            return step_.faces.rules[touched | slab.facesAt(0, end)];
        };
        if (touched == 0 && width_ > kWidest) {
            if (first.x == 0) return addReturns<1>(sums, first, ruleAt(0), x == 0);
            return addReturns<-1>(sums, first, ruleAt(width_ - 1), x == static_cast<float>(width_ - 1));
        }
        GYRO_KEEP_ROLLED
        for (const int end : {-1, 0, width_ > 1 ? width_ - 1 : -2}) {
            const bool isEnd = end >= first.x && end < first.x + kLanes && slab.periodic.x == 0;
            if (end == -1 ? touched == 0 : !isEnd) continue;
            addReturns<0>(sums, first, isEnd ? ruleAt(end) : step_.faces.rules[touched],
                          isEnd ? x == static_cast<float>(end) : endsAt(first.x) == 0);
        }
    }

    void receive(int y, int z) const {
        const Slab& slab = step_.slab;
        const Lattice to = step_.to;
        const Fluid fluid = step_.fluid;
        const bool isFlat = step_.isFlat();
        const int finished = isFlat ? z : z - 1;
        const bool isOwn = z >= step_.low.z && z < step_.high.z;
        const bool stores = finished >= step_.low.z;
        const unsigned touched = slab.facesAt(1, y) | slab.facesAt(2, z);
        const bool isAtFace = (slab.facesAt(1, y) | slab.facesAt(2, finished)) != 0;
        const bool hasEnds = slab.periodic.x == 0;
        const std::array<const float*, 3> rows{rowOf(y + 1), rowOf(y), rowOf(y - 1)};
        const std::ptrdiff_t toNextSlot = std::ptrdiff_t{pitch()} * kLanes;
        const std::int64_t start = to.layout.indexOf({0, y, finished});
        Streaming* column = columns_ + (isFlat ? 0 : (y - step_.low.y) * vectors_);
        for (int x = 0, width = width_; x < width; x += kLanes) {
            const bool isEnd = hasEnds && (x == 0 || x + kLanes >= width);
            Sums sums = isFlat ? Sums::none() : column->risen();
            if (isOwn && (touched != 0 || isEnd)) [[unlikely]]
                addReturns(sums, {x, y, z}, touched);
            std::array<Lanes, kSlots<Magnetic>> f;
            GYRO_UNROLL
            for (int slot = 0; slot < kSlots<Magnetic>; ++slot) {
                const Int3 step = stepOf(directionOf(slot));
                f[static_cast<std::size_t>(slot)] =
                    loadLanes(rows[static_cast<std::size_t>(1 + std::ptrdiff_t{step.y})] + slot * toNextSlot +
                              x - step.x);
            }
            if (isFlat) {
                sums.addAll(f.data());
            } else {
                sums = column++->advance(sums, f.data());
            }
            if (!stores) continue;
            State state;
            state.read(sums, fluid);
            if (isAtFace || isEnd) [[unlikely]]
                state.cushion(fluid, isAtFace ? Lanes{} + 1 : endsAt(x));
            GYRO_UNROLL
            for (int m = 0; m < kMoments<Magnetic>; ++m) {
                const std::int64_t place = start + x + m * to.layout.stride;
                prefetch(to, place);
                if (to.isHalf) storeLanes(static_cast<Half*>(to.data) + place, state.moment(m) * to.scale);
                if (!to.isHalf) storeLanes(static_cast<float*>(to.data) + place, state.moment(m));
            }
        }
    }

    const LatticeStep& step_;
    int width_, vectors_;
    Block* rows_;
    Streaming* columns_;
};

}  // namespace

void stepOnCpu(CpuDevice& cpu, const LatticeStep& step, bool magnetic, const Launch3D& shape) {
    // Vectors of four have no fused multiply-add, and so would change the result.
    const int lanes = cpu.options().lanes == 4 ? 8 : cpu.options().lanes;
    const auto march = [&](const LatticeStep& tile) {
        withFlag(magnetic, [&]<bool Magnetic>(std::bool_constant<Magnetic>) {
            withWidestVectors(lanes,
                              [&]<int kFloats>() { TileMarch<Halves<kFloats>, Magnetic>(tile).run(); });
        });
    };
    // Each thread gets two tiles, unless they would be so small that their rings cost more than that gains.
    const Int3 cells = step.high - step.low;
    const auto piecesOf = [](int length, int piece) { return (length + piece - 1) / piece; };
    const int wanted = static_cast<int>(std::clamp<std::int64_t>(
        volumeOf(cells) / 8192, 1, std::int64_t{cpu.pool().threads()} * (step.isFlat() ? 1 : 2)));
    const int tallest = step.isFlat() ? cells.y : std::clamp(5000 / cells.x, 12, 48);
    const int rows =
        shape.threads.y > 0
            ? shape.threads.y
            : piecesOf(cells.y, std::max(piecesOf(cells.y, tallest), step.isFlat() ? wanted : 1));
    const int bands = piecesOf(cells.y, rows);
    const int layers = std::max(8, piecesOf(cells.z, piecesOf(wanted, bands)));
    cpu.pool().run(static_cast<std::size_t>(bands) * static_cast<std::size_t>(piecesOf(cells.z, layers)), 1,
                   [&](std::size_t begin, std::size_t end) {
                       for (auto index = static_cast<int>(begin); std::cmp_less(index, end); ++index) {
                           LatticeStep tile = step;
                           tile.low += Int3{0, index % bands * rows, index / bands * layers};
                           tile.high = {step.high.x, std::min(tile.low.y + rows, step.high.y),
                                        std::min(tile.low.z + layers, step.high.z)};
                           march(tile);
                       }
                   });
}

}  // namespace gyro
