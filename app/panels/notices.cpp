#include "app/panels/notices.hpp"

#include <fmt/format.h>

#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr double kNewsSeconds = 6;

/// Stacks cards down from the top of the scene.
class Cards {
public:
    explicit Cards(Area scene)
        : place_(scene.center().x, scene.low.y + em(0.6F)),
          width_(std::min(scene.size().x - em(1.2F), em(42))) {}

    /// `buttons` draws what goes on the right, in `buttonRoom`.
    void add(const std::string& words, ImVec4 colour, float buttonRoom = 0,
             const std::function<void()>& buttons = {}) {
        ImGui::SetNextWindowPos(place_, ImGuiCond_Always, {0.5F, 0});
        ImGui::SetNextWindowBgAlpha(0.88F);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.8F), em(0.4F)});
        ImGui::Begin(fmt::format("card {}", count_++).c_str(), nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                         ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::PopStyleVar(2);
        ImGui::PushTextWrapPos(std::max(em(8), width_ - buttonRoom - em(1.2F)));
        ImGui::AlignTextToFramePadding();
        text(words, colour);
        ImGui::PopTextWrapPos();
        if (buttons) {
            ImGui::SameLine();
            buttons();
        }
        place_.y += ImGui::GetWindowHeight() + em(0.4F);
        ImGui::End();
    }

private:
    ImVec2 place_;
    float width_;
    int count_ = 0;
};

void offerUnsavedScene(const Form& form, Recovery& recovery, Cards& cards) {
    if (recovery.offered().empty()) return;
    const auto others = static_cast<std::int64_t>(recovery.offers()) - 1;
    const std::string words =
        fmt::format("An earlier window left {} with unsaved edits{}.", recovery.offered(),
                    others > 0 ? ", and " + formatCount(others, "other scene") : "");
    cards.add(words, theme::colours().text, others > 0 ? em(16) : em(10), [&] {
        if (button(form.ui, "Restore"))
            form.ui.messages.attempt([&] { form.editor.openAsItIs(recovery.accept()); });
        ImGui::SameLine();
        if (button(form.ui, "Discard")) recovery.decline();
        if (others == 0) return;
        ImGui::SameLine();
        if (!button(form.ui, "Discard all")) return;
        while (recovery.offers() > 0) recovery.decline();
    });
}

void showMessage(Ui& ui, Cards& cards, bool& wantsCpu) {
    const std::optional<Message>& message = ui.messages.current();
    if (message && !message->isError && message->age.seconds() > kNewsSeconds) ui.messages.dismiss();
    if (!message) return;
    const auto buttons = [&] {
        if (message->offersCpu) {
            wantsCpu = button(ui, "Go on with the CPU",
                              "The scene and its edits are kept, and the run starts again.");
            ImGui::SameLine();
        }
        if (button(ui, "OK")) ui.messages.dismiss();
    };
    cards.add(std::string(message->text), message->isError ? theme::colours().error : theme::colours().text,
              message->offersCpu ? em(13) : em(3), buttons);
}

}  // namespace

void Notices::draw(Area scene, bool onlyMessages, bool withoutOffers) {
    Cards cards(scene);
    if (const std::optional<Progress> progress = playback_.progress()) {
        cards.add(progress->task, theme::colours().text, em(17), [&] {
            ImGui::ProgressBar(static_cast<float>(progress->done), {em(12), 0});
            ImGui::SameLine();
            if (button(form_.ui, "Cancel")) playback_.cancel();
        });
    }
    if (!withoutOffers) offerUnsavedScene(form_, recovery_, cards);
    if (const std::optional<double> seconds = capture_.videoSeconds()) {
        cards.add(fmt::format("Recording, {:.0f} s", *seconds), theme::colours().error, em(9), [&] {
            if (button(form_.ui, "Stop recording", "F9")) capture_.stopVideo();
        });
    }
    showMessage(form_.ui, cards, wantsCpu_);
    if (onlyMessages) return;
    for (const std::string& warning : playback_.snapshot().warnings) {
        if (hiddenWarnings_.contains(warning)) continue;
        cards.add("Warning: " + warning, theme::colours().warning, em(9), [&] {
            if (button(form_.ui, "Hide")) hiddenWarnings_.insert(warning);
        });
    }
    if (const std::string& problem = playback_.snapshot().kernel.problem; !problem.empty())
        cards.add(problem, theme::colours().error);
}

}  // namespace gyro
