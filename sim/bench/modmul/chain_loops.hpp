#pragma once

#include "sim/bench/modmul/curve.hpp"

namespace gyro {

/// One link of a chain, in which each result needs the one before. A link takes a value and an operand, each
/// held as a point; the first three use x alone.
enum class Link : std::uint8_t {
    Multiply,          ///< value × operand
    InvertByBranches,  ///< 1/value + operand
    InvertByPower,
    AddAffine,  ///< value + operand
    AddJacobian,
};

struct ChainStart {
    JacobianPoint<> value, operand;
};

/// Thread i runs the chain of start i modulo `startCount`.
struct ChainArguments {
    const ChainStart* starts;
    std::size_t startCount;
    int links;
    JacobianPoint<>* results;
};

/// With `Stores` off nothing depends on the loop, and the compiler removes it.
template <Link Kind, typename Home = InRegisters, bool Stores = true>
struct RunChain {
    ChainArguments chains;

    [[gnu::flatten]] GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const ChainStart& start = chains.starts[i % chains.startCount];
        JacobianPoint<Home> value = start.value.movedTo<Home>();
        const JacobianPoint<Home> operand = start.operand.movedTo<Home>();
        GYRO_KEEP_ROLLED
        for (int link = 0; link < chains.links; ++link) {
            if constexpr (Kind == Link::Multiply) value.x = value.x * operand.x;
            if constexpr (Kind == Link::InvertByBranches) value.x = invertByBranches(value.x) + operand.x;
            if constexpr (Kind == Link::InvertByPower) value.x = invertByPower(value.x) + operand.x;
            if constexpr (Kind == Link::AddJacobian) value = value + operand;
            if constexpr (Kind == Link::AddAffine)
                value = JacobianPoint<Home>::of(AffinePoint<Home>{value.x, value.y} +
                                                AffinePoint<Home>{operand.x, operand.y});
        }
        if constexpr (Stores) chains.results[i] = value.template movedTo<InRegisters>();
    }
};

}  // namespace gyro
