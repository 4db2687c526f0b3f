#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace gyro {

using ByteSink = std::function<void(std::string_view)>;

/// Large data moves in pieces of about this size.
inline constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

/// The most that a scene, a lesson or a recording may hold. The largest in real use are a hundredth of it.
inline constexpr std::size_t kMaxDocumentBytes = std::size_t{64} << 20;
inline constexpr int kMaxNesting = 256;

/// Refuses a file of more than `max` bytes, or of more than a quarter of the free memory.
std::string readFile(const std::filesystem::path& path, std::size_t max = SIZE_MAX);

/// `bytes`, which are a text file or its start, without a byte-order mark. Refuses what is not plain text.
std::string_view asText(std::string_view bytes);

/// A UTF-8 file that a person may have saved: without its byte-order mark, and with plain line ends.
std::string readTextFile(const std::filesystem::path& path, std::size_t max = kMaxDocumentBytes);

/// A file that appears under its name only when it is whole and on the disk. Without commit() nothing is left
/// of it. A kill leaves NAME.PID.part if it comes within commit(), or on a file system with no unnamed files.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    /// Replaces the first bytes, for a header that holds what is only known at the end.
    void rewriteStart(std::string_view bytes);
    /// Hands `take` all that has been written from `offset` on, before commit() or after.
    void readBack(std::size_t offset, const ByteSink& take);

    void commit();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_, temporary_;
    std::FILE* file_ = nullptr;
    bool isUnnamed_ = false;
};

/// The name that `path` has while this process writes it.
std::filesystem::path partNameOf(const std::filesystem::path& path);

/// Removes what killed processes left of `path`.
void removeAbandonedParts(const std::filesystem::path& path);

template <typename T>
std::string_view bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// For what is safe to lose. It makes the file's folder, and tells whether it succeeded.
bool writeFileIfPossible(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gyro
