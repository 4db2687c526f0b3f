#include "app/model/list_edits.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/list_widgets.hpp"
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
            scene.field.uniform.magnetic =
                unit(scene.field.uniform.magnetic, {0, 0, 1}) * std::get<double>(value);
        };
        return parameter;
    }();
    return strength;
}

void drawTurbulence(const Form& form, bool& showsModeEditor) {
    if (!tableSwitch(form, "field.turbulence", "Plane waves")) return;
    ImGui::SameLine(em(7.4F));
    if (toggle(form.ui, "Edit modes", showsModeEditor, "Show every mode in a table, with the spectrum (M)."))
        showsModeEditor = !showsModeEditor;
    controls(form, {"field.turbulence.rms", "field.turbulence.modes", "field.turbulence.index",
                    "field.turbulence.longest", "field.turbulence.shortest", "field.turbulence.bend_over",
                    "field.turbulence.geometry", "field.turbulence.slab_share",
                    "field.turbulence.alfven_speed", "field.turbulence.forward_share"});
    if (!form.scene().field.turbulence.file.empty()) controls(form, {"field.turbulence.file"});
    controls(form, {"seed"});
}

void drawParts(const Form& form, Selection& selection) {
    const auto suitView = [&](Scene& scene, std::size_t index) {
        const Snapshot& snapshot = form.snapshot();
        const double field = snapshot.scales.first().field;
        fitToView(scene, fmt::format("field.part.{}", index), snapshot.picture.encoding.origin,
                  snapshot.picture.encoding.unit, field > 0 ? field : 1e-3);
    };
    listEditor(form, selection, "field.part", {suitView, {}});
    if (form.scene().field.parts.empty())
        remark("Add any number of parts, of any type. Their fields add up.");
}

}  // namespace

void drawFieldPanel(const Form& form, Selection& selection, bool& showsModeEditor) {
    const Scene& scene = form.scene();
    // Each scene opens with the parts that it has unfolded.
    ImGui::PushID(static_cast<int>(form.editor.opening()));
    // A scene's own table comes first, and the offer of one last.
    const bool hasTable = scene.field.table.isInUse();
    if (hasTable && section(form.ui, "Table", true)) drawTablePanel(form);
    if (section(form.ui, "Parts", !scene.field.parts.empty())) drawParts(form, selection);
    if (section(form.ui, "Turbulence", scene.field.turbulence.enabled)) drawTurbulence(form, showsModeEditor);
    if (section(form.ui, "Uniform field", true)) {
        ImGui::PushID("strength");
        control(form, meanFieldStrength());
        ImGui::PopID();
        controls(form, {"field.uniform", "field.electric"});
    }
    if (section(form.ui, "Dipole", scene.field.dipole.enabled) &&
        tableSwitch(form, "field.dipole", "A magnetised sphere"))
        allControls(form, "field.dipole");
    if (section(form.ui, "Mirror", scene.field.mirror.enabled) &&
        tableSwitch(form, "field.mirror", "A magnetic bottle"))
        allControls(form, "field.mirror");
    if (!hasTable && section(form.ui, "Add a table", false)) drawTablePanel(form);
    ImGui::PopID();
}

}  // namespace gyro
