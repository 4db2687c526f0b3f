#include "app/panels/plots.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

std::vector<double> column(const std::vector<Sample>& history, double Sample::* member, double factor = 1) {
    std::vector<double> values(history.size());
    std::ranges::transform(history, values.begin(),
                           [&](const Sample& sample) { return sample.*member * factor; });
    return values;
}

/// It spans the whole timeline, so that it holds still while the user goes back and forth.
void setRunAxis(const Snapshot& snapshot) {
    setTimeAxis(0, std::max({snapshot.time, snapshot.timeline.lastTime, 10 * snapshot.scales.openStep}));
}

bool hasMeanField(const Scene& scene) {
    return scene.field.uniformSum().magnetic != Vec3d{};
}

}  // namespace

void drawParticleFigures(const PlotContext& context) {
    const Snapshot& snapshot = context.snapshot;
    const SourceScales& scales = snapshot.scales.sources[context.source];
    const SourceSnapshot& source = snapshot.sources[context.source];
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
    if (!std::isfinite(snapshot.scales.correlationLength)) return;
    show("Correlation length", snapshot.scales.correlationLength, Unit::Metre,
         "π Σ(b²/k) / Σb² over the modes: the integral of the field's correlation along a whole line, both "
         "ways.");
    const double along = source.moments.parallel.mean();
    const double freePath =
        (hasMeanField(context.scene) ? 3 * along : along + 2 * source.moments.across.mean()) / scales.speed;
    const auto total = [](const Sample& sample) { return sample.parallel + 2 * sample.across; };
    const std::vector<Sample>& history = source.history;
    const bool settled =
        !history.empty() && total(history.back()) < 1.15 * total(history[history.size() / 2]);
    figure("Mean free path",
           snapshot.time > 0 && std::isfinite(freePath)
               ? (settled ? "" : "over ") + formatQuantity(freePath, Unit::Metre, 2)
               : "–",
           "Three times the running diffusion coefficient (along the uniform field, if any) over the speed. "
           "It is a lower bound while D is still rising.");
}

void plotRadii(const PlotContext& context) {
    if (!beginPlot(context.ui,
                   {"radii", "Size of the orbits",
                    "The radius of each particle's circle about B, against its energy, for the first 64."},
                   context.height))
        return;
    const SourceSnapshot& source = context.snapshot.sources[context.source];
    const bool isEmpty = source.energies.empty();
    setAxis(ImAxis_X1, "Kinetic energy", 0, isEmpty ? 0 : 1.15 * std::ranges::max(source.energies),
            Unit::Joule);
    setAxis(ImAxis_Y1, "Radius", 0, isEmpty ? 0 : 1.15 * std::ranges::max(source.gyroRadii), Unit::Metre);
    plotPoints("radii", source.energies, source.gyroRadii, theme::colours().accent);
    endPlot([&] {
        std::vector<double> energies = source.energies;
        for (double& energy : energies) energy /= kElectronVolt;
        return CsvColumns{{"energy_ev", energies}, {"gyro_radius", source.gyroRadii}};
    });
}

void plotPosition(const PlotContext& context) {
    if (!beginPlot(context.ui,
                   {"position", "Centre of the cloud", "The mean position of the particles in flight.", true},
                   context.height))
        return;
    const std::vector<Sample>& history = context.snapshot.sources[context.source].history;
    const CsvColumns columns{{"t", column(history, &Sample::time)},
                             {"x", column(history, &Sample::x)},
                             {"y", column(history, &Sample::y)},
                             {"z", column(history, &Sample::z)}};
    Tally places;
    for (const Sample& sample : history) {
        for (const double place : {sample.x, sample.y, sample.z}) places.add(place);
    }
    const double margin = 0.08 * std::max(places.max - places.min, context.snapshot.picture.encoding.unit);
    setRunAxis(context.snapshot);
    setAxis(ImAxis_Y1, "Position", places.min - margin, places.max + margin, Unit::Metre);
    for (std::size_t axis = 0; axis < 3; ++axis)
        plotLine(columns[axis + 1].first.c_str(), columns[0].second, columns[axis + 1].second,
                 theme::colours().axes.at(axis));
    endPlot([&] { return CsvColumns(columns); });
}

void plotDiffusion(const PlotContext& context) {
    const PlotInfo info{"diffusion", "How fast the cloud spreads",
                        "The diffusion coefficient D: the mean squared displacement over 2t, along the "
                        "uniform field (or z) and for one dimension across it. "
                        "The bands are standard errors. It levels off once the motion is a random walk.",
                        true};
    if (!beginPlot(context.ui, info, context.height)) return;
    const std::vector<Sample>& history = context.snapshot.sources[context.source].history;
    double highest = 0;
    for (const Sample& sample : history)
        highest =
            std::max({highest, sample.parallel + sample.parallelError, sample.across + sample.acrossError});
    setRunAxis(context.snapshot);
    setAxis(ImAxis_Y1, "Diffusion, m²/s", 0, 1.1 * highest, Unit::None);
    const std::vector<double> times = column(history, &Sample::time);
    plotBand(hasMeanField(context.scene) ? "along B" : "along z", times, column(history, &Sample::parallel),
             column(history, &Sample::parallelError), theme::colours().accent);
    plotBand("across", times, column(history, &Sample::across), column(history, &Sample::acrossError),
             theme::colours().second);
    endPlot([&] {
        return CsvColumns{{"t", times},
                          {"d_parallel", column(history, &Sample::parallel)},
                          {"d_parallel_error", column(history, &Sample::parallelError)},
                          {"d_perpendicular", column(history, &Sample::across)},
                          {"d_perpendicular_error", column(history, &Sample::acrossError)}};
    });
}

