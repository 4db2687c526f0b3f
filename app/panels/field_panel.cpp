#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/field/turbulence/turbulence.hpp"

namespace gyro {
namespace {

/// The length of field.uniform, so that one slider turns the mean field up and down.
const Parameter& meanFieldStrength() {
    static const Parameter strength = [] {
        Parameter parameter = parameterFor("field.uniform");
        parameter.kind = Kind::Real;
        parameter.label = "Strength";
        parameter.help = "The strength of the uniform field, in its present direction or else along z.";
        parameter.min = 0;
        parameter.logarithmic = true;
        parameter.get = [](const Scene& scene) { return length(scene.field.uniform.magnetic); };
        parameter.set = [](Scene& scene, const Value& value) {
            scene.field.uniform.magnetic = scene.field.meanAxis() * std::get<double>(value);
        };
        return parameter;
    }();
    return strength;
}

void drawTurbulence(Ui& ui) {
    if (!tableSwitch(ui, "field.turbulence", "Plane waves")) return;
    ImGui::SameLine(em(7.4F));
    if (toggle(ui, "Edit modes", ui.showsModeEditor, "Show every mode in a table, with the spectrum (M)."))
        ui.showsModeEditor = !ui.showsModeEditor;
    controls(ui, {"field.turbulence.rms", "field.turbulence.modes", "field.turbulence.index",
                  "field.turbulence.longest", "field.turbulence.shortest", "field.turbulence.bend_over",
                  "field.turbulence.geometry", "field.turbulence.slab_share"});
    if (!ui.session.scene().field.turbulence.file.empty()) controls(ui, {"field.turbulence.file"});
    controls(ui, {"seed"});
}

}  // namespace

void drawFieldPanel(Ui& ui) {
    const Scene& scene = ui.session.scene();
    // Each scene opens with the parts that it has unfolded.
    ImGui::PushID(static_cast<int>(ui.session.opening()));
    // A scene's own table comes first, and the offer of one last.
    const bool hasTable = scene.field.table.isInUse();
    if (hasTable && section(ui, "Table", true)) drawTablePanel(ui);
    if (section(ui, "Turbulence", scene.field.turbulence.enabled)) drawTurbulence(ui);
    if (section(ui, "Uniform field", true)) {
        ImGui::PushID("strength");
        control(ui, meanFieldStrength());
        ImGui::PopID();
        controls(ui, {"field.uniform", "field.electric"});
    }
    if (section(ui, "Dipole", scene.field.dipole.enabled) &&
        tableSwitch(ui, "field.dipole", "A magnetised sphere")) {
        controls(ui, {"field.dipole.strength", "field.dipole.radius", "field.dipole.absorbs",
                      "field.dipole.center", "field.dipole.axis"});
    }
    if (section(ui, "Mirror", scene.field.mirror.enabled) &&
        tableSwitch(ui, "field.mirror", "A magnetic bottle")) {
        controls(ui, {"field.mirror.strength", "field.mirror.ratio", "field.mirror.length",
                      "field.mirror.center", "field.mirror.axis"});
    }
    if (!hasTable && section(ui, "Add a table", false)) drawTablePanel(ui);
    ImGui::PopID();
}

}  // namespace gyro
