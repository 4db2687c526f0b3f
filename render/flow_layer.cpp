#include "render/flow_layer.hpp"

#include <algorithm>
#include <array>

#include "render/colour_map.hpp"

namespace gyro {
namespace {

void filterAndClamp(GLenum target) {
    for (const GLenum filter : {GLenum{GL_TEXTURE_MIN_FILTER}, GLenum{GL_TEXTURE_MAG_FILTER}})
        glTexParameteri(target, filter, GL_LINEAR);
    for (const GLenum wrap :
         {GLenum{GL_TEXTURE_WRAP_S}, GLenum{GL_TEXTURE_WRAP_T}, GLenum{GL_TEXTURE_WRAP_R}})
        glTexParameteri(target, wrap, GL_CLAMP_TO_EDGE);
}

glm::vec3 asGlm(Vec3d v) {
    return {v.x, v.y, v.z};
}

}  // namespace

FlowLayer::FlowLayer(bool coarse) : coarse_(coarse) {
    std::array<glm::vec3, 512> colours{};
    for (std::size_t i = 0; i < colours.size(); ++i)
        colours[i] = glm::sqrt(flowColourAt(i >= 256, static_cast<float>(i % 256) / 255));
    gl::bindTexture(6, GL_TEXTURE_2D, colours_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 2, 0, GL_RGB, GL_FLOAT, colours.data());
    filterAndClamp(GL_TEXTURE_2D);
    glActiveTexture(GL_TEXTURE0);
}

void FlowLayer::show(const FlowPicture& picture, GLuint buffer, std::size_t offset) {
    picture_ = picture;
    if (!isShown()) return;
    const Int3 size = picture.voxels;
    gl::bindTexture(5, GL_TEXTURE_3D, volume_);
    if (std::exchange(allocated_, size) != size) {
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, size.x, size.y, size.z, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     nullptr);
        filterAndClamp(GL_TEXTURE_3D);
        gl::check("making room for the flow");
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
    const auto* start = reinterpret_cast<const void*>(offset);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size.x, size.y, size.z, GL_RGBA, GL_UNSIGNED_BYTE, start);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
}

GLuint FlowLayer::draw(gl::Programs& programs, const Lens& lens, const ViewSettings& view, glm::ivec2 size) {
    const bool flat = picture_.isFlat();
    const glm::ivec2 pixels = glm::max(coarse_ ? (flat ? size * 2 / 3 : size * 2 / 5) : size, 1);
    if (!target_ || target_->width != pixels.x || target_->height != pixels.y)
        target_.emplace(pixels.x, pixels.y, GL_RGBA8);
    target_->drawInto();
    gl::bindTexture(5, GL_TEXTURE_3D, volume_);
    gl::bindTexture(6, GL_TEXTURE_2D, colours_);

    const Vec3d half = picture_.box.half;
    const double longest = 2 * std::max({half.x, half.y, half.z});
    const auto inBox = [&](Vec3d point) { return asGlm((point - picture_.box.center + half) / longest); };
    const glm::vec3 box = asGlm(half * (2 / longest));
    const float voxel = box.x / static_cast<float>(picture_.voxels.x);
    glm::vec3 low(0);
    glm::vec3 high = view.volume > 0 || view.vortices > 0 ? box : low;
    if (high == low && picture_.obstacle) {
        low = glm::clamp(inBox(picture_.obstacle->center - picture_.obstacle->reach()) - 3 * voxel,
                         glm::vec3(0), box);
        high = glm::clamp(inBox(picture_.obstacle->center + picture_.obstacle->reach()) + 3 * voxel,
                          glm::vec3(0), box);
    }
    glm::vec3 normal(0);
    const SliceAxis slice = flat ? SliceAxis::Z : view.slice;
    if (slice != SliceAxis::None) normal[static_cast<int>(slice) - 1] = 1;

    const gl::Program& program = programs.get("fullscreen.vert", "flow.frag", flat ? "FLAT" : "");
    program.set("eye", inBox(lens.eye()))
        .set("forward", asGlm(cross(lens.up(), lens.right())))
        .set("box", box);
    program.set("right", asGlm(lens.right() * lens.reach().x)).set("up", asGlm(lens.up() * lens.reach().y));
    program.set("sliceNormal", normal)
        .set("slicePlace", glm::dot(box, normal) *
                               std::clamp(flat ? 0.5F : static_cast<float>(view.slicePlace), 1e-3F, 0.999F));
    program.set("marchLow", low)
        .set("marchHigh", high)
        .set("voxel", voxel)
        .set("stride", voxel * (coarse_ ? 1.3F : 0.7F));
    program.set("hasSign", picture_.hasSign ? 1 : 0)
        .set("glow", static_cast<float>(80 * square(view.volume)));
    program.set("vortexLevel", view.vortices > 0 ? static_cast<float>(0.95 - 0.4 * view.vortices) : 2.0F);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return target_->texture;
}

}  // namespace gyro
