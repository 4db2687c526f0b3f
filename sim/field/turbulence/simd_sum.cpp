// The CPU's mode sum, compiled by Highway once for each instruction set.
//
// A lane is a point, and each wave's constants are broadcast to four vectors of points. A lane's arithmetic
// does not depend on its neighbours, so neither the vector width nor the thread count changes a bit.
// The limit is the vector ports: five or six instructions for the phase, six for the cosine and three for
// the sum. In one loop they form a chain too long for a processor to overlap, so a batch of waves goes
// through three short loops instead. The plain twin is in cpu_mode_sum.cpp.

#include "sim/field/turbulence/simd_sum.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/field/turbulence/simd_sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gyro::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t MaxLanes>
struct Kernel {
    using FloatTag = hn::CappedTag<float, MaxLanes>;
    using WholeTag = hn::RebindToSigned<FloatTag>;
    using DoubleTag = hn::Repartition<double, FloatTag>;
    using Floats = hn::Vec<FloatTag>;
    using Wholes = hn::Vec<WholeTag>;
    using Doubles = hn::Vec<DoubleTag>;

    static constexpr FloatTag kFloat{};
    static constexpr WholeTag kWhole{};
    static constexpr DoubleTag kDouble{};
    static constexpr std::size_t kLanes = hn::MaxLanes(kFloat);
    static constexpr std::size_t kVectors = 4;
    static constexpr int kBatch = 64;

    /// A 32-bit product takes Intel's cores two slots, and a pair of 16-bit ones with its addition takes one.
    static constexpr bool kUsesPairs = HWY_TARGET <= HWY_AVX3_DL && kLanes == 16;

    /// One vector's worth of points, axis by axis.
    struct Points {
        alignas(64) std::array<std::array<double, kLanes>, 3> metres;
        alignas(64) std::array<std::array<std::int32_t, kLanes>, 3> fractions;
        /// The fractions' 16-bit parts, paired as a ShortWave is: (x, y) and (z, 1).
        alignas(64) std::array<std::array<std::int32_t, kLanes>, 2> highs, lows;

        Doubles half(std::size_t axis, std::size_t which) const {
            return hn::Load(kDouble, &metres[axis][which * kLanes / 2]);
        }
        Wholes fraction(std::size_t axis) const { return hn::Load(kWhole, fractions[axis].data()); }
    };

    struct Sum {
        Floats x, y, z;

        static HWY_INLINE Sum zero() { return {hn::Zero(kFloat), hn::Zero(kFloat), hn::Zero(kFloat)}; }
        HWY_INLINE void add(Vec3f b, Floats cosine) {
            x = hn::MulAdd(hn::Set(kFloat, b.x), cosine, x);
            y = hn::MulAdd(hn::Set(kFloat, b.y), cosine, y);
            z = hn::MulAdd(hn::Set(kFloat, b.z), cosine, z);
        }
        HWY_INLINE void add(const Sum& other) {
            x = hn::Add(x, other.x);
            y = hn::Add(y, other.y);
            z = hn::Add(z, other.z);
        }
    };

    /// The fractional parts of two halves' turns, as one vector of phases.
    static HWY_INLINE Wholes wrap(Doubles lower, Doubles upper) {
        const auto aligned = [](Doubles turns) HWY_ATTR {
            // After this addition the mantissa's last bit is worth 2^-32 of a turn.
            return hn::BitCast(kWhole, hn::Add(hn::Sub(turns, hn::Round(turns)), hn::Set(kDouble, 0x1.8p20)));
        };
        return hn::ConcatEven(kWhole, aligned(upper), aligned(lower));
    }

