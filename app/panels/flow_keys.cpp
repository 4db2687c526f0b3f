#include <fmt/format.h>

#include "app/model/flow_edits.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/live/rake.hpp"

namespace gyro {
namespace {

/// The scene with the values that its case supplies, so that no control shows a blank.
Scene withCaseValues(Scene scene) {
    scene.obstacle = filledIn(scene.obstacle, scene.flow);
    scene.flow = filledIn(scene.flow);
    return scene;
}

void flowControls(const Form& form, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        Parameter parameter = parameterFor(key);
        const bool isOfObstacle = key.starts_with("flow.obstacle.");
        if (!parameter.isInUse(withCaseValues(form.scene()))) continue;
        parameter.get = [get = parameter.get](const Scene& scene) { return get(withCaseValues(scene)); };
        parameter.set = [set = parameter.set, isOfObstacle](Scene& scene, const Value& value) {
            scene.obstacle.enabled = scene.obstacle.enabled || isOfObstacle;
            set(scene, value);
        };
        usedControl(form, parameter);
    }
}

void drawCase(const Form& form, bool& stirs) {
    Parameter kind = parameterFor("flow.case");
    kind.set = [](Scene& scene, const Value& value) {
        switchCase(scene, static_cast<FlowCase>(std::get<std::int64_t>(value)));
    };
    control(form, kind);
    flowControls(form,
                 {"flow.reynolds", "flow.magnetic_reynolds", "flow.hartmann", "flow.cells", "flow.subgrid"});
    if (toggle(form.ui, "Stir", stirs,
               "While this is on, dragging in the scene stirs the fluid. So does Ctrl-drag."))
        stirs = !stirs;
    ImGui::SameLine(em(7.4F));
    ImGui::AlignTextToFramePadding();
    text(stirs ? "Drag in the scene." : "Or hold Ctrl and drag.", theme::colours().quiet);
}

void drawPicture(const Form& form) {
    controls(form, {"view.flow"});
    if (!form.snapshot().picture.flow.isFlat())
        controls(form,
                 {"view.slice", "view.slice_place", "view.volume", "view.vortices", "view.surface_pressure"});
    controls(form, {"view.streamlines", "view.dye", "flow.tracers"});
}

void drawSolver(const Form& form) {
    flowControls(form, {"flow.storage", "flow.ghost", "flow.courant", "flow.force", "flow.boundaries"});
    const Snapshot& snapshot = form.snapshot();
    const Launch3D launch = snapshot.flowLaunch;
    for (const auto& [key, running] :
         {std::pair("flow.threads", launch.threads), {"flow.blocks", launch.blocks}}) {
        Parameter parameter = parameterFor(key);
        parameter.get = [get = parameter.get, shape = running](const Scene& scene) {
            return isAbsent(get(scene)) ? Value(vecCast<double>(shape)) : get(scene);
        };
        control(form, parameter);
    }
    const FlowSettings& flow = form.scene().flow;
    if ((flow.threads || flow.blocks) && button(form.ui, "Choose the launch for me"))
        form.edit([](Scene& scene) { scene.flow.threads = scene.flow.blocks = std::nullopt; });
    if (snapshot.cellUpdatesPerSecond > 0)
        figure("Cell updates a second",
               formatCount(std::llround(snapshot.cellUpdatesPerSecond / 1e6)) + " million",
               "While it steps, with drawing left out.");
}

}  // namespace

void drawObstacleKeys(const Form& form) {
    const Scene& scene = form.scene();
    flowControls(
        form, {"flow.obstacle.shape", "flow.obstacle.profile", "flow.obstacle.center", "flow.obstacle.size"});
    const bool isSphere =
        scene.obstacle.file.empty() && withCaseValues(scene).obstacle.shape == ObstacleShape::Sphere;
    if (!isSphere) flowControls(form, {"flow.obstacle.proportions", "flow.obstacle.rotation"});
    flowControls(form, {"flow.obstacle.velocity", "flow.obstacle.spin", "flow.obstacle.reference_area",
                        "flow.obstacle.file"});
    remark("An STL or OBJ file that is dropped on the window goes into the tunnel.");
}

void drawRakeKeys(const Form& form) {
    controls(form, {"view.streamlines", "view.dye"});
    for (const auto& [key, end] : {std::pair("view.rake_from", &Rake::from), {"view.rake_to", &Rake::to}}) {
        Parameter parameter = parameterFor(key);
        parameter.get = [member = end](const Scene& scene) { return Rake::of(scene).*member; };
        control(form, parameter);
    }
    remark("The plot \"Velocity along the rake\" shows the profile on this line.");
}

void drawFlowKeys(const Form& form, bool& stirs) {
    drawCase(form, stirs);
    if (section(form.ui, "Picture of the flow", true)) drawPicture(form);

    if (section(form.ui, "Solver", false)) drawSolver(form);
    if (section(form.ui, "In SI units", false))
        controls(form, {"flow.length", "flow.speed", "flow.density", "flow.viscosity", "flow.units",
                        "flow.field", "flow.origin", "flow.time_scale"});
}

}  // namespace gyro
