#include "app/model/measurements.hpp"

#include <algorithm>

#include "app/model/assets.hpp"
#include "sim/base/error.hpp"
#include "sim/io/files.hpp"

namespace gyro {

Measurements::Measurements(const Device& device)
    : isOnGpu_(device.backend() == Backend::Cuda), deviceName_(device.name()) {
    setRecording(asset("assets/recordings/h100.json"));
}

std::uint64_t Measurements::begin(const BenchOrder& order) {
    std::erase_if(live_,
                  [&](const BenchRow& row) { return row.bench == order.name && order.wants(row.variant); });
    running_ = order;
    wasCompleted_ = false;
    return ++number_;
}

void Measurements::abandon() {
    running_.reset();
    ++number_;
}

void Measurements::take(const BenchReport& report) {
    if (report.number != number_) return;
    if (const std::optional<BenchRow>& fresh = report.row) {
        std::erase_if(live_, [&](const BenchRow& row) {
            return row.bench == fresh->bench && row.variant == fresh->variant;
        });
        live_.push_back(*fresh);
        return;
    }
    running_.reset();
    wasCompleted_ = report.problem.empty();
}

void Measurements::setRecording(std::string_view json) {
    recorded_ = rowsFromJson(json);
    std::map<std::string, int> counts;
    for (const BenchRow& row : recorded_) counts[row.device] += row.details.contains("registers") ? 10 : 1;
    recordedDevice_ =
        std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

void Measurements::loadRecording(const std::filesystem::path& file) {
    const std::string json = readTextFile(file);
    atPlace(file.string(), [&] { setRecording(json); });
}

}  // namespace gyro
