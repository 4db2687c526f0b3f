#include "render/line_layer.hpp"

#include <glm/glm.hpp>

namespace gyro {
namespace {

constexpr std::size_t kPointsBetweenArrows = 70, kFadingPoints = 14;

/// It lies among the lines, so that floats serve for them.
Encoding frameOf(std::span<const Stroke> strokes) {
    Bounds bounds;
    for (const Stroke& stroke : strokes) {
        if (stroke.lines == nullptr) continue;
        for (const Polyline& line : *stroke.lines) {
            for (const Vec3d point : line) bounds.include(point);
        }
    }
    if (bounds.isEmpty() || bounds.low == bounds.high) return {};
    return {(bounds.low + bounds.high) / 2, length(bounds.high - bounds.low), {}, {}};
}

/// `stagger` is from 0 to 1.
void encode(const Polyline& line, const Stroke& stroke, double stagger, const Encoding& frame,
            std::vector<Vertex>& vertices, std::vector<Vertex>& arrows) {
    const auto vertexAt = [&](std::size_t i, float opacity) {
        return Vertex{vecCast<float>((line[i] - frame.origin) / frame.unit), toByte(stroke.colour.r),
                      toByte(stroke.colour.g), toByte(stroke.colour.b), toByte(opacity)};
    };
    const bool fades =
        stroke.showsDirection && line.size() > 3 * kFadingPoints && line.front() != line.back();
    for (std::size_t i = 0; i < line.size(); ++i) {
        const auto fromEnd = static_cast<float>(std::min(i + 1, line.size() - i));
        const bool isGap = stroke.isDashed && i % 5 == 4;
        vertices.push_back(
            vertexAt(i, isGap ? 0 : stroke.opacity * (fades ? std::min(1.0F, fromEnd / kFadingPoints) : 1)));
    }
    vertices.emplace_back();
    if (!stroke.showsDirection || line.size() < 5) return;
    const std::size_t count = line.size() / kPointsBetweenArrows + 1;
    for (std::size_t arrow = 0; arrow < count; ++arrow) {
        // Those of neighbouring lines are staggered.
        const double share = (static_cast<double>(arrow) + 0.25 + 0.5 * stagger) / static_cast<double>(count);
        const auto i = std::clamp<std::size_t>(
            static_cast<std::size_t>(share * static_cast<double>(line.size())), 1, line.size() - 2);
        const float opacity = std::min(1.0F, 1.6F * stroke.opacity);
        arrows.insert(arrows.end(), {vertexAt(i - 1, opacity), vertexAt(i + 1, opacity)});
    }
}

}  // namespace

void Strokes::set(std::span<const Stroke> strokes) {
    frame_ = frameOf(strokes);
    std::vector<Vertex> vertices;
    std::vector<Vertex> arrows;
    for (const Stroke& stroke : strokes) {
        if (stroke.lines == nullptr) continue;
        for (double index = 0; const Polyline& line : *stroke.lines)
            encode(line, stroke, std::fmod(0.618 * index++, 1.0), frame_, vertices, arrows);
    }
    vertices_ = vertices.size();
    arrows_ = arrows.size() / 2;
    vertices.insert(vertices.end(), arrows.begin(), arrows.end());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    glBufferData(GL_ARRAY_BUFFER, bytesOfVertices(vertices.size()), vertices.data(), GL_DYNAMIC_DRAW);
}

void LinePen::prepare(const Strip& strip, float width, const std::string& kind) const {
    const std::size_t skipped = strip.first % kVertexAlignment;
    gl::bindTexture(3, GL_TEXTURE_BUFFER, scratch_);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA32UI, strip.buffer, bytesOfVertices(strip.first - skipped),
                     bytesOfVertices(skipped + strip.count));
    const float scale = std::max(1.0F, static_cast<float>(size_.y) / 900);
    programs_.get("line.vert", "line.frag", defines_ + " " + kind)
        .set("toClip", lens_.toClip(strip.frame))
        .set("size", size_)
        .set("halfWidth", width * scale / 2)
        .set("arrowLength", 6 * scale)
        .set("first", static_cast<int>(skipped))
        .set("stride", strip.isInPairs ? 2 : 1)
        .set("colouring", strip.colouring)
        .set("tint", strip.tint)
        .set("opacity", strip.opacity);
}

void LinePen::draw(const Strip& strip, float width) const {
    if (strip.count < 2) return;
    prepare(strip, width, width > 0 ? "" : "THIN");
    glDrawArrays(
        width > 0 ? GL_TRIANGLES : GL_LINES, 0,
        static_cast<GLsizei>((strip.isInPairs ? strip.count / 2 : strip.count - 1) * (width > 0 ? 6 : 2)));
}

void LinePen::draw(const Strokes& strokes, float width) const {
    constexpr int kOwnColours = static_cast<int>(Colouring::Source);
    draw({strokes.buffer_, 0, strokes.vertices_, strokes.frame_, kOwnColours}, width);
    if (strokes.arrows_ == 0) return;
    prepare({strokes.buffer_, strokes.vertices_, 2 * strokes.arrows_, strokes.frame_, kOwnColours,
             glm::vec3(1), 1, true},
            width, "ARROWS");
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(3 * strokes.arrows_));
}

}  // namespace gyro
