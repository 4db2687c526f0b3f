#include "sim/core/files.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/platform.hpp"
#include "sim/core/text.hpp"

namespace gyro {
namespace {

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

}  // namespace

std::string readFile(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    const std::size_t most = platform::availableMemory() / 4;
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (file) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (bytes.size() > most) throw InputError("{}: too large for this machine's memory.", path.string());
    }
    if (!file.eof()) throw InputError("{}: cannot be read: {}.", path.string(), lastSystemError());
    return bytes;
}

std::string readTextFile(const std::filesystem::path& path) {
    std::string text = readFile(path);
    if (text.find('\0') != std::string::npos) {
        throw InputError("{}: not plain text; it may be UTF-16 or a workbook. Save it as UTF-8.",
                         path.string());
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n");
}

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), temporary_(fmt::format("{}.{}.part", path_.string(), platform::processId())) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path_, ignored)) {
        throw InputError("{}: is a folder, and a file's name is needed.", path_.string());
    }
    // Renaming over a pipe or a device would replace it.
    if (std::filesystem::is_other(path_, ignored)) temporary_.clear();
    file_ = std::fopen((temporary_.empty() ? path_ : temporary_).c_str(), "wb");
    if (file_ == nullptr) throw InputError("{}: cannot be written: {}.", path_.string(), lastSystemError());
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::rewriteStart(std::string_view bytes) {
    if (std::fseek(file_, 0, SEEK_SET) != 0) fail();
    write(bytes);
    if (std::fseek(file_, 0, SEEK_END) != 0) fail();
}

void OutputFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
    throw Error("{}: writing failed: {}.", path_.string(), lastSystemError());
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace gyro
