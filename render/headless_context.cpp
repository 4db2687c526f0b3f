#include "render/headless_context.hpp"

#include "render/gl.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"

namespace gyro {
namespace {

/// EGL is loaded on demand, so that commands that draw nothing run where it is missing.
void* eglSymbol(const char* name) {
    static const auto lookUp = [] {
        decltype(eglGetProcAddress)* function = nullptr;
        platform::bindSymbol(function, platform::openLibrary({"libEGL.so.1"}), "eglGetProcAddress");
        return function;
    }();
    return lookUp != nullptr ? reinterpret_cast<void*>(lookUp(name)) : nullptr;
}

template <typename Pointer>
Pointer egl(const char* name) {
    void* function = eglSymbol(name);
    if (function == nullptr) {
        throw Error(
            "drawing with no display needs EGL, and {} was not found. Install a graphics driver; on Debian "
            "or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri",
            name);
    }
    return reinterpret_cast<Pointer>(function);
}

std::vector<EGLDisplay> candidateDisplays() {
    const auto displayOf = egl<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    egl<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count);
    std::vector<EGLDisplay> displays(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < displays.size(); ++i)
        displays[i] = displayOf(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
    displays.push_back(displayOf(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return displays;
}

bool makeContextCurrent(EGLDisplay display) {
    constexpr std::array<EGLint, 7> kWanted{EGL_CONTEXT_MAJOR_VERSION,
                                            4,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
    if (egl<PFNEGLINITIALIZEPROC>("eglInitialize")(display, nullptr, nullptr) == EGL_FALSE) return false;
    egl<PFNEGLBINDAPIPROC>("eglBindAPI")(EGL_OPENGL_API);
    EGLContext context =
        egl<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display, nullptr, nullptr, kWanted.data());
    return context != nullptr &&
           egl<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, nullptr, nullptr, context) == EGL_TRUE;
}

/// Its context goes with it.
void closeDisplay(EGLDisplay display) {
    egl<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, nullptr, nullptr, nullptr);
    egl<PFNEGLTERMINATEPROC>("eglTerminate")(display);
}

}  // namespace

HeadlessContext::HeadlessContext() : display_(nullptr, closeDisplay) {
    for (EGLDisplay display : candidateDisplays()) {
        display_.reset(display);
        if (display != nullptr && makeContextCurrent(display)) {
            gl::load(eglSymbol);
            return;
        }
    }
    throw gl::TooOld(
        "no EGL device offers OpenGL 4.3. Install a graphics driver; on Debian or Ubuntu: "
        "sudo apt-get install libegl-mesa0 libgl1-mesa-dri");
}

}  // namespace gyro
