// A benchmark's rows as bars: those measured here, and those of the recording.

#include <fmt/format.h>

#include "app/lessons/figures.hpp"
#include "app/panels/lab.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

namespace gyro {
namespace {

struct Bar {
    const BenchRow* row;
    bool isLive;
};

/// Bars under one heading. They share a scale, which is logarithmic where the rates span more than two
/// decades.
struct BarGroup {
    std::string heading;
    std::vector<Bar> bars;
    Tally rates;

    bool isLogarithmic() const { return rates.max > 100 * rates.min; }
    float lengthOf(const BenchRow& row) const {
        if (row.rate <= 0) return 0;
        const double floor = rates.min / 3;
        return static_cast<float>(isLogarithmic() ? std::log(row.rate / floor) / std::log(rates.max / floor)
                                                  : row.rate / rates.max);
    }
};

/// In the order in which a lesson has named them.
std::vector<const BenchRow*> wantedRows(std::span<const BenchRow> all, const BenchOrder& order) {
    std::vector<const BenchRow*> rows;
    for (const BenchRow& row : all) {
        if (row.bench == order.name && order.wants(row.variant)) rows.push_back(&row);
    }
    std::ranges::stable_sort(rows, {}, [&](const BenchRow* row) {
        return std::ranges::find_if(order.only, [&](const std::string& words) {
            return BenchOrder{"", {words}, {}, true}.wants(row->variant);
        });
    });
    return rows;
}

/// Each machine has its own scale, so that a CPU does not flatten the differences on a GPU.
std::vector<BarGroup> groupsOf(const Lab& lab) {
    const Measurements& measurements = lab.bench.measurements();
    const bool isOnGpu = lab.playback.backend() == Backend::Cuda;
    std::vector<BarGroup> groups;
    for (const bool isLive : {isOnGpu, !isOnGpu}) {
        // In a lesson, a GPU's own figures take the place of the recording.
        if (!isLive && isOnGpu && lab.step != nullptr) continue;
        for (const BenchRow* row :
             wantedRows(isLive ? measurements.live() : measurements.recorded(), lab.order)) {
            const std::string heading =
                fmt::format("{} on {}{}, in {}", isLive ? "Live" : "Recorded",
                            isLive ? lab.playback.deviceName() : measurements.recordedDevice(),
                            row->bench == "modmul" && (isOnGpu || !isLive) ? " and its host" : "", row->unit);
            auto group = std::ranges::find(groups, heading, &BarGroup::heading);
            if (group == groups.end()) group = groups.insert(group, {heading, {}, {}});
            group->bars.push_back({row, isLive});
            if (row->rate > 0) group->rates.add(row->rate);
        }
    }
    return groups;
}

std::string labelOf(const BenchRow& row, const std::map<std::string, std::string>& labels) {
    return labels.contains(row.variant) ? labels.at(row.variant) : row.variant;
}

std::string figuresOf(const BenchRow& row) {
    std::string figures = formatPlainly(row.rate);
    if (row.ceiling && row.rate > 0.005 * *row.ceiling)
        figures += fmt::format("  ·  {:.0f}% of the ceiling", 100 * row.rate / *row.ceiling);
    return row.correct.value_or(true) ? figures : figures + "  wrong";
}

std::string helpOf(const BenchRow& row) {
    std::string help =
        fmt::format("{} {} on {}.\n{}, with a spread of {:.1f}%. {}\n{}", formatPlainly(row.rate), row.unit,
                    row.device, formatQuantity(row.seconds, Unit::Second), 100 * row.spread.value_or(0),
                    row.correct ? (*row.correct ? "Its result was checked." : "Its result was wrong.")
                                : "It has no result to check.",
                    row.note);
    if (row.details.contains("registers"))
        help += fmt::format("\n{} registers, and {} bytes of local memory.", row.number("registers"),
                            row.number("local_bytes"));
    if (row.details.contains("result")) help += "\nIt ended on " + row.text("result").substr(0, 16) + "...";
    return help;
}

/// `names` and `figures` are the widths of the columns on either side of the bar.
void drawBar(Lab& lab, const BarGroup& group, const Bar& bar, const std::string& label, float names,
             float figures) {
    const BenchRow& row = *bar.row;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float room = std::max(em(2), ImGui::GetContentRegionAvail().x - names - figures);
    if (ImGui::Selectable(fmt::format("##{} {}", bar.isLive, row.variant).c_str(),
                          lab.chosenRow == row.variant))
        lab.chosenRow = row.variant;
    if (bar.isLive) lab.form.ui.mark("row " + row.variant);
    tooltip(row.seconds > 0 ? helpOf(row) : row.note);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImVec2 end = corner + ImVec2(names + room * group.lengthOf(row), 0);
    canvas.AddText(corner, ImGui::GetColorU32(theme::colours().text), label.c_str());
    canvas.AddRectFilled(corner + ImVec2(names, em(0.1F)), end + ImVec2(0, em(1)),
                         ImGui::GetColorU32(theme::faded(
                             bar.isLive ? theme::colours().accent : theme::colours().second, 0.7F)),
                         em(0.15F));
    canvas.AddText(
        end + ImVec2(em(0.4F), 0),
        ImGui::GetColorU32(row.correct.value_or(true) ? theme::colours().text : theme::colours().error),
        row.seconds > 0 ? figuresOf(row).c_str() : "not measured");
}

}  // namespace

std::vector<const BenchRow*> gpuRowsOf(const Lab& lab) {
    return wantedRows(lab.bench.measurements().ofGpu(), lab.order);
}

void drawReplay(Ui& ui, const std::string& label, std::span<const BenchRow* const> rows,
                const std::map<std::string, std::string>& labels, std::string& chosen, bool isRecorded) {
    if (rows.empty()) return;
    const auto found = std::ranges::find(rows, chosen, &BenchRow::variant);
    const BenchRow& row = **(found != rows.end() ? found : rows.begin());
    Words choices(rows.size());
    std::ranges::transform(rows, choices.begin(),
                           [&](const BenchRow* each) { return asLabel(labelOf(*each, labels)); });
    rowLabel(label, "Shows what each choice took when it was measured.");
    if (const auto picked = dropDown(ui, "replayed row", choices, labelOf(row, labels)))
        chosen = rows[*picked]->variant;
    const std::string share =
        row.ceiling ? fmt::format(", {:.0f}% of the ceiling", 100 * row.rate / *row.ceiling) : "";
    figure(isRecorded ? "Recorded" : "Measured", formatQuantity(row.seconds, Unit::Second) + share,
           helpOf(row));
}

void drawBenchTable(Lab& lab) {
    const std::vector<BarGroup> groups = groupsOf(lab);
    if (lab.step == nullptr) {
        drawMeasureBar(lab, lab.order);
        ImGui::SameLine();
        exportButton(lab.form.ui, "benchmark", [&] {
            std::vector<BenchRow> rows;
            for (const BarGroup& group : groups)
                std::ranges::transform(group.bars, std::back_inserter(rows),
                                       [](const Bar& bar) { return *bar.row; });
            return toCsv(rows);
        });
    }
    // A class predicts first, so nothing shows until its step has been run.
    if (lab.hidesResults) return remark("The measurements appear here when the step is run.");

    const FontScale smaller(0.9F);
    const std::map<std::string, std::string> labels =
        lab.step != nullptr ? lab.step->labels : std::map<std::string, std::string>();
    float names = 0;
    float figures = 0;
    for (const BarGroup& group : groups) {
        for (const Bar& bar : group.bars) {
            names = std::max(names, ImGui::CalcTextSize(labelOf(*bar.row, labels).c_str()).x + em(0.8F));
            figures = std::max(figures, ImGui::CalcTextSize(figuresOf(*bar.row).c_str()).x + em(0.6F));
        }
    }
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.2F));
    for (const BarGroup& group : groups) {
        const bool isRate = group.bars.front().row->unit.ends_with("/s");
        remark(group.heading + (isRate ? ". Longer is faster" : "") +
                   (group.isLogarithmic() ? " (log scale)." : "."),
               group.bars.front().isLive ? theme::colours().accent : theme::colours().second);
        for (const Bar& bar : group.bars) drawBar(lab, group, bar, labelOf(*bar.row, labels), names, figures);
        ImGui::Dummy({0, em(0.2F)});
    }
    ImGui::PopStyleVar();
    if (groups.size() > 1) remark("Each group of bars has its own scale.");
    if (!groups.empty() && groups.front().bars.front().row->ceiling)
        remark(lab.order.name == "field"
                   ? "The ceiling is the rate at which the card can take cosines."
                   : "The ceiling is the speed of a plain copy, which reading alone can pass.");
}

}  // namespace gyro
