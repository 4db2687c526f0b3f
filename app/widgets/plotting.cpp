#include "app/widgets/plotting.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

/// About `wanted` round values in the unit that they are shown in, or some of the powers of ten.
std::vector<double> ticksFor(double low, double high, Unit unit, bool logarithmic, double wanted) {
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
    const double rough = (high - low) / size / wanted;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = size * decade * (rough > 5 * decade ? 10 : (rough > 2 * decade ? 5 : 2));
    for (int i = 0; i <= wanted + 1; ++i) {
        if (const double tick = (std::ceil(low / step) + i) * step; tick <= high) ticks.push_back(tick);
    }
    return ticks;
}

std::string labelOf(double value, Unit unit) {
    if (value == 0) return "0";
    std::string label = unit == Unit::None ? fmt::format("{:.6g}", value) : formatQuantity(value, unit, 4);
    return replaceAll(replaceAll(replaceAll(label, "e+0", "e"), "e+", "e"), "e-0", "e-");
}

/// The plot between beginPlot() and endPlot().
struct OpenPlot {
    Ui* ui = nullptr;
    std::string name;
    bool isEnlarged = false, wantsCsv = false;
    double TimelineMark::* markedTime = nullptr;
    std::array<Range, 2> asked, linked;  ///< ImPlot changes the second when the user zooms.
};

OpenPlot openPlot;

void askToExport(Ui& ui, const std::string& name, const std::string& table) {
    ui.filePrompt.toSave("Export the plot", replaceAll(lowerCase(name), " ", "-") + ".csv",
                         [&ui, table](const std::filesystem::path& file) {
                             if (ui.messages.attempt([&] { writeFile(file, table); }))
                                 ui.messages.tell(fmt::format("Wrote {}.", file.string()));
                         });
}

bool quietButton(Ui& ui, const char* label, const std::string& landmark, const char* help) {
    ImGui::PushStyleColor(ImGuiCol_Text, theme::colours().quiet);
    ImGui::PushStyleColor(ImGuiCol_Button, {0, 0, 0, 0});
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, em(0.2F));
    const bool pressed = ImGui::SmallButton((label + ("##" + landmark)).c_str());
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    ui.mark(landmark);
    tooltip(help);
    return pressed;
}

void drawHeading(Ui& ui, const PlotInfo& info) {
    ImGui::Spacing();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x;
    ImGui::PushClipRect(start, start + ImVec2(room - em(4.4F), em(1.3F)), true);
    text(info.title);
    ImGui::PopClipRect();
    tooltip(info.help);
    ImGui::SetCursorScreenPos(start + ImVec2(room - em(4.4F), em(0.15F)));
    const FontScale smaller(0.8F);
    openPlot.wantsCsv =
        quietButton(ui, "CSV", "export " + info.name, "Export these figures, as they are now.");
    ImGui::SetCursorScreenPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y});
    if (!quietButton(ui, "Enlarge", "enlarge " + info.name,
                     "Show this plot large, to zoom into it or save its picture."))
        return;
    ui.plots.enlarged = info.name;
    ui.plots.zoom.reset();
}

