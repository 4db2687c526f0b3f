#include "app/panels/lab.hpp"

#include "app/widgets/widgets.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

void drawLabHeading(Lab& lab) {
    for (const auto& [title, exhibit] : kLabPages) {
        if (toggle(lab.form.ui, title, lab.exhibit == exhibit, "")) lab.exhibit = exhibit;
        ImGui::SameLine();
    }
    alignRight(em(9));
    if (button(lab.form.ui, "Back to the scene", "", em(9))) lab.exhibit = Exhibit::Scene;
    ImGui::Separator();
    if (lab.exhibit != Exhibit::Bench) return;
    for (const Benchmark& benchmark : benchmarks()) {
        if (benchmark.run == benchLaunch) continue;
        if (benchmarkToggle(lab.form.ui, benchmark.name, lab.order.name == benchmark.name))
            lab.order = {benchmark.name, {}, {}, true};
    }
    ImGui::NewLine();
    remark(benchmarkCalled(lab.order.name).summary);
}

}  // namespace

bool benchmarkToggle(Ui& ui, const char* name, bool isOn) {
    const Benchmark& benchmark = benchmarkCalled(name);
    if (ImGui::GetContentRegionAvail().x < ImGui::CalcTextSize(benchmark.title).x + em(1)) ImGui::NewLine();
    const bool pressed = toggle(ui, benchmark.title, isOn, benchmark.summary);
    ui.mark(name);
    ImGui::SameLine();
    return pressed;
}

void drawMeasureBar(Lab& lab, const BenchOrder& order) {
    if (lab.bench.measurements().running()) {
        if (button(lab.form.ui, "Stop", "Stop measuring. The rows so far are kept.", em(5.5F)))
            lab.bench.stop();
        ImGui::SameLine();
        ImGui::ProgressBar(static_cast<float>(-ImGui::GetTime()), {em(9), 0}, "Measuring");
    } else if (button(lab.form.ui, "Measure", "On this machine, now. The simulation waits meanwhile.",
                      em(5.5F))) {
        lab.bench.measure(order);
    }
    ImGui::SameLine();
    if (button(lab.form.ui, "Compare with...",
               "Load a recording from any machine: the output of \"gyrolume bench --json\".")) {
        lab.form.ui.filePrompt.toOpen("Load a recording", ".json", [&lab](const std::filesystem::path& file) {
            lab.bench.loadRecording(file);
        });
    }
    if (lab.bench.measurements().live().empty()) return;
    ImGui::SameLine();
    if (!button(lab.form.ui, "Save...",
                "Write all that was measured here, as a recording or, with a name that ends in .csv, as a "
                "table."))
        return;
    lab.form.ui.filePrompt.toSave(
        "Save the measurements", "bench.json", [&lab](const std::filesystem::path& file) {
            const std::span<const BenchRow> rows = lab.bench.measurements().live();
            if (lab.form.ui.messages.attempt(
                    [&] { writeFile(file, file.extension() == ".csv" ? toCsv(rows) : toJson(rows)); }))
                lab.form.ui.messages.tell("Saved " + file.string() + ".");
        });
}

void drawLab(Lab& lab, Area area) {
    if (const float card = lab.step != nullptr ? kernelCardHeight(*lab.step) : 0; card > 0) {
        drawKernelCard(*lab.step, {area.low, {area.high.x, area.low.y + card}});
        area.low.y += card;
    }
    beginPanel("lab", area);
    if (lab.step == nullptr) drawLabHeading(lab);
    if (lab.exhibit == Exhibit::Bench) drawBenchTable(lab);
    if (lab.exhibit == Exhibit::Launch) drawLaunchExplorer(lab);
    if (lab.exhibit == Exhibit::Threads) drawThreadPicture(lab);
    ImGui::End();
}

}  // namespace gyro
