#pragma once

#include <cmath>
#include <cstdint>

#include "sim/base/host_device.hpp"

namespace gyro {

/// A plain three-vector with one layout on host and device. GLM serves the renderer only.
template <typename Real>
struct Vec3 {
    Real x{}, y{}, z{};

    friend bool operator==(const Vec3&, const Vec3&) = default;
    friend GYRO_HOST_DEVICE Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend GYRO_HOST_DEVICE Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend GYRO_HOST_DEVICE Vec3 operator*(Vec3 a, Real s) { return {a.x * s, a.y * s, a.z * s}; }
    friend GYRO_HOST_DEVICE Vec3 operator/(Vec3 a, Real s) { return {a.x / s, a.y / s, a.z / s}; }
    friend GYRO_HOST_DEVICE Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }

    GYRO_HOST_DEVICE Real& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
    GYRO_HOST_DEVICE Real operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;
using Int3 = Vec3<int>;

GYRO_HOST_DEVICE std::int64_t volumeOf(Int3 sides) {
    return std::int64_t{sides.x} * sides.y * sides.z;
}

/// Component by component.
template <typename Real>
GYRO_HOST_DEVICE Vec3<Real> scaled(Vec3<Real> a, Vec3<Real> factors) {
    return {a.x * factors.x, a.y * factors.y, a.z * factors.z};
}

GYRO_HOST_DEVICE Vec3d reciprocal(Vec3d a) {
    return {1 / a.x, 1 / a.y, 1 / a.z};
}

template <typename To, typename From>
GYRO_HOST_DEVICE Vec3<To> vecCast(Vec3<From> a) {
    return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

GYRO_HOST_DEVICE double square(double value) {
    return value * value;
}

/// value / √radicand, for a radicand that is finite and above 1e-300. A GPU refines its hardware's estimate,
/// and so needs neither a division nor a branch for other radicands.
GYRO_HOST_DEVICE double overRoot(double value, double radicand) {
#ifdef __CUDA_ARCH__
    double estimate = 0;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(radicand));
    const double error = fma(-radicand, estimate * estimate, 1.0);
    return value * fma(fma(error, 0.375, 0.5), error * estimate, estimate);
#else
    return value / std::sqrt(radicand);
#endif
}

/// The same for value / divisor, with a divisor whose size is between 1e-300 and 1e300.
GYRO_HOST_DEVICE double over(double value, double divisor) {
#ifdef __CUDA_ARCH__
    double estimate = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(divisor));
    const double error = fma(-divisor, estimate, 1.0);
    return value * fma(fma(error, error, error), estimate, estimate);
#else
    return value / divisor;
#endif
}

GYRO_HOST_DEVICE double dot(Vec3d a, Vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

GYRO_HOST_DEVICE Vec3d cross(Vec3d a, Vec3d b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

GYRO_HOST_DEVICE double length(Vec3d a) {
    return std::sqrt(dot(a, a));
}

/// The size of the largest component.
inline double largestOf(Vec3d a) {
    return std::fmax(std::fabs(a.x), std::fmax(std::fabs(a.y), std::fabs(a.z)));
}

/// The unit vector along `a`, or `fallback` where `a` has no direction.
GYRO_HOST_DEVICE Vec3d unit(Vec3d a, Vec3d fallback = {}) {
    const double size = length(a);
    return size > 0 ? a / size : fallback;
}

/// The unit vector perpendicular to the unit vector `axis`, at `angle` around it.
GYRO_HOST_DEVICE Vec3d perpendicular(Vec3d axis, double angle) {
    const Vec3d first = unit(cross(std::fabs(axis.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1}, axis));
    return first * std::cos(angle) + cross(axis, first) * std::sin(angle);
}

GYRO_HOST_DEVICE bool isFinite(Vec3d a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

}  // namespace gyro
