#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/panels/panels.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/live/light_colour.hpp"

namespace gyro {
namespace {

/// A part of the spectrum in even bars, of wavelength for light and of energy for X-rays.
struct Bars {
    static constexpr std::size_t kCount = 160;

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
        if (line > kSoftestXray) hardest = std::min(hardest, 1.2 * line);
        bars = {false, 0, 1.05 * hardest * kElectronVolt};
    }
    for (std::size_t channel = first; channel < end; ++channel) {
        const double from = std::max(0.5, static_cast<double>(channel)) * band.width;
        if (counts[channel] > 0)
            bars.add(from, static_cast<double>(channel + 1) * band.width,
                     static_cast<double>(counts[channel]));
    }
    return bars;
}

/// The strongest lines first, each where there is still room for its name.
void labelLines(const Bars& bars, std::vector<LineTotal> lines, double floor) {
    std::ranges::stable_sort(lines, std::greater(), &LineTotal::count);
    const Area plot{ImPlot::GetPlotPos(), ImPlot::GetPlotPos() + ImPlot::GetPlotSize()};
    const Area csvButton{{plot.high.x - em(3.4F), plot.low.y}, {plot.high.x, plot.low.y + em(1.4F)}};
    std::vector<Area> taken{csvButton};
    for (const LineTotal& line : lines) {
        const double bar = bars.barOf(line.energy);
        if (line.count == 0 || (line.energy < kSoftestXray) != bars.isLight || bar < 0 || bar >= Bars::kCount)
            continue;
        const double height = bars.counts.at(static_cast<std::size_t>(bar));
        if (static_cast<double>(line.count) < 0.2 * height || height < floor || taken.size() > 7) continue;
        const ImVec2 size = ImGui::CalcTextSize(line.name.c_str());
        const auto near = std::span(bars.counts).subspan(static_cast<std::size_t>(std::max(0.0, bar - 6)));
        if (std::ranges::max(near.first(std::min<std::size_t>(13, near.size()))) > height) continue;
        const ImVec2 peak = ImPlot::PlotToPixels(bars.placeOf(line.energy), height);
        // Above the peak, or for the three strongest, beside it.
        const std::array anchors{ImVec2(0.5F, 1), ImVec2(-0.1F, 0.5F), ImVec2(-0.1F, 0), ImVec2(1.1F, 0)};
        for (const ImVec2 anchor : std::span(anchors).first(taken.size() <= 3 ? anchors.size() : 1)) {
            ImVec2 corner = peak - size * anchor;
            corner.x = std::max(plot.low.x + 2, std::min(corner.x, plot.high.x - size.x - 2));
            const auto overlaps = [&](const Area& other) {
                return corner.x < other.high.x && other.low.x < corner.x + size.x &&
                       corner.y < other.high.y && other.low.y < corner.y + size.y;
            };
            if (std::ranges::any_of(taken, overlaps)) continue;
            taken.push_back({corner - ImVec2(3, 0), corner + size + ImVec2(3, 0)});
            ImPlot::GetPlotDrawList()->AddText(corner, ImGui::GetColorU32(theme::kText), line.name.c_str());
            break;
        }
    }
}

void drawBars(Ui& ui, const Bars& bars, const EmissionTotals& totals, float height) {
    plotHeading(
        bars.isLight ? "Light" : "X-rays, in false colour",
        "All that has been emitted since the regions last changed. No photon is absorbed on its way out.");
    if (!beginPlot(bars.isLight ? "light" : "xrays", height, ImPlotFlags_NoInputs | ImPlotFlags_NoLegend))
        return;
    const double top = std::max(std::ranges::max(bars.counts), 10.0);
    const double bottom = bars.isLight ? 0 : std::max(0.5, top / 1e4);
    setAxis(ImAxis_X1, bars.low, bars.high, bars.isLight ? Unit::Metre : Unit::Joule);
    setAxis(ImAxis_Y1, bottom, top * (bars.isLight ? 1.22 : 5), Unit::None, !bars.isLight);
    ImPlot::PushPlotClipRect();
    for (std::size_t bar = 0; bar < Bars::kCount; ++bar) {
        if (bars.counts[bar] <= bottom) continue;
        const Vec3f colour =
            lightColour(static_cast<float>(bars.energyAt((bars.edgeOf(bar) + bars.edgeOf(bar + 1)) / 2)));
        ImPlot::GetPlotDrawList()->AddRectFilled(ImPlot::PlotToPixels(bars.edgeOf(bar), bars.counts[bar]),
                                                 ImPlot::PlotToPixels(bars.edgeOf(bar + 1), bottom),
                                                 ImGui::GetColorU32({colour.x, colour.y, colour.z, 0.9F}));
    }
    ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * 0.85F);
    labelLines(bars, totals.lines, bars.isLight ? top / 20 : 3 * bottom);
    ImGui::PopFont();
    ImPlot::PopPlotClipRect();
    endPlot(ui, bars.isLight ? "light spectrum" : "X-ray spectrum", [&] {
        std::vector<double> middles(Bars::kCount);
        for (std::size_t bar = 0; bar < Bars::kCount; ++bar)
            middles[bar] = (bars.edgeOf(bar) + bars.edgeOf(bar + 1)) / 2 / (bars.isLight ? 1 : kElectronVolt);
        return CsvColumns{{bars.isLight ? "wavelength" : "energy_ev", middles},
                          {"count", {bars.counts.begin(), bars.counts.end()}}};
    });
}

