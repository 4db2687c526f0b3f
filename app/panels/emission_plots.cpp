#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/panels/plots.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/live/light_colour.hpp"

namespace gyro {
namespace {

/// A part of the spectrum in even bars, of wavelength for light and of energy for X-rays.
struct Bars {
    static constexpr std::size_t kCount = 200;

    bool isLight;
    double low, high;
    std::array<double, kCount> counts{};

    double placeOf(double energyEv) const {
        return isLight ? kElectronVoltMetres / energyEv : energyEv * kElectronVolt;
    }
    double energyAt(double place) const {
        return isLight ? kElectronVoltMetres / place : place / kElectronVolt;
    }
    double barOf(double energyEv) const { return (placeOf(energyEv) - low) / (high - low) * kCount; }
    double edgeOf(std::size_t bar) const { return std::lerp(low, high, static_cast<double>(bar) / kCount); }

    /// Whether a bar stands clear of those on both sides of it.
    bool hasPeakAt(std::size_t bar) const {
        constexpr std::size_t kReach = 5;
        const auto leastOf = [this](std::size_t first, std::size_t last) {
            return std::ranges::min(std::span(counts).subspan(first, last + 1 - first));
        };
        return counts[bar] > 1.6 * std::max(leastOf(bar - std::min(bar, kReach), bar),
                                            leastOf(bar, std::min(bar + kReach, kCount - 1)));
    }

