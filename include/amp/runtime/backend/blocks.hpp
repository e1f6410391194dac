// The bytes that a copy moves, gathered into rectangles so that a back end can move them in few calls.
#pragma once

#include <cstddef>
#include <vector>

namespace amp::detail::runtime {

// Rows of equal length, evenly spaced at the origin and at the destination.
struct block {
  struct side {
    std::size_t offset = 0;  // Of the first row.
    std::size_t pitch = 0;   // The bytes from the start of one row to the next. Not used if there is one row.
  };

  side from, to;
  std::size_t row_bytes = 0, rows = 1;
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

}  // namespace amp::detail::runtime
