#include "sim/io/numbers.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

template <typename T>
void decodeAs(const char* bytes, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        T value{};
        std::memcpy(&value, bytes + i * sizeof value, sizeof value);
        values[i] = static_cast<double>(value);
    }
}

}  // namespace

std::ifstream openForReading(const std::filesystem::path& path) {
    std::error_code problem;
    static_cast<void>(std::filesystem::file_size(path, problem));  // It fails for a folder or a pipe, too.
    std::ifstream file;
    if (!problem) file.open(path, std::ios::binary);
    if (!file.is_open()) throw InputError("cannot be read{}.", problem ? ": " + problem.message() : "");
    return file;
}

std::uint64_t bytesLeftIn(std::istream& file) {
    const std::streampos here = file.tellg();
    const std::streampos end = file.seekg(0, std::ios::end).tellg();
    file.seekg(here);
    return here >= 0 && end > here ? static_cast<std::uint64_t>(end - here) : 0;
}

ByteSource bytesFrom(std::istream& file) {
    return [&file](std::span<char> bytes) {
        return static_cast<std::size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount());
    };
}

NumberFormat NumberFormat::named(std::string_view code, bool bigEndian, std::string_view name) {
    static const std::map<std::string_view, void (*)(const char*, std::span<double>)> decoders{
        {"f4", decodeAs<float>},         {"f8", decodeAs<double>},        {"b1", decodeAs<std::uint8_t>},
        {"i1", decodeAs<std::int8_t>},   {"i2", decodeAs<std::int16_t>},  {"i4", decodeAs<std::int32_t>},
        {"i8", decodeAs<std::int64_t>},  {"u1", decodeAs<std::uint8_t>},  {"u2", decodeAs<std::uint16_t>},
        {"u4", decodeAs<std::uint32_t>}, {"u8", decodeAs<std::uint64_t>},
    };
    if (!decoders.contains(code))
        throw InputError("holds the type {}. Save it as float32 or float64.", inQuotes(name));
    NumberFormat format;
    format.bytesEach_ = static_cast<std::size_t>(code[1] - '0');
    format.decode_ = decoders.at(code);
    format.bigEndian_ = bigEndian;
    return format;
}

void NumberFormat::read(const ByteSource& source, std::span<double> values) const {
    std::vector<char> bytes(values.size() * bytesEach_);
    if (source(bytes) < bytes.size()) throw InputError("truncated: it ends before its last number.");
    for (std::size_t i = 0; bigEndian_ && i < bytes.size(); i += bytesEach_)
        std::reverse(&bytes[i], &bytes[i] + bytesEach_);
    decode_(bytes.data(), values);
}

const std::string& TextNumbers::nextWord() {
    constexpr std::size_t kLongestWord = 400;
    constexpr int kEnd = std::char_traits<char>::eof();
    word_.clear();
    bool hidden = false;
    for (int next = text_.sgetc(); next != kEnd && word_.size() < kLongestWord; next = text_.snextc()) {
        const bool separates = next <= ' ' || next == '#' || next == '<';
        if ((separates && !word_.empty()) || (next == '<' && !hidden)) break;
        hidden = next == '#' || (hidden && next != '\n' && next != '\r');
        if (next == '\n' && line_ > 0) ++line_;
        if (!separates && !hidden) word_.push_back(static_cast<char>(next));
    }
    return word_;
}

void TextNumbers::read(std::span<double> values) {
    for (double& value : values) {
        if (nextWord().empty())
            throw InputError("truncated: it ends after {}.", formatCount(numbersRead_, "number"));
        endsInNumber_ = text_.sgetc() == std::char_traits<char>::eof();
        const std::optional<double> number = parseNumber(word_);
        if (!number) {
            throw InputError(
                "{}{} is not a number. Numbers take a decimal point, with spaces or tabs between.",
                line_ > 0 ? fmt::format("line {}: ", line_) : "", inQuotes(word_));
        }
        value = *number;
        ++numbersRead_;
    }
}

}  // namespace gyro
