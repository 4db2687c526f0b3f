#include "app/window/document.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/scene/mode_edits.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {

Scene withCameraOf(Scene scene, const Scene& other) {
    scene.view.azimuth = other.view.azimuth;
    scene.view.elevation = other.view.elevation;
    scene.view.zoom = other.view.zoom;
    return scene;
}

bool Document::isUnsaved() const {
    return !isOfLesson && (!stored || withCameraOf(*stored, scene) != scene);
}

std::string Document::commandLine() const {
    const std::string base =
        !file.empty() ? file.string() : (findPreset(name) != nullptr ? name : std::string(kDefaultPreset));
    const Scene from = loadScene(base).scene;
    Words settings = settingsBetween(from, withCameraOf(scene, from));
    if (scene.turbulence.enabled && scene.turbulence.edits != from.turbulence.edits) {
        if (!scene.turbulence.edits.empty())
            throw InputError("A command line cannot hold edits of single modes. Save the scene first.");
        settings.push_back(std::string(kModeEditsKey) + "=");
    }
    std::string line = "gyrolume simulate " + shellWord(base);
    for (const std::string& setting : settings) line += " --set " + shellWord(setting);
    return line + " --out results";
}

}  // namespace gyro
