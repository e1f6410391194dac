// Moves bytes between host memory and buffers, in as few driver calls as their pattern allows.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/stats.hpp"

namespace amp::detail::runtime {

// Rows of equal length, evenly spaced at the origin and at the destination: what one driver call can move.
struct block {
  struct side {
    std::size_t offset = 0, pitch = 0;

    [[nodiscard]] std::array<std::size_t, 3> corner() const { return {offset % pitch, offset / pitch, 0}; }
  };

  side from, to;
  std::size_t row_bytes = 0, rows = 1;

  [[nodiscard]] std::array<std::size_t, 3> shape() const { return {row_bytes, rows, 1}; }
};

// Gathers pieces, given in increasing order, into blocks.
class block_list {
 public:
  void add(std::size_t from, std::size_t to, std::size_t bytes) {
    bytes_ += bytes;
    if (blocks_.empty() || !extend(blocks_.back(), from, to, bytes)) blocks_.push_back({{from, 0}, {to, 0}, bytes});
  }

  [[nodiscard]] const std::vector<block>& blocks() const { return blocks_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static bool extend(block& last, std::size_t from, std::size_t to, std::size_t bytes) {
    if (last.rows == 1 && from == last.from.offset + last.row_bytes && to == last.to.offset + last.row_bytes) {
      last.row_bytes += bytes;
      return true;
    }
    if (bytes != last.row_bytes) return false;
    if (last.rows == 1) {
      last.from.pitch = from - last.from.offset;
      last.to.pitch = to - last.to.offset;
    }
    if (from != last.from.offset + last.rows * last.from.pitch || to != last.to.offset + last.rows * last.to.pitch) {
      return false;
    }
    ++last.rows;
    return true;
  }

  std::vector<block> blocks_;
  std::size_t bytes_ = 0;
};

// Returns once the bytes are in the buffer for every queue to see, which a blocking write alone does not promise.
inline void upload(context& owner, const std::byte* host, cl_mem buffer, const block_list& what) {
  if (what.bytes() == 0) return;
  const profile_scope scope("transfer", "to device");
  cl_command_queue transfers = owner.transfers();
  for (const block& each : what.blocks()) {
    owner.check(each.rows == 1 ? clEnqueueWriteBuffer(transfers, buffer, CL_TRUE, each.to.offset, each.row_bytes,
                                                      host + each.from.offset, 0, nullptr, nullptr)
                               : clEnqueueWriteBufferRect(transfers, buffer, CL_TRUE, each.to.corner().data(),
                                                          each.from.corner().data(), each.shape().data(), each.to.pitch,
                                                          0, each.from.pitch, 0, host, 0, nullptr, nullptr),
                "copy to the device");
  }
  owner.finish_transfers();
  counters().bytes_to_device.add(what.bytes());
}

inline void download(context& owner, cl_mem buffer, std::byte* host, const block_list& what) {
  if (what.bytes() == 0) return;
  const profile_scope scope("transfer", "to host");
  cl_command_queue transfers = owner.transfers();
  for (const block& each : what.blocks()) {
    owner.check(each.rows == 1 ? clEnqueueReadBuffer(transfers, buffer, CL_TRUE, each.from.offset, each.row_bytes,
                                                     host + each.to.offset, 0, nullptr, nullptr)
                               : clEnqueueReadBufferRect(transfers, buffer, CL_TRUE, each.from.corner().data(),
                                                         each.to.corner().data(), each.shape().data(), each.from.pitch,
                                                         0, each.to.pitch, 0, host, 0, nullptr, nullptr),
                "copy from the device");
  }
  counters().bytes_to_host.add(what.bytes());
}

inline cl_int enqueue_copy(cl_command_queue on, cl_mem from, cl_mem to, const block& what, cl_uint waits,
                           const cl_event* wait_for, cl_event* event) {
  return what.rows == 1 ? clEnqueueCopyBuffer(on, from, to, what.from.offset, what.to.offset, what.row_bytes, waits,
                                              wait_for, event)
                        : clEnqueueCopyBufferRect(on, from, to, what.from.corner().data(), what.to.corner().data(),
                                                  what.shape().data(), what.from.pitch, 0, what.to.pitch, 0, waits,
                                                  wait_for, event);
}

inline void copy_within(context& owner, cl_mem from, cl_mem to, const block_list& what) {
  const profile_scope scope("transfer", "within device");
  for (const block& each : what.blocks()) {
    owner.check(enqueue_copy(owner.transfers(), from, to, each, 0, nullptr, nullptr), "copy within the device");
  }
  owner.finish_transfers();
}

inline void fill_with_zeros(context& owner, cl_mem buffer, std::size_t bytes) {
  const cl_ulong zeros = 0;
  const std::size_t pattern_bytes = bytes % sizeof zeros == 0 ? sizeof zeros : 1;
  owner.check(clEnqueueFillBuffer(owner.transfers(), buffer, &zeros, pattern_bytes, 0, bytes, 0, nullptr, nullptr),
              "clear a buffer");
  owner.finish_transfers();
}

}  // namespace amp::detail::runtime
