#include <fmt/format.h>
#include <glm/exponential.hpp>

#include <set>

#include "app/lessons/figures.hpp"
#include "app/panels/lab.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "render/colour_map.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/launch_targets.hpp"
#include "sim/field/turbulence/spectrum.hpp"

namespace gyro {
namespace {

constexpr const char* kWhyFlat =
    "A multiprocessor has four schedulers, and one warp cannot keep its scheduler busy: each instruction "
    "waits for "
    "the one before. Further warps fill those gaps for free. On a card of 14 multiprocessors, <<<28,128>>> "
    "gives each "
    "one two blocks, which is two warps a scheduler, and that fills them. Past it warps queue, and time "
    "climbs in "
    "stairs, one for each further block on the busiest multiprocessor. This comes long before registers run "
    "out.";

int wholeOf(const BenchRow& row, const char* detail) {
    return static_cast<int>(std::clamp(row.number(detail), 0.0, 1e9));
}

/// One kernel's launches, from one machine.
struct LaunchMap {
    std::map<std::pair<int, int>, const BenchRow*> rows;  ///< By blocks and threads.
    std::set<int> blocks, threads;
    const BenchRow* knee = nullptr;
    double bestRate = 0;
    bool isLive = false;

    LaunchMap(std::span<const BenchRow> all, const std::string& kernel, bool live)
        : knee(findRow(all, "launch", kernel + " knee")), isLive(live) {
        for (const BenchRow& row : all) {
            if (row.bench != "launch" || row.text("kernel") != kernel || &row == knee || row.rate <= 0)
                continue;
            rows[{*blocks.insert(wholeOf(row, "blocks")).first,
                  *threads.insert(wholeOf(row, "threads")).first}] = &row;
            bestRate = std::max(bestRate, row.rate);
        }
    }

