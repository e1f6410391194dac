// `distributed_array<T, N>`: an array of which each rank has a block of rows.
#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "amp/mpi/block.hpp"

namespace amp {
namespace detail::mpi {

// An index, and the line of the subscript that it is for.
template <int N>
struct placed_index {
  template <std::convertible_to<const index<N>&> Index>
  placed_index(const Index& source, source_position where = source_position::here())
      : point(static_cast<const index<N>&>(source)), where(where) {}

  template <std::convertible_to<val<int>> Row>
  requires(N == 1) placed_index(const Row& row, source_position where = source_position::here())
      : point(row), where(where) {}

  index<N> point;
  source_position where;
};

template <int N>
extent<N> with_rows(extent<N> shape, int rows) {
  shape[0] = rows;
  return shape;
}

// The way to a distributed array's private parts.
struct array_access {
  template <class Array>
  static block& block_of(const Array& array) {
    return *array.block_;
  }
};

}  // namespace detail::mpi

namespace mpi {

/// An array whose first dimension is divided among the ranks. Each keeps its own rows on an accelerator, between halos
/// that hold copies of the rows next to them. It starts as zeros, and can be moved or swapped. Kernels capture it by
/// reference, and subscript it with indices of the whole array, of which they may use the rank's own rows and halos.
template <element_type T, int N = 1>
class distributed_array {
  using position = detail::source_position;
  using subscript = detail::mpi::placed_index<N>;
  using number = const val<int>&;

 public:
  const amp::extent<N> extent;  ///< Of the whole array.

  /// Every rank gives the same `shape` and `division`.
  distributed_array(const communicator& group, const amp::extent<N>& shape, const layout& division = {},
                    const accelerator_view& device_view = accelerator().default_view)
      : distributed_array(group, shape, agreed(group, shape, division), device_view) {}

  distributed_array(distributed_array&&) noexcept = default;
  distributed_array& operator=(distributed_array&& other) noexcept { return detail::replace(*this, std::move(other)); }
  ~distributed_array() = default;

  /// This rank owns `own_rows()` rows, from this one.
  [[nodiscard]] int first_row() const { return block_->first_row(); }
  [[nodiscard]] int own_rows() const { return block_->own_rows(); }

  /// The rank's own rows as an ordinary view, in which they count from zero.
  [[nodiscard]] array_view<T, N> owned() { return own_part(); }
  [[nodiscard]] array_view<const T, N> owned() const { return own_part(); }

  /// The same, with a halo before and after.
  [[nodiscard]] array_view<T, N> with_halos() { return stored_; }
  [[nodiscard]] array_view<const T, N> with_halos() const { return stored_; }

#define AMP_DETAIL_SUBSCRIPTS(view, qualifier)                                                                   \
  auto& operator[](const subscript& at) qualifier { return view[in_storage(at)]; }                               \
  auto& operator()(const subscript& at) qualifier { return view[in_storage(at)]; }                               \
  auto& operator()(number i, number j, position where = position::here()) qualifier requires(N == 2) {           \
    return view[in_storage({index<N>(i, j), where})];                                                            \
  }                                                                                                              \
  auto& operator()(number i, number j, number k, position where = position::here()) qualifier requires(N == 3) { \
    return view[in_storage({index<N>(i, j, k), where})];                                                         \
  }

  AMP_DETAIL_SUBSCRIPTS(stored_, &)
  AMP_DETAIL_SUBSCRIPTS(readable_, const&)
#undef AMP_DETAIL_SUBSCRIPTS

  /// Brings the halos up to date. Those beyond the ends of an array that is not periodic are left as they are.
  void exchange_halos() {
    exchange_halos([] {});
  }

  /// The same, calling `meanwhile` while the messages travel. What it launches must neither write this array's edges
  /// nor read its halos.
  template <std::invocable Work>
  void exchange_halos(Work&& meanwhile) {
    block_->start_exchange();
    std::forward<Work>(meanwhile)();
    block_->finish_exchange();
  }

  /// Gives each rank its own rows of `whole`, which has every element in row-major order. Only that of `root` is used.
  void scatter(std::span<const T> whole, int root = 0) {
    if (block_->is_root(root) && whole.size() != extent.size()) {
      throw runtime_exception("cannot scatter " + std::to_string(whole.size()) + " elements over the extent " +
                              detail::algorithms::shape_text(extent) + ": the sizes must be equal.");
    }
    block_->scatter(whole.data(), root);
  }

  /// Every element in row-major order on `root`, and none on the other ranks.
  [[nodiscard]] std::vector<T> gather(int root = 0) const {
    constexpr bool is_packed = std::same_as<T, bool>;  // In a std::vector.
    std::vector<std::conditional_t<is_packed, char, T>> whole(block_->is_root(root) ? extent.size() : 0);
    block_->gather(whole.data(), root);
    if constexpr (is_packed) {
      return std::vector<T>(whole.begin(), whole.end());
    } else {
      return whole;
    }
  }

 private:
  friend detail::mpi::array_access;

  distributed_array(const communicator& group, const amp::extent<N>& shape, const detail::mpi::row_blocks& blocks,
                    const accelerator_view& device_view)
      : extent(shape),
        stored_(allocate(detail::mpi::with_rows(shape, blocks.count(group.rank()) + 2 * blocks.halo), device_view)),
        block_(std::make_unique<detail::mpi::block>(group, blocks, as_bytes(stored_))) {}

  static detail::mpi::row_blocks agreed(const communicator& group, const amp::extent<N>& shape,
                                        const layout& division) {
    detail::dense_bytes(detail::components(shape), sizeof(T));  // Refuses a negative or enormous extent.
    if (row_bytes(shape) > std::size_t{std::numeric_limits<int>::max()}) {
      throw runtime_exception(
          "a row of the extent " + detail::algorithms::shape_text(shape) +
          " takes 2 GB or more, which is too long a message. Make the first dimension the longest.");
    }
    detail::mpi::row_blocks blocks(shape[0], group.size(), division);
    detail::mpi::require_agreement(group, detail::components(shape), sizeof(T), blocks);
    return blocks;
  }

  static std::size_t row_bytes(const amp::extent<N>& shape) {
    return detail::mpi::with_rows(shape, 1).size() * sizeof(T);
  }

  static array_view<T, N> allocate(const amp::extent<N>& shape, const accelerator_view& device_view) {
    array<T, N> storage(shape, device_view);
    return storage;
  }

  static detail::mpi::block::byte_rows as_bytes(const array_view<T, N>& stored) {
    const amp::extent<2> shape(stored.extent[0], static_cast<int>(row_bytes(stored.extent)));
    return {detail::window<2>::dense(window_of(stored).source, 1, shape), place_of(stored)};
  }

  [[nodiscard]] array_view<T, N> own_part() const {
    const amp::extent<N> origin = detail::mpi::with_rows(amp::extent<N>(), block_->blocks.halo);
    return {window_of(stored_).section(origin, detail::mpi::with_rows(extent, own_rows())), place_of(stored_)};
  }

  [[nodiscard]] detail::index_subscript<N> in_storage(const subscript& at) const {
    return {detail::moved_down(at.point, as_argument(block_->blocks.halo - first_row())), at.where};
  }

  array_view<T, N> stored_;
  array_view<const T, N> readable_ = stored_;
  std::unique_ptr<detail::mpi::block> block_;
};

}  // namespace mpi
}  // namespace amp
