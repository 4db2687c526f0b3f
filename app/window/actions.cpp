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
    return {"View",
            label,
            keys,
            keysName,
            [](Workspace& workspace) { workspace.layout().*Flag = !(workspace.layout().*Flag); },
            nullptr,
            [](Workspace& workspace) { return workspace.layout().*Flag; }};
}

template <Tool Which>
Action toolOf(const char* label, ImGuiKeyChord keys, const char* keysName) {
    return {"View",
            label,
            keys,
            keysName,
            [](Workspace& workspace) {
                workspace.layout().tool = workspace.layout().tool == Which ? Tool::None : Which;
            },
            nullptr,
            [](Workspace& workspace) { return workspace.layout().tool == Which; }};
}

template <bool ViewSettings::* Flag>
Action viewFlagOf(const char* label) {
    return {"View",
            label,
            0,
            "",
            [](Workspace& workspace) {
                workspace.editor().edit([](Scene& scene) { scene.view.*Flag = !(scene.view.*Flag); });
            },
            nullptr,
            [](Workspace& workspace) { return workspace.editor().view().*Flag; }};
}

void switchTheme(Workspace& workspace) {
    theme::use(workspace.preferences().theme = theme::current() == Theme::Light ? Theme::Dark : Theme::Light);
}

bool isOutsideLesson(Workspace& workspace) {
    return workspace.lesson() == nullptr;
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
    const bool repeats =
        key == ImGuiKey_RightArrow || key == ImGuiKey_LeftArrow || (key == ImGuiKey_Z && keys != key);
    return key != ImGuiKey_None && held == (keys & ImGuiMod_Mask_) && ImGui::IsKeyPressed(key, repeats);
}

}  // namespace

std::span<const Action> actions() {
    constexpr int kCtrl = ImGuiMod_Ctrl;
    constexpr int kCtrlShift = ImGuiMod_Ctrl | ImGuiMod_Shift;
    const auto redo = [](Workspace& workspace) { workspace.editor().redo(); };
    const auto canRedo = [](Workspace& workspace) { return workspace.editor().history().canRedo(); };
    static const std::vector<Action> all{
        {"File", "New", kCtrl | ImGuiKey_N, "Ctrl+N",
         [](Workspace& workspace) { workspace.editor().openEmpty(); }},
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
        {"Edit", "Duplicate the selected thing", kCtrl | ImGuiKey_D, "Ctrl+D",
         [](Workspace& workspace) { duplicateSelected(workspace.form(), workspace.session().selection()); },
         [](Workspace& workspace) { return canDuplicate(workspace.session().selection().path()); }},
        {"Edit", "Delete the selected thing", ImGuiKey_Delete, "Delete",
         [](Workspace& workspace) { deleteSelected(workspace.form(), workspace.session().selection()); },
         [](Workspace& workspace) {
             return canDelete(workspace.editor().scene(), workspace.session().selection().path());
         }},
        {"Edit", "Snap the handles", 0, "",
         [](Workspace& workspace) { workspace.preferences().snaps = !workspace.preferences().snaps; },
         nullptr, [](Workspace& workspace) { return workspace.preferences().snaps; }, true},
        {"Edit", "Search...", kCtrl | ImGuiKey_F, "Ctrl+F",
         [](Workspace& workspace) { workspace.search().open(); }},
        {"Edit", "Copy as command line", kCtrlShift | ImGuiKey_C, "Ctrl+Shift+C", copyCommandLine},
        {"View", "Fit the cloud", ImGuiKey_F, "F",
         [](Workspace& workspace) { fitView(workspace.editor(), workspace.camera()); }},
        {"View", "Look along x", ImGuiKey_X, "X",
         [](Workspace& workspace) { lookAlong(workspace.editor(), 0); }},
        {"View", "Look along y", ImGuiKey_Y, "Y",
         [](Workspace& workspace) { lookAlong(workspace.editor(), 1); }},
        {"View", "Look along z", ImGuiKey_Z, "Z",
         [](Workspace& workspace) { lookAlong(workspace.editor(), 2); }},
        {"View", "Orthographic", ImGuiKey_O, "O",
         [](Workspace& workspace) { switchProjection(workspace.editor()); }, nullptr,
         [](Workspace& workspace) {
             return workspace.editor().view().projection == Projection::Orthographic;
         },
         true},
        toolOf<Tool::Probe>("Probe the field", ImGuiKey_P, "P"),
        toolOf<Tool::Ruler>("Measure a length", ImGuiKey_L, "L"),
        {"View", "Keep for comparison", ImGuiKey_K, "K",
         [](Workspace& workspace) { workspace.playback().keep(!workspace.playback().isKeeping()); }, nullptr,
         [](Workspace& workspace) { return workspace.playback().isKeeping(); }, true},
        viewFlagOf<&ViewSettings::grid>("Ground grid"),
        viewFlagOf<&ViewSettings::names>("Names"),
        {"View", "Light theme", 0, "", switchTheme, nullptr,
         [](Workspace& /*workspace*/) { return theme::current() == Theme::Light; }, true},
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
         [](Workspace& workspace) { workspace.playback().step(); }, isOutsideLesson},
        {"", "One step back", ImGuiKey_LeftArrow, "Left arrow",
         [](Workspace& workspace) { workspace.playback().seek(workspace.playback().snapshot().steps - 1); },
         isOutsideLesson},
        {"", "Start again", ImGuiKey_R, "R",
         [](Workspace& workspace) { workspace.playback().send(command::Reset{}); }},

        {"", "Show the shortcuts", ImGuiKey_F1, "F1",
         [](Workspace& workspace) { workspace.layout().wantsHelp = true; }},
    };
    return all;
}

void handleShortcuts(Workspace& workspace) {
    const bool isBusy =
        ImGui::GetIO().WantTextInput || workspace.ui().filePrompt.isOpen() || workspace.search().isOpen();
    for (const Action& action : actions()) {
        const bool isAllowed = (!isBusy || action.keys == (ImGuiMod_Ctrl | ImGuiKey_Q)) &&
                               (action.isPossible == nullptr || action.isPossible(workspace));
        if (isAllowed && isPressed(action.keys)) action.run(workspace);
    }
    if (!isBusy && isPressed(ImGuiKey_Escape) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
        workspace.ui().plots.enlarged.empty())
        workspace.layout().presents = false;
}

}  // namespace gyro
