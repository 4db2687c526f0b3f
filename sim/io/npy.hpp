#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/io/numbers.hpp"

namespace gyro {

/// The header of a NumPy file (format 1.0). `descr` is the dtype as Python text, such as "'<f8'" or
/// "[('id', '<i8')]". Its length does not depend on the first side, so it can be rewritten when that is
/// known.
std::string npyHeader(std::string_view descr, const std::vector<std::size_t>& shape);

/// An array of floats, integers or flags, in either byte order.
struct NpyArray {
    std::vector<std::size_t> shape;
    std::size_t count = 1;
    bool fortranOrder = false;  ///< The first index runs fastest.
    NumberFormat format;

    /// "(3, 4, 5)".
    std::string shapeText() const;
};

/// Leaves `file` at the first number. Refuses a file that is no such array, or is shorter than its header
/// says.
NpyArray readNpyHeader(std::istream& file);

/// The named fields of a structured array, or the columns of a plain one that has just as many, row after
/// row.
std::vector<double> readNpyColumns(const std::filesystem::path& path,
                                   std::span<const std::string_view> names);

/// Streams the numbers out of a NumPy file. Its complaints name the file.
class NpyReader {
public:
    explicit NpyReader(const std::filesystem::path& path);

    const NpyArray& array() const { return array_; }

    /// The next values, in the file's order.
    void read(std::span<double> values);

private:
    std::string name_;
    std::ifstream file_;
    NpyArray array_;
};

}  // namespace gyro
