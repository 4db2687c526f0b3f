#include "sim/io/csv.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "sim/base/text.hpp"

namespace gyro {

std::string csvText(std::string_view text) {
    const bool isFormula = text.find_first_of("=+-@\t\r") == 0;
    return fmt::format("\"{}{}\"", isFormula ? "'" : "", replaceAll(text, "\"", "\"\""));
}

std::string csvTable(const CsvColumns& columns) {
    std::string text = fmt::format("{}\n", fmt::join(std::views::keys(columns), ","));
    for (std::size_t row = 0; row < columns.front().second.size(); ++row) {
        for (const auto& [name, values] : columns) text += fmt::format("{},", values.at(row));
        text.back() = '\n';
    }
    return text;
}

std::string csvRow(std::initializer_list<double> values) {
    return fmt::format("{}\n", fmt::join(values.begin(), values.end(), ","));
}

}  // namespace gyro
