#pragma once

#include <toml++/toml.h>
#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace gyro {

/// Refuses text that is not TOML, with its line in `source`.
inline toml::table parseToml(std::string_view text, const std::string& source) {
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
