#include "app/panels/lab.hpp"

#include "app/widgets/widgets.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

void drawLabHeading(Ui& ui) {
    for (const auto& [title, exhibit] : kLabPages) {
        if (toggle(ui, title, ui.lab.exhibit == exhibit, "")) ui.lab.exhibit = exhibit;
        ImGui::SameLine();
    }
    alignRight(em(9));
    if (button(ui, "Back to the scene", "", em(9))) ui.lab.exhibit = Exhibit::Scene;
    ImGui::Separator();
    if (ui.lab.exhibit != Exhibit::Bench) return;
    for (const Benchmark& benchmark : benchmarks()) {
        if (benchmark.run == benchLaunch) continue;
        if (toggle(ui, benchmark.name, ui.lab.order.name == benchmark.name, benchmark.summary))
            ui.lab.order = {benchmark.name, {}, {}, true};
        ImGui::SameLine();
    }
    ImGui::NewLine();
    remark(benchmarkCalled(ui.lab.order.name).summary);
}

}  // namespace

void drawMeasureBar(Ui& ui, const BenchOrder& order) {
    Session& session = ui.session;
    if (session.measurements().running()) {
        if (button(ui, "Stop", "Stop measuring. The rows so far are kept.", em(5.5F)))
            session.stopMeasuring();
        ImGui::SameLine();
        ImGui::ProgressBar(static_cast<float>(-ImGui::GetTime()), {em(9), 0}, "Measuring");
    } else if (button(ui, "Measure", "On this machine, now. The simulation waits meanwhile.", em(5.5F))) {
        session.measure(order);
    }
    ImGui::SameLine();
    if (button(ui, "Compare with...",
               "Load a recording from any machine: the output of \"gyrolume bench --json\".")) {
        ui.filePrompt.toOpen("Load a recording", ".json",
                             [&session](const std::filesystem::path& file) { session.loadRecording(file); });
    }
    if (session.measurements().live().empty()) return;
    ImGui::SameLine();
    if (!button(ui, "Save...",
                "Write all that was measured here, as a recording or, with a name that ends in .csv, as a "
                "table."))
        return;
    ui.filePrompt.toSave(
        "Save the measurements", "bench.json", [&session](const std::filesystem::path& file) {
            const std::span<const BenchRow> rows = session.measurements().live();
            if (session.attempt(
                    [&] { writeFile(file, file.extension() == ".csv" ? toCsv(rows) : toJson(rows)); }))
                session.tell("Saved " + file.string() + ".");
        });
}

void drawLab(Ui& ui, Area area) {
    beginPanel("lab", area);
    if (!ui.lesson) drawLabHeading(ui);
    if (ui.lab.exhibit == Exhibit::Bench) drawBenchTable(ui);
    if (ui.lab.exhibit == Exhibit::Launch) drawLaunchExplorer(ui);
    if (ui.lab.exhibit == Exhibit::Threads) drawThreadPicture(ui);
    ImGui::End();
}

}  // namespace gyro
