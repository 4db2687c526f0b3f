#include "app/panels/panels.hpp"
#include "app/widgets/apparatus.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

void drawImage(Ui& ui, const DetectorPicture& detector) {
    const Vec3d half = detector.solid.half;
    const float aspect = detector.solid.shape == Shape::Sphere
                             ? 0.5F
                             : static_cast<float>(std::clamp(half.y / half.x, 0.15, 3.0));
    const float room = ImGui::GetContentRegionAvail().x;
    const float width = std::min(room, em(11) / aspect);
    const ImVec2 size(width, width * aspect);
    const ImVec2 middle = ImGui::GetCursorScreenPos() + ImVec2(room, size.y) / 2;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(middle - size / 2, middle + size / 2, IM_COL32(4, 10, 7, 255));
    const ImVec2 scale(size.x / 2, -size.y / 2);
    forEachLitPixel(detector.reading, [&](ImVec2 low, ImVec2 high, ImU32 colour) {
        canvas.AddRectFilled(middle + low * scale, middle + high * scale, colour);
    });
    canvas.AddRect(middle - size / 2, middle + size / 2,
                   ImGui::GetColorU32(theme::faded(theme::kQuiet, 0.5F)));
    ImGui::Dummy({room, size.y});
    ui.mark("detector image");
    tooltip(
        "Where the particles crossed, with the detector's own x to the right. The brightness goes as the "
        "root of the counts.");
}

/// `edges` are in SI units, or in eV for energies.
void drawHistogram(Ui& ui, const char* name, const Histogram& histogram, Unit unit, bool fillsItsAxis) {
    if (histogram.counts.empty() || !beginPlot(name, em(5.5F), ImPlotFlags_NoInputs | ImPlotFlags_NoLegend))
        return;
    std::vector<double> edges = histogram.edges;
    for (double& edge : edges) edge *= unit == Unit::Joule ? kElectronVolt : 1;
    std::vector<double> counts = histogram.counts;
    counts.push_back(0);
    const bool isWide = edges.front() > 0 && edges.back() > 30 * edges.front();
    const double margin =
        fillsItsAxis || isWide ? 0 : std::max(0.1 * (edges.back() - edges.front()), 0.04 * edges.back());
    setAxis(ImAxis_X1, fillsItsAxis ? edges.front() : std::max(0.0, edges.front() - margin),
            edges.back() + margin, unit, isWide);
    ImPlot::SetupAxis(ImAxis_Y1, nullptr, ImPlotAxisFlags_NoDecorations);
    ImPlot::SetupAxisLimits(ImAxis_Y1, 0, 1.1 * std::max(1.0, std::ranges::max(counts)), ImPlotCond_Always);
    ImPlot::SetNextFillStyle(theme::kAccent, 0.6F);
    ImPlot::SetNextLineStyle(theme::kAccent, 1);
    ImPlot::PlotStairs(name, edges.data(), counts.data(), static_cast<int>(edges.size()),
                       ImPlotStairsFlags_Shaded);
    endPlot(ui, name, [&] {
        return CsvColumns{{"low", {histogram.edges.begin(), histogram.edges.end() - 1}},
                          {"high", {histogram.edges.begin() + 1, histogram.edges.end()}},
                          {"count", histogram.counts}};
    });
}

Histogram profileOf(const DetectorPicture& detector) {
    const double half = detector.solid.shape == Shape::Sphere ? kPi : detector.solid.half.x;
    Histogram profile{std::vector<double>(detector.profile.size() + 1), detector.profile};
    for (std::size_t i = 0; i < profile.edges.size(); ++i)
        profile.edges[i] =
            half * (2 * static_cast<double>(i) / static_cast<double>(detector.profile.size()) - 1);
    return profile;
}

}  // namespace

void drawDetectorPlots(Ui& ui, const Scene& scene, const Picture& picture, Selection& selection) {
    const std::size_t count =
        std::min(scene.detectors.size(), picture.detectors.size());  // The picture may lag.
    if (count == 0) return;
    const std::size_t shown = std::min(selection.detector(), count - 1);
    Words names(count);
    for (std::size_t i = 0; i < count; ++i)
        names[i] = fmt::format("{}: {}", i, asLabel(detectorName(scene.detectors, i)));
    if (const auto picked = count > 1 ? dropDown(ui, "plotted detector", names, names[shown]) : std::nullopt)
        selection.select(fmt::format("detector.{}", *picked));

    const DetectorPicture& detector = *picture.detectors[shown];
    const DetectorReading& reading = detector.reading;
    figure(count > 1 ? "Count" : detectorName(scene.detectors, shown),
           formatCount(static_cast<std::int64_t>(reading.count), "hit"),
           "The crossings since the scene last changed.");
    drawImage(ui, detector);
    if (reading.count == 0) return;
    plotHeading("Profile", "The counts along the detector's own x, or around a sphere.");
    drawHistogram(ui, "profile", profileOf(detector),
                  detector.solid.shape == Shape::Sphere ? Unit::Radian : Unit::Metre, true);
    plotHeading("Spectrum, mean " + formatQuantity(reading.meanEnergy * kElectronVolt, Unit::Joule, 4),
                "The kinetic energy at the crossing, in bins that are even in its logarithm.");
    drawHistogram(ui, "detector spectrum", reading.energies, Unit::Joule, false);
    plotHeading("Time of flight, mean " + formatQuantity(reading.meanTime, Unit::Second, 4),
                "From a particle's start to the crossing, in bins that are even in its logarithm.");
    drawHistogram(ui, "time of flight", reading.times, Unit::Second, false);
}

}  // namespace gyro
