#include <fmt/format.h>

#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

struct FlowCurve {
    const char* label;
    double FlowSample::* value;
};

/// The range leaves out the first `skipped` samples, where an abrupt start would flatten all the rest.
void drawCurves(Ui& ui, const std::vector<FlowSample>& history, const std::string& title, const char* help,
                std::vector<FlowCurve> curves, float height, std::size_t skipped = 0) {
    plotHeading(title, help);
    if (history.empty() || !beginPlot(title.c_str(), height,
                                      ImPlotFlags_NoInputs | (curves.size() == 1 ? ImPlotFlags_NoLegend : 0)))
        return;
    double low = 0;
    double high = 1e-9;
    for (const FlowSample& sample : std::span(history).subspan(skipped)) {
        for (const FlowCurve& curve : curves) {
            low = std::min(low, sample.*curve.value);
            high = std::max(high, sample.*curve.value);
        }
    }
    setAxis(ImAxis_X1, history.front().time, std::max(history.back().time, 0.1), Unit::None);
    setAxis(ImAxis_Y1, 1.15 * low, high + (high - low) * (curves.size() > 1 ? 0.4 : 0.12), Unit::None);
    ImPlot::SetupLegend(ImPlotLocation_NorthWest, ImPlotLegendFlags_Horizontal);
    std::vector<double> times(history.size());
    std::vector<double> values(history.size());
    std::ranges::transform(history, times.begin(), &FlowSample::time);
    CsvColumns columns{{"t", times}};
    for (const FlowCurve& curve : curves) {
        std::ranges::transform(history, values.begin(), curve.value);
        columns.emplace_back(curve.label, values);
        plotLine(curve.label, times, values, &curve == curves.data() ? theme::kAccent : theme::kSecond);
    }
    endPlot(ui, title.substr(0, title.find(',')), [&] { return columns; });
}

}  // namespace

void drawFlowPlots(Ui& ui, const Snapshot& snapshot, bool isAlone) {
    const FlowSample& now = snapshot.flow;
    const bool hasObstacle = snapshot.picture.flow.obstacle.has_value();

    figure("Flow's time", fmt::format("{:.2f} L/U", now.time), "The flow's plots run over this time.");
    figure("Greatest speed", fmt::format("{:.2f} U", now.maxSpeed), "");
    if (hasObstacle)
        figure("Drag, lift", fmt::format("{:.3f}, {:.3f}", now.drag, now.lift),
               "The force along x and along y, over ρU²/2 and the frontal area.");

    const float height =
        isAlone ? std::clamp(ImGui::GetContentRegionAvail().y / (hasObstacle ? 3.0F : 2.0F) - em(2.3F), em(6),
                             em(13))
                : em(8);
    if (hasObstacle) {
        drawCurves(ui, snapshot.flowHistory, "Drag and lift coefficients",
                   "The force on the obstacle, over ρU²/2 and its frontal area.",
                   {{"drag", &FlowSample::drag}, {"lift", &FlowSample::lift}}, height,
                   snapshot.flowHistory.size() / 4);
    }
    std::vector<FlowCurve> energies{{"kinetic", &FlowSample::kinetic}};
    if (now.magnetic > 0) energies.push_back({"magnetic", &FlowSample::magnetic});
    drawCurves(ui, snapshot.flowHistory, "Energy, U²", "The mean of u²/2, and of B²/2, over the box.",
               energies, height);
    if (isAlone) {
        drawCurves(ui, snapshot.flowHistory, "Dissipation, U³/L",
                   "What viscosity and resistivity turn into heat.",
                   {{"dissipation", &FlowSample::dissipation}}, height,
                   hasObstacle ? snapshot.flowHistory.size() / 4 : 0);
    }
}

}  // namespace gyro
