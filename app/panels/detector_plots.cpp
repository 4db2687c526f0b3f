#include "app/panels/plots.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

const DetectorPicture& detectorOf(const PlotContext& context) {
    return *context.snapshot.picture.detectors.at(context.detector);
}

/// With several sources, any hue would seem to name one of them, and a detector counts them all.
ImVec4 colourOfHits(const PlotContext& context, ImVec4 usual) {
    return context.scene.sourceCount() > 1 ? theme::faded(theme::colours().text, usual.w) : usual;
}

/// `edges` are in SI units, or in eV for energies.
void drawHistogram(const PlotContext& context, const PlotInfo& info, const char* quantity,
                   const Histogram& histogram, Unit unit, bool fillsItsAxis, const char* counted = nullptr,
                   Unit countedUnit = Unit::None) {
    if (!beginPlot(context.ui, info, context.height)) return;
    std::vector<double> edges = histogram.counts.empty() ? std::vector<double>(1) : histogram.edges;
    for (double& edge : edges) edge *= unit == Unit::Joule ? kElectronVolt : 1;
    // The outline of the bars.
    Curve outline;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        outline.x.insert(outline.x.end(), 2, edges[i]);
        outline.y.insert(outline.y.end(), {i > 0 ? histogram.counts[i - 1] : 0,
                                           i < histogram.counts.size() ? histogram.counts[i] : 0});
    }
    const bool isWide = edges.front() > 0 && edges.back() > 30 * edges.front();
    const double margin =
        fillsItsAxis || isWide ? 0 : std::max(0.1 * (edges.back() - edges.front()), 0.04 * edges.back());
    setAxis(ImAxis_X1, quantity, fillsItsAxis ? edges.front() : std::max(0.0, edges.front() - margin),
            edges.back() + margin, unit, isWide);
    const char* hits = context.scene.sourceCount() > 1 ? "Hits, all sources" : "Hits";
    setAxis(ImAxis_Y1, counted != nullptr ? counted : hits, 0,
            1.1 * std::max(countedUnit == Unit::Joule ? kElectronVolt : 1, std::ranges::max(outline.y)),
            countedUnit);
    ImPlot::SetNextFillStyle(colourOfHits(context, theme::colours().accent), 0.5F);
    ImPlot::PlotShaded("hits", outline.x.data(), outline.y.data(), static_cast<int>(outline.x.size()));
    plotLine("hits", outline.x, outline.y, colourOfHits(context, theme::colours().accent));
    endPlot([&] {
        CsvColumns columns{{"low", {}}, {"high", {}}, {"count", histogram.counts}};
        for (std::size_t i = 0; i < histogram.counts.size(); ++i) {
            columns[0].second.push_back(histogram.edges[i]);
            columns[1].second.push_back(histogram.edges[i + 1]);
        }
        return columns;
    });
}

/// A sphere is unrolled into longitude and the sine of latitude.
Vec3d halfSizeOf(const DetectorPicture& detector) {
    return detector.solid.shape == Shape::Sphere ? Vec3d{kPi, 1, 0} : detector.solid.half;
}

}  // namespace

void plotDetectorImage(const PlotContext& context) {
    const DetectorPicture& detector = detectorOf(context);
    const DetectorReading& reading = detector.reading;
    const PlotInfo info{
        "detector image",
        fmt::format("{} on the {}", formatCount(static_cast<std::int64_t>(reading.count), "hit"),
                    detectorName(context.scene.detectors, context.detector)),
        "Where particles have crossed the detector since the scene last changed, along its own x and y. The "
        "brightness goes as the root of the counts."};
    if (!beginPlot(context.ui, info, context.height)) return;
    const bool isSphere = detector.solid.shape == Shape::Sphere;
    const Vec3d half = halfSizeOf(detector);
    const double aspect = isSphere ? half.x / half.y : plotAspect();
    const double height = std::max(half.y, half.x / aspect);
    setAxis(ImAxis_X1, isSphere ? "Longitude" : "Across", -height * aspect, height * aspect,
            isSphere ? Unit::Radian : Unit::Metre);
    setAxis(ImAxis_Y1, isSphere ? "Sine of latitude" : "Up", -height, height,
            isSphere ? Unit::None : Unit::Metre);
    const auto rows = static_cast<std::size_t>(reading.pixels.y);
    const auto placeOf = [&](std::size_t i, double within) {
        const std::size_t column = i / rows;
        return ImPlotPoint(half.x * (2 * (static_cast<double>(column) + within) / reading.pixels.x - 1),
                           half.y * (2 * (static_cast<double>(i % rows) + within) / reading.pixels.y - 1));
    };
    const double brightest = std::ranges::max(reading.image);
    ImPlot::PushPlotClipRect();
    for (std::size_t i = 0; i < reading.image.size(); ++i) {
        if (reading.image[i] == 0) continue;
        // It glows like a phosphor, as in the scene.
        const auto glow = static_cast<float>(std::sqrt(reading.image[i] / brightest));
        ImPlot::GetPlotDrawList()->AddRectFilled(
            ImPlot::PlotToPixels(placeOf(i, 0)), ImPlot::PlotToPixels(placeOf(i, 1)),
            ImGui::GetColorU32(colourOfHits(
                context, theme::ofScene({0.25F + 0.6F * glow * glow, 1, 0.45F + 0.4F * glow * glow},
                                        0.15F + 0.85F * glow))));
    }
    ImPlot::PopPlotClipRect();
    endPlot([&] {
        CsvColumns columns{{"x", {}}, {"y", {}}, {"count", reading.image}};
        for (std::size_t i = 0; i < reading.image.size(); ++i) {
            columns[0].second.push_back(placeOf(i, 0.5).x);
            columns[1].second.push_back(placeOf(i, 0.5).y);
        }
        return columns;
    });
}

