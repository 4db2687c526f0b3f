#include <fmt/format.h>

#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"
#include "render/vertex_upload.hpp"
#include "sim/base/text.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/live/scale_down.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

void item(const std::string& words, ImVec4 colour = theme::colours().quiet) {
    ImGui::SameLine();
    text("·", theme::colours().quiet);
    ImGui::SameLine();
    text(words, colour);
}

std::string describeParticles(const Scene& scene, const Snapshot& snapshot) {
    const auto count = static_cast<std::int64_t>(snapshot.picture.particles);
    const auto flying = static_cast<std::int64_t>(snapshot.moments.flying());
    const std::string all =
        formatCount(count, scene.sourceCount() == 1 ? speciesNameOf(scene.source(0)) : "particle");
    const bool recycles = std::ranges::all_of(snapshot.scales.sources,
                                              [](const SourceScales& source) { return source.life.recycle; });
    return flying < count && !recycles ? fmt::format("{} of {} in flight", formatCount(flying), all) : all;
}

std::string sizeOf(const Scene& scene) {
    const std::string particles = formatCount(particleCountOf(scene), "particle");
    if (scene.flow.enabled) {
        const Int3 cells = FlowBox::of(scene.flow, {}).cells;
        return fmt::format("{}{} × {}{} cells", scene.hasParticles() ? particles + " and " : "", cells.x,
                           cells.y, cells.z > 1 ? fmt::format(" × {}", cells.z) : "");
    }
    if (scene.field.table.isInUse() && scene.field.table.gigabytes)
        return fmt::format("{} and a table of {} GB", particles, *scene.field.table.gigabytes);
    return scene.field.turbulence.enabled && scene.field.turbulence.modes > 0
               ? fmt::format("{} and {}", particles, formatCount(scene.field.turbulence.modes, "mode"))
               : particles;
}

void offerOtherSize(const Form& form, const Scene& other) {
    const Scene& scene = form.scene();
    const bool isSmaller = particleCountOf(scene) < particleCountOf(other) ||
                           scene.field.turbulence.modes < other.field.turbulence.modes ||
                           scene.flow.tracers < other.flow.tracers ||
                           scene.field.table.gigabytes < other.field.table.gigabytes ||
                           FlowBox::of(scene.flow, {}).cells.x < FlowBox::of(other.flow, {}).cells.x;
    const char* words = isSmaller ? "Scaled down to move smoothly" : "Slow at full size";
    ImGui::SameLine();
    alignRight(ImGui::CalcTextSize(words).x + em(6.4F));
    text(words, theme::colours().warning);
    ImGui::SameLine();
    const char* label = isSmaller ? "Full size" : "Scale down";
    if (ImGui::SmallButton(label)) form.editor.switchSize();
    form.ui.mark(label);
    tooltip(fmt::format("Run {}.", sizeOf(other)));
}

}  // namespace

void drawStatusBar(const Form& form, bool isMeasuring, const VertexUpload& upload, double framesPerSecond,
                   Area area) {
    const Scene& scene = form.scene();
    const Playback& playback = form.playback;
    const Snapshot& snapshot = playback.snapshot();
    beginPanel("status", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPosY((area.size().y - em(1)) / 2);
    text(playback.deviceName(), theme::colours().quiet);
    item(std::string(upload.route()), theme::colours().accent);
    tooltip(upload.explanation());

    const bool isFlowAlone = scene.isFlowAlone();
    if (!isFlowAlone) item(describeParticles(scene, snapshot));
    if (scene.flow.enabled) item(formatCount(volumeOf(FlowBox::of(scene.flow, {}).cells), "cell"));
    if (snapshot.modes && !snapshot.modes->rows.empty())
        item(formatCount(std::ssize(snapshot.modes->used), "mode"));
    const double rate = snapshot.stepsPerSecond;
    if (isMeasuring) {
        item("measuring", theme::colours().warning);
    } else if (playback.isBehind()) {
        item("working on the last change", theme::colours().warning);
    } else if (playback.isPaused()) {
        item("paused", theme::colours().warning);
    } else if (isFlowAlone) {
        item(fmt::format("{:.0f} updates/s", rate));
    } else {
        item(fmt::format("{:.{}f} steps/s", rate, rate > 0 && rate < 3 ? 2 : 0));
    }
    item(fmt::format("{:.0f} fps", framesPerSecond));
    if (snapshot.kernel.compiledShare)
        item(fmt::format("compiling {:.0f}%", 100 * *snapshot.kernel.compiledShare),
             theme::colours().warning);
    if (const std::optional<Scene> other = form.editor.otherSize()) offerOtherSize(form, *other);
    ImGui::End();
}

}  // namespace gyro
