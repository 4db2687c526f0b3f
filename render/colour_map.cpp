#include "render/colour_map.hpp"

#include <glm/glm.hpp>

#include <array>

#include "render/gl.hpp"

namespace gyro {
namespace {

/// Lightness, chroma and hue in degrees, in Ottosson's Oklab space (2020), at five even places.
using Stops = std::array<glm::vec3, 5>;

constexpr Stops kEnergy{
    {{0.55F, 0.20F, 15}, {0.68F, 0.18F, 50}, {0.80F, 0.15F, 85}, {0.88F, 0.10F, 150}, {0.93F, 0.06F, 230}}};
constexpr Stops kPitch{{{0.86F, 0.17F, 445},
                        {0.74F, 0.18F, 400},
                        {0.66F, 0.17F, 325},
                        {0.70F, 0.15F, 255},
                        {0.86F, 0.14F, 190}}};
constexpr Stops kField{{{0.72F, 0.13F, 210},
                        {0.58F, 0.20F, 266},
                        {0.62F, 0.23F, 325},
                        {0.74F, 0.18F, 390},
                        {0.90F, 0.15F, 452}}};

constexpr Stops kRising{{{0.17F, 0.04F, 270},
                         {0.38F, 0.16F, 290},
                         {0.58F, 0.20F, 350},
                         {0.77F, 0.16F, 415},
                         {0.96F, 0.11F, 465}}};
constexpr Stops kBelowZero{{{0.17F, 0.01F, 270},
                            {0.38F, 0.12F, 265},
                            {0.57F, 0.15F, 250},
                            {0.75F, 0.13F, 230},
                            {0.93F, 0.06F, 205}}};
constexpr Stops kAboveZero{
    {{0.17F, 0.01F, 10}, {0.38F, 0.12F, 20}, {0.57F, 0.17F, 38}, {0.75F, 0.15F, 62}, {0.93F, 0.09F, 92}}};

glm::vec3 linearFromOklab(float lightness, float a, float b) {
    const glm::vec3 root(lightness + 0.3963378F * a + 0.2158038F * b,
                         lightness - 0.1055613F * a - 0.0638542F * b,
                         lightness - 0.0894842F * a - 1.2914855F * b);
    const glm::vec3 cones = root * root * root;
    return {glm::dot(cones, {4.0767417F, -3.3077116F, 0.2309699F}),
            glm::dot(cones, {-1.2684380F, 2.6097574F, -0.3413194F}),
            glm::dot(cones, {-0.0041961F, -0.7034186F, 1.7076147F})};
}

glm::vec3 colourOn(const Stops& stops, float place) {
    const float scaled = glm::clamp(place, 0.0F, 1.0F) * 4;
    const auto below = static_cast<std::size_t>(glm::min(scaled, 3.0F));
    const glm::vec3 stop = glm::mix(stops[below], stops[below + 1], scaled - static_cast<float>(below));
    const float hue = glm::radians(stop.z);
    return glm::clamp(linearFromOklab(stop.x, stop.y * glm::cos(hue), stop.y * glm::sin(hue)), 0.0F, 1.0F);
}

}  // namespace

glm::vec3 inTheme(glm::vec3 screenColour, Theme theme) {
    const float peak = std::max({screenColour.r, screenColour.g, screenColour.b, 1e-6F});
    return theme == Theme::Light ? glm::pow(screenColour / peak, glm::vec3(2.4F)) * 0.66F : screenColour;
}

glm::vec3 colourAt(Colouring colouring, float place) {
    return colourOn(
        colouring == Colouring::Energy ? kEnergy : (colouring == Colouring::Pitch ? kPitch : kField), place);
}

glm::vec3 flowColourAt(bool hasSign, float place) {
    if (!hasSign) return colourOn(kRising, place);
    return colourOn(place < 0.5F ? kBelowZero : kAboveZero, glm::abs(2 * place - 1));
}

void uploadFlowColours() {
    std::array<glm::vec3, 512> colours{};
    for (std::size_t i = 0; i < colours.size(); ++i)
        colours[i] = glm::sqrt(flowColourAt(i >= 256, static_cast<float>(i % 256) / 255));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 2, 0, GL_RGB, GL_FLOAT, colours.data());
    gl::filterAndClamp(GL_TEXTURE_2D);
}

}  // namespace gyro
