#pragma once

#include <memory>

namespace gyro {

/// A current OpenGL context with no window and no display, through EGL. It takes the first device that works,
/// which is a GPU where there is one.
class HeadlessContext {
public:
    HeadlessContext();

private:
    std::unique_ptr<void, void (*)(void*)> display_;
};

}  // namespace gyro
