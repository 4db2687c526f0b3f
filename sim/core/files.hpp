#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gyro {

std::string readFile(const std::filesystem::path& path);

/// A UTF-8 file that a person may have saved: without its byte-order mark, and with plain line ends.
std::string readTextFile(const std::filesystem::path& path);

/// A file that appears under its name only when it is whole. Without commit() nothing is left of it.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    /// Replaces the first bytes, for a header that holds what is only known at the end.
    void rewriteStart(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_, temporary_;
    std::FILE* file_ = nullptr;
};

template <typename T>
std::string_view bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

void writeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gyro
