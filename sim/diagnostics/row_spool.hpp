#pragma once

#include <algorithm>
#include <cstring>

#include "sim/parallel/archives.hpp"

namespace gyro {

/// Rows that a run makes in the order of time, kept on disk until they are written in the order of the
/// particles. `idOf(row)` gives a row's particle.
template <typename Row>
class RowSpool {
public:
    /// The file never gets its name. Each rank has its own, and the root's also has all from before a
    /// checkpoint.
    RowSpool(const std::filesystem::path& path, Communicator& ranks) : ranks_(ranks), file_(path) {}

    void append(const std::vector<Row>& rows) { appendBytes(bytesOf(rows)); }
    void save(ArchiveWriter& checkpoint, const std::string& section) {
        checkpoint.add(section, [this](const ByteSink& send) { file_.readBack(0, send); });
    }
    void restore(SectionReader& checkpoint, const std::string& section) {
        if (ranks_.isRoot())
            checkpoint.stream(section, [this](std::string_view bytes) { appendBytes(bytes); });
    }

    /// Moves all ranks' rows to the root, and returns their number there.
    std::size_t gather() {
        ranks_.collect(
            [this](const ByteSink& send) {
                if (!ranks_.isRoot()) file_.readBack(0, send);
            },
            [this](std::string_view bytes) { appendBytes(bytes); });
        return bytes_ / sizeof(Row);
    }

    /// The file is read once for each range of ids that fits in memory. `particles` is their number in all.
    void forEachById(std::size_t particles, const std::function<void(const Row&)>& take) {
        constexpr std::size_t kBuckets = 1 << 16, kMaxRowsHeld = (std::size_t{64} << 20) / sizeof(Row);
        const auto bucketOf = [width = particles / kBuckets + 1](const Row& row) {
            return std::min(static_cast<std::size_t>(idOf(row)) / width, kBuckets - 1);
        };
        std::vector<std::size_t> rows(kBuckets);
        std::vector<std::int64_t> lowestIds(kBuckets, INT64_MAX);
        forEach([&](const Row& row) {
            ++rows[bucketOf(row)];
            lowestIds[bucketOf(row)] = std::min(lowestIds[bucketOf(row)], idOf(row));
        });
        for (std::size_t first = 0, end = 1; first < kBuckets; first = end++) {
            if (rows[first] == 0) continue;
            for (std::size_t held = rows[first]; end < kBuckets && held + rows[end] <= kMaxRowsHeld; ++end)
                held += rows[end];
            std::vector<Row> later;
            // The first particle's rows need not be held, however many they are.
            forEach([&](const Row& row) {
                if (idOf(row) == lowestIds[first]) return take(row);
                if (bucketOf(row) >= first && bucketOf(row) < end) later.push_back(row);
            });
            std::ranges::stable_sort(later, {}, [](const Row& row) { return idOf(row); });
            for (const Row& row : later) take(row);
        }
    }

private:
    void appendBytes(std::string_view bytes) {
        file_.write(bytes);
        bytes_ += bytes.size();
    }

    template <typename Take>
    void forEach(Take take) {
        std::string pending;
        file_.readBack(0, [&](std::string_view bytes) {
            pending += bytes;
            std::size_t used = 0;
            for (Row row{}; used + sizeof row <= pending.size(); used += sizeof row) {
                std::memcpy(&row, &pending[used], sizeof row);
                take(row);
            }
            pending.erase(0, used);
        });
    }

    Communicator& ranks_;
    OutputFile file_;
    std::size_t bytes_ = 0;
};

}  // namespace gyro
