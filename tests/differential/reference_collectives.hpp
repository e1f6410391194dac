// What the manual says that each collective gives, in plain C++. It shares no code with the library's.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "program.hpp"
#include "support/interpreter/arithmetic.hpp"
#include "support/lockstep.hpp"

namespace differential {

// The work-items of a tile share one of these.
class plain_collectives {
 public:
  plain_collectives(testing::launcher& launcher, std::vector<int> tile) : launcher_(launcher), tile_(std::move(tile)) {}

  unsigned vote(const node& call, const testing::work_item& at, bool condition) {
    const view all = meet(call, at, condition ? 1 : 0);
    const auto which = static_cast<collective>(call.number);
    if (which != collective::sub_group_ballot)
      return all.fold<unsigned>(which == collective::tile_any ? operation::bit_or : operation::bit_and, 0, all.count);
    unsigned bits = 0;
    for (std::size_t item = all.group_end; item-- > all.group_begin;) bits = 2 * bits + all.at<unsigned>(item);
    return bits;
  }

  template <class T>
  T share(const node& call, const testing::work_item& at, T mine, int extra) {
    const view all = meet(call, at, ir::to_bits(mine));
    const auto named = static_cast<std::size_t>(extra);
    switch (static_cast<collective>(call.number)) {
      case collective::tile_reduce:
        return all.fold<T>(call.op, 0, all.count);
      case collective::sub_group_reduce:
        return all.fold<T>(call.op, all.group_begin, all.group_end);
      case collective::tile_inclusive_scan:
        return all.fold<T>(call.op, 0, all.own + 1);
      case collective::tile_exclusive_scan:
        if (all.own == 0) return static_cast<T>(extra);
        return testing::combine(call.op, static_cast<T>(extra), all.fold<T>(call.op, 0, all.own));
      case collective::tile_broadcast:
        testing::require_defined(named < all.count, "a broadcast names a work-item that the tile lacks");
        return all.at<T>(named);
      default:
        return all.at<T>(std::min(all.group_begin + named % sub_group, all.group_end - 1));
    }
  }

 private:
  static constexpr std::size_t sub_group = 32;

  // The values of the whole tile, as one work-item sees them.
  struct view {
    std::array<std::uint64_t, tile_length> bits;
    std::size_t count;
    std::size_t own;
    std::size_t group_begin = own - own % sub_group;
    std::size_t group_end = std::min(group_begin + sub_group, count);

    template <class T>
    [[nodiscard]] T at(std::size_t item) const {
      return ir::from_bits<T>(bits[item]);
    }

    template <class T>
    [[nodiscard]] T fold(operation op, std::size_t begin, std::size_t end) const {
      T total = at<T>(begin);
      while (++begin < end) total = testing::combine(op, total, at<T>(begin));
      return total;
    }
  };

  view meet(const node& call, const testing::work_item& at, std::uint64_t mine) {
    int own = 0;
    for (std::size_t d = 0; d < tile_.size(); ++d) own = own * tile_[d] + at.local[d];
    offered_[static_cast<std::size_t>(own)] = mine;
    launcher_.wait(&call);
    const view all{offered_, testing::launcher::size_of(tile_), static_cast<std::size_t>(own)};
    launcher_.wait(&call);
    return all;
  }

  testing::launcher& launcher_;
  std::vector<int> tile_;
  std::array<std::uint64_t, tile_length> offered_{};
};

}  // namespace differential
