// A kernel turns a triangle's corners for each frame, and OpenGL draws them. The two share one buffer if the OpenCL
// driver has cl_khr_gl_sharing, and otherwise the corners are copied.
#include <amp/interop.hpp>

#include <CL/cl_gl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "../support/example.hpp"
#include "../support/picture.hpp"
#include "canvas.hpp"
#include "opengl.hpp"

namespace {

using amp::graphics::float_2;
using corner_view = amp::array_view<float_2>;

const std::array<float_2, 3> upright{{{0.0f, 0.9f}, {-0.6f, -0.5f}, {0.6f, -0.5f}}};

// Anticlockwise, for a float_2 or a val of one.
template <class Point, class Angle>
Point turned(const Point& corner, const Angle& angle) {
  using std::cos, std::sin;
  return Point(corner.x * cos(angle) - corner.y * sin(angle), corner.x * sin(angle) + corner.y * cos(angle));
}

void turn(const amp::accelerator_view& view, const amp::array<float_2>& from, const corner_view& to, float angle) {
  amp::parallel_for_each(view, to.extent,
                         [=, &from](amp::index<1> idx) { to[idx] = turned(from[idx], amp::as_argument(angle)); });
}

void require(cl_int status, const std::string& action) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL cannot " + action + ": status " + std::to_string(status));
}

// A view of the default accelerator, in a context that shares objects with the current one of OpenGL.
std::optional<amp::accelerator_view> sharing_view() {
  if (amp::accelerator().is_emulated) return std::nullopt;
  cl_device_id device = amp::opencl::get_device(amp::accelerator().create_view());
  std::size_t length = 0;
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, nullptr, &length);
  std::string extensions(length, ' ');
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, length, extensions.data(), nullptr);
  if (extensions.find("cl_khr_gl_sharing") == std::string::npos) return std::nullopt;

  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  const auto property = [](void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              property(platform),
                                              CL_GL_CONTEXT_KHR,
                                              property(eglGetCurrentContext()),
                                              CL_EGL_DISPLAY_KHR,
                                              property(eglGetCurrentDisplay()),
                                              0};
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(properties, 1, &device, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) return std::nullopt;  // OpenGL may be on another device.
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "make a queue");
  const amp::accelerator_view view = amp::opencl::adopt_queue(queue);
  clReleaseCommandQueue(queue);  // The view keeps both.
  clReleaseContext(context);
  return view;
}

// The kernel's side of OpenGL's buffer of corners.
class corners {
 public:
  explicit corners(unsigned gl_buffer) {
    if (const std::optional<amp::accelerator_view> sharing = sharing_view()) {
      view_ = *sharing;
      shared_ = clCreateFromGLBuffer(amp::opencl::get_context(view_), CL_MEM_READ_WRITE, gl_buffer, nullptr);
    }
    if (shared_ != nullptr) {
      turned_ = amp::opencl::adopt_buffer<float_2>(view_, turned_.extent, shared_);
      clReleaseMemObject(shared_);  // The view keeps it.
    }
    std::cout << "The corners are " << (shared_ != nullptr ? "shared with" : "copied to") << " OpenGL\n";
  }

  void turn_to(float angle) {
    if (shared_ == nullptr) {
      turn(view_, upright_, turned_, angle);
      const amp::array_view<const float_2> result = turned_;
      return glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof upright, result.data());
    }
    // Each side finishes with the buffer before the other takes it.
    cl_command_queue queue = amp::opencl::get_queue(view_);
    glFinish();
    require(clEnqueueAcquireGLObjects(queue, 1, &shared_, 0, nullptr, nullptr), "take the corners");
    turn(view_, upright_, turned_, angle);
    require(clEnqueueReleaseGLObjects(queue, 1, &shared_, 0, nullptr, nullptr), "give the corners back");
    view_.wait();
  }

 private:
  amp::accelerator_view view_ = amp::accelerator().default_view;
  amp::array<float_2> upright_{3, upright.begin()};
  corner_view turned_{3};
  cl_mem shared_ = nullptr;
};

// Pixels whose centres are within one pixel of an edge may go either way.
bool shows_triangle(const std::vector<std::uint32_t>& pixels, int side, float angle) {
  const float pixel = 2.0f / static_cast<float>(side);
  for (int each = 0; const std::uint32_t colour : pixels) {
    const int row = each / side, column = each % side;
    const float_2 centre((static_cast<float>(column) + 0.5f) * pixel - 1, 1 - (static_cast<float>(row) + 0.5f) * pixel);
    const float_2 point = turned(centre, -angle);
    float depth = 2;
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const float_2 along = upright[(edge + 1) % 3] - upright[edge], out = point - upright[edge];
      depth = std::min(depth, (along.x * out.y - along.y * out.x) / std::hypot(along.x, along.y));
    }
    if (std::abs(depth) > pixel && (depth > 0) != (colour != 0)) return false;
    ++each;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  int side = 512, frames = 400;
  float degrees = 1;
  std::string path = "triangle.png";
  example::parse(argc, argv, "Turns a triangle, in a window if there is a display, and saves the last frame.",
                 {example::option("size", side, 16, 4096, "Pixels along each side"),
                  example::option("frames", frames, 1, 100000000, "Frames to draw"),
                  example::option("degrees", degrees, -360.0f, 360.0f, "The turn for each frame, anticlockwise"),
                  example::file("OUTPUT", path, "The PNG file to write")});
  example::require_writable(path);

  example::canvas canvas(side);
  corners triangle(canvas.corner_buffer());
  float angle = 0;
  for (int frame = 1; frame <= frames; ++frame) {
    angle = static_cast<float>(std::fmod(frame * double{degrees}, 360) * std::numbers::pi / 180);
    triangle.turn_to(angle);
    if (!canvas.draw()) break;
    example::show_progress(frame, frames);
  }

  const std::vector<std::uint32_t> pixels = canvas.pixels();
  example::check(shows_triangle(pixels, side, angle), "the last frame has the triangle where the arithmetic puts it");
  example::write_png(path, side, side, pixels);
} catch (const std::exception& error) {
  return example::fail(error);
}