    const BenchRow* at(int blockCount, int threadCount) const {
        return rows.contains({blockCount, threadCount}) ? rows.at({blockCount, threadCount}) : nullptr;
    }
    bool isOfCpu() const { return threads == std::set{1}; }
};

void applyToScene(Lab& lab, const LaunchMap& map, const BenchRow& row) {
    if (!map.isLive) return;
    if (map.isOfCpu()) {
        lab.playback.send(CpuOptions{lab.blocks, lab.playback.snapshot().cpu.lanes});
        return lab.form.ui.messages.tell(
            fmt::format("The simulation now runs on {}.", formatCount(lab.blocks, "thread")));
    }
    if (!runsKernel(lab.form.scene(), lab.kernel)) return;
    lab.form.edit([&](Scene& scene) { applyLaunch(scene, lab.kernel, lab.blocks, lab.threads, row.rate); });
}

void drawCell(Lab& lab, const LaunchMap& map, const BenchRow& row, ImVec2 size) {
    const std::pair shape(wholeOf(row, "blocks"), wholeOf(row, "threads"));
    if (ImGui::InvisibleButton(row.variant.c_str(), size)) {
        std::tie(lab.blocks, lab.threads) = shape;
        applyToScene(lab, map, row);
    }
    lab.form.ui.mark(row.variant);
    tooltip(fmt::format("{}\n{} {}, in {}", row.variant, formatPlainly(row.rate), row.unit,
                        formatQuantity(row.seconds, Unit::Second)));

    const auto share = static_cast<float>(row.rate / map.bestRate);
    const glm::vec3 colour = glm::sqrt(flowColourAt(false, 0.08F + 0.9F * share));
    const Area box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax() - ImVec2(1, 1)};
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(box.low, box.high, ImGui::GetColorU32({colour.r, colour.g, colour.b, 1}));
    const std::string label = row.correct.value_or(true) ? fmt::format("{:.0f}", 100 * share) : "wrong";
    canvas.AddText(box.center() - ImGui::CalcTextSize(label.c_str()) * 0.5F,
                   colour.g > 0.6F ? IM_COL32_BLACK : IM_COL32_WHITE, label.c_str());
    if (shape == std::pair(lab.blocks, lab.threads))
        canvas.AddRect(box.low, box.high, ImGui::GetColorU32(theme::colours().second), 0, 0, em(0.17F));
}

void drawHeatMap(Lab& lab, const LaunchMap& map) {
    heading(map.isOfCpu() ? "Speed in % of the best, by threads"
                          : "Speed in % of the best: blocks across, threads a block down",
            "Every thread has the same work, so a larger launch does more. A click applies a launch of "
            "this machine to the simulation.");
    ImGui::SameLine();
    exportButton(lab.form.ui, "launches", [&] {
        std::vector<BenchRow> rows;
        rows.reserve(map.rows.size());
        for (const auto& [shape, row] : map.rows) rows.push_back(*row);
        return toCsv(rows);
    });
    const ImVec2 corner = ImGui::GetCursorPos() + ImVec2(em(2.8F), 0);
    const ImVec2 size((ImGui::GetContentRegionAvail().x - em(2.8F)) / static_cast<float>(map.blocks.size()),
                      em(1.45F));
    const auto label = [&](int number, ImVec2 cell) {
        const std::string digits = std::to_string(number);
        ImGui::SetCursorPos(corner + cell + (size - ImGui::CalcTextSize(digits.c_str())) * 0.5F);
        text(digits, theme::colours().quiet);
    };
    for (float column = 0; const int blocks : map.blocks) label(blocks, {size.x * column++, 0});
    for (float line = 1; const int threads : map.threads) {
        if (!map.isOfCpu()) label(threads, {-size.x / 2 - em(1.4F), size.y * line});
        for (float column = 0; const int blocks : map.blocks) {
            const ImVec2 place = corner + ImVec2(column++, line) * size;
            if (map.at(blocks, threads) == nullptr) continue;
            ImGui::SetCursorPos(place);
            drawCell(lab, map, *map.at(blocks, threads), size);
        }
        ++line;
    }
}

void drawStaircase(Lab& lab, const LaunchMap& map, int threads, float height) {
    Curve curve;
    for (const int blocks : map.blocks) {
        if (map.at(blocks, threads) == nullptr) continue;
        curve.x.push_back(static_cast<double>(blocks) * threads);
        curve.y.push_back(map.at(blocks, threads)->seconds);
    }
    const PlotInfo info{"staircase",
                        map.isOfCpu() ? "Time of a launch" : fmt::format("Time, in blocks of {}", threads),
                        kWhyFlat};
    if (curve.x.empty() || !beginPlot(lab.form.ui, info, height)) return;
    setAxis(ImAxis_X1, "Threads", 0, 1.06 * curve.x.back(), Unit::None);
    setAxis(ImAxis_Y1, "Time", 0, 1.12 * std::ranges::max(curve.y), Unit::Second);
    ImPlot::SetNextLineStyle(map.isLive ? theme::colours().accent : theme::colours().second);
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.15F));
    ImPlot::PlotStairs("time", curve.x.data(), curve.y.data(), static_cast<int>(curve.x.size()),
                       ImPlotStairsFlags_PreStep);
    endPlot([&] { return CsvColumns{{"threads", curve.x}, {"seconds", curve.y}}; });
}

void drawFacts(const BenchRow& row) {
    heading(row.variant, "");
    figure("Time", formatQuantity(row.seconds, Unit::Second),
           fmt::format("With a spread of {:.1f}%.", 100 * row.spread.value_or(0)));
    if (row.details.contains("registers")) {
        figure("Registers", formatCount(wholeOf(row, "registers")),
               "Of each thread. A multiprocessor has 65,536.");
        figure("Local, shared",
               fmt::format("{} B, {} B", wholeOf(row, "local_bytes"), wholeOf(row, "shared_bytes")),
               "Local memory of a thread, and shared memory of a block.");
        figure("Occupancy",
               fmt::format("{:.0f}%, {}", 100 * row.number("occupancy"),
                           formatCount(wholeOf(row, "resident_blocks"), "block")),
               "What one multiprocessor can hold of this kernel at once.");
        figure("Capped by", row.text("limit"), "What there is too little of for one more block.");
    }
    figure("Waves", fmt::format("{:.2g} on each of {}", row.number("waves"), wholeOf(row, "processors")),
           "The blocks that each processor gets, over those that it holds at once.");
}

