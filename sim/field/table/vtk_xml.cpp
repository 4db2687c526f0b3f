// VTK's XML format for images. An array may be gigabytes of text inside one element, and appended bytes are
// no XML at all, so the tags are scanned here and not by a library that would hold the whole document.

#include <limits>
#include <map>
#include <sstream>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/field/table/vtk_arrays.hpp"
#include "sim/io/decoders.hpp"

namespace gyro {
namespace {

struct XmlTag {
    std::string name;
    std::map<std::string, std::string> attributes;
    std::streampos content;

    std::string operator()(const std::string& attribute, const std::string& fallback = "") const {
        return attributes.contains(attribute) ? attributes.at(attribute) : fallback;
    }
};

/// What stands between the next < and its >. Empty at the file's end.
std::string nextTagText(std::istream& file) {
    constexpr std::size_t kLongestTag = 1 << 16;
    std::string text;
    char quote = 0;
    file.ignore(std::numeric_limits<std::streamsize>::max(), '<');
    for (char next = 0; text.size() < kLongestTag && file.get(next); text.push_back(next)) {
        const bool isComment = text.starts_with("!--");
        if (next == '>' && (isComment ? text.ends_with("--") : quote == 0)) return text;
        if ((next == '"' || next == '\'') && (quote == 0 || quote == next)) quote = quote == 0 ? next : '\0';
    }
    return "";
}

/// Its name is empty at the file's end.
XmlTag nextTag(std::istream& file) {
    const std::string text = nextTagText(file);
    std::size_t place = std::min(text.find_first_of(" \t\r\n"), text.size());
    XmlTag tag{text.substr(0, place), {}, file.tellg()};
    for (std::size_t open = 0; (open = text.find_first_of("\"'", place)) != std::string::npos;) {
        const std::size_t close = std::min(text.find(text[open], open + 1), text.size());
        const std::string before = text.substr(place, open - place);
        tag.attributes[std::string(trim(std::string_view(before).substr(0, before.find('='))))] =
            text.substr(open + 1, close - open - 1);
        place = close + 1;
    }
    return tag;
}

/// The tags that matter.
struct ImageDocument {
    XmlTag root, image, appended;
    std::vector<std::pair<XmlTag, bool>> arrays;  ///< Each with whether it belongs to the cells.
    int pieces = 0;
    bool isWhole = false;

