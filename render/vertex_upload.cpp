#include "render/vertex_upload.hpp"

namespace gyro {
namespace {

class HostUpload final : public VertexUpload {
public:
    std::string_view route() const override { return "CPU back end"; }
    std::string explanation() const override {
        return "The CPU moves the particles, and OpenGL reads them from its memory.";
    }

private:
    void copy(const Vertex* vertices, std::size_t bytes) override {
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), vertices);
    }
};

}  // namespace

void VertexUpload::upload(const Picture& picture) {
    const std::size_t bytes = picture.vertexCount() * sizeof(Vertex);
    if (bytes == 0) return;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_);
    if (bytes > capacity_ || bytes < capacity_ / 4) {
        releaseBuffer();
        glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_STREAM_DRAW);
        gl::check("making room for the particles");
        capacity_ = bytes;
    }
    copy(picture.vertices.data(), bytes);
}

std::unique_ptr<VertexUpload> makeVertexUpload([[maybe_unused]] Backend backend,
                                               [[maybe_unused]] bool allowInterop) {
    if constexpr (kCudaBuild) {
        if (backend == Backend::Cuda) return makeCudaUpload(allowInterop);
    }
    return std::make_unique<HostUpload>();
}

}  // namespace gyro
