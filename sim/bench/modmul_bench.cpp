#include <fmt/format.h>

#include <array>
#include <cmath>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/bench/modmul/chains.hpp"
#include "sim/compute/counter.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/compute/kernel_facts.hpp"

namespace gyro {
namespace {

constexpr int kChainBlock = 128;

struct ChainWork {
    const char* name;
    const char* unit;
    ChainKind kind;
    bool sameStarts = false;  ///< Every thread has the same numbers, so no warp diverges.
};

/// Each chain takes a GPU's thread some milliseconds. A full GPU runs one wave of them, so that no card,
/// however small, is busy for long with one launch.
constexpr auto kChainWorks = std::to_array<ChainWork>({
    {"multiply", "multiplications/s", {Link::Multiply, 8192}},
    {"local multiply", "multiplications/s", {Link::Multiply, 2048, true}},
    {"unstored multiply", "multiplications/s", {Link::Multiply, 8192, false, false}},
    {"binary inverse", "inverses/s", {Link::InvertByBranches, 16}},
    {"uniform inverse", "inverses/s", {Link::InvertByBranches, 16}, true},
    {"power inverse", "inverses/s", {Link::InvertByPower, 16}},
    {"affine add", "additions/s", {Link::AddAffine, 16}},
    {"jacobian add", "additions/s", {Link::AddJacobian, 128}},
    {"local jacobian", "additions/s", {Link::AddJacobian, 128, true}},
});

class ModmulBench {
public:
    explicit ModmulBench(const BenchRun& run)
        : run_(run),
          budget_(run.quick ? 0.01 : 0.1),
          oneCore_(1),
          allCores_(run.isOnGpu() ? 0 : processorsOf(run.device)) {}

    void measure(const ChainWork& work) {
        const bool onlyOnGpu = work.sameStarts || work.kind.inLocalMemory;
        if (onlyOnGpu && !run_.isOnGpu()) return;
        const bool isHeadline = &work == kChainWorks.data();
        double oneCore = 0;
        double allCores = 0;
        if (!onlyOnGpu) oneCore = report(timeChains(oneCore_, work, "1 cpu thread", 1));
        if (isHeadline) measureGmp(work);
        if (run_.isOnGpu() && !work.sameStarts) report(timeChains(run_.device, work, "1 gpu thread", 1));
        if (!onlyOnGpu && work.kind.stores)
            allCores = report(timeChains(allCores_, work, "all cores",
                                         32 * static_cast<std::size_t>(processorsOf(allCores_))));
        if (!run_.isOnGpu()) return;
        report(timeChains(run_.device, work, "full gpu", threadsThatFill(work)));
        if (!isHeadline) return;
        findOvertaking(work, "1 cpu thread", oneCore);
        findOvertaking(work, "all cores", allCores);
    }

private:
    double report(const BenchRow& row) const {
        run_.sink(row);
        return row.rate;
    }

    std::size_t threadsThatFill(const ChainWork& work) const {
        Chains(run_.device, {work.kind.link, 0, work.kind.inLocalMemory, work.kind.stores}, starts_, 1)
            .run(1);
        const int blocks =
            factsOfLastKernel(run_.device, kChainBlock).value_or(KernelFacts{}).residentBlocks *
            processorsOf(run_.device);
        return static_cast<std::size_t>(blocks) * kChainBlock;
    }

    BenchRow timeChains(Device& device, const ChainWork& work, const std::string& where,
                        std::size_t count) const {
        run_.device.throwIfInterrupted();
        Chains chains(device, work.kind, std::span(starts_).first(work.sameStarts ? 1 : starts_.size()),
                      count);
        const Timing timing = timeRepeatedly(device, [&] { chains.run(count, kChainBlock); }, budget_);
        const std::string result = work.kind.stores ? toHex(chains.resultOf(0)) : "none";
        BenchRow row{
            "modmul",
            fmt::format("{}, {}", work.name, where),
            device.name(),
            timing.seconds,
            static_cast<double>(count) * work.kind.links / timing.seconds,
            work.unit,
            {},
            {},
            {},
            timing.spread,
            work.kind.stores ? result : "the result is never stored, so the compiler removed the work",
            {{"threads",
              static_cast<double>(device.backend() == Backend::Cuda
                                      ? count
                                      : lesser(count, static_cast<std::size_t>(processorsOf(device))))},
             {"links", static_cast<double>(work.kind.links)},
             {"result", result}}};
        if (work.kind.stores)
            row.correct = chains.isRight(0) && chains.isRight(count / 2) && chains.isRight(count - 1);
        addKernelFacts(row, device, kChainBlock);
        return row;
    }

