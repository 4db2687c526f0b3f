#pragma once

#include <glm/vec2.hpp>

#include "render/gl.hpp"

namespace gyro {

/// Sums of splats for each pixel, with an exposure of their own. The first sum of a pixel is its weight.
class SplatLayer {
public:
    /// `sums` is 2 or 4. Shaders that draw find them at texture unit `unit`, and the exposure at that block
    /// binding.
    SplatLayer(int sums, GLuint unit);

    /// Empties it, and binds it for a splatting shader to add to.
    void begin(glm::ivec2 size);

    /// Eases the exposure over `seconds` to where a typical lit pixel has `brightness`, and binds all for
    /// drawing.
    void expose(const gl::Program& exposure, float peakWeight, float brightness, double seconds);

private:
    int channels_;
    GLuint unit_;
    gl::Buffer sums_, exposure_;
    gl::Texture texture_;
    glm::ivec2 size_{0};
    bool exposed_ = false;
};

}  // namespace gyro