    static HWY_INLINE void locate(Points& points, int exponent) {
        const Doubles periods = hn::Set(kDouble, std::ldexp(1.0, exponent));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            hn::Store(wrap(hn::Mul(points.half(axis, 0), periods), hn::Mul(points.half(axis, 1), periods)),
                      kWhole, points.fractions[axis].data());
        }
        if constexpr (kUsesPairs) {
            storePairs(points, 0, points.fraction(0), points.fraction(1));
            storePairs(points, 1, points.fraction(2), hn::Set(kWhole, 0x10001));
        }
    }

    static HWY_INLINE void storePairs(Points& points, std::size_t pair, Wholes first, Wholes second) {
        const auto high = [](Wholes value) HWY_ATTR {
            return hn::ShiftRight<16>(hn::Add(value, hn::Set(kWhole, 0x8000)));  // The low part has a sign.
        };
        const auto join = [](Wholes lower, Wholes upper) HWY_ATTR {
            return hn::Or(hn::And(lower, hn::Set(kWhole, 0xFFFF)), hn::ShiftLeft<16>(upper));
        };
        hn::Store(join(high(first), high(second)), kWhole, points.highs[pair].data());
        hn::Store(join(first, second), kWhole, points.lows[pair].data());
    }

    /// The same bits as from the LatticeWave.
    static HWY_INLINE Wholes phaseAt(const ShortWave& wave, const Points& points) {
        const hn::Repartition<std::int16_t, WholeTag> parts;
        const auto all = [&](Turns pair) HWY_ATTR {
            return hn::BitCast(parts, hn::Set(kWhole, static_cast<std::int32_t>(pair)));
        };
        const auto each = [&](const auto& pairs)
                              HWY_ATTR { return hn::BitCast(parts, hn::Load(kWhole, pairs.data())); };
        const auto add = [&](Wholes sum, Turns pair, const auto& pairs) HWY_ATTR {
            Wholes odd = hn::Zero(kWhole);
            sum = hn::ReorderWidenMulAccumulate(kWhole, all(pair), each(pairs), sum, odd);
            return hn::RearrangeToOddPlusEven(sum, odd);
        };
        Wholes sum = hn::WidenMulPairwiseAdd(kWhole, all(wave.xy), each(points.highs[0]));
        sum = hn::ShiftLeft<16>(add(sum, wave.zAndHighPhase, points.highs[1]));
        return add(add(sum, wave.xy, points.lows[0]), wave.zAndLowPhase, points.lows[1]);
    }

    static HWY_INLINE Wholes phaseAt(const LatticeWave& wave, const Points& points) {
        const auto all = [](Turns value)
                             HWY_ATTR { return hn::Set(kWhole, static_cast<std::int32_t>(value)); };
        return hn::Add(
            hn::MulAdd(all(wave.k.x), points.fraction(0), all(wave.phase)),
            hn::MulAdd(all(wave.k.y), points.fraction(1), hn::Mul(all(wave.k.z), points.fraction(2))));
    }

    static HWY_INLINE Wholes phaseAt(const FreeWave& wave, const Points& points) {
        const auto turns = [&](std::size_t which) HWY_ATTR {
            Doubles sum =
                hn::MulAdd(hn::Set(kDouble, wave.k.x), points.half(0, which), hn::Set(kDouble, wave.phase));
            sum = hn::MulAdd(hn::Set(kDouble, wave.k.y), points.half(1, which), sum);
            return hn::MulAdd(hn::Set(kDouble, wave.k.z), points.half(2, which), sum);
        };
        return wrap(turns(0), turns(1));
    }

    /// cos φ = 2 cos²(φ/2) - 1, with a cubic in φ² for the half angle. Fitted as a whole by least squares, it
    /// is off by 5e-6 rms and 1.8e-5 at worst. The result is in units of kCosineScale, and φ² is shifted so
    /// that the cubic is u³ + pu + q, which takes two instructions.
    static HWY_INLINE Floats cosine(Wholes phase) {
        // Taking 32 from the exponent spares the multiply ports. It saturates, so that zero stays zero.
        const hn::Repartition<std::uint16_t, FloatTag> halves;
        const Floats turns =
            hn::BitCast(kFloat, hn::SaturatedSub(hn::BitCast(halves, hn::ConvertTo(kFloat, phase)),
                                                 hn::BitCast(halves, hn::Set(kWhole, 32 << 23))));
        const Floats u = hn::MulAdd(turns, turns, hn::Set(kFloat, -1.07287014F));
        const Floats half =
            hn::MulAdd(hn::MulAdd(u, u, hn::Set(kFloat, 0.467663139F)), u, hn::Set(kFloat, 0.942115068F));
        return hn::MulAdd(half, half, hn::Set(kFloat, -0.315656283F));
    }
    static constexpr double kCosineScale = 3.16794984;

    static HWY_INLINE void store(const Sum& sum, double scale, Vec3d* field, std::size_t count) {
        alignas(64) std::array<std::array<float, kLanes>, 3> lanes{};
        hn::Store(sum.x, kFloat, lanes[0].data());
        hn::Store(sum.y, kFloat, lanes[1].data());
        hn::Store(sum.z, kFloat, lanes[2].data());
        for (std::size_t i = 0; i < count; ++i)
            field[i] = Vec3d{lanes[0][i], lanes[1][i], lanes[2][i]} * scale;
    }

    template <typename Wave>
    static HWY_INLINE void addBatch(std::span<const Wave> waves, const std::array<Points, kVectors>& block,
                                    std::array<Sum, kVectors>& sums) {
        alignas(64) std::array<float, kBatch * kVectors * kLanes> values;
        float* value = values.data();
        for (const Wave& wave : waves) {
            HWY_UNROLL(4)
            for (const Points& points : block)
                hn::Store(hn::BitCast(kFloat, phaseAt(wave, points)), kFloat,
                          std::exchange(value, value + kLanes));
        }
        HWY_UNROLL(4)
        for (float* phase = values.data(); phase != value; phase += kLanes) {
            hn::Store(cosine(hn::BitCast(kWhole, hn::Load(kFloat, phase))), kFloat, phase);
        }
        value = values.data();
        for (const Wave& wave : waves) {
            HWY_UNROLL(4)
            for (Sum& sum : sums) sum.add(wave.b, hn::Load(kFloat, std::exchange(value, value + kLanes)));
        }
    }

    /// Sums up to kVectors vectors of points.
    template <typename Wave>
    static void sumBlock(const Wave* waves, const PackedModes& packed, const Vec3d* points, Vec3d* field,
                         std::size_t count) {
        std::array<Points, kVectors> block;
        for (std::size_t i = 0; i < kVectors * kLanes; ++i) {
            const Vec3d point = points[std::min(i, count - 1)];
            auto& metres = block[i / kLanes].metres;
            metres[0][i % kLanes] = point.x;
            metres[1][i % kLanes] = point.y;
            metres[2][i % kLanes] = point.z;
        }
        std::array totals{Sum::zero(), Sum::zero(), Sum::zero(), Sum::zero()};
        int exponent = std::numeric_limits<int>::min();
        for (const Tile& tile : packed.tiles) {
            if (!std::is_same_v<Wave, FreeWave> && tile.exponent != exponent) {
                exponent = tile.exponent;
                for (Points& vector : block) locate(vector, exponent);
            }
            std::array sums{Sum::zero(), Sum::zero(), Sum::zero(), Sum::zero()};
            for (int first = 0; first < tile.count; first += kBatch) {
                addBatch(std::span(waves + tile.first + first,
                                   static_cast<std::size_t>(std::min(kBatch, tile.count - first))),
                         block, sums);
            }
            HWY_UNROLL(4)
            for (std::size_t v = 0; v < kVectors; ++v) totals[v].add(sums[v]);
        }
        for (std::size_t first = 0; first < count; first += kLanes) {
            store(totals[first / kLanes], packed.scale * kCosineScale, field + first,
                  std::min(count - first, kLanes));
        }
    }

    static void sum(const PackedModes& packed, const ShortWave* shortWaves, const Vec3d* points, Vec3d* field,
                    std::size_t count) {
        const auto* lattice = std::get_if<std::vector<LatticeWave>>(&packed.waves);
        const auto* free = std::get_if<std::vector<FreeWave>>(&packed.waves);
        for (std::size_t first = 0; first < count; first += kVectors * kLanes) {
            const std::size_t size = std::min(kVectors * kLanes, count - first);
            if (free != nullptr) sumBlock(free->data(), packed, points + first, field + first, size);
            if (lattice == nullptr) continue;
            if constexpr (kUsesPairs) {
                sumBlock(shortWaves, packed, points + first, field + first, size);
            } else {
                sumBlock(lattice->data(), packed, points + first, field + first, size);
            }
        }
    }
};

}  // namespace

