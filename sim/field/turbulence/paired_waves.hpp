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
    bool isWeak;  ///< So weak that its product of halves needs no correction.
    float unit;   ///< Of the weights as halves.
};

/// Tensor cores multiply the columns and the weights as halves, which leaves an error of 3e-4. A product of
/// signed bytes corrects that: each operand times what the other lost to rounding. A number times its factor
/// fills a byte.
struct TensorScales {
    static constexpr float kOfValues = 127, kOfRests = 126 * 4096;  ///< For a cosine or a sine.
    static constexpr float kOfProducts = 0x1p-12F;  ///< What one is worth in the product of bytes.
    static constexpr float kOfWeights = 1 / (kOfRests * kOfProducts),
                           kOfWeightRests = 1 / (kOfValues * kOfProducts);
    static constexpr float kLargestWeight = 127 / kOfWeights;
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

/// The weights as the right operands of the tensor cores' products, whose rows are the columns of a band.
/// There are four words for each tile, four p, axis, eight q and lane: two with four weights as halves, one
/// with what those lack as bytes, and one with the weights as bytes.
std::vector<std::uint32_t> tensorWordsOf(const PairedWaves& waves);

/// Sums the tiles on the calling thread, as simdSum() does.
void simdPairedSum(const PairedWaves& waves, const Vec3d* points, Vec3d* field, std::size_t count, int lanes);

}  // namespace gyro
// NOLINTEND(modernize-avoid-c-arrays)
