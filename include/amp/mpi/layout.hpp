// `layout`: which rows of a distributed array each rank has, and whose rows its halos copy.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "amp/support/error.hpp"

namespace amp {
namespace mpi {

/// How an array's first dimension is divided among the ranks.
struct layout {
  int halo = 0;             ///< How many rows a rank keeps a copy of on each side of its own.
  bool periodic = false;    ///< Whether the last row comes before the first.
  std::vector<int> rows{};  ///< How many each rank owns, in order of rank. If empty, as even a share as there can be.
};

}  // namespace mpi

namespace detail::mpi {

// Adjacent rows of one rank's halo that one rank owns. Both numbers count rows of storage, which starts with a halo.
struct halo_piece {
  int owner, row_at_owner;
  int row_at_user;
  int rows;
};

class row_blocks {
 public:
  row_blocks(int total, int ranks, const amp::mpi::layout& wanted)
      : halo(wanted.halo), periodic(wanted.periodic), counts(wanted.rows) {
    if (halo < 0 || std::int64_t{total} + 2 * std::int64_t{halo} > std::numeric_limits<int>::max()) {
      throw runtime_exception("an array of " + std::to_string(total) + " rows cannot have a halo of " +
                              std::to_string(halo) + '.');
    }
    for (int rank = 0; wanted.rows.empty() && rank < ranks; ++rank) {
      counts.push_back(total / ranks + (rank < total % ranks ? 1 : 0));
    }
    std::int64_t sum = 0;
    for (const int count : counts) {
      if (count < 0) throw runtime_exception("a rank cannot own " + std::to_string(count) + " rows.");
      firsts.push_back(static_cast<int>(sum));
      sum += count;
    }
    if (std::ssize(counts) != ranks || sum != total) {
      throw runtime_exception("the layout gives " + std::to_string(sum) + " rows to " + std::to_string(counts.size()) +
                              " ranks, but there are " + std::to_string(total) + " rows and " + std::to_string(ranks) +
                              " ranks. Give each rank a count, so that they add up.");
    }
  }

  [[nodiscard]] int first(int rank) const { return firsts[static_cast<std::size_t>(rank)]; }
  [[nodiscard]] int count(int rank) const { return counts[static_cast<std::size_t>(rank)]; }
  [[nodiscard]] int total() const { return firsts.back() + counts.back(); }

  // A halo may reach past a neighbour that has few rows. A rank that has none needs none.
  [[nodiscard]] std::vector<halo_piece> halos_of(int user) const {
    std::vector<halo_piece> pieces;
    if (count(user) == 0) return pieces;
    for (const int start : {first(user) - halo, first(user) + count(user)}) {
      const int end = periodic ? start + halo : std::min(start + halo, total());
      for (int row = periodic ? start : std::max(start, 0); row < end; row += pieces.back().rows) {
        const int wrapped = row % total() + (row % total() < 0 ? total() : 0);
        const int owner =
            static_cast<int>(std::upper_bound(firsts.begin(), firsts.end(), wrapped) - firsts.begin()) - 1;
        pieces.push_back({owner, wrapped - first(owner) + halo, row - first(user) + halo,
                          std::min(end - row, first(owner) + count(owner) - wrapped)});
      }
    }
    return pieces;
  }

  int halo;
  bool periodic;
  std::vector<int> counts, firsts;  // By rank.
};

}  // namespace detail::mpi
}  // namespace amp
