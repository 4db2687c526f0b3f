#include "render/solid_layer.hpp"

#include <glm/glm.hpp>

namespace gyro {
namespace {

/// Larger pictures go without multisampling, which would take gigabytes.
constexpr int kMaxSmoothPixels = 1 << 24;

/// Glass is more opaque where it is thin, or it would be lost.
float opacityOf(const Prop& prop) {
    if (!prop.isGlass) return 1;
    if (prop.finish == Finish::Field || prop.finish == Finish::Hole) return 0.035F;
    const bool isSheet = prop.solid.thickness() < 0.03 * length(prop.solid.half);
    if (prop.finish == Finish::Screen) return isSheet ? 0.2F : 0.04F;
    if (prop.finish == Finish::Matter) return isSheet ? 0.13F : 0.035F;
    return 0.13F;
}

/// A solid's own coordinates, from -1 to 1, of a position in its mesh.
glm::mat4 toOwnAxes(const Solid& solid, const Encoding& frame) {
    glm::mat4 matrix(0);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3 && solid.half[row] > 0; ++column)
            matrix[column][row] =
                static_cast<float>(solid.rotation.axis(row)[column] * frame.unit / solid.half[row]);
    }
    return matrix;
}

/// Its rows run along the texture's first coordinate.
void uploadValues(GLuint texture, glm::ivec2 size, std::span<const float> values) {
    gl::bindTexture(10, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R16F, size.x, size.y, 0, GL_RED, GL_FLOAT, values.data());
    gl::filterAndClamp(GL_TEXTURE_2D);
}

}  // namespace

SolidLayer::Canvas::Canvas(glm::ivec2 size, int samples) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const auto attach = [&](GLuint buffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    };
    attach(colours, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(depths, gl::Target::kDepthFormat, GL_DEPTH_ATTACHMENT);
    gl::check("making room for the solids");
}

SolidLayer::SolidLayer(bool thrifty) : thrifty_(thrifty) {
    glBindVertexArray(layout_);
    for (GLuint attribute = 0; attribute < 3; ++attribute) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribFormat(attribute, 3, GL_FLOAT, GL_FALSE, attribute * GLuint{sizeof(glm::vec3)});
        glVertexAttribBinding(attribute, 0);
    }
    glBindVertexArray(0);
    gl::bindTexture(6, GL_TEXTURE_2D, sliceColours_);
    uploadFlowColours();
    glActiveTexture(GL_TEXTURE0);
}

std::unique_ptr<SolidLayer::Item> SolidLayer::itemFor(const Prop& prop) {
    auto item = std::make_unique<Item>(prop, PropMesh::of(prop));
    glBindBuffer(GL_ARRAY_BUFFER, item->corners);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(item->mesh.corners).size_bytes()),
                 item->mesh.corners.data(), GL_STATIC_DRAW);
    return item;
}

void SolidLayer::show(const std::vector<Prop>& props, std::shared_ptr<const SlicePicture> slice) {
    bool hasChanged = props.size() != items_.size();
    items_.resize(props.size());
    for (std::size_t i = 0; i < props.size(); ++i) {
        if (items_[i] && items_[i]->prop == props[i]) continue;
        items_[i] = itemFor(props[i]);
        hasChanged = true;
    }
    if (hasChanged) {
        std::vector<Stroke> strokes;
        strokes.reserve(items_.size());
        for (const std::unique_ptr<Item>& item : items_) {
            const bool isPlanet = item->prop.form == Prop::Form::Planet;
            const bool isFaint =
                isPlanet || item->prop.finish == Finish::Matter || item->prop.form == Prop::Form::Outline;
            strokes.push_back({&item->mesh.edges,
                               isPlanet ? glm::vec3(0.7F, 0.85F, 1) : infoOf(item->prop.finish).colour,
                               isFaint ? 0.3F : 0.55F});
        }
        edges_.set(strokes);
        drawn_.reset();
    }
    if (slice == slice_) return;
    slice_ = std::move(slice);
    drawn_.reset();
    if (!slice_) return;
    sliceItem_ = itemFor({"", "", Prop::Form::Solid, slice_->square});
    uploadValues(sliceItem_->values, {SlicePicture::kSide, SlicePicture::kSide}, slice_->places);
}

void SolidLayer::showPressure(std::shared_ptr<const std::vector<float>> pressure) {
    if (pressure == pressure_) return;
    pressure_ = std::move(pressure);
    drawn_.reset();
    if (!pressure_) return;
    constexpr int kSide = FlowPicture::kPressureSide;
    gl::bindTexture(11, GL_TEXTURE_3D, pressureTexture_);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R16F, kSide, kSide, kSide, 0, GL_RED, GL_FLOAT, pressure_->data());
    gl::filterAndClamp(GL_TEXTURE_3D);
    glActiveTexture(GL_TEXTURE0);
}

bool SolidLayer::hidesAnything() const {
    return std::ranges::any_of(items_, [](const std::unique_ptr<Item>& item) { return !item->prop.isGlass; });
}

void SolidLayer::drawItem(const gl::Program& program, const Lens& lens, const Item& item) const {
    program.set("toClip", lens.toClip(item.mesh.frame))
        .set("toOwnAxes", toOwnAxes(item.prop.solid, item.mesh.frame));
    glBindVertexArray(layout_);
    glBindVertexBuffer(0, item.corners, 0, sizeof(MeshCorner));
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(item.mesh.corners.size()));
}

