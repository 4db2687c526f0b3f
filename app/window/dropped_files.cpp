#include "app/window/dropped_files.hpp"

#include <fstream>

#include "app/model/flow_edits.hpp"
#include "app/model/table_edits.hpp"
#include "sim/geometry/mesh.hpp"

namespace gyro {
namespace {

/// Modes, a field map or starts, as its header tells.
void takeDroppedTable(Editor& editor, const std::string& file) {
    editor.edit([&](Scene& scene) {
        std::string start(1 << 14, ' ');
        std::ifstream(file).read(start.data(), std::ssize(start));
        const bool isModes = lowerCase(start).find("kx") != std::string::npos;
        if (!isModes && lowerCase(start).find("bx") != std::string::npos) return startTable(scene, file);
        (isModes ? scene.field.turbulence.enabled : scene.particles.enabled) = true;
        (isModes ? scene.field.turbulence.file : scene.particles.file) = file;
        if (isModes) scene.field.turbulence.edits.clear();
    });
}

}  // namespace

void takeDroppedFile(Workspace& workspace, const std::string& file) {
    Editor& editor = workspace.editor();
    Messages& messages = workspace.session().messages();
    const std::string extension = lowerCase(std::filesystem::path(file).extension().string());
    if (extension == ".toml" || extension == kCheckpointExtension) return workspace.open(file);
    if (extension == ".csv") return takeDroppedTable(editor, file);
    if (std::ranges::count(split(kGridExtensions, ' '), extension) > 0)
        return editor.edit([&](Scene& scene) { startTable(scene, file); });
    if (extension != ".stl" && extension != ".obj")
        return messages.tell(
            "A dropped file can be a scene (.toml), a checkpoint (.gyro), modes or starts (.csv), a mesh "
            "(.stl, .obj) or a grid of B (.npy, .vti, .vtk, .txt).");
    if (!messages.attempt([&] { readMesh(file); })) return;
    if (!editor.scene().flow.enabled || editor.scene().flow.kind != FlowCase::Tunnel) editor.open("tunnel");
    editor.edit([&](Scene& scene) { putInTunnel(scene, file); });
}

}  // namespace gyro
