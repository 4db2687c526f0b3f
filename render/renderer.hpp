#pragma once

#include "render/bloom.hpp"
#include "render/camera.hpp"
#include "render/flow_layer.hpp"
#include "render/splat_layer.hpp"
#include "render/vertex_upload.hpp"

namespace gyro {

/// A part of a framebuffer, in pixels from its bottom left.
struct Viewport {
    GLuint framebuffer = 0;
    glm::ivec2 corner{0}, size{0};
};

/// Draws pictures: particles and sparks as splats with automatic exposure and bloom, then trails and field
/// lines.
class Renderer {
public:
    /// For motion on a software renderer, lines go without smoothing.
    enum class Aim : std::uint8_t { Motion, Still };

    Renderer(Backend backend, bool allowInterop, Aim aim);

    /// Takes the picture to draw from now on. It must stay as it is until upload().finish().
    void show(const Picture& picture);

    /// `seconds` have passed since the last frame, for the exposure to ease; infinite settles it at once.
    void draw(const Lens& lens, const ViewSettings& view, const Viewport& viewport, double seconds);

    VertexUpload& upload() { return *upload_; }

private:
    Colouring colouringFor(const ViewSettings& view) const;
    void bindColourMap(Colouring colouring);
    void splatParticles(const glm::mat4& toClip, const ViewSettings& view, double seconds);
    void splatSparks(const glm::mat4& toClip, const ViewSettings& view, double seconds);
    void drawLines(const glm::mat4& toClip, Colouring colouring);

    bool thinLines_;
    std::unique_ptr<VertexUpload> upload_;
    Encoding encoding_;
    std::size_t particles_ = 0, trailVertices_ = 0, lineVertices_ = 0, sparks_ = 0;
    bool glows_ = false, hasSourceColours_ = false;

    gl::Program exposure_{"exposure.comp"};
    gl::Programs programs_;
    gl::Program lines_{"line.vert", "line.frag", thinLines_ ? "THIN_LINES" : ""};
    Bloom bloom_;
    FlowLayer flow_{thinLines_};

    gl::VertexArray noAttributes_;
    SplatLayer particleLayer_{2, 0}, colouredParticleLayer_{4, 0}, sparkLayer_{4, 4};
    gl::Texture verticesTexture_, colourMap_;
    glm::ivec2 size_{0};
    std::optional<Colouring> mapped_;
};

}  // namespace gyro
