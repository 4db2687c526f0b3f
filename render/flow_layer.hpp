#pragma once

#include <optional>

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
    /// Returns the texture.
    GLuint draw(gl::Programs& programs, const Lens& lens, const ViewSettings& view, glm::ivec2 size);

private:
    bool coarse_;
    FlowPicture picture_;
    Int3 allocated_;
    gl::Texture volume_, colours_;
    std::optional<gl::Target> target_;
};

}  // namespace gyro
