#include "render/image.hpp"

#include <png.h>

#include <cmath>

#include "render/gl.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {

glm::ivec2 parseSize(std::string_view text) {
    constexpr double kLargest = 8192;
    const std::string lower = replaceAll(lowerCase(text), "×", "x");
    const std::vector<std::string_view> sides = split(lower, 'x');
    const auto side = [&](std::size_t index) {
        const double pixels = sides.size() == 2 ? parseNumber(sides[index]).value_or(0) : 0;
        if (pixels < 1 || pixels > kLargest || pixels != std::floor(pixels))
            throw InputError("{} is not WIDTHxHEIGHT with sides from 1 to {}, such as 1920x1080.",
                             inQuotes(text), kLargest);
        return static_cast<int>(pixels);
    };
    return {side(0), side(1)};
}

Image decodePng(std::string_view bytes) {
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_memory(&header, bytes.data(), bytes.size()) != 0) {
        header.format = PNG_FORMAT_RGB;
        Image image{{header.width, header.height},
                    std::vector<std::uint8_t>(std::size_t{3} * header.width * header.height)};
        if (png_image_finish_read(&header, nullptr, image.pixels.data(), -3 * image.size.x, nullptr) != 0)
            return image;
    }
    throw Error("the picture could not be decoded: {}", static_cast<const char*>(header.message));
}

Image readPixels(glm::ivec2 size, glm::ivec2 corner) {
    Image image{size, std::vector<std::uint8_t>(3 * static_cast<std::size_t>(size.x) *
                                                static_cast<std::size_t>(size.y))};
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(corner.x, corner.y, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
    gl::check("drawing");
    return image;
}

std::string encodePng(const Image& image) {
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    header.width = static_cast<png_uint_32>(image.size.x);
    header.height = static_cast<png_uint_32>(image.size.y);
    header.format = PNG_FORMAT_RGB;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
    std::string bytes(size, '\0');
    const int bottomUp = -3 * image.size.x;
    if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), bottomUp, nullptr) ==
        0) {
        throw Error("the picture could not be encoded: {}", static_cast<const char*>(header.message));
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace gyro
