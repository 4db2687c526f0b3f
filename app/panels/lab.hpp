#pragma once

#include <array>

#include "app/lessons/lesson.hpp"
#include "app/model/bench_runner.hpp"
#include "app/widgets/form.hpp"
#include "app/widgets/theme.hpp"
#include "sim/compute/grid.hpp"

namespace gyro {

/// The exhibits that stand in for the scene: benchmarks, launches and the picture of threads.
struct Lab {
    Lab(const Form& widgets, Playback& running, BenchRunner& runner)
        : form(widgets), playback(running), bench(runner) {}

    const Form& form;
    Playback& playback;
    BenchRunner& bench;
    const LessonStep* step = nullptr;  ///< Of the lesson, if one is open.
    std::string chosenRow;
    bool hidesResults = false;  ///< While a lesson asks for a prediction.

    Exhibit exhibit = Exhibit::Scene;
    BenchOrder order{"modmul", {}, {}, true};

    std::string kernel = "modmul";
    std::optional<bool> showsRecordedLaunches;  ///< Absent: while there is no GPU's own to show.
    int blocks = 0, threads = 128;              ///< The launch that is selected.

    Int3 cells{40, 12, 1}, ghost{1, 1, 0};
    Launch3D launch{{8, 2, 1}, {2, 2, 1}};
    Int3 thread{3, 1, 0};  ///< The one whose cells are marked.
};

inline constexpr std::array<std::pair<const char*, Exhibit>, 3> kLabPages{
    {{"Benchmarks", Exhibit::Bench},
     {"Launch explorer", Exhibit::Launch},
     {"Threads on a grid", Exhibit::Threads}}};

void drawLab(Lab& lab, Area area);
/// A button for a benchmark or a kernel, by its title, with the cursor left beside it. `name` is its
/// landmark.
bool benchmarkToggle(Ui& ui, const char* name, bool isOn);
/// The rows that the table shows: the GPU's, live or recorded.
std::vector<const BenchRow*> gpuRowsOf(const Lab& lab);
/// A control that chooses among measured rows, and what the chosen one took. `labels` rename some variants.
void drawReplay(Ui& ui, const std::string& label, std::span<const BenchRow* const> rows,
                const std::map<std::string, std::string>& labels, std::string& chosen, bool isRecorded);
/// A lesson's lines of kernel, beside a diagram of where their data lives.
void drawKernelCard(const LessonStep& step, Area area);
float kernelCardHeight(const LessonStep& step);
void drawBenchTable(Lab& lab);
void drawLaunchExplorer(Lab& lab);
void drawThreadPicture(Lab& lab);

/// Measure or cancel, with the buttons that load a recording and save one.
void drawMeasureBar(Lab& lab, const BenchOrder& order);

}  // namespace gyro
