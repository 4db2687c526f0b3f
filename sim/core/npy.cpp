#include "sim/core/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace gyro {
namespace {

static_assert(std::endian::native == std::endian::little, "Records are written as they lie in memory.");

constexpr std::string_view kNpyMagic = "\x93NUMPY";

template <typename T>
double decodeAs(const char* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
}

/// What follows a key of the header's dictionary.
std::string_view afterKey(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    return colon != std::string_view::npos ? trim(header.substr(colon + 1)) : "";
}

}  // namespace

std::string npyHeader(std::string_view descr, const std::vector<std::size_t>& shape) {
    constexpr std::size_t kPreamble = 10;
    constexpr std::size_t kAlignment = 64;
    constexpr std::size_t kMostDigits = 20;
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", descr,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    text.append(kMostDigits - fmt::formatted_size("{}", shape.at(0)), ' ');
    text.append(kAlignment - 1 - (kPreamble + text.size()) % kAlignment, ' ').push_back('\n');

    std::string header = std::string(kNpyMagic).append({'\1', '\0'});
    header.push_back(static_cast<char>(text.size() & 0xFF));
    header.push_back(static_cast<char>(text.size() >> 8));
    return header + text;
}

NpyReader::NpyReader(const std::filesystem::path& path) : name_(path.string()) {
    std::error_code problem;
    const std::uintmax_t fileBytes = std::filesystem::file_size(path, problem);
    if (!problem) file_.open(path, std::ios::binary);
    if (!file_.is_open())
        throw InputError("{}: cannot be read{}.", name_, problem ? ": " + problem.message() : "");

    std::array<char, 8> start{};
    file_.read(start.data(), start.size());
    if (!std::string_view(start.data(), start.size()).starts_with(kNpyMagic))
        throw InputError("{}: not a .npy file. Write it with numpy.save.", name_);
    std::uint32_t headerBytes = 0;
    file_.read(reinterpret_cast<char*>(&headerBytes), start[6] == 1 ? 2 : 4);
    std::string header(std::min<std::uint32_t>(headerBytes, 1 << 16), ' ');
    file_.read(header.data(), std::ssize(header));
    if (!file_ || header.size() != headerBytes)
        throw InputError("{}: its header is cut short or damaged.", name_);
    atPlace(name_, [&] { parseHeader(header); });

    const std::uintmax_t dataBytes = fileBytes - static_cast<std::uintmax_t>(file_.tellg());
    if (dataBytes / itemBytes_ < count_) {
        throw InputError("{}: truncated: the shape {} needs {} bytes of data, and there are {}.", name_,
                         shapeText(), count_ * itemBytes_, dataBytes);
    }
}

void NpyReader::parseHeader(std::string_view header) {
    static const std::map<std::string_view, double (*)(const char*)> decoders{
        {"f4", decodeAs<float>},         {"f8", decodeAs<double>},        {"b1", decodeAs<std::uint8_t>},
        {"i1", decodeAs<std::int8_t>},   {"i2", decodeAs<std::int16_t>},  {"i4", decodeAs<std::int32_t>},
        {"i8", decodeAs<std::int64_t>},  {"u1", decodeAs<std::uint8_t>},  {"u2", decodeAs<std::uint16_t>},
        {"u4", decodeAs<std::uint32_t>}, {"u8", decodeAs<std::uint64_t>},
    };
    const std::string_view descr = afterKey(header, "descr");
    const std::string_view type = unquote(descr.substr(0, descr.find_first_of(",}")));
    if (type.size() != 3 || !decoders.contains(type.substr(1)))
        throw InputError("holds the type {}. Save it as float32 or float64.", inQuotes(type));
    decode_ = decoders.at(type.substr(1));
    itemBytes_ = static_cast<std::size_t>(type[2] - '0');
    bigEndian_ = type[0] == '>';
    fortranOrder_ = afterKey(header, "fortran_order").starts_with("True");

    const std::string_view shape = afterKey(header, "shape");
    if (!shape.starts_with('(')) throw InputError("its header gives no shape.");
    for (const std::string_view side : split(shape.substr(1, shape.find(')') - 1), ',')) {
        if (trim(side).empty()) continue;
        const double size = parseNumber(side).value_or(-1);
        const bool possible =
            size >= 0 && size == std::floor(size) && size * std::max(1.0, static_cast<double>(count_)) < 1e17;
        if (!possible) throw InputError("its header gives the impossible side {}.", inQuotes(trim(side)));
        count_ *= shape_.emplace_back(static_cast<std::size_t>(size));
    }
}

std::string NpyReader::shapeText() const {
    return fmt::format("({})", fmt::join(shape_, ", "));
}

void NpyReader::read(std::span<double> values) {
    std::vector<char> bytes(values.size() * itemBytes_);
    if (!file_.read(bytes.data(), std::ssize(bytes))) throw InputError("{}: reading it failed.", name_);
    for (std::size_t i = 0; i < values.size(); ++i) {
        char* item = &bytes[i * itemBytes_];
        if (bigEndian_) std::reverse(item, item + itemBytes_);
        values[i] = decode_(item);
    }
}

}  // namespace gyro
