// The CPU's sum of paired modes, compiled by Highway once for each instruction set.
//
// A lane is a point. The limit is the multiply-adds: six for each mode, and about one more for the sines and
// cosines. Six sums for each of a few vectors of points fill the registers, so that each load serves several.

#include <algorithm>
#include <array>

#include "sim/field/turbulence/paired_waves.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/field/turbulence/simd_paired_sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gyro::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t MaxLanes>
class PairedKernel {
public:
    static void sum(const PairedWaves& waves, const Vec3d* points, Vec3d* field, std::size_t count) {
        for (std::size_t first = 0; first < count; first += kPoints) {
            const std::size_t size = std::min(kPoints, count - first);
            PairedKernel block;
            for (std::size_t tile = 0; tile < waves.tiles.size(); ++tile) {
                if (tile == 0 || waves.tiles[tile].exponent != waves.tiles[tile - 1].exponent)
                    block.locate({points + first, size}, waves.tiles[tile].exponent);
                block.add(waves.tiles[tile], waves.weights[tile]);
            }
            for (std::size_t i = 0; i < size; ++i)
                field[first + i] =
                    Vec3d{block.totals_[0][i], block.totals_[1][i], block.totals_[2][i]} * waves.scale;
        }
    }

private:
    using FloatTag = hn::CappedTag<float, MaxLanes>;
    using WholeTag = hn::RebindToSigned<FloatTag>;
    using Floats = hn::Vec<FloatTag>;

    static constexpr FloatTag kFloat{};
    static constexpr WholeTag kWhole{};
    static constexpr std::size_t kLanes = hn::MaxLanes(kFloat);
    static constexpr std::size_t kVectors = kLanes == 16 ? 4 : 2, kPoints = kVectors * kLanes;

    using Values = std::array<float, kPoints>;

    void locate(std::span<const Vec3d> points, int exponent) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                fractions_[axis][i] =
                    static_cast<std::int32_t>(fractionOf(points[i][static_cast<int>(axis)], exponent));
        }
    }

    /// By the half angle, whose polynomials give √2 times its sine and cosine. They are off by 1e-6 at worst.
    HWY_INLINE void turn(const PairedVector& vector, Values& cosines, Values& sines) const {
        const auto all = [](float value) HWY_ATTR { return hn::Set(kFloat, value); };
        HWY_UNROLL(4)
        for (std::size_t first = 0; first < kPoints; first += kLanes) {
            const auto along = [&](Turns k, std::size_t axis) HWY_ATTR {
                return hn::Mul(hn::Set(kWhole, static_cast<std::int32_t>(k)),
                               hn::Load(kWhole, &fractions_[axis][first]));
            };
            const auto phase =
                hn::Add(hn::Add(along(vector.k.x, 0), along(vector.k.y, 1)), along(vector.k.z, 2));
            const Floats t = hn::Mul(hn::ConvertTo(kFloat, phase), all(0x1p-32F));
            const Floats y = hn::Mul(t, t);
            Floats sine =
                hn::MulAdd(hn::MulAdd(all(-0.78433536F), y, all(3.59477116F)), y, all(-7.30744131F));
            sine = hn::Mul(hn::MulAdd(sine, y, all(4.44286784F)), t);
            Floats cosine =
                hn::MulAdd(hn::MulAdd(all(0.310688028F), y, all(-1.88355791F)), y, all(5.73946038F));
            cosine =
                hn::MulAdd(hn::MulAdd(cosine, y, all(-6.97885095F)), y, all(std::numbers::sqrt2_v<float>));
            hn::Store(hn::MulAdd(cosine, cosine, all(-1)), kFloat, &cosines[first]);
            hn::Store(hn::Mul(sine, cosine), kFloat, &sines[first]);
        }
    }

    void add(const PairedTile& tile, const PairedWeights& weights) {
        alignas(64) std::array<Values, PairedTile::kColumns> columns;
        alignas(64) std::array<Values, std::size_t{2} * PairedTile::kP> rows;
        for (std::size_t q = 0; q < PairedTile::kQ; ++q) turn(tile.q[q], columns[2 * q], columns[2 * q + 1]);
        for (std::size_t p = 0; p < PairedTile::kP; ++p) turn(tile.p[p], rows[2 * p], rows[2 * p + 1]);
        for (std::size_t p = 0; p < PairedTile::kP; ++p) {
            Floats sums[6 * kVectors];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's
                                        // attributes.
            GYRO_UNROLL
            for (Floats& sum : sums) sum = hn::Zero(kFloat);
            HWY_UNROLL(2)
            for (std::size_t column = 0; column < columns.size(); ++column) {
                GYRO_UNROLL
                for (std::size_t i = 0; i < 6 * kVectors; ++i)
                    sums[i] = hn::MulAdd(hn::Set(kFloat, weights.of[p][column][i / kVectors]),
                                         hn::Load(kFloat, &columns[column][i % kVectors * kLanes]), sums[i]);
            }
            GYRO_UNROLL
            for (std::size_t i = 0; i < 3 * kVectors; ++i) {
                const std::size_t first = i % kVectors * kLanes;
                float* total = &totals_[i / kVectors][first];
                const Floats some =
                    hn::MulAdd(sums[i], hn::Load(kFloat, &rows[2 * p][first]), hn::Load(kFloat, total));
                hn::Store(hn::MulAdd(sums[3 * kVectors + i], hn::Load(kFloat, &rows[2 * p + 1][first]), some),
                          kFloat, total);
            }
        }
    }

    alignas(64) std::array<std::array<std::int32_t, kPoints>, 3> fractions_{};
    alignas(64) std::array<Values, 3> totals_{};
};

}  // namespace

void pairedSumAtWidth(const PairedWaves& waves, const Vec3d* points, Vec3d* field, std::size_t count,
                      int lanes) {
    if (lanes == 4) return PairedKernel<4>::sum(waves, points, field, count);
    if (lanes == 8) return PairedKernel<8>::sum(waves, points, field, count);
    PairedKernel<16>::sum(waves, points, field, count);
}

}  // namespace gyro::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gyro {

HWY_EXPORT(pairedSumAtWidth);

void simdPairedSum(const PairedWaves& waves, const Vec3d* points, Vec3d* field, std::size_t count,
                   int lanes) {
    HWY_DYNAMIC_DISPATCH(pairedSumAtWidth)(waves, points, field, count, lanes);
}

}  // namespace gyro
#endif
