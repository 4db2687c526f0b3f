#include <fmt/format.h>

#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/widgets/guides.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

std::vector<double> column(const std::vector<Sample>& history, double Sample::* member, double factor = 1) {
    std::vector<double> values(history.size());
    std::ranges::transform(history, values.begin(),
                           [&](const Sample& sample) { return sample.*member * factor; });
    return values;
}

bool hasWaves(const Snapshot& snapshot) {
    return std::isfinite(snapshot.scales.correlationLength);
}

void drawScales(const Snapshot& snapshot, std::size_t index, bool hasMeanField) {
    const SourceScales& scales = snapshot.scales.sources[index];
    const SourceSnapshot& source = snapshot.sources[index];
    const auto show = [](const char* label, double value, Unit unit, const char* definition) {
        if (std::isfinite(value)) figure(label, formatQuantity(value, unit), definition);
    };
    // Both follow the energies of the particles in flight, and are a range where those differ.
    const Tally& kinetic = source.moments.kinetic;
    const auto showRange = [&](const char* label, double slowest, double fastest, Unit unit,
                               const char* definition) {
        if (kinetic.count == 0 || !std::isfinite(fastest)) return;
        const std::string low = formatQuantity(slowest, unit, 2);
        figure(label,
               fastest < 1.02 * slowest ? formatQuantity(fastest, unit)
                                        : fmt::format("{} to {}", low, formatQuantity(fastest, unit, 2)),
               definition);
    };
    const double perRadian = scales.restPeriod / kTwoPi * kLightSpeed;
    showRange("Gyro-radius", perRadian * momentumFor(kinetic.min), perRadian * momentumFor(kinetic.max),
              Unit::Metre,
              "p/qB: the radius of a circle at a right angle to the field, where B is the rms of all parts "
              "of the field at the source.");
    showRange("Gyro-period", scales.restPeriod * (1 + kinetic.min), scales.restPeriod * (1 + kinetic.max),
              Unit::Second, "2πγm/qB: the time of one turn, in the rms field at the source.");
    if (!hasWaves(snapshot)) return;
    show("Correlation length", snapshot.scales.correlationLength, Unit::Metre,
         "π Σ(b²/k) / Σb² over the modes: the integral of the field's correlation along a whole line, both "
         "ways.");
    const double along = source.moments.parallel.mean();
    const double freePath =
        (hasMeanField ? 3 * along : along + 2 * source.moments.across.mean()) / scales.speed;
    const auto total = [](const Sample& sample) { return sample.parallel + 2 * sample.across; };
    const std::vector<Sample>& history = source.history;
    const bool settled =
        !history.empty() && total(history.back()) < 1.15 * total(history[history.size() / 2]);
    figure(
        "Mean free path  3D/v",
        snapshot.time > 0 && std::isfinite(freePath)
            ? (settled ? "" : "over ") + formatQuantity(freePath, Unit::Metre, 2)
            : "–",
        "Three times the running diffusion coefficient (along the mean field, if any) over the speed. It is "
        "a lower bound while D is still rising.");
}

void drawDiffusion(Ui& ui, const Snapshot& snapshot, const SourceSnapshot& source, bool hasMeanField,
                   float height) {
    const std::vector<Sample>& history = source.history;
    double highest = 0;
    for (const Sample& sample : history)
        highest =
            std::max({highest, sample.parallel + sample.parallelError, sample.across + sample.acrossError});
    const int power = highest > 0 ? static_cast<int>(std::floor(std::log10(highest))) : 0;
    const double factor = std::pow(10, -power);
    plotHeading(
        power != 0 ? fmt::format("Diffusion, 1e{} m²/s", power) : "Diffusion, m²/s",
        "The mean squared displacement over 2t, along the mean field (or z) and for one dimension across "
        "it. The bands are standard errors. It levels off once the motion is a random walk.");
    if (!beginPlot("diffusion", height)) return;
    setAxis(ImAxis_X1, 0, std::max(snapshot.time, 10 * snapshot.scales.openStep), Unit::Second);
    const double roomForLegend = std::max(1.4F, (height - em(2.4F)) / std::max(height - em(4.8F), em(1)));
    setAxis(ImAxis_Y1, 0, roomForLegend * std::max(highest * factor, 1.0), Unit::None);
    ImPlot::SetupLegend(ImPlotLocation_NorthWest, ImPlotLegendFlags_Horizontal);
    const std::vector<double> times = column(history, &Sample::time);
    plotBand(hasMeanField ? "along B" : "along z", times, column(history, &Sample::parallel, factor),
             column(history, &Sample::parallelError, factor), theme::kAccent);
    plotBand("across", times, column(history, &Sample::across, factor),
             column(history, &Sample::acrossError, factor), theme::kSecond);
    endPlot(ui, "diffusion", [&] {
        return CsvColumns{{"t", times},
                          {"d_parallel", column(history, &Sample::parallel)},
                          {"d_parallel_error", column(history, &Sample::parallelError)},
                          {"d_perpendicular", column(history, &Sample::across)},
                          {"d_perpendicular_error", column(history, &Sample::acrossError)}};
    });
}

