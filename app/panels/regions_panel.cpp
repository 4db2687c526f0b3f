#include <fmt/format.h>

#include <algorithm>

#include "app/model/region_edits.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/matter/material.hpp"

namespace gyro {
namespace {

void addRegion(Ui& ui, const RegionSettings& region) {
    const std::size_t count = ui.session.scene().regions.size();
    ui.session.edit([&](Scene& scene) { appendRegion(scene, region); });
    if (ui.session.scene().regions.size() > count) ui.selectedRegion = count;
}

void drawRegionList(Ui& ui) {
    const Scene& scene = ui.session.scene();
    const Snapshot& snapshot = ui.session.snapshot();
    const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    if (button(ui, "Add", "A box of glowing matter in the middle of the view.", third))
        addRegion(ui, newRegion(snapshot.picture.encoding.origin, snapshot.picture.encoding.unit));
    ImGui::BeginDisabled(!ui.selectedRegion);
    ImGui::SameLine();
    if (button(ui, "Duplicate", "A copy, a little to the side.", third) && ui.selectedRegion)
        addRegion(ui, copyBeside(scene.regions[*ui.selectedRegion]));
    ImGui::SameLine();
    if (button(ui, "Delete", "", third) && ui.selectedRegion) {
        const auto index = static_cast<std::ptrdiff_t>(*ui.selectedRegion);
        ui.selectedRegion.reset();
        ui.session.edit([&](Scene& changed) { changed.regions.erase(changed.regions.begin() + index); });
    }
    ImGui::EndDisabled();
    if (scene.regions.empty())
        return remark("A region is a piece of matter that glows where particles cross it.");

    const auto rows = static_cast<float>(std::min<std::size_t>(scene.regions.size(), 6));
    ImGui::BeginChild("regions", {0, rows * ImGui::GetTextLineHeightWithSpacing()});
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        if (ImGui::Selectable(fmt::format("##region {}", i).c_str(), ui.selectedRegion == i))
            ui.selectedRegion = i;
        ui.mark(fmt::format("region.{}", i));
        ImGui::SameLine(em(0.3F));
        const bool counted = i < snapshot.emission.regions.size();
        figure(
            regionName(scene.regions, i),
            counted ? formatCount(static_cast<std::int64_t>(snapshot.emission.regions[i].secondaries)) : "",
            "The secondaries that it has emitted since the regions last changed.");
    }
    ImGui::EndChild();
}

void drawProcesses(Ui& ui, std::size_t index) {
    constexpr std::array kLabels{"X-ray lines", "Bremsstrahlung", "Air fluorescence", "Scintillation",
                                 "Cherenkov light"};
    RegionSettings region = ui.session.scene().regions[index];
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
            ui.session.edit([&](Scene& scene) { scene.regions[index].emits = namesOf(chosen ^ bit); });
        ui.mark(kLabels[i]);
    }
}

void drawContent(Ui& ui, std::size_t index) {
    const auto row = [&](std::initializer_list<const char*> names) {
        for (const char* name : names) control(ui, parameterFor(fmt::format("region.{}.{}", index, name)));
    };
    const std::string material = ui.session.scene().regions[index].material;
    std::vector<std::string> choices = commonMaterials();
    choices.insert(choices.begin(), "a plain rate");
    rowLabel("Made of", "A rate of your own with lines of your own, or a real material.");
    if (const auto picked = dropDown(ui, "made of", choices, material.empty() ? choices[0] : material))
        ui.session.edit(
            [&](Scene& scene) { setMaterial(scene.regions[index], *picked > 0 ? choices[*picked] : ""); });
    if (ui.session.scene().regions[index].material.empty())
        return row({"rate", "lines", "strengths", "file"});

    Parameter typed = parameterFor(fmt::format("region.{}.material", index));
    typed.label = "Or type one";
    typed.set = [index](Scene& scene, const Value& value) {
        setMaterial(scene.regions[index], isAbsent(value) ? "" : std::get<std::string>(value));
    };
    control(ui, typed);
    if (ui.session.scene().regions[index].material.empty()) return;
    row({"density"});
    drawProcesses(ui, index);
    if (section(ui, "The material's constants", false))
        row({"excitation", "refractive_index", "light_yield", "decay_time", "peak"});
}

}  // namespace

void drawRegionsPanel(Ui& ui) {
    drawRegionList(ui);
    if (const std::optional<std::size_t> index = ui.selectedRegion) {
        if (section(ui, "Place and shape", true)) {
            for (const char* name : {"name", "shape", "center", "size", "radius", "length", "rotation"})
                control(ui, parameterFor(fmt::format("region.{}.{}", *index, name)));
        }
        if (section(ui, "Matter", true)) drawContent(ui, *index);
    } else if (!ui.session.scene().regions.empty()) {
        remark("Click a region, here or in the scene, to edit it.");
    }
    if (ui.session.scene().regions.empty()) return;
    if (section(ui, "Transport", true))
        controls(ui, {"emission.energy_loss", "emission.scattering", "emission.thinning"});
    if (section(ui, "Writing the records", true)) drawStrategies(ui);
}

}  // namespace gyro
