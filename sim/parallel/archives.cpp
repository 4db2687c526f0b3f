#include "sim/parallel/archives.hpp"

#include <algorithm>

namespace gyro {
namespace {

/// Most counters are zero, so only the others are stored.
struct StoredCount {
    std::uint64_t index, count;
};

/// Calls `visit(first, bytes)` for runs of whole items.
void inPieces(std::size_t count, std::size_t bytesEach, const Archive::Mover& visit) {
    const std::size_t max = std::max<std::size_t>(1, kPieceBytes / bytesEach);
    std::string piece;
    for (std::size_t first = 0; first < count; first += max) {
        piece.resize(std::min(max, count - first) * bytesEach);
        visit(first, piece);
    }
}

}  // namespace

ArchiveWriter::ArchiveWriter(const std::filesystem::path& path, Communicator& ranks)
    : ranks_(ranks), file_(ranks.isRoot() ? std::make_unique<SectionWriter>(path) : nullptr) {}

void ArchiveWriter::add(const std::string& name, const std::function<void(const ByteSink&)>& give) {
    if (file_) file_->begin(name);
    ranks_.collect(give, [this](std::string_view bytes) {
        if (file_) file_->write(bytes);
    });
}

void ArchiveWriter::items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
                          const Mover& move) {
    add(name, [&](const ByteSink& write) {
        if (!scope.isSplit && !ranks_.isRoot()) return;
        inPieces(count, bytesEach, [&](std::size_t first, std::span<char> piece) {
            move(first, piece);
            write({piece.data(), piece.size()});
        });
    });
}

void ArchiveWriter::counts(const std::string& name, std::vector<std::uint64_t>& values) {
    values = ranks_.sum(std::move(values));
    std::vector<StoredCount> stored;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] != 0) stored.push_back({i, values[i]});
    }
    addList(name, stored);
}

void ArchiveWriter::commit() {
    if (file_) file_->commit();
}

void ArchiveReader::items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
                          const Mover& move) {
    if (file_.sizeOf(name) != (scope.isSplit ? scope.total : count) * bytesEach) file_.refuse(name);
    inPieces(count, bytesEach, [&](std::size_t first, std::span<char> piece) {
        file_.read(name, (scope.first + first) * bytesEach, piece);
        move(first, piece);
    });
}

void ArchiveReader::counts(const std::string& name, std::vector<std::uint64_t>& values) {
    std::ranges::fill(values, 0);
    if (!isRoot_) return;
    for (const auto [index, count] : file_.list<StoredCount>(name)) {
        if (index >= values.size()) file_.refuse(name);
        values[index] = count;
    }
}

}  // namespace gyro