void drawPitch(Ui& ui, const Moments& moments, float height) {
    plotHeading(
        "Pitch angle's cosine",
        "How the particles move relative to the local field: -1 against it, 0 around it, 1 along it. An "
        "isotropic cloud is flat at 1.");
    if (!beginPlot("pitch", height, ImPlotFlags_NoInputs | ImPlotFlags_NoLegend)) return;
    constexpr int kBins = Moments::kPitchBins;
    std::array<double, kBins> cosines{};
    std::array<double, kBins> shares{};
    for (std::size_t bin = 0; bin < kBins; ++bin) {
        cosines[bin] = (2 * static_cast<double>(bin) + 1) / kBins - 1;
        shares[bin] = moments.pitch[bin] / std::max(moments.flying(), 1.0) * kBins;
    }
    setAxis(ImAxis_X1, -1.03, 1.03, Unit::None);
    setAxis(ImAxis_Y1, 0, std::ceil(1.1 * std::ranges::max(shares) + 0.01), Unit::None);
    ImPlot::SetNextFillStyle(theme::kAccent, 0.7F);
    ImPlot::SetNextLineStyle({0, 0, 0, 0}, 0);
    ImPlot::PlotBars("share", cosines.data(), shares.data(), kBins, 1.7 / kBins);
    endPlot(ui, "pitch", [&] {
        return CsvColumns{{"cosine", {cosines.begin(), cosines.end()}},
                          {"density", {shares.begin(), shares.end()}}};
    });
}

void drawDrift(Ui& ui, const Snapshot& snapshot, const SourceSnapshot& source, float height) {
    plotHeading(
        "Energy drift, relative",
        "The mean relative change of kinetic energy, less the electric field's work and what matter took, in "
        "a band of one standard deviation. It is the integrator's error, unless the electric field was "
        "edited in flight.");
    if (!beginPlot("drift", height, ImPlotFlags_NoInputs | ImPlotFlags_NoLegend)) return;
    double low = -1e-6;
    double high = 1e-6;
    for (const Sample& sample : source.history) {
        low = std::min(low, sample.drift - sample.driftSpread);
        high = std::max(high, sample.drift + sample.driftSpread);
    }
    setAxis(ImAxis_X1, 0, std::max(snapshot.time, 10 * snapshot.scales.openStep), Unit::Second);
    setAxis(ImAxis_Y1, low - 0.1 * (high - low), high + 0.1 * (high - low), Unit::None);
    plotBand("drift", column(source.history, &Sample::time), column(source.history, &Sample::drift),
             column(source.history, &Sample::driftSpread), theme::kSecond);
    endPlot(ui, "energy drift", [&] {
        return CsvColumns{{"t", column(source.history, &Sample::time)},
                          {"drift", column(source.history, &Sample::drift)},
                          {"deviation", column(source.history, &Sample::driftSpread)}};
    });
}

void drawEnergy(Ui& ui, const Snapshot& snapshot, const SourceSnapshot& source, float height) {
    plotHeading("Kinetic energy",
                "The mean of the particles in flight, in a band of one standard deviation.");
    if (!beginPlot("energy", height, ImPlotFlags_NoInputs | ImPlotFlags_NoLegend)) return;
    const std::vector<Sample>& history = source.history;
    double highest = 0;
    for (const Sample& sample : history)
        highest = std::max(highest, (sample.kinetic + sample.kineticSpread) * source.restEnergy);
    setAxis(ImAxis_X1, 0, std::max(snapshot.time, 10 * snapshot.scales.openStep), Unit::Second);
    setAxis(ImAxis_Y1, 0, highest > 0 ? 1.1 * highest : kElectronVolt, Unit::Joule);
    plotBand("energy", column(history, &Sample::time), column(history, &Sample::kinetic, source.restEnergy),
             column(history, &Sample::kineticSpread, source.restEnergy), theme::kAccent);
    endPlot(ui, "energy", [&] {
        const double electronVolts = source.restEnergy / kElectronVolt;
        return CsvColumns{{"t", column(history, &Sample::time)},
                          {"energy_ev", column(history, &Sample::kinetic, electronVolts)},
                          {"energy_spread_ev", column(history, &Sample::kineticSpread, electronVolts)}};
    });
}

