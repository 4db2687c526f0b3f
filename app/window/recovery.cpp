#include "app/window/recovery.hpp"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "sim/core/files.hpp"
#include "sim/core/platform.hpp"
#include "sim/core/text.hpp"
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

Recovery::Recovery(bool enabled)
    : isEnabled_(enabled),
      own_(recoveryFolder() / fmt::format("{}-{}.toml", platform::processId(),
                                          std::chrono::system_clock::now().time_since_epoch().count())) {
    std::error_code problem;
    auto newest = std::filesystem::file_time_type::min();
    for (std::filesystem::directory_iterator entry(recoveryFolder(), problem); enabled && entry != end(entry);
         entry.increment(problem)) {
        const double process = parseNumber(split(entry->path().stem().string(), '-').front()).value_or(0);
        const bool isOfOpenWindow = process < 1e9 && process != platform::processId() &&
                                    platform::isProcessAlive(static_cast<int>(process));
        if (entry->path().extension() != ".toml" || isOfOpenWindow ||
            entry->last_write_time(problem) < newest)
            continue;
        newest = entry->last_write_time(problem);
        offer_ = entry->path();
    }
    offeredName_ = commentIn(offer_, 0);
}

void Recovery::follow(const Document& document, bool isLast) {
    if (!isEnabled_ || (!isLast && sinceWritten_.seconds() < 1)) return;
    sinceWritten_.lap();
    std::error_code ignored;
    if (document.isUnsaved()) {
        if (!written_ || withCameraOf(written_->scene, document.scene) != document.scene) {
            const std::string text = fmt::format("# {}\n# {}\n{}", replaceAll(document.name, "\n", " "),
                                                 replaceAll(document.file.string(), "\n", " "),
                                                 toToml(document.scene, recoveryFolder()));
            if (!writeFileIfPossible(own_, text)) return;
            written_ = document;
        }
    } else if (written_ && (written_->name == document.name ||
                            withCameraOf(written_->scene, document.scene) == document.scene)) {
        // It has been saved or undone. Edits that another scene has only replaced stay on offer.
        std::filesystem::remove(own_, ignored);
        written_.reset();
    }
    if (isAccepted_ || (isLast && !hasFailed_)) decline();
}

Document Recovery::accept() {
    hasFailed_ = true;
    Document document{.scene = loadScene(offer_.string()).scene,
                      .name = offeredName_,
                      .file = commentIn(offer_, 1),
                      .stored = {},
                      .otherSize = {}};
    offeredName_.clear();
    isAccepted_ = true;  // Its file goes once this window has its own copy.
    return document;
}

void Recovery::decline() {
    std::error_code ignored;
    std::filesystem::remove(std::exchange(offer_, {}), ignored);
    offeredName_.clear();
}

}  // namespace gyro
