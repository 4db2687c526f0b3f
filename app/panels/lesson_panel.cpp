#include "app/panels/lesson_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

using Stage = LessonPlayer::Stage;

/// Wrapped text whose figures stand out. What has no space between stays on one line.
void drawPhrases(const std::vector<Phrase>& phrases, ImVec4 colour = theme::colours().text) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImVec2 pen;
    std::vector<Phrase> word;
    const auto flush = [&] {
        float needed = 0;
        for (const Phrase& piece : word) needed += ImGui::CalcTextSize(piece.text.c_str()).x;
        if (pen.x > 0 && pen.x + needed > width) pen = {0, pen.y + em(1.2F)};
        for (const Phrase& piece : std::exchange(word, {})) {
            ImGui::GetWindowDrawList()->AddText(
                corner + pen, ImGui::GetColorU32(piece.isFigure ? theme::colours().accent : colour),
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
            pen = letter == ' ' ? pen + ImVec2(em(0.25F), 0) : ImVec2(0, pen.y + em(1.6F));
            word.push_back({"", phrase.isFigure});
        }
    }
    flush();
    if (pen != ImVec2()) ImGui::Dummy({width, pen.y + em(1.2F)});
}

/// Each is a button until the answer is known.
void drawChoices(Ui& ui, LessonPlayer& player) {
    const LessonStep& step = player.step();
    const bool reveals = player.stage() == Stage::Explaining && step.answer && !player.hasDeparted();
    for (std::size_t i = 0; i < step.choices.size(); ++i) {
        const bool isPredicted = player.prediction() == i;
        if (reveals && i == step.answer)
            remark((isPredicted ? "Right: " : "The answer: ") + step.choices[i], theme::colours().axes[1]);
        if (reveals && i != step.answer && isPredicted) remark("Predicted: " + step.choices[i]);
        if (reveals || (player.hasDeparted() && !isPredicted)) continue;
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float width = ImGui::GetContentRegionAvail().x;
        const float wrap = std::max(em(2), width - em(2.6F));
        const std::string& words = step.choices[i];
        ImGui::PushStyleColor(
            ImGuiCol_Button, ImGui::GetStyleColorVec4(isPredicted ? ImGuiCol_ButtonActive : ImGuiCol_Button));
        if (ImGui::Button(fmt::format("##choice {}", i).c_str(),
                          {width, ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap).y + em(0.6F)}))
            player.predict(i);
        ImGui::PopStyleColor();
        ui.mark(fmt::format("choice {}", i + 1));
        ImDrawList& canvas = *ImGui::GetWindowDrawList();
        canvas.AddText(corner + ImVec2(em(0.7F), em(0.3F)), ImGui::GetColorU32(theme::colours().quiet),
                       std::to_string(i + 1).c_str());
        canvas.AddText(nullptr, 0, corner + ImVec2(em(2), em(0.3F)),
                       ImGui::GetColorU32(theme::colours().text), words.c_str(), nullptr, wrap);
    }
}

void drawStep(Ui& ui, LessonPlayer& player) {
    const LessonStep& step = player.step();
    {
        const FontScale larger(1.3F);
        remark(step.title, theme::colours().text);
    }
    const bool isAnswered = player.stage() == Stage::Explaining && !step.ask.empty();
    {
        const FontScale size(isAnswered ? 0.86F : 1);
        drawPhrases(player.setUp(), isAnswered ? theme::colours().quiet : theme::colours().text);
        drawPhrases(player.fillIn(step.ask), theme::colours().warning);
    }
    drawChoices(ui, player);
    if (player.stage() != Stage::Explaining) return;
    drawPhrases(player.explanation());
    if (player.hasDeparted() && button(ui, "Run as written")) return player.runAsWritten();
    for (const std::string& mistake : player.mistakes()) remark(mistake);
}

/// They stand under the text, so that they do not cover the picture.
void drawWarnings(const Snapshot& snapshot) {
    const FontScale smaller(0.86F);
    if (snapshot.warnings.empty()) return;
    remark(fmt::format("This run has {} about its accuracy. Point here to read.",
                       formatCount(std::ssize(snapshot.warnings), "warning")));
    tooltip(fmt::format("{}", fmt::join(snapshot.warnings, "\n\n")));
}

/// The control that the step points at. In a benchmark it chooses among what was measured.
void drawPointed(Lab& lab, const LessonStep& step) {
    const Form& form = lab.form;
    if (step.point.empty() || (step.exhibit == Exhibit::Bench && lab.hidesResults)) return;
    ImGui::Separator();
    ImGui::BeginGroup();
    form.ui.messages.attempt([&] {
        const Address address = Address::of(step.point);
        if (address.index && *address.index >= address.table->size(form.scene())) return;
        const Parameter parameter =
            step.point == "field.uniform" ? uniformStrength() : parameterFor(step.point, form.scene());
        if (step.exhibit != Exhibit::Bench) return usedControl(form, parameter);
        drawReplay(form.ui, parameter.label, gpuRowsOf(lab), step.labels, lab.chosenRow,
                   form.playback.backend() != Backend::Cuda);
    });
    ImGui::EndGroup();
    form.ui.mark("pointer");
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

LessonRequest drawLessonPanel(Lab& lab, LessonPlayer& player, bool& presents, Area area) {
    Ui& ui = lab.form.ui;
    beginPanel("lesson", area, ImGuiWindowFlags_NoScrollbar);
    const std::size_t index = player.index();
    ImGui::AlignTextToFramePadding();
    text(fmt::format("Step {} of {}", index + 1, player.lesson().steps.size()), theme::colours().quiet);
    tooltip(player.lesson().title);
    ImGui::SameLine();
    alignRight(em(12.6F));
    if (toggle(ui, "Present", presents, "Full screen and large type (F5).")) presents = !presents;
    ImGui::SameLine();
    LessonRequest request =
        button(ui, "Reload", "Read the lesson's file again.") ? LessonRequest::Reload : LessonRequest::None;
    ImGui::SameLine();
    if (button(ui, "Close")) request = LessonRequest::Close;

    const ImGuiID controlHeight = ImGui::GetID("control height");
    ImGui::BeginChild(
        fmt::format("step {} {}", index, static_cast<int>(player.stage())).c_str(),
        {0, -ImGui::GetFrameHeightWithSpacing() - ImGui::GetStateStorage()->GetFloat(controlHeight)});
    drawStep(ui, player);
    if (player.stage() == Stage::Explaining && player.step().exhibit == Exhibit::Scene)
        drawWarnings(lab.form.snapshot());
    ImGui::EndChild();
    const float top = ImGui::GetCursorPosY();
    drawPointed(lab, player.step());
    ImGui::GetStateStorage()->SetFloat(controlHeight, ImGui::GetCursorPosY() - top);
    if (drawStepButtons(ui, player)) request = LessonRequest::Close;
    ImGui::End();
    return request;
}

}  // namespace gyro
