#include "app/widgets/plotting.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

/// At most four round values in the unit that they are shown in, or some of the powers of ten.
std::vector<double> ticksFor(double low, double high, Unit unit, bool logarithmic) {
    std::vector<double> ticks;
    if (logarithmic) {
        const double size = displayUnitFor(std::sqrt(low * high), unit).size;
        const auto first = static_cast<int>(std::ceil(std::log10(low / size) - 1e-9));
        const auto last = static_cast<int>(std::floor(std::log10(high / size) + 1e-9));
        for (int power = first; power <= last; power += (last - first) / 5 + 1)
            ticks.push_back(size * std::pow(10, power));
        return ticks;
    }
    const double size = displayUnitFor(std::max(std::fabs(low), std::fabs(high)), unit).size;
    const double rough = (high - low) / size / 3.6;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = size * decade * (rough > 5 * decade ? 10 : (rough > 2 * decade ? 5 : 2));
    for (int i = 0; i < 5; ++i) {
        if (const double tick = (std::ceil(low / step) + i) * step; tick <= high) ticks.push_back(tick);
    }
    return ticks;
}

std::string labelOf(double value, Unit unit) {
    if (value == 0) return "0";
    std::string label = unit == Unit::None ? fmt::format("{:.4g}", value) : formatQuantity(value, unit, 4);
    return replaceAll(replaceAll(replaceAll(label, "e+0", "e"), "e+", "e"), "e-0", "e-");
}

}  // namespace

void plotHeading(const std::string& title, const std::string& help) {
    ImGui::Spacing();
    text(title);
    tooltip(help);
}

bool beginPlot(const char* id, float height, ImPlotFlags flags) {
    return ImPlot::BeginPlot(id, {-1, height}, kQuietPlot | flags);
}

void exportButton(Ui& ui, const std::string& name, const std::function<std::string()>& csv) {
    ImGui::PushStyleColor(ImGuiCol_Text, theme::kQuiet);
    ImGui::PushStyleColor(ImGuiCol_Button, theme::faded(theme::kPanel, 0.8F));
    const bool pressed = ImGui::SmallButton(("CSV##" + name).c_str());
    ImGui::PopStyleColor(2);
    ui.mark("export " + name);
    tooltip("Export these figures, as they are now.");
    if (!pressed) return;
    ui.filePrompt.toSave("Export the plot", replaceAll(lowerCase(name), " ", "-") + ".csv",
                         [&ui, table = csv()](const std::filesystem::path& file) {
                             if (ui.messages.attempt([&] { writeFile(file, table); }))
                                 ui.messages.tell(fmt::format("Wrote {}.", file.string()));
                         });
}

void endPlot(Ui& ui, const std::string& name, const std::function<CsvColumns()>& columns) {
    ImPlot::EndPlot();
    ui.mark(name);
    const Area plot = ui.landmarks.at(name);
    ImGui::PushFont(nullptr, 0.8F * ImGui::GetStyle().FontSizeBase);
    ImGui::SetCursorScreenPos({plot.high.x - em(3.4F), plot.low.y + em(0.55F)});
    exportButton(ui, name, [&] { return csvTable(columns()); });
    ImGui::PopFont();
    ImGui::SetCursorScreenPos({plot.low.x, plot.high.y});
    ImGui::Dummy({0, 0});
}

void setAxis(ImAxis axis, double low, double high, Unit unit, bool logarithmic) {
    if (logarithmic) ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
    if (!std::isfinite(high - low) || high <= low || (logarithmic && low <= 0)) return;
    ImPlot::SetupAxisLimits(axis, low, high, ImPlotCond_Always);

    std::vector<double> ticks = ticksFor(low, high, unit, logarithmic);
    // A long label at the very end would be cut off.
    if (axis == ImAxis_X1 && !logarithmic && unit != Unit::None)
        std::erase_if(ticks, [&](double tick) { return tick != 0 && tick > high - 0.1 * (high - low); });
    std::vector<std::string> labels(ticks.size());
    std::vector<const char*> pointers(ticks.size());
    for (std::size_t i = 0; i < ticks.size(); ++i)
        pointers[i] = (labels[i] = labelOf(ticks[i], unit)).c_str();
    ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()), pointers.data());
}

void plotLine(const char* label, std::span<const double> x, std::span<const double> y, ImVec4 colour) {
    ImPlot::SetNextLineStyle(colour);
    ImPlot::PlotLine(label, x.data(), y.data(), static_cast<int>(x.size()));
}

void plotBand(const char* label, std::span<const double> x, std::span<const double> y,
              std::span<const double> spread, ImVec4 colour) {
    std::vector<double> below(y.size());
    std::vector<double> above(y.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
        below[i] = y[i] - spread[i];
        above[i] = y[i] + spread[i];
    }
    ImPlot::SetNextFillStyle(colour, 0.25F);
    ImPlot::PlotShaded(label, x.data(), below.data(), above.data(), static_cast<int>(x.size()));
    plotLine(label, x, y, colour);
}

}  // namespace gyro
