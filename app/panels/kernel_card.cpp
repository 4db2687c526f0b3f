#include "app/panels/lab.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

constexpr float kTypeSize = 0.9F, kLineHeight = 1.18F;

void drawCode(const std::string& code, Area area) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(area.low, area.high, ImGui::GetColorU32(theme::colours().plot), em(0.4F));
    canvas.PushClipRect(area.low, area.high, true);
    ImVec2 pen = area.low + ImVec2(em(0.7F), em(0.45F));
    for (const std::string_view line : splitLines(code)) {
        const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
        const std::size_t comment = std::clamp(line.find("//"), indent, line.size());
        const std::string statement(line.substr(indent, comment - indent));
        const ImVec2 start = pen + ImVec2(em(0.5F) * static_cast<float>(indent), 0);
        canvas.AddText(start, ImGui::GetColorU32(theme::colours().text), statement.c_str());
        canvas.AddText(start + ImVec2(ImGui::CalcTextSize(statement.c_str()).x, 0),
                       ImGui::GetColorU32(theme::colours().axes[1]),
                       std::string(line.substr(comment)).c_str());
        pen.y += em(kLineHeight);
    }
    canvas.PopClipRect();
}

/// From the memory that is largest and furthest away, down to the threads.
void drawMemories(const LessonStep& step, Area area) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float gap = em(0.55F);
    const float height = (area.size().y + gap) / static_cast<float>(step.memory.size()) - gap;
    ImVec2 low = area.low;
    for (const auto& [memory, content] : step.memory) {
        const ImVec2 high(area.high.x, low.y + height);
        const ImVec4 colour = memory.isOnChip ? theme::colours().accent : theme::colours().second;
        canvas.AddRectFilled(low, high, ImGui::GetColorU32(theme::faded(colour, 0.14F)), em(0.3F));
        canvas.AddRect(low, high, ImGui::GetColorU32(theme::faded(colour, 0.6F)), em(0.3F));
        const ImVec2 pen = low + ImVec2(em(0.5F), (height - em(2.1F)) / 2);
        canvas.PushClipRect(low, high, true);
        canvas.AddText(pen, ImGui::GetColorU32(colour), memory.title);
        canvas.AddText(pen + ImVec2(0, em(1.05F)), ImGui::GetColorU32(theme::colours().text),
                       content.c_str());
        canvas.PopClipRect();
        const ImVec2 tip((low.x + high.x) / 2, low.y - em(0.06F));
        if (low.y > area.low.y)
            canvas.AddTriangleFilled(tip, tip - ImVec2(em(0.45F), 0.8F * gap),
                                     tip + ImVec2(em(0.45F), -0.8F * gap),
                                     ImGui::GetColorU32(theme::colours().quiet));
        low.y = high.y + gap;
    }
}

}  // namespace

float kernelCardHeight(const LessonStep& step) {
    if (step.code.empty() && step.memory.empty()) return 0;
    const float code = kLineHeight * static_cast<float>(splitLines(step.code).size()) + 0.8F;
    return std::round(
        em(kTypeSize * (std::max(code, 2.95F * static_cast<float>(step.memory.size()) - 0.55F) + 2)));
}

void drawKernelCard(const LessonStep& step, Area area) {
    beginPanel("kernel", area, ImGuiWindowFlags_NoScrollbar);
    {
        const FontScale smaller(kTypeSize);
        const Area inside{area.low + ImVec2(em(0.9F), em(1.7F)), area.high - ImVec2(em(0.9F), em(0.3F))};
        const float middle =
            inside.high.x - (step.memory.empty() ? 0 : std::min(0.4F * inside.size().x, em(24)));
        const auto heading = [&](float x, const char* words) {
            ImGui::GetWindowDrawList()->AddText({x, area.low.y + em(0.4F)},
                                                ImGui::GetColorU32(theme::colours().quiet), words);
        };
        if (!step.code.empty()) {
            heading(inside.low.x, "The kernel, in outline");
            drawCode(step.code, {inside.low, {middle - em(0.7F), inside.high.y}});
        }
        if (!step.memory.empty()) {
            heading(middle, "Where the data lives");
            drawMemories(step, {{middle, inside.low.y}, inside.high});
        }
    }
    ImGui::End();
}

}  // namespace gyro
