#include "app/widgets/theme.hpp"

#include <implot.h>

#include <array>
#include <initializer_list>

#include "app/model/assets.hpp"

namespace gyro::theme {
namespace {

constexpr Palette kDark{{0.078F, 0.086F, 0.118F, 1},
                        {0.045F, 0.05F, 0.075F, 1},
                        {0.87F, 0.89F, 0.93F, 1},
                        {0.55F, 0.59F, 0.67F, 1},
                        {0.33F, 0.70F, 0.96F, 1},
                        {0.99F, 0.62F, 0.32F, 1},
                        {0.98F, 0.80F, 0.36F, 1},
                        {1.0F, 0.48F, 0.46F, 1},
                        {{{0.95F, 0.5F, 0.48F, 1}, {0.55F, 0.85F, 0.55F, 1}, {0.5F, 0.7F, 1, 1}}},
                        {{{0.105F, 0.117F, 0.16F, 1},
                          {0.14F, 0.157F, 0.21F, 1},
                          {0.18F, 0.205F, 0.28F, 1},
                          {0.23F, 0.29F, 0.41F, 1},
                          {0.22F, 0.42F, 0.62F, 1}}}};

constexpr Palette kLight{{0.94F, 0.945F, 0.96F, 1},
                         {1, 1, 1, 1},
                         {0.08F, 0.09F, 0.13F, 1},
                         {0.34F, 0.37F, 0.44F, 1},
                         {0.04F, 0.38F, 0.74F, 1},
                         {0.82F, 0.36F, 0.02F, 1},
                         {0.58F, 0.36F, 0, 1},
                         {0.76F, 0.1F, 0.1F, 1},
                         {{{0.8F, 0.15F, 0.15F, 1}, {0.08F, 0.5F, 0.14F, 1}, {0.12F, 0.32F, 0.85F, 1}}},
                         {{{0.985F, 0.985F, 0.995F, 1},
                           {0.87F, 0.885F, 0.915F, 1},
                           {0.81F, 0.835F, 0.88F, 1},
                           {0.73F, 0.79F, 0.89F, 1},
                           {0.58F, 0.75F, 0.94F, 1}}}};

Theme chosen = Theme::Dark;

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
    paint(colours().text, {ImGuiCol_Text});
    paint(colours().quiet, {ImGuiCol_TextDisabled});
    paint(colours().panel, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab});
    paint(colours().raised[0], {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    paint(colours().raised[1], {ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_Header});
    paint(colours().raised[2], {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_Border, ImGuiCol_Separator,
                                ImGuiCol_TabSelected, ImGuiCol_ScrollbarGrab, ImGuiCol_FrameBgActive});
    paint(colours().raised[3], {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    paint(colours().raised[4], {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(colours().accent,
          {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_TabSelectedOverline, ImGuiCol_PlotHistogram});
    paint(colours().text, {ImGuiCol_SliderGrabActive});
    paint({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg});
    paint({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});
    paint(faded(colours().text, 0.03F), {ImGuiCol_TableRowBgAlt});
}

void setPlots(ImPlotStyle& style, float scale) {
    style.PlotPadding = ImVec2(2, 4) * scale;
    style.LabelPadding = style.LegendPadding = style.LegendInnerPadding = ImVec2(4, 3) * scale;
    style.PlotMinSize = {0, 0};
    style.PlotBorderSize = 0;
    style.LineWeight = 1.6F * scale;
    style.MinorAlpha = 0.15F;
    style.MajorTickLen = style.MinorTickLen = {0, 0};
}

void setPlotColours(ImPlotStyle& style) {
    style.Colors[ImPlotCol_FrameBg] = style.Colors[ImPlotCol_LegendBorder] = {0, 0, 0, 0};
    style.Colors[ImPlotCol_PlotBg] = colours().plot;
    style.Colors[ImPlotCol_LegendBg] = faded(colours().plot, 0.7F);
    style.Colors[ImPlotCol_AxisText] = colours().quiet;
    style.Colors[ImPlotCol_AxisGrid] = faded(colours().text, 0.09F);
}

}  // namespace

Theme current() {
    return chosen;
}

const Palette& colours() {
    return chosen == Theme::Light ? kLight : kDark;
}

ImVec4 ofScene(glm::vec3 screenColour, float opacity) {
    const glm::vec3 shown = inTheme(screenColour, chosen);
    return {shown.r, shown.g, shown.b, opacity};
}

void use(Theme theme) {
    chosen = theme;
    setColours(ImGui::GetStyle());
    setPlotColours(ImPlot::GetStyle());
}

glm::vec3 orbitColour(std::size_t index) {
    constexpr std::array<glm::vec3, 4> kColours{
        {{0.55F, 1, 0.6F}, {1, 0.6F, 0.85F}, {1, 0.92F, 0.35F}, {0.45F, 0.95F, 1}}};
    return kColours[index % kColours.size()];
}

void apply(float scale) {
    setFont();
    setSizes(ImGui::GetStyle(), scale);
    setPlots(ImPlot::GetStyle(), scale);
    use(chosen);
}

}  // namespace gyro::theme
