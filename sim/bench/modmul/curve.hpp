#pragma once

// Points of secp256k1, the curve y² = x³ + 7 over the residues.

#include "sim/bench/modmul/residue.hpp"

namespace gyro {

/// (0, 0) is not on the curve, and stands for the point at infinity.
template <typename Home = InRegisters>
struct AffinePoint {
    Residue<Home> x, y;

    GYRO_HOST_DEVICE bool isInfinite() const { return y == Residue<Home>{}; }
    friend GYRO_HOST_DEVICE bool operator==(const AffinePoint& p, const AffinePoint& q) {
        return p.x == q.x && p.y == q.y;
    }

    /// The chord or the tangent. Its slope takes an inverse, which is nearly all of the cost.
    friend GYRO_HOST_DEVICE AffinePoint operator+(const AffinePoint& p, const AffinePoint& q) {
        if (p.isInfinite()) return q;
        if (q.isInfinite()) return p;
        Residue<Home> rise = q.y - p.y;
        Residue<Home> run = q.x - p.x;
        if (p.x == q.x) {
            if (!(p.y == q.y)) return {};
            const Residue<Home> xx = p.x * p.x;
            rise = xx + xx + xx;
            run = p.y + p.y;
        }
        const Residue<Home> slope = rise * invertByBranches(run);
        const Residue<Home> sumX = slope * slope - p.x - q.x;
        return {sumX, slope * (p.x - sumX) - p.y};
    }
};

/// The point (x/z², y/z³), or infinity where z is 0. Denominators collect in z, so a sum needs no inverse.
template <typename Home = InRegisters>
struct JacobianPoint {
    Residue<Home> x, y, z;

    GYRO_HOST_DEVICE static JacobianPoint of(const AffinePoint<Home>& p) {
        return {p.x, p.y, {{p.isInfinite() ? 0U : 1U}}};
    }
    GYRO_HOST_DEVICE bool isInfinite() const { return z == Residue<Home>{}; }

    GYRO_HOST_DEVICE AffinePoint<Home> affine() const {
        const Residue<Home> inverse = invertByPower(z);
        const Residue<Home> squared = inverse * inverse;
        return {x * squared, y * squared * inverse};
    }

    GYRO_HOST_DEVICE JacobianPoint doubled() const {
        const auto twice = [](const Residue<Home>& a) { return a + a; };
        const Residue<Home> xx = x * x;
        const Residue<Home> slope = twice(xx) + xx;
        const Residue<Home> yy2 = twice(y * y);
        const Residue<Home> scaledX = twice(x * yy2);
        const Residue<Home> sumX = slope * slope - twice(scaledX);
        return {sumX, slope * (scaledX - sumX) - twice(yy2 * yy2), twice(y * z)};
    }

    /// Sixteen multiplications.
    friend GYRO_HOST_DEVICE JacobianPoint operator+(const JacobianPoint& p, const JacobianPoint& q) {
        if (p.isInfinite()) return q;
        if (q.isInfinite()) return p;
        const Residue<Home> pzz = p.z * p.z;
        const Residue<Home> qzz = q.z * q.z;
        const Residue<Home> px = p.x * qzz;
        const Residue<Home> py = p.y * qzz * q.z;
        const Residue<Home> run = q.x * pzz - px;
        const Residue<Home> rise = q.y * pzz * p.z - py;
        if (run == Residue<Home>{}) return rise == Residue<Home>{} ? p.doubled() : JacobianPoint{};
        const Residue<Home> run2 = run * run;
        const Residue<Home> run3 = run2 * run;
        const Residue<Home> scaledX = px * run2;
        const Residue<Home> sumX = rise * rise - run3 - scaledX - scaledX;
        return {sumX, rise * (scaledX - sumX) - py * run3, run * p.z * q.z};
    }

    template <typename Other>
    GYRO_HOST_DEVICE JacobianPoint<Other> movedTo() const {
        return {x.template movedTo<Other>(), y.template movedTo<Other>(), z.template movedTo<Other>()};
    }
};

/// From SEC 2, version 2.0, section 2.4.1.
GYRO_HOST_DEVICE AffinePoint<> curveGenerator() {
    return {{{0x59F2'815B'16F8'1798, 0x029B'FCDB'2DCE'28D9, 0x55A0'6295'CE87'0B07, 0x79BE'667E'F9DC'BBAC}},
            {{0x9C47'D08F'FB10'D4B8, 0xFD17'B448'A685'5419, 0x5DA4'FBFC'0E11'08A8, 0x483A'DA77'26A3'C465}}};
}

}  // namespace gyro
