// Arithmetic in single precision, for the inner loops that a GeForce must run quickly.

#pragma once

#include <concepts>
#include <cstring>

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

inline constexpr float kEndless = std::numeric_limits<float>::infinity();

// These are templates so that a list in braces still means a Vec3d.
template <std::same_as<float> Real>
GYRO_HOST_DEVICE Real dot(Vec3<Real> a, Vec3<Real> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <std::same_as<float> Real>
GYRO_HOST_DEVICE Vec3<Real> cross(Vec3<Real> a, Vec3<Real> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <std::same_as<float> Real>
GYRO_HOST_DEVICE Vec3<Real> unit(Vec3<Real> a, Vec3<Real> fallback) {
    const float size2 = dot(a, a);
    return size2 > 0 ? a * (1 / sqrtf(size2)) : fallback;
}

/// Each gives its second argument if the first is not a number. On a CPU, fminf() would be a call.
GYRO_HOST_DEVICE float atMost(float value, float limit) {
    return value < limit ? value : limit;
}

GYRO_HOST_DEVICE float atLeast(float value, float limit) {
    return value > limit ? value : limit;
}

GYRO_HOST_DEVICE float between(float from, float to, float share) {
    return from + (to - from) * share;
}

/// A GPU's own logarithm, which is within 4e-7.
GYRO_HOST_DEVICE float quickLog(float value) {
#ifdef __CUDA_ARCH__
    return __logf(value);
#else
    return logf(value);
#endif
}

/// The cosine and the sine, as x and y, of an angle that is uniform over the circle if `turns` is from 0
/// to 1. They are within 1e-6.
GYRO_HOST_DEVICE Vec3f onCircle(float turns) {
    const float half = static_cast<float>(kPi) * (turns - 0.5F);
#ifdef __CUDA_ARCH__
    return {__cosf(2 * half), __sinf(2 * half), 0};
#else
    const float x = half * half;
    const float sine = half * (1 + x * (-1.0F / 6 + x * (1.0F / 120 + x * (-1.0F / 5040 + x * 2.6944e-6F))));
    const float cosine =
        1 + x * (-0.5F + x * (1.0F / 24 + x * (-1.0F / 720 + x * (1.0F / 40320 + x * -2.705e-7F))));
    return {cosine * cosine - sine * sine, 2 * sine * cosine, 0};
#endif
}

/// A place among nodes that divide each octave evenly, read from the bits of a float.
struct OctavePlace {
    int node = 0;
    float share = 0;  ///< Of the way to the next node.
};

/// `2^kLog2Nodes` nodes to an octave, from `2^kLowest` to `2^kHighest`. What lies outside is at the nearer
/// end.
template <int kLowest, int kHighest, int kLog2Nodes>
struct OctaveGrid {
    static constexpr int kNodes = ((kHighest - kLowest) << kLog2Nodes) + 1;

    GYRO_HOST_DEVICE static OctavePlace placeOf(float value) {
        std::int32_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        constexpr std::int32_t kLast = ((kHighest - kLowest) << 23) - 1;
        bits = bits < kFirstBits ? 0 : (bits - kFirstBits < kLast ? bits - kFirstBits : kLast);
        return {bits >> kShift, static_cast<float>(bits & ((1 << kShift) - 1)) * (1.0F / (1 << kShift))};
    }

    GYRO_HOST_DEVICE static float valueAt(int node) {
        const std::int32_t bits = kFirstBits + (node << kShift);
        float value = 0;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }

private:
    static constexpr int kShift = 23 - kLog2Nodes;
    static constexpr std::int32_t kFirstBits = (127 + kLowest) << 23;
};

/// Interpolates between `nodes`, which lie `stride` apart.
GYRO_HOST_DEVICE float valueAt(const float* nodes, OctavePlace place, std::ptrdiff_t stride = 1) {
    return between(nodes[place.node * stride], nodes[(place.node + 1) * stride], place.share);
}

}  // namespace gyro
