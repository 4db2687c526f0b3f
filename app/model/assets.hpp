#pragma once

#include "sim/base/embedded.hpp"

namespace gyro {

/// The lessons, the pictures, the recorded benchmarks and the font.
EmbeddedFiles assetFiles();

inline std::string_view asset(std::string_view name) {
    return contentOf(assetFiles(), name);
}

}  // namespace gyro
