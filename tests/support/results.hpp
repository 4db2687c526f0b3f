#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "tests/support/process.hpp"

namespace gyro {

inline std::set<std::string> filesIn(const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        names.insert(entry.path().filename().string());
    return names;
}

/// A result file, without what may differ between two equal runs: the clock, and the order of the records.
inline std::string essenceOf(const std::filesystem::path& file) {
    std::string bytes = readFile(file);
    if (file.filename() == "summary.json") {
        nlohmann::json summary = nlohmann::json::parse(bytes);
        summary.erase("wall_seconds");
        return summary.dump();
    }
    if (file.extension() == ".msa") return bytes.substr(bytes.find("#OWNER"));
    if (file.filename() != "secondaries.npy") return bytes;
    std::string sorted = bytes.substr(0, bytes.find('\n', 10) + 1);
    std::multiset<std::string_view> records;
    for (std::size_t at = sorted.size(); at < bytes.size(); at += 120)
        records.insert(std::string_view(bytes).substr(at, 120));
    for (const std::string_view record : records) sorted += record;
    return sorted;
}

/// Succeeds if both folders hold the same results, to the bit. A checkpoint is no result.
inline testing::AssertionResult haveSameResults(const std::filesystem::path& a,
                                                const std::filesystem::path& b) {
    std::set<std::string> names = filesIn(a);
    names.merge(filesIn(b));
    names.erase("checkpoint.gyro");
    if (names.empty()) return testing::AssertionFailure() << "there are no results";
    for (const std::string& name : names) {
        if (!exists(a / name) || !exists(b / name))
            return testing::AssertionFailure() << "only one has " << name;
        if (essenceOf(a / name) != essenceOf(b / name))
            return testing::AssertionFailure() << name << " differs";
    }
    return testing::AssertionSuccess();
}

/// Waits until a file has been written anew.
inline testing::AssertionResult isRewritten(const std::filesystem::path& file) {
    std::error_code ignored;
    const auto before = std::filesystem::last_write_time(file, ignored);
    return eventually([&] { return std::filesystem::last_write_time(file, ignored) != before; });
}

inline Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

inline testing::AssertionResult succeeds(const Outcome& outcome) {
    if (outcome.status == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.out << outcome.err;
}

/// The scene of format 1. It has particles, regions with records, and a flow with frames.
inline std::string keptFile(const std::string& name) {
    return std::filesystem::canonical(GYRO_SOURCE_FOLDER "/tests/data/format-1/" + name).string();
}

}  // namespace gyro