void sumAtWidth(const PackedModes& packed, const ShortWave* shortWaves, const Vec3d* points, Vec3d* field,
                std::size_t count, int lanes) {
    if (lanes == 4) return Kernel<4>::sum(packed, shortWaves, points, field, count);
    if (lanes == 8) return Kernel<8>::sum(packed, shortWaves, points, field, count);
    Kernel<16>::sum(packed, shortWaves, points, field, count);
}

int widestLanes() {
    return Kernel<16>::kLanes;
}

const char* targetName() {
    return hwy::TargetName(HWY_TARGET);
}

}  // namespace gyro::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gyro {

HWY_EXPORT(sumAtWidth);
HWY_EXPORT(widestLanes);
HWY_EXPORT(targetName);

std::vector<ShortWave> shortWavesOf(const PackedModes& packed) {
    const auto join = [](Turns lower, Turns upper) { return (lower & 0xFFFF) | upper << 16; };
    std::vector<ShortWave> shortWaves;
    if (const auto* waves = std::get_if<std::vector<LatticeWave>>(&packed.waves)) {
        for (const auto& [k, phase, b] : *waves)
            shortWaves.push_back({join(k.x, k.y), join(k.z, (phase + 0x8000) >> 16), join(k.z, phase), b});
    }
    return shortWaves;
}

void simdSum(const PackedModes& packed, std::span<const ShortWave> shortWaves, const Vec3d* points,
             Vec3d* field, std::size_t count, int lanes) {
    HWY_DYNAMIC_DISPATCH(sumAtWidth)(packed, shortWaves.data(), points, field, count, lanes);
}

std::string_view simdName() {
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

int simdLanes() {
    return HWY_DYNAMIC_DISPATCH(widestLanes)();
}

}  // namespace gyro
#endif
