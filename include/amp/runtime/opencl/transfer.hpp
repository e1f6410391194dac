// The OpenCL calls that move one block of bytes: the plain call for one row, and the rectangular one for several.
#pragma once

#include <array>
#include <cstddef>

#include "amp/runtime/backend/blocks.hpp"
#include "amp/runtime/opencl/api.hpp"

namespace amp::detail::runtime::opencl {

inline std::array<std::size_t, 3> corner_of(const block::side& side) {
  return {side.offset % side.pitch, side.offset / side.pitch, 0};
}

inline std::array<std::size_t, 3> shape_of(const block& what) { return {what.row_bytes, what.rows, 1}; }

// Blocks until `from` has been read.
inline cl_int write_block(cl_command_queue on, const std::byte* from, cl_mem to, const block& what) {
  if (what.rows == 1) {
    return clEnqueueWriteBuffer(on, to, CL_TRUE, what.to.offset, what.row_bytes, from + what.from.offset, 0, nullptr,
                                nullptr);
  }
  return clEnqueueWriteBufferRect(on, to, CL_TRUE, corner_of(what.to).data(), corner_of(what.from).data(),
                                  shape_of(what).data(), what.to.pitch, 0, what.from.pitch, 0, from, 0, nullptr,
                                  nullptr);
}

// Blocks until `to` has been written.
inline cl_int read_block(cl_command_queue on, cl_mem from, std::byte* to, const block& what) {
  if (what.rows == 1) {
    return clEnqueueReadBuffer(on, from, CL_TRUE, what.from.offset, what.row_bytes, to + what.to.offset, 0, nullptr,
                               nullptr);
  }
  return clEnqueueReadBufferRect(on, from, CL_TRUE, corner_of(what.from).data(), corner_of(what.to).data(),
                                 shape_of(what).data(), what.from.pitch, 0, what.to.pitch, 0, to, 0, nullptr, nullptr);
}

// Only queues the copy.
inline cl_int copy_block(cl_command_queue on, cl_mem from, cl_mem to, const block& what, cl_uint waits,
                         const cl_event* wait_for, cl_event* event) {
  if (what.rows == 1) {
    return clEnqueueCopyBuffer(on, from, to, what.from.offset, what.to.offset, what.row_bytes, waits, wait_for, event);
  }
  return clEnqueueCopyBufferRect(on, from, to, corner_of(what.from).data(), corner_of(what.to).data(),
                                 shape_of(what).data(), what.from.pitch, 0, what.to.pitch, 0, waits, wait_for, event);
}

}  // namespace amp::detail::runtime::opencl
