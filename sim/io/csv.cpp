#include "sim/io/csv.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

using Names = std::span<const std::string_view>;
using Cells = std::vector<std::string_view>;

/// No number or product of the simulation overflows below this.
constexpr double kLargestValue = 1e50;
constexpr std::size_t kMaxCsvBytes = std::size_t{4} << 30;
constexpr std::string_view kSeparators = ";\t, ";

struct Line {
    std::string_view text;
    std::size_t number;
};

struct Layout {
    char separator = ',';
    std::size_t width = 0;
    std::vector<std::size_t> cellOf;  ///< For each wanted column.
    std::size_t firstRow = 0;
};

std::vector<Line> linesWithContent(std::string_view text) {
    std::vector<Line> lines;
    std::size_t number = 0;
    for (const std::string_view line : splitLines(text)) {
        ++number;
        if (line.find_first_not_of(";\t, \"") != std::string_view::npos) lines.push_back({line, number});
    }
    return lines;
}

/// "#N/A", "#REF!" and their kin are broken rows, not comments.
bool isSpreadsheetError(std::string_view line) {
    const std::string_view cell = line.substr(0, line.find_first_of(kSeparators));
    return cell == "#N/A" || cell == "#NAME?" || cell.ends_with('!');
}

bool isComment(const Line& line) {
    return !isSpreadsheetError(trim(line.text)) && trim(line.text).starts_with('#');
}

Cells cellsOf(std::string_view line, char separator) {
    Cells cells = split(line, separator);
    for (std::string_view& cell : cells) cell = trim(unquote(cell));
    if (separator == ' ') std::erase(cells, "");
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::optional<double> numberIn(std::string_view cell) {
    return cell.find(',') == std::string_view::npos ? parseNumber(cell)
                                                    : parseNumber(replaceAll(cell, ",", "."));
}

/// The layout, if `line` is a header that names every column. NumPy writes its header as a comment.
std::optional<Layout> headerLayout(std::string_view line, char separator, Names names) {
    const std::string header = lowerCase(trim(line).starts_with('#') ? trim(line).substr(1) : line);
    const Cells cells = cellsOf(header, separator);
    Layout layout{separator, cells.size(), {}, 0};
    for (const std::string_view name : names) {
        const auto found = std::ranges::find(cells, name);
        if (found == cells.end()) return std::nullopt;
        if (std::ranges::count(cells, name) > 1) throw InputError("two columns are named \"{}\".", name);
        layout.cellOf.push_back(static_cast<std::size_t>(found - cells.begin()));
    }
    return layout;
}

/// A file with no header starts with its numbers.
Layout bareLayout(const std::vector<Line>& lines, Names names) {
    const auto first = std::ranges::find_if_not(lines, isComment);
    if (first == lines.end()) throw InputError("is empty. It needs the columns {}.", fmt::join(names, ","));
    for (const char separator : kSeparators) {
        const Cells cells = cellsOf(first->text, separator);
        if (cells.size() == names.size() &&
            std::ranges::all_of(cells, [](auto cell) { return numberIn(cell).has_value(); })) {
            Layout layout{separator, names.size(), std::vector<std::size_t>(names.size()), 0};
            std::iota(layout.cellOf.begin(), layout.cellOf.end(), 0);
            return layout;
        }
    }
    throw InputError("no header names the columns {} (in SI units), and line {} is not {} numbers: {}.",
                     fmt::join(names, ","), first->number, names.size(), inQuotes(first->text));
}

Layout findLayout(const std::vector<Line>& lines, Names names) {
    constexpr std::size_t kMaxTitleLines = 200;
    for (std::size_t i = 0; i < std::min(lines.size(), kMaxTitleLines); ++i) {
        for (const char separator : kSeparators) {
            if (std::optional<Layout> layout = headerLayout(lines[i].text, separator, names)) {
                layout->firstRow = i + 1;
                return *layout;
            }
        }
        // Numbers above a header are data, which taking that header would drop.
        const auto isData = [&](char separator) {
            const Cells cells = cellsOf(lines[i].text, separator);
            return cells.size() >= names.size() && numberIn(cells.front()) && numberIn(cells.back());
        };
        if (std::ranges::any_of(kSeparators, isData)) break;
    }
    return bareLayout(lines, names);
}

/// Tells decimal commas from commas that group thousands, by the whole file.
class CommaCheck {
public:
    void see(std::string_view cell, std::size_t line) {
        const std::size_t comma = cell.find(',');
        if (comma == std::string_view::npos) {
            sawPoint_ = sawPoint_ || cell.find('.') != std::string_view::npos;
            return;
        }
        const bool couldGroup = cell.size() - comma == 4 && comma <= 4 &&
                                std::fabs(numberIn(cell).value_or(0)) >= 1 &&
                                cell.find_first_of("eEdD") == std::string_view::npos;
        sawDecimalComma_ = sawDecimalComma_ || !couldGroup;
        if (couldGroup && doubtful_.text.empty()) doubtful_ = {cell, line};
    }

    void conclude(const std::string& file) const {
        if (doubtful_.text.empty() || (sawDecimalComma_ && !sawPoint_)) return;
        throw InputError(
            "{}:{}: the comma in {} could mark decimals or thousands. Save the numbers with a decimal "
            "point and no grouping.",
            file, doubtful_.number, inQuotes(doubtful_.text));
    }

private:
    Line doubtful_{};
    bool sawDecimalComma_ = false, sawPoint_ = false;
};

}  // namespace

NumberTable readCsv(const std::filesystem::path& path, std::initializer_list<std::string_view> columns) {
    const std::string file = path.string();
    const std::string text = readTextFile(path, kMaxCsvBytes);
    const std::vector<Line> lines = linesWithContent(text);
    const Names names(columns.begin(), columns.size());
    const Layout layout = atPlace(file, [&] { return findLayout(lines, names); });

    NumberTable table(names.size());
    CommaCheck commas;
    for (const Line& line : lines | std::views::drop(layout.firstRow)) {
        if (isComment(line)) continue;
        const Cells cells = cellsOf(line.text, layout.separator);
        if (cells.size() > layout.width || cells.size() <= std::ranges::max(layout.cellOf)) {
            throw InputError("{}:{}: has {}, and the table has {}.", file, line.number,
                             formatCount(std::ssize(cells), "value"),
                             formatCount(static_cast<std::int64_t>(layout.width), "column"));
        }
        for (std::size_t column = 0; column < names.size(); ++column) {
            const std::string_view cell = cells[layout.cellOf[column]];
            const double value = numberIn(cell).value_or(NAN);
            if (!std::isfinite(value) || std::fabs(value) > kLargestValue) {
                throw InputError("{}:{}: {} in column {} is {}.", file, line.number, inQuotes(cell),
                                 names[column], std::isfinite(value) ? "too large" : "not a finite number");
            }
            commas.see(cell, line.number);
            table.append(value);
        }
    }
    commas.conclude(file);
    return table;
}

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
