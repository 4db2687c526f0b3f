#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace gyro {

/// Rows of RGB bytes, from the bottom.
struct Image {
    glm::ivec2 size{0};
    std::vector<std::uint8_t> pixels;
};

/// Reads "1920x1080".
glm::ivec2 parseSize(std::string_view text);

/// Reads the bound framebuffer.
Image readPixels(glm::ivec2 size, glm::ivec2 corner = {0, 0});

std::string encodePng(const Image& image);
Image decodePng(std::string_view bytes);

}  // namespace gyro
