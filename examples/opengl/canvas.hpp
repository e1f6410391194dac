// An OpenGL context, a square picture to draw a triangle in, and a window that shows it if there is a display.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace example {

class canvas {
 public:
  // The context is current on this thread from here on. Throws std::runtime_error if there is no OpenGL.
  explicit canvas(int side);
  ~canvas();
  canvas(const canvas&) = delete;
  canvas& operator=(const canvas&) = delete;

  // OpenGL's name for the buffer of three corners, each two floats from -1 to 1, with y upwards.
  [[nodiscard]] unsigned corner_buffer() const { return corner_buffer_; }

  // Draws the corners red, green and blue, on black. False once the window has been closed.
  bool draw();

  // Rows from the top, each pixel 0xBBGGRR.
  [[nodiscard]] std::vector<std::uint32_t> pixels() const;

 private:
  class screen;

  int side_;
  std::unique_ptr<screen> screen_;
  unsigned picture_ = 0, corner_buffer_ = 0;
};

}  // namespace example
