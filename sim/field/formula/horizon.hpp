#pragma once

#include "sim/field/step_limits.hpp"
#include "sim/schema/program.hpp"

namespace gyro {

/// A quantity along a particle's path, with its first two derivatives by time.
struct Jet {
    double value, rate, curve;

    friend GYRO_HOST_DEVICE Jet operator+(Jet a, Jet b) {
        return {a.value + b.value, a.rate + b.rate, a.curve + b.curve};
    }
    friend GYRO_HOST_DEVICE Jet operator-(Jet a, Jet b) {
        return {a.value - b.value, a.rate - b.rate, a.curve - b.curve};
    }
    friend GYRO_HOST_DEVICE Jet operator*(Jet a, Jet b) {
        return {a.value * b.value, a.rate * b.value + a.value * b.rate,
                a.curve * b.value + 2 * a.rate * b.rate + a.value * b.curve};
    }

    /// The chain rule, for a function whose value and first two derivatives here are given.
    GYRO_HOST_DEVICE Jet through(double f, double first, double second) const {
        if (rate == 0 && curve == 0) return {f, 0, 0};
        return {f, first * rate, first * curve + second * rate * rate};
    }
    GYRO_HOST_DEVICE Jet inverse() const {
        return through(1 / value, -1 / square(value), 2 / (value * square(value)));
    }
    GYRO_HOST_DEVICE Jet logarithm() const { return through(std::log(value), 1 / value, -1 / square(value)); }
};

/// Runs formulas along a path, and finds how far ahead they hold no surprise.
///
/// A formula's value and slope cannot tell of a narrow bump or an edge ahead, but its tree can. So each
/// function limits how much its argument may change in one step, and each comparison is approached like a
/// surface. Each rule here has its counterpart in horizon_bounds.hpp.
struct Horizon {
    double turn = 0;      ///< The change of an argument, such as that of a sine, that one step resolves.
    double shortest = 0;  ///< The step that crosses an edge. If it is zero, edges are not looked for.
    double time = kInfinity;

    /// Leaves the jet of each result in its slot.
    GYRO_HOST_DEVICE void follow(ProgramView program, const Motion& motion, Jet* slots) {
        for (int axis = 0; axis < 3; ++axis) slots[axis] = {motion.x[axis], motion.v[axis], motion.a[axis]};
        slots[kTimeSlot] = {motion.time, motion.direction, 0};
        program.run(slots, *this);
    }

    GYRO_HOST_DEVICE static Jet of(double number) { return {number, 0, 0}; }
    GYRO_HOST_DEVICE Jet apply(const Instruction& next, Jet a, Jet b) {
        return operandsOf(next.op) == 1 ? ofOne(next.op, a, next.number) : ofTwo(next.op, a, b);
    }

private:
    GYRO_HOST_DEVICE Jet ofOne(Op op, Jet a, double exponent) {
        const double x = a.value;
        const double f = applyOp(op, x, exponent);
        switch (op) {
            case Op::Copy: return a;
            case Op::Negate: return {f, -a.rate, -a.curve};
            case Op::WholePower: return wholePowerOf(a, static_cast<int>(exponent), f);
            case Op::Sin:
            case Op::Cos: allow(a, turn); return a.through(f, op == Op::Sin ? std::cos(x) : -std::sin(x), -f);
            case Op::Tan: allow(a, turn / 2); return a.through(f, 1 + f * f, 2 * f * (1 + f * f));
            case Op::Asin:
            case Op::Acos: {
                const double slope = (op == Op::Asin ? 1 : -1) / std::sqrt(1 - x * x);
                return a.through(f, slope, x * slope * slope * slope);
            }
            case Op::Atan: nearZero(a); return a.through(f, 1 / (1 + x * x), -2 * x / square(1 + x * x));
            case Op::Sinh:
            case Op::Cosh: nearZero(a); return a.through(f, op == Op::Sinh ? std::cosh(x) : std::sinh(x), f);
            case Op::Tanh: nearZero(a); return a.through(f, 1 - f * f, -2 * f * (1 - f * f));
            case Op::Exp: return exponentialOf(a);
            case Op::Log: offZero(a); return a.logarithm();
            case Op::Sqrt: offZero(a); return a.through(f, 0.5 / f, -0.25 / (f * x));
            case Op::Abs: edge(a); return a.through(f, x < 0 ? -1 : 1, 0);
            case Op::Sign: edge(a); return {f, 0, 0};
            default:  // Floor.
                edge({x - f, a.rate, a.curve});
                edge({x - f - 1, a.rate, a.curve});
                return {f, 0, 0};
        }
    }

