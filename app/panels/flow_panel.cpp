#include <fmt/format.h>

#include "app/model/flow_edits.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// The scene with the values that its case supplies, so that no control shows a blank.
Scene withCaseValues(Scene scene) {
    scene.obstacle = filledIn(scene.obstacle, scene.flow);
    scene.flow = filledIn(scene.flow);
    return scene;
}

void flowControls(Ui& ui, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        Parameter parameter = parameterFor(key);
        const bool isOfObstacle = key.starts_with("flow.obstacle.");
        if (!parameter.isInUse(withCaseValues(ui.session.scene()))) continue;
        parameter.get = [get = parameter.get](const Scene& scene) { return get(withCaseValues(scene)); };
        parameter.set = [set = parameter.set, isOfObstacle](Scene& scene, const Value& value) {
            scene.obstacle.enabled = scene.obstacle.enabled || isOfObstacle;
            set(scene, value);
        };
        usedControl(ui, parameter);
    }
}

void drawCase(Ui& ui) {
    Parameter kind = parameterFor("flow.case");
    kind.set = [](Scene& scene, const Value& value) {
        switchCase(scene, static_cast<FlowCase>(std::get<std::int64_t>(value)));
    };
    control(ui, kind);
    flowControls(ui,
                 {"flow.reynolds", "flow.magnetic_reynolds", "flow.hartmann", "flow.cells", "flow.subgrid"});
    if (toggle(ui, "Stir", ui.stirs,
               "While this is on, dragging in the scene stirs the fluid. So does Ctrl-drag."))
        ui.stirs = !ui.stirs;
    ImGui::SameLine(em(7.4F));
    ImGui::AlignTextToFramePadding();
    text(ui.stirs ? "Drag in the scene." : "Or hold Ctrl and drag.", theme::kQuiet);
}

void drawPicture(Ui& ui) {
    controls(ui, {"view.flow"});
    if (!ui.session.snapshot().picture.flow.isFlat())
        controls(ui, {"view.slice", "view.slice_place", "view.volume", "view.vortices"});
    controls(ui, {"flow.tracers"});
}

void drawObstacle(Ui& ui) {
    const Scene& scene = ui.session.scene();
    const bool isBuiltIn = filledIn(ObstacleSettings{}, scene.flow).enabled;
    if (!isBuiltIn && !tableSwitch(ui, "flow.obstacle", "An obstacle")) return;
    flowControls(ui, {"flow.obstacle.shape", "flow.obstacle.center", "flow.obstacle.size"});
    const bool isSphere =
        scene.obstacle.file.empty() && withCaseValues(scene).obstacle.shape == Shape::Sphere;
    if (!isSphere) flowControls(ui, {"flow.obstacle.proportions", "flow.obstacle.rotation"});
    flowControls(ui, {"flow.obstacle.file"});
    remark(
        "Click it in the scene to drag it. An STL or OBJ file that is dropped on the window goes into the "
        "tunnel.");
}

void drawSolver(Ui& ui) {
    flowControls(ui, {"flow.storage", "flow.ghost", "flow.courant", "flow.force", "flow.boundaries"});
    const Snapshot& snapshot = ui.session.snapshot();
    const Launch3D launch = snapshot.flowLaunch;
    for (const auto& [key, running] :
         {std::pair("flow.threads", launch.threads), {"flow.blocks", launch.blocks}}) {
        Parameter parameter = parameterFor(key);
        parameter.get = [get = parameter.get, shape = running](const Scene& scene) {
            return isAbsent(get(scene)) ? Value(vecCast<double>(shape)) : get(scene);
        };
        control(ui, parameter);
    }
    const FlowSettings& flow = ui.session.scene().flow;
    if ((flow.threads || flow.blocks) && button(ui, "Choose the launch for me"))
        ui.session.edit([](Scene& scene) { scene.flow.threads = scene.flow.blocks = std::nullopt; });
    if (snapshot.cellUpdatesPerSecond > 0)
        figure("Cell updates a second",
               formatCount(std::llround(snapshot.cellUpdatesPerSecond / 1e6)) + " million",
               "While it steps, with drawing left out.");
}

}  // namespace

void drawFlowPanel(Ui& ui) {
    const Snapshot& snapshot = ui.session.snapshot();
    bool present = ui.session.scene().flow.enabled;
    if (ImGui::Checkbox("A fluid in motion", &present)) {
        ui.session.edit([&](Scene& scene) {
            if (present && scene.flow == FlowSettings{})
                addFlow(scene, snapshot.picture.encoding.origin, snapshot.picture.encoding.unit,
                        snapshot.scales.openStep);
            scene.flow.enabled = present;
        });
    }
    ui.mark("flow");
    if (!ui.session.scene().flow.enabled)
        return remark(
            "A conducting flow carries its field, and the particles ride that. The presets have more.");
    drawCase(ui);
    if (section(ui, "Picture of the flow", true)) drawPicture(ui);
    if (section(ui, "Obstacle", true)) drawObstacle(ui);
    if (section(ui, "Solver", false)) drawSolver(ui);
    if (section(ui, "In the particles' world", false))
        controls(ui, {"flow.length", "flow.speed", "flow.field", "flow.origin", "flow.time_scale"});
}

}  // namespace gyro
