#include "app/panels/mode_editor.hpp"

#include <fmt/format.h>

#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// A wave along z, on the scale of the view, and strong enough to be seen at work.
void addWave(const Form& form) {
    const Snapshot& snapshot = form.snapshot();
    form.edit([&](Scene& scene) {
        if (!scene.field.turbulence.enabled) scene.field.turbulence.modes = 0;
        scene.field.turbulence.enabled = true;
        ModeEdit& edit = scene.field.turbulence.edits.emplace_back();
        edit.k = {0, 0, kTwoPi / snapshot.picture.encoding.unit};
        edit.b = {snapshot.scales.first().field > 0 ? snapshot.scales.first().field / 2 : 1e-3, 0, 0};
    });
}

void askToImport(const Form& form) {
    form.ui.filePrompt.toOpen("Import modes", ".csv", [&form](const std::filesystem::path& file) {
        form.edit([&](Scene& scene) {
            scene.field.turbulence.enabled = true;
            scene.field.turbulence.file = file.string();
            scene.field.turbulence.edits.clear();
        });
    });
}

void exportModes(const Form& form, const std::filesystem::path& file) {
    const std::vector<Mode>& modes = form.snapshot().modes->used;
    if (!form.ui.messages.attempt([&] { writeModes(file, modes); })) return;
    // Written over the file that they came from, the modes now hold their edits.
    if (std::error_code ignored;
        std::filesystem::equivalent(file, form.scene().field.turbulence.file, ignored)) {
        form.edit([](Scene& scene) { scene.field.turbulence.edits.clear(); });
    }
    form.ui.messages.tell(
        fmt::format("Wrote {} to {}.", formatCount(std::ssize(modes), "mode"), file.string()));
}

void askToExport(const Form& form) {
    form.ui.filePrompt.toSave("Export the modes", "modes.csv",
                              [&form](const std::filesystem::path& file) { exportModes(form, file); });
}

void drawToolbar(const Form& form) {
    if (button(form.ui, "Add a mode", "Add a wave along z. It appears at the top.")) addWave(form);
    ImGui::SameLine();
    if (button(form.ui, "Import...", "Replace the modes by those of a CSV file: kx,ky,kz,bx,by,bz,phase."))
        askToImport(form);
    ImGui::SameLine();
    if (button(form.ui, "Export...", "Write the modes, exactly as used, to a CSV file.")) askToExport(form);
    const std::int64_t edits = std::ssize(form.scene().field.turbulence.edits);
    ImGui::SameLine();
    ImGui::BeginDisabled(edits == 0);
    if (button(form.ui, "Clear edits", "Go back to the modes as drawn or imported."))
        form.edit([](Scene& scene) { scene.field.turbulence.edits.clear(); });
    ImGui::EndDisabled();

    const ModeList& modes = *form.snapshot().modes;
    ImGui::SameLine();
    text(fmt::format("{} of {} in use  ·  {}  ·  rms {}", formatCount(std::ssize(modes.used)),
                     formatCount(std::ssize(modes.rows), "mode"), formatCount(edits, "edit"),
                     formatQuantity(modes.statistics.rms, Unit::Tesla)),
         theme::colours().quiet);
}

}  // namespace

void ModeEditor::draw(const Form& form, Playback& playback, bool& isShown, Area area) {
    if (!form.snapshot().modes) return;
    beginPanel("modes", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::GetWindowDrawList()->AddLine(area.low + ImVec2(0, 1), {area.high.x, area.low.y + 1},
                                        ImGui::GetColorU32(ImGuiCol_Separator));
    ImGui::BeginChild("table", {0.67F * ImGui::GetContentRegionAvail().x, 0});
    drawToolbar(form);
    drawModeTable(form);
    ImGui::EndChild();

    ImGui::SameLine(0, em(0.8F));
    ImGui::BeginChild("plots", {0, 0}, 0, ImGuiWindowFlags_NoScrollbar);
    if (beginTabBar("plots")) {
        tab(form.ui, "Spectrum", [&] { spectrum_.draw(form); });
        tab(form.ui, "Isotropy", [&] { isotropy_.draw(form); });
        if (!tab(form.ui, "Slice of |B|", [&] { slice_.draw(form.ui, playback); })) slice_.rest(playback);
        if (ImGui::TabItemButton("Close", ImGuiTabItemFlags_Trailing)) isShown = false;
        ImGui::EndTabBar();
    }
    ImGui::EndChild();
    ImGui::End();
}

}  // namespace gyro
