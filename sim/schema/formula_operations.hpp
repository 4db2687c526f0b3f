#pragma once

// What a formula can do. NVRTC compiles this file too, so it leans on no other there.

#ifdef __CUDACC_RTC__
#define GYRO_HOST_DEVICE __device__ __forceinline__
#else
#include <cmath>

#include "sim/base/host_device.hpp"
#endif

namespace gyro {

// clang-format off
/// Those with one operand come first.
enum class Op : unsigned char {
    Copy, Negate, WholePower, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Exp, Log, Sqrt, Abs, Sign, Floor,
    Add, Subtract, Multiply, Divide, Power, Atan2, Min, Max, Less, LessOrEqual, Greater, GreaterOrEqual, Equal, Unequal,
};
// clang-format on

GYRO_HOST_DEVICE int operandsOf(Op op) {
    return op < Op::Add ? 1 : 2;
}

GYRO_HOST_DEVICE double wholePower(double base, int exponent) {
    double power = 1;
#ifdef __CUDACC_RTC__
#pragma unroll  // There the exponent is a constant.
#endif
    for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2, base *= base) {
        if (bits % 2 == 1) power *= base;
    }
    return exponent < 0 ? 1 / power : power;
}

/// For WholePower, `b` is the exponent.
GYRO_HOST_DEVICE double applyOp(Op op, double a, double b) {
    switch (op) {
        case Op::Negate: return -a;
        case Op::WholePower: return wholePower(a, static_cast<int>(b));
        case Op::Sin: return ::sin(a);
        case Op::Cos: return ::cos(a);
        case Op::Tan: return ::tan(a);
        case Op::Asin: return ::asin(a);
        case Op::Acos: return ::acos(a);
        case Op::Atan: return ::atan(a);
        case Op::Sinh: return ::sinh(a);
        case Op::Cosh: return ::cosh(a);
        case Op::Tanh: return ::tanh(a);
        case Op::Exp: return ::exp(a);
        case Op::Log: return ::log(a);
        case Op::Sqrt: return ::sqrt(a);
        case Op::Floor: return ::floor(a);
        case Op::Abs: return ::fabs(a);
        case Op::Sign: return a > 0 ? 1 : (a < 0 ? -1 : a);
        case Op::Add: return a + b;
        case Op::Subtract: return a - b;
        case Op::Multiply: return a * b;
        case Op::Divide: return a / b;
        case Op::Power: return ::pow(a, b);
        case Op::Atan2: return ::atan2(a, b);
        // These two hand on a NaN, which fmin and fmax would hide.
        case Op::Min: return a < b ? a : (a >= b ? b : a + b);
        case Op::Max: return a > b ? a : (a <= b ? b : a + b);
        case Op::Less: return a < b ? 1 : 0;
        case Op::LessOrEqual: return a <= b ? 1 : 0;
        case Op::Greater: return a > b ? 1 : 0;
        case Op::GreaterOrEqual: return a >= b ? 1 : 0;
        case Op::Equal: return a == b ? 1 : 0;
        case Op::Unequal: return a != b ? 1 : 0;
        default: return a;
    }
}

}  // namespace gyro