void SolidLayer::drawSurfaces(gl::Programs& programs, const Lens& lens, Theme theme) const {
    const auto litWith = [&](const char* defines) -> const gl::Program& {
        return programs.get("solid.vert", "solid.frag", defines)
            .set("forward", asGlm(lens.forward()))
            .set("lamp", asGlm(unit(lens.up() * 0.75 - lens.right() * 0.45 - lens.forward() * 0.6)))
            .set("ambient", theme == Theme::Light ? 0.34F : 0.14F);
    };
    const gl::Program& lit = litWith("");
    gl::bindTexture(6, GL_TEXTURE_2D, sliceColours_);
    gl::bindTexture(11, GL_TEXTURE_3D, pressureTexture_);
    const auto drawItems = [&](bool areGlass) {
        for (const std::unique_ptr<Item>& item : items_) {
            if (item->prop.isGlass != areGlass) continue;
            const gl::Program& program = pressure_ && item->prop.path == "flow.obstacle"
                                             ? litWith("WITH_PRESSURE").set("ambient", 0.4F)
                                             : lit;
            drawItem(program.set("opacity", opacityOf(item->prop)), lens, *item);
        }
    };
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    drawItems(false);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (slice_) {
        gl::bindTexture(10, GL_TEXTURE_2D, sliceItem_->values);
        drawItem(programs.get("solid.vert", "slice.frag")
                     .set("hasSign", slice_->quantity == FieldQuantity::Potential ? 1 : 0)
                     .set("contours", slice_->quantity == FieldQuantity::Dose ? 0.0F : 0.25F),
                 lens, *sliceItem_);
    }
    drawItems(true);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

void SolidLayer::draw(gl::Programs& programs, const Lens& lens, glm::ivec2 size, Theme theme) {
    if (!targets_ || glm::ivec2(targets_->colours.width, targets_->colours.height) != size) {
        targets_ = std::make_unique<Targets>(gl::Target(size.x, size.y, GL_RGBA8),
                                             gl::Target(size.x, size.y, gl::Target::kDepthFormat));
        drawn_.reset();
    }
    const bool isStill = drawn_ == std::pair(lens, theme);
    // Colours that keep changing would make a software renderer flicker between its two qualities.
    if (isStill && (isRefined_ || pressure_)) return;
    drawn_ = {lens, theme};
    isRefined_ = isStill || !thrifty_;

    const bool smooths = isRefined_ && size.x * size.y <= kMaxSmoothPixels;
    std::optional<Canvas>& kept = smooths ? targets_->smooth : targets_->plain;
    const Canvas& canvas = kept ? *kept : kept.emplace(size, smooths ? 4 : 0);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
    glViewport(0, 0, size.x, size.y);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    drawSurfaces(programs, lens, theme);
    const auto resolve = [&](const gl::Target& target, GLbitfield what) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
        glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, what, GL_NEAREST);
    };
    resolve(targets_->colours, GL_COLOR_BUFFER_BIT);
    if (!hidesAnything()) return;
    resolve(targets_->depths, GL_DEPTH_BUFFER_BIT);
    if (!isRefined_) return;

    targets_->colours.drawInto();
    gl::bindTexture(8, GL_TEXTURE_2D, depths());
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_SRC_COLOR);
    programs.get("fullscreen.vert", "occlusion.frag", "WITH_DEPTH")
        .set("isOrthographic", lens.isOrthographic() ? 1 : 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
}

void SolidLayer::drawHits(gl::Programs& programs, const Lens& lens,
                          std::span<const std::shared_ptr<const DetectorPicture>> detectors,
                          const std::string& defines) {
    for (const std::unique_ptr<Item>& item : items_) {
        if (item->prop.finish != Finish::Screen) continue;
        const auto found = std::ranges::find(detectors, item->prop.solid,
                                             [](const auto& detector) { return detector->solid; });
        if (found == detectors.end() || (*found)->reading.count == 0) continue;
        if (std::exchange(item->uploadedHits, *found) != *found) {
            const DetectorReading& reading = (*found)->reading;
            std::vector<float> shares(reading.image.size());
            std::ranges::transform(reading.image, shares.begin(),
                                   [most = std::ranges::max(reading.image)](double count) {
                                       return static_cast<float>(std::sqrt(count / most));
                                   });
            uploadValues(item->values, {reading.pixels.y, reading.pixels.x}, shares);
        }
        gl::bindTexture(10, GL_TEXTURE_2D, item->values);
        drawItem(programs.get("solid.vert", "hits.frag", defines)
                     .set("isSphere", item->prop.solid.shape == Shape::Sphere ? 1 : 0),
                 lens, *item);
    }
}

/// A click means the first opaque thing, or else the smallest of glass, as the larger can be clicked beside
/// it.
std::string SolidLayer::pick(const Ray& ray) const {
    std::multimap<double, const Prop*> hit;
    for (const std::unique_ptr<Item>& item : items_) {
        if (const double distance = item->mesh.distanceAlong(ray); std::isfinite(distance))
            hit.emplace(distance, &item->prop);
    }
    const Prop* meant = nullptr;
    for (const auto& [distance, prop] : hit) {
        if (meant == nullptr || !prop->isGlass || length(prop->solid.half) < length(meant->solid.half))
            meant = prop;
        if (!prop->isGlass) break;
    }
    return meant != nullptr ? meant->path : "";
}

}  // namespace gyro