void drawKnee(const LaunchMap& map) {
    if (map.knee == nullptr) return;
    const BenchRow& knee = *map.knee;
    if (map.isOfCpu())
        return remark(fmt::format("On {}, {}. A core runs one thread at a time, so further ones take turns.",
                                  knee.device, knee.note),
                      theme::colours().text);
    remark(fmt::format("On {}, {}: {} warps on the busiest of its {} multiprocessors.", knee.device,
                       knee.note, wholeOf(knee, "warps_each"), wholeOf(knee, "processors")),
           theme::colours().text);
}

}  // namespace

void drawLaunchExplorer(Lab& lab) {
    const Measurements& measurements = lab.bench.measurements();
    if (lab.step == nullptr) {
        for (const char* kernel : kLaunchKernels) {
            if (benchmarkToggle(lab.form.ui, kernel, lab.kernel == kernel)) lab.kernel = kernel;
        }
        ImGui::NewLine();
        drawMeasureBar(lab, {"launch", {lab.kernel}, {}, true});
    }
    if (lab.hidesResults) return remark("The measurements appear here when the step is run.");

    const LaunchMap live(measurements.live(), lab.kernel, true);
    const bool showsRecorded =
        lab.showsRecordedLaunches.value_or(live.rows.empty() || (lab.step != nullptr && live.isOfCpu()));
    if (toggle(lab.form.ui, "Live", !showsRecorded, "")) lab.showsRecordedLaunches = false;
    ImGui::SameLine();
    if (toggle(lab.form.ui, "Recorded", showsRecorded, "")) lab.showsRecordedLaunches = true;
    ImGui::SameLine();
    text(showsRecorded ? "Recorded on " + measurements.recordedDevice()
                       : "Live on " + lab.playback.deviceName(),
         showsRecorded ? theme::colours().second : theme::colours().accent);
    const LaunchMap map = showsRecorded ? LaunchMap(measurements.recorded(), lab.kernel, false) : live;
    if (map.rows.empty())
        return remark(showsRecorded ? "The recording has no launches of this kernel."
                                    : "Nothing has been measured yet.");

    drawHeatMap(lab, map);
    const BenchRow* selected = map.at(lab.blocks, lab.threads);
    if (selected == nullptr)
        selected = map.knee != nullptr ? map.at(wholeOf(*map.knee, "blocks"), wholeOf(*map.knee, "threads"))
                                       : nullptr;
    if (selected == nullptr) selected = map.rows.begin()->second;
    if (ImGui::BeginTable("below", 2)) {
        ImGui::TableSetupColumn("plot", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("facts", ImGuiTableColumnFlags_WidthFixed, em(13.5F));
        ImGui::TableNextColumn();
        drawStaircase(lab, map, wholeOf(*selected, "threads"),
                      std::clamp(ImGui::GetContentRegionAvail().y - em(11), em(9), em(18)));
        ImGui::TableNextColumn();
        drawFacts(*selected);
        ImGui::EndTable();
    }
    if (lab.step != nullptr) return;  // Its text says the rest.
    drawKnee(map);
    if (showsRecorded) drawKnee(live);
    if (map.isLive && !map.isOfCpu() && !runsKernel(lab.form.scene(), lab.kernel))
        remark("The present scene does not run this kernel, so a click only selects.",
               theme::colours().warning);
    remark(kWhyFlat);
}

}  // namespace gyro
