#include "sim/bench/modmul/chains.hpp"

#include <fmt/format.h>

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

/// `start` combined with `operand` so many times, by repeated doubling.
template <typename T, typename Combine>
T repeated(T start, T operand, int times, Combine combine) {
    for (; times > 0; times /= 2, operand = combine(operand, operand)) {
        if (times % 2 == 1) start = combine(start, operand);
    }
    return start;
}

Residue<> expectedOf(const ChainKind& kind, const ChainStart& start) {
    const auto& [value, operand] = start;
    if (kind.link == Link::Multiply) return repeated(value.x, operand.x, kind.links, std::multiplies());
    if (kind.link == Link::AddAffine) return repeated(value, operand, kind.links, std::plus()).affine().x;
    if (kind.link == Link::AddJacobian)
        return repeated(value.affine(), operand.affine(), kind.links, std::plus()).x;
    Residue<> x = value.x;
    for (int link = 0; link < kind.links; ++link)
        x = (kind.link == Link::InvertByPower ? invertByBranches(x) : invertByPower(x)) + operand.x;
    return x;
}

}  // namespace

std::string toHex(const Residue<>& number) {
    return fmt::format("{:016x}{:016x}{:016x}{:016x}", number.limbs[3], number.limbs[2], number.limbs[1],
                       number.limbs[0]);
}

std::vector<ChainStart> chainStarts(std::size_t count) {
    const AffinePoint<> generator = curveGenerator();
    const AffinePoint<> stride = repeated(generator, generator, 1 << 20, std::plus());
    std::vector<ChainStart> starts;
    for (AffinePoint<> point = stride; starts.size() < count; point = point + stride)
        starts.push_back({JacobianPoint<>::of(point), JacobianPoint<>::of(generator)});
    return starts;
}

Chains::Chains(Device& device, ChainKind kind, std::span<const ChainStart> starts, std::size_t count)
    : device_(device), kind_(kind), starts_(device, starts), results_(device, count) {
    results_.zero();
}

void Chains::run(std::size_t count, int threads) {
    const ChainArguments arguments{starts_.data(), starts_.size(), kind_.links, results_.data()};
    const auto launch = [&](const auto& body) { forEachInBlocks(device_, count, threads, body); };
    switch (kind_.link) {
        case Link::Multiply:
            if (!kind_.stores) return launch(RunChain<Link::Multiply, InRegisters, false>{arguments});
            if (kind_.inLocalMemory) return launch(RunChain<Link::Multiply, InLocalMemory>{arguments});
            return launch(RunChain<Link::Multiply>{arguments});
        case Link::InvertByBranches: return launch(RunChain<Link::InvertByBranches>{arguments});
        case Link::InvertByPower: return launch(RunChain<Link::InvertByPower>{arguments});
        case Link::AddAffine: return launch(RunChain<Link::AddAffine>{arguments});
        case Link::AddJacobian:
            if (kind_.inLocalMemory) return launch(RunChain<Link::AddJacobian, InLocalMemory>{arguments});
            return launch(RunChain<Link::AddJacobian>{arguments});
    }
}

Residue<> Chains::resultOf(std::size_t chain) const {
    return kind_.link == Link::AddJacobian ? valueOf(chain).affine().x : valueOf(chain).x;
}

bool Chains::isRight(std::size_t chain) const {
    return resultOf(chain) == expectedOf(kind_, starts_.read(chain % starts_.size(), 1).front());
}

}  // namespace gyro
