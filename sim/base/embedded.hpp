#pragma once

#include <span>
#include <string_view>

namespace gyro {

/// A file that the build put inside the program (see cmake/Embed.cmake).
struct EmbeddedFile {
    std::string_view name, content;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

/// The content of the file called `name`, such as "shaders/splat.comp"; empty if there is none.
inline std::string_view contentOf(EmbeddedFiles files, std::string_view name) {
    for (const EmbeddedFile& file : files) {
        if (file.name == name) return file.content;
    }
    return {};
}

/// The physics library's own: the presets, and the source that kernels are compiled from at run time.
EmbeddedFiles simFiles();

}  // namespace gyro
