// VTK's older format, for STRUCTURED_POINTS: keywords in text, and numbers in text or big-endian.

#include <iterator>
#include <map>
#include <sstream>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/field/table/vtk_arrays.hpp"

namespace gyro {
namespace {

class LegacyScanner {
public:
    struct Array {
        std::string name;
        int components;
        std::streampos start;
        NumberFormat format;
        bool ofCells;
        double tuples;
    };

    explicit LegacyScanner(std::istream& file) : file_(file) {
        if (!lowerCase(headerLine(file)).starts_with("# vtk"))
            throw InputError("it does not begin as a VTK file does.");
        headerLine(file);  // Its title.
        while (file) take(headerLine(file));
        file.clear();
    }

    bool isBinary = false;
    Vec3d first, points, origin, spacing{1, 1, 1};
    std::vector<Array> arrays;

private:
    void take(const std::string& line) {
        std::istringstream stream(line);
        std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
        if (words.empty()) return;
        const std::string_view rest = trim(line).substr(words[0].size());
        words.resize(7);
        const std::string keyword = lowerCase(words[0]);
        const auto number = [&](std::size_t i) { return parseNumber(words[i]).value_or(1); };

        if (arraysInField_ > 0 && parseNumber(words[2]) && !words[3].empty() && !parseNumber(words[3])) {
            --arraysInField_;
            return passArray(words[0], words[3], number(1), number(2));
        }
        if (keyword == "dataset" && lowerCase(words[1]) != "structured_points")
            throw InputError("it holds a {}, and a table needs STRUCTURED_POINTS.", inQuotes(words[1]));
        isBinary = isBinary || keyword == "binary";
        if (keyword == "dimensions") points = threeNumbers(rest, words[0]);
        if (keyword == "extent") {
            first = {number(1), number(3), number(5)};
            points = Vec3d{number(2) + 1, number(4) + 1, number(6) + 1} - first;
        }
        if (keyword == "origin") origin = threeNumbers(rest, words[0]);
        if (keyword == "spacing" || keyword == "aspect_ratio") spacing = threeNumbers(rest, words[0]);
        if (keyword == "field") arraysInField_ = number(2);
        if (keyword == "point_data" || keyword == "cell_data") {
            ofCells_ = keyword == "cell_data";
            tuples_ = number(1);
        }
        if (keyword == "scalars") {
            headerLine(file_);  // Its LOOKUP_TABLE.
            passArray(words[1], words[2], number(3), tuples_);
        }
        if (keyword == "vectors" || keyword == "normals") passArray(words[1], words[2], 3, tuples_);
        if (keyword == "tensors") passArray(words[1], words[2], 9, tuples_);
    }

    /// Numbers in text need no skipping, as no line of them is a keyword.
    void passArray(const std::string& name, const std::string& type, double components, double tuples) {
        static const std::map<std::string, std::string_view> codes{
            {"float", "f4"},         {"double", "f8"},         {"char", "i1"},      {"unsigned_char", "u1"},
            {"short", "i2"},         {"unsigned_short", "u2"}, {"int", "i4"},       {"unsigned_int", "u4"},
            {"long", "i8"},          {"vtktypeint64", "i8"},   {"vtkidtype", "i4"}, {"signed_char", "i1"},
            {"unsigned_long", "u8"}, {"vtktypeuint64", "u8"}};
        if (!codes.contains(lowerCase(type))) return;
        const NumberFormat format = NumberFormat::named(codes.at(lowerCase(type)), true);
        if ((components == 1 || components == 3) && tuples == tuples_)
            arrays.push_back({replaceAll(name, "%20", " "), static_cast<int>(components), file_.tellg(),
                              format, ofCells_, tuples});
        const double bytes = components * tuples * static_cast<double>(format.bytesEach());
        if (!isBinary) return;
        if (!(bytes >= 0 && bytes <= static_cast<double>(bytesLeftIn(file_))))
            throw InputError("truncated: it ends inside the array {}.", inQuotes(name));
        file_.seekg(static_cast<std::streamoff>(bytes), std::ios::cur);
    }

    std::istream& file_;
    bool ofCells_ = false;
    double tuples_ = 0, arraysInField_ = 0;
};

void openLegacyArray(GridFile& grid, std::istream& file, const LegacyScanner& scanned,
                     const LegacyScanner::Array& array) {
    grid.header = vtkHeader(scanned.points, scanned.origin + scaled(scanned.first, scanned.spacing),
                            scanned.spacing, array.ofCells);
    if (array.tuples != static_cast<double>(volumeOf(grid.header.nodes)))
        throw InputError("of another shape: its array has {} vectors, and its DIMENSIONS need {}.",
                         array.tuples, volumeOf(grid.header.nodes));
    file.clear();
    file.seekg(array.start);
    if (!scanned.isBinary) return readAsText(grid, file);
    grid.read = [format = array.format, source = bytesFrom(file)](std::span<double> values) {
        format.read(source, values);
    };
}

}  // namespace

void openVtkLegacy(GridFile& grid, const TableSettings& settings) {
    std::istream& file = *grid.stream;
    const auto scanned = std::make_shared<const LegacyScanner>(file);
    std::vector<VtkArray> arrays;
    for (const LegacyScanner::Array& array : scanned->arrays)
        arrays.push_back({array.name, array.components, [&file, scanned, array](GridFile& opened) {
                              openLegacyArray(opened, file, *scanned, array);
                          }});
    openMeantArray(grid, arrays, settings);
    grid.endsWithValues = false;
}

}  // namespace gyro
