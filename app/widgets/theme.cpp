#include "app/widgets/theme.hpp"

#include <implot.h>

#include <array>
#include <initializer_list>

#include "app/model/assets.hpp"

namespace gyro::theme {
namespace {

void setFont() {
    const std::string_view font = asset("font.ttf");
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                               15, &config);
}

void setSizes(ImGuiStyle& style, float scale) {
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {7, 6};
    style.CellPadding = {3, 1};
    style.SeparatorTextPadding = {0, 5};
    style.SeparatorTextBorderSize = 1;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 9;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = style.ChildRounding =
        4;
    style.ScaleAllSizes(scale);
    style.FontScaleDpi = scale;
}

void setColours(ImGuiStyle& style) {
    const auto paint = [&](ImVec4 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = colour;
    };
    paint(kText, {ImGuiCol_Text});
    paint(kQuiet, {ImGuiCol_TextDisabled});
    paint(kPanel, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab});
    paint({0.105F, 0.117F, 0.16F, 1}, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    paint({0.14F, 0.157F, 0.21F, 1},
          {ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_Header});
    paint({0.18F, 0.205F, 0.28F, 1},
          {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_Border, ImGuiCol_Separator,
           ImGuiCol_TabSelected, ImGuiCol_ScrollbarGrab, ImGuiCol_FrameBgActive});
    paint({0.23F, 0.29F, 0.41F, 1}, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    paint({0.22F, 0.42F, 0.62F, 1}, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(kAccent,
          {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_TabSelectedOverline, ImGuiCol_PlotHistogram});
    paint(kText, {ImGuiCol_SliderGrabActive});
    paint({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg});
    paint({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});
    paint({1, 1, 1, 0.025F}, {ImGuiCol_TableRowBgAlt});
}

void setPlots(ImPlotStyle& style, float scale) {
    style.PlotPadding = ImVec2(2, 4) * scale;
    style.LabelPadding = style.LegendPadding = style.LegendInnerPadding = ImVec2(4, 3) * scale;
    style.PlotMinSize = {0, 0};
    style.PlotBorderSize = 0;
    style.LineWeight = 1.6F * scale;
    style.MinorAlpha = 0.15F;
    style.MajorTickLen = style.MinorTickLen = {0, 0};
    style.Colors[ImPlotCol_FrameBg] = style.Colors[ImPlotCol_LegendBorder] = {0, 0, 0, 0};
    style.Colors[ImPlotCol_PlotBg] = {0.045F, 0.05F, 0.075F, 1};
    style.Colors[ImPlotCol_LegendBg] = {0.045F, 0.05F, 0.075F, 0.7F};
    style.Colors[ImPlotCol_AxisText] = kQuiet;
    style.Colors[ImPlotCol_AxisGrid] = {1, 1, 1, 0.08F};
}

}  // namespace

ImVec4 orbitColour(std::size_t index) {
    constexpr std::array<ImVec4, 4> kColours{
        {{0.55F, 1.0F, 0.6F, 1}, {1, 1, 1, 1}, {1.0F, 0.92F, 0.35F, 1}, {0.45F, 0.95F, 1.0F, 1}}};
    return kColours[index % kColours.size()];
}

void apply(float scale) {
    setFont();
    setSizes(ImGui::GetStyle(), scale);
    setColours(ImGui::GetStyle());
    setPlots(ImPlot::GetStyle(), scale);
}

}  // namespace gyro::theme
