#include "render/renderer.hpp"

#include <algorithm>
#include <array>

#include "render/colour_map.hpp"

namespace gyro {
namespace {

/// Every driver binds this many vertices at once, and takes offsets that are a multiple of the alignment.
constexpr std::size_t kVerticesPerDispatch = std::size_t{1} << 22;
constexpr std::size_t kVertexAlignment = 256 / sizeof(Vertex);
constexpr std::size_t kSplatGroup = 128;

GLsizeiptr bytesOf(std::size_t vertices) {
    return static_cast<GLsizeiptr>(vertices * sizeof(Vertex));
}

struct Splats {
    float radius, peakWeight;
};

/// Fewer points get larger splats. The weight is such that all of them in one pixel fit in 32 bits.
Splats splatsFor(std::size_t points, glm::vec2 size) {
    const auto count = static_cast<float>(std::max<std::size_t>(points, 1));
    return {std::clamp(0.33F * std::sqrt(size.x * size.y / count), 1.2F, std::max(size.y / 130, 1.2F)),
            std::clamp(4e9F / count, 2.0F, 65'536.0F)};
}

float brightnessOf(const ViewSettings& view) {
    return 0.3F * std::exp2(static_cast<float>(view.exposure));
}

}  // namespace

Renderer::Renderer(Backend backend, bool allowInterop, Aim aim)
    : thinLines_(aim == Aim::Motion && gl::isSoftware()), upload_(makeVertexUpload(backend, allowInterop)) {}

void Renderer::show(const Picture& picture) {
    particles_ = trailVertices_ = lineVertices_ = sparks_ = 0;  // A failed upload leaves nothing to draw.
    upload_->upload(picture);
    encoding_ = picture.encoding;
    particles_ = picture.particles;
    trailVertices_ = picture.trailVertices;
    lineVertices_ = picture.lineVertices;
    sparks_ = picture.sparks;
    flow_.show(picture.flow, upload_->buffer(), picture.points() * sizeof(Vertex));
    glows_ = picture.hasRegions;
    hasSourceColours_ = picture.hasSourceColours;
}

/// The picture may still be of an earlier choice, and then it decides.
Colouring Renderer::colouringFor(const ViewSettings& view) const {
    if (hasSourceColours_) return Colouring::Source;
    return view.colour == Colouring::Source ? Colouring::Field : view.colour.value_or(Colouring::Field);
}

void Renderer::bindColourMap(Colouring colouring) {
    gl::bindTexture(1, GL_TEXTURE_2D, colourMap_);
    if (mapped_ == colouring) return;
    std::array<glm::vec3, 256> colours{};
    for (std::size_t i = 0; i < colours.size(); ++i)
        colours[i] = colourAt(colouring, static_cast<float>(i) / 255);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, colours.size(), 1, 0, GL_RGB, GL_FLOAT, colours.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    mapped_ = colouring;
}

void Renderer::splatParticles(const glm::mat4& toClip, const ViewSettings& view, double seconds) {
    const auto [radius, peakWeight] = splatsFor(particles_, size_);
    SplatLayer& layer = hasSourceColours_ ? colouredParticleLayer_ : particleLayer_;
    layer.begin(size_);
    const gl::Program& splat =
        programs_.get("splat.comp", "", hasSourceColours_ ? "WITH_SOURCE_COLOURS" : "");
    splat.set("toClip", toClip).set("size", size_).set("colouring", static_cast<int>(colouringFor(view)));
    splat.set("radius", radius).set("peakWeight", peakWeight);
    for (std::size_t first = 0; first < particles_; first += kVerticesPerDispatch) {
        const std::size_t batch = std::min(kVerticesPerDispatch, particles_ - first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, upload_->buffer(), bytesOf(first), bytesOf(batch));
        splat.set("count", static_cast<int>(batch));
        glDispatchCompute(static_cast<GLuint>((batch + kSplatGroup - 1) / kSplatGroup), 1, 1);
    }
    // Light rises with the three-quarter power of the density.
    const auto dimming = static_cast<float>(glows_ ? std::pow(view.particles, 4.0 / 3) : 1);
    layer.expose(exposure_, peakWeight, brightnessOf(view) * dimming, seconds);
}

void Renderer::splatSparks(const glm::mat4& toClip, const ViewSettings& view, double seconds) {
    const auto [radius, peakWeight] = splatsFor(sparks_, size_);
    const std::size_t first = particles_ + trailVertices_ + lineVertices_;
    sparkLayer_.begin(size_);
    const gl::Program& splat = programs_.get("spark.comp");
    splat.set("toClip", toClip)
        .set("size", size_)
        .set("radius", std::min(radius, glows_ ? 3.0F : 1.6F))
        .set("peakWeight", peakWeight);
    for (std::size_t done = 0; done < sparks_; done += kVerticesPerDispatch / 2) {
        const std::size_t batch = std::min(kVerticesPerDispatch / 2, sparks_ - done);
        const std::size_t skipped = (first + done) % kVertexAlignment;
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, upload_->buffer(), bytesOf(first + done - skipped),
                          bytesOf(skipped + batch));
        splat.set("first", static_cast<int>(skipped)).set("count", static_cast<int>(batch));
        glDispatchCompute(static_cast<GLuint>((batch + kSplatGroup - 1) / kSplatGroup), 1, 1);
    }
    sparkLayer_.expose(exposure_, peakWeight, (glows_ ? 1.6F : 0.25F) * brightnessOf(view), seconds);
}

void Renderer::drawLines(const glm::mat4& toClip, Colouring colouring) {
    if (trailVertices_ + lineVertices_ == 0) return;
    const std::size_t skipped = particles_ % kVertexAlignment;
    gl::bindTexture(3, GL_TEXTURE_BUFFER, verticesTexture_);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA32UI, upload_->buffer(), bytesOf(particles_ - skipped),
                     bytesOf(skipped + trailVertices_ + lineVertices_));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);  // Lines add light, and never clip.

