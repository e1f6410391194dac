// `extent<N>` and `tiled_extent`: the shape of an array or of a launch.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "amp/index.hpp"
#include "amp/support/error.hpp"

namespace amp {

namespace detail {

// Trailing zeros mean a lower rank, as in C++ AMP.
template <int D0, int D1, int D2>
concept valid_tile = D0 >
0 && D1 >= 0 && D2 >= 0 && (D1 > 0 || D2 == 0);

constexpr int tile_rank(int d1, int d2) { return d2 > 0 ? 3 : d1 > 0 ? 2 : 1; }

}  // namespace detail

template <int D0, int D1 = 0, int D2 = 0>
requires detail::valid_tile<D0, D1, D2>
class tiled_extent;

/// A size in each of N dimensions, the most significant first. Its components are plain `int`s, and start as zero.
/// A size or a result of arithmetic that does not fit one throws runtime_exception.
template <int N>
class extent : public detail::coordinates<extent<N>, int, N> {
 public:
  using detail::coordinates<extent, int, N>::coordinates;

  /// The number of elements.
  [[nodiscard]] constexpr std::uint64_t size() const {
    std::uint64_t count = 1;
    for (int d = 0; d < N; ++d) count *= static_cast<std::uint64_t>((*this)[d]);
    return count;
  }

  /// Whether `point` lies inside. It does not branch.
  [[nodiscard]] val<bool> contains(const index<N>& point,
                                   detail::source_position where = detail::source_position::here()) const {
    const auto inside = [&](int d) {
      return detail::both(detail::operand(point[d], where) >= detail::operand(0, where),
                          detail::operand(point[d], where) < detail::operand((*this)[d], where));
    };
    val<bool> all = inside(0);
    for (int d = 1; d < N; ++d) all = detail::both(all, inside(d));
    return all;
  }

  /// The same extent, to be launched in tiles of the given size.
  template <int... Tile>
  requires(sizeof...(Tile) == N && N <= 3 && ((Tile > 0) && ...))
      [[nodiscard]] constexpr tiled_extent<Tile...> tile() const {
    return *this;
  }

  friend constexpr bool operator==(const extent& a, const extent& b) {
    for (int d = 0; d < N; ++d)
      if (a[d] != b[d]) return false;
    return true;
  }

// A scalar that an `int` may not hold is checked, and then goes to the operator for an `int`.
#define AMP_DETAIL_CHECKED_OPERATOR(symbol)                            \
  template <detail::may_exceed_int Number>                             \
  friend constexpr extent operator symbol(const extent& a, Number b) { \
    return a symbol checked(b);                                        \
  }                                                                    \
  template <detail::may_exceed_int Number>                             \
  friend constexpr extent operator symbol(Number a, const extent& b) { \
    return checked(a) symbol b;                                        \
  }                                                                    \
  template <detail::may_exceed_int Number>                             \
  friend constexpr extent& operator symbol##=(extent& a, Number b) {   \
    return a = a symbol b;                                             \
  }
  AMP_DETAIL_CHECKED_OPERATOR(+)
  AMP_DETAIL_CHECKED_OPERATOR(-)
  AMP_DETAIL_CHECKED_OPERATOR(*)
  AMP_DETAIL_CHECKED_OPERATOR(/)
  AMP_DETAIL_CHECKED_OPERATOR(%)
#undef AMP_DETAIL_CHECKED_OPERATOR

  /// An extent is a host value, so inside a kernel these take only an index that the host knows.
  friend extent operator+(const extent& a, const index<N>& b) { return a + plain(b); }
  friend extent operator-(const extent& a, const index<N>& b) { return a - plain(b); }
  friend extent& operator+=(extent& a, const index<N>& b) { return a += plain(b); }
  friend extent& operator-=(extent& a, const index<N>& b) { return a -= plain(b); }

 private:
  template <class Number>
  static constexpr int checked(Number operand) {
    return detail::as_component(operand, "an extent's operand");
  }

  static extent plain(const index<N>& point) {
    return extent(detail::generated{}, [&](int d) {
      return detail::known_on_host(point[d],
                                   "an extent is a host value, and the index that is combined with it here is device "
                                   "data. Keep the result in an index.");
    });
  }
};

namespace detail {

template <int N>
std::span<const int> components(const extent<N>& shape) {
  return {&shape[0], static_cast<std::size_t>(N)};
}

template <int D0, int D1, int D2>
inline constexpr extent<tile_rank(D1, D2)> tile_shape{generated{}, [](int d) {
                                                        return d == 0 ? D0 : d == 1 ? D1 : D2;
                                                      }};

// What `tiled_extent` and `tiled_index` both say about their tile.
template <int D0, int D1, int D2>
struct tile_properties {
  static constexpr int tile_dim0 = D0;
  static constexpr int tile_dim1 = D1;
  static constexpr int tile_dim2 = D2;
  static constexpr extent<tile_rank(D1, D2)> tile_extent = tile_shape<D0, D1, D2>;

  [[nodiscard]] constexpr extent<tile_rank(D1, D2)> get_tile_extent() const { return tile_extent; }
};

}  // namespace detail

/// An extent whose launch is divided into tiles of D0 x D1 x D2 work-items.
template <int D0, int D1, int D2>
requires detail::valid_tile<D0, D1, D2>
class tiled_extent : public extent<detail::tile_rank(D1, D2)>, public detail::tile_properties<D0, D1, D2> {
  using whole = extent<detail::tile_rank(D1, D2)>;

 public:
  constexpr tiled_extent() = default;
  constexpr tiled_extent(const whole& shape) : whole(shape) {}

  /// Rounded up to whole tiles. Throws invalid_compute_domain if a component would no longer fit an `int`.
  [[nodiscard]] constexpr tiled_extent pad() const {
    return whole(detail::generated{}, [this](int d) {
      const int side = tiled_extent::tile_extent[d];
      const int missing = (side - (*this)[d] % side) % side;
      if ((*this)[d] > std::numeric_limits<int>::max() - missing)
        throw invalid_compute_domain("padding " + std::to_string((*this)[d]) + " to tiles of " + std::to_string(side) +
                                     " passes the largest int. Split the launch.");
      return (*this)[d] + missing;
    });
  }

  /// Rounded down to whole tiles.
  [[nodiscard]] constexpr tiled_extent truncate() const {
    return whole(detail::generated{}, [this](int d) { return (*this)[d] - (*this)[d] % tiled_extent::tile_extent[d]; });
  }
};

}  // namespace amp

template <int N>
struct std::tuple_size<amp::extent<N>> : std::tuple_size<amp::index<N>> {};

template <int D0, int D1, int D2>
struct std::tuple_size<amp::tiled_extent<D0, D1, D2>> : std::tuple_size<amp::index<amp::detail::tile_rank(D1, D2)>> {};

template <std::size_t Dimension, int N>
struct std::tuple_element<Dimension, amp::extent<N>> : std::type_identity<int> {};

template <std::size_t Dimension, int D0, int D1, int D2>
struct std::tuple_element<Dimension, amp::tiled_extent<D0, D1, D2>> : std::type_identity<int> {};
