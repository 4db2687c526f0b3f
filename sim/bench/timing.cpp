#include "sim/bench/timing.hpp"

#include <algorithm>
#include <vector>

#include "sim/base/stopwatch.hpp"

namespace gyro {
namespace {

Timing medianOf(std::vector<double> times) {
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    return {median, (times[times.size() * 3 / 4] - times[times.size() / 4]) / median};
}

}  // namespace

Timing repeatUntilSteady(Device& device, const std::function<double()>& timed, double budgetSeconds) {
    constexpr double kSteadySpread = 0.03;
    const auto once = [&] {
        device.throwIfInterrupted();
        return timed();
    };
    once();
    std::vector<double> times;
    const Stopwatch total;
    for (int round = 1; round <= 3 && (round == 1 || medianOf(times).spread > kSteadySpread); ++round) {
        while (times.size() < 3 || total.seconds() < round * budgetSeconds) times.push_back(once());
    }
    return medianOf(std::move(times));
}

Timing timeRepeatedly(Device& device, const std::function<void()>& work, double budgetSeconds) {
    const auto timed = [&] {
        const Stopwatch watch;
        work();
        device.finish();
        return watch.seconds();
    };
    return repeatUntilSteady(device, timed, budgetSeconds);
}

}  // namespace gyro
