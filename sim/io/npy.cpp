#include "sim/io/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

static_assert(std::endian::native == std::endian::little, "Records are written as they lie in memory.");

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// What follows a key of the header's dictionary.
std::string_view afterKey(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    return colon != std::string_view::npos ? trim(header.substr(colon + 1)) : "";
}

std::string readHeaderText(std::istream& file) {
    std::array<char, 8> start{};
    file.read(start.data(), start.size());
    if (!std::string_view(start.data(), start.size()).starts_with(kNpyMagic))
        throw InputError("not a .npy file. Write it with numpy.save.");
    std::uint32_t headerBytes = 0;
    file.read(reinterpret_cast<char*>(&headerBytes), start[6] == 1 ? 2 : 4);
    std::string header(std::min<std::uint32_t>(headerBytes, 1 << 16), ' ');
    file.read(header.data(), std::ssize(header));
    if (!file || header.size() != headerBytes) throw InputError("its header is cut short or damaged.");

    return header;
}

void readShape(NpyArray& array, std::string_view header) {
    const std::string_view shape = afterKey(header, "shape");
    if (!shape.starts_with('(')) throw InputError("its header gives no shape.");
    for (const std::string_view side : split(shape.substr(1, shape.find(')') - 1), ',')) {
        if (trim(side).empty()) continue;
        const double size = parseNumber(side).value_or(-1);
        const bool possible = size >= 0 && size == std::floor(size) &&
                              size * std::max(1.0, static_cast<double>(array.count)) < 1e17;
        if (!possible) throw InputError("its header gives the impossible side {}.", inQuotes(trim(side)));
        array.count *= array.shape.emplace_back(static_cast<std::size_t>(size));
    }
}

/// One field of a structured array.
struct NpyField {
    std::string_view name;
    std::size_t offset;
    NumberFormat format;
};

/// `list` is such as "[('x', '<f8'), ('n', '<i4')]". Tells the bytes of a row through `rowBytes`.
std::vector<NpyField> fieldsOf(std::string_view list, std::size_t& rowBytes) {
    std::vector<NpyField> fields;
    const std::vector<std::string_view> words = split(list.substr(1, list.find(']') - 1), ',');
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
        const std::string_view type = unquote(words[i + 1].substr(0, words[i + 1].find(')')));
        fields.push_back(
            {unquote(words[i].substr(words[i].find('(') + 1)), rowBytes,
             NumberFormat::named(type.substr(type.empty() ? 0 : 1), type.starts_with('>'), type)});
        rowBytes += fields.back().format.bytesEach();
    }
    return fields;
}

std::vector<double> readPlainColumns(std::istream& file, std::size_t columns) {
    const NpyArray array = readNpyHeader(file.seekg(0));
    if (array.shape.size() != 2 || array.shape[1] != columns)
        throw InputError("its shape is {}, and (n, {}) is needed.", array.shapeText(), columns);
    std::vector<double> stored(array.count);
    array.format.read(bytesFrom(file), stored);
    std::vector<double> values = stored;
    for (std::size_t i = 0; array.fortranOrder && i < values.size(); ++i)
        values[i] = stored[i % columns * array.shape[0] + i / columns];
    return values;
}

NpyArray parseNpyHeader(std::string_view header) {
    NpyArray array;
    const std::string_view descr = afterKey(header, "descr");
    const std::string_view type = unquote(descr.substr(0, descr.find_first_of(",}")));
    array.format = NumberFormat::named(type.substr(type.empty() ? 0 : 1), type.starts_with('>'), type);
    array.fortranOrder = afterKey(header, "fortran_order").starts_with("True");

    readShape(array, header);
    return array;
}

}  // namespace

std::string npyHeader(std::string_view descr, const std::vector<std::size_t>& shape) {
    constexpr std::size_t kPreamble = 10;
    constexpr std::size_t kAlignment = 64;
    constexpr std::size_t kMaxDigits = 20;
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", descr,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    text.append(kMaxDigits - fmt::formatted_size("{}", shape.at(0)), ' ');
    text.append(kAlignment - 1 - (kPreamble + text.size()) % kAlignment, ' ').push_back('\n');

    std::string header = std::string(kNpyMagic).append({'\1', '\0'});
    header.push_back(static_cast<char>(text.size() & 0xFF));
    header.push_back(static_cast<char>(text.size() >> 8));
    return header + text;
}

NpyArray readNpyHeader(std::istream& file) {
    const std::string header = readHeaderText(file);
    NpyArray array = parseNpyHeader(header);
    if (const std::uint64_t dataBytes = bytesLeftIn(file);
        dataBytes / array.format.bytesEach() < array.count) {
        throw InputError("truncated: the shape {} needs {} bytes of data, and there are {}.",
                         array.shapeText(), array.count * array.format.bytesEach(), dataBytes);
    }
    return array;
}

std::vector<double> readNpyColumns(const std::filesystem::path& path,
                                   std::span<const std::string_view> names) {
    std::ifstream file = openForReading(path);
    const std::string header = readHeaderText(file);
    if (!afterKey(header, "descr").starts_with('[')) return readPlainColumns(file, names.size());

    std::size_t rowBytes = 0;
    const std::vector<NpyField> fields = fieldsOf(afterKey(header, "descr"), rowBytes);
    std::vector<const NpyField*> wanted;
    for (const std::string_view name : names) {
        const auto found =
            std::ranges::find(fields, name, [](const NpyField& field) { return lowerCase(field.name); });
        if (found == fields.end())
            throw InputError("it has no field {}. It needs {}.", name, fmt::join(names, ","));
        wanted.push_back(&*found);
    }
    NpyArray rows;
    readShape(rows, header);
    if (bytesLeftIn(file) / rowBytes < rows.count)
        throw InputError("truncated: it ends before its last row.");
    std::vector<double> values;
    std::string row(rowBytes, ' ');
    for (std::size_t i = 0; i < rows.count; ++i) {
        file.read(row.data(), std::ssize(row));
        for (const NpyField* field : wanted)
            field->format.read(
                [&](std::span<char> bytes) { return row.copy(bytes.data(), bytes.size(), field->offset); },
                {&values.emplace_back(), 1});
    }
    return values;
}

std::string NpyArray::shapeText() const {
    return fmt::format("({})", fmt::join(shape, ", "));
}

NpyReader::NpyReader(const std::filesystem::path& path) : name_(path.string()) {
    atPlace(name_, [&] {
        file_ = openForReading(path);
        array_ = readNpyHeader(file_);
    });
}

void NpyReader::read(std::span<double> values) {
    atPlace(name_, [&] { array_.format.read(bytesFrom(file_), values); });
}

}  // namespace gyro
