#include "render/bloom.hpp"

#include <algorithm>

namespace gyro {

void Bloom::make(glm::ivec2 size, const gl::Program& gather) {
    if (size != size_) {
        levels_.clear();
        for (glm::ivec2 level = (size + block_ - 1) / block_;
             levels_.empty() || std::min(level.x, level.y) >= 8; level /= 2) {
            levels_.emplace_back(level.x, level.y, GL_RGBA16F);
        }
        size_ = size;
    }
    levels_.front().drawInto();
    gather.set("size", size).set("block", block_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (std::size_t i = 1; i < levels_.size(); ++i) resample(levels_[i - 1], levels_[i]);

    // On the way back, each level keeps a share of its own light and takes the rest from the wider ones.
    glEnable(GL_BLEND);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (std::size_t i = levels_.size() - 1; i > 0; --i) {
        glBlendColor(0, 0, 0, i == 1 ? 0.9F : 0.55F);
        resample(levels_[i], levels_[i - 1]);
    }
    glDisable(GL_BLEND);
}

void Bloom::resample(const gl::Target& from, const gl::Target& to) const {
    to.drawInto();
    gl::bindTexture(2, GL_TEXTURE_2D, from.texture);
    blur_.set("reach", 0.75F / glm::vec2(from.width, from.height));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

glm::vec2 Bloom::cover() const {
    return glm::vec2(size_) / glm::vec2(levels_.front().width * block_, levels_.front().height * block_);
}

}  // namespace gyro
