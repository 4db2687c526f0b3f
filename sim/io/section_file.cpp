#include "sim/io/section_file.hpp"

#include <zlib.h>

#include <sstream>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/numbers.hpp"

namespace gyro {
namespace {

constexpr std::string_view kArchiveMagic = "gyrolume checkpoint ";
constexpr std::size_t kMaxContentsBytes = std::size_t{16} << 20;

/// The file's last line: where the table of contents starts, and its checksum.
std::string trailerOf(std::uint64_t offset, std::uint32_t checksum) {
    return fmt::format("{:020} {:010}\n", offset, checksum);
}

}  // namespace

std::uint32_t checksumOf(std::string_view bytes, std::uint32_t earlier) {
    if (bytes.empty()) return earlier;
    return static_cast<std::uint32_t>(
        crc32_z(earlier, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

SectionWriter::SectionWriter(const std::filesystem::path& path) : file_(path) {
    const std::string firstLine = fmt::format("{}{}\n", kArchiveMagic, kCheckpointFormat);
    file_.write(firstLine);
    size_ = firstLine.size();
}

void SectionWriter::begin(const std::string& name) {
    open_ = &(sections_[name] = {.offset = size_});
}

void SectionWriter::write(std::string_view bytes) {
    file_.write(bytes);
    size_ += bytes.size();
    open_->size += bytes.size();
    open_->checksum = checksumOf(bytes, open_->checksum);
}

void SectionWriter::addFile(const std::string& name, const std::filesystem::path& path) {
    begin(name);
    std::ifstream file = atPlace(path.string(), [&] { return openForReading(path); });
    for (std::string piece(kPieceBytes, ' '); file;) write({piece.data(), bytesFrom(file)(piece)});
}

void SectionWriter::commit() {
    std::string contents = "\n";
    for (const auto& [name, section] : sections_)
        contents += fmt::format("{} {} {} {}\n", name, section.offset, section.size, section.checksum);
    file_.write(contents + trailerOf(size_, checksumOf(contents)));
    file_.commit();
}

SectionReader::SectionReader(const std::filesystem::path& path) : name_(path.string()) {
    atPlace(name_, [&] {
        file_ = openForReading(path);
        std::string start(kArchiveMagic.size() + 10, ' ');
        file_.read(start.data(), std::ssize(start));
        if (!start.starts_with(kArchiveMagic)) throw InputError("not a gyrolume checkpoint.");
        const std::string format =
            start.substr(kArchiveMagic.size(), start.find('\n') - kArchiveMagic.size());
        if (format != std::to_string(kCheckpointFormat)) {
            throw InputError(
                "this gyrolume reads checkpoints of format {}, and the file has {}. It may need a newer "
                "gyrolume.",
                kCheckpointFormat, inQuotes(format));
        }
        readContents();
    });
}

void SectionReader::readContents() {
    const auto require = [](bool holds) {
        if (!holds)
            throw InputError("the checkpoint is cut short or damaged: its table of contents is missing.");
    };
    std::string trailer = trailerOf(0, 0);
    const auto end = static_cast<std::uint64_t>(file_.seekg(-std::ssize(trailer), std::ios::end).tellg());
    file_.read(trailer.data(), std::ssize(trailer));
    std::uint64_t start = 0;
    std::istringstream(trailer) >> start;
    require(file_ && end > start && end - start <= kMaxContentsBytes);

    std::string contents(end - start, ' ');
    file_.seekg(static_cast<std::streamoff>(start)).read(contents.data(), std::ssize(contents));
    require(trailer == trailerOf(start, checksumOf(contents)));
    std::istringstream lines(contents);
    SectionEntry section;
    for (std::string name; lines >> name >> section.offset >> section.size >> section.checksum;) {
        require(section.offset <= start && section.size <= start - section.offset);
        sections_[name] = section;
    }
}

void SectionReader::verify() {
    for (const auto& [name, section] : sections_) {
        std::uint32_t checksum = 0;
        stream(name, [&](std::string_view bytes) { checksum = checksumOf(bytes, checksum); });
        if (checksum != section.checksum) refuse(name);
    }
}

const SectionEntry& SectionReader::sectionOf(const std::string& name) const {
    if (!has(name)) refuse(name);
    return sections_.at(name);
}

void SectionReader::read(const std::string& name, std::uint64_t offset, std::span<char> bytes) {
    const SectionEntry& section = sectionOf(name);
    if (offset + bytes.size() > section.size ||
        !file_.seekg(static_cast<std::streamoff>(section.offset + offset))
             .read(bytes.data(), std::ssize(bytes)))
        refuse(name);
}

void SectionReader::stream(const std::string& name, const ByteSink& take) {
    std::string piece;
    for (std::uint64_t offset = 0; offset < sizeOf(name); offset += piece.size()) {
        piece.resize(std::min<std::uint64_t>(kPieceBytes, sizeOf(name) - offset));
        read(name, offset, piece);
        take(piece);
    }
}

void SectionReader::extract(const std::string& name, const std::filesystem::path& path) {
    OutputFile file(path);
    stream(name, [&](std::string_view bytes) { file.write(bytes); });
    file.commit();
}

std::string SectionReader::text(const std::string& name) {
    std::string all(sizeOf(name), ' ');
    read(name, 0, all);
    return all;
}

void SectionReader::refuse(const std::string& name) const {
    throw InputError("{}: the checkpoint is damaged, in its section {}.", name_, inQuotes(name));
}

}  // namespace gyro
