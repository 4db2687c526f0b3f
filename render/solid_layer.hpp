#pragma once

#include "render/colour_map.hpp"
#include "render/gl.hpp"
#include "render/line_layer.hpp"
#include "render/prop_mesh.hpp"

namespace gyro {

/// Draws the solid things and the field's slice into a colour texture and the depth buffer, which all later
/// layers test against. It draws them again only when they or the view have changed.
class SolidLayer {
public:
    /// A `thrifty` one leaves out smoothing and ambient occlusion until the view holds still.
    explicit SolidLayer(bool thrifty);

    void show(const std::vector<Prop>& props, std::shared_ptr<const SlicePicture> slice);
    bool isShown() const { return !items_.empty() || slice_; }
    /// As FlowPicture has it, for the obstacle of the flow.
    void showPressure(std::shared_ptr<const std::vector<float>> pressure);
    bool hidesAnything() const;
    void draw(gl::Programs& programs, const Lens& lens, glm::ivec2 size, Theme theme);

    /// In the screen's colours, times their opacity.
    GLuint colours() const { return targets_->colours.texture; }
    GLuint depths() const { return targets_->depths.texture; }
    const Strokes& edges() const { return edges_; }

    /// Lights the detectors where they were hit, in the framebuffer that is bound.
    void drawHits(gl::Programs& programs, const Lens& lens,
                  std::span<const std::shared_ptr<const DetectorPicture>> detectors,
                  const std::string& defines);

    /// The path of the thing that a click along a ray means; empty for none.
    std::string pick(const Ray& ray) const;

private:
    struct Item {
        Prop prop;
        PropMesh mesh;
        gl::Buffer corners{};
        gl::Texture values{};  ///< Of a detector or a slice.
        std::shared_ptr<const DetectorPicture> uploadedHits{};
    };

    /// What the triangles are drawn into, before its samples are averaged.
    struct Canvas {
        Canvas(glm::ivec2 size, int samples);

        gl::Renderbuffer colours, depths;
        gl::Framebuffer framebuffer;
    };

    struct Targets {
        gl::Target colours, depths;
        std::optional<Canvas> plain{}, smooth{};
    };

    static std::unique_ptr<Item> itemFor(const Prop& prop);
    void drawItem(const gl::Program& program, const Lens& lens, const Item& item) const;
    void drawSurfaces(gl::Programs& programs, const Lens& lens, Theme theme) const;

    bool thrifty_;
    std::vector<std::unique_ptr<Item>> items_;
    std::shared_ptr<const SlicePicture> slice_;
    std::shared_ptr<const std::vector<float>> pressure_;
    gl::Texture pressureTexture_;
    std::unique_ptr<Item> sliceItem_;
    gl::Texture sliceColours_;
    Strokes edges_;
    gl::VertexArray layout_;
    std::unique_ptr<Targets> targets_;

    // What the targets hold.
    std::optional<std::pair<Lens, Theme>> drawn_;
    bool isRefined_ = false;
};

}  // namespace gyro
