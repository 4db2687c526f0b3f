#include <gmpxx.h>

#include "sim/bench/modmul/chains.hpp"
#include "sim/compute/random.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

using Big = mpz_class;

Big powerOfTwo(unsigned bits) {
    return Big(1) << bits;
}

const Big kPrime = powerOfTwo(256) - powerOfTwo(32) - 977;

Big modulo(const Big& number) {
    return (number % kPrime + kPrime) % kPrime;
}

/// 0 for 0.
Big inverseOf(const Big& number) {
    Big inverse;
    return mpz_invert(inverse.get_mpz_t(), modulo(number).get_mpz_t(), kPrime.get_mpz_t()) != 0 ? inverse : 0;
}

Big bigOf(const Residue<>& number) {
    return Big(toHex(number), 16);
}

Residue<> residueOf(const Big& number) {
    Residue<> residue;
    mpz_export(residue.limbs, nullptr, -1, sizeof(std::uint64_t), 0, 0, modulo(number).get_mpz_t());
    return residue;
}

/// Edges, and then seeded numbers whose limbs are often all zeros or all ones, so that carries run far.
std::vector<Big> testNumbers() {
    std::vector<Big> numbers{0,
                             1,
                             2,
                             977,
                             powerOfTwo(32) + 977,
                             kPrime - 1,
                             kPrime - 2,
                             (kPrime + 1) / 2,
                             kPrime - powerOfTwo(64)};
    for (const unsigned bits : {64U, 128U, 192U, 255U})
        numbers.insert(numbers.end(), {powerOfTwo(bits) - 1, powerOfTwo(bits)});
    for (std::uint64_t i = 0; i < 90; ++i) {
        Residue<> raw;
        for (std::uint64_t limb = 0; limb < 4; ++limb) {
            const RandomBlock block = philox(9, i, limb);
            raw.limbs[limb] =
                block.z % 4 == 0 ? 0 - std::uint64_t{block.w % 2} : std::uint64_t{block.x} << 32 | block.y;
        }
        numbers.push_back(modulo(bigOf(raw)));
    }
    return numbers;
}

/// (0, 0) is infinity.
using BigPoint = std::pair<Big, Big>;

BigPoint sumOf(const BigPoint& p, const BigPoint& q) {
    if (p.second == 0) return q;
    if (q.second == 0) return p;
    if (p.first == q.first && p.second != q.second) return {0, 0};
    const Big slope = p == q ? Big(3 * p.first * p.first * inverseOf(2 * p.second))
                             : Big((q.second - p.second) * inverseOf(q.first - p.first));
    const Big x = modulo(slope * slope - p.first - q.first);
    return {x, modulo(slope * (p.first - x) - p.second)};
}

JacobianPoint<> jacobianOf(const BigPoint& p, const Big& z) {
    return {residueOf(p.first * z * z), residueOf(p.second * z * z * z), residueOf(p.second == 0 ? 0 : z)};
}

BigPoint affineOf(const JacobianPoint<>& p) {
    const Big inverse = inverseOf(bigOf(p.z));
    return {modulo(bigOf(p.x) * inverse * inverse), modulo(bigOf(p.y) * inverse * inverse * inverse)};
}

std::vector<JacobianPoint<>> oneLinkOfEach(Device& device, ChainKind kind,
                                           const std::vector<ChainStart>& starts) {
    Chains chains(device, kind, starts, starts.size());
    chains.run(starts.size());
    std::vector<JacobianPoint<>> values(starts.size());
    for (std::size_t i = 0; i < starts.size(); ++i) values[i] = chains.valueOf(i);
    return values;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Modular);

TEST_P(Modular, ProductsAndInversesAgreeWithGmp) {
    std::vector<ChainStart> starts;
    const auto add = [&](const Big& a, const Big& b) {
        starts.push_back({{residueOf(a), {}, {}}, {residueOf(b), {}, {}}});
    };
    for (const Big& a : testNumbers()) {
        for (const Big& b : testNumbers()) add(a, b);
        // A product with a small residue comes out of the folds as p plus that, or just past 2^256.
        for (const Big& small : {Big(1), Big(976), Big(powerOfTwo(32) + 976), Big(powerOfTwo(32) + 977),
                                 powerOfTwo(40), powerOfTwo(64)})
            add(a, small * inverseOf(a));
    }
    for (const ChainKind kind : {ChainKind{Link::Multiply},
                                 {Link::Multiply, 1, true},
                                 {Link::InvertByBranches},
                                 {Link::InvertByPower}}) {
        const std::vector<JacobianPoint<>> found = oneLinkOfEach(device(), kind, starts);
        for (std::size_t i = 0; i < starts.size(); ++i) {
            const Big a = bigOf(starts[i].value.x);
            const Big b = bigOf(starts[i].operand.x);
            ASSERT_EQ(bigOf(found[i].x),
                      modulo(kind.link == Link::Multiply ? Big(a * b) : Big(inverseOf(a) + b)))
                << static_cast<int>(kind.link) << ": " << a << ", " << b;
        }
    }
}

