#pragma once

// Arithmetic modulo the prime of secp256k1, p = 2^256 - 2^32 - 977, written once for host and device. It is
// for teaching and timing: some of it branches on its data, so it must never handle a secret.

#include <cstdint>

#include "sim/base/host_device.hpp"

namespace gyro {

__extension__ using Uint128 = unsigned __int128;

/// Loops over limbs are unrolled. Every index is then a constant, and the limbs live in registers.
struct InRegisters {
    template <int Count, typename Body>
    GYRO_HOST_DEVICE static void repeat(const Body& body) {
        GYRO_UNROLL
        for (int i = 0; i < Count; ++i) body(i);
    }
};

/// The loops stay loops. Registers cannot be indexed at run time, so a GPU keeps the limbs in local memory.
struct InLocalMemory {
    template <int Count, typename Body>
    GYRO_HOST_DEVICE static void repeat(const Body& body) {
        GYRO_KEEP_ROLLED
        for (int i = 0; i < Count; ++i) body(i);
    }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.

/// A number below p, with its lowest limb first.
template <typename Home = InRegisters>
struct Residue {
    /// 2^256 is this modulo p, so whatever overflows is multiplied by it and added back in.
    static constexpr std::uint64_t kFold = 0x1'0000'03D1;

    std::uint64_t limbs[4] = {};

    friend GYRO_HOST_DEVICE bool operator==(const Residue& a, const Residue& b) {
        std::uint64_t difference = 0;
        Home::template repeat<4>([&](int i) { difference |= a.limbs[i] ^ b.limbs[i]; });
        return difference == 0;
    }

    /// As plain 256-bit numbers. They return the carry and the borrow.
    GYRO_HOST_DEVICE std::uint64_t addWrapping(const Residue& other) {
        Uint128 sum = 0;
        Home::template repeat<4>([&](int i) {
            sum = (sum >> 64) + limbs[i] + other.limbs[i];
            limbs[i] = static_cast<std::uint64_t>(sum);
        });
        return static_cast<std::uint64_t>(sum >> 64);
    }

    GYRO_HOST_DEVICE std::uint64_t subtractWrapping(const Residue& other) {
        std::uint64_t borrow = 0;
        Home::template repeat<4>([&](int i) {
            const Uint128 difference = Uint128{limbs[i]} - other.limbs[i] - borrow;
            limbs[i] = static_cast<std::uint64_t>(difference);
            borrow = static_cast<std::uint64_t>(difference >> 127);
        });
        return borrow;
    }

    /// This plus `carry` 2^256, which must be below 2p, modulo p. Adding kFold takes p away, and overflows
    /// just where that is needed.
    GYRO_HOST_DEVICE Residue reduced(std::uint64_t carry) const {
        Residue less = *this;
        const std::uint64_t mask = 0 - (less.addWrapping({{kFold}}) | carry);
        Home::template repeat<4>([&](int i) { less.limbs[i] = (less.limbs[i] & mask) | (limbs[i] & ~mask); });
        return less;
    }

    friend GYRO_HOST_DEVICE Residue operator+(Residue a, const Residue& b) {
        const std::uint64_t carry = a.addWrapping(b);
        return a.reduced(carry);
    }

    friend GYRO_HOST_DEVICE Residue operator-(Residue a, const Residue& b) {
        const std::uint64_t borrow = a.subtractWrapping(b);
        a.subtractWrapping({{kFold & (0 - borrow)}});
        return a;
    }

