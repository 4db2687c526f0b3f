#include "app/model/preferences.hpp"

#include <sstream>

#include "render/image.hpp"
#include "sim/base/platform.hpp"
#include "sim/io/files.hpp"
#include "sim/schema/toml_text.hpp"

namespace gyro {
namespace {

constexpr std::size_t kMaxRecent = 10;

std::filesystem::path preferencesFile() {
    return platform::configFolder() / "settings.toml";
}

}  // namespace

Preferences Preferences::load() {
    Preferences loaded;
    try {
        const toml::table table = parseToml(readTextFile(preferencesFile()), "settings");
        const auto window = [&](const char* key) {
            const std::int64_t pixels = table["window"][key].value_exact<std::int64_t>().value_or(0);
            return static_cast<int>(std::clamp<std::int64_t>(pixels, -100'000, 100'000));
        };
        if (window("width") > 0 && window("height") > 0)
            loaded.place = {window("x"), window("y"), window("width"), window("height")};
        for (std::size_t i = 0; i < kMaxRecent && table["recent"][i].is_string(); ++i)
            loaded.recent.emplace_back(table["recent"][i].value_or(""));
        loaded.theme = table["theme"] == "light" ? Theme::Light : Theme::Dark;
        loaded.snaps = table["snap"].value_exact<bool>().value_or(true);
        loaded.captureSize = parseSize(table["capture_size"].value_or("1920x1080"));
        return loaded;
    } catch (const InputError&) {
        return loaded;
    }
}

void Preferences::save() const {
    toml::array files;
    for (const std::string& file : recent) files.push_back(file);
    toml::table table{{"recent", files},
                      {"theme", theme == Theme::Light ? "light" : "dark"},
                      {"snap", snaps},
                      {"capture_size", fmt::format("{}x{}", captureSize.x, captureSize.y)}};
    if (place)
        table.insert(
            "window",
            toml::table{{"x", place->x}, {"y", place->y}, {"width", place->z}, {"height", place->w}});
    std::ostringstream text;
    text << table << '\n';
    writeFileIfPossible(preferencesFile(), text.str());
}

void Preferences::noteRecent(const std::filesystem::path& file) {
    const std::string name = std::filesystem::absolute(file).lexically_normal().string();
    std::erase(recent, name);
    recent.insert(recent.begin(), name);
    recent.resize(std::min(recent.size(), kMaxRecent));
}

}  // namespace gyro
