#include "app/panels/plots.hpp"

#include "app/panels/panels.hpp"
#include "app/widgets/legend.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/particles/species.hpp"

namespace gyro {
namespace {

struct PlotKind {
    const char *name, *label;
    void (*draw)(const PlotContext&);
    bool isOffered, isUsual;
};

/// In the order in which the usual ones are shown.
std::vector<PlotKind> plotKindsFor(const Scene& scene, const Snapshot& snapshot, std::size_t index) {
    const SourceSnapshot& source = snapshot.sources[index];
    const bool moves = scene.hasParticles();
    const bool detects = !scene.detectors.empty() && !snapshot.picture.detectors.empty();
    const bool hasWaves = std::isfinite(snapshot.scales.correlationLength);
    const bool recycles = snapshot.scales.sources[index].life.recycle;
    // The drift is not measured where the work of the electric field is not known.
    const bool gains =
        scene.run.radiation || (source.moments.drift.count == 0 && source.moments.flying() > 0);
    const bool loses = !recycles && !source.history.empty() &&
                       source.moments.flying() < static_cast<double>(source.ids.count);
    const bool isPlain = !detects && !hasWaves && !scene.hasEmission() && !recycles;
    const bool flows = scene.flow.enabled;
    const bool hasObstacle = flows && snapshot.picture.flow.obstacle;
    const Deposits& deposits = *snapshot.picture.deposits;
    const bool hasSphere =
        std::ranges::count(scene.detectors, DetectorShape::Sphere, &DetectorSettings::shape) > 0;
    return {{"depth", "Energy left, by depth", plotDepthCurves, !deposits.depthCurves.empty(), true},
            {"pulses", "Pulse heights", plotPulses, !deposits.pulses.empty(), true},
            {"light", "Spectrum of the emitted light", plotLight, scene.hasEmission(), true},
            {"image", "The detector's image", plotDetectorImage, detects, true},
            {"profile", "Hits across the detector", plotDetectorProfile, detects, true},
            {"spectrum", "Energies at the detector", plotDetectorSpectrum, detects, true},
            {"flight", "Time of flight", plotTimeOfFlight, detects, true},
            {"angle", "Hits by angle to the beam", plotAngles, detects && moves && hasSphere, false},
            {"diffusion", "How fast the cloud spreads", plotDiffusion, moves, hasWaves},
            {"position", "Centre of the cloud", plotPosition, moves, isPlain},
            {"energy", "Energy: mean and spread", plotEnergy, moves, gains && !detects},
            {"confined", "Particles that remain", plotConfined, moves, loses},
            {"radii", "Size of the orbits", plotRadii, moves, false},
            {"pitch", "Direction of motion", plotPitch, moves, false},
            {"drift", "Error in the energy", plotDrift, moves, false},
            {"yields", "Photons from each particle", plotYields, scene.hasEmission(), false},
            {"forces", "Force on the obstacle", plotForces, hasObstacle, true},
            {"flow-profile", "Velocity along the rake", plotFlowProfile, flows, false},
            {"flow-energy", "Energy of the flow", plotFlowEnergy, flows, true},
            {"dissipation", "Dissipation", plotDissipation, flows, !moves && !hasObstacle}};
}

std::vector<PlotKind> shownOf(const std::vector<PlotKind>& kinds, const ViewSettings& view) {
    std::vector<PlotKind> shown;
    if (!view.plots)
        std::ranges::copy_if(kinds, std::back_inserter(shown),
                             [](const PlotKind& kind) { return kind.isOffered && kind.isUsual; });
    for (const std::string& name : view.plots.value_or(Words())) {
        const auto isMeant = [&](const PlotKind& kind) { return kind.isOffered && kind.name == name; };
        if (std::ranges::none_of(shown, isMeant))
            std::ranges::copy_if(kinds, std::back_inserter(shown), isMeant);
    }
    return shown;
}

/// The snapshot may lag behind the scene.
PlotContext contextOf(const Form& form, const Selection& selection) {
    const Snapshot& snapshot = form.snapshot();
    const std::size_t detectors =
        std::max<std::size_t>(1, std::min(form.scene().detectors.size(), snapshot.picture.detectors.size()));
    return {form.ui,
            form.scene(),
            snapshot,
            std::min(selection.sourceIn(form.scene()), snapshot.sources.size() - 1),
            std::min(selection.detector(), detectors - 1),
            0};
}

/// Lets the user choose the source and the detector that the figures and plots describe.
void drawSubjects(const PlotContext& context, Selection& selection) {
    const Scene& scene = context.scene;
    const auto choose = [&](const char* label, ImVec4 colour, std::size_t count, std::size_t shown,
                            const std::function<std::string(std::size_t)>& nameOf) {
        Words names(count);
        for (std::size_t i = 0; i < count; ++i) names[i] = fmt::format("{}: {}", i, asLabel(nameOf(i)));
        ImGui::AlignTextToFramePadding();
        text(label, colour);
        ImGui::SameLine();
        return dropDown(context.ui, label, names, names[shown]);
    };
    if (scene.sourceCount() > 1) {
        if (const auto picked =
                choose("Figures of", screenColourOf(scene, context.source), scene.sourceCount(),
                       context.source, [&](std::size_t i) { return sourceNameOf(scene.source(i)); }))
            selection.select(scene.sourceKey(*picked), false);
    }
    if (scene.detectors.size() > 1) {
        if (const auto picked =
                choose("Detector", theme::colours().text, scene.detectors.size(), context.detector,
                       [&](std::size_t i) { return detectorName(scene.detectors, i); }))
            selection.select(fmt::format("detector.{}", *picked), false);
    }
}

void drawChooser(const Form& form, const std::vector<PlotKind>& kinds, const std::vector<PlotKind>& shown) {
    if (std::ranges::none_of(kinds, &PlotKind::isOffered)) return;
    if (button(form.ui, "Choose plots...", "", -FLT_MIN)) ImGui::OpenPopup("plots");
    if (!ImGui::BeginPopup("plots")) return;
    Words names(shown.size());
    std::ranges::transform(shown, names.begin(), &PlotKind::name);
    for (const PlotKind& kind : kinds) {
        if (!kind.isOffered) continue;
        if (bool isOn = std::ranges::count(names, kind.name) > 0; ImGui::Checkbox(kind.label, &isOn)) {
            std::erase(names, kind.name);
            if (isOn) names.emplace_back(kind.name);
            form.edit([&](Scene& scene) { scene.view.plots = names; });
        }
        form.ui.mark(fmt::format("plot {}", kind.name));
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace

bool hasPlots(const Form& form) {
    return !shownOf(plotKindsFor(form.scene(), form.snapshot(), 0), form.scene().view).empty();
}

void drawPlotsPanel(const Form& form, Playback& playback, Selection& selection, Area area) {
    beginPanel("plots", area);
    PlotContext context = contextOf(form, selection);
    const Scene& scene = context.scene;
    const std::vector<PlotKind> kinds = plotKindsFor(scene, context.snapshot, context.source);
    const std::vector<PlotKind> shown = shownOf(kinds, scene.view);
    drawChooser(form, kinds, shown);
    drawSubjects(context, selection);
    if (scene.flow.enabled) drawFlowFigures(context.snapshot);
    if (scene.hasParticles()) drawParticleFigures(context);
    if (scene.hasEmission()) drawEmissionFigures(context.snapshot.emission);
    if (scene.hasParticles()) drawOrbitPlot(form.ui, playback);

    const auto count = static_cast<float>(std::max<std::size_t>(shown.size(), 1));
    context.height = std::clamp(ImGui::GetContentRegionAvail().y / count - em(2.3F), em(7.5F), em(14));
    for (const PlotKind& kind : shown) kind.draw(context);
    ImGui::End();
}

void drawPlotStrip(const Form& form, const Selection& selection, Area area) {
    PlotContext context = contextOf(form, selection);
    const std::vector<PlotKind> shown =
        shownOf(plotKindsFor(context.scene, context.snapshot, context.source), context.scene.view);
    const std::size_t count = std::min<std::size_t>(shown.size(), 2);
    const float width = std::floor(area.size().x / static_cast<float>(std::max<std::size_t>(count, 1)));
    for (std::size_t i = 0; i < count; ++i) {
        const ImVec2 low = area.low + ImVec2(width * static_cast<float>(i), 0);
        ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, 0);
        beginPanel(fmt::format("plot {}", i).c_str(), {low, low + ImVec2(width, area.size().y)},
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        ImGui::PopStyleVar();
        context.height = area.size().y - em(2);
        shown[i].draw(context);
        ImGui::End();
    }
}

}  // namespace gyro
