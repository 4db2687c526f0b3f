// The rules of Horizon, in interval arithmetic. One run shows that they allow a step from every point of a
// box, so that a particle need not ask them again until it leaves the box.

#pragma once

#include "sim/base/constants.hpp"
#include "sim/schema/program.hpp"

namespace gyro {

/// Bounds on a Jet: its value lies in an interval, and the sizes of its derivatives are at most `rate` and
/// `curve`. The unit of time is a step.
struct JetBounds {
    double low, high, rate, curve;

    GYRO_HOST_DEVICE static double lower(double a, double b) { return a < b ? a : b; }
    GYRO_HOST_DEVICE static double higher(double a, double b) { return a > b ? a : b; }

    /// Of the value's size.
    GYRO_HOST_DEVICE double most() const { return higher(-low, high); }
    GYRO_HOST_DEVICE double least() const { return higher(higher(low, -high), 0); }

    friend GYRO_HOST_DEVICE JetBounds operator+(JetBounds a, JetBounds b) {
        return {a.low + b.low, a.high + b.high, a.rate + b.rate, a.curve + b.curve};
    }
    friend GYRO_HOST_DEVICE JetBounds operator-(JetBounds a, JetBounds b) {
        return {a.low - b.high, a.high - b.low, a.rate + b.rate, a.curve + b.curve};
    }
    friend GYRO_HOST_DEVICE JetBounds operator*(JetBounds a, JetBounds b) {
        return {lower(lower(a.low * b.low, a.low * b.high), lower(a.high * b.low, a.high * b.high)),
                higher(higher(a.low * b.low, a.low * b.high), higher(a.high * b.low, a.high * b.high)),
                a.rate * b.most() + a.most() * b.rate,
                a.curve * b.most() + 2 * a.rate * b.rate + a.most() * b.curve};
    }

    /// The chain rule, for a function whose values lie between `one` and `other`, and whose first two
    /// derivatives are no larger than `first` and `second`.
    GYRO_HOST_DEVICE JetBounds through(double one, double other, double first, double second) const {
        if (low == high && rate + curve == 0) return {one, one, 0, 0};
        return {lower(one, other), higher(one, other), first * rate, first * curve + second * rate * rate};
    }
    GYRO_HOST_DEVICE JetBounds squared() const {
        return through(square(least()), square(most()), 2 * most(), 2);
    }
    GYRO_HOST_DEVICE JetBounds inverse() const {
        const double one = 1 / low;
        const double other = 1 / high;
        const double most = least() > 0 ? higher(std::fabs(one), std::fabs(other)) : kInfinity;
        return through(one, other, square(most), 2 * most * square(most));
    }
    GYRO_HOST_DEVICE JetBounds logarithm() const {
        return through(std::log(low), std::log(high), low > 0 ? 1 / low : kInfinity, 1 / square(low));
    }
};

struct HorizonBounds {
    double turn;         ///< As in Horizon.
    bool looksForEdges;  ///< Whether Horizon's `shortest` is above zero.
    double share;        ///< The part of a step that the rules must allow.
    /// The largest change that a rule may see, over the change that it allows. Below one, all of them hold.
    double strain = 0;

    GYRO_HOST_DEVICE static JetBounds of(double number) { return {number, number, 0, 0}; }

    GYRO_HOST_DEVICE JetBounds apply(const Instruction& next, JetBounds a, JetBounds b) {
        const bool isSquare = next.op == Op::Multiply && next.a == next.b;
        const JetBounds result =
            isSquare ? a.squared()
                     : (operandsOf(next.op) == 1 ? ofOne(next.op, a, next.number) : ofTwo(next.op, a, b));
        if (!std::isfinite(result.low + result.high + result.rate + result.curve)) strain = kInfinity;
        return result;
    }

