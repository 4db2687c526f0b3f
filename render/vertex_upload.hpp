#pragma once

#include <memory>
#include <string>

#include "render/gl.hpp"
#include "sim/live/picture.hpp"

namespace gyro {

/// Brings a picture's vertices from the simulation's device into an OpenGL buffer, on the GL thread.
class VertexUpload {
public:
    VertexUpload() = default;
    VertexUpload(const VertexUpload&) = delete;
    VertexUpload& operator=(const VertexUpload&) = delete;
    virtual ~VertexUpload() = default;

    /// The picture must stay as it is until the next finish().
    void upload(const Picture& picture);

    /// Waits until the last picture has been read, so that its owner may change it.
    virtual void finish() {}

    /// "interop", "host copy" or "CPU back end".
    virtual std::string_view route() const = 0;

    /// Why it takes that route.
    virtual std::string explanation() const = 0;

    GLuint buffer() const { return buffer_; }

private:
    virtual void copy(const Vertex* vertices, std::size_t bytes) = 0;
    virtual void releaseBuffer() {}

    gl::Buffer buffer_;
    std::size_t capacity_ = 0;
};

/// For a GPU it tries CUDA-GL interop, if allowed, and falls back on a copy through the host.
std::unique_ptr<VertexUpload> makeVertexUpload(Backend backend, bool allowInterop);

std::unique_ptr<VertexUpload> makeCudaUpload(bool allowInterop);

}  // namespace gyro
