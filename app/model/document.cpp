#include "app/model/document.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

std::string nearestPreset(const Scene& scene) {
    return std::ranges::min(presets(), {},
                            [&](const Preset& preset) {
                                return settingsBetween(loadScene(preset.name).scene, scene).size();
                            })
        .name;
}

}  // namespace

Scene withCameraOf(Scene scene, const Scene& other) {
    scene.view.azimuth = other.view.azimuth;
    scene.view.elevation = other.view.elevation;
    scene.view.zoom = other.view.zoom;
    return scene;
}

bool Document::isUnsaved() const {
    return !isOfLesson && (!stored || withCameraOf(*stored, scene) != scene);
}

std::filesystem::path Document::backUp(const std::filesystem::path& target) const {
    if (!std::filesystem::is_regular_file(target)) return {};
    const std::string old = readFile(target);
    if (stored && old == toToml(*stored, std::filesystem::absolute(target).parent_path())) return {};
    std::filesystem::path copy = target.string() + ".bak";
    for (int number = 2; std::filesystem::exists(copy); ++number)
        copy = fmt::format("{}.{}.bak", target.string(), number);
    writeFile(copy, old);
    return copy;
}

std::string Document::commandLine() const {
    const std::string base =
        !file.empty() ? file.string() : (findPreset(name) != nullptr ? name : nearestPreset(scene));
    const Scene from = loadScene(base).scene;
    Words settings = settingsBetween(from, withCameraOf(scene, from));
    std::string line = "gyrolume simulate " + shellWord(base);
    for (const std::string& setting : settings) line += " --set " + shellWord(setting);
    return line + " --out results";
}

}  // namespace gyro
