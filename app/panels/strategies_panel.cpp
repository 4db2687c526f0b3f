#include <fmt/format.h>

#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

const char* ideaOf(Strategy strategy) {
    switch (strategy) {
        case Strategy::Atomic: return "One global counter, and an increment for each record.";
        case Strategy::Suspend:
            return "No counter. A primary whose slot is full is suspended, and launched again.";
        case Strategy::Cache:
            return "Records wait in a small cache for each thread, and a warp flushes them together.";
        case Strategy::Tapes: return "Several counters, each with a tape of its own.";
        case Strategy::Count: return "Counts first, scans, then replays the same random numbers and writes.";
        default: return "Notes each burst, scans, then gives each secondary a thread, with coalesced stores.";
    }
}

void drawTrial(const Form& form, const StrategyTrial& trial, bool isFastest, bool agrees) {
    const std::string name = nameOf(trial.strategy);
    ImGui::TableNextColumn();
    if (ImGui::Selectable(name.c_str(), form.scene().emission.strategy == trial.strategy,
                          ImGuiSelectableFlags_SpanAllColumns))
        form.edit([&](Scene& scene) { scene.emission.strategy = trial.strategy; });
    form.ui.mark("trial " + name);
    tooltip(fmt::format("{} Click to use it.", ideaOf(trial.strategy)));
    tableCell(formatQuantity(trial.cost.seconds, Unit::Second),
              isFastest ? theme::colours().accent : theme::colours().text);
    tableCell(formatCount(static_cast<std::int64_t>(trial.cost.launches)));
    tableCell(formatBytes(trial.cost.bytes));
    tableCell(fmt::format("{:016x}", trial.checksum),
              agrees ? theme::colours().text : theme::colours().error);
}

}  // namespace

bool drawStrategies(const Form& form) {
    if (!form.scene().hasEmission() || !section(form.ui, "Writing the records", true)) return false;
    const Strategy strategy = form.scene().emission.strategy;
    controls(form, {"emission.strategy"});
    remark(strategy == Strategy::Auto ? "Atomic while bursts are small, and balanced when they are large."
                                      : ideaOf(strategy));
    if (strategy == Strategy::Tapes) controls(form, {"emission.tapes"});
    controls(form, {"emission.buffer"});
    figure("Time a step", formatQuantity(form.snapshot().emissionSeconds, Unit::Second, 2),
           "Walking the regions, writing the records and tallying them.");
    return button(form.ui, "Compare all six", "Runs the start of this scene once with each strategy.",
                  -FLT_MIN);
}

void drawComparison(const Form& form, bool& isShown, Area scene) {
    const Snapshot& snapshot = form.snapshot();
    const std::vector<StrategyTrial>& trials = snapshot.trials;
    if (!isShown || (trials.empty() && !snapshot.isComparing)) return;
    ImGui::SetNextWindowPos({scene.center().x, scene.high.y - em(5)}, ImGuiCond_Always, {0.5F, 1});
    ImGui::Begin("The six strategies", &isShown,
                 ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoMove);
    if (!trials.empty() &&
        ImGui::BeginTable("trials", 5, ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX)) {
        for (const char* heading :
             {"Strategy   ", "Time          ", "Launches  ", "Memory      ", "Checksum"}) {
            ImGui::TableNextColumn();
            text(heading, theme::colours().quiet);
        }
        const auto fastest = std::ranges::min_element(
            trials, {}, [](const StrategyTrial& trial) { return trial.cost.seconds; });
        // With few records, or a small lead, the order is chance.
        const auto isClose = [&](const StrategyTrial& trial) {
            return trial.cost.seconds < 1.1 * fastest->cost.seconds + 2e-3;
        };
        const bool hasWinner = fastest->records >= 10'000 && std::ranges::count_if(trials, isClose) == 1;
        for (const StrategyTrial& trial : trials)
            drawTrial(form, trial, hasWinner && &trial == &*fastest,
                      trial.checksum == trials.back().checksum);
        ImGui::EndTable();
        text(fmt::format("{} in the scene's first {}, tallies included.",
                         formatCount(static_cast<std::int64_t>(trials.back().records), "record"),
                         formatCount(trials.back().steps, "step")),
             theme::colours().quiet);
        if (!hasWinner && !snapshot.isComparing)
            text(fastest->records < 10'000 ? "That is too few records to name a winner."
                                           : "The fastest are too close to name a winner.",
                 theme::colours().quiet);
    }
    if (snapshot.isComparing)
        ImGui::ProgressBar(static_cast<float>(trials.size()) / kSixStrategies.size(), {em(28), 0},
                           "Comparing");
    ImGui::End();
}

}  // namespace gyro