    GYRO_HOST_DEVICE void require(double change, double allowed) {
        if (change != 0 && !(change <= strain * allowed))
            strain = allowed > 0 && change > 0 ? JetBounds::higher(strain, change / allowed) : kInfinity;
    }

private:
    GYRO_HOST_DEVICE JetBounds ofOne(Op op, JetBounds a, double exponent) {
        // Most of the functions are monotonic, or are so on each side of zero.
        const bool isEven =
            op == Op::Cosh || op == Op::Abs || (op == Op::WholePower && static_cast<int>(exponent) % 2 == 0);
        const double one = PlainArithmetic::apply({op}, isEven ? a.least() : a.low, exponent);
        const double other = PlainArithmetic::apply({op}, isEven ? a.most() : a.high, exponent);
        const JetBounds ends = a.through(one, other, 0, 0);
        const auto within = [&](double first, double second) { return a.through(one, other, first, second); };
        switch (op) {
            case Op::Copy:
            case Op::Negate: return within(1, 0);
            case Op::WholePower: return wholePowerOf(a, static_cast<int>(exponent), ends);
            case Op::Sin:
            case Op::Cos: {
                allow(a, turn);
                const double bulge = square(a.high - a.low) / 8;
                return a.through(JetBounds::higher(ends.low - bulge, -1),
                                 JetBounds::lower(ends.high + bulge, 1), 1, 1);
            }
            case Op::Tan: {
                allow(a, turn / 2);
                const double slope = a.high - a.low < 1 && one <= other ? 1 + square(ends.most()) : kInfinity;
                return within(slope, 2 * ends.most() * slope);
            }
            case Op::Asin:
            case Op::Acos: {
                const double slope = 1 / std::sqrt(1 - square(a.most()));
                return within(slope, a.most() * slope * square(slope));
            }
            case Op::Atan: {
                nearZero(a);
                const double slope = 1 / (1 + square(a.least()));
                return within(slope, 2 * a.most() * square(slope));
            }
            case Op::Sinh:
            case Op::Cosh: nearZero(a); return within(1 + ends.most(), ends.most());
            case Op::Tanh: {
                nearZero(a);
                const double slope = 1 - square(ends.least());
                return within(slope, 2 * slope);
            }
            case Op::Exp: beforeExponential(a); return within(other, other);
            case Op::Log: offZero(a); return a.logarithm();
            case Op::Sqrt: offZero(a); return within(0.5 / one, 0.25 / (one * a.low));
            case Op::Abs: edge(a); return within(1, 0);
            case Op::Sign: edge(a); return ends;
            default:  // Floor.
                edge(a - of(one));
                edge(a - of(one + 1));
                return ends;
        }
    }

    GYRO_HOST_DEVICE JetBounds ofTwo(Op op, JetBounds a, JetBounds b) {
        switch (op) {
            case Op::Add: return a + b;
            case Op::Subtract: return a - b;
            case Op::Multiply: return a * b;
            case Op::Divide: offZero(b); return a * b.inverse();
            case Op::Power: {
                offZero(a);
                const JetBounds exponent = b * a.logarithm();
                if (b.rate + b.curve > 0) beforeExponential(exponent);
                const double most = std::exp(exponent.high);
                return exponent.through(std::exp(exponent.low), a.low > 0 ? most : kInfinity, most, most);
            }
            case Op::Atan2: return angleOf(a, b);
            default: return ofComparison(op, a, b);
        }
    }

    GYRO_HOST_DEVICE JetBounds ofComparison(Op op, JetBounds a, JetBounds b) {
        const JetBounds gap = a - b;
        edge(gap);
        if (op != Op::Min && op != Op::Max)
            return gap.least() > 0 ? of(PlainArithmetic::applyAny(op, gap.low, 0)) : JetBounds{0, 1, 0, 0};
        if (gap.least() > 0) return (gap.low < 0) == (op == Op::Min) ? a : b;
        return {JetBounds::lower(a.low, b.low), JetBounds::higher(a.high, b.high), a.rate + b.rate,
                a.curve + b.curve};
    }

    GYRO_HOST_DEVICE JetBounds angleOf(JetBounds y, JetBounds x) {
        const JetBounds radius2 = y.squared() + x.squared();
        offZero(radius2);
        if (x.low < 0) edge(y);
        const double rate = (x.most() * y.rate + y.most() * x.rate) / radius2.low;
        const double curve = (x.most() * y.curve + y.most() * x.curve + rate * radius2.rate) / radius2.low;
        if (x.low < 0 && y.least() == 0) return {-kPi, kPi, rate, curve};
        const double middle = PlainArithmetic::applyAny(Op::Atan2, y.low + y.high, x.low + x.high);
        const double spread = (y.high - y.low + x.high - x.low) / (2 * std::sqrt(radius2.low));
        return {middle - spread, middle + spread, rate, curve};
    }

    GYRO_HOST_DEVICE JetBounds wholePowerOf(JetBounds a, int n, JetBounds ends) {
        if (n == 0) return of(1);
        if (n < 0) offZero(a, -n);
        if (n > 4) allow(a, JetBounds::higher(a.least(), 1) * 4 * turn / n);
        const double steepest = n < 0 ? a.least() : a.most();
        const double second = wholePower(steepest, n - 2);
        return a.through(ends.low, ends.high, (n < 0 ? -n : n) * second * steepest, n * (n - 1) * second);
    }

    GYRO_HOST_DEVICE void beforeExponential(JetBounds a) { a.high < 0 ? nearZero(a) : allow(a, turn); }
    GYRO_HOST_DEVICE void allow(JetBounds a, double change) {
        require((a.rate + a.curve * share / 2) * share, change);
    }
    GYRO_HOST_DEVICE void nearZero(JetBounds a) { allow(a, turn * JetBounds::higher(1, a.least() / 2)); }
    GYRO_HOST_DEVICE void offZero(JetBounds a, int order = 1) {
        if (looksForEdges) allow(a, turn / order * a.least());
    }
    GYRO_HOST_DEVICE void edge(JetBounds gap) {
        const double time = share / 0.95;
        if (looksForEdges) require((gap.rate + 0.75 * gap.curve * time) * time, gap.least());
    }
};

}  // namespace gyro
