#include "sim/base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

namespace gyro {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string_view lastName(std::string_view key) {
    return key.substr(key.rfind('.') + 1);
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view unquote(std::string_view text) {
    text = trim(text);
    const bool isQuoted =
        text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return isQuoted ? text.substr(1, text.size() - 2) : text;
}

std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    bool insideQuotes = false;
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') insideQuotes = !insideQuotes;
        if (insideQuotes) continue;
        if (text[i] == '[') ++depth;
        if (text[i] == ']') --depth;
        if (text[i] == separator && depth <= 0) {
            parts.push_back(text.substr(start, i - start));
            start = i + 1;
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    lines.push_back(text);
    return lines;
}

std::optional<double> parseNumber(std::string_view text) {
    using fast_float::chars_format;
    const fast_float::parse_options options(chars_format::general | chars_format::allow_leading_plus);
    std::string plain = replaceAll(trim(text), "\u2212", "-");  // The typographic minus.
    std::ranges::replace_if(plain, [](char letter) { return letter == 'd' || letter == 'D'; }, 'e');

    double value = 0;
    const char* end = plain.data() + plain.size();
    const auto result = fast_float::from_chars_advanced(plain.c_str(), end, value, options);
    if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
    return value;
}

std::string formatCount(std::int64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatCount(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(std::size_t bytes) {
    auto size = static_cast<double>(bytes);
    for (const char* symbol : {"B", "KiB", "MiB", "GiB", "TiB"}) {
        if (size < 999.5) return fmt::format("{:.3g} {}", size, symbol);
        size /= 1024;
    }
    return fmt::format("{:.3g} PiB", size);
}

std::string inQuotes(std::string_view text) {
    std::size_t shown = std::min<std::size_t>(text.size(), 60);
    while (shown > 0 && shown < text.size() && (text[shown] & 0xC0) == 0x80)
        --shown;  // Inside a UTF-8 letter.
    std::string result(text.substr(0, shown));
    std::ranges::replace_if(result, [](unsigned char letter) { return letter < ' '; }, '?');
    return fmt::format("\"{}{}\"", result, shown < text.size() ? "..." : "");
}

std::string shellWord(std::string_view text) {
    const auto isPlain = [](unsigned char letter) {
        return (letter < 128 && std::isalnum(letter) != 0) ||
               std::string_view("_-+=.,/:").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
    return "'" + replaceAll(text, "'", R"('\'')") + "'";
}

std::string suggest(std::string_view word, std::span<const std::string> candidates) {
    const std::string wanted = lowerCase(word.substr(0, 100));
    const std::string* nearest = nullptr;
    std::size_t min = std::min<std::size_t>(4, lastName(wanted).size() / 3 + 2);
    for (const std::string& candidate : candidates) {
        // The right name in the wrong table is as near as two slips.
        const std::size_t distance = std::min(editDistance(wanted, lowerCase(candidate)),
                                              editDistance(lastName(wanted), lastName(candidate)) + 2);
        if (distance < min) {
            min = distance;
            nearest = &candidate;
        }
    }
    return nearest != nullptr ? fmt::format(" Did you mean \"{}\"?", *nearest) : "";
}

}  // namespace gyro