void drawYields(Ui& ui, const EmissionTotals& totals, float height) {
    plotHeading("Primaries, by their secondaries",
                "How many primaries have emitted how many secondaries, in bins that double. Each life of a "
                "recycled one counts.");
    if (!beginPlot("yields", height, ImPlotFlags_NoInputs | ImPlotFlags_NoLegend)) return;
    std::map<std::uint64_t, double> octaves;
    for (std::size_t bin = 1; bin < totals.yields.size(); ++bin) {
        if (totals.yields[bin] > 0)
            octaves[std::bit_floor(minYieldIn(bin)) * totals.weight] +=
                static_cast<double>(totals.yields[bin]);
    }
    double top = 10;
    for (const auto& [min, primaries] : octaves) top = std::max(top, primaries);
    setAxis(ImAxis_X1, 0.8,
            std::max(octaves.empty() ? 0 : 6 * static_cast<double>(octaves.rbegin()->first), 20.0),
            Unit::None, true);
    setAxis(ImAxis_Y1, 0.5, 2 * top, Unit::None, true);
    for (const auto& [min, primaries] : octaves) {
        ImPlot::GetPlotDrawList()->AddRectFilled(ImPlot::PlotToPixels(static_cast<double>(min), primaries),
                                                 ImPlot::PlotToPixels(1.85 * static_cast<double>(min), 0.5),
                                                 ImGui::GetColorU32(theme::faded(theme::kAccent, 0.7F)));
    }
    endPlot(ui, "yields", [&] {
        CsvColumns columns{{"least", {}}, {"primaries", {}}};
        for (const auto& [min, primaries] : octaves) {
            columns[0].second.push_back(static_cast<double>(min));
            columns[1].second.push_back(primaries);
        }
        return columns;
    });
}

}  // namespace

void drawEmissionPlots(Ui& ui, const EmissionTotals& totals) {
    RegionTotals all;
    for (const RegionTotals& region : totals.regions) {
        all.deposited += region.deposited;
        all.radiated += region.radiated;
    }
    figure("Secondaries", formatCount(static_cast<std::int64_t>(totals.secondaries())),
           "Since the regions last changed.");
    if (all.deposited > 0) {
        figure("Deposited", formatQuantity(all.deposited, Unit::Joule),
               "Lost in collisions, summed over all primaries.");
        figure("Radiated", formatQuantity(all.radiated, Unit::Joule),
               "Lost to bremsstrahlung, summed over all primaries.");
    }
    const std::optional<Bars> light = barsOf(totals, 0);
    const std::optional<Bars> rays = barsOf(totals, 1);
    const float height = std::clamp(
        ImGui::GetContentRegionAvail().y / (light && rays ? 3.0F : 2.0F) - em(2.3F), em(7), em(14));
    if (light) drawBars(ui, *light, totals, height);
    if (rays) drawBars(ui, *rays, totals, height);
    drawYields(ui, totals, std::min(height, em(10)));
}

}  // namespace gyro
