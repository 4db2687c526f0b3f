#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/bench/launch_targets.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/compute/kernel_facts.hpp"

namespace gyro {
namespace {

/// The block size at which the knee is sought, and the work that a CPU's thread takes in place of a block.
constexpr int kKneeThreads = 128, kCpuShare = 256;

/// Time counts as flat while it is within this of a single block's.
constexpr double kFlat = 1.25;

class LaunchSweep {
public:
    LaunchSweep(const BenchRun& run, const char* kernel)
        : run_(run),
          kernel_(kernel),
          processors_(processorsOf(run.device)),
          device_(run.isOnGpu() ? run.device : ownCpu_),
          target_(makeLaunchTarget(device_, kernel)) {}

    void sweep() {
        if (run_.isOnGpu()) {
            sweepGpu();
        } else {
            sweepCpu();
        }
        reportKnee();
    }

private:
    void sweepGpu() {
        const int all = processors_;
        const std::set counts{1,           all / 4 + 1, all / 2 + 1, all,     all + 1, 2 * all,
                              2 * all + 1, 3 * all,     4 * all,     6 * all, 8 * all};
        for (int threads = kWarp, max = kWarp; threads <= max; threads *= 2) {
            for (const int blocks : counts) {
                // The largest take about 2.3 kB a thread.
                if (2500.0 * blocks * threads < static_cast<double>(device_.availableBytes()))
                    measure(blocks, threads);
            }
            max = factsOfLastKernel(device_, threads).value_or(KernelFacts{}).maxThreads;
        }
    }

    /// Threads of the CPU stand for blocks, up to three for each core.
    void sweepCpu() {
        const int all = processors_;
        for (const int threads :
             std::set{1, 2, all / 4 + 1, all / 2 + 1, all, all + 1, 2 * all, 2 * all + 1, 3 * all}) {
            ownCpu_.configure({.threads = threads});
            measure(threads, 1);
        }
    }

    void measure(int blocks, int threads) {
        run_.device.throwIfInterrupted();
        const bool onGpu = run_.isOnGpu();
        const LaunchTrial trial = target_->measure(blocks, onGpu ? threads : kCpuShare,
                                                   (run_.quick ? 0.002 : 0.01) * (onGpu ? 1 : 10));
        BenchRow row{"launch",
                     onGpu ? fmt::format("{} <<<{},{}>>>", kernel_, blocks, threads)
                           : fmt::format("{} {}", kernel_, formatCount(blocks, "thread")),
                     device_.name(),
                     trial.timing.seconds,
                     trial.items / trial.timing.seconds,
                     target_->unit(),
                     {},
                     trial.correct,
                     {},
                     trial.timing.spread,
                     "",
                     {{"kernel", kernel_},
                      {"blocks", static_cast<double>(blocks)},
                      {"threads", static_cast<double>(threads)},
                      {"processors", static_cast<double>(processors_)}}};
        addKernelFacts(row, device_, threads);
        const double waves = blocks / (processors_ * std::max(1.0, row.number("resident_blocks")));
        row.details["waves"] = waves;
        row.note +=
            fmt::format("{}{:.2g} waves", onGpu ? ", limited by " + row.text("limit") + ", " : "", waves);
        if (threads == (onGpu ? kKneeThreads : 1)) staircase_.push_back(row);
        run_.sink(row);
    }

    void reportKnee() const {
        if (staircase_.empty()) return;
        const auto firstSlow = std::ranges::find_if(
            staircase_, [&](const BenchRow& row) { return row.seconds > kFlat * staircase_[0].seconds; });
        BenchRow knee = *std::prev(firstSlow);
        knee.note = fmt::format("time is flat up to {}{}", knee.variant.substr(kernel_.size() + 1),
                                firstSlow == staircase_.end() ? " at least" : "");
        knee.variant = kernel_ + " knee";
        knee.rate = knee.number("blocks") * knee.number("threads");
        knee.unit = "threads";
        if (run_.isOnGpu())
            knee.details["warps_each"] =
                std::ceil(knee.number("blocks") / processors_) * kKneeThreads / kWarp;
        run_.sink(knee);
    }

    const BenchRun& run_;
    std::string kernel_;
    int processors_;
    CpuDevice ownCpu_{run_.isOnGpu() ? 1 : processors_};  ///< Its threads change, and the caller's must not.
    Device& device_;
    std::unique_ptr<LaunchTarget> target_;
    std::vector<BenchRow> staircase_;
};

}  // namespace

void benchLaunch(const BenchRun& run) {
    for (const char* kernel : kLaunchKernels) {
        if (run.wants(kernel)) LaunchSweep(run, kernel).sweep();
    }
}

}  // namespace gyro
