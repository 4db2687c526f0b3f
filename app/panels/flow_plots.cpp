#include "app/panels/plots.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/live/rake.hpp"

namespace gyro {
namespace {

struct FlowCurve {
    const char* label;
    double FlowSample::* value;
};

/// With an obstacle, the range leaves out the first samples, where the start would flatten all the
/// rest.
void drawCurves(const PlotContext& context, PlotInfo info, const char* quantity,
                const std::vector<FlowCurve>& curves) {
    const std::vector<FlowSample>& history = context.snapshot.flowHistory;
    info.hasLegend = curves.size() > 1;
    if (history.empty() || !beginPlot(context.ui, info, context.height)) return;
    double low = 0;
    double high = 1e-9;
    for (const FlowSample& sample :
         std::span(history).subspan(context.snapshot.picture.flow.obstacle ? history.size() / 4 : 0)) {
        for (const FlowCurve& curve : curves) {
            low = std::min(low, sample.*curve.value);
            high = std::max(high, sample.*curve.value);
        }
    }
    setTimeAxis(history.front().time, std::max(history.back().time, 0.1), true);
    setAxis(ImAxis_Y1, quantity, low - 0.05 * (high - low), high + 0.12 * (high - low), Unit::None);
    std::vector<double> times(history.size());
    std::vector<double> values(history.size());
    std::ranges::transform(history, times.begin(), &FlowSample::time);
    CsvColumns columns{{"t", times}};
    for (const FlowCurve& curve : curves) {
        std::ranges::transform(history, values.begin(), curve.value);
        columns.emplace_back(curve.label, values);
        plotLine(curve.label, times, values,
                 &curve == curves.data() ? theme::colours().accent : theme::colours().second);
    }
    endPlot([&] { return columns; });
}

}  // namespace

void drawFlowFigures(const Snapshot& snapshot) {
    const FlowSample& now = snapshot.flow;
    remark("U is the flow's own speed, and L its own length.");
    figure("Flow's time", fmt::format("{:.2f} L/U", now.time),
           "In the time that it takes to cover L at the speed U.");
    figure("Greatest speed", fmt::format("{:.2f} U", now.maxSpeed), "");
    if (snapshot.picture.flow.obstacle)
        figure("Drag, lift", fmt::format("{:.3f}, {:.3f}", now.cd, now.cl),
               "The force along x and along y, over ρU²/2 and the reference area.");
    for (std::size_t i = 0; i < std::min<std::size_t>(snapshot.flowProbes.size(), 4); ++i) {
        const auto [u, pressure] = snapshot.flowProbes[i];
        figure(fmt::format("Probe {}", i).c_str(),
               fmt::format("{:.3f} U, {:.3f} ρU²", std::sqrt(squaredLength(u)), pressure),
               "Its speed and its pressure.");
    }
}

void plotForces(const PlotContext& context) {
    drawCurves(context,
               {"forces", "Force on the obstacle", "Along x and along y, over ρU²/2 and its reference area."},
               "Coefficient", {{"drag", &FlowSample::cd}, {"lift", &FlowSample::cl}});
}

void plotFlowEnergy(const PlotContext& context) {
    std::vector<FlowCurve> energies{{"kinetic", &FlowSample::kinetic}};
    if (context.snapshot.flow.magnetic > 0) energies.push_back({"magnetic", &FlowSample::magnetic});
    drawCurves(context, {"flow energy", "Energy of the flow", "The mean of u²/2, and of B²/2, over the box."},
               "Energy, U²", energies);
}

void plotDissipation(const PlotContext& context) {
    drawCurves(context, {"dissipation", "Dissipation", "What viscosity and resistivity turn into heat."},
               "Power, U³/L", {{"dissipation", &FlowSample::dissipation}});
}

void plotFlowProfile(const PlotContext& context) {
    const FlowPicture& flow = context.snapshot.picture.flow;
    if (flow.profile.empty() ||
        !beginPlot(
            context.ui,
            {"flow profile", "Velocity along the rake",
             "Its components, from one end of the rake to the other. Drag the rake to move the line.", true},
            context.height))
        return;
    const Rake rake = Rake::of(context.scene);
    CsvColumns columns{{"distance", {}}, {"ux", {}}, {"uy", {}}, {"uz", {}}};
    Tally speeds;
    speeds.add(0);
    for (std::size_t i = 0; i < flow.profile.size(); ++i) {
        columns[0].second.push_back(length(rake.at(i, flow.profile.size()) - rake.from));
        for (int axis = 0; axis < 3; ++axis)
            speeds.add(
                columns[static_cast<std::size_t>(axis) + 1].second.emplace_back(flow.profile[i][axis]));
    }
    const double margin = 0.1 * std::max(speeds.max - speeds.min, 0.01);
    setAxis(ImAxis_X1, "Distance along the rake, L", 0, length(rake.to - rake.from), Unit::None);
    setAxis(ImAxis_Y1, "Velocity, U", speeds.min - margin, speeds.max + margin, Unit::None);
    constexpr std::array kLabels{"along x", "along y", "along z"};
    for (std::size_t axis = 0; axis < (flow.isFlat() ? 2U : 3U); ++axis)
        plotLine(kLabels.at(axis), columns[0].second, columns[axis + 1].second,
                 theme::colours().axes.at(axis));
    endPlot([&] { return columns; });
}

}  // namespace gyro