void drawConfined(Ui& ui, const Snapshot& snapshot, const SourceSnapshot& source, float height) {
    plotHeading("Still confined, %", "The share of the source's particles that are in flight.");
    if (!beginPlot("confined", height, ImPlotFlags_NoInputs | ImPlotFlags_NoLegend)) return;
    const std::vector<double> times = column(source.history, &Sample::time);
    setAxis(ImAxis_X1, 0, std::max(snapshot.time, 10 * snapshot.scales.openStep), Unit::Second);
    setAxis(ImAxis_Y1, 0, 105, Unit::None);
    plotLine("confined", times,
             column(source.history, &Sample::flying, 100 / static_cast<double>(source.ids.count)),
             theme::kSecond);
    endPlot(ui, "confined",
            [&] { return CsvColumns{{"t", times}, {"confined", column(source.history, &Sample::flying)}}; });
}

/// Lets the user choose the source that the figures and plots describe.
void drawSourceChoice(Ui& ui, const Scene& scene, Selection& selection) {
    Words names;
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        names.push_back(fmt::format("{}: {}", i, asLabel(sourceNameOf(scene.source(i)))));
    const std::size_t shown = selection.sourceIn(scene);
    ImGui::AlignTextToFramePadding();
    text("Source", screenColourOf(scene, shown));
    ImGui::SameLine();
    if (const auto picked = dropDown(ui, "plotted source", names, names[shown]))
        selection.select(scene.sourceKey(*picked));
}

}  // namespace

void drawPlotsPanel(Ui& ui, const Scene& scene, Playback& playback, Selection& selection, Area area) {
    const Snapshot& snapshot = playback.snapshot();
    beginPanel("plots", area);
    if (scene.flow.enabled) drawFlowPlots(ui, snapshot, scene.isFlowAlone());
    if (scene.isFlowAlone()) return ImGui::End();

    if (scene.sourceCount() > 1) drawSourceChoice(ui, scene, selection);
    const std::size_t index =
        std::min(selection.sourceIn(scene), snapshot.sources.size() - 1);  // The snapshot may lag.
    const SourceSnapshot& source = snapshot.sources[index];
    const bool hasMeanField = scene.field.uniformSum().magnetic != Vec3d{};
    drawScales(snapshot, index, hasMeanField);
    drawOrbitPlot(ui, playback);
    if (scene.hasEmission()) drawEmissionPlots(ui, snapshot.emission);

    drawDetectorPlots(ui, scene, snapshot.picture, selection);

    const SourceScales& scales = snapshot.scales.sources[index];
    const bool showsPitch = scales.field > 0 || (scene.regions.empty() && scene.detectors.empty());
    // The drift is not measured where the work of the electric field is not known.
    const bool showsDrift = showsPitch && (source.moments.drift.count > 0 || source.moments.flying() == 0);
    const bool showsEnergy =
        scene.run.radiation || (source.moments.drift.count == 0 && source.moments.flying() > 0);
    const bool showsConfined = !scales.life.recycle && !source.history.empty() &&
                               source.moments.flying() < static_cast<double>(source.ids.count);
    const auto plots = static_cast<float>(int{hasWaves(snapshot)} + int{showsPitch} + int{showsDrift} +
                                          int{showsEnergy} + int{showsConfined});
    const float height =
        std::clamp(ImGui::GetContentRegionAvail().y / std::max(plots, 1.0F) - em(2.3F), em(6), em(13));
    if (showsEnergy) drawEnergy(ui, snapshot, source, height);
    if (hasWaves(snapshot)) drawDiffusion(ui, snapshot, source, hasMeanField, height);
    if (showsConfined) drawConfined(ui, snapshot, source, height);
    if (showsPitch) drawPitch(ui, source.moments, height);
    if (showsDrift) drawDrift(ui, snapshot, source, height);
    ImGui::End();
}

}  // namespace gyro
