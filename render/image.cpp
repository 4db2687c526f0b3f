#include "render/image.hpp"

#include <png.h>

#include "render/gl.hpp"
#include "sim/core/error.hpp"

namespace gyro {

Image readPixels(glm::ivec2 size) {
    Image image{size, std::vector<std::uint8_t>(3 * static_cast<std::size_t>(size.x) *
                                                static_cast<std::size_t>(size.y))};
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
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
