#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gyro {

/// The header of a NumPy file (format 1.0). `descr` is the dtype as Python text, such as "'<f8'" or
/// "[('id', '<i8')]". Its length does not depend on the first side, so it can be rewritten when that is
/// known.
std::string npyHeader(std::string_view descr, const std::vector<std::size_t>& shape);

/// Streams the numbers out of a NumPy file of floats, integers or flags, in either byte order.
class NpyReader {
public:
    /// Refuses a file that is no such array, or that is shorter than its header says.
    explicit NpyReader(const std::filesystem::path& path);

    const std::vector<std::size_t>& shape() const { return shape_; }
    /// "(3, 4, 5)".
    std::string shapeText() const;
    std::size_t count() const { return count_; }
    /// Whether the first index runs fastest.
    bool isFortranOrder() const { return fortranOrder_; }

    /// The next values, in the file's order.
    void read(std::span<double> values);

private:
    void parseHeader(std::string_view header);

    std::string name_;
    std::ifstream file_;
    std::vector<std::size_t> shape_;
    std::size_t count_ = 1, itemBytes_ = 0;
    double (*decode_)(const char*) = nullptr;
    bool fortranOrder_ = false, bigEndian_ = false;
};

}  // namespace gyro
