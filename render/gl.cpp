#include "render/gl.hpp"

#include <glm/glm.hpp>

#include <array>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro::gl {
namespace {

GLenum stageOf(std::string_view file) {
    if (file.ends_with(".comp")) return GL_COMPUTE_SHADER;
    return file.ends_with(".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
}

void attach(GLuint program, std::string_view file, std::string_view define) {
    std::string source = "#version 430 core\n";
    for (const std::string_view macro : split(define, ' ')) {
        if (!macro.empty()) source += fmt::format("#define {}\n", macro);
    }
    source += fmt::format("{}\n#line 1\n{}", contentOf(shaderFiles(), "shaders/common.glsl"),
                          contentOf(shaderFiles(), fmt::format("shaders/{}", file)));
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stageOf(file));
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lives as long as the program does.

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled != 0) return;
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw Error("this OpenGL driver cannot compile {}: {}", file, log.data());
}

}  // namespace

void load(GLADloadproc loader) {
    if (gladLoadGLLoader(loader) == 0 || GLAD_GL_VERSION_4_3 == 0) {
        throw TooOld(
            "drawing needs OpenGL 4.3, and this driver has {}.{}. \"gyrolume simulate\" needs no graphics.",
            GLVersion.major, GLVersion.minor);
    }
}

std::string rendererName() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool isSoftware() {
    const std::string name = rendererName();
    return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

void check(std::string_view doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) throw Error("OpenGL ran out of memory while {}.", doing);
    if (error != GL_NO_ERROR) throw Error("OpenGL reported error {:#x} while {}.", error, doing);
}

GLuint create(Kind kind) {
    GLuint name = 0;
    switch (kind) {
        case Kind::Buffer: glGenBuffers(1, &name); break;
        case Kind::Texture: glGenTextures(1, &name); break;
        case Kind::Renderbuffer: glGenRenderbuffers(1, &name); break;
        case Kind::Framebuffer: glGenFramebuffers(1, &name); break;
        case Kind::VertexArray: glGenVertexArrays(1, &name); break;
        case Kind::Program: name = glCreateProgram(); break;
    }
    return name;
}

void destroy(Kind kind, GLuint name) {
    switch (kind) {
        case Kind::Buffer: return glDeleteBuffers(1, &name);
        case Kind::Texture: return glDeleteTextures(1, &name);
        case Kind::Renderbuffer: return glDeleteRenderbuffers(1, &name);
        case Kind::Framebuffer: return glDeleteFramebuffers(1, &name);
        case Kind::VertexArray: return glDeleteVertexArrays(1, &name);
        case Kind::Program: return glDeleteProgram(name);
    }
}

void bindTexture(GLuint unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

void filterAndClamp(GLenum target, GLint filter) {
    for (const GLenum which : {GLenum{GL_TEXTURE_MIN_FILTER}, GLenum{GL_TEXTURE_MAG_FILTER}})
        glTexParameteri(target, which, filter);
    for (const GLenum wrap :
         {GLenum{GL_TEXTURE_WRAP_S}, GLenum{GL_TEXTURE_WRAP_T}, GLenum{GL_TEXTURE_WRAP_R}})
        glTexParameteri(target, wrap, GL_CLAMP_TO_EDGE);
}

Target::Target(int targetWidth, int targetHeight, GLenum format) : width(targetWidth), height(targetHeight) {
    bindTexture(0, GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    filterAndClamp(GL_TEXTURE_2D, format == kDepthFormat ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER,
                           format == kDepthFormat ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           texture, 0);
    check("making an image to draw into");
}

void Target::drawInto() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
}

Program::Program(std::string_view first, std::string_view second, std::string_view define) {
    attach(program_, first, define);
    if (!second.empty()) attach(program_, second, define);
    glLinkProgram(program_);
    GLint linked = 0;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked != 0) return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    throw Error("this OpenGL driver cannot link {}: {}", first, log.data());
}

GLint Program::locate(const char* name) const {
    glUseProgram(program_);
    return glGetUniformLocation(program_, name);
}

const Program& Program::set(const char* name, int value) const {
    glUniform1i(locate(name), value);
    return *this;
}

const Program& Program::set(const char* name, float value) const {
    glUniform1f(locate(name), value);
    return *this;
}

const Program& Program::set(const char* name, const glm::ivec2& value) const {
    glUniform2i(locate(name), value.x, value.y);
    return *this;
}

const Program& Program::set(const char* name, const glm::vec2& value) const {
    glUniform2f(locate(name), value.x, value.y);
    return *this;
}

const Program& Program::set(const char* name, const glm::vec3& value) const {
    glUniform3f(locate(name), value.x, value.y, value.z);
    return *this;
}

const Program& Program::set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(locate(name), 1, GL_FALSE, &value[0][0]);
    return *this;
}

}  // namespace gyro::gl