    /// Shares a channel among the bars that it overlaps.
    void add(double fromEv, double toEv, double count) {
        const double from = std::min(barOf(fromEv), barOf(toEv));
        const double to = std::max(barOf(fromEv), barOf(toEv));
        for (auto bar = static_cast<std::size_t>(std::clamp<double>(from, 0, kCount));
             bar < kCount && static_cast<double>(bar) < to; ++bar)
            counts[bar] +=
                count *
                (std::min(to, static_cast<double>(bar + 1)) - std::max(from, static_cast<double>(bar))) /
                (to - from);
    }
};

/// The band's counts in bars; empty if it has none.
std::optional<Bars> barsOf(const EmissionTotals& totals, int index) {
    const Band band = bandAt(index);
    if (totals.spectrum.size() <= band.offset) return std::nullopt;
    const auto counts = std::span(totals.spectrum)
                            .subspan(band.offset, std::min(band.end, totals.spectrum.size() - band.offset));
    const auto isUsed = [](std::uint64_t count) { return count > 0; };
    const auto first = static_cast<std::size_t>(std::ranges::find_if(counts, isUsed) - counts.begin());
    std::size_t end = counts.size();
    while (end > first && counts[end - 1] == 0) --end;
    if (first >= end) return std::nullopt;

    const double softest = std::max(1.0, static_cast<double>(first)) * band.width;
    double hardest = static_cast<double>(end) * band.width;
    Bars bars{true, std::min(350e-9, 0.93 * kElectronVoltMetres / hardest),
              std::max(720e-9, 1.03 * kElectronVoltMetres / softest)};
    if (index > 0) {
        // Lines stay apart, however far a continuum goes past them.
        double line = 0;
        for (const LineTotal& other : totals.lines) line = std::max(line, other.count > 0 ? other.energy : 0);
        if (line > kBluestLightEv) hardest = std::min(hardest, 1.2 * line);
        bars = {false, 0, 1.05 * hardest * kElectronVolt};
    }
    for (std::size_t channel = first; channel < end; ++channel) {
        const double from = std::max(0.5, static_cast<double>(channel)) * band.width;
        if (counts[channel] > 0)
            bars.add(from, static_cast<double>(channel + 1) * band.width, totals.photons(counts[channel]));
    }
    return bars;
}

/// Such as "Cu Kα" for "Cu Kα1", as lines that share a bar cannot be told apart.
std::string familyOf(const std::string& name) {
    const bool isXray = name.find(" K") != std::string::npos || name.find(" L") != std::string::npos;
    return isXray ? name.substr(0, name.find_last_not_of("0123456789") + 1) : name;
}

/// Kα lines first, and then the strongest. Each name stands over its own peak, as high as it must to be free,
/// with a line down to it.
void labelLines(const Bars& bars, const EmissionTotals& totals, double floor) {
    std::vector<LineTotal> lines = totals.lines;
    std::ranges::stable_sort(lines, std::greater(), &LineTotal::count);
    std::ranges::stable_partition(lines,
                                  [](const LineTotal& line) { return familyOf(line.name).ends_with(" Kα"); });
    const Area plot{ImPlot::GetPlotPos(), ImPlot::GetPlotPos() + ImPlot::GetPlotSize()};
    const auto topOf = [&](std::size_t bar) {
        return ImPlot::PlotToPixels((bars.edgeOf(bar) + bars.edgeOf(bar + 1)) / 2,
                                    std::max(bars.counts[bar], floor / 3));
    };
    std::vector<Area> taken;
    taken.reserve(Bars::kCount + 2 * lines.size());
    for (std::size_t bar = 0; bar < Bars::kCount; ++bar)
        taken.push_back({topOf(bar) + ImVec2(0, 1), {topOf(bar).x + 1, plot.high.y}});
    Words named;
    for (const LineTotal& line : lines) {
        const double bar = bars.barOf(line.energy);
        const std::string name = familyOf(line.name);
        if ((line.energy < kBluestLightEv) != bars.isLight || bar < 0 || bar >= Bars::kCount ||
            std::ranges::count(named, name) > 0)
            continue;
        const double height = bars.counts.at(static_cast<std::size_t>(bar));
        if (totals.photons(line.count) < 0.2 * height || !bars.hasPeakAt(static_cast<std::size_t>(bar)) ||
            height < floor || named.size() > 9)
            continue;
        named.push_back(name);
        const ImVec2 size = ImGui::CalcTextSize(name.c_str());
        const ImVec2 peak = topOf(static_cast<std::size_t>(bar));
        for (std::size_t place = 0; place < 18; ++place) {
            const std::size_t rise = place / 3;
            const ImVec2 foot = peak - ImVec2(0, size.y * static_cast<float>(rise));
            const float left = foot.x - size.x * std::array{0.5F, 0.05F, 0.95F}.at(place % 3);
            const ImVec2 corner(std::max(plot.low.x + 1, std::min(left, plot.high.x - size.x - 1)),
                                foot.y - size.y);
            const Area box{corner, corner + size};
            const Area leader{foot, peak + ImVec2(1, 0)};
            if (!plot.holds(box) ||
                std::ranges::any_of(taken, [&](const Area& other) { return box.overlaps(other); }) ||
                std::any_of(taken.begin() + Bars::kCount, taken.end(),
                            [&](const Area& other) { return leader.overlaps(other); }))
                continue;
            taken.push_back({box.low - ImVec2(2, 0), box.high + ImVec2(2, 0)});
            taken.push_back(leader);
            ImPlot::GetPlotDrawList()->AddLine(foot, peak, ImGui::GetColorU32(theme::colours().quiet));
            ImPlot::GetPlotDrawList()->AddText(corner, ImGui::GetColorU32(theme::colours().text),
                                               name.c_str());
            break;
        }
    }
}

void drawBars(const PlotContext& context, const PlotInfo& info, const Bars& bars, const char* counted) {
    if (!beginPlot(context.ui, info, context.height)) return;
    const EmissionTotals& totals = context.snapshot.emission;
    const double top = std::max(std::ranges::max(bars.counts), totals.photons(10));
    const double bottom = bars.isLight ? 0 : std::max(totals.photons(1) / 2, top / 1e4);
    setAxis(ImAxis_X1, bars.isLight ? "Wavelength" : "Energy", bars.low, bars.high,
            bars.isLight ? Unit::Metre : Unit::Joule);
    setAxis(ImAxis_Y1, counted, bottom, top * (bars.isLight ? 1.25 : 8), Unit::None, !bars.isLight);
    ImPlot::PushPlotClipRect();
    for (std::size_t bar = 0; bar < Bars::kCount; ++bar) {
        if (bars.counts[bar] <= bottom) continue;
        const Vec3f colour =
            lightColour(static_cast<float>(bars.energyAt((bars.edgeOf(bar) + bars.edgeOf(bar + 1)) / 2)));
        ImPlot::GetPlotDrawList()->AddRectFilled(
            ImPlot::PlotToPixels(bars.edgeOf(bar), bars.counts[bar]),
            ImPlot::PlotToPixels(bars.edgeOf(bar + 1), bottom),
            ImGui::GetColorU32(theme::ofScene({colour.x, colour.y, colour.z}, 0.9F)));
    }
    labelLines(bars, totals, bars.isLight ? top / 20 : 12 * bottom);
    ImPlot::PopPlotClipRect();
    Curve outline{std::vector<double>(Bars::kCount), {bars.counts.begin(), bars.counts.end()}};
    for (std::size_t bar = 0; bar < Bars::kCount; ++bar) {
        outline.x[bar] = (bars.edgeOf(bar) + bars.edgeOf(bar + 1)) / 2;
        outline.y[bar] = std::max(outline.y[bar], bottom);
    }
    plotGhost("spectrum", outline.x, outline.y);
    endPlot([&] {
        std::vector<double> middles = outline.x;
        for (double& middle : middles) middle /= bars.isLight ? 1 : kElectronVolt;
        return CsvColumns{{bars.isLight ? "wavelength" : "energy_ev", middles},
                          {"count", {bars.counts.begin(), bars.counts.end()}}};
    });
}

}  // namespace

void plotYields(const PlotContext& context) {
    const EmissionTotals& totals = context.snapshot.emission;
    const PlotInfo info{"yields", "Photons from each particle",
                        "How many particles have emitted how many photons, in bins that double. Each life of "
                        "a recycled one counts."};
    if (!beginPlot(context.ui, info, context.height)) return;
    std::map<std::uint64_t, double> octaves;
    for (std::size_t bin = 1; bin < totals.yields.size(); ++bin) {
        if (totals.yields[bin] > 0)
            octaves[std::bit_floor(minYieldIn(bin)) * totals.weight] +=
                static_cast<double>(totals.yields[bin]);
    }
    double top = 10;
    for (const auto& [min, primaries] : octaves) top = std::max(top, primaries);
    setAxis(ImAxis_X1, "Photons emitted", 0.8,
            std::max(octaves.empty() ? 0 : 6 * static_cast<double>(octaves.rbegin()->first), 20.0),
            Unit::None, true);
    setAxis(ImAxis_Y1, "Particles", 0.5, 2 * top, Unit::None, true);
    for (const auto& [min, primaries] : octaves) {
        ImPlot::GetPlotDrawList()->AddRectFilled(
            ImPlot::PlotToPixels(static_cast<double>(min), primaries),
            ImPlot::PlotToPixels(1.85 * static_cast<double>(min), 0.5),
            ImGui::GetColorU32(theme::faded(theme::colours().accent, 0.7F)));
    }
    endPlot([&] {
        CsvColumns columns{{"least", {}}, {"primaries", {}}};
        for (const auto& [min, primaries] : octaves) {
            columns[0].second.push_back(static_cast<double>(min));
            columns[1].second.push_back(primaries);
        }
        return columns;
    });
}

void drawEmissionFigures(const EmissionTotals& totals) {
    RegionTotals all;
    for (const RegionTotals& region : totals.regions) {
        all.deposited += region.deposited;
        all.radiated += region.radiated;
    }
    figure("Photons emitted", formatCount(std::llround(totals.photons(totals.secondaries()))),
           "Since the regions last changed.");
    if (all.deposited > 0) {
        figure("Deposited", formatQuantity(all.deposited, Unit::Joule),
               "Left in the matter, by all particles together.");
        if (all.radiated > 0)
            figure("Radiated", formatQuantity(all.radiated, Unit::Joule),
                   "Given to bremsstrahlung, by all particles together.");
    }
}

void plotXraySpectrum(const PlotContext& context, const PlotInfo& info, const Histogram& spectrum) {
    Bars bars{false, 0, 1.03 * spectrum.edges.back() * kElectronVolt};
    for (std::size_t bin = 0; bin < spectrum.counts.size(); ++bin)
        bars.add(spectrum.edges[bin], spectrum.edges[bin + 1], spectrum.counts[bin]);
    drawBars(context, info, bars, "Hits");
}

void plotLight(const PlotContext& context) {
    const EmissionTotals& totals = context.snapshot.emission;
    const std::optional<Bars> light = barsOf(totals, 0);
    const std::optional<Bars> rays = barsOf(totals, 1);
    const char* help =
        "All that has been emitted since the regions last changed, as it was made. A detector shows what "
        "gets out.";
    if (light) drawBars(context, {"light spectrum", "Emitted light", help}, *light, "Photons");
    if (rays) drawBars(context, {"X-ray spectrum", "Emitted X-rays", help}, *rays, "Photons");
    if (!light && !rays) remark("No photon has been emitted.");
}

}  // namespace gyro
