#include <fmt/format.h>

#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"
#include "render/vertex_upload.hpp"
#include "sim/base/text.hpp"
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

}  // namespace

void drawStatusBar(const Scene& scene, const Playback& playback, bool isMeasuring, const VertexUpload& upload,
                   double framesPerSecond, Area area) {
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
    ImGui::End();
}

}  // namespace gyro
