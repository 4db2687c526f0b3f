#include "app/window/actions.hpp"

#include "app/panels/panels.hpp"

namespace gyro {
namespace {

using Path = const std::filesystem::path&;

std::string nameEndingIn(Workspace& workspace, std::string_view extension) {
    return std::filesystem::path(workspace.editor().name()).stem().string().append(extension);
}

void askToOpen(Workspace& workspace) {
    workspace.ui().filePrompt.toOpen("Open a scene or a checkpoint", ".toml .gyro",
                                     [&workspace](Path file) { workspace.open(file.string()); });
}

void askToSave(Workspace& workspace) {
    workspace.ui().filePrompt.toSave("Save the scene", nameEndingIn(workspace, ".toml"),
                                     [&workspace](Path file) {
                                         if (workspace.editor().save(file))
                                             workspace.preferences().noteRecent(file);
                                     });
}

void save(Workspace& workspace) {
    if (workspace.editor().file().empty()) return askToSave(workspace);
    workspace.editor().save(std::filesystem::path(workspace.editor().file()));
}

void askToSaveCheckpoint(Workspace& workspace) {
    workspace.ui().filePrompt.toSave(
        "Save the scene and its present state", nameEndingIn(workspace, kCheckpointExtension),
        [&workspace](Path file) {
            workspace.playback().send(command::SaveCheckpoint{file, workspace.editor().view()});
            workspace.preferences().noteRecent(file);
        });
}

void askForScreenshot(Workspace& workspace) {
    workspace.ui().filePrompt.toSave(
        "Save a screenshot of the scene", nameEndingIn(workspace, ".png"), [&workspace](Path file) {
            workspace.capture().orderScreenshot(file, workspace.preferences().captureSize);
        });
    workspace.ui().filePrompt.askForSize(workspace.preferences().captureSize);
}

void toggleVideo(Workspace& workspace) {
    if (workspace.capture().videoSeconds()) return workspace.capture().stopVideo();
    workspace.ui().filePrompt.toSave(
        "Record a video of the scene", nameEndingIn(workspace, ".mp4"), [&workspace](Path file) {
            workspace.capture().startVideo(file, workspace.preferences().captureSize);
        });
    workspace.ui().filePrompt.askForSize(workspace.preferences().captureSize);
}

void copyCommandLine(Workspace& workspace) {
    workspace.session().messages().attempt([&] {
        const std::string line = workspace.editor().document().commandLine();
        ImGui::SetClipboardText(line.c_str());
        workspace.session().messages().tell("Copied: " + (line.size() < 400 ? line : "a long command line."));
    });
}

template <bool Layout::* Flag>
Action toggleOf(const char* label, ImGuiKeyChord keys, const char* keysName) {
    return {"Panels",
            label,
            keys,
            keysName,
            [](Workspace& workspace) { workspace.layout().*Flag = !(workspace.layout().*Flag); },
            nullptr,
            [](Workspace& workspace) { return workspace.layout().*Flag; }};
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
    const auto redo = [](Workspace& workspace) { workspace.editor().redo(); };
    const auto canRedo = [](Workspace& workspace) { return workspace.editor().history().canRedo(); };
    static const std::vector<Action> all{
        {"File", "Gallery of presets...", ImGuiKey_G, "G",
         [](Workspace& workspace) { workspace.gallery().open(); }},
        {"File", "Open...", kCtrl | ImGuiKey_O, "Ctrl+O", askToOpen, nullptr, nullptr, true},
        {"File", "Save", kCtrl | ImGuiKey_S, "Ctrl+S", save},
        {"File", "Save as...", kCtrlShift | ImGuiKey_S, "Ctrl+Shift+S", askToSave},
        {"File", "Save a checkpoint...", 0, "", askToSaveCheckpoint, nullptr, nullptr, true},
        {"File", "Screenshot...", ImGuiKey_F12, "F12", askForScreenshot},
        {"File", "Record a video...", ImGuiKey_F9, "F9", toggleVideo, nullptr,
         [](Workspace& workspace) { return workspace.capture().videoSeconds().has_value(); }, true},
        {"File", "Quit", kCtrl | ImGuiKey_Q, "Ctrl+Q",
         [](Workspace& workspace) { workspace.layout().wantsToQuit = true; }},
        {"Edit", "Undo", kCtrl | ImGuiKey_Z, "Ctrl+Z",
         [](Workspace& workspace) { workspace.editor().undo(); },
         [](Workspace& workspace) { return workspace.editor().history().canUndo(); }},
        {"Edit", "Redo", kCtrlShift | ImGuiKey_Z, "Ctrl+Shift+Z", redo, canRedo, nullptr, true},
        {"", "Redo", kCtrl | ImGuiKey_Y, "Ctrl+Y", redo, canRedo},
        {"Edit", "Copy as command line", kCtrlShift | ImGuiKey_C, "Ctrl+Shift+C", copyCommandLine},
        toggleOf<&Layout::showsControls>("Controls", 0, ""),
        toggleOf<&Layout::showsPlots>("Plots", 0, ""),
        toggleOf<&Layout::showsModeEditor>("Mode editor", ImGuiKey_M, "M"),
        toggleOf<&Layout::presents>("Presentation mode", ImGuiKey_F5, "F5"),
        {"", "Hide or show the side panels", ImGuiKey_H, "H",
         [](Workspace& workspace) {
             workspace.layout().showsPlots = workspace.layout().showsControls =
                 !workspace.layout().showsControls;
         }},
        {"", "Pause or resume", ImGuiKey_Space, "Space",
         [](Workspace& workspace) { workspace.playback().setPaused(!workspace.playback().isPaused()); }},
        {"", "One step", ImGuiKey_RightArrow, "Right arrow",
         [](Workspace& workspace) { workspace.playback().step(); },
         [](Workspace& workspace) { return workspace.lesson() == nullptr; }},
        {"", "Start again", ImGuiKey_R, "R",
         [](Workspace& workspace) { workspace.playback().send(command::Reset{}); }},
        {"", "Fit the cloud", ImGuiKey_F, "F",
         [](Workspace& workspace) { fitView(workspace.editor().view(), workspace.camera()); }},
        {"", "This sheet", ImGuiKey_F1, "F1", [](Workspace& /*workspace*/) { ImGui::OpenPopup("Help"); }},
    };
    return all;
}

void handleShortcuts(Workspace& workspace) {
    const bool isBusy = ImGui::GetIO().WantTextInput || workspace.ui().filePrompt.isOpen();
    for (const Action& action : actions()) {
        const bool isAllowed = (!isBusy || action.keys == (ImGuiMod_Ctrl | ImGuiKey_Q)) &&
                               (action.isPossible == nullptr || action.isPossible(workspace));
        if (isAllowed && isPressed(action.keys)) action.run(workspace);
    }
    if (!isBusy && isPressed(ImGuiKey_Escape) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        workspace.layout().presents = false;
}

}  // namespace gyro
