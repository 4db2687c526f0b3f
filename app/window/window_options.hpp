#pragma once

#include <glm/vec2.hpp>

#include "app/model/session.hpp"
#include "render/colour_map.hpp"

namespace gyro {

struct WindowOptions : SessionOptions {
    std::optional<glm::ivec2> size;
    int threads = 0;         ///< Of the CPU back end; 0 takes every core.
    bool remembers = false;  ///< Whether the window keeps settings and unsaved scenes.
    bool interop = true;
    std::string lesson;
    bool presents = false;
    std::optional<Theme> theme;
};

}  // namespace gyro
