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

/// A region becomes a mesh by being given a file.
void drawShape(const Form& form, std::size_t index) {
    const std::string path = fmt::format("region.{}", index);
    Parameter mesh = parameterFor(path + ".mesh");
    mesh.set = [index](Scene& scene, const Value& file) {
        RegionSettings& region = scene.regions.at(index);
        region.mesh = isAbsent(file) ? "" : std::get<std::string>(file);
        region.shape = isAbsent(file) ? Shape::Box : Shape::Mesh;
    };
    controls(form, path, {"shape", "center", "size", "radius", "inner_radius", "length", "rotation"});
    usedControl(form, mesh);
    controls(form, path, {"mesh_unit"});
}

void drawProcesses(const Form& form, std::size_t index) {
    constexpr std::array kLabels{"X-ray lines", "Bremsstrahlung", "Air fluorescence", "Scintillation",
                                 "Cherenkov light"};
    RegionSettings region = form.scene().regions.at(index);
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
            form.edit([&](Scene& scene) { scene.regions.at(index).emits = namesOf(chosen ^ bit); });
        form.ui.mark(kLabels[i]);
    }
}

void drawContent(const Form& form, std::size_t index) {
    const auto row = [&](std::initializer_list<std::string_view> names) {
        controls(form, fmt::format("region.{}", index), names);
    };
    const std::string material = form.scene().regions.at(index).material;
    std::vector<std::string> choices = commonMaterials();
    const bool isElectrode = form.scene().regions.at(index).voltage.has_value();
    choices.insert(choices.begin(), {isElectrode ? "what stops particles" : "a plain rate", "vacuum"});
    rowLabel("Made of",
             "A rate of your own with lines of your own, a real material, or vacuum, which cuts a hole in "
             "earlier regions.");
    if (const auto picked = dropDown(form.ui, "made of", choices, material.empty() ? choices[0] : material))
        form.edit(
            [&](Scene& scene) { setMaterial(scene.regions.at(index), *picked > 0 ? choices[*picked] : ""); });
    if (form.scene().regions.at(index).material.empty()) return row({"rate", "lines", "strengths", "file"});

    Parameter typed = parameterFor(fmt::format("region.{}.material", index));
    typed.label = "Name or formula";
    typed.set = [index](Scene& scene, const Value& value) {
        setMaterial(scene.regions.at(index), isAbsent(value) ? "" : std::get<std::string>(value));
    };
    control(form, typed);
    if (!form.scene().regions.at(index).hasMaterial()) return;
    row({"density"});
    drawProcesses(form, index);
    controls(form, {"emission.follow"});
    row({"pulse_height", "resolution", "resolution_at"});
    if (section(form.ui, "The material's constants", false))
        row({"excitation", "refractive_index", "light_yield", "decay_time", "peak"});
}

}  // namespace

void drawRegionKeys(const Form& form, std::size_t index) {
    const std::string path = fmt::format("region.{}", index);
    const bool isElectrode = form.scene().regions.at(index).voltage.has_value();
    controls(form, path, {"name"});
    if (isElectrode) controls(form, path, {"voltage", "scale"});
    drawContent(form, index);
    if (!isElectrode) controls(form, path, {"voltage"});
    if (const EmissionTotals& totals = form.snapshot().emission;
        index < totals.regions.size() && form.scene().regions.at(index).isMedium())
        figure("Photons emitted",
               formatCount(std::llround(totals.photons(totals.regions[index].secondaries))),
               "Since the regions last changed.");
    if (section(form.ui, "Place and shape", true)) drawShape(form, index);
}

}  // namespace gyro
