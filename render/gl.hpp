#pragma once

#include <glad/glad.h>
#include <glm/fwd.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "sim/base/embedded.hpp"
#include "sim/base/error.hpp"

namespace gyro {

/// The files of shaders/.
EmbeddedFiles shaderFiles();

}  // namespace gyro

namespace gyro::gl {

/// The driver has no OpenGL 4.3. Software OpenGL may serve instead.
class TooOld : public Error {
public:
    using Error::Error;
};

/// Loads OpenGL for the current context, and refuses one older than 4.3.
void load(GLADloadproc loader);

std::string rendererName();

/// Whether the CPU does the drawing.
bool isSoftware();

/// Throws if any call since the last check has failed.
void check(std::string_view doing);

enum class Kind : std::uint8_t { Buffer, Texture, Renderbuffer, Framebuffer, VertexArray, Program };

GLuint create(Kind kind);
void destroy(Kind kind, GLuint name);

/// Owns one OpenGL object.
template <Kind Which>
class Object {
public:
    Object() : name_(create(Which)) {}
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~Object() { destroy(Which, name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_;
};

using Buffer = Object<Kind::Buffer>;
using Texture = Object<Kind::Texture>;
using Renderbuffer = Object<Kind::Renderbuffer>;
using Framebuffer = Object<Kind::Framebuffer>;
using VertexArray = Object<Kind::VertexArray>;

void bindTexture(GLuint unit, GLenum target, GLuint texture);

/// Sets the filter of the texture that is bound, and clamps it at its edges.
void filterAndClamp(GLenum target, GLint filter = GL_LINEAR);

/// A filtered texture that can be drawn into. With the format kDepthFormat, it is a depth buffer.
struct Target {
    Target(int targetWidth, int targetHeight, GLenum format);

    static constexpr GLenum kDepthFormat = GL_DEPTH_COMPONENT32F;

    /// Binds it, with a viewport that covers it.
    void drawInto() const;

    Texture texture;
    Framebuffer framebuffer;
    int width, height;
};

/// Shaders from the shaders folder, linked. Setting a uniform makes it the current program.
class Program {
public:
    /// A compute shader alone, or a vertex and a fragment shader. `define` lists macros for them to see.
    explicit Program(std::string_view first, std::string_view second = "", std::string_view define = "");

    const Program& set(const char* name, int value) const;
    const Program& set(const char* name, float value) const;
    const Program& set(const char* name, const glm::ivec2& value) const;
    const Program& set(const char* name, const glm::vec2& value) const;
    const Program& set(const char* name, const glm::vec3& value) const;
    const Program& set(const char* name, const glm::mat4& value) const;

private:
    GLint locate(const char* name) const;

    Object<Kind::Program> program_;
};

/// Programs that are compiled when a scene first needs them.
class Programs {
public:
    const Program& get(const std::string& first, const std::string& second = "",
                       const std::string& defines = "") {
        return programs_.try_emplace({first, second, defines}, first, second, defines).first->second;
    }

private:
    std::map<std::array<std::string, 3>, Program> programs_;
};

}  // namespace gyro::gl
