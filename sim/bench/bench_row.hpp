#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace gyro {

/// One measurement. docs/commands.md describes the fields.
struct BenchRow {
    using Detail = std::variant<double, std::string>;

    std::string bench, variant, device;
    double seconds = 0, rate = 0;
    std::string unit;
    std::optional<double> ceiling;
    std::optional<bool> correct;
    std::optional<double> error, spread;
    std::string note;
    std::map<std::string, Detail> details = {};  ///< Further fields, which depend on the benchmark.

    bool operator==(const BenchRow&) const = default;

    /// A detail, or 0 or nothing where the row lacks it.
    double number(const std::string& detail) const;
    std::string text(const std::string& detail) const;
};

using RowSink = std::function<void(const BenchRow&)>;

/// Null if there is none.
const BenchRow* findRow(std::span<const BenchRow> rows, std::string_view bench, std::string_view variant);

std::string toJson(std::span<const BenchRow> rows);
std::string toCsv(std::span<const BenchRow> rows);

/// Reads what toJson() wrote, and refuses anything else with the row and the field.
std::vector<BenchRow> rowsFromJson(std::string_view text);

/// A table for people, printed a row at a time as they are measured.
std::string tableHeader();
std::string tableLine(const BenchRow& row);

}  // namespace gyro
