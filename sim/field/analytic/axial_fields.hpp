#pragma once

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

/// The field at `p` of a ring of radius `a` about the z axis, for μ₀I = 1 T m. It is zero on the wire.
///
/// This is the textbook form with the elliptic integrals K and E. E is written as K (1 − m/2 − m² s), where s
/// comes from the same arithmetic-geometric mean as K, so that no digits cancel near the axis or far away.
GYRO_HOST_DEVICE Vec3d fieldOfRing(double a, Vec3d p) {
    const Vec3d r = p / a;
    const double rho = std::sqrt(r.x * r.x + r.y * r.y);
    const double far2 = square(1 + rho) + r.z * r.z;
    const double near2 = square(1 - rho) + r.z * r.z;
    if (near2 < 1e-28) return {};
    const double m = 4 * rho / far2;

    const double modulus = std::sqrt(near2 / far2);
    double arithmetic = (1 + modulus) / 2;
    double geometric = std::sqrt(modulus);
    double gap = 0.25 / arithmetic;  // Half of the two means' last difference, over m.
    double s = gap * gap;
    for (int doubling = 2; gap * m > 1e-8; doubling *= 2) {
        const double mean = (arithmetic + geometric) / 2;
        geometric = std::sqrt(arithmetic * geometric);
        arithmetic = mean;
        gap *= gap * m / (4 * arithmetic);
        s += doubling * gap * gap;
    }

    const double factor = 1 / (4 * arithmetic * a * std::sqrt(far2) * near2);
    const double outward = 16 * r.z * (0.25 - (1 - m / 2) * s) / far2;
    const double axial = 2 * ((1 - rho) * (1 + rho) + r.z * r.z) / far2 + (dot(r, r) - 1) * m * m * s;
    return Vec3d{r.x * outward, r.y * outward, axial} * factor;
}

/// Bulirsch's general complete elliptic integral cel(k, root², c, s), for a positive `root`.
GYRO_HOST_DEVICE double completeElliptic(double k, double root, double c, double s) {
    double mean = 1;
    double product = k;
    s /= root;
    for (;;) {
        const double ratio = product / root;
        const double next = c + s / root;
        s = 2 * (s + c * ratio);
        c = next;
        root += ratio;
        const double before = mean;
        mean += k;
        if (!(std::fabs(before - k) > 1e-8 * before))
            return kPi / 2 * (s + c * mean) / (mean * (mean + root));
        k = 2 * std::sqrt(product);
        product = k * mean;
    }
}

/// The field at `p` of a current sheet of radius `a` from z = −`half` to `half`, for μ₀nI = 1 T. A cylinder
/// with a polarization of 1 T has the same. After Derby and Olbert (2010).
GYRO_HOST_DEVICE Vec3d fieldOfSheet(double a, double half, Vec3d p) {
    const double rho = std::sqrt(p.x * p.x + p.y * p.y);
    Vec3d sum;
    if (square(rho - a) + p.z * p.z > square(12 * half)) {
        // Far away the terms of the two ends cancel, and four rings at Gauss's points are more exact.
        GYRO_KEEP_ROLLED
        for (int ring = 0; ring < 4; ++ring) {
            const double z =
                (ring < 2 ? 0.3399810435848563 : 0.8611363115940526) * (ring % 2 == 0 ? half : -half);
            sum += fieldOfRing(a, {p.x, p.y, p.z - z}) *
                   ((ring < 2 ? 0.6521451548625461 : 0.3478548451374539) * half);
        }
        return sum;
    }
    const double gamma =
        a != rho ? (a - rho) / (a + rho) : 1;  // On the sheet, 1 gives the mean of both sides.
    GYRO_KEEP_ROLLED
    for (int end = -1; end <= 1; end += 2) {
        const double z = p.z + end * half;
        const double far = std::sqrt(z * z + square(a + rho));
        const double k = std::fmax(std::sqrt(z * z + square(a - rho)) / far, 1e-14);
        const double outward = rho > 0 ? a / rho * completeElliptic(k, 1, 1, -1) : 0;
        const double axial = a * z / (a + rho) * completeElliptic(k, std::fabs(gamma), 1, gamma);
        sum += Vec3d{p.x * outward, p.y * outward, axial} * (end / (kPi * far));
    }
    return sum;
}

}  // namespace gyro
