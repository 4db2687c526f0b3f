#pragma once

#include <span>
#include <string_view>

namespace gyro {

/// A file that the build put inside the program (see cmake/Embed.cmake).
struct EmbeddedFile {
    std::string_view name, content;
};

std::span<const EmbeddedFile> embeddedFiles();

/// The content of the file called `name`, such as "shaders/splat.comp"; empty if there is none.
inline std::string_view embedded(std::string_view name) {
    for (const EmbeddedFile& file : embeddedFiles()) {
        if (file.name == name) return file.content;
    }
    return {};
}

}  // namespace gyro
