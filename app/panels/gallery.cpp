#include "app/panels/gallery.hpp"

#include <numeric>

#include "app/model/assets.hpp"
#include "app/widgets/widgets.hpp"
#include "render/image.hpp"
#include "sim/scene/presets.hpp"

namespace gyro {

namespace {

/// Their numbers, with the topics from the simplest on.
std::vector<std::size_t> presetsByTopic() {
    constexpr auto kTopics = std::to_array<std::string_view>(
        {"Orbits and traps", "Instruments", "Space plasmas", "Light from matter", "Fluids"});
    std::vector<std::size_t> order(presets().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
        return std::pair(std::ranges::find(kTopics, presets()[i].topic), presets()[i].topic);
    });
    return order;
}

}  // namespace

void Gallery::loadPictures() {
    for (const Preset& preset : presets()) {
        const std::string_view png = asset("assets/gallery/" + preset.name + ".png");
        const Image image = png.empty() ? Image{{1, 1}, {7, 8, 13}} : decodePng(png);
        gl::bindTexture(0, GL_TEXTURE_2D, pictures_.emplace_back());
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, image.size.x, image.size.y, 0, GL_RGB, GL_UNSIGNED_BYTE,
                     image.pixels.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
}

std::optional<std::string> Gallery::draw(Ui& ui) {
    constexpr const char* kTitle = "Presets";
    if (std::exchange(isDue_, false)) ImGui::OpenPopup(kTitle);
    const ImVec2 room = ImGui::GetMainViewport()->Size;
    ImGui::SetNextWindowPos(room * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(0.96F * room.x, em(76)), std::min(0.96F * room.y, em(54))});
    bool stays = true;
    if (!ImGui::BeginPopupModal(kTitle, &stays, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return std::nullopt;
    std::optional<std::string> chosen;
    if (pictures_.empty()) loadPictures();

    const Preset* hovered = nullptr;
    ImGui::BeginChild("pictures", {0, -em(2.4F)});
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const auto columns =
        static_cast<std::size_t>(std::clamp(ImGui::GetContentRegionAvail().x / em(9.5F), 1.0F, 7.0F));
    const float width =
        std::max(1.0F, (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap);
    std::string_view topic;
    for (std::size_t column = 0; const std::size_t i : presetsByTopic()) {
        const Preset& preset = presets()[i];
        if (std::exchange(topic, preset.topic) != preset.topic) {
            ImGui::SeparatorText(std::string(topic).c_str());
            column = 0;
        }
        if (column++ % columns != 0) ImGui::SameLine();
        if (ImGui::InvisibleButton(preset.name.c_str(), {width, width * 9 / 16 + em(1.4F)})) {
            chosen = preset.name;
            stays = false;
        }
        ui.mark("gallery " + preset.name);
        if (ImGui::IsItemHovered()) hovered = &preset;
        const Area picture{ImGui::GetItemRectMin(), ImGui::GetItemRectMax() - ImVec2(0, em(1.4F))};
        const ImU32 colour =
            ImGui::GetColorU32(hovered == &preset ? theme::colours().accent : theme::colours().text);
        ImDrawList& canvas = *ImGui::GetWindowDrawList();
        canvas.AddImageRounded(static_cast<ImTextureID>(static_cast<GLuint>(pictures_[i])), picture.low,
                               picture.high, {0, 1}, {1, 0}, IM_COL32_WHITE, em(0.3F));
        if (hovered == &preset) canvas.AddRect(picture.low, picture.high, colour, em(0.3F), 0, em(0.12F));
        canvas.AddText({picture.low.x + em(0.1F), picture.high.y + em(0.15F)}, colour, preset.name.c_str());
    }
    ImGui::EndChild();
    remark(hovered != nullptr ? std::string(hovered->summary) : "Click a picture to open its scene.",
           hovered != nullptr ? theme::colours().text : theme::colours().quiet);
    if (!stays || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

}  // namespace gyro
