#include "app/panels/mode_editor.hpp"

#include <fmt/format.h>

#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// A wave along z, on the scale of the view, and strong enough to be seen at work.
void addWave(Session& session) {
    const Snapshot& snapshot = session.snapshot();
    session.edit([&](Scene& scene) {
        if (!scene.field.turbulence.enabled) scene.field.turbulence.modes = 0;
        scene.field.turbulence.enabled = true;
        ModeEdit& edit = scene.field.turbulence.edits.emplace_back();
        edit.k = {0, 0, kTwoPi / snapshot.picture.encoding.unit};
        edit.b = {snapshot.scales.first().field > 0 ? snapshot.scales.first().field / 2 : 1e-3, 0, 0};
    });
}

void askToImport(Ui& ui) {
    ui.filePrompt.toOpen("Import modes", ".csv", [&ui](const std::filesystem::path& file) {
        ui.session.edit([&](Scene& scene) {
            scene.field.turbulence.enabled = true;
            scene.field.turbulence.file = file.string();
            scene.field.turbulence.edits.clear();
        });
    });
}

void exportModes(Session& session, const std::filesystem::path& file) {
    const std::vector<Mode>& modes = session.snapshot().modes->used;
    if (!session.attempt([&] { writeModes(file, modes); })) return;
    // Written over the file that they came from, the modes now hold their edits.
    if (std::error_code ignored;
        std::filesystem::equivalent(file, session.scene().field.turbulence.file, ignored)) {
        session.edit([](Scene& scene) { scene.field.turbulence.edits.clear(); });
    }
    session.tell(fmt::format("Wrote {} to {}.", formatCount(std::ssize(modes), "mode"), file.string()));
}

void askToExport(Ui& ui) {
    ui.filePrompt.toSave("Export the modes", "modes.csv",
                         [&ui](const std::filesystem::path& file) { exportModes(ui.session, file); });
}

void drawToolbar(Ui& ui) {
    Session& session = ui.session;
    if (button(ui, "Add a mode", "Add a wave along z. It appears at the top.")) addWave(session);
    ImGui::SameLine();
    if (button(ui, "Import...", "Replace the modes by those of a CSV file: kx,ky,kz,bx,by,bz,phase."))
        askToImport(ui);
    ImGui::SameLine();
    if (button(ui, "Export...", "Write the modes, exactly as used, to a CSV file.")) askToExport(ui);
    const std::int64_t edits = std::ssize(session.scene().field.turbulence.edits);
    ImGui::SameLine();
    ImGui::BeginDisabled(edits == 0);
    if (button(ui, "Clear edits", "Go back to the modes as drawn or imported."))
        session.edit([](Scene& scene) { scene.field.turbulence.edits.clear(); });
    ImGui::EndDisabled();

    const ModeList& modes = *session.snapshot().modes;
    ImGui::SameLine();
    text(fmt::format("{} of {} in use  ·  {}  ·  rms {}", formatCount(std::ssize(modes.used)),
                     formatCount(std::ssize(modes.rows), "mode"), formatCount(edits, "edit"),
                     formatQuantity(modes.statistics.rms, Unit::Tesla)),
         theme::kQuiet);
}

}  // namespace

void ModeEditor::draw(Ui& ui, Area area) {
    if (!ui.session.snapshot().modes) return;
    beginPanel("modes", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::GetWindowDrawList()->AddLine(area.low + ImVec2(0, 1), {area.high.x, area.low.y + 1},
                                        ImGui::GetColorU32(ImGuiCol_Separator));
    ImGui::BeginChild("table", {0.67F * ImGui::GetContentRegionAvail().x, 0});
    drawToolbar(ui);
    drawModeTable(ui);
    ImGui::EndChild();

    ImGui::SameLine(0, em(0.8F));
    ImGui::BeginChild("plots", {0, 0}, 0, ImGuiWindowFlags_NoScrollbar);
    if (beginTabBar("plots")) {
        tab(ui, "Spectrum", [&] { spectrum_.draw(ui); });
        tab(ui, "Isotropy", [&] { isotropy_.draw(ui); });
        if (!tab(ui, "Slice of |B|", [&] { slice_.draw(ui); })) slice_.rest(ui.session);
        if (ImGui::TabItemButton("Close", ImGuiTabItemFlags_Trailing)) ui.showsModeEditor = false;
        ImGui::EndTabBar();
    }
    ImGui::EndChild();
    ImGui::End();
}

}  // namespace gyro
