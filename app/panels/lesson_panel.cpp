#include "app/panels/lesson_panel.hpp"

#include <fmt/format.h>

#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

using Stage = LessonPlayer::Stage;

/// Wrapped text whose figures stand out. What has no space between stays on one line.
void drawPhrases(const std::vector<Phrase>& phrases, ImVec4 colour = theme::kText) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImVec2 pen;
    std::vector<Phrase> word;
    const auto flush = [&] {
        float needed = 0;
        for (const Phrase& piece : word) needed += ImGui::CalcTextSize(piece.text.c_str()).x;
        if (pen.x > 0 && pen.x + needed > width) pen = {0, pen.y + em(1.25F)};
        for (const Phrase& piece : std::exchange(word, {})) {
            ImGui::GetWindowDrawList()->AddText(corner + pen,
                                                ImGui::GetColorU32(piece.isFigure ? theme::kAccent : colour),
                                                piece.text.c_str());
            pen.x += ImGui::CalcTextSize(piece.text.c_str()).x;
        }
    };
    for (const Phrase& phrase : phrases) {
        word.push_back({"", phrase.isFigure});
        for (const char letter : phrase.text) {
            if (letter != '\n' && (letter != ' ' || (phrase.isFigure && phrase.text.size() < 14))) {
                word.back().text.push_back(letter);
                continue;
            }
            flush();
            pen = letter == ' ' ? pen + ImVec2(em(0.25F), 0) : ImVec2(0, pen.y + em(1.8F));
            word.push_back({"", phrase.isFigure});
        }
    }
    flush();
    if (pen != ImVec2()) ImGui::Dummy({width, pen.y + em(1.4F)});
}

void drawChoices(Ui& ui, LessonPlayer& player) {
    const LessonStep& step = player.step();
    const bool reveals = player.stage() == Stage::Explaining && step.answer;
    for (std::size_t i = 0; i < step.choices.size(); ++i) {
        const bool isPredicted = player.prediction() == i;
        if (reveals && !isPredicted && i != step.answer) continue;
        const char* verdict =
            !reveals ? "" : (i != step.answer ? "Predicted: " : (isPredicted ? "Right: " : "The answer: "));
        const std::string words =
            reveals ? verdict + step.choices[i] : fmt::format("{}   {}", i + 1, step.choices[i]);
        const ImVec2 start = ImGui::GetCursorPos();
        const float height =
            ImGui::CalcTextSize(words.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
        if (ImGui::Selectable(fmt::format("##choice {}", i).c_str(), isPredicted && !reveals, 0, {0, height}))
            player.predict(i);
        ui.mark(fmt::format("choice {}", i + 1));
        ImGui::SetCursorPos(start);
        remark(words, !reveals ? theme::kText : (i == step.answer ? theme::kAxes[1] : theme::kQuiet));
    }
    ImGui::Spacing();
}

void drawStep(Ui& ui, LessonPlayer& player) {
    const LessonStep& step = player.step();
    ImGui::PushFont(nullptr, 1.3F * ImGui::GetStyle().FontSizeBase);
    remark(step.title, theme::kText);
    ImGui::PopFont();
    const bool isAnswered = player.stage() == Stage::Explaining && !step.ask.empty();
    if (!isAnswered) drawPhrases(player.fillIn(step.say));
    drawPhrases(player.fillIn(step.ask), theme::kWarning);
    drawChoices(ui, player);
    if (player.stage() != Stage::Explaining) return;
    drawPhrases(player.explanation());
    for (const std::string& mistake : player.mistakes()) remark(mistake);
}

/// Tells whether the user has finished the lesson.
bool drawStepButtons(Ui& ui, LessonPlayer& player) {
    if (button(ui, "Back", "Left arrow", em(4.5F))) player.back();
    ImGui::SameLine();
    const LessonStep& step = player.step();
    if (player.stage() == Stage::Running) {
        ImGui::ProgressBar(static_cast<float>(step.bench ? -ImGui::GetTime() : player.progress()),
                           {-FLT_MIN, 0}, step.bench ? "Measuring" : nullptr);
        return false;
    }
    const char* action = step.runs || step.bench ? "Run" : "Answer";
    const char* label = player.stage() == Stage::Asking ? action : (player.isAtEnd() ? "Finish" : "Next");
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive));
    const bool pressed = button(ui, label, "Right arrow", -FLT_MIN);
    ImGui::PopStyleColor();
    if (pressed && player.isAtEnd()) return true;
    if (pressed) player.forward();
    return false;
}

}  // namespace

void handleLessonKeys(const Ui& ui, LessonPlayer& player) {
    if (ImGui::GetIO().WantTextInput || ui.filePrompt.isOpen()) return;
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
    if (pressed(ImGuiKey_RightArrow) || pressed(ImGuiKey_PageDown)) player.forward();
    if (pressed(ImGuiKey_LeftArrow) || pressed(ImGuiKey_PageUp)) player.back();
    for (int choice = 0; choice < 9; ++choice) {
        if (pressed(static_cast<ImGuiKey>(ImGuiKey_1 + choice)))
            player.predict(static_cast<std::size_t>(choice));
    }
}

LessonRequest drawLessonPanel(Ui& ui, LessonPlayer& player, bool& presents, Area area) {
    beginPanel("lesson", area, ImGuiWindowFlags_NoScrollbar);
    const std::size_t index = player.index();
    ImGui::AlignTextToFramePadding();
    text(fmt::format("Step {} of {}", index + 1, player.lesson().steps.size()), theme::kQuiet);
    tooltip(player.lesson().title);
    ImGui::SameLine();
    alignRight(em(12.6F));
    if (toggle(ui, "Present", presents, "Full screen and large type (F5).")) presents = !presents;
    ImGui::SameLine();
    LessonRequest request =
        button(ui, "Reload", "Read the lesson's file again.") ? LessonRequest::Reload : LessonRequest::None;
    ImGui::SameLine();
    if (button(ui, "Close")) request = LessonRequest::Close;

    ImGui::BeginChild(fmt::format("step {} {}", index, static_cast<int>(player.stage())).c_str(),
                      {0, -ImGui::GetFrameHeightWithSpacing()});
    drawStep(ui, player);
    ImGui::EndChild();
    if (drawStepButtons(ui, player)) request = LessonRequest::Close;
    ImGui::End();
    return request;
}

}  // namespace gyro
