#include "canvas.hpp"

#include <cstddef>
#include <iostream>
#include <stdexcept>
#include <string>

#include "opengl.hpp"

#include <X11/Xlib.h>

namespace example {
namespace {

constexpr const char* vertex_shader = R"(#version 330 core
layout(location = 0) in vec2 corner;
out vec3 colour;
void main() {
  gl_Position = vec4(corner, 0, 1);
  colour = vec3(equal(ivec3(gl_VertexID), ivec3(0, 1, 2)));
})";

constexpr const char* fragment_shader = R"(#version 330 core
in vec3 colour;
out vec4 pixel;
void main() { pixel = vec4(colour, 1); })";

void require(bool done, const std::string& action) {
  if (!done) throw std::runtime_error("cannot " + action + ". This needs OpenGL 3.3 and EGL, such as Mesa's");
}

void use_shaders() {
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  };
  attach(GL_VERTEX_SHADER, vertex_shader);
  attach(GL_FRAGMENT_SHADER, fragment_shader);
  glLinkProgram(program);
  glUseProgram(program);
}

}  // namespace

// The context, and the window if there is one. OpenGL's objects end with it.
class canvas::screen {
 public:
  explicit screen(int side) {
    display_ = x11_ ? eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x11_.get(), nullptr)
                    : eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (display_ == EGL_NO_DISPLAY) display_ = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    require(eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API), "start EGL");

    const EGLint wanted[] = {
        EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, x11_ ? EGL_WINDOW_BIT : 0, EGL_RED_SIZE, 8, EGL_NONE};
    EGLConfig format = nullptr;
    EGLint formats = 0;
    require(eglChooseConfig(display_, wanted, &format, 1, &formats) && formats == 1, "find a pixel format");
    if (x11_) open_window(static_cast<unsigned>(side), format);

    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display_, format, EGL_NO_CONTEXT, version);
    require(context != EGL_NO_CONTEXT && eglMakeCurrent(display_, surface_, surface_, context), "make a context");
    std::cout << "Drawing " << (x11_ ? "in a window" : "without a display") << " on " << glGetString(GL_RENDERER)
              << '\n';
  }

  ~screen() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
  }

  screen(const screen&) = delete;
  screen& operator=(const screen&) = delete;

  // Shows the picture that is bound for reading. False if the user has asked to close the window.
  bool show(int side) {
    if (!x11_) return true;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    eglSwapBuffers(display_, surface_);
    XEvent closing;
    return XCheckTypedEvent(x11_.get(), ClientMessage, &closing) == 0;
  }

 private:
  void open_window(unsigned side, EGLConfig format) {
    Display* const x11 = x11_.get();
    Window window = XCreateSimpleWindow(x11, XDefaultRootWindow(x11), 0, 0, side, side, 0, 0, 0);
    Atom close_button = XInternAtom(x11, "WM_DELETE_WINDOW", False);
    XSetWMProtocols(x11, window, &close_button, 1);
    XStoreName(x11, window, "ampcl triangle");
    XMapWindow(x11, window);
    surface_ = eglCreatePlatformWindowSurface(display_, format, &window, nullptr);
    require(surface_ != EGL_NO_SURFACE, "draw in a window");
  }

  std::unique_ptr<Display, int (*)(Display*)> x11_{XOpenDisplay(nullptr), XCloseDisplay};
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLSurface surface_ = EGL_NO_SURFACE;
};

// The picture is apart from the window, whose hidden pixels could not be read back.
canvas::canvas(int side) : side_(side), screen_(std::make_unique<screen>(side)) {
  GLuint colours = 0, corners = 0;
  glGenRenderbuffers(1, &colours);
  glBindRenderbuffer(GL_RENDERBUFFER, colours);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
  glGenFramebuffers(1, &picture_);
  glBindFramebuffer(GL_FRAMEBUFFER, picture_);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours);
  glViewport(0, 0, side, side);

  glGenVertexArrays(1, &corners);
  glBindVertexArray(corners);
  glGenBuffers(1, &corner_buffer_);
  glBindBuffer(GL_ARRAY_BUFFER, corner_buffer_);
  glBufferData(GL_ARRAY_BUFFER, sizeof(float[3][2]), nullptr, GL_DYNAMIC_DRAW);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  use_shaders();
  require(glGetError() == GL_NO_ERROR, "set the drawing up");
}

canvas::~canvas() = default;

bool canvas::draw() {
  glBindFramebuffer(GL_FRAMEBUFFER, picture_);
  glClear(GL_COLOR_BUFFER_BIT);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  return screen_->show(side_);
}

std::vector<std::uint32_t> canvas::pixels() const {
  const auto side = static_cast<std::size_t>(side_);
  std::vector<std::uint32_t> all(side * side);
  for (int row = 0; row < side_; ++row) {
    glReadPixels(0, side_ - 1 - row, side_, 1, GL_RGBA, GL_UNSIGNED_BYTE, &all[static_cast<std::size_t>(row) * side]);
  }
  for (std::uint32_t& each : all) each &= 0xFFFFFF;
  return all;
}

}  // namespace example
