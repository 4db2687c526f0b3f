#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

namespace gyro {

/// A cell that every reader takes for text. What a spreadsheet would run as a formula gets an apostrophe in
/// front.
std::string csvText(std::string_view text);

/// Named columns of one length.
using CsvColumns = std::vector<std::pair<std::string, std::vector<double>>>;
std::string csvTable(const CsvColumns& columns);

/// One line that keeps every digit.
std::string csvRow(std::initializer_list<double> values);

}  // namespace gyro