TEST_P(Modular, SumsOfPointsAgreeWithGmpWithDoublingNegativesAndInfinity) {
    std::vector<BigPoint> points{{0, 0}};
    for (const ChainStart& start : chainStarts(12)) {
        const auto [x, y] = affineOf(start.value);
        ASSERT_EQ(modulo(y * y), modulo(x * x * x + 7));
        points.insert(points.end(), {{x, y}, {x, kPrime - y}});
    }
    const std::vector<Big> numbers = testNumbers();
    for (const ChainKind kind :
         {ChainKind{Link::AddAffine}, {Link::AddJacobian}, {Link::AddJacobian, 1, true}}) {
        std::vector<ChainStart> starts;
        std::vector<BigPoint> expected;
        const auto anyZ = [&](std::size_t i) {
            return kind.link == Link::AddAffine ? Big(1) : numbers[1 + i % 16];
        };
        for (const BigPoint& p : points) {
            for (const BigPoint& q : points) {
                starts.push_back(
                    {jacobianOf(p, anyZ(starts.size())), jacobianOf(q, anyZ(starts.size() / 3))});
                expected.push_back(sumOf(p, q));
            }
        }
        const std::vector<JacobianPoint<>> found = oneLinkOfEach(device(), kind, starts);
        for (std::size_t i = 0; i < starts.size(); ++i)
            ASSERT_EQ(affineOf(found[i]), expected[i]) << static_cast<int>(kind.link) << ": " << i;
    }
}

// The multiples are those of the test vectors that Chuck Batson published for secp256k1, and the order is SEC
// 2's.
TEST_P(Modular, ReachesThePublishedMultiplesOfTheGenerator) {
    const auto generator = JacobianPoint<>::of(curveGenerator());
    for (const Link link : {Link::AddAffine, Link::AddJacobian}) {
        const auto multiple = [&](const Big& factor) {
            JacobianPoint<> sum;
            for (auto bit = static_cast<int>(mpz_sizeinbase(factor.get_mpz_t(), 2)) - 1; bit >= 0; --bit) {
                sum = oneLinkOfEach(device(), {link}, {{sum, sum}})[0];
                if ((factor >> static_cast<unsigned>(bit)) % 2 == 1)
                    sum = oneLinkOfEach(device(), {link}, {{sum, generator}})[0];
            }
            return affineOf(sum);
        };
        EXPECT_EQ(multiple(2),
                  BigPoint(Big("0xC6047F9441ED7D6D3045406E95C07CD85C778E4B8CEF3CA7ABAC09B95C709EE5"),
                           Big("0x1AE168FEA63DC339A3C58419466CEAEEF7F632653266D0E1236431A950CFE52A")));
        EXPECT_EQ(multiple(3).first,
                  Big("0xF9308A019258C31049344F85F89D5229B531C845836F99B08601F113BCE036F9"));
        EXPECT_EQ(multiple(20).first,
                  Big("0x4CE119C96E2FA357200B559B2F7DD5A5F02D5290AFF74B03F3E471B273211C97"));
        EXPECT_EQ(multiple(Big("112233445566778899")).first,
                  Big("0xA90CC3D3F3E146DAADFC74CA1372207CB4B725AE708CEF713A98EDD73D99EF29"));
        const Big order("0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141");
        EXPECT_EQ(multiple(order), BigPoint(0, 0));
        EXPECT_EQ(multiple(order - 1), BigPoint(bigOf(generator.x), kPrime - bigOf(generator.y)));
    }
}

TEST_P(Modular, AChainThatStoredNothingIsNotTakenForRight) {
    for (const bool stores : {true, false}) {
        Chains chains(device(), {Link::Multiply, 100, false, stores}, chainStarts(3), 5);
        chains.run(5);
        EXPECT_EQ(chains.isRight(4), stores);
    }
}

}  // namespace gyro