    GYRO_HOST_DEVICE Jet ofTwo(Op op, Jet a, Jet b) {
        switch (op) {
            case Op::Add: return a + b;
            case Op::Subtract: return a - b;
            case Op::Multiply: return a * b;
            case Op::Divide: offZero(b); return a * b.inverse();
            case Op::Power: {
                offZero(a);
                if (b.rate != 0 || b.curve != 0) return exponentialOf(b * a.logarithm());
                const double f = std::pow(a.value, b.value);
                return a.through(f, b.value * f / a.value, b.value * (b.value - 1) * f / square(a.value));
            }
            case Op::Atan2: {
                const Jet radius2 = a * a + b * b;
                offZero(radius2);
                const double rate = (b.value * a.rate - a.value * b.rate) / radius2.value;
                if (b.value < 0) edge(a);
                return {std::atan2(a.value, b.value), rate,
                        (b.value * a.curve - a.value * b.curve - rate * radius2.rate) / radius2.value};
            }
            default:
                edge(a - b);
                if (op == Op::Min || op == Op::Max) return (a.value < b.value) == (op == Op::Min) ? a : b;
                return {applyOp(op, a.value, b.value), 0, 0};
        }
    }

    GYRO_HOST_DEVICE Jet wholePowerOf(Jet a, int n, double f) {
        if (n < 0) offZero(a, -n);
        // A high power is flat at first, and then steep where its base passes one.
        if (n > 4) allow(a, std::fmax(std::fabs(a.value), 1.0) * 4 * turn / n);
        return a.through(f, n == 0 ? 0 : n * wholePower(a.value, n - 1),
                         n == 0 || n == 1 ? 0 : n * (n - 1) * wholePower(a.value, n - 2));
    }

    GYRO_HOST_DEVICE Jet exponentialOf(Jet a) {
        if (a.value < 0) nearZero(a);
        if (a.value >= 0) allow(a, turn);
        const double f = std::exp(a.value);
        return a.through(f, f, f);
    }

    GYRO_HOST_DEVICE static double timeToChange(Jet a, double change) {
        return timeToCover(change, std::fabs(a.rate), std::fabs(a.curve));
    }
    GYRO_HOST_DEVICE void allow(Jet a, double change) { time = std::fmin(time, timeToChange(a, change)); }

    /// For a function that does all that it does where its argument is of the order of one.
    GYRO_HOST_DEVICE void nearZero(Jet a) {
        const bool isLeaving = std::fabs(a.value) > 20 && a.value * a.rate >= 0 && a.value * a.curve >= 0;
        if (!isLeaving) allow(a, turn * std::fmax(1.0, std::fabs(a.value) / 2));
    }

    /// For a function that is singular at zero, and has a pole of this order there.
    GYRO_HOST_DEVICE void offZero(Jet a, int order = 1) {
        // The changes are relative, so that a huge value does not overflow.
        const double size = a.value != 0 ? std::fabs(a.value) : 1;
        const Jet relative{0, a.rate / size, a.curve / size};
        if (shortest > 0 && std::isfinite(relative.rate + relative.curve))
            time =
                std::fmin(time, std::fmax(timeToChange(relative, a.value != 0 ? turn / order : 0), shortest));
    }

    /// For a function that jumps or has a kink where `gap` is zero.
    GYRO_HOST_DEVICE void edge(Jet gap) {
        if (shortest == 0 || !std::isfinite(square(gap.rate) + gap.curve * gap.value)) return;
        const double closing = gap.value > 0 ? -gap.rate : gap.rate;
        const double arrival = timeToCover(
            std::fabs(gap.value), gap.value == 0 ? std::fabs(closing) : closing, 1.5 * std::fabs(gap.curve));
        time = std::fmin(time, std::fmax(0.95 * arrival, shortest));
    }
};

}  // namespace gyro