    explicit ImageDocument(std::istream& file) {
        std::string section;
        for (XmlTag tag = nextTag(file); !tag.name.empty(); tag = nextTag(file)) {
            if (tag.name == "VTKFile") root = tag;
            if (tag.name == "ImageData") image = tag;
            if (tag.name == "Piece") ++pieces;
            if (tag.name == "/ImageData") isWhole = true;
            if (tag.name == "PointData" || tag.name == "CellData" || tag.name == "FieldData")
                section = tag.name;
            if (tag.name == "DataArray" && section != "FieldData")
                arrays.emplace_back(tag, section == "CellData");
            if (tag.name != "AppendedData") continue;
            appended = tag;
            appended.content = file.ignore(1024, '_').tellg();
            break;
        }
        file.clear();
    }
};

GridHeader headerOf(const XmlTag& image, bool ofCells) {
    const auto numbersOf = [](const std::string& text, std::size_t count) {
        std::istringstream words(text);
        std::vector<double> numbers(count);
        TextNumbers(words).read(numbers);
        return numbers;
    };
    const std::vector<double> turn =
        atPlace("Direction", [&] { return numbersOf(image("Direction", "1 0 0 0 1 0 0 0 1"), 9); });
    if (turn != std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1})
        throw InputError("its axes are turned by a Direction, and a table's lie along x, y and z.");
    const std::vector<double> extent =
        atPlace("WholeExtent", [&] { return numbersOf(image("WholeExtent"), 6); });
    const Vec3d first{extent[0], extent[2], extent[4]};
    const Vec3d spacing = threeNumbers(image("Spacing", "1 1 1"), "Spacing");
    return vtkHeader(Vec3d{extent[1] + 1, extent[3] + 1, extent[5] + 1} - first,
                     threeNumbers(image("Origin", "0 0 0"), "Origin") + scaled(first, spacing), spacing,
                     ofCells);
}

/// `type` is such as Float32 or UInt64.
NumberFormat formatOf(const std::string& type, const XmlTag& root) {
    const std::size_t digits = std::min(type.find_first_of("123456789"), type.size());
    const std::string code =
        fmt::format("{}{}", lowerCase(type.substr(0, 1)), parseNumber(type.substr(digits)).value_or(0) / 8);
    return NumberFormat::named(code, root("byte_order") == "BigEndian", type);
}

/// Reads the sizes that come before an array's bytes, and returns those bytes.
ByteSource payloadOf(ByteSource source, const XmlTag& root, double expectedBytes) {
    const auto nextSize = [&, format = formatOf(root("header_type", "UInt32"), root)] {
        double size = 0;
        format.read(source, {&size, 1});
        return size;
    };
    const std::string compressor = root("compressor");
    if (!compressor.empty() && compressor != "vtkZLibDataCompressor")
        throw InputError("it is compressed by {}. Save it with zlib, or uncompressed.", inQuotes(compressor));
    double bytes = nextSize();
    if (!compressor.empty()) {
        const double blocks = bytes;
        const double each = nextSize();
        const double last = nextSize();
        bytes = (blocks - 1) * each + (last > 0 ? last : each);
        for (std::int64_t block = 0; bytes == expectedBytes && static_cast<double>(block) < blocks; ++block)
            nextSize();
    }
    if (bytes != expectedBytes)
        throw InputError("of another shape: its array has {} bytes, and its extent needs {}.", bytes,
                         expectedBytes);
    return compressor.empty() ? source : inflated(source, static_cast<std::uint64_t>(bytes));
}

void openXmlArray(GridFile& grid, std::istream& file, const ImageDocument& document, std::size_t index,
                  double components) {
    const auto& [array, ofCells] = document.arrays[index];
    grid.header = headerOf(document.image, ofCells);
    file.clear();
    file.seekg(array.content);
    if (array("format") == "ascii") return readAsText(grid, file);
    const bool isAppended = array("format") == "appended";
    if (isAppended) {
        const double offset = parseNumber(array("offset")).value_or(-1);
        if (document.appended.name.empty() || !(offset >= 0 && offset < 1e18))
            throw InputError("truncated or damaged: the appended data of {} is missing.",
                             inQuotes(array("Name")));
        file.seekg(document.appended.content + static_cast<std::streamoff>(offset));
    }
    const NumberFormat format = formatOf(array("type"), document.root);
    const bool isRaw = isAppended && document.appended("encoding") == "raw";
    const double bytes = components * static_cast<double>(volumeOf(grid.header.nodes)) *
                         static_cast<double>(format.bytesEach());
    const ByteSource source = payloadOf(isRaw ? bytesFrom(file) : fromBase64(file), document.root, bytes);
    grid.read = [format, source](std::span<double> values) { format.read(source, values); };
}

}  // namespace

void openVtkXml(GridFile& grid, const TableSettings& settings) {
    std::istream& file = *grid.stream;
    const auto shared = std::make_shared<const ImageDocument>(file);
    const ImageDocument& document = *shared;
    if (document.root.name.empty()) throw InputError("it has no VTKFile tag.");
    if (document.root("type") != "ImageData")
        throw InputError("it holds a VTK {}, and a table needs ImageData, as in one .vti file.",
                         inQuotes(document.root("type")));
    if (!document.isWhole) throw InputError("truncated: its ImageData tag is never closed.");
    if (document.pieces != 1) throw InputError("it has {} pieces. Save it as one.", document.pieces);
    std::vector<VtkArray> arrays;
    for (std::size_t i = 0; i < document.arrays.size(); ++i) {
        const XmlTag& tag = document.arrays[i].first;
        const double components = parseNumber(tag("NumberOfComponents", "1")).value_or(0);
        if (components != 1 && components != 3) continue;
        arrays.push_back(
            {tag("Name"), static_cast<int>(components), [&file, shared, i, components](GridFile& opened) {
                 openXmlArray(opened, file, *shared, i, components);
             }});
    }
    openMeantArray(grid, arrays, settings);
}

}  // namespace gyro
