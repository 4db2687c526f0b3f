// Formulas as a list of instructions that work on numbered slots. The first slots hold x, y, z and t, and the
// next ones get the results. What several formulas have in common is computed once.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "sim/base/vec3.hpp"
#include "sim/schema/formula_operations.hpp"

namespace gyro {

inline constexpr int kTimeSlot = 3, kFirstResult = 4, kMaxResults = 6;
/// The values of a formula that wait for their operation at once.
inline constexpr int kMaxWaitingValues = 64;
inline constexpr int kMaxSlots = kFirstResult + kMaxResults + kMaxWaitingValues;

struct Instruction {
    /// In place of a slot, it means `number`. An operation with one operand has it as `b`.
    static constexpr std::uint8_t kNumber = 255;

    Op op = Op::Copy;
    std::uint8_t to = 0, a = kNumber, b = kNumber;
    double number = 0;
};

using Program = std::vector<Instruction>;

/// A program in the memory of either back end.
struct ProgramView {
    const Instruction* instructions = nullptr;
    std::size_t length = 0;

    /// Runs it on values of any kind. `arithmetic` has `of(number)` and `apply(instruction, a, b)`.
    template <typename Value, typename Arithmetic>
    GYRO_HOST_DEVICE void run(Value* slots, Arithmetic&& arithmetic) const {
        for (std::size_t i = 0; i < length; ++i) {
            const Instruction next = instructions[i];
            const Value a = next.a == Instruction::kNumber ? arithmetic.of(next.number) : slots[next.a];
            const Value b = next.b == Instruction::kNumber ? arithmetic.of(next.number) : slots[next.b];
            slots[next.to] = arithmetic.apply(next, a, b);
        }
    }
};

/// `program` is a Program or a Buffer of instructions.
ProgramView viewOf(const auto& program) {
    return {program.data(), program.size()};
}

struct PlainArithmetic {
    GYRO_HOST_DEVICE static double of(double number) { return number; }
    GYRO_SELDOM static double applyAny(Op op, double a, double b) { return applyOp(op, a, b); }

    /// The long functions stay out of line, where they leave a kernel's registers alone.
    GYRO_HOST_DEVICE static double apply(const Instruction& next, double a, double b) {
        switch (next.op) {
            case Op::Add: return a + b;
            case Op::Subtract: return a - b;
            case Op::Multiply: return a * b;
            case Op::Divide: return a / b;
            case Op::Copy: return a;
            case Op::Sqrt: return std::sqrt(a);
            case Op::WholePower: return wholePower(a, static_cast<int>(b));
            default: return applyAny(next.op, a, b);
        }
    }
};

/// The first result of a program.
GYRO_HOST_DEVICE double valueOf(ProgramView program, Vec3d x, double time) {
    double slots[kMaxSlots];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
    for (int axis = 0; axis < 3; ++axis) slots[axis] = x[axis];
    slots[kTimeSlot] = time;
    slots[kFirstResult] = 0;
    program.run(slots, PlainArithmetic{});
    return slots[kFirstResult];
}

inline double valueOf(const Program& program, Vec3d x, double time) {
    return valueOf(viewOf(program), x, time);
}

/// Whether it reads one of the variables in these slots.
bool readsAnyOf(const Program& program, std::initializer_list<int> slots);
bool usesAnyOf(const Program& program, std::initializer_list<Op> ops);

/// Takes operations one by one, and makes a program of them.
class ProgramBuilder {
public:
    struct Operand {
        std::optional<std::size_t> node;  ///< A variable's slot, or what apply() gave. Empty for a number.
        double number = 0;
    };

    /// With `shares`, an operation that was seen before is not repeated.
    explicit ProgramBuilder(bool shares) : shares_(shares), nodes_(kFirstResult) {}

    /// An operation on numbers alone is done here and now.
    Operand apply(Op op, Operand a, Operand b);
    /// Empty if the shared values need more slots than there are.
    std::optional<Program> programFor(std::span<const Operand> results) const;

private:
    struct Node {
        Op op = Op::Copy;
        std::optional<std::size_t> a, b;
        double number = 0;
    };

    Operand power(Operand base, double exponent);

    bool shares_;
    std::vector<Node> nodes_;
    /// The number is kept as its bits, since a NaN has no order.
    std::map<std::tuple<Op, std::optional<std::size_t>, std::optional<std::size_t>, std::uint64_t>,
             std::size_t>
        seen_;
};

}  // namespace gyro
