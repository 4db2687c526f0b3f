#include "app/panels/panels.hpp"
#include "app/widgets/guides.hpp"
#include "app/widgets/list_widgets.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/diagnostics/diagnostic.hpp"

namespace gyro {
namespace {

/// A new source starts like `model`, so that it suits the scene, but with the opposite charge if there is
/// such a species.
void shapeNewSource(Scene& scene, std::size_t index, std::size_t model) {
    if (scene.sourceCount() == 1) return;
    constexpr std::array<std::pair<SpeciesName, SpeciesName>, 2> kPairs{
        {{SpeciesName::Electron, SpeciesName::Positron}, {SpeciesName::Proton, SpeciesName::Antiproton}}};
    SourceSettings& source = scene.sources[index] = scene.source(model);
    source.name.clear();
    source.colour.reset();
    for (const auto& [one, other] : kPairs) {
        if (source.species == one || source.species == other)
            source.species = source.species == one ? other : one;
    }
    scene.view.colour.reset();
}

void drawSourceList(const Form& form, Selection& selection) {
    const auto add = [model = selection.sourceIn(form.scene())](Scene& scene, std::size_t index) {
        shapeNewSource(scene, index, model);
    };
    listButtons(form, selection, "source",
                {add, [](Scene& scene, std::size_t index) { scene.sources[index].colour.reset(); }});

    const Scene& scene = form.scene();
    if (scene.sources.empty()) return;
    const std::vector<SourceSnapshot>& running = form.snapshot().sources;
    std::vector<ListRow> rows;
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        const std::string flying =
            i < running.size() ? formatCount(static_cast<std::int64_t>(running[i].moments.flying())) : "";
        rows.push_back({scene.sourceKey(i), sourceNameOf(scene.source(i)), flying, "Its particles in flight.",
                        screenColourOf(scene, i)});
    }
    listRows(form.ui, selection, rows, scene.sourceKey(selection.sourceIn(scene)));
}

void drawSource(const Form& form, std::size_t index) {
    const std::string path = form.scene().sourceKey(index);
    const bool hasOwnMass = form.scene().source(index).mass.has_value();
    if (!form.scene().sources.empty()) controls(form, path, {"name", "colour"});
    controls(form, path, {"species"});
    if (hasOwnMass) controls(form, path, {"mass", "charge"});
    controls(form, path,
             {"count", "energy", "rigidity", "spectrum", "energy_max", "energy_index", "source", "position",
              "direction", "width", "spread", "pitch", "radius", "size", "file"});
    if (path == "particles" && !form.scene().sources.empty() && button(form.ui, "Remove this source"))
        form.edit([](Scene& scene) { scene.particles.enabled = false; });
}

/// The settings that only simulate and render use, with the list of every diagnostic that has one.
void drawBatchSettings(const Form& form, Selection& selection) {
    remark("How long the saved scene runs under simulate and render, and what more simulate records.");
    if (!form.scene().run.steps) controls(form, {"run.duration"});
    for (const DiagnosticType& type : diagnosticTypes()) {
        if (!type.list) continue;
        ImGui::SeparatorText((type.list->path + "s").c_str());
        listEditor(form, selection, type.list->path);
    }
}

}  // namespace

void drawParticlesPanel(const Form& form, Selection& selection) {
    const Scene& scene = form.scene();
    if (section(form.ui, "Sources", true) &&
        (scene.hasParticles() || tableSwitch(form, "particles", "Add particles"))) {
        drawSourceList(form, selection);
        if (scene.hasParticles()) drawSource(form, selection.sourceIn(scene));
    }
    if (section(form.ui, "Motion", true)) {
        controls(form,
                 {"run.integrator", "run.steps_per_orbit", "run.tolerance", "run.radiation", "run.backward"});
        if (scene.run.steps) controls(form, {"run.duration", "run.steps"});
        figure("One step", formatQuantity(form.snapshot().scales.openStep, Unit::Second),
               "The time that one step covers.");
    }
    if (scene.hasParticles() && section(form.ui, "Recycling", false))
        controls(form, scene.sourceKey(selection.sourceIn(scene)),
                 {"recycle", "bounds", "lifetime", "release"});
    if (section(form.ui, "Without a window", false)) drawBatchSettings(form, selection);
}

}  // namespace gyro
