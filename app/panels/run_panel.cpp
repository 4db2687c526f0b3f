#include "app/panels/panels.hpp"
#include "app/widgets/list_widgets.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/diagnostics/diagnostic.hpp"

namespace gyro {
namespace {

/// The settings that only simulate and render use, with the list of every diagnostic that has one.
void drawBatchSettings(const Form& form, Selection& selection) {
    remark("How long the saved scene runs under simulate and render, and what more simulate records.");
    if (!form.scene().run.steps) controls(form, {"run.duration"});
    controls(form, {"run.snapshots"});
    for (const DiagnosticType& type : diagnosticTypes()) {
        if (!type.list) continue;
        ImGui::SeparatorText((type.list->path + "s").c_str());
        listEditor(form, selection, type.list->path);
    }
}

}  // namespace

void drawRunPanel(const Form& form, Selection& selection) {
    const Scene& scene = form.scene();
    if (section(form.ui, "Motion", true)) {
        controls(form,
                 {"run.integrator", "run.steps_per_orbit", "run.tolerance", "run.radiation", "run.backward"});
        if (scene.run.steps) controls(form, {"run.duration", "run.steps"});
        controls(form, {"seed"});
        figure("One step", formatQuantity(form.snapshot().scales.openStep, Unit::Second),
               "The time that one step covers.");
    }
    if (!scene.conductors().empty() && section(form.ui, "The electrodes' grid", true))
        allControls(form, "field.electrodes");
    if (scene.hasEmission() && section(form.ui, "In matter", true))
        controls(form, {"emission.follow", "emission.cutoff", "emission.forcing", "emission.energy_loss",
                        "emission.scattering", "emission.thinning"});
    if (section(form.ui, "Timeline", false)) {
        const TimelineView& timeline = form.snapshot().timeline;
        controls(form, {"view.speed", "view.rewind_gigabytes"});
        figure("Saved states",
               fmt::format("{} of {}", formatBytes(timeline.bytes), formatBytes(timeline.budget)),
               "Going back replays the run from the last saved state, so more memory makes it quicker.");
    }
    if (section(form.ui, "Without a window", false)) drawBatchSettings(form, selection);
}

}  // namespace gyro
