#include <fmt/format.h>

#include <algorithm>

#include "app/model/list_edits.hpp"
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
    if (rows.empty())
        return remark(
            "A region is a piece of matter that glows where particles cross it, or with a voltage, an "
            "electrode.");
    for (std::size_t i = 0; i < std::min(rows.size(), snapshot.emission.regions.size()); ++i) {
        rows[i].figure = formatCount(static_cast<std::int64_t>(snapshot.emission.regions[i].secondaries));
        rows[i].help = "The secondaries that it has emitted since the regions last changed.";
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const RegionSettings& region = form.scene().regions[i];
        if (region.isMedium()) continue;
        rows[i].figure = region.voltage ? formatQuantity(*region.voltage, Unit::Volt) : "a hole";
        rows[i].help.clear();
    }
    listRows(form.ui, selection, rows, selection.path());
}

/// A region becomes a mesh by being given a file.
void drawShape(const Form& form, std::size_t index) {
    const std::string path = fmt::format("region.{}", index);
    Parameter mesh = parameterFor(path + ".mesh");
    mesh.set = [index](Scene& scene, const Value& file) {
        RegionSettings& region = scene.regions[index];
        region.mesh = isAbsent(file) ? "" : std::get<std::string>(file);
        region.shape = isAbsent(file) ? Shape::Box : Shape::Mesh;
    };
    controls(form, path, {"name", "shape", "center", "size", "radius", "inner_radius", "length", "rotation"});
    usedControl(form, mesh);
    controls(form, path, {"mesh_unit"});
}

void drawDetectors(const Form& form, Selection& selection) {
    const auto faceTheSource = [&](Scene& scene, std::size_t index) {
        const Encoding& view = form.snapshot().picture.encoding;
        fitToView(scene, fmt::format("detector.{}", index), view.origin, 1.5 * view.unit, 0);
        const Vec3d heading = unit(scene.hasParticles() ? scene.source(0).direction : Vec3d{1, 0, 0});
        scene.detectors[index].rotation = {0, std::acos(heading.z), std::atan2(heading.y, heading.x)};
    };
    listEditor(form, selection, "detector", {faceTheSource, {}});
    if (form.scene().detectors.empty())
        remark(
            "A detector counts the particles that cross it, and shows their image, spectrum and time of "
            "flight.");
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
    const bool isElectrode = form.scene().regions[index].voltage.has_value();
    choices.insert(choices.begin(), {isElectrode ? "what stops particles" : "a plain rate", "vacuum"});
    rowLabel("Made of",
             "A rate of your own with lines of your own, a real material, or vacuum, which cuts a hole in "
             "earlier regions.");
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
    if (!form.scene().regions[index].hasMaterial()) return;
    row({"density"});
    drawProcesses(form, index);
    if (section(form.ui, "The material's constants", false))
        row({"excitation", "refractive_index", "light_yield", "decay_time", "peak"});
}

}  // namespace

void drawRegionsPanel(const Form& form, Selection& selection) {
    ImGui::PushID(static_cast<int>(form.editor.opening()));
    drawRegionList(form, selection);
    if (const std::optional<std::size_t> index = selection.indexIn("region")) {
        if (section(form.ui, "Place and shape", true)) drawShape(form, *index);
        if (section(form.ui, "Electrode", true)) {
            controls(form, selection.path(), {"voltage", "scale"});
        }
        if (section(form.ui, "Matter", true)) drawContent(form, *index);
    } else if (!form.scene().regions.empty()) {
        remark("Click a region, here or in the scene, to edit it.");
    }
    if (!form.scene().conductors().empty() && section(form.ui, "The electrodes' grid", false))
        allControls(form, "field.electrodes");
    if (section(form.ui, "Detectors", !form.scene().detectors.empty())) drawDetectors(form, selection);
    if (form.scene().hasEmission() && section(form.ui, "Transport", true))
        controls(form, {"emission.energy_loss", "emission.scattering", "emission.thinning"});
    ImGui::PopID();
}

}  // namespace gyro
