#include "sim/bench/bench_row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/stopwatch.hpp"
#include "sim/core/text.hpp"
#include "sim/core/units.hpp"

namespace gyro {
namespace {

constexpr std::string_view kLineFormat = "{:<28} {:>9} {:>6} {:>9} {:<15} {:>7} {:>8} {:<7} {}";

template <typename T>
nlohmann::ordered_json orNull(const std::optional<T>& value) {
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

template <typename... Cells>
std::string lineOf(const Cells&... cells) {
    return std::string(trim(fmt::format(kLineFormat, cells...))) + "\n";
}

}  // namespace

Timing timeRepeatedly(Device& device, const std::function<void()>& work, double budgetSeconds) {
    constexpr double kSteadySpread = 0.03;
    const auto once = [&] {
        device.throwIfInterrupted();
        const Stopwatch watch;
        work();
        device.finish();
        return watch.seconds();
    };
    once();
    std::vector<double> times;
    const Stopwatch total;
    for (int round = 1; round <= 3 && (round == 1 || medianOf(times).spread > kSteadySpread); ++round) {
        while (times.size() < 3 || total.seconds() < round * budgetSeconds) times.push_back(once());
    }
    return medianOf(std::move(times));
}

Timing medianOf(std::vector<double> times) {
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    return {median, (times[times.size() * 3 / 4] - times[times.size() / 4]) / median};
}

std::string toJson(std::span<const BenchRow> rows) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const BenchRow& row : rows) {
        list.push_back({{"bench", row.bench},
                        {"variant", row.variant},
                        {"device", row.device},
                        {"seconds", row.seconds},
                        {"rate", row.rate},
                        {"unit", row.unit},
                        {"ceiling", orNull(row.ceiling)},
                        {"correct", orNull(row.correct)},
                        {"error", orNull(row.error)},
                        {"spread", orNull(row.spread)},
                        {"note", row.note}});
    }
    return list.dump(2) + "\n";
}

std::string tableHeader() {
    return lineOf("variant", "time", "spread", "rate", "", "ceiling", "error", "correct", "");
}

std::string tableLine(const BenchRow& row) {
    return lineOf(row.variant, formatQuantity(row.seconds, Unit::Second),
                  row.spread ? fmt::format("{:.1f}%", 100 * *row.spread) : "",
                  fmt::format("{:.{}g}", row.rate, row.rate < 1e5 ? 5 : 3), row.unit,
                  row.ceiling ? fmt::format("{:.1f}%", 100 * row.rate / *row.ceiling) : "",
                  row.error ? fmt::format("{:.1e}", *row.error) : "",
                  row.correct ? (*row.correct ? "yes" : "NO") : "", row.note);
}

}  // namespace gyro
