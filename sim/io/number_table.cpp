#include "sim/io/number_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "sim/base/error.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

using Names = std::span<const ColumnName>;
using Cells = std::vector<std::string_view>;

/// No number or product of the simulation overflows below this.
constexpr double kLargestValue = 1e50;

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
    std::vector<double> factors{};  ///< To SI units, for each wanted column.
};

/// Where the row that starts `text` ends. A quoted cell may hold line ends.
std::size_t endOfRow(std::string_view text) {
    std::size_t end = std::min(text.find('\n'), text.size());
    if (text.starts_with('#') || text.starts_with('%')) return end;
    for (std::size_t open = text.substr(0, end).find('"'); open != std::string_view::npos;
         open = text.substr(0, end).find('"', open + 1)) {
        if (open > 0 && std::string_view(",;\t").find(text[open - 1]) == std::string_view::npos) continue;
        std::size_t close = text.find('"', open + 1);
        while (close != std::string_view::npos && text.substr(close).starts_with("\"\""))
            close = text.find('"', close + 2);
        if (close == std::string_view::npos) break;
        open = close;
        if (close > end) end = std::min(text.find('\n', close), text.size());
    }
    return end;
}

std::vector<Line> linesWithContent(std::string_view text) {
    std::vector<Line> lines;
    for (std::size_t number = 1; !text.empty();) {
        const std::string_view line = text.substr(0, endOfRow(text));
        if (line.find_first_not_of(";\t, \"") != std::string_view::npos) lines.push_back({line, number});
        number += 1 + static_cast<std::size_t>(std::ranges::count(line, '\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

std::string listOf(Names names) {
    return fmt::format("{}", fmt::join(names | std::views::transform(&ColumnName::name), ","));
}

/// "#N/A", "#REF!" and their kin are broken rows, not comments.
bool isSpreadsheetError(std::string_view line) {
    const std::string_view cell = line.substr(0, line.find_first_of(kSeparators));
    return cell == "#N/A" || cell == "#NAME?" || cell.ends_with('!');
}

bool isComment(const Line& line) {
    return !isSpreadsheetError(trim(line.text)) && trim(line.text).find_first_of("#%") == 0;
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

/// One column's heading, such as "x (mm)", "Bx [T]", "z/cm" or COMSOL's "mf.Bx (T)".
struct Heading {
    std::string name, unit;
};

std::vector<Heading> headingsOf(std::string_view line, char separator) {
    const std::string_view text = trim(line).find_first_of("#%") == 0 ? trim(line).substr(1) : line;
    const std::string bracketed = replaceAll(replaceAll(text, "[", "("), "]", ")");
    std::vector<Heading> headings;
    for (const std::string_view cell : cellsOf(bracketed, separator)) {
        const std::size_t mark = std::min(cell.find_first_of("(/"), cell.size());
        const std::string_view name = trim(cell.substr(0, mark));
        if (!name.empty() || mark == cell.size() || headings.empty())
            headings.push_back({lowerCase(name.substr(name.rfind('.') + 1)), ""});
        if (mark < cell.size())
            headings.back().unit =
                trim(cell.substr(mark + 1, cell.size() - mark - (cell.ends_with(')') ? 2 : 1)));
    }
    return headings;
}

/// What a 1 in a column with this unit stands for.
double factorOf(const ColumnName& column, const std::string& unit) {
    if (unit.empty() || unit == "1" || unit == "-") return 1;
    const std::size_t slash = unit.find('/');
    const bool isPerUnit = unit.starts_with("1/") || unit.starts_with("rad/");
    if (column.unit == Unit::None || column.isInverse != isPerUnit)
        throw InputError("column {} cannot be in {}.", column.name, inQuotes(unit));
    const double size = atPlace(fmt::format("the unit of column {}", column.name), [&] {
        const std::string symbol = unit.substr(isPerUnit ? slash + 1 : 0);
        // Opera writes its headers in capitals.
        const bool isLengthInCapitals = symbol == "M" || symbol == "CM" || symbol == "MM";
        return parseQuantity("1 " + (isLengthInCapitals ? lowerCase(symbol) : symbol), column.unit);
    });
    return isPerUnit ? 1 / size : size;
}

/// The layout, if `line` is a header that names every column. NumPy writes its header as a comment.
std::optional<Layout> headerLayout(std::string_view line, char separator, Names names) {
    const std::vector<Heading> headings = headingsOf(line, separator);
    Layout layout{separator, headings.size(), {}, 0};
    for (const ColumnName& column : names) {
        const auto found = std::ranges::find(headings, column.name, &Heading::name);
        if (found == headings.end()) return std::nullopt;
        if (std::ranges::count(headings, column.name, &Heading::name) > 1)
            throw InputError("two columns are named \"{}\".", column.name);
        layout.cellOf.push_back(static_cast<std::size_t>(found - headings.begin()));
    }
    for (std::size_t i = 0; i < names.size(); ++i)
        layout.factors.push_back(factorOf(names[i], headings[layout.cellOf[i]].unit));
    return layout;
}

/// Whether a comment reads as the names of as many columns as are wanted, and not as a remark.
bool looksLikeHeader(std::string_view comment, Names names) {
    return std::ranges::any_of(kSeparators, [&](char separator) {
        const std::vector<Heading> headings = headingsOf(comment, separator);
        const auto isWanted = [&](const Heading& heading) {
            return std::ranges::count(names, heading.name.substr(0, heading.name.find('_')),
                                      &ColumnName::name) > 0;
        };
        const auto isSymbol = [](const Heading& heading) {
            return (heading.name.size() <= 3 || !heading.unit.empty()) && !parseNumber(heading.name);
        };
        return std::ranges::count_if(headings, isWanted) >= 2 ||
               (headings.size() == names.size() &&
                (std::ranges::any_of(headings, isWanted) || std::ranges::all_of(headings, isSymbol)));
    });
}

/// A file with no header starts with its numbers.
Layout bareLayout(const std::vector<Line>& lines, Names names) {
    const auto first = std::ranges::find_if_not(lines, isComment);
    if (first == lines.end()) throw InputError("is empty. It needs the columns {}.", listOf(names));
    for (const Line& comment : std::span(lines.begin(), first)) {
        if (looksLikeHeader(comment.text, names))
            throw InputError("the header in line {} does not name the columns {}: {}.", comment.number,
                             listOf(names), inQuotes(comment.text));
    }
    for (const char separator : kSeparators) {
        const Cells cells = cellsOf(first->text, separator);
        if (cells.size() == names.size() &&
            std::ranges::all_of(cells, [](auto cell) { return numberIn(cell).has_value(); })) {
            Layout layout{separator, names.size(), std::vector<std::size_t>(names.size()), 0,
                          std::vector<double>(names.size(), 1)};
            std::iota(layout.cellOf.begin(), layout.cellOf.end(), 0);
            return layout;
        }
    }
    throw InputError("no header names the columns {} (in SI units), and line {} is not {} numbers: {}.",
                     listOf(names), first->number, names.size(), inQuotes(first->text));
}

/// pandas heads columns that have no names with 0, 1, 2 and so on, over numbers that all have a point or an
/// exponent.
bool startsWithColumnNumbers(const std::vector<Line>& lines, const Layout& layout) {
    if (layout.firstRow > 0 || lines.size() < 2) return false;
    const auto isReal = [](std::string_view cell) {
        return cell.find_first_of(".,eE") != std::string_view::npos;
    };
    return lines[0].text == fmt::format("{}", fmt::join(layout.cellOf, std::string(1, layout.separator))) &&
           std::ranges::all_of(cellsOf(lines[1].text, layout.separator), isReal);
}

/// COMSOL gives the unit of the coordinates in a comment of its own.
void applyLengthUnit(Layout& layout, const std::vector<Line>& lines, Names names) {
    constexpr std::string_view kLabel = "length unit:";
    for (const Line& line : lines | std::views::take_while(isComment)) {
        const std::size_t place = lowerCase(line.text).find(kLabel);
        if (place == std::string::npos) continue;
        const std::string unit =
            replaceAll(replaceAll(line.text.substr(place + kLabel.size()), ",", ""), "\"", "");
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (names[i].unit == Unit::Metre && !names[i].isInverse && layout.factors[i] == 1)
                layout.factors[i] = factorOf(names[i], std::string(trim(unit)));
        }
    }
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
            return !isComment(lines[i]) && cells.size() >= names.size() && numberIn(cells.front()) &&
                   numberIn(cells.back());
        };
        if (std::ranges::any_of(kSeparators, isData)) break;
    }
    return bareLayout(lines, names);
}

/// Tells a decimal mark from one that groups thousands, by the whole file.
class MarkCheck {
public:
    void see(std::string_view cell, std::size_t line) {
        const std::size_t place = cell.find_first_of(",.");
        if (place == std::string_view::npos) return;
        const bool couldGroup = cell.size() - place == 4 && place <= 4 &&
                                std::fabs(numberIn(cell).value_or(0)) >= 1 &&
                                cell.find_first_of("eEdD") == std::string_view::npos;
        Mark& mark = cell[place] == ',' ? comma_ : point_;
        mark.isDecimal = mark.isDecimal || !couldGroup;
        if (couldGroup && mark.doubtful.text.empty()) mark.doubtful = {cell, line};
    }

    void conclude(const std::string& file) const {
        const auto refuse = [&](const char* name, const Line& doubtful) {
            if (doubtful.text.empty()) return;
            throw InputError(
                "{}:{}: the {} in {} could mark decimals or thousands. Save the numbers with a decimal "
                "point and no grouping.",
                file, doubtful.number, name, inQuotes(doubtful.text));
        };
        if (!comma_.isDecimal || point_.isDecimal) refuse("comma", comma_.doubtful);
        if (comma_.isDecimal) refuse("point", point_.doubtful);
    }

private:
    struct Mark {
        Line doubtful{};
        bool isDecimal = false;
    };

    Mark comma_, point_;
};

}  // namespace

NumberTable readNumberTable(const std::filesystem::path& path, const std::vector<ColumnName>& columns,
                            Words* warnings) {
    if (lowerCase(path.extension().string()) != ".npy")
        return parseNumberTable(readTextFile(path, kMaxTableTextBytes), path.string(), columns, warnings);
    std::vector<std::string_view> names;
    std::ranges::transform(columns, std::back_inserter(names), &ColumnName::name);
    NumberTable table(names.size());
    for (const double value : atPlace(path.string(), [&] { return readNpyColumns(path, names); })) {
        if (!(std::fabs(value) <= kLargestValue))
            throw InputError("{}: row {} holds {}.", path.string(), table.rows(), value);
        table.append(value);
    }
    return table;
}

NumberTable parseNumberTable(std::string_view text, const std::string& file,
                             const std::vector<ColumnName>& columns, Words* warnings) {
    const Names names = columns;
    const std::vector<Line> lines = linesWithContent(text);
    Layout layout = atPlace(file, [&] { return findLayout(lines, names); });
    atPlace(file, [&] { applyLengthUnit(layout, lines, names); });
    if (startsWithColumnNumbers(lines, layout)) {
        if (warnings == nullptr)
            throw InputError("{}: its first line may be a header or a row. Head the columns {}.", file,
                             listOf(names));
        warnings->push_back(
            fmt::format("{}: its first line, {}, is taken for a header. If it is a row, head the columns {}.",
                        file, inQuotes(lines[0].text), listOf(names)));
        layout.firstRow = 1;
    }

    NumberTable table(names.size());
    MarkCheck marks;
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
                                 names[column].name,
                                 std::isfinite(value) ? "too large" : "not a finite number");
            }
            marks.see(cell, line.number);
            table.append(value * layout.factors[column]);
        }
    }
    marks.conclude(file);
    return table;
}

}  // namespace gyro
