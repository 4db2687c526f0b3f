// Paired modes in the form that their kernels read.
//
// With P = p·x and Q = q·x, a mode b cos(P ± Q + φ) is a sum of four products of a cosine or a sine of P with
// one of Q. So a band's field is Σ row(P) weight column(Q), with a weight for each row, column and axis.

#pragma once

#include <span>

#include "sim/field/turbulence/pairing.hpp"
#include "sim/field/turbulence/waves.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
namespace gyro {

struct alignas(16) PairedVector {
    Vec3<Turns> k;

    GYRO_HOST_DEVICE Turns phaseAt(Vec3<Turns> x) const { return k.z * x.z + (k.y * x.y + k.x * x.x); }
};

/// One band. Each is summed from zero and they are added in order, as tiles are.
struct PairedTile {
    static constexpr int kP = PairedBand::kP, kQ = PairedBand::kQ;
    static constexpr int kColumns = 2 * kQ;  ///< The cosine and the sine of each q in turn.

    PairedVector p[kP], q[kQ];
    int exponent;
    // These two are for the tensor cores.
    int products;  ///< Of halves, that make one product of floats: 3, or fewer in a weak band.
    float unit;    ///< Of the weights as halves.
};

struct alignas(16) PairedWeights {
    /// The last index has x, y and z for the cosine of p, and then for its sine.
    float of[PairedTile::kP][PairedTile::kColumns][6];
};

struct PairedWaves {
    std::vector<PairedTile> tiles;
    std::vector<PairedWeights> weights;  ///< In units of `scale`.
    double scale = 1;
    std::vector<Mode> others;  ///< Those that are in no tile, such as one with an edited k.
};

PairedWaves packPaired(std::span<const Mode> modes, std::span<const PairedBand> pairing);

/// The weights as the right operands of m16n8k16 products, whose rows are the columns of a band. There are
/// four words for each tile, four p, axis, eight q and lane: two with the high halves, and two with the low
/// ones.
std::vector<std::uint32_t> tensorWordsOf(const PairedWaves& waves);

/// Sums the tiles on the calling thread, as simdSum() does.
void simdPairedSum(const PairedWaves& waves, const Vec3d* points, Vec3d* field, std::size_t count, int lanes);

}  // namespace gyro
// NOLINTEND(modernize-avoid-c-arrays)
