#include <fmt/format.h>

#include <numeric>

#include "sim/bench/benches.hpp"
#include "sim/bench/random_loops.hpp"
#include "sim/compute/buffer.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/compute/kernel_facts.hpp"

namespace gyro {
namespace {

template <bool IsPhilox, bool SeedsInLoop>
void timeDraws(const BenchRun& run) {
    constexpr int kThreads = 128;
    const char* generator = IsPhilox ? "philox" : (run.isOnGpu() ? "xorwow" : "twister");
    const std::string variant = fmt::format("{}, seeded {}", generator, SeedsInLoop ? "in the loop" : "once");
    if (!run.wants(variant)) return;

    // EventRng has 256 blocks of four numbers for one event. A slow variant draws few, to keep its launch
    // short.
    const int draws = SeedsInLoop && !IsPhilox ? 8 : 1024;
    const Buffer<double> sums(
        run.device, static_cast<std::size_t>(processorsOf(run.device)) * (run.isOnGpu() ? 4096 : 256));
    const SumDraws<IsPhilox, SeedsInLoop> body{draws, sums.data()};
    const Timing timing = timeRepeatedly(
        run.device, [&] { forEachInBlocks(run.device, sums.size(), kThreads, body); },
        run.quick ? 0.02 : 0.2);

    const std::vector<double> found = sums.read();
    const double all = static_cast<double>(found.size()) * draws;
    const double deviations = (std::reduce(found.begin(), found.end()) / all - 0.5) * std::sqrt(12 * all);
    BenchRow row{"random",
                 variant,
                 run.device.name(),
                 timing.seconds,
                 all / timing.seconds,
                 "numbers/s",
                 {},
                 std::fabs(deviations) < 5,
                 {},
                 timing.spread,
                 fmt::format("{} a thread", draws)};
    addKernelFacts(row, run.device, kThreads);
    run.sink(row);
}

}  // namespace

void benchRandom(const BenchRun& run) {
    timeDraws<true, false>(run);
    timeDraws<true, true>(run);
    timeDraws<false, false>(run);
    timeDraws<false, true>(run);
}

}  // namespace gyro
