// Where lessons are found. A file takes the place of a built-in lesson of the same name.

#include "app/lessons/lesson.hpp"

#include <algorithm>
#include <map>

#include "app/model/assets.hpp"
#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

struct LessonFile {
    std::filesystem::path path;
    bool isBuiltIn = false;

    /// "03-diffusion.toml" is called "diffusion".
    std::string name() const {
        const std::string stem = path.stem().string();
        const std::size_t digits = stem.find_first_not_of("0123456789");
        return digits > 0 && digits + 1 < stem.size() && stem[digits] == '-' ? stem.substr(digits + 1) : stem;
    }

    Lesson load() const {
        if (isBuiltIn) return parseLesson(asset(path.string()), path.string(), ".");
        return parseLesson(readTextFile(path), path.string(), path.parent_path());
    }
};

std::vector<LessonFile> lessonFiles() {
    namespace fs = std::filesystem;
    std::map<std::string, LessonFile> byName;
    const auto add = [&](const LessonFile& file) { byName[file.name()] = file; };
    for (const EmbeddedFile& file : assetFiles()) {
        if (file.name.starts_with("assets/lessons/")) add({file.name, true});
    }
    // A checkout builds the program in build/PRESET, and an installation has it in bin.
    std::error_code ignored;
    const fs::path above = fs::canonical(platform::ownExecutable(), ignored).parent_path().parent_path();
    for (const fs::path& folder : {above.parent_path() / "assets/lessons", above / "share/gyrolume/lessons",
                                   platform::configFolder() / "lessons"}) {
        for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator();
             entry.increment(ignored)) {
            if (entry->path().extension() == ".toml" && !entry->path().filename().string().starts_with('.'))
                add({entry->path()});
        }
    }
    std::vector<LessonFile> files;
    files.reserve(byName.size());
    for (const auto& [name, file] : byName) files.push_back(file);
    std::ranges::sort(files, {}, [](const LessonFile& file) { return file.path.filename(); });
    return files;
}

}  // namespace

std::vector<LessonEntry> listLessons() {
    std::vector<LessonEntry> entries;
    for (const LessonFile& file : lessonFiles()) {
        try {
            const Lesson lesson = file.load();
            entries.push_back({file.name(), lesson.title, lesson.topic, lesson.summary, ""});
        } catch (const InputError& mistake) {
            entries.push_back({file.name(), file.name(), "With mistakes", "", mistake.what()});
        }
    }
    return entries;
}

Lesson loadLesson(const std::string& fileOrName) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(fileOrName, ignored)) return LessonFile{fileOrName}.load();
    std::vector<std::string> names;
    for (const LessonFile& file : lessonFiles()) {
        if (names.emplace_back(file.name()) == fileOrName) return file.load();
    }
    throw InputError("{}: there is no such lesson file or lesson.{} \"gyrolume lesson\" lists them.",
                     fileOrName, suggest(fileOrName, names));
}

}  // namespace gyro
