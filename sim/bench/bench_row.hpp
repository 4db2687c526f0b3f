#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "sim/core/device.hpp"

namespace gyro {

struct Timing {
    double seconds = 0;  ///< The median.
    double spread = 0;   ///< The range of the middle half, over the median.
};

Timing medianOf(std::vector<double> times);

/// Warms up once, and then repeats `work` at least three times and for at least `budgetSeconds`. While the
/// times are not steady it goes on, for up to three times as long. The device's interrupt can cancel it.
Timing timeRepeatedly(Device& device, const std::function<void()>& work, double budgetSeconds);

/// One measurement. docs/commands.md describes the fields.
struct BenchRow {
    std::string bench, variant, device;
    double seconds = 0, rate = 0;
    std::string unit;
    std::optional<double> ceiling;
    std::optional<bool> correct;
    std::optional<double> error, spread;
    std::string note;
};

using RowSink = std::function<void(const BenchRow&)>;

std::string toJson(std::span<const BenchRow> rows);

/// A table for people, printed a row at a time as they are measured.
std::string tableHeader();
std::string tableLine(const BenchRow& row);

}  // namespace gyro
