#pragma once

#include <glm/vec3.hpp>

#include "render/camera.hpp"
#include "render/gl.hpp"
#include "sim/field/field_lines.hpp"

namespace gyro {

/// Lines of one colour.
struct Stroke {
    const Polylines* lines;  ///< It may be null.
    glm::vec3 colour;
    float opacity = 1;
    bool showsDirection = false;  ///< With arrowheads, and with open ends that fade.
    bool isDashed = false;
};

/// Lines from the host, in an OpenGL buffer.
class Strokes {
public:
    void set(std::span<const Stroke> strokes);

private:
    friend class LinePen;

    gl::Buffer buffer_;
    Encoding frame_;
    std::size_t vertices_ = 0, arrows_ = 0;  ///< Each arrow has two more vertices, after all the others.
};

/// Draws smooth lines of any width into the framebuffer that is bound.
class LinePen {
public:
    /// `scratch` is a texture of its own. `defines` are those of common.glsl.
    LinePen(gl::Programs& programs, const Lens& lens, glm::ivec2 size, GLuint scratch, std::string defines)
        : programs_(programs), lens_(lens), size_(size), scratch_(scratch), defines_(std::move(defines)) {}

    /// Consecutive vertices of a buffer. A hidden one breaks the line.
    struct Strip {
        GLuint buffer;
        std::size_t first, count;
        Encoding frame;
        int colouring;  ///< A Colouring, or -1 for the tint alone.
        glm::vec3 tint{1};
        float opacity = 1;
        bool isInPairs = false;  ///< Each two vertices are a segment of their own.
    };

    /// `width` is in pixels of a view that is 900 high. With 0, the line is one pixel wide and not smoothed,
    /// which a software renderer draws much faster.
    void draw(const Strip& strip, float width) const;
    void draw(const Strokes& strokes, float width) const;

private:
    void prepare(const Strip& strip, float width, const std::string& kind) const;

    gl::Programs& programs_;
    const Lens& lens_;
    glm::ivec2 size_;
    GLuint scratch_;
    std::string defines_;
};

/// Every driver takes offsets into a buffer that are a multiple of this many vertices.
inline constexpr std::size_t kVertexAlignment = 256 / sizeof(Vertex);

inline GLsizeiptr bytesOfVertices(std::size_t vertices) {
    return static_cast<GLsizeiptr>(vertices * sizeof(Vertex));
}

}  // namespace gyro
