#include "render/splat_layer.hpp"

#include <algorithm>
#include <cmath>

namespace gyro {

SplatLayer::SplatLayer(int sums, GLuint unit) : channels_(sums), unit_(unit) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, exposure_);
    glBufferData(GL_SHADER_STORAGE_BUFFER, 4 * sizeof(float), nullptr, GL_DYNAMIC_COPY);
}

void SplatLayer::begin(glm::ivec2 size) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sums_);
    gl::bindTexture(unit_, GL_TEXTURE_BUFFER, texture_);
    if (size != size_) {
        glBufferData(GL_SHADER_STORAGE_BUFFER, GLsizeiptr{4} * channels_ * size.x * size.y, nullptr,
                     GL_DYNAMIC_COPY);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sums_);
        glTexBuffer(GL_TEXTURE_BUFFER, channels_ == 2 ? GL_RG32UI : GL_RGBA32UI, sums_);
        gl::check("making room for the picture");
        size_ = size;
    }
    // A software renderer clears single bytes fastest, and a GPU's driver takes five times as long over them.
    if (gl::isSoftware())
        return glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                                 nullptr);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void SplatLayer::expose(const gl::Program& exposure, float peakWeight, float brightness, double seconds) {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, exposure_);
    glBindBufferBase(GL_UNIFORM_BUFFER, unit_, exposure_);
    // A still picture has one chance, so it is sampled closely. A moving one averages over its frames.
    const int samples = std::isinf(seconds) ? 300 : 60;
    exposure.set("sums", static_cast<int>(unit_))
        .set("size", size_)
        .set("stride", std::max(1, std::max(size_.x, size_.y) / 2 / samples));
    exposure.set("peakWeight", peakWeight).set("brightness", brightness);
    exposure.set("easing", exposed_ ? static_cast<float>(-std::expm1(-4 * seconds)) : 1.0F);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_UNIFORM_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    exposed_ = true;
}

}  // namespace gyro
