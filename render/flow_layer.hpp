#pragma once

#include <memory>

#include "render/camera.hpp"
#include "render/gl.hpp"
#include "sim/live/picture.hpp"

namespace gyro {

/// Draws a flow's volume into a texture of its own, in the screen's colours and with an opacity.
class FlowLayer {
public:
    /// A `coarse` one marches fewer lines of sight, in longer strides.
    explicit FlowLayer(bool coarse);

    /// The voxels lie in `buffer`, from `offset` on. They do not leave the GPU.
    void show(const FlowPicture& picture, GLuint buffer, std::size_t offset);

    bool isShown() const { return volumeOf(picture_.voxels) > 0; }
    /// With `hasSolids`, lines of sight end at the depths that are bound.
    void draw(gl::Programs& programs, const Lens& lens, const ViewSettings& view, glm::ivec2 size,
              bool hasSolids);

    bool isFlat() const { return picture_.isFlat(); }
    GLuint colours() const { return targets_->colours.texture; }
    /// If it does, depths() are those of its vortices and of the solids.
    bool hidesAnything(const ViewSettings& view) const { return !picture_.isFlat() && view.vortices > 0; }
    GLuint depths() const { return targets_->depths.texture; }

private:
    struct Targets {
        gl::Target colours, depths;
    };

    bool coarse_;
    FlowPicture picture_;
    Int3 allocated_;
    gl::Texture volume_, colours_;
    std::unique_ptr<Targets> targets_;
};

}  // namespace gyro
