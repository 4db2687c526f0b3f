#include "app/widgets/ui.hpp"

#include <cmath>

namespace gyro {

void Ui::mark(const std::string& name) {
    const Area area = landmarks[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    if (pointedAt.empty() || (name != pointedAt && name != pointedAt + " z")) return;
    landmarks["pointer"] = area;
    const float left = ImGui::GetWindowPos().x + 1;
    const float right = left + ImGui::GetWindowWidth() - 2;
    const float pulse = 0.75F + 0.25F * std::sin(4 * static_cast<float>(ImGui::GetTime()));
    ImDrawList& canvas = *ImGui::GetForegroundDrawList();
    if (ImGui::IsItemVisible() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        canvas.AddRect({left - em(0.4F), area.low.y - em(0.2F)}, {right + em(0.3F), area.high.y + em(0.2F)},
                       ImGui::GetColorU32(theme::faded(theme::kWarning, pulse)), em(0.3F), 0, em(0.12F));
    }
    if (framesToReveal > 0 && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
}

}  // namespace gyro
