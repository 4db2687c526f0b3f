#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/text.hpp"
#include "sim/base/vec3.hpp"
#include "sim/schema/formula_operations.hpp"

namespace gyro {

/// One operation of a program for a stack machine. `number` is a Number's value, or a WholePower's exponent.
struct Instruction {
    Op op = Op::Number;
    double number = 0;
};

/// A parsed formula: its tree in postfix order. Running it leaves one value on the stack.
using Program = std::vector<Instruction>;

using FormulaConstants = std::map<std::string, double, std::less<>>;

inline constexpr std::size_t kMaxFormulaLength = 4096;
inline constexpr int kMaxFormulaNesting = 32;
/// The values that wait on the stack at once.
inline constexpr int kMaxFormulaStack = 64;

/// Refuses a mistake with its column. `variables` holds the letters that may appear, such as "xyzt".
Program parseFormula(std::string_view text, std::string_view variables,
                     const FormulaConstants& constants = {});

/// Reads the words of a key of the kind Constants, and refuses a name that a formula cannot use.
FormulaConstants formulaConstantsOf(const Words& words);

bool usesAnyOf(std::span<const Instruction> program, std::initializer_list<Op> ops);

/// Runs one formula at one point.
GYRO_HOST_DEVICE double valueOf(const Instruction* program, std::size_t length, Vec3d x, double time) {
    double stack[kMaxFormulaStack];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
    int top = -1;
    stack[0] = 0;
    for (std::size_t i = 0; i < length; ++i) {
        const auto [op, number] = program[i];
        if (operandsOf(op) == 0) {
            stack[++top] = op == Op::Number ? number : (op == Op::T ? time : x[static_cast<int>(op) - 1]);
        } else {
            const double second = operandsOf(op) == 2 ? stack[top--] : number;
            stack[top] = applyOp(op, stack[top], second);
        }
    }
    return stack[0];
}

inline double valueOf(const Program& program, Vec3d x, double time) {
    return valueOf(program.data(), program.size(), x, time);
}

}  // namespace gyro
