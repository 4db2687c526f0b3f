#include "app/widgets/file_prompt.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/widgets/widgets.hpp"
#include "render/image.hpp"
#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {

namespace fs = std::filesystem;

void FilePrompt::toOpen(std::string title, std::string extension, Action action) {
    title_ = std::move(title);
    extension_ = std::move(extension);
    action_ = std::move(action);
    name_.clear();
    toReplace_.clear();
    saving_ = false;
    size_ = nullptr;
    sizeProblem_.clear();
    justOpened_ = true;
    std::error_code ignored;
    enter(folder_.empty() ? fs::current_path(ignored) : folder_);
}

void FilePrompt::toSave(std::string title, const std::string& suggestedName, Action action) {
    toOpen(std::move(title), fs::path(suggestedName).extension().string(), std::move(action));
    name_ = suggestedName;
    saving_ = true;
}

void FilePrompt::enter(const fs::path& folder) {
    std::error_code problem;
    folder_ = fs::weakly_canonical(folder, problem);
    entries_ = {"../"};
    for (fs::directory_iterator entry(folder_, problem); entry != fs::directory_iterator();
         entry.increment(problem)) {
        const std::string name = entry->path().filename().string();
        if (name.starts_with('.')) continue;
        if (entry->is_directory(problem)) {
            entries_.push_back(name + "/");
        } else if (std::ranges::any_of(split(extension_, ' '), [&](std::string_view end) {
                       return lowerCase(name).ends_with(end);
                   })) {
            entries_.push_back(name);
        }
    }
    std::ranges::sort(entries_, {}, [](const std::string& name) {
        return std::pair(!name.ends_with('/'), lowerCase(name));
    });
}

/// Tells whether a file was double-clicked.
bool FilePrompt::drawListing() {
    std::string clicked;
    ImGui::BeginChild("listing", {0, em(14)}, ImGuiChildFlags_FrameStyle);
    for (const std::string& entry : entries_) {
        // The name is drawn apart from the item, so that "##" in it stays text.
        const float start = ImGui::GetCursorPosX();
        ImGui::PushID(&entry);
        if (ImGui::Selectable("##entry", entry == name_,
                              ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups))
            clicked = entry;
        ImGui::PopID();
        ImGui::SameLine(start);
        text(entry, entry.ends_with('/') ? theme::colours().accent : theme::colours().text);
    }
    ImGui::EndChild();
    const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (clicked.ends_with('/')) {
        if (!twice) enter(folder_ / clicked);
        return false;
    }
    if (!clicked.empty()) name_ = clicked;
    return !clicked.empty() && twice;
}

void FilePrompt::drawSize(Ui& ui) {
    ImGui::AlignTextToFramePadding();
    text("Pixels");
    ImGui::SameLine();
    if (const auto typed =
            textField(ui, "##size", fmt::format("{}x{}", size_->x, size_->y), em(7), "", false)) {
        try {
            *size_ = parseSize(*typed);
            sizeProblem_.clear();
        } catch (const InputError& error) {
            sizeProblem_ = error.what();
        }
    }
    ui.mark("capture size");
    for (const auto& [name, size] :
         {std::pair{"720p", glm::ivec2(1280, 720)}, {"1080p", {1920, 1080}}, {"4K", {3840, 2160}}}) {
        ImGui::SameLine();
        if (!toggle(ui, name, *size_ == size, "")) continue;
        *size_ = size;
        sizeProblem_.clear();
    }
    if (!sizeProblem_.empty()) remark(sizeProblem_, theme::colours().error);
}

void FilePrompt::accept() {
    if (name_.empty() || !sizeProblem_.empty()) return;
    std::error_code ignored;
    fs::path file =
        name_.starts_with("~/") ? fs::path(platform::environment("HOME") + name_.substr(1)) : folder_ / name_;
    if (fs::is_directory(file, ignored)) {
        name_.clear();
        return enter(file);
    }
    if (saving_ && !file.has_extension()) file += extension_;
    if (saving_ && fs::exists(file, ignored) && std::exchange(toReplace_, file) != file) return;
    try {
        if (saving_ && !fs::is_other(file, ignored)) static_cast<void>(OutputFile(file));
    } catch (const InputError& error) {
        nameProblem_ = error.what();
        return;
    }
    std::exchange(action_, nullptr)(file);
}

void FilePrompt::draw(Ui& ui) {
    const std::string name = title_ + "###file";
    if (justOpened_) ImGui::OpenPopup(name.c_str());
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(34), 0});
    if (!ImGui::BeginPopupModal(name.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return;

    remark(folder_.string());
    bool accepted = drawListing();
    if (std::exchange(justOpened_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    accepted |=
        ImGui::InputTextWithHint("##name", "A name or a path", &name_,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ui.mark("file name");
    if (ImGui::IsItemEdited()) toReplace_.clear();
    if (ImGui::IsItemEdited() || ImGui::IsWindowAppearing()) nameProblem_.clear();
    if (!nameProblem_.empty()) remark(nameProblem_, theme::colours().error);

    if (size_ != nullptr) drawSize(ui);
    accepted |= button(ui, !saving_ ? "Open" : (toReplace_.empty() ? "Save" : "Replace"), "", em(6));
    ImGui::SameLine();
    if (button(ui, "Cancel", "", em(6)) || ImGui::IsKeyPressed(ImGuiKey_Escape)) action_ = nullptr;
    if (!toReplace_.empty()) {
        ImGui::SameLine();
        text(toReplace_.filename().string() + " is already there.", theme::colours().warning);
    }
    if (accepted && isOpen()) accept();
    if (!isOpen()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace gyro
