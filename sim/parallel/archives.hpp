#pragma once

#include "sim/compute/archive.hpp"
#include "sim/io/section_file.hpp"
#include "sim/parallel/communicator.hpp"

namespace gyro {

/// Saves the state of all ranks into one file of sections. Every rank makes the same calls, and the root
/// writes. The file does not depend on the number of ranks.
class ArchiveWriter : public Archive {
public:
    ArchiveWriter(const std::filesystem::path& path, Communicator& ranks);

    /// Adds a section that holds what each rank's `give` writes, one rank after another.
    void add(const std::string& name, const std::function<void(const ByteSink&)>& give);
    template <typename T>
    void addList(const std::string& name, const std::vector<T>& values) {
        add(name, [&](const ByteSink& write) { write(bytesOf(values)); });
    }
    /// The same for a list of which every rank has a copy.
    template <typename T>
    void addRootList(const std::string& name, const std::vector<T>& values) {
        if (file_) file_->add(name, bytesOf(values));
    }
    /// The file itself, which only the root has.
    SectionWriter& file() { return *file_; }
    void commit();

    bool isRestoring() const override { return false; }
    bool has(const std::string& /*name*/) const override { return true; }
    void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
               const Mover& move) override;
    void counts(const std::string& name, std::vector<std::uint64_t>& values) override;

private:
    Communicator& ranks_;
    std::unique_ptr<SectionWriter> file_;
};

/// Restores one rank's state from such a file.
class ArchiveReader final : public Archive {
public:
    ArchiveReader(SectionReader& file, bool isRoot) : file_(file), isRoot_(isRoot) {}

    bool isRestoring() const override { return true; }
    bool has(const std::string& name) const override { return file_.has(name); }
    void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
               const Mover& move) override;
    void counts(const std::string& name, std::vector<std::uint64_t>& values) override;

private:
    SectionReader& file_;
    bool isRoot_;
};

}  // namespace gyro