void plotDetectorProfile(const PlotContext& context) {
    const DetectorPicture& detector = detectorOf(context);
    const bool isSphere = detector.solid.shape == Shape::Sphere;
    Histogram profile{std::vector<double>(detector.profile.size() + 1), detector.profile};
    for (std::size_t i = 0; i < profile.edges.size(); ++i)
        profile.edges[i] = halfSizeOf(detector).x *
                           (2 * static_cast<double>(i) / static_cast<double>(detector.profile.size()) - 1);
    drawHistogram(
        context,
        {"profile", "Hits across the detector", "The counts along the detector's own x, or around a sphere."},
        isSphere ? "Longitude" : "From its middle", profile, isSphere ? Unit::Radian : Unit::Metre, true);
}

void plotDetectorSpectrum(const PlotContext& context) {
    const DetectorReading& reading = detectorOf(context).reading;
    const std::string mean =
        reading.count > 0 ? ", mean " + formatQuantity(reading.meanEnergy * kElectronVolt, Unit::Joule, 4)
                          : "";
    const PlotInfo info{
        "detector spectrum", "Energy of hits" + mean,
        "The kinetic energy of all that crosses the detector, blurred by its resolution if it has one."};
    if (context.scene.emission.follow && !reading.energies.counts.empty() &&
        reading.energies.edges.back() > kBluestLightEv)
        return plotXraySpectrum(context, info, detectorOf(context).spectrum);
    drawHistogram(context, info, "Kinetic energy", reading.energies, Unit::Joule, false);
}

void plotTimeOfFlight(const PlotContext& context) {
    const DetectorReading& reading = detectorOf(context).reading;
    const std::string mean =
        reading.count > 0 ? ", mean " + formatQuantity(reading.meanTime, Unit::Second, 4) : "";
    drawHistogram(context,
                  {"time of flight", "Time of flight" + mean,
                   "From a particle's start to the crossing, in bins that are even in its logarithm."},
                  "Time", reading.times, Unit::Second, false);
}

void plotAngles(const PlotContext& context) {
    const DetectorPicture& detector = detectorOf(context);
    if (detector.solid.shape != Shape::Sphere)
        return remark("Hits by angle need a detector that is a sphere.");
    const PlotInfo info{
        "angles", "Hits by angle to the beam",
        "The angle is that at the middle of the sphere. Each ring's hits are divided by its solid angle."};
    if (!beginPlot(context.ui, info, context.height)) return;
    // The pixels of a sphere all have the same solid angle.
    constexpr std::size_t kRings = 18;
    const DetectorReading& reading = detector.reading;
    const Vec3d beam = detector.solid.rotation.toBody(unit(context.scene.source(context.source).direction));
    std::array<Tally, kRings> rings{};
    for (int i = 0; const double count : reading.image) {
        const int column = i / reading.pixels.y;
        const double height = 2 * (i++ % reading.pixels.y + 0.5) / reading.pixels.y - 1;
        const double longitude = kPi * (2 * (column + 0.5) / reading.pixels.x - 1);
        const double cosine =
            beam.z * height +
            std::sqrt(1 - square(height)) * (beam.x * std::cos(longitude) + beam.y * std::sin(longitude));
        rings
            .at(std::min(kRings - 1,
                         static_cast<std::size_t>(std::acos(std::clamp(cosine, -1.0, 1.0)) / kPi * kRings)))
            .add(count);
    }
    Curve curve;
    for (std::size_t ring = 0; ring < kRings; ++ring) {
        if (!(rings[ring].mean() > 0)) continue;
        curve.x.push_back(kPi * (static_cast<double>(ring) + 0.5) / kRings);
        curve.y.push_back(rings[ring].mean() * static_cast<double>(reading.image.size()) / (4 * kPi));
    }
    setAxis(ImAxis_X1, "Angle", 0, kPi, Unit::Radian);
    setAxis(ImAxis_Y1, "Hits a steradian", 0.3, curve.y.empty() ? 100 : 5 * std::ranges::max(curve.y),
            Unit::None, true);
    plotPoints("hits", curve.x, curve.y, colourOfHits(context, theme::colours().accent));
    endPlot([&] { return CsvColumns{{"angle", curve.x}, {"hits_per_steradian", curve.y}}; });
}

void plotDepthCurves(const PlotContext& context) {
    for (std::size_t i = 0; const DepthCurve& curve : context.snapshot.picture.deposits->depthCurves)
        drawHistogram(context,
                      {fmt::format("depth curve {}", i++), "Energy left, by depth: " + curve.name,
                       "The sum over each layer of the dose map, since the scene last changed."},
                      std::array{"x", "y", "z"}.at(static_cast<std::size_t>(curve.axis)), curve.joules,
                      Unit::Metre, true, "In a layer", Unit::Joule);
}

void plotPulses(const PlotContext& context) {
    for (std::size_t i = 0; const auto& [name, pulses] : context.snapshot.picture.deposits->pulses)
        drawHistogram(context,
                      {fmt::format("pulses {}", i++), "Pulse heights: " + name,
                       "What each particle has left in the region, together with all of its secondaries."},
                      "Energy left", pulses, Unit::Joule, true, "Pulses");
}

}  // namespace gyro