void beginStage(Ui& ui, const PlotInfo& info) {
    PlotMemory& memory = ui.plots;
    memory.wasEnlargedDrawn = true;
    ImGui::SetNextWindowPos(memory.stage.low);
    ImGui::SetNextWindowSize(memory.stage.size());
    ImGui::Begin(
        "enlarged plot", nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
    if (button(ui, "Close the plot", "Escape") ||
        (ImGui::IsKeyPressed(ImGuiKey_Escape) && !ui.filePrompt.isOpen()))
        memory.enlarged.clear();
    ImGui::SameLine();
    if (button(ui, "Save picture...")) {
        ui.filePrompt.toSave("Save a picture of the plot",
                             replaceAll(lowerCase(info.name), " ", "-") + ".png",
                             [&memory](const std::filesystem::path& file) {
                                 memory.pictureFile = file;
                                 memory.framesToPicture = 3;
                             });
    }
    ImGui::SameLine();
    if (button(ui, "Export CSV...")) openPlot.wantsCsv = true;
    ImGui::SameLine();
    ImGui::BeginDisabled(!memory.zoom);
    if (button(ui, "Show all")) memory.zoom.reset();
    ImGui::EndDisabled();
    ImGui::SameLine();
    text("Scroll to zoom, and drag to pan.", theme::colours().quiet);
    remark(info.help);
    memory.pictureArea = {{memory.stage.low.x, ImGui::GetCursorScreenPos().y}, memory.stage.high};
    text(info.title);
}

void drawMarks(const OpenPlot& plot) {
    float line = 0;
    for (const TimelineMark& mark : plot.ui->plots.marks) {
        const ImVec2 top(ImPlot::PlotToPixels(mark.*plot.markedTime, 1).x, ImPlot::GetPlotPos().y);
        const ImU32 colour = ImGui::GetColorU32(theme::faded(theme::colours().warning, 0.6F));
        ImPlot::PushPlotClipRect();
        ImPlot::GetPlotDrawList()->AddLine(top, top + ImVec2(0, ImPlot::GetPlotSize().y), colour);
        if (plot.isEnlarged)
            ImPlot::GetPlotDrawList()->AddText(top + ImVec2(em(0.3F), em(2 + 1.2F * std::fmod(line++, 6.0F))),
                                               ImGui::GetColorU32(theme::colours().warning),
                                               mark.label.c_str());
        ImPlot::PopPlotClipRect();
    }
}

}  // namespace

bool beginPlot(Ui& ui, const PlotInfo& info, float height) {
    openPlot = {&ui, info.name, ui.plots.enlarged == info.name, false, nullptr, {}, {}};
    drawHeading(ui, info);
    if (openPlot.isEnlarged) {
        ImGui::Dummy({0, std::max(height, 0.0F)});
        beginStage(ui, info);
    }
    ImGui::PushFont(nullptr, (openPlot.isEnlarged ? 1.1F : 0.84F) * ImGui::GetStyle().FontSizeBase);
    const ImPlotFlags flags = ImPlotFlags_NoTitle | ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect |
                              ImPlotFlags_NoMouseText | ImPlotFlags_NoFrame |
                              (info.hasLegend ? 0 : ImPlotFlags_NoLegend) |
                              (openPlot.isEnlarged || info.hasHandles ? 0 : ImPlotFlags_NoInputs);
    if (ImPlot::BeginPlot(info.name.c_str(), {-1, openPlot.isEnlarged ? -1 : height}, flags)) {
        ImPlot::SetupLegend(ImPlotLocation_North, ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside |
                                                      ImPlotLegendFlags_NoButtons);
        return true;
    }
    ImGui::PopFont();
    if (openPlot.isEnlarged) ImGui::End();
    return false;
}

void endPlot(const std::function<CsvColumns()>& columns) {
    Ui& ui = *openPlot.ui;
    if (openPlot.markedTime != nullptr) drawMarks(openPlot);
    ui.plots.shown[openPlot.name].aspect =
        std::max(1.0F, ImPlot::GetPlotSize().x) / std::max(1.0F, ImPlot::GetPlotSize().y);
    ImPlot::EndPlot();
    ImGui::PopFont();
    ui.mark(openPlot.name);
    if (openPlot.isEnlarged) ImGui::End();
    for (std::size_t axis = 0; axis < 2 && openPlot.isEnlarged; ++axis) {
        const Range& asked = openPlot.asked[axis];
        const Range& now = openPlot.linked[axis];
        if (std::fabs(now.low - asked.low) + std::fabs(now.high - asked.high) >
            1e-4 * (asked.high - asked.low))
            ui.plots.zoom = openPlot.linked;
    }
    if (openPlot.wantsCsv) askToExport(ui, openPlot.name, csvTable(columns()));
}

void exportButton(Ui& ui, const std::string& name, const std::function<std::string()>& csv) {
    if (quietButton(ui, "CSV", "export " + name, "Export these figures, as they are now."))
        askToExport(ui, name, csv());
}

