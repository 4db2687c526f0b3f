#include "app/window/actions.hpp"

#include "app/panels/panels.hpp"

namespace gyro {
namespace {

using Path = const std::filesystem::path&;

std::string nameEndingIn(const Ui& ui, std::string_view extension) {
    return std::filesystem::path(ui.session.name()).stem().string().append(extension);
}

void askToOpen(Ui& ui) {
    ui.filePrompt.toOpen("Open a scene or a checkpoint", ".toml .gyro",
                         [&ui](Path file) { ui.open(file.string()); });
}

void askToSave(Ui& ui) {
    ui.filePrompt.toSave("Save the scene", nameEndingIn(ui, ".toml"), [&ui](Path file) {
        if (ui.session.save(file)) ui.preferences.noteRecent(file);
    });
}

void save(Ui& ui) {
    if (ui.session.file().empty()) return askToSave(ui);
    ui.session.save(std::filesystem::path(ui.session.file()));
}

void askToSaveCheckpoint(Ui& ui) {
    ui.filePrompt.toSave("Save the scene and its present state", nameEndingIn(ui, kCheckpointExtension),
                         [&ui](Path file) {
                             ui.session.send(command::SaveCheckpoint{file, ui.session.view()});
                             ui.preferences.noteRecent(file);
                         });
}

void askForScreenshot(Ui& ui) {
    ui.filePrompt.toSave("Save a screenshot of the scene", nameEndingIn(ui, ".png"),
                         [&ui](Path file) { ui.capture.orderScreenshot(file, ui.preferences.captureSize); });
    ui.filePrompt.askForSize(ui.preferences.captureSize);
}

void toggleVideo(Ui& ui) {
    if (ui.capture.videoSeconds()) return ui.capture.stopVideo();
    ui.filePrompt.toSave("Record a video of the scene", nameEndingIn(ui, ".mp4"),
                         [&ui](Path file) { ui.capture.startVideo(file, ui.preferences.captureSize); });
    ui.filePrompt.askForSize(ui.preferences.captureSize);
}

void copyCommandLine(Ui& ui) {
    ui.session.attempt([&] {
        const std::string line = ui.session.document().commandLine();
        ImGui::SetClipboardText(line.c_str());
        ui.session.tell("Copied: " + (line.size() < 400 ? line : "a long command line."));
    });
}

template <bool Ui::* Flag>
Action toggleOf(const char* label, ImGuiKeyChord keys, const char* keysName) {
    return {"Panels",
            label,
            keys,
            keysName,
            [](Ui& ui) { ui.*Flag = !(ui.*Flag); },
            nullptr,
            [](const Ui& ui) { return ui.*Flag; }};
}

/// At a low frame rate, a quick Ctrl or Shift is up again by the frame that sees the other key.
bool isPressed(ImGuiKeyChord keys) {
    const auto wasHeld = [](bool isDown, ImGuiKey left, ImGuiKey right) {
        return isDown || ImGui::IsKeyReleased(left) || ImGui::IsKeyReleased(right);
    };
    const ImGuiIO& io = ImGui::GetIO();
    const int held = (wasHeld(io.KeyCtrl, ImGuiKey_LeftCtrl, ImGuiKey_RightCtrl) ? ImGuiMod_Ctrl : 0) |
                     (wasHeld(io.KeyShift, ImGuiKey_LeftShift, ImGuiKey_RightShift) ? ImGuiMod_Shift : 0) |
                     (io.KeyAlt ? ImGuiMod_Alt : 0);
    const auto key = static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_);
    const bool repeats = key == ImGuiKey_RightArrow || key == ImGuiKey_Z;
    return key != ImGuiKey_None && held == (keys & ImGuiMod_Mask_) && ImGui::IsKeyPressed(key, repeats);
}

}  // namespace

std::span<const Action> actions() {
    constexpr int kCtrl = ImGuiMod_Ctrl;
    constexpr int kCtrlShift = ImGuiMod_Ctrl | ImGuiMod_Shift;
    const auto redo = [](Ui& ui) { ui.session.redo(); };
    const auto canRedo = [](const Ui& ui) { return ui.session.history().canRedo(); };
    static const std::vector<Action> all{
        {"File", "Gallery of presets...", ImGuiKey_G, "G", [](Ui& ui) { ui.gallery.open(); }},
        {"File", "Open...", kCtrl | ImGuiKey_O, "Ctrl+O", askToOpen, nullptr, nullptr, true},
        {"File", "Save", kCtrl | ImGuiKey_S, "Ctrl+S", save},
        {"File", "Save as...", kCtrlShift | ImGuiKey_S, "Ctrl+Shift+S", askToSave},
        {"File", "Save a checkpoint...", 0, "", askToSaveCheckpoint, nullptr, nullptr, true},
        {"File", "Screenshot...", ImGuiKey_F12, "F12", askForScreenshot},
        {"File", "Record a video...", ImGuiKey_F9, "F9", toggleVideo, nullptr,
         [](const Ui& ui) { return ui.capture.videoSeconds().has_value(); }, true},
        {"File", "Quit", kCtrl | ImGuiKey_Q, "Ctrl+Q", [](Ui& ui) { ui.wantsToQuit = true; }},
        {"Edit", "Undo", kCtrl | ImGuiKey_Z, "Ctrl+Z", [](Ui& ui) { ui.session.undo(); },
         [](const Ui& ui) { return ui.session.history().canUndo(); }},
        {"Edit", "Redo", kCtrlShift | ImGuiKey_Z, "Ctrl+Shift+Z", redo, canRedo, nullptr, true},
        {"", "Redo", kCtrl | ImGuiKey_Y, "Ctrl+Y", redo, canRedo},
        {"Edit", "Copy as command line", kCtrlShift | ImGuiKey_C, "Ctrl+Shift+C", copyCommandLine},
        toggleOf<&Ui::showsControls>("Controls", 0, ""),
        toggleOf<&Ui::showsPlots>("Plots", 0, ""),
        toggleOf<&Ui::showsModeEditor>("Mode editor", ImGuiKey_M, "M"),
        toggleOf<&Ui::presents>("Presentation mode", ImGuiKey_F5, "F5"),
        {"", "Hide or show the side panels", ImGuiKey_H, "H",
         [](Ui& ui) { ui.showsPlots = ui.showsControls = !ui.showsControls; }},
        {"", "Pause or resume", ImGuiKey_Space, "Space",
         [](Ui& ui) { ui.session.setPaused(!ui.session.isPaused()); }},
        {"", "One step", ImGuiKey_RightArrow, "Right arrow", [](Ui& ui) { ui.session.step(); },
         [](const Ui& ui) { return !ui.lesson; }},
        {"", "Start again", ImGuiKey_R, "R", [](Ui& ui) { ui.session.send(command::Reset{}); }},
        {"", "Fit the cloud", ImGuiKey_F, "F", fitView},
        {"", "This sheet", ImGuiKey_F1, "F1", [](Ui& /*ui*/) { ImGui::OpenPopup("Help"); }},
    };
    return all;
}

void handleShortcuts(Ui& ui) {
    const bool isBusy = ImGui::GetIO().WantTextInput || ui.filePrompt.isOpen();
    for (const Action& action : actions()) {
        const bool isAllowed = (!isBusy || action.keys == (ImGuiMod_Ctrl | ImGuiKey_Q)) &&
                               (action.isPossible == nullptr || action.isPossible(ui));
        if (isAllowed && isPressed(action.keys)) action.run(ui);
    }
    if (!isBusy && isPressed(ImGuiKey_Escape) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        ui.presents = false;
}

}  // namespace gyro
