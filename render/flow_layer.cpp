#include "render/flow_layer.hpp"

#include <algorithm>

#include "render/colour_map.hpp"

namespace gyro {

FlowLayer::FlowLayer(bool coarse) : coarse_(coarse) {
    gl::bindTexture(6, GL_TEXTURE_2D, colours_);
    uploadFlowColours();
    glActiveTexture(GL_TEXTURE0);
}

void FlowLayer::show(const FlowPicture& picture, GLuint buffer, std::size_t offset) {
    picture_ = picture;
    if (!isShown()) return;
    const Int3 size = picture.voxels;
    gl::bindTexture(5, GL_TEXTURE_3D, volume_);
    if (std::exchange(allocated_, size) != size) {
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA16, size.x, size.y, size.z, 0, GL_RGBA, GL_UNSIGNED_SHORT,
                     nullptr);
        gl::filterAndClamp(GL_TEXTURE_3D);
        gl::check("making room for the flow");
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
    const auto* start = reinterpret_cast<const void*>(offset);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size.x, size.y, size.z, GL_RGBA, GL_UNSIGNED_SHORT, start);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
}

void FlowLayer::draw(gl::Programs& programs, const Lens& lens, const ViewSettings& view, glm::ivec2 size,
                     bool hasSolids) {
    const bool flat = picture_.isFlat();
    // More lines of sight than pixels smooth the edges of the vortices.
    const glm::ivec2 fine = hidesAnything(view) && size.x * size.y < 3'000'000 ? size * 3 / 2 : size;
    const glm::ivec2 pixels = glm::max(coarse_ ? (flat ? size * 2 / 3 : size * 2 / 5) : fine, 1);
    if (!targets_ || glm::ivec2(targets_->colours.width, targets_->colours.height) != pixels) {
        targets_ = std::make_unique<Targets>(gl::Target(pixels.x, pixels.y, GL_RGBA8),
                                             gl::Target(pixels.x, pixels.y, GL_R32F));
        gl::bindTexture(5, GL_TEXTURE_2D, depths());
        gl::filterAndClamp(GL_TEXTURE_2D, GL_NEAREST);
    }
    glBindImageTexture(2, colours(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glBindImageTexture(3, depths(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    gl::bindTexture(5, GL_TEXTURE_3D, volume_);
    gl::bindTexture(6, GL_TEXTURE_2D, colours_);

    const Vec3d half = picture_.box.half;
    const Encoding frame{picture_.box.center - half, 2 * std::max({half.x, half.y, half.z}), {}, {}};
    const glm::vec3 box = asGlm(half * (2 / frame.unit));
    const float voxel = box.x / static_cast<float>(picture_.voxels.x);
    glm::vec3 normal(0);
    const SliceAxis slice = flat ? SliceAxis::Z : view.slice;
    if (slice != SliceAxis::None) normal[static_cast<int>(slice) - 1] = 1;
    const double distance = lens.metresPerPixel() * size.y / (2 * lens.reach().y);

    const gl::Program& program = programs.get(
        "flow.comp", "", fmt::format("{} {}", flat ? "FLAT" : "", hasSolids ? "WITH_DEPTH" : ""));
    program.set("eye", asGlm((lens.eye() - frame.origin) / frame.unit)).set("forward", asGlm(lens.forward()));
    program.set("right", asGlm(lens.right() * lens.reach().x)).set("up", asGlm(lens.up() * lens.reach().y));
    program.set("parallelWidth", lens.isOrthographic() ? static_cast<float>(distance / frame.unit) : 0);
    program.set("toClip", lens.toClip(frame)).set("box", box).set("sliceNormal", normal);
    program.set(
        "slicePlace",
        glm::dot(box, normal) * std::clamp(flat ? 0.5F : static_cast<float>(view.slicePlace), 1e-3F, 0.999F));
    program.set("voxel", voxel).set("stride", voxel * (coarse_ ? 1.3F : 0.6F));
    program.set("hasSign", picture_.hasSign ? 1 : 0)
        .set("glow", static_cast<float>(80 * square(view.volume)));
    program.set("vortexLevel", view.vortices > 0 ? static_cast<float>(0.95 - 0.4 * view.vortices) : 2.0F);
    glDispatchCompute(static_cast<GLuint>(pixels.x + 7) / 8, static_cast<GLuint>(pixels.y + 7) / 8, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

}  // namespace gyro
