#include "app/panels/device_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/panels/lab.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/field/turbulence/simd_sum.hpp"
#include "sim/field/turbulence/spectrum.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

constexpr double kChartSeconds = 30;

std::string nameOf(Placement placement) {
    return formatValue(parameterFor("field.turbulence.placement"), static_cast<std::int64_t>(placement));
}

/// A control for one of the three choices that vary one at a time: using it puts the other two back.
void kernelControl(const Form& form, std::string_view key) {
    Parameter parameter = parameterFor(key);
    parameter.help += " Placement, trigonometry and points a thread vary one at a time.";
    parameter.set = [set = parameter.set](Scene& scene, const Value& value) {
        if (scene.field.turbulence.placement != Placement::Shared)
            scene.field.turbulence.placement = Placement::Auto;
        scene.field.turbulence.trigonometry = Trigonometry::Hardware;
        scene.launch.points.reset();
        set(scene, value);
    };
    if (parameter.kind == Kind::Choice) return control(form, parameter);

    const std::vector<std::string> choices{"auto", "1", "2", "4", "8"};
    rowLabel(parameter.label, parameter.help);
    if (const auto picked =
            dropDown(form.ui, parameter.key, choices, formatValue(parameter, parameter.get(form.scene())))) {
        form.edit([&](Scene& scene) {
            parameter.set(scene, *picked > 0 ? parseValue(parameter, choices[*picked]) : Value());
        });
    }
}

void drawGpuControls(const Form& form) {
    kernelControl(form, "field.turbulence.placement");
    kernelControl(form, "launch.points");
    controls(form, {"launch.threads", "launch.blocks"});
}

void drawCpuControls(const Form& form, Playback& playback) {
    CpuOptions options = form.snapshot().cpu;
    rowLabel("Threads", "Threads of the CPU back end. They change the time and no result.");
    ImGui::SetNextItemWidth(-em(2.5F));
    if (ImGui::SliderInt(fmt::format("{}###threads", options.threads).c_str(), &options.threads, 1,
                         std::max(options.threads, platform::usableCores()), "", ImGuiSliderFlags_NoInput)) {
        playback.send(options);
    }
    form.ui.mark("threads");

    const auto nameOfWidth = [](int lanes) { return fmt::format("{} floats", lanes); };
    std::vector<std::string> widths;
    for (int lanes = 4; lanes <= simdLanes(); lanes *= 2) widths.push_back(nameOfWidth(lanes));
    rowLabel("Vector width",
             fmt::format("Points that one instruction works on. This processor has {}.", simdName()));
    if (const auto picked = dropDown(form.ui, "lanes", widths,
                                     nameOfWidth(options.lanes > 0 ? options.lanes : simdLanes()))) {
        options.lanes = 4 << *picked;
        playback.send(options);
    }
}

void drawCost(const Snapshot& snapshot) {
    const PassCost& cost = snapshot.cost;
    const KernelReport& kernel = snapshot.kernel;
    if (kernel.compiledShare)
        ImGui::ProgressBar(static_cast<float>(*kernel.compiledShare), {-FLT_MIN, 0},
                           "Compiling the literals");
    figure("Time per pass", cost.seconds ? formatQuantity(*cost.seconds, Unit::Second) : "–",
           "The whole field at every particle, once: the best of the last few. RK4 takes four passes a step, "
           "Nyström three and Boris one.");
    if (kernel.registers > 0) {
        figure("Share of the ceiling",
               cost.ceilingShare ? fmt::format("{:.0f}%", 100 * *cost.ceilingShare) : "–",
               "Waves summed a second, over the cosines a second that this GPU's special units were measured "
               "to deliver.");
    }
    figure("Error", cost.error ? fmt::format("{:.1e}", *cost.error) : "–",
           "The rms difference from a double-precision sum, over the field's rms, out to 100,000 longest "
           "wavelengths.");
    if (kernel.registers == 0) return;
    figure(
        "Running",
        fmt::format("{}, {} phases", nameOf(kernel.placement), kernel.integerPhases ? "integer" : "double"),
        "The placement at work. Drawn modes take integer phases; imported ones, which are never rounded, "
        "take double precision or, on tensor cores, more digits.");
    figure("Registers, spills", fmt::format("{}, {}", kernel.registers, formatBytes(kernel.spilledBytes)),
           "Registers of each thread, and the bytes of each that live in slow local memory.");
    figure("Occupancy", fmt::format("{:.0f}% at {} threads", 100 * kernel.occupancy, kernel.threads),
           "The share of a multiprocessor's warps that this kernel can have in flight.");
    figure("Code size",
           kernel.codeBytes > 0
               ? fmt::format("{}, {} a pass", formatBytes(kernel.codeBytes),
                             kernel.launches == 1 ? "1 launch" : fmt::format("{} launches", kernel.launches))
               : "unknown",
           "The kernel's machine code. It is unknown where the driver compiled it from PTX.");
}

