#include "sim/io/files.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <utility>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

std::string readPieces(const std::filesystem::path& path, std::size_t max, bool isText) {
    const std::size_t room = platform::availableMemory() / 4;
    const auto checkSize = [&](std::uintmax_t size) {
        if (size > max)
            throw InputError("{}: is larger than {}, the limit for such a file.", path.string(),
                             formatBytes(max));
        if (size > room) throw InputError("{}: too large for this machine's memory.", path.string());
    };
    std::error_code unknown;  // As a pipe's size is.
    if (const std::uintmax_t size = std::filesystem::file_size(path, unknown); !unknown) checkSize(size);

    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (file) {
        const std::string_view piece(
            block.data(), static_cast<std::size_t>(file.read(block.data(), block.size()).gcount()));
        if (isText)
            atPlace(path.string(),
                    [&] { return asText(piece); });  // So that a binary file is refused at once.
        checkSize(bytes.append(piece).size());
    }
    if (!file.eof()) throw InputError("{}: cannot be read: {}.", path.string(), lastSystemError());
    return bytes;
}

}  // namespace

std::string readFile(const std::filesystem::path& path, std::size_t max) {
    return readPieces(path, max, false);
}

std::string_view asText(std::string_view bytes) {
    if (bytes.find('\0') != std::string_view::npos)
        throw InputError("not plain text; it may be UTF-16 or a workbook. Save it as UTF-8.");
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string readTextFile(const std::filesystem::path& path, std::size_t max) {
    return replaceAll(replaceAll(asText(readPieces(path, max, true)), "\r\n", "\n"), "\r", "\n");
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)), temporary_(partNameOf(path_)) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path_, ignored)) {
        throw InputError("{}: is a folder, and a file's name is needed.", path_.string());
    }
    // Renaming over a pipe or a device would replace it.
    if (std::filesystem::is_other(path_, ignored)) temporary_.clear();
    if (!temporary_.empty())
        file_ = platform::openUnnamedFile(std::filesystem::absolute(path_, ignored).parent_path());
    isUnnamed_ = file_ != nullptr;
    if (!isUnnamed_)
        file_ = temporary_.empty() ? std::fopen(path_.c_str(), "wb") : std::fopen(temporary_.c_str(), "w+b");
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

void OutputFile::readBack(std::size_t offset, const ByteSink& take) {
    if (file_ == nullptr) file_ = std::fopen(path_.c_str(), "rb");
    if (file_ == nullptr || std::fseek(file_, static_cast<long>(offset), SEEK_SET) != 0) fail();
    std::string piece(kPieceBytes, ' ');
    while (std::feof(file_) == 0) {
        const std::size_t count = std::fread(piece.data(), 1, piece.size(), file_);
        if (std::ferror(file_) != 0) fail();
        take({piece.data(), count});
    }
    if (std::fseek(file_, 0, SEEK_END) != 0) fail();
}

void OutputFile::commit() {
    if (std::fflush(file_) != 0 || (!temporary_.empty() && !platform::syncFile(file_))) fail();
    if (isUnnamed_ && !platform::nameFile(file_, temporary_)) fail();
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
    throw Error("{}: writing failed: {}.", path_.string(), lastSystemError());
}

std::filesystem::path partNameOf(const std::filesystem::path& path) {
    return fmt::format("{}.{}.part", path.string(), platform::processId());
}

void removeAbandonedParts(const std::filesystem::path& path) {
    const std::string start = path.filename().string() + ".";
    std::error_code problem;
    for (std::filesystem::directory_iterator entry(std::filesystem::absolute(path).parent_path(), problem);
         entry != end(entry); entry.increment(problem)) {
        const std::string name = entry->path().filename().string();
        if (!name.starts_with(start)) continue;
        int process = 0;
        const char* rest =
            std::from_chars(name.data() + start.size(), name.data() + name.size(), process).ptr;
        if (rest == std::string_view(".part") && process > 0 && !platform::isProcessAlive(process))
            std::filesystem::remove(entry->path(), problem);
    }
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

bool writeFileIfPossible(const std::filesystem::path& path, std::string_view bytes) {
    try {
        std::filesystem::create_directories(path.parent_path());
        writeFile(path, bytes);
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

}  // namespace gyro
