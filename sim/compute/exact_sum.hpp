#pragma once

#include <cmath>
#include <cstring>

#include "sim/compute/counter.hpp"

namespace gyro {

template <typename T>
GYRO_HOST_DEVICE std::uint64_t bitsOf(const T& eightBytes) {
    static_assert(sizeof(T) == sizeof(std::uint64_t));
    std::uint64_t bits = 0;
    std::memcpy(&bits, &eightBytes, sizeof bits);
    return bits;
}

/// A sum of positive doubles that many threads add to, and that no order of theirs changes. It is one integer
/// in units of 2^-192, as digits of 32 bits with room for 2^32 additions before carry() is due.
struct ExactSum {
    static constexpr int kDigits = 12, kLowestPower = -192;
    static constexpr std::uint64_t kDigitMask = 0xFFFF'FFFF;

    std::uint64_t digits[kDigits];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.

    /// Values below 1e-42 are left out, and those above 1e50 count as 1e50.
    GYRO_HOST_DEVICE void add(double value) {
        if (!(value >= 1e-42)) return;
        const std::uint64_t bits = bitsOf(std::fmin(value, 1e50));
        const int place = static_cast<int>(bits >> 52) - 1075 - kLowestPower;
        const std::uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
        const std::uint64_t upper = mantissa >> (32 - place % 32);
        fetchAdd(digits[place / 32], (mantissa << (place % 32)) & kDigitMask);
        fetchAdd(digits[place / 32 + 1], upper & kDigitMask);
        if (upper >> 32 != 0) fetchAdd(digits[place / 32 + 2], upper >> 32);
    }

    /// No other thread may be adding.
    GYRO_HOST_DEVICE void carry() {
        for (int i = 0; i + 1 < kDigits; ++i) {
            digits[i + 1] += digits[i] >> 32;
            digits[i] &= kDigitMask;
        }
    }

    void merge(const ExactSum& other) {
        for (int i = 0; i < kDigits; ++i) digits[i] += other.digits[i];
        carry();
    }

    double value() const {
        double sum = 0;
        for (int i = 0; i < kDigits; ++i)
            sum += std::ldexp(static_cast<double>(digits[i]), kLowestPower + 32 * i);
        return sum;
    }
};

}  // namespace gyro
