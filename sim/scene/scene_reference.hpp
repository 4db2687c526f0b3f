#pragma once

#include <string>

namespace gyro {

/// The tables of keys at the end of docs/scenes.md.
std::string sceneReference();

}  // namespace gyro