    const float halfWidth = std::max(1.1F, static_cast<float>(size_.y) / 900);
    const auto strip = [&](std::size_t first, std::size_t count, int shade, glm::vec3 tint) {
        if (count < 2) return;
        lines_.set("toClip", toClip).set("size", size_).set("halfWidth", halfWidth);
        lines_.set("first", static_cast<int>(first)).set("colouring", shade).set("tint", tint);
        glDrawArrays(thinLines_ ? GL_LINES : GL_TRIANGLES, 0,
                     static_cast<GLsizei>((count - 1) * (thinLines_ ? 2 : 6)));
    };
    strip(skipped + trailVertices_, lineVertices_, -1, {0.13F, 0.19F, 0.27F});
    // Trails are the subject where the particles are few, and an ornament where they are many.
    strip(skipped, trailVertices_, static_cast<int>(colouring), glm::vec3(particles_ > 5000 ? 0.4F : 0.9F));
    glDisable(GL_BLEND);
}

void Renderer::draw(const Lens& lens, const ViewSettings& view, const Viewport& viewport, double seconds) {
    if (viewport.size.x <= 0 || viewport.size.y <= 0) return;
    const glm::mat4 toClip = lens.toClip(encoding_);
    size_ = viewport.size;
    glBindVertexArray(noAttributes_);
    bindColourMap(colouringFor(view));
    const bool hasLight = particles_ + sparks_ > 0;
    if (hasLight) splatParticles(toClip, view, seconds);
    if (sparks_ > 0) splatSparks(toClip, view, seconds);
    if (flow_.isShown()) gl::bindTexture(7, GL_TEXTURE_2D, flow_.draw(programs_, lens, view, size_));

    const bool blooms = hasLight && view.bloom > 0;
    const std::string layers =
        std::string(sparks_ > 0 ? "WITH_SPARKS" : "") + (hasSourceColours_ ? " WITH_SOURCE_COLOURS" : "");
    const gl::Program& compose =
        programs_.get("fullscreen.vert", "compose.frag",
                      layers + (hasLight ? " WITH_PARTICLES" : "") + (blooms ? " WITH_BLOOM" : "") +
                          (flow_.isShown() ? " WITH_FLOW" : ""));
    if (blooms) {
        bloom_.make(size_, programs_.get("fullscreen.vert", "bloom_gather.frag", layers));
        gl::bindTexture(2, GL_TEXTURE_2D, bloom_.texture());
        compose.set("bloomCover", bloom_.cover()).set("glow", 0.6F * static_cast<float>(view.bloom));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, viewport.framebuffer);
    glViewport(viewport.corner.x, viewport.corner.y, size_.x, size_.y);
    compose.set("size", size_).set("corner", viewport.corner);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    drawLines(toClip, colouringFor(view));
    glActiveTexture(GL_TEXTURE0);
}

}  // namespace gyro
