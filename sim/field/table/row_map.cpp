// Field maps as solvers export them: a row of x, y, z and the three components for each node of a regular
// grid, in any order.

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "sim/base/error.hpp"
#include "sim/field/table/grid_file.hpp"
#include "sim/io/files.hpp"
#include "sim/io/number_table.hpp"

namespace gyro {
namespace {

Words wordsOf(std::string_view line) {
    std::istringstream stream(replaceAll(replaceAll(line, ",", " "), ";", " "));
    return {std::istream_iterator<std::string>(stream), {}};
}

bool isNumber(const std::string& word) {
    return parseNumber(word).has_value();
}

/// Opera lists its columns one to a line, as "4 BX [TESLA]", down to a line with a 0.
std::string headerOfOpera(std::span<const std::string_view> lines, std::size_t& used) {
    static const std::map<std::string, std::string> units{
        {"[metre]", "m"}, {"[meter]", "m"}, {"[m]", "m"},      {"[cm]", "cm"},
        {"[mm]", "mm"},   {"[tesla]", "T"}, {"[t]", "T"},      {"[gauss]", "G"},
        {"[g]", "G"},     {"[v/m]", "V/m"}, {"[v/cm]", "V/cm"}};
    std::string header;
    for (used = 1; used < lines.size(); ++used) {
        Words words = wordsOf(lowerCase(lines[used]));
        words.resize(3);
        if (words[0] == "0") break;
        // A unit that is not known, or not given, is refused if its column is needed.
        header += fmt::format("{}({}) ", words[1], units.contains(words[2]) ? units.at(words[2]) : "unknown");
    }
    ++used;
    return header;
}

/// G4beamline's rows follow a line "data", in mm, tesla and MV/m.
std::string headerOfG4beamline(std::span<const std::string_view> lines, std::size_t& used) {
    for (used = 0; used < lines.size() && trim(lines[used]) != "data"; ++used) {
        for (const std::string& word : lines[used].starts_with('#') ? Words{} : wordsOf(lines[used])) {
            const bool scales =
                (word.starts_with("norm") || word.starts_with("current=") || word.starts_with("gradient=")) &&
                parseNumber(word.substr(word.find('=') + 1)) != 1;
            if (scales || word.starts_with("extend") || word == "cylinder")
                throw InputError(
                    "G4beamline's {} is not supported. Export the whole grid, with the field as it is.",
                    inQuotes(word));
        }
    }
    ++used;
    return "x(mm) y(mm) z(mm) bx by bz ex(MV/m) ey(MV/m) ez(MV/m)";
}

/// Puts a plain header in the place of Opera's or G4beamline's, and keeps the lines' numbers.
std::string withPlainHeader(std::string text) {
    const std::vector<std::string_view> lines = splitLines(std::string_view(text).substr(0, 1 << 16));
    const bool isOpera = lines.size() > 2 && lowerCase(trim(lines[1])).starts_with("1 x");
    const bool isG4beamline = std::ranges::any_of(lines, [](std::string_view line) {
        return line.starts_with("grid ") || line.starts_with("cylinder ");
    });
    if (!isOpera && !isG4beamline) return text;
    std::size_t used = 0;
    const std::string header = (isOpera ? headerOfOpera : headerOfG4beamline)(lines, used);
    if (used >= lines.size()) throw InputError("it has no rows after its header.");
    std::string rows = text.substr(static_cast<std::size_t>(lines[used].data() - text.data()));
    std::ranges::replace_if(rows, [](char letter) { return letter == ',' || letter == '\t'; }, ' ');
    return std::string(used - 1, '\n') + header + '\n' + rows;
}

/// Finds the even steps along one axis. The coordinates may have been rounded for printing.
void fitAxis(GridHeader& header, const NumberTable& rows, int axis) {
    std::vector<double> places;
    places.reserve(rows.rows());
    for (std::size_t row = 0; row < rows.rows(); ++row)
        places.push_back(rows.row(row)[static_cast<std::size_t>(axis)]);
    std::ranges::sort(places);
    const double extent = places.back() - places.front();
    double steps = 0;
    for (std::size_t i = 1; i < places.size(); ++i)
        steps += places[i] - places[i - 1] > extent * 1e-6 ? 1 : 0;
    header.nodes[axis] = checkedSides({steps + 1, 1, 1}).x;
    Vec3d origin = header.origin.value_or(Vec3d{});
    Vec3d spacing = header.spacing.value_or(Vec3d{});
    origin[axis] = places.front();
    spacing[axis] = steps > 0 ? extent / steps : 1;
    header.origin = origin;
    header.spacing = spacing;
}

}  // namespace

bool holdsRowsWithCoordinates(std::string_view start, const TableSettings& settings) {
    const std::string lower = lowerCase(start);
    if (lower.find("gridproperties") != std::string::npos) return false;
    for (const std::string_view line : splitLines(lower)) {
        const Words words = wordsOf(line);
        if (words.empty() || trim(line).starts_with('#')) continue;
        // CRPropa's text has only numbers, usually three to a line. Its scene gives `cells`, and so does that
        // of a run's results.
        if (!std::ranges::all_of(words, isNumber))
            return !isNumber(words[0]) || lower.find(" x") != std::string::npos;
        if (words.size() <= 4 && lower.find("1 x") == std::string::npos) return false;
        if (!settings.cells || words.size() <= 4) return true;
        std::ifstream file(settings.file);
        const auto lines = std::count(std::istreambuf_iterator<char>(file), {}, '\n');
        return static_cast<double>(lines + 1) >= settings.cells->x * settings.cells->y * settings.cells->z;
    }
    return false;
}

void openRowMap(GridFile& grid, const TableSettings& settings) {
    const bool isElectric = settings.quantity == TableQuantity::Electric;
    const Unit unit = isElectric ? Unit::VoltPerMetre : Unit::Tesla;
    const NumberTable rows = parseNumberTable(
        withPlainHeader(readTextFile(settings.file, kMaxTableTextBytes)), "as rows of coordinates and values",
        {{"x", Unit::Metre},
         {"y", Unit::Metre},
         {"z", Unit::Metre},
         {isElectric ? "ex" : "bx", unit},
         {isElectric ? "ey" : "by", unit},
         {isElectric ? "ez" : "bz", unit}});
    if (rows.rows() == 0) throw InputError("it has no rows after its header.");

    GridHeader& header = grid.header;
    header.outside = Outside::Zero;
    for (int axis = 0; axis < 3; ++axis) fitAxis(header, rows, axis);
    const Vec3d origin = header.origin.value_or(Vec3d{});
    const Vec3d nodesPerMetre = reciprocal(header.spacing.value_or(Vec3d{}));
    const Vec3d sides = vecCast<double>(header.nodes);
    if (sides.x * sides.y * sides.z != static_cast<double>(rows.rows())) {
        throw InputError(
            "its {} do not fill a grid: they have {} values of x, {} of y and {} of z. Export the field on a "
            "regular grid.",
            formatCount(static_cast<std::int64_t>(rows.rows()), "row"), sides.x, sides.y, sides.z);
    }

    const auto values = std::make_shared<std::vector<double>>(3 * rows.rows(), NAN);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
        const std::span<const double> row = rows.row(i);
        const Vec3d place = scaled(Vec3d{row[0], row[1], row[2]} - origin, nodesPerMetre);
        const Vec3d node{std::round(place.x), std::round(place.y), std::round(place.z)};
        const auto first = 3 * static_cast<std::size_t>((node.x * sides.y + node.y) * sides.z + node.z);
        if (length(place - node) > 0.02 || !std::isnan(values->at(first)))
            throw InputError("the point ({} m, {} m, {} m) is off an evenly spaced grid, or comes twice.",
                             row[0], row[1], row[2]);
        std::ranges::copy(row.subspan(3), &values->at(first));
    }
    grid.read = [values, done = std::size_t{0}](std::span<double> next) mutable {
        std::copy_n(&values->at(done), next.size(), next.begin());
        done += next.size();
    };
}

}  // namespace gyro
