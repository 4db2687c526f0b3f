#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

namespace gyro {

/// The chosen columns of a CSV file.
class NumberTable {
public:
    explicit NumberTable(std::size_t columns) : columns_(columns) {}

    std::size_t rows() const { return values_.size() / columns_; }
    std::span<const double> row(std::size_t index) const {
        return std::span(values_).subspan(index * columns_, columns_);
    }
    void append(double value) { values_.push_back(value); }

private:
    std::size_t columns_;
    std::vector<double> values_;
};

/// Reads the named columns, in the order asked for, as people and spreadsheets save them: any column
/// order and letter case, commas, semicolons, tabs or spaces, decimal commas, quotes, titles, comments
/// and blank rows. A file with no header must have exactly these columns. Every value is finite.
NumberTable readCsv(const std::filesystem::path& path, std::initializer_list<std::string_view> columns);

/// A cell that every reader takes for text. What a spreadsheet would run as a formula gets an apostrophe in
/// front.
std::string csvText(std::string_view text);

/// Named columns of one length.
using CsvColumns = std::vector<std::pair<std::string, std::vector<double>>>;
std::string csvTable(const CsvColumns& columns);

/// One line that keeps every digit.
std::string csvRow(std::initializer_list<double> values);

}  // namespace gyro