void plotPitch(const PlotContext& context) {
    const PlotInfo info{"pitch", "Direction of motion",
                        "The cosine of the pitch angle, between a particle's velocity and B: -1 against B, 0 "
                        "around it, 1 along it. A cloud that moves equally in all directions is flat at 1."};
    if (!beginPlot(context.ui, info, context.height)) return;
    const Moments& moments = context.snapshot.sources[context.source].moments;
    constexpr int kBins = Moments::kPitchBins;
    std::array<double, kBins> cosines{};
    std::array<double, kBins> shares{};
    for (std::size_t bin = 0; bin < kBins; ++bin) {
        cosines[bin] = (2 * static_cast<double>(bin) + 1) / kBins - 1;
        shares[bin] = moments.pitch[bin] / std::max(moments.flying(), 1.0) * kBins;
    }
    setAxis(ImAxis_X1, "Against B (-1) to along B (1)", -1.08, 1.08, Unit::None);
    setAxis(ImAxis_Y1, "Density", 0, std::ceil(1.1 * std::ranges::max(shares) + 0.01), Unit::None);
    ImPlot::SetNextFillStyle(theme::colours().accent, 0.7F);
    ImPlot::SetNextLineStyle({0, 0, 0, 0}, 0);
    ImPlot::PlotBars("share", cosines.data(), shares.data(), kBins, 1.7 / kBins);
    plotGhost("share", cosines, shares);
    endPlot([&] {
        return CsvColumns{{"cosine", {cosines.begin(), cosines.end()}},
                          {"density", {shares.begin(), shares.end()}}};
    });
}

void plotDrift(const PlotContext& context) {
    const PlotInfo info{"energy drift", "Error in the energy",
                        "The mean relative change of kinetic energy, less the electric field's work and what "
                        "matter took, in a band of one standard deviation. "
                        "It is the integrator's error, unless the electric field was edited in flight."};
    if (!beginPlot(context.ui, info, context.height)) return;
    const std::vector<Sample>& history = context.snapshot.sources[context.source].history;
    double low = -1e-6;
    double high = 1e-6;
    for (const Sample& sample : history) {
        low = std::min(low, sample.drift - sample.driftSpread);
        high = std::max(high, sample.drift + sample.driftSpread);
    }
    setRunAxis(context.snapshot);
    setAxis(ImAxis_Y1, "Relative", low - 0.1 * (high - low), high + 0.1 * (high - low), Unit::None);
    plotBand("drift", column(history, &Sample::time), column(history, &Sample::drift),
             column(history, &Sample::driftSpread), theme::colours().second);
    endPlot([&] {
        return CsvColumns{{"t", column(history, &Sample::time)},
                          {"drift", column(history, &Sample::drift)},
                          {"deviation", column(history, &Sample::driftSpread)}};
    });
}

void plotEnergy(const PlotContext& context) {
    if (!beginPlot(context.ui,
                   {"energy", "Energy: mean and spread",
                    "The mean of those in flight, in a band of one standard deviation."},
                   context.height))
        return;
    const SourceSnapshot& source = context.snapshot.sources[context.source];
    const std::vector<Sample>& history = source.history;
    double highest = 0;
    for (const Sample& sample : history)
        highest = std::max(highest, (sample.kinetic + sample.kineticSpread) * source.restEnergy);
    setRunAxis(context.snapshot);
    setAxis(ImAxis_Y1, "Energy", 0, highest > 0 ? 1.15 * highest : kElectronVolt, Unit::Joule);
    plotBand("energy", column(history, &Sample::time), column(history, &Sample::kinetic, source.restEnergy),
             column(history, &Sample::kineticSpread, source.restEnergy), theme::colours().accent);
    endPlot([&] {
        const double electronVolts = source.restEnergy / kElectronVolt;
        return CsvColumns{{"t", column(history, &Sample::time)},
                          {"energy_ev", column(history, &Sample::kinetic, electronVolts)},
                          {"energy_spread_ev", column(history, &Sample::kineticSpread, electronVolts)}};
    });
}

void plotConfined(const PlotContext& context) {
    if (!beginPlot(
            context.ui,
            {"confined", "Particles that remain", "The share of the source's particles that are in flight."},
            context.height))
        return;
    const SourceSnapshot& source = context.snapshot.sources[context.source];
    const std::vector<double> times = column(source.history, &Sample::time);
    setRunAxis(context.snapshot);
    setAxis(ImAxis_Y1, "In flight, %", 0, 108, Unit::None);
    plotLine("confined", times,
             column(source.history, &Sample::flying, 100 / static_cast<double>(source.ids.count)),
             theme::colours().second);
    endPlot([&] { return CsvColumns{{"t", times}, {"confined", column(source.history, &Sample::flying)}}; });
}

}  // namespace gyro
