#include "sim/schema/program.hpp"

#include <algorithm>
#include <bit>

namespace gyro {

bool readsAnyOf(const Program& program, std::initializer_list<int> slots) {
    return std::ranges::any_of(program, [&](const Instruction& next) {
        return std::ranges::count(slots, next.a) + std::ranges::count(slots, next.b) > 0;
    });
}

bool usesAnyOf(const Program& program, std::initializer_list<Op> ops) {
    return std::ranges::find_first_of(program, ops, {}, &Instruction::op) != program.end();
}

/// Products and a root are many times quicker than a power.
ProgramBuilder::Operand ProgramBuilder::power(Operand base, double exponent) {
    if (exponent != std::floor(exponent)) return power(apply(Op::Sqrt, base, {}), 2 * exponent);
    if (exponent == 1) return base;
    return exponent == 2 ? apply(Op::Multiply, base, base) : apply(Op::WholePower, base, {{}, exponent});
}

ProgramBuilder::Operand ProgramBuilder::apply(Op op, Operand a, Operand b) {
    if (!a.node && !b.node) return {{}, applyOp(op, a.number, b.number)};
    const auto isWholeUpTo = [](double value, double most) {
        return std::fabs(value) <= most && value == std::floor(value);
    };
    // Step control would take a high power of a root, such as that of x^2.5, for a steep rise at zero.
    if (op == Op::Power && !b.node &&
        (isWholeUpTo(b.number, 64) || (isWholeUpTo(2 * b.number, 8) && b.number < 2)))
        return power(a, b.number);
    // Quotients with one power below them then share one division, and their bounds are much closer.
    if (op == Op::Divide && b.node) {
        const Node below = nodes_[*b.node];
        if (below.op == Op::WholePower ||
            (below.op == Op::Power && !below.b && isWholeUpTo(2 * below.number, 8)))
            return apply(Op::Multiply, a, power({below.a}, -below.number));
    }

    const double number = a.node ? b.number : a.number;
    const auto [place, isNew] =
        seen_.try_emplace({op, a.node, b.node, std::bit_cast<std::uint64_t>(number)}, nodes_.size());
    if (shares_ && !isNew) return {place->second};
    nodes_.push_back({op, a.node, b.node, number});
    return {nodes_.size() - 1};
}

std::optional<Program> ProgramBuilder::programFor(std::span<const Operand> results) const {
    std::vector<Node> nodes = nodes_;
    std::vector<std::optional<std::uint8_t>> slots(nodes.size());
    for (std::uint8_t variable = 0; variable < kFirstResult; ++variable) slots[variable] = variable;
    std::uint8_t firstSpare = kFirstResult;
    for (const Operand& result : results) {
        if (result.node && !slots[*result.node]) {
            slots[*result.node] = firstSpare++;
        } else {
            nodes.push_back({Op::Copy, result.node, {}, result.number});
            slots.emplace_back(firstSpare++);
        }
    }

    // A spare slot is free again once the last instruction that needs its value has read it.
    std::vector<std::size_t> lastReader(nodes.size());
    const auto isNeeded = [&](std::size_t node) { return slots[node] || lastReader[node] > 0; };
    for (std::size_t i = nodes.size(); i-- > 0;) {
        for (const std::optional<std::size_t> operand : {nodes[i].a, nodes[i].b}) {
            if (operand && isNeeded(i)) lastReader[*operand] = std::max(lastReader[*operand], i);
        }
    }
    std::vector<std::size_t> heldUntil(kMaxSlots);
    const auto slotOf = [&](std::optional<std::size_t> node) {
        return node ? slots[*node].value_or(0) : Instruction::kNumber;
    };
    Program program;
    for (std::size_t i = kFirstResult; i < nodes.size(); ++i) {
        if (!isNeeded(i)) continue;
        if (!slots[i]) {
            const auto spare = std::find_if(heldUntil.begin() + firstSpare, heldUntil.end(),
                                            [i](std::size_t until) { return until <= i; });
            if (spare == heldUntil.end()) return std::nullopt;
            *spare = lastReader[i];
            slots[i] = static_cast<std::uint8_t>(spare - heldUntil.begin());
        }
        program.push_back({nodes[i].op, slotOf(i), slotOf(nodes[i].a), slotOf(nodes[i].b), nodes[i].number});
    }
    return program;
}

}  // namespace gyro
