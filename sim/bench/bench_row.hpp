#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gyro {

struct Timing {
    double seconds = 0;  ///< The median.
    double spread = 0;   ///< The range of the middle half, over the median.
};

Timing medianOf(std::vector<double> times);

/// Warms up once, then repeats `work` at least three times and for at least `budgetSeconds`.
/// `work` must wait for its own result.
Timing timeRepeatedly(const std::function<void()>& work, double budgetSeconds);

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
