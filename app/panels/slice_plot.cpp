#include <algorithm>
#include <array>
#include <numeric>

#include "app/panels/mode_plots.hpp"
#include "app/widgets/legend.hpp"
#include "app/widgets/plotting.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/units.hpp"

namespace gyro {

void SlicePlot::request(Playback& playback, SliceRequest wanted) {
    if (std::exchange(requested_, wanted) != wanted) playback.send(wanted);
}

void SlicePlot::upload(const FieldSlice& slice) {
    const auto [min, max] = std::ranges::minmax(slice.strengths);
    const double mean = std::reduce(slice.strengths.begin(), slice.strengths.end()) /
                        static_cast<double>(slice.strengths.size());
    range_ = {min, std::max(max, min * 1.01), min > 0 && max > 10 * mean};
    std::vector<ImU32> pixels;
    for (const double strength : slice.strengths) {
        const float place = max > 0 ? static_cast<float>(range_.placeOf(strength)) : 0;
        pixels.push_back(screenColourAt(Colouring::Field, place));
    }
    gl::bindTexture(0, GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, FieldSlice::kSide, FieldSlice::kSide, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void SlicePlot::draw(Ui& ui, Playback& playback) {
    const Snapshot& snapshot = playback.snapshot();
    const double longest = snapshot.modes->statistics.longest;
    const double cloud = std::exp2(std::round(std::log2(snapshot.picture.encoding.unit)));
    request(playback, {normalAxis_, longest > 0 ? longest / 2 : 2 * cloud});
    if (snapshot.slice && snapshot.slice != slice_) upload(*(slice_ = snapshot.slice));
    if (!slice_) return;

    const float side = std::min(ImGui::GetContentRegionAvail().y, ImGui::GetContentRegionAvail().x - em(10));
    ImGui::Image(static_cast<ImTextureID>(static_cast<GLuint>(texture_)), {side, side}, {0, 1}, {1, 0});
    ui.mark("slice");
    ImGui::SameLine();
    ImGui::BeginGroup();
    constexpr std::array kPlanes{"y-z", "x-z", "x-y"};
    for (int axis = 2; axis >= 0; --axis) {
        if (toggle(ui, kPlanes.at(static_cast<std::size_t>(axis)), axis == normalAxis_,
                   "The plane, through the source's centre."))
            normalAxis_ = axis;
        if (axis > 0) ImGui::SameLine(0, em(0.2F));
    }
    text(formatQuantity(2 * slice_->halfWidth, Unit::Metre) + " across", theme::colours().quiet);
    ImGui::SameLine();
    exportButton(ui, "slice", [&] {
        std::string csv = "across,up,b\n";
        const auto place = [&](std::size_t i) {
            return slice_->halfWidth * ((2 * static_cast<double>(i) + 1) / FieldSlice::kSide - 1);
        };
        for (std::size_t i = 0; i < slice_->strengths.size(); ++i)
            csv += csvRow({place(i % FieldSlice::kSide), place(i / FieldSlice::kSide), slice_->strengths[i]});
        return csv;
    });
    for (const float place : {1.0F, 0.75F, 0.5F, 0.25F, 0.0F}) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(em(1), em(1)),
                                                  screenColourAt(Colouring::Field, place), em(0.15F));
        ImGui::Dummy({em(1), em(1)});
        ImGui::SameLine();
        text(formatQuantity(range_.valueAt(place), Unit::Tesla));
    }
    ImGui::EndGroup();
}

}  // namespace gyro
