#include "sim/io/cache.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxBytes = std::uintmax_t{256} << 20;
constexpr std::size_t kDigestLength = 16;

std::string digestOf(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

fs::path entryFor(std::string_view key) {
    return platform::cacheFolder() / (digestOf(key) + ".cache");
}

void prune() {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(platform::cacheFolder())) {
        if (entry.path().extension() == ".cache") entries.emplace_back(entry.last_write_time(), entry.path());
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t kept = 0;
    for (const auto& [time, path] : entries) {
        kept += fs::file_size(path);
        if (kept > kMaxBytes) fs::remove(path);
    }
}

}  // namespace

std::optional<std::string> readCache(std::string_view key) {
    try {
        const std::string entry = readFile(entryFor(key));
        std::string content = entry.substr(std::min(entry.size(), kDigestLength));
        if (entry.starts_with(digestOf(content))) return content;
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void writeCache(std::string_view key, std::string_view content) {
    static std::mutex writing;
    const std::scoped_lock lock(writing);
    try {
        if (writeFileIfPossible(entryFor(key), digestOf(content).append(content))) prune();
    } catch (const std::runtime_error&) {
        return;
    }
}

}  // namespace gyro
