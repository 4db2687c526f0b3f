#include "render/renderer.hpp"

#include <algorithm>
#include <array>

#include "render/colour_map.hpp"

namespace gyro {
namespace {

/// More particles than this look like a cloud.
constexpr std::size_t kManyParticles = 5000;

/// Every driver binds this many vertices at once.
constexpr std::size_t kVerticesPerDispatch = std::size_t{1} << 22;

constexpr std::size_t kSplatGroup = 128;

struct Splats {
    float radius, peakWeight;
};

/// Fewer points get larger splats. The weight is such that all of them in one pixel fit in 32 bits.
Splats splatsFor(std::size_t points, glm::vec2 size) {
    const auto count = static_cast<float>(std::max<std::size_t>(points, 1));
    return {std::clamp(0.33F * std::sqrt(size.x * size.y / count), 1.2F,
                       std::max(size.y / (points < 20 ? 70.0F : 130.0F), 1.2F)),
            std::clamp(4e9F / count, 2.0F, 65'536.0F)};
}

float brightnessOf(const ViewSettings& view) {
    return 0.3F * std::exp2(static_cast<float>(view.exposure));
}

}  // namespace

Renderer::Renderer(Backend backend, bool allowInterop, Aim aim)
    : isThrifty_(aim == Aim::Motion && gl::isSoftware()), upload_(makeVertexUpload(backend, allowInterop)) {}

void Renderer::show(const Picture& picture) {
    particles_ = trailVertices_ = dyeVertices_ = trackVertices_ = sparks_ =
        0;  // A failed upload leaves nothing to draw.
    upload_->upload(picture);
    encoding_ = picture.encoding;
    particles_ = picture.particles;
    trailVertices_ = picture.trailVertices;
    dyeVertices_ = picture.dyeVertices;
    trackVertices_ = picture.trackVertices;
    sparks_ = picture.sparks;
    flow_.show(picture.flow, upload_->buffer(), picture.points() * sizeof(Vertex));
    glows_ = picture.hasRegions;
    hasSourceColours_ = picture.hasSourceColours;
    slice_ = picture.slice;
    solids_.showPressure(picture.flow.surfacePressure);
    detectors_ = picture.detectors;
    flowBox_ = flow_.isShown() ? std::optional(picture.flow.box) : std::nullopt;

    const std::array lines{picture.magneticLines, picture.electricLines, picture.flow.streamlines};
    // Field lines stand back where there is a cloud to look at.
    const float opacity = particles_ > kManyParticles ? 0.3F : 0.45F;
    if (lines[0] != fieldLines_[0] || lines[1] != fieldLines_[1])
        fieldStrokes_.set(std::array{Stroke{lines[0].get(), kMagneticColour, opacity, true},
                                     Stroke{lines[1].get(), kElectricColour, 1.3F * opacity, true, true}});
    if (lines[2] != fieldLines_[2])
        streamStrokes_.set(std::array{Stroke{lines[2].get(), kStreamlineColour, 0.55F, true}});
    fieldLines_ = lines;
    if (std::exchange(ghosts_, picture.ghosts) != picture.ghosts)
        ghostStrokes_.set(std::array{Stroke{ghosts_.get(), kGhostColour, 0.16F}});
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
        programs_.get("splat.comp", "", depthDefine_ + (hasSourceColours_ ? " WITH_SOURCE_COLOURS" : ""));
    splat.set("toClip", toClip).set("size", size_).set("colouring", static_cast<int>(colouringFor(view)));
    splat.set("radius", radius).set("peakWeight", peakWeight);
    for (std::size_t first = 0; first < particles_; first += kVerticesPerDispatch) {
        const std::size_t batch = std::min(kVerticesPerDispatch, particles_ - first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, upload_->buffer(), bytesOfVertices(first),
                          bytesOfVertices(batch));
        splat.set("count", static_cast<int>(batch));
        glDispatchCompute(static_cast<GLuint>((batch + kSplatGroup - 1) / kSplatGroup), 1, 1);
    }
    // Light rises with the three-quarter power of the density.
    const auto dimming = static_cast<float>(glows_ ? std::pow(view.particles, 4.0 / 3) : 1);
    layer.expose(exposure_, peakWeight, brightnessOf(view) * dimming, seconds);
}

void Renderer::splatSparks(const glm::mat4& toClip, const ViewSettings& view, double seconds) {
    const auto [radius, peakWeight] = splatsFor(sparks_, size_);
    const std::size_t first = particles_ + trailVertices_ + dyeVertices_ + trackVertices_;
    sparkLayer_.begin(size_);
    const gl::Program& splat = programs_.get("spark.comp", "", depthDefine_);
    splat.set("toClip", toClip)
        .set("size", size_)
        .set("radius",
             std::min(radius, (glows_ ? 3.0F : 1.4F) * std::max(1.0F, static_cast<float>(size_.y) / 800)))
        .set("peakWeight", peakWeight);
    for (std::size_t done = 0; done < sparks_; done += kVerticesPerDispatch / 2) {
        const std::size_t batch = std::min(kVerticesPerDispatch / 2, sparks_ - done);
        const std::size_t skipped = (first + done) % kVertexAlignment;
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, upload_->buffer(),
                          bytesOfVertices(first + done - skipped), bytesOfVertices(skipped + batch));
        splat.set("first", static_cast<int>(skipped)).set("count", static_cast<int>(batch));
        glDispatchCompute(static_cast<GLuint>((batch + kSplatGroup - 1) / kSplatGroup), 1, 1);
    }
    sparkLayer_.expose(exposure_, peakWeight, (glows_ ? 1.6F : 0.25F) * brightnessOf(view), seconds);
}

void Renderer::updateGround(const Lens& lens, const ViewSettings& view) {
    const std::optional<Ground> ground = view.grid ? std::optional(Ground::under(lens)) : std::nullopt;
    const std::optional<Solid> box = view.guides ? flowBox_ : std::nullopt;
    if (ground == ground_ && box == groundBox_) return;
    ground_ = ground;
    groundBox_ = box;
    const Polylines grid = ground ? ground->lines() : Polylines();
    const Polylines edges = box ? edgesOf(*box) : Polylines();
    constexpr glm::vec3 kColour(0.7F, 0.74F, 0.82F);
    groundStrokes_.set(std::array{Stroke{&grid, kColour, 0.24F}, Stroke{&edges, kColour, 0.25F}});
}

void Renderer::drawLines(const Lens& lens, const ViewSettings& view) {
    updateGround(lens, view);
    const std::string defines = depthDefine_ + (theme_ == Theme::Light ? " LIGHT" : "");
    // A flow's slice is dark in either theme.
    const bool isOnSlice = showsFlow(view) && flow_.isFlat();
    const LinePen pen(programs_, lens, size_, verticesTexture_, defines);
    const LinePen flowPen(programs_, lens, size_, verticesTexture_, isOnSlice ? depthDefine_ : defines);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    solids_.drawHits(programs_, lens, detectors_, defines);
    glBindVertexArray(noAttributes_);
    pen.draw(groundStrokes_, 1);
    pen.draw(solids_.edges(), 1.2F);
    pen.draw(ghostStrokes_, 1.6F);
    flowPen.draw(fieldStrokes_, 1.4F);
    flowPen.draw(streamStrokes_, 1.3F);
    flowPen.draw(
        {upload_->buffer(), particles_ + trailVertices_, dyeVertices_, encoding_, -1, kDyeColour, 0.85F},
        1.8F);

    // Trails are the subject where the particles are few, and an ornament where they are many.
    const bool areMany = particles_ > kManyParticles;
    if (theme_ == Theme::Dark)
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);  // They add light, and never clip.
    pen.draw({upload_->buffer(), particles_, trailVertices_, encoding_, static_cast<int>(colouringFor(view)),
              glm::vec3(1), areMany ? 0.4F : 0.9F},
             areMany ? (isThrifty_ ? 0 : 1.4F) : 2);
    pen.draw(ownStrokes_, 1.8F);
    // Tracks keep their own colours where they crowd.
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    pen.draw({upload_->buffer(), particles_ + trailVertices_ + dyeVertices_, trackVertices_, encoding_,
              static_cast<int>(Colouring::Source), glm::vec3(1), 0.9F, true},
             isThrifty_ ? 0 : 1.3F);
    glDisable(GL_BLEND);
}

void Renderer::drawSurfaces(const Lens& lens, const ViewSettings& view) {
    depthDefine_.clear();
    const auto useDepths = [this](GLuint depths) {
        gl::bindTexture(8, GL_TEXTURE_2D, depths);
        depthDefine_ = "WITH_DEPTH";
    };
    if (solids_.isShown()) {
        solids_.draw(programs_, lens, size_, theme_);
        gl::bindTexture(9, GL_TEXTURE_2D, solids_.colours());
        if (solids_.hidesAnything()) useDepths(solids_.depths());
    }
    glBindVertexArray(noAttributes_);
    if (!showsFlow(view)) return;
    flow_.draw(programs_, lens, view, size_, !depthDefine_.empty());
    gl::bindTexture(7, GL_TEXTURE_2D, flow_.colours());
    if (flow_.hidesAnything(view)) useDepths(flow_.depths());
}

void Renderer::compose(const ViewSettings& view, const Viewport& viewport) {
    const bool hasLight = particles_ + sparks_ > 0;
    const bool blooms = hasLight && view.bloom > 0 && theme_ == Theme::Dark;
    const std::string layers =
        std::string(sparks_ > 0 ? "WITH_SPARKS" : "") + (hasSourceColours_ ? " WITH_SOURCE_COLOURS" : "");
    const gl::Program& program =
        programs_.get("fullscreen.vert", "compose.frag",
                      layers + (hasLight ? " WITH_PARTICLES" : "") + (blooms ? " WITH_BLOOM" : "") +
                          (showsFlow(view) ? " WITH_FLOW" : "") + (solids_.isShown() ? " WITH_SOLIDS" : "") +
                          (theme_ == Theme::Light ? " LIGHT" : ""));
    if (blooms) {
        bloom_.make(size_, programs_.get("fullscreen.vert", "bloom_gather.frag", layers));
        gl::bindTexture(2, GL_TEXTURE_2D, bloom_.texture());
        program.set("bloomCover", bloom_.cover()).set("glow", 0.6F * static_cast<float>(view.bloom));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, viewport.framebuffer);
    glViewport(viewport.corner.x, viewport.corner.y, size_.x, size_.y);
    program.set("size", size_).set("corner", viewport.corner);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::draw(const Lens& lens, const ViewSettings& view, const Viewport& viewport, double seconds) {
    if (viewport.size.x <= 0 || viewport.size.y <= 0) return;
    size_ = viewport.size;
    drawSurfaces(lens, view);
    bindColourMap(colouringFor(view));
    if (ghosts_ && std::isfinite(seconds)) seconds = 0;  // A comparison holds the exposure too.
    if (particles_ + sparks_ > 0) splatParticles(lens.toClip(encoding_), view, seconds);
    if (sparks_ > 0) splatSparks(lens.toClip(encoding_), view, seconds);
    compose(view, viewport);
    drawLines(lens, view);
    glActiveTexture(GL_TEXTURE0);
}

}  // namespace gyro
