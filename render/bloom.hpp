#pragma once

#include <glm/vec2.hpp>

#include <vector>

#include "render/gl.hpp"

namespace gyro {

/// The glow around bright places: the light, blurred at a chain of ever smaller sizes and added up.
class Bloom {
public:
    /// `gather` reads the splatted sums, the colour map and the exposure from where the renderer has bound
    /// them.
    void make(glm::ivec2 size, const gl::Program& gather);

    GLuint texture() const { return levels_.front().texture; }

    /// How much of the texture the view covers.
    glm::vec2 cover() const;

private:
    void resample(const gl::Target& from, const gl::Target& to) const;

    gl::Program blur_{"fullscreen.vert", "bloom_blur.frag"};
    std::vector<gl::Target> levels_;
    glm::ivec2 size_{0};
    int block_ = gl::isSoftware() ? 8 : 4;  ///< The view's pixels along one of the first level's.
};

}  // namespace gyro
