#pragma once

#include "render/bloom.hpp"
#include "render/camera.hpp"
#include "render/flow_layer.hpp"
#include "render/ground.hpp"
#include "render/solid_layer.hpp"
#include "render/splat_layer.hpp"
#include "render/vertex_upload.hpp"

namespace gyro {

/// A part of a framebuffer, in pixels from its bottom left.
struct Viewport {
    GLuint framebuffer = 0;
    glm::ivec2 corner{0}, size{0};
};

/// Draws pictures: first the solids and the flow, which fill the depth buffer; then particles and sparks as
/// splats with automatic exposure and bloom; then lines.
class Renderer {
public:
    /// For motion on a software renderer, what moves goes without smoothing.
    enum class Aim : std::uint8_t { Motion, Still };

    Renderer(Backend backend, bool allowInterop, Aim aim);

    /// Takes the picture to draw from now on. It must stay as it is until upload().finish().
    void show(const Picture& picture);

    /// `seconds` have passed since the last frame, for the exposure to ease; infinite settles it at once.
    void draw(const Lens& lens, const ViewSettings& view, const Viewport& viewport, double seconds);

    /// Takes the solid things to draw from now on.
    void showProps(const std::vector<Prop>& props) { solids_.show(props, slice_); }
    /// The path of the one that a click along a ray means; empty for none.
    std::string pick(const Ray& ray) const { return solids_.pick(ray); }
    /// Further lines, such as the orbits of followed particles.
    void showStrokes(std::span<const Stroke> strokes) { ownStrokes_.set(strokes); }
    void setTheme(Theme theme) { theme_ = theme; }

    VertexUpload& upload() { return *upload_; }

private:
    Colouring colouringFor(const ViewSettings& view) const;
    void bindColourMap(Colouring colouring);
    void splatParticles(const glm::mat4& toClip, const ViewSettings& view, double seconds);
    void splatSparks(const glm::mat4& toClip, const ViewSettings& view, double seconds);
    void drawSurfaces(const Lens& lens, const ViewSettings& view);
    void compose(const ViewSettings& view, const Viewport& viewport);
    void drawLines(const Lens& lens, const ViewSettings& view);
    void updateGround(const Lens& lens, const ViewSettings& view);
    bool showsFlow(const ViewSettings& view) const { return flow_.isShown() && !view.hides("flow"); }

    bool isThrifty_;
    Theme theme_ = Theme::Dark;
    std::unique_ptr<VertexUpload> upload_;
    Encoding encoding_;
    std::size_t particles_ = 0, trailVertices_ = 0, dyeVertices_ = 0, trackVertices_ = 0, sparks_ = 0;
    bool glows_ = false, hasSourceColours_ = false;
    std::shared_ptr<const SlicePicture> slice_;
    std::vector<std::shared_ptr<const DetectorPicture>> detectors_;
    std::array<std::shared_ptr<const Polylines>, 3> fieldLines_;  ///< Of B, of E, and of the flow.
    std::shared_ptr<const Polylines> ghosts_;
    std::optional<Solid> flowBox_, groundBox_;
    std::optional<Ground> ground_;
    std::string depthDefine_;  ///< Empty unless something in this frame hides what is behind it.

    gl::Program exposure_{"exposure.comp"};
    gl::Programs programs_;

    Bloom bloom_;
    FlowLayer flow_{isThrifty_};
    SolidLayer solids_{isThrifty_};
    Strokes fieldStrokes_, streamStrokes_, ghostStrokes_, groundStrokes_, ownStrokes_;

    gl::VertexArray noAttributes_;
    SplatLayer particleLayer_{2, 0}, colouredParticleLayer_{4, 0}, sparkLayer_{4, 4};
    gl::Texture verticesTexture_, colourMap_;
    glm::ivec2 size_{0};
    std::optional<Colouring> mapped_;
};

}  // namespace gyro
