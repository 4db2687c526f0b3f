#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <string>

#include "sim/io/files.hpp"

// A checkpoint's file: named sections of bytes, each with a checksum. docs/checkpoints.md gives the layout.

namespace gyro {

inline constexpr std::uint32_t kCheckpointFormat = 1;

/// The CRC-32 of `bytes`, going on from `earlier`.
std::uint32_t checksumOf(std::string_view bytes, std::uint32_t earlier = 0);

struct SectionEntry {
    std::uint64_t offset = 0, size = 0;
    std::uint32_t checksum = 0;
};

class SectionWriter {
public:
    explicit SectionWriter(const std::filesystem::path& path);

    /// What is written from now on belongs to the section `name`.
    void begin(const std::string& name);
    void write(std::string_view bytes);

    /// A whole section at once.
    void add(const std::string& name, std::string_view bytes) {
        begin(name);
        write(bytes);
    }

    void addFile(const std::string& name, const std::filesystem::path& path);

    /// Until now, an earlier file of this name is untouched.
    void commit();

private:
    OutputFile file_;
    std::map<std::string, SectionEntry> sections_;
    SectionEntry* open_ = nullptr;
    std::uint64_t size_ = 0;
};

class SectionReader {
public:
    /// Refuses a file that is no checkpoint, is cut short, or is of a later format.
    explicit SectionReader(const std::filesystem::path& path);

    /// Reads all of it, and refuses it if a byte has changed.
    void verify();

    bool has(const std::string& name) const { return sections_.contains(name); }
    std::uint64_t sizeOf(const std::string& name) const { return sectionOf(name).size; }

    void read(const std::string& name, std::uint64_t offset, std::span<char> bytes);
    void stream(const std::string& name, const ByteSink& take);
    /// Writes a section out as a file.
    void extract(const std::string& name, const std::filesystem::path& path);
    std::string text(const std::string& name);

    template <typename T>
    std::vector<T> list(const std::string& name) {
        if (sizeOf(name) % sizeof(T) != 0) refuse(name);
        std::vector<T> values(sizeOf(name) / sizeof(T));
        read(name, 0, {reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)});
        return values;
    }

    /// For a section that is not what it should be.
    [[noreturn]] void refuse(const std::string& name) const;

private:
    const SectionEntry& sectionOf(const std::string& name) const;
    void readContents();

    std::string name_;
    std::ifstream file_;
    std::map<std::string, SectionEntry> sections_;
};

}  // namespace gyro
