#pragma once

#include <span>
#include <string>

#include "sim/bench/modmul/chain_loops.hpp"
#include "sim/compute/buffer.hpp"

namespace gyro {

/// 64 digits.
std::string toHex(const Residue<>& number);

struct ChainKind {
    Link link = Link::Multiply;
    int links = 1;
    bool inLocalMemory = false;  ///< Only for Multiply and AddJacobian.
    bool stores = true;          ///< Off only for Multiply.
};

/// `count` different points of the curve, each with the same operand.
std::vector<ChainStart> chainStarts(std::size_t count);

/// Independent chains on a device, one for each thread.
class Chains {
public:
    Chains(Device& device, ChainKind kind, std::span<const ChainStart> starts, std::size_t count);

    /// Runs the first `count`, with so many threads in each block of a GPU.
    void run(std::size_t count, int threads = 128);

    /// As the chain left it.
    JacobianPoint<> valueOf(std::size_t chain) const { return results_.read(chain, 1).front(); }

    /// The number that a chain ends on: for a point, its affine x.
    Residue<> resultOf(std::size_t chain) const;

    /// Whether that agrees with the host, which gets there by another method.
    bool isRight(std::size_t chain) const;

private:
    Device& device_;
    ChainKind kind_;
    Buffer<ChainStart> starts_;
    Buffer<JacobianPoint<>> results_;
};

}  // namespace gyro
