#include <fmt/format.h>

#include <algorithm>

#include "app/model/region_edits.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/list_widgets.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/matter/material.hpp"

namespace gyro {
namespace {

void drawRegionList(const Form& form, Selection& selection) {
    const Snapshot& snapshot = form.snapshot();
    const Encoding& view = snapshot.picture.encoding;
    listButtons(form, selection, "region",
                {[&](Scene& scene, std::size_t i) { scene.regions[i] = newRegion(view.origin, view.unit); },
                 [](Scene& scene, std::size_t i) { scene.regions[i] = copyBeside(scene.regions[i]); }});
    std::vector<ListRow> rows = rowsOf(form.scene(), "region");
    if (rows.empty()) return remark("A region is a piece of matter that glows where particles cross it.");
    for (std::size_t i = 0; i < std::min(rows.size(), snapshot.emission.regions.size()); ++i) {
        rows[i].figure = formatCount(static_cast<std::int64_t>(snapshot.emission.regions[i].secondaries));
        rows[i].help = "The secondaries that it has emitted since the regions last changed.";
    }
    listRows(form.ui, selection, rows, selection.path());
}

void drawProcesses(const Form& form, std::size_t index) {
    constexpr std::array kLabels{"X-ray lines", "Bremsstrahlung", "Air fluorescence", "Scintillation",
                                 "Cherenkov light"};
    RegionSettings region = form.scene().regions[index];
    const Material material = materialOf(region);
    const std::uint32_t chosen = processesOf(region, material);
    region.emits.reset();
    const std::uint32_t possible = processesOf(region, material);
    const char* heading = "Emits";
    for (std::size_t i = 0; i < kLabels.size(); ++i) {
        const std::uint32_t bit = bitOf(static_cast<Process>(i));
        if ((possible & bit) == 0) continue;
        rowLabel(std::exchange(heading, ""), "");
        if (bool on = (chosen & bit) != 0; ImGui::Checkbox(kLabels[i], &on))
            form.edit([&](Scene& scene) { scene.regions[index].emits = namesOf(chosen ^ bit); });
        form.ui.mark(kLabels[i]);
    }
}

void drawContent(const Form& form, std::size_t index) {
    const auto row = [&](std::initializer_list<std::string_view> names) {
        controls(form, fmt::format("region.{}", index), names);
    };
    const std::string material = form.scene().regions[index].material;
    std::vector<std::string> choices = commonMaterials();
    choices.insert(choices.begin(), "a plain rate");
    rowLabel("Made of", "A rate of your own with lines of your own, or a real material.");
    if (const auto picked = dropDown(form.ui, "made of", choices, material.empty() ? choices[0] : material))
        form.edit(
            [&](Scene& scene) { setMaterial(scene.regions[index], *picked > 0 ? choices[*picked] : ""); });
    if (form.scene().regions[index].material.empty()) return row({"rate", "lines", "strengths", "file"});

    Parameter typed = parameterFor(fmt::format("region.{}.material", index));
    typed.label = "Or type one";
    typed.set = [index](Scene& scene, const Value& value) {
        setMaterial(scene.regions[index], isAbsent(value) ? "" : std::get<std::string>(value));
    };
    control(form, typed);
    if (form.scene().regions[index].material.empty()) return;
    row({"density"});
    drawProcesses(form, index);
    if (section(form.ui, "The material's constants", false))
        row({"excitation", "refractive_index", "light_yield", "decay_time", "peak"});
}

}  // namespace

void drawRegionsPanel(const Form& form, Selection& selection) {
    drawRegionList(form, selection);
    if (const std::optional<std::size_t> index = selection.indexIn("region")) {
        if (section(form.ui, "Place and shape", true))
            controls(form, selection.path(),
                     {"name", "shape", "center", "size", "radius", "length", "rotation"});
        if (section(form.ui, "Matter", true)) drawContent(form, *index);
    } else if (!form.scene().regions.empty()) {
        remark("Click a region, here or in the scene, to edit it.");
    }
    if (form.scene().regions.empty()) return;
    if (section(form.ui, "Transport", true))
        controls(form, {"emission.energy_loss", "emission.scattering", "emission.thinning"});
}

}  // namespace gyro