    /// Sixteen products as at school, and then the high half is folded down twice. There is no division.
    friend GYRO_HOST_DEVICE Residue operator*(const Residue& a, const Residue& b) {
        std::uint64_t wide[8] = {};
        Home::template repeat<4>([&](int i) {
            Uint128 sum = 0;
            Home::template repeat<4>([&](int j) {
                sum = Uint128{a.limbs[j]} * b.limbs[i] + wide[i + j] + (sum >> 64);
                wide[i + j] = static_cast<std::uint64_t>(sum);
            });
            wide[i + 4] = static_cast<std::uint64_t>(sum >> 64);
        });
        Residue product;
        Uint128 sum = 0;
        Home::template repeat<4>([&](int i) {
            sum = Uint128{wide[i + 4]} * kFold + wide[i] + (sum >> 64);
            product.limbs[i] = static_cast<std::uint64_t>(sum);
        });
        const Uint128 rest = (sum >> 64) * kFold;
        const std::uint64_t carry =
            product.addWrapping({{static_cast<std::uint64_t>(rest), static_cast<std::uint64_t>(rest >> 64)}});
        return product.reduced(carry);
    }

    GYRO_HOST_DEVICE bool isOdd() const { return (limbs[0] & 1) != 0; }

    /// As a plain number, with `top` for its bit 256.
    GYRO_HOST_DEVICE void shiftRight(std::uint64_t top = 0) {
        Home::template repeat<3>([&](int i) { limbs[i] = limbs[i] >> 1 | limbs[i + 1] << 63; });
        limbs[3] = limbs[3] >> 1 | top << 63;
    }

    GYRO_HOST_DEVICE static Residue modulus() { return {{0 - kFold, ~0ULL, ~0ULL, ~0ULL}}; }

    template <typename Other>
    GYRO_HOST_DEVICE Residue<Other> movedTo() const {
        return {{limbs[0], limbs[1], limbs[2], limbs[3]}};
    }
};

// NOLINTEND(modernize-avoid-c-arrays)

/// 1/a by the binary form of Euclid's algorithm, and 0 for 0. It takes the fewest operations, but which ones
/// depends on `a` at every turn, so the threads of a warp wait for each other's branches.
template <typename Home>
GYRO_HOST_DEVICE Residue<Home> invertByBranches(const Residue<Home>& a) {
    using Number = Residue<Home>;
    const auto halveWhileEven = [](Number& number, Number& factor) {
        while (!number.isOdd()) {
            number.shiftRight();
            const std::uint64_t top = factor.isOdd() ? factor.addWrapping(Number::modulus()) : 0;
            factor.shiftRight(top);
        }
    };
    if (a == Number{}) return a;

    // Throughout, u is `ofU` times a, and v is `ofV` times a.
    Number u = a;
    Number v = Number::modulus();
    Number ofU{{1}};
    Number ofV;
    for (halveWhileEven(u, ofU); !(u == v);) {
        if (Number less = u; less.subtractWrapping(v) == 0) {
            u = less;
            ofU = ofU - ofV;
            halveWhileEven(u, ofU);
        } else {
            v.subtractWrapping(u);
            ofV = ofV - ofU;
            halveWhileEven(v, ofV);
        }
    }
    return ofU;
}

/// 1/a as a^(p - 2), and 0 for 0: the same 270 multiplications whatever `a` is. In binary p - 2 is 223 ones,
/// a zero, 22 ones and 0000101101, and `onesN` is a to the power of N ones.
template <typename Home>
GYRO_HOST_DEVICE Residue<Home> invertByPower(const Residue<Home>& a) {
    using Number = Residue<Home>;
    const auto append = [](Number power, int bits, const Number& tail) {
        GYRO_KEEP_ROLLED
        for (int bit = 0; bit < bits; ++bit) power = power * power;
        return power * tail;
    };
    const Number ones2 = append(a, 1, a);
    const Number ones3 = append(ones2, 1, a);
    const Number ones11 = append(append(append(ones3, 3, ones3), 3, ones3), 2, ones2);
    const Number ones22 = append(ones11, 11, ones11);
    const Number ones44 = append(ones22, 22, ones22);
    const Number ones88 = append(ones44, 44, ones44);
    const Number ones223 = append(append(append(ones88, 88, ones88), 44, ones44), 3, ones3);
    return append(append(append(append(ones223, 23, ones22), 5, a), 3, ones2), 2, a);
}

}  // namespace gyro