    /// The fewest GPU threads that together are faster than `rate`, by bisection.
    void findOvertaking(const ChainWork& work, const std::string& rival, double rate) const {
        std::size_t slower = 0;
        std::size_t faster = threadsThatFill(work);
        Chains chains(run_.device, work.kind, starts_, faster);
        const auto timeOf = [&](std::size_t count) {
            return timeRepeatedly(run_.device, [&] { chains.run(count, kChainBlock); }, 0);
        };
        const auto overtakes = [&](std::size_t count) {
            return static_cast<double>(count) * work.kind.links / timeOf(count).seconds > rate;
        };
        const bool ever = overtakes(faster);
        while (ever && faster - slower > 1) {
            const auto middle = std::max(
                slower + 1, static_cast<std::size_t>(std::sqrt(static_cast<double>(slower * faster))));
            (overtakes(middle) ? faster : slower) = middle;
        }
        const Timing timing = timeOf(faster);
        run_.sink({"modmul",
                   fmt::format("{}, to overtake {}", work.name, rival),
                   run_.device.name(),
                   timing.seconds,
                   ever ? static_cast<double>(faster) : 0,
                   "threads",
                   {},
                   chains.isRight(faster - 1),
                   {},
                   timing.spread,
                   ever ? "the fewest GPU threads that are faster together" : "this GPU never does"});
    }

    /// The same chain by GMP's product and remainder, if that library is installed.
    void measureGmp(const ChainWork& work) {
        using Limb = std::uint64_t;
        void (*multiply)(Limb*, const Limb*, const Limb*, long) = nullptr;
        void (*divide)(Limb*, Limb*, long, const Limb*, long, const Limb*, long) = nullptr;
        void* gmp = platform::openLibrary({"libgmp.so.10"});
        BenchRow row{"modmul",
                     fmt::format("{}, gmp", work.name),
                     oneCore_.name(),
                     0,
                     0,
                     work.unit,
                     {},
                     {},
                     {},
                     {},
                     "GMP is not installed"};
        if (!platform::bindSymbol(multiply, gmp, "__gmpn_mul_n") ||
            !platform::bindSymbol(divide, gmp, "__gmpn_tdiv_qr"))
            return run_.sink(row);

        const Residue<> modulus = Residue<>::modulus();
        Residue<> x;
        const auto chain = [&] {
            x = starts_[0].value.x;
            std::array<Limb, 8> product{};
            std::array<Limb, 5> quotient{};
            for (int link = 0; link < work.kind.links; ++link) {
                multiply(product.data(), x.limbs, starts_[0].operand.x.limbs, 4);
                divide(quotient.data(), x.limbs, 0, product.data(), 8, modulus.limbs, 4);
            }
        };
        const Timing timing = timeRepeatedly(oneCore_, chain, budget_);
        Chains ours(oneCore_, work.kind, starts_, 1);
        ours.run(1);
        row.seconds = timing.seconds;
        row.rate = work.kind.links / timing.seconds;
        row.correct = x == ours.resultOf(0);
        row.spread = timing.spread;
        row.details = {{"threads", 1.0}, {"result", row.note = toHex(x)}};
        run_.sink(row);
    }

    const BenchRun& run_;
    double budget_;
    CpuDevice oneCore_, allCores_;
    std::vector<ChainStart> starts_ = chainStarts(256);
};

}  // namespace

void benchModmul(const BenchRun& run) {
    ModmulBench bench(run);
    for (const ChainWork& work : kChainWorks) {
        if (run.wants(work.name)) bench.measure(work);
    }
}

}  // namespace gyro
