#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gyro {

using Words = std::vector<std::string>;

std::string_view trim(std::string_view text);

/// Trims, and takes off one pair of single or double quotes.
std::string_view unquote(std::string_view text);

std::string lowerCase(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// Splits at each `separator` that is outside double quotes and square brackets.
std::vector<std::string_view> split(std::string_view text, char separator);

std::vector<std::string_view> splitLines(std::string_view text);

/// The whole of `text` as a number in any locale, Fortran's 1.5D3 included. It may be NaN or infinite.
std::optional<double> parseNumber(std::string_view text);

/// 1234567 as "1,234,567".
std::string formatCount(std::int64_t count);

/// "1 mode", "14,336 modes".
std::string formatCount(std::int64_t count, std::string_view noun);

/// "1.5 GiB".
std::string formatBytes(std::size_t bytes);

/// `text` in quotes for a message, shortened and with control characters hidden.
std::string inQuotes(std::string_view text);

/// `text` as one word for a POSIX shell.
std::string shellWord(std::string_view text);

/// ` Did you mean "modes"?` for the candidate nearest to `word`; empty if none is near.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

}  // namespace gyro
