#pragma once

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/schema/toml_library.hpp"

namespace gyro {

/// The parser limits how deep lists and inline tables go, and not how deep a dotted key does.
inline void checkKeyDepth(std::string_view text, const std::string& source) {
    std::size_t line = 1;
    int dots = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\n') ++line;
        if (text[i] == '\n' || text[i] == ',' || text[i] == '=') dots = 0;
        if (text[i] == '.' && text.substr(i + 1, 1) != "." && ++dots >= kMaxNesting)
            throw InputError("{}:{}: a key is nested more than {} levels deep.", source, line, kMaxNesting);
    }
}

/// Refuses text that is not TOML, with its line in `source`.
inline toml::table parseToml(std::string_view text, const std::string& source) {
    checkKeyDepth(text, source);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::vector<std::string_view> lines = splitLines(text);
        const std::size_t number = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
        throw InputError(
            "{}:{}: {} is not valid TOML: {}. Words and values with units need straight double quotes.",
            source, number, inQuotes(trim(lines[number - 1])),
            replaceAll(error.description(), "Error while", "while"));
    }
}

}  // namespace gyro
