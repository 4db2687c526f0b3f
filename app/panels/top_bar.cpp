#include <fmt/format.h>

#include <array>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace gyro {
namespace {

/// The slider's top end stands for no limit.
constexpr float kTopSpeed = 1000;

void askToOpen(Ui& ui) {
    ui.filePrompt.toOpen("Open a scene", ".toml", [&ui](const std::filesystem::path& file) {
        ui.closeLesson();
        ui.session.open(file.string());
    });
}

void askToSave(Ui& ui) {
    const std::string name = std::filesystem::path(ui.session.name()).stem().string() + ".toml";
    ui.filePrompt.toSave("Save the scene", name,
                         [&ui](const std::filesystem::path& file) { ui.session.save(file); });
}

void save(Ui& ui) {
    if (ui.session.file().empty()) return askToSave(ui);
    ui.session.save(std::filesystem::path(ui.session.file()));
}

/// At a low frame rate, a quick Ctrl is up again by the frame that sees the other key.
bool pressedWithControl(ImGuiKey key) {
    const bool control = ImGui::GetIO().KeyCtrl || ImGui::IsKeyReleased(ImGuiKey_LeftCtrl) ||
                         ImGui::IsKeyReleased(ImGuiKey_RightCtrl);
    return control && ImGui::IsKeyPressed(key, false);
}

void handleShortcuts(Ui& ui, Camera& camera) {
    if (pressedWithControl(ImGuiKey_Q)) ui.wantsToQuit = true;
    if (ImGui::GetIO().WantTextInput || ui.filePrompt.isOpen()) return;
    const auto pressed = [](ImGuiKeyChord keys) { return ImGui::IsKeyChordPressed(keys); };
    if (pressedWithControl(ImGuiKey_O)) askToOpen(ui);
    if (pressedWithControl(ImGuiKey_S)) save(ui);
    if (pressed(ImGuiKey_Space)) ui.session.setPaused(!ui.session.isPaused());
    if (ImGui::IsKeyPressed(ImGuiKey_RightArrow) && !ui.lesson) ui.session.step();
    if (pressed(ImGuiKey_F5)) ui.presents = !ui.presents;
    if (pressed(ImGuiKey_Escape) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) ui.presents = false;
    if (pressed(ImGuiKey_R)) ui.session.send(command::Reset{});
    if (pressed(ImGuiKey_F)) fitView(ui.session, camera);
    if (pressed(ImGuiKey_M)) ui.showsModeEditor = !ui.showsModeEditor;
    if (pressed(ImGuiKey_H)) ui.showsPlots = ui.showsControls = !ui.showsControls;
}

/// A button that opens a menu under itself. If it returns true, close the menu with ImGui::EndPopup().
bool beginMenu(Ui& ui, const char* title) {
    ImGui::PushStyleColor(ImGuiCol_Button, {0, 0, 0, 0});
    if (button(ui, title)) ImGui::OpenPopup(title);
    ImGui::PopStyleColor();
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.2F)});
    ImGui::SameLine(0, 0);
    if (!ImGui::BeginPopup(title)) return false;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return true;
}

void drawMenus(Ui& ui) {
    if (beginMenu(ui, "File")) {
        if (menuItem(ui, "Open...", "Ctrl+O")) askToOpen(ui);
        if (const std::string previous = ui.session.previousName();
            !previous.empty() && menuItem(ui, ("Back to " + previous).c_str()))
            ui.session.goBack();
        if (menuItem(ui, "Save", "Ctrl+S")) save(ui);
        if (menuItem(ui, "Save as...")) askToSave(ui);
        ImGui::Separator();
        if (menuItem(ui, "Quit", "Ctrl+Q")) ui.wantsToQuit = true;
        ImGui::EndPopup();
    }
    if (beginMenu(ui, "Panels")) {
        ImGui::MenuItem("Controls", "H", &ui.showsControls);
        ImGui::MenuItem("Plots", "H", &ui.showsPlots);
        ImGui::MenuItem("Mode editor", "M", &ui.showsModeEditor);
        ImGui::EndPopup();
    }
    if (beginMenu(ui, "Lessons")) {
        drawLessonMenu(ui);
        ImGui::EndPopup();
    }
    if (beginMenu(ui, "Help")) {
        constexpr std::array<std::pair<const char*, const char*>, 14> kHints{
            {{"Drag", "orbit"},
             {"Right-drag, Shift-drag", "pan"},
             {"Scroll", "zoom"},
             {"Click a particle", "follow it"},
             {"Click a region or obstacle", "show its handles"},
             {"Ctrl-drag", "stir a flow"},
             {"Space", "pause, resume"},
             {"Right arrow", "one step"},
             {"R", "reset"},
             {"F", "fit the cloud"},
             {"M", "the mode editor"},
             {"H", "hide the panels"},
             {"F5", "present, in full screen"},
             {"Arrows, 1 to 9", "step and predict in a lesson"}}};
        ImGui::Dummy({em(19), 0});
        for (const auto& [input, effect] : kHints) figure(input, effect, "");
        ImGui::Separator();
        text("Any value can be typed with its unit: 5 uG, 100 pc.", theme::kQuiet);
        text("gyrolume " GYRO_VERSION, theme::kQuiet);
        ImGui::EndPopup();
    }
}

void drawPresets(Ui& ui) {
    ImGui::SetNextItemWidth(em(11.5F));
    if (!ImGui::BeginCombo("##preset", ui.session.name().c_str(), ImGuiComboFlags_HeightLargest)) {
        ui.mark("preset");
        return tooltip("Open one of the presets.");
    }
    for (const Preset& preset : presets()) {
        if (ImGui::Selectable(preset.name.c_str(), preset.name == ui.session.name())) {
            ui.closeLesson();
            ui.session.open(preset.name);
        }
        ui.mark("preset=" + preset.name);
        ImGui::SameLine(em(9.5F));
        text(std::string(preset.summary), theme::kQuiet);
    }
    ImGui::EndCombo();
}

void drawTransport(Ui& ui) {
    Session& session = ui.session;
    if (button(ui, session.isPaused() ? "Resume" : "Pause", "Space", em(4.6F)))
        session.setPaused(!session.isPaused());
    ImGui::SameLine();
    if (button(ui, "Step", "Take one step and pause (right arrow).")) session.step();
    ImGui::SameLine();
    if (button(ui, "Reset", "Start again (R).")) session.send(command::Reset{});

    ImGui::SameLine(0, em(1.4F));
    text("Speed", theme::kQuiet);
    ImGui::SameLine();
    float speed = std::min(static_cast<float>(session.speed()), kTopSpeed);
    ImGui::SetNextItemWidth(em(8));
    if (ImGui::SliderFloat(
            "##speed", &speed, 1, kTopSpeed, "",
            ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        session.setSpeed(speed < kTopSpeed ? std::round(speed) : INFINITY);
    }
    ui.mark("speed");
    ImGui::SameLine();
    text(speed < kTopSpeed ? fmt::format("up to {:.0f} steps/s", speed) : "as fast as it can", theme::kQuiet);
}

}  // namespace

void drawTopBar(Ui& ui, Camera& camera, Area area) {
    handleShortcuts(ui, camera);
    handleLessonKeys(ui);
    beginPanel("top", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPos({em(0.4F), (area.size().y - ImGui::GetFrameHeight()) / 2});
    drawMenus(ui);
    ImGui::SameLine(area.size().x > em(62) ? em(22.5F) : 0);
    drawPresets(ui);
    ImGui::SameLine(0, em(1.4F));
    drawTransport(ui);
    ImGui::End();
}

}  // namespace gyro
