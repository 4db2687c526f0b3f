#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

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

/// A column that is asked for. A unit in its header must be one of this kind, and the values come out in SI
/// units.
struct ColumnName {
    // NOLINTNEXTLINE(google-explicit-constructor): most columns are just a name.
    ColumnName(const char* text, Unit kind = Unit::None, bool isPerUnit = false)
        : name(text), unit(kind), isInverse(isPerUnit) {}

    std::string_view name;
    Unit unit;
    bool isInverse;  ///< As a wave number is of a length.
};

/// Reads the named columns, in the order asked for, from a NumPy file or from text as people and programs
/// save it; docs/scenes.md says what that allows. Every value is finite. A guess gets a warning, or without
/// `warnings` a refusal.
NumberTable readNumberTable(const std::filesystem::path& path, const std::vector<ColumnName>& columns,
                            Words* warnings = nullptr);

/// The same for text that has been read. Complaints start with `file`.
NumberTable parseNumberTable(std::string_view text, const std::string& file,
                             const std::vector<ColumnName>& columns, Words* warnings = nullptr);

inline constexpr std::size_t kMaxTableTextBytes = std::size_t{4} << 30;

}  // namespace gyro