void setAxis(ImAxis axis, const std::string& title, double low, double high, Unit unit, bool logarithmic) {
    PlotMemory& memory = openPlot.ui->plots;
    const std::size_t index = axis == ImAxis_X1 ? 0 : 1;
    Range range{low, high, logarithmic};
    const bool isEmpty = !std::isfinite(high - low) || high <= low || (logarithmic && low <= 0);
    if (isEmpty) range = {logarithmic ? 0.1 : 0, 1, logarithmic};
    if (const auto kept = memory.kept.find(openPlot.name);
        kept != memory.kept.end() && (!logarithmic || kept->second.axes[index].low > 0))
        range = isEmpty ? kept->second.axes[index]
                        : Range{std::min(range.low, kept->second.axes[index].low),
                                std::max(range.high, kept->second.axes[index].high), logarithmic};
    memory.shown[openPlot.name].axes[index] = range;
    if (openPlot.isEnlarged && memory.zoom) range = (*memory.zoom)[index];

    if (isEmpty && range.high == 1) unit = Unit::None;

    // A logarithmic axis may span several prefixes, so its ticks carry their own units.
    const DisplayUnit shown =
        logarithmic || unit == Unit::None
            ? DisplayUnit{}
            : displayUnitFor(std::max(std::fabs(range.low), std::fabs(range.high)), unit);
    ImPlot::SetupAxis(axis, (shown.symbol.empty() ? title : title + ", " + shown.symbol).c_str(),
                      ImPlotAxisFlags_NoHighlight);
    if (logarithmic) ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
    Range& linked = openPlot.linked[index] = openPlot.asked[index] = range;
    if (openPlot.isEnlarged) ImPlot::SetupAxisLinks(axis, &linked.low, &linked.high);
    if (!openPlot.isEnlarged) ImPlot::SetupAxisLimits(axis, range.low, range.high, ImPlotCond_Always);

    std::vector<double> ticks =
        ticksFor(range.low, range.high, unit, logarithmic, openPlot.isEnlarged ? 9 : 4.6);
    // A label at the very end would be cut off.
    if (index == 0)
        std::erase_if(ticks, [&](double tick) {
            return tick != 0 && range.placeOf(tick) > (logarithmic ? 0.92 : 0.97);
        });
    std::vector<std::string> labels(ticks.size());
    std::vector<const char*> pointers(ticks.size());
    for (std::size_t i = 0; i < ticks.size(); ++i)
        pointers[i] = (labels[i] = labelOf(ticks[i] / shown.size, logarithmic ? unit : Unit::None)).c_str();
    ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()), pointers.data());
}

double plotAspect() {
    return openPlot.ui->plots.shown[openPlot.name].aspect;
}

void setTimeAxis(double low, double high, bool isOfFlow) {
    setAxis(ImAxis_X1, isOfFlow ? "Time, L/U" : "Time", low, high, isOfFlow ? Unit::None : Unit::Second);
    openPlot.markedTime = isOfFlow ? &TimelineMark::flowTime : &TimelineMark::time;
}

void plotGhost(const char* label, std::span<const double> x, std::span<const double> y, bool asPoints) {
    PlotMemory& memory = openPlot.ui->plots;
    memory.shown[openPlot.name].curves[label] = {{x.begin(), x.end()}, {y.begin(), y.end()}};
    const auto kept = memory.kept.find(openPlot.name);
    if (kept == memory.kept.end() || !kept->second.curves.contains(label)) return;
    const Curve& ghost = kept->second.curves.at(label);
    ImPlot::SetNextLineStyle(theme::faded(theme::colours().quiet, 0.75F));
    if (asPoints) {
        ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.25F),
                                   theme::faded(theme::colours().quiet, 0.75F), 0);
        return ImPlot::PlotScatter("kept", ghost.x.data(), ghost.y.data(), static_cast<int>(ghost.x.size()));
    }
    ImPlot::PlotLine("kept", ghost.x.data(), ghost.y.data(), static_cast<int>(ghost.x.size()));
}

void plotLine(const char* label, std::span<const double> x, std::span<const double> y, ImVec4 colour) {
    plotGhost(label, x, y);
    ImPlot::SetNextLineStyle(colour);
    ImPlot::PlotLine(label, x.data(), y.data(), static_cast<int>(x.size()));
}

void plotPoints(const char* label, std::span<const double> x, std::span<const double> y, ImVec4 colour) {
    plotGhost(label, x, y, true);
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.25F), colour, 0);
    ImPlot::PlotScatter(label, x.data(), y.data(), static_cast<int>(x.size()));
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