/// The settings that bear on the time of a pass, each as the chart would label it.
std::vector<std::string> setupOf(const Scene& scene, const Snapshot& snapshot) {
    const Parameter& trigonometry = parameterFor("field.turbulence.trigonometry");
    return {formatValue(trigonometry, trigonometry.get(scene)),
            nameOf(snapshot.kernel.placement),
            formatCount(snapshot.kernel.pointsPerThread, "point"),
            formatCount(std::max(snapshot.kernel.threads, snapshot.cpu.threads), "thread"),
            scene.launch.blocks ? formatCount(*scene.launch.blocks, "block") : "auto blocks",
            formatCount(snapshot.cpu.lanes, "float"),
            formatCount(std::ssize(snapshot.modes->used), "mode"),
            formatCount(static_cast<std::int64_t>(snapshot.picture.particles), "particle")};
}

}  // namespace

void DevicePanel::record(const Scene& scene, const Playback& playback) {
    const std::optional<double> seconds = playback.snapshot().cost.seconds;
    if (!seconds || !playback.isUpToDate()) return;
    std::vector<std::string> setup = setupOf(scene, playback.snapshot());
    const auto [before, after] = std::ranges::mismatch(setup_, setup);
    const std::string change = before != setup_.end() ? *after : "";
    setup_ = std::move(setup);

    const double now = clock_.seconds();
    if (change.empty() && !readings_.empty() && now - readings_.back().when < 0.1) return;
    // A slider's drag is one change, marked where it ends.
    if (!change.empty()) {
        for (Reading& earlier : readings_) earlier.change = now - earlier.when < 0.5 ? "" : earlier.change;
    }
    readings_.push_back({now, *seconds, change});
    while (readings_.front().when < now - kChartSeconds) readings_.pop_front();
}

void DevicePanel::drawChart(Ui& ui) const {
    if (readings_.empty() ||
        !beginPlot(ui, {"pass time", "Time of a pass", "Each change of the method is marked."},
                   std::clamp(ImGui::GetContentRegionAvail().y - em(2), em(7), em(11))))
        return;
    Curve curve;
    for (const Reading& reading : readings_) {
        curve.x.push_back(reading.when - readings_.back().when);
        curve.y.push_back(reading.seconds);
    }
    const double top = 1.45 * std::ranges::max(curve.y);
    setAxis(ImAxis_X1, "Before now", -kChartSeconds, 1, Unit::Second);
    setAxis(ImAxis_Y1, "Time", 0, top, Unit::Second);
    plotLine("pass", curve.x, curve.y, theme::colours().accent);
    for (std::size_t i = 0, marks = 0; i < readings_.size(); ++i) {
        if (readings_[i].change.empty()) continue;
        ImPlot::SetNextLineStyle(theme::faded(theme::colours().second, 0.6F), 1);
        ImPlot::PlotInfLines("change", &curve.x[i], 1);
        ImPlot::Annotation(curve.x[i], top, {0, 0, 0, 0}, {-1, em(static_cast<float>(marks++ % 2)) + 1}, true,
                           "%s", readings_[i].change.c_str());
    }
    endPlot([&] { return CsvColumns{{"clock", curve.x}, {"seconds", curve.y}}; });
}

void DevicePanel::draw(const Form& form, Playback& playback, const Measurements& measurements) {
    const bool onGpu = form.playback.backend() == Backend::Cuda;
    const TableSettings& table = form.scene().field.table;
    const bool hasWaves = form.scene().field.turbulence.enabled && !form.scene().field.isBaked();
    if (table.isInUse() && section(form.ui, "Reading the table", true)) drawReadPaths(form, playback);
    if (form.scene().hasParticles() && section(form.ui, "The steps", true)) {
        controls(form, {"launch.stepping"});
        if (form.snapshot().fusesSteps)
            remark("Steps are fused: each particle takes many in a row, and evaluates the field itself.");
    }
    if (section(form.ui, "The mode sum", true)) {
        if (!hasWaves) remark("This scene has no waves to sum.");
        if (!onGpu) drawCpuControls(form, playback);
        if (onGpu && hasWaves) drawGpuControls(form);
        if (onGpu && !hasWaves) controls(form, {"launch.threads", "launch.blocks"});
        kernelControl(form, "field.turbulence.trigonometry");
    }
    if (hasWaves && section(form.ui, "Its cost", true)) {
        drawCost(form.snapshot());
        drawChart(form.ui);
    }
    if (onGpu || !hasWaves || !section(form.ui, "On a GPU", true)) return;
    static const std::string reason = whyNoCuda();
    remark(fmt::format("These are recorded times, for 14,336 waves at a million points. Here, {}.",
                       reason.empty() ? "--backend cpu was given" : reason));
    std::vector<const BenchRow*> rows;
    for (const BenchRow& row : measurements.recorded()) {
        if (row.bench == "field" && row.device == measurements.recordedDevice()) rows.push_back(&row);
    }
    drawReplay(form.ui, "Method", rows, {}, replayed_, true);
}

}  // namespace gyro
