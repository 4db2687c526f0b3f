#include "app/model/recovery.hpp"

#include <fmt/format.h>

#include <fstream>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

// A copy is a scene file, named after its process and time. Its first two lines are comments that hold the
// scene's name and file.

namespace gyro {
namespace {

std::filesystem::path recoveryFolder() {
    return platform::configFolder() / "unsaved";
}

std::string commentIn(const std::filesystem::path& copy, int number) {
    std::ifstream file(copy);
    std::string line;
    for (int i = 0; i <= number; ++i) std::getline(file, line);
    return line.starts_with("# ") ? line.substr(2) : "";
}

}  // namespace

Recovery::Recovery(bool enabled) : isEnabled_(enabled) {
    std::multimap<std::filesystem::file_time_type, std::filesystem::path> byAge;
    std::error_code problem;
    for (std::filesystem::directory_iterator entry(recoveryFolder(), problem); enabled && entry != end(entry);
         entry.increment(problem)) {
        const double process = parseNumber(split(entry->path().stem().string(), '-').front()).value_or(0);
        const bool isOfOpenWindow = process < 1e9 && process != platform::processId() &&
                                    platform::isProcessAlive(static_cast<int>(process));
        if (entry->path().extension() == ".toml" && !isOfOpenWindow)
            byAge.emplace(entry->last_write_time(problem), entry->path());
    }
    for (const auto& [time, file] : byAge) offers_.push_back(file);
    if (!offers_.empty()) offeredName_ = commentIn(offers_.back(), 0);
}

bool Recovery::keep(const Document& document, const std::string& origin) {
    const auto known = copies_.find(origin);
    if (known != copies_.end() && withCameraOf(known->second.scene, document.scene) == document.scene)
        return true;
    const std::filesystem::path file =
        known != copies_.end()
            ? known->second.file
            : recoveryFolder() / fmt::format("{}-{}.toml", platform::processId(),
                                             std::chrono::system_clock::now().time_since_epoch().count());
    const std::string text =
        fmt::format("# {}\n# {}\n{}", replaceAll(document.name, "\n", " "),
                    replaceAll(document.file.string(), "\n", " "), toToml(document.scene, recoveryFolder()));
    if (!writeFileIfPossible(file, text)) return false;
    copies_[origin] = {file, document.scene};
    return true;
}

void Recovery::follow(const Document& document, bool isLast) {
    if (!isEnabled_ || (!isLast && sinceWritten_.seconds() < 1)) return;
    sinceWritten_.lap();
    const std::string origin = document.file.empty() ? document.name : document.file.string();
    if (document.isUnsaved()) {
        if (!keep(document, origin)) return;
    } else if (!document.isOfLesson) {
        // It has been saved or undone. Edits that another scene has only replaced stay on offer.
        std::erase_if(copies_, [&](const auto& entry) {
            const auto& [itsOrigin, copy] = entry;
            std::error_code ignored;
            return (itsOrigin == origin || withCameraOf(copy.scene, document.scene) == document.scene) &&
                   std::filesystem::remove(copy.file, ignored);
        });
    }
    if (isAccepted_ || (isLast && !hasFailed_)) decline();
}

Document Recovery::accept() {
    hasFailed_ = true;
    Document document{.scene = loadScene(offers_.back().string()).scene,
                      .name = offeredName_,
                      .file = commentIn(offers_.back(), 1),
                      .stored = {},
                      .otherSize = {}};
    offeredName_.clear();
    isAccepted_ = true;  // Its file goes once this window has its own copy.
    return document;
}

void Recovery::decline() {
    if (offers_.empty()) return;
    std::error_code ignored;
    std::filesystem::remove(offers_.back(), ignored);
    offers_.pop_back();
    offeredName_ = offers_.empty() ? "" : commentIn(offers_.back(), 0);
    isAccepted_ = hasFailed_ = false;
}

}  // namespace gyro
