#include "sim/field/formula/formula_lanes.hpp"

#include "sim/compute/vector_width.hpp"

namespace gyro {
namespace {

/// One instruction's operands, either of which may be its number.
struct Rows {
    double* to;
    const double *a, *b;
    double number;
    std::size_t count;

    template <typename Body>
    void forLanes(const Body& body) const {
        for (std::size_t first = 0; first < count; first += 8) {
#pragma omp simd
            for (std::size_t lane = first; lane < first + 8; ++lane) body(lane);
        }
    }

    template <Op kOp>
    void apply() const {
        if (a != nullptr && b != nullptr)
            return forLanes([*this](std::size_t lane) { to[lane] = applyOp(kOp, a[lane], b[lane]); });
        if (a != nullptr)
            return forLanes([*this](std::size_t lane) { to[lane] = applyOp(kOp, a[lane], number); });
        if (b != nullptr)
            return forLanes([*this](std::size_t lane) { to[lane] = applyOp(kOp, number, b[lane]); });
        forLanes([*this](std::size_t lane) { to[lane] = number; });
    }

    /// The products of wholePower(), in its order.
    void raise(int exponent) const {
        FormulaLanes::Row base;
        forLanes([&, *this](std::size_t lane) {
            base[lane] = a[lane];
            to[lane] = 1;
        });
        for (int bits = std::abs(exponent); bits > 0; bits /= 2) {
            if (bits % 2 == 1) forLanes([&, *this](std::size_t lane) { to[lane] *= base[lane]; });
            if (bits > 1) forLanes([&](std::size_t lane) { base[lane] *= base[lane]; });
        }
        if (exponent < 0) forLanes([*this](std::size_t lane) { to[lane] = 1 / to[lane]; });
    }

    /// Takes `op` in vectors if it is among `kOps`, and else lane by lane.
    template <Op... kOps>
    void applyAmong(Op op) const {
        if (((op == kOps && (apply<kOps>(), true)) || ...)) return;
        for (std::size_t lane = 0; lane < count; ++lane)
            to[lane] = PlainArithmetic::applyAny(op, a != nullptr ? a[lane] : number,
                                                 b != nullptr ? b[lane] : number);
    }
};

}  // namespace

void FormulaLanes::run(ProgramView program, std::size_t count, int width) {
    const auto rowOf = [this](std::uint8_t slot) {
        return slot != Instruction::kNumber ? slots_[slot].data() : nullptr;
    };
    withWidestVectors(width, [&]<int>() {
        for (const Instruction& next : std::span(program.instructions, program.length)) {
            const Rows rows{slots_[next.to].data(), rowOf(next.a), rowOf(next.b), next.number, count};
            if (next.op == Op::WholePower) {
                rows.raise(static_cast<int>(next.number));
            } else {
                rows.applyAmong<Op::Multiply, Op::Add, Op::Subtract, Op::Divide, Op::Copy, Op::Negate,
                                Op::Sqrt, Op::Abs, Op::Less, Op::Greater>(next.op);
            }
        }
    });
}

}  // namespace gyro
