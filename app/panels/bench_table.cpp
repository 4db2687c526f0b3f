// A benchmark's rows as bars: those measured here beside those of the recording.

#include <fmt/format.h>

#include "app/lessons/figures.hpp"
#include "app/panels/lab.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

namespace gyro {
namespace {

/// Bars of one unit share a scale, which is logarithmic where the rates span more than two decades.
class BarScales {
public:
    void add(const BenchRow& row) {
        if (row.rate > 0) rates_[row.unit].add(row.rate);
    }

    bool isLogarithmic(const std::string& unit) const {
        return rates_.contains(unit) && rates_.at(unit).max > 100 * rates_.at(unit).min;
    }

    float lengthOf(const BenchRow& row) const {
        if (row.rate <= 0 || row.unit == "threads") return 0;
        const Tally& rates = rates_.at(row.unit);
        const double floor = rates.min / 3;
        return static_cast<float>(isLogarithmic(row.unit)
                                      ? std::log(row.rate / floor) / std::log(rates.max / floor)
                                      : row.rate / rates.max);
    }

private:
    std::map<std::string, Tally> rates_;
};

void drawBar(const BenchRow* row, const BarScales& scales, ImVec4 colour) {
    ImGui::TableNextColumn();
    if (row == nullptr) return;
    if (row->seconds == 0) {
        text("not measured", theme::kWarning);
        return tooltip(row->note);
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::GetWindowDrawList()->AddRectFilled(corner,
                                              corner + ImVec2(width * scales.lengthOf(*row), em(1.1F)),
                                              ImGui::GetColorU32(theme::faded(colour, 0.3F)), em(0.15F));
    const bool isWrong = !row->correct.value_or(true);
    const std::string share =
        row->ceiling ? fmt::format("  ·  {:.0f}%", 100 * row->rate / *row->ceiling) : "";
    text(" " + formatPlainly(row->rate) + share + (isWrong ? "  wrong" : ""),
         isWrong ? theme::kError : theme::kText);
    tooltip(fmt::format("{} {} on {}.\n{}, with a spread of {:.1f}%. {}\n{}", formatPlainly(row->rate),
                        row->unit, row->device, formatQuantity(row->seconds, Unit::Second),
                        100 * row->spread.value_or(0),
                        row->correct ? (isWrong ? "Its result was wrong." : "Its result was checked.")
                                     : "It has no result to check.",
                        row->note));
}

/// The variants of both lists, each in its list's order.
std::vector<const BenchRow*> variantsOf(const Measurements& measurements, const BenchOrder& order) {
    std::vector<const BenchRow*> variants;
    for (const std::span<const BenchRow> rows : {measurements.recorded(), measurements.live()}) {
        for (const BenchRow& row : rows) {
            const auto isSame = [&](const BenchRow* other) { return other->variant == row.variant; };
            if (row.bench == order.name && order.wants(row.variant) && std::ranges::none_of(variants, isSame))
                variants.push_back(&row);
        }
    }
    return variants;
}

void drawDetails(const BenchRow* live, const BenchRow* recorded) {
    if (live == nullptr && recorded == nullptr) return tableCell("");
    const BenchRow& row = live != nullptr ? *live : *recorded;
    std::string details = row.text("result").substr(0, 8);
    if (row.details.contains("registers"))
        details += fmt::format("{}{} regs", details.empty() ? "" : "  ", row.number("registers"));
    if (row.number("local_bytes") > 0) details += fmt::format(", {} B local", row.number("local_bytes"));
    tableCell(details, theme::kQuiet);
    tooltip(row.note);
}

}  // namespace

void drawBenchTable(Lab& lab) {
    const Measurements& measurements = lab.bench.measurements();
    const BenchOrder order = lab.order;
    drawMeasureBar(lab, order);

    // A class predicts first, so nothing shows until its step has been run.
    const bool hides = lab.hidesResults;
    const auto rowIn = [&](std::span<const BenchRow> rows, const BenchRow* variant) {
        return hides ? nullptr : findRow(rows, order.name, variant->variant);
    };
    const std::vector<const BenchRow*> variants = variantsOf(measurements, order);
    ImGui::SameLine();
    exportButton(lab.form.ui, "benchmark", [&] {
        std::vector<BenchRow> rows;
        for (const std::span<const BenchRow> all : {measurements.live(), measurements.recorded()})
            std::ranges::copy_if(all, std::back_inserter(rows), [&](const BenchRow& row) {
                return row.bench == order.name && order.wants(row.variant);
            });
        return toCsv(rows);
    });
    BarScales scales;
    bool hasDetails = false;
    for (const BenchRow* variant : variants) {
        for (const BenchRow* row :
             {rowIn(measurements.live(), variant), rowIn(measurements.recorded(), variant)}) {
            if (row != nullptr) scales.add(*row);
        }
        hasDetails = hasDetails || !variant->details.empty();
    }

    if (!ImGui::BeginTable("rows", hasDetails ? 4 : 3, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg))
        return;
    ImGui::TableSetupColumn("variant", ImGuiTableColumnFlags_WidthFixed);
    ImGui::TableSetupColumn("live", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("recorded", ImGuiTableColumnFlags_WidthStretch);
    if (hasDetails) ImGui::TableSetupColumn("details", ImGuiTableColumnFlags_WidthFixed);
    ImGui::TableSetupScrollFreeze(0, 1);
    tableCell("");
    ImGui::TableNextColumn();
    remark("Live on " + lab.playback.deviceName(), theme::kAccent);
    ImGui::TableNextColumn();
    remark("Recorded on " + measurements.recordedDevice(), theme::kSecond);

    std::string unit;
    for (const BenchRow* variant : variants) {
        if (std::exchange(unit, variant->unit) != variant->unit) {
            ImGui::TableNextRow(0, em(1.7F));
            ImGui::TableNextColumn();
            ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.5F));
            text(unit + (scales.isLogarithmic(unit) && unit != "threads" ? ", log scale" : ""),
                 theme::kQuiet);
            tooltip("A percentage is the share of the device's ceiling, as measured in the same run.");
        }
        const BenchRow* live = rowIn(measurements.live(), variant);
        const BenchRow* recorded = rowIn(measurements.recorded(), variant);
        ImGui::TableNextRow(0, em(1.3F));
        tableCell(variant->variant);
        if (live != nullptr) lab.form.ui.mark("row " + variant->variant);
        drawBar(live, scales, theme::kAccent);
        drawBar(recorded, scales, theme::kSecond);
        if (hasDetails) drawDetails(live, recorded);
    }
    ImGui::EndTable();
}

}  // namespace gyro
