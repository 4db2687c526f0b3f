
#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/field/turbulence/turbulence.hpp"

namespace gyro {

const Parameter& uniformStrength() {
    static const Parameter strength = [] {
        Parameter parameter = parameterFor("field.uniform");
        parameter.kind = Kind::Real;
        parameter.label = "Strength of B";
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

void drawTurbulenceKeys(const Form& form, bool& showsModeEditor) {
    if (toggle(form.ui, "Edit modes", showsModeEditor, "Show every mode in a table, with the spectrum (M)."))
        showsModeEditor = !showsModeEditor;
    controls(form, {"field.turbulence.rms", "field.turbulence.modes", "field.turbulence.index",
                    "field.turbulence.longest", "field.turbulence.shortest", "field.turbulence.bend_over",
                    "field.turbulence.geometry", "field.turbulence.slab_share", "field.turbulence.sampling",
                    "field.turbulence.alfven_speed", "field.turbulence.forward_share"});
    if (!form.scene().field.turbulence.file.empty()) controls(form, {"field.turbulence.file"});
    controls(form, {"seed"});
}

void drawUniformKeys(const Form& form) {
    ImGui::PushID("strength");
    control(form, uniformStrength());
    ImGui::PopID();
    controls(form, {"field.uniform", "field.electric"});
}

}  // namespace gyro
