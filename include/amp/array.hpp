// `array<T, N>`: data that belongs to an accelerator.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "amp/array_view.hpp"
#include "amp/support/allocation.hpp"

namespace amp {
namespace detail {

// Where an array lives: the last arguments of its constructors.
struct array_place {
  array_place() : array_place(default_view()) {}
  explicit array_place(const accelerator_view& view, access_type access = access_type_auto)
      : view(view), associated(view), access(cpu_access_on(view, access)) {}

  // Only what lives on the host can be staged for another view.
  array_place(const accelerator_view& view, const accelerator_view& associated)
      : view(view), associated(view.accelerator.is_emulated ? associated : view), access(access_type_read_write) {}

  accelerator_view view, associated;
  access_type access;
};

template <class... Arguments>
concept placement = std::constructible_from<array_place, const Arguments&...>;

// What may follow an array's shape: up to two iterators, and then a placement.
template <class T, class... Rest>
inline constexpr bool contents_and_place = placement<Rest...>;
template <class T, reads<T> Iterator, class... Rest>
inline constexpr bool contents_and_place<T, Iterator, Rest...> = placement<Rest...>;
template <class T, reads<T> Iterator, class... Rest>
inline constexpr bool contents_and_place<T, Iterator, Iterator, Rest...> = placement<Rest...>;

}  // namespace detail

/// N-dimensional data that an accelerator owns. Copying it copies the data, and kernels capture it by reference.
///
/// A constructor takes a shape (an extent, or N integers), then the contents (nothing for zeros, `first`, or
/// `first, last`), then a placement: nothing for the default accelerator, `view`, `view, access_type`, or, for a
/// staging array, `view, associated_view`. An `array_view` can stand for both shape and contents.
template <detail::storable T, int N>
class array : public detail::container<T, const T, N> {
  static_assert(!std::is_const_v<T>,
                "an array's elements cannot be const: use a const array or an array_view<const T>");
  using base = detail::container<T, const T, N>;
  using side = detail::side_length;
  using position = detail::source_position;

 public:
  const amp::accelerator_view& accelerator_view = this->place_;
  const amp::accelerator_view associated_accelerator_view;  ///< Where a staging array's data is bound, or else its own.
  const access_type cpu_access_type;

  template <class... Place>
  requires detail::placement<Place...>
  explicit array(const amp::extent<N>& shape, const Place&... place) : array(detail::array_place(place...), shape) {}

  template <detail::reads<T> Iterator, class... Place>
  requires detail::placement<Place...> array(const amp::extent<N>& shape, Iterator first, const Place&... place)
      : array(shape, place...) {
    amp::copy(first, *this);
  }

  template <detail::reads<T> Iterator, class... Place>
  requires detail::placement<Place...> array(const amp::extent<N>& shape, Iterator first, Iterator last,
                                             const Place&... place)
      : array(shape, place...) {
    amp::copy(first, last, *this);
  }

  template <class... Rest>
  requires(N == 1 && detail::contents_and_place<T, Rest...>) explicit array(side e0, Rest... rest)
      : array(amp::extent<1>(e0), rest...) {}

  template <class... Rest>
  requires(N == 2 && detail::contents_and_place<T, Rest...>) array(side e0, side e1, Rest... rest)
      : array(amp::extent<2>(e0, e1), rest...) {}

  template <class... Rest>
  requires(N == 3 && detail::contents_and_place<T, Rest...>) array(side e0, side e1, side e2, Rest... rest)
      : array(amp::extent<3>(e0, e1, e2), rest...) {}

  template <class... Arguments>
  requires detail::sides_first<N, Arguments...> array(Arguments... arguments)
      : array(detail::after_sides<N, Arguments...>(), std::tie(arguments...)) {}

  template <class... Place>
  requires detail::placement<Place...>
  explicit array(const array_view<const T, N>& source, const Place&... place) : array(source.extent, place...) {
    amp::copy(source, *this);
  }

  array(const array& other) : array(other.place(), other.extent) { amp::copy(other, *this); }

  /// Leaves `other` empty. Views of it now view this one.
  array(array&& other) noexcept : array(other.place(), other.window_) {
    const detail::array_place same = place();
    std::destroy_at(std::addressof(other));
    ::new (static_cast<void*>(std::addressof(other)))
        array(same, detail::window<N>::dense(detail::runtime::empty_source(), sizeof(T), {}));
  }

  /// Takes the extent, placement and contents of `other`. Existing views keep the old data.
  array& operator=(const array& other) { return this == std::addressof(other) ? *this : detail::replace(*this, other); }
  array& operator=(array&& other) noexcept { return detail::replace(*this, std::move(other)); }

  /// Copies the elements of a view with the same extent.
  array& operator=(const array_view<const T, N>& source) {
    amp::copy(source, *this);
    return *this;
  }

  /// Computes an expression of <amp/program.hpp> into these elements.
  template <detail::assigns_to<array_view<T, N>> Expression>
  array& operator=(const Expression& source) {
    source.assign_to(array_view<T, N>(*this));
    return *this;
  }

  ~array() = default;

  [[nodiscard]] amp::accelerator_view get_accelerator_view() const { return accelerator_view; }
  [[nodiscard]] amp::accelerator_view get_associated_accelerator_view() const { return associated_accelerator_view; }
  [[nodiscard]] access_type get_cpu_access_type() const { return cpu_access_type; }

  template <detail::writable_container Destination>
  requires detail::same_kind<base, Destination>
  void copy_to(Destination&& destination, position where = position::here()) const {
    amp::copy(*this, destination, where);
  }

  /// The elements in row-major order.
  operator std::vector<T>() const {
    const T* const first = this->data({});
    return detail::allocating_for("a copy of an array",
                                  [&] { return std::vector<T>(first, first + this->extent.size()); });
  }

 private:
  template <std::size_t... Rest, class Tuple>
  array(std::index_sequence<Rest...> /*rest*/, const Tuple& arguments)
      : array(detail::leading_sides<N>(arguments), std::get<N + Rest>(arguments)...) {}

  array(const detail::array_place& place, const amp::extent<N>& shape)
      : array(place, detail::allocated_window<T>(shape, detail::shared_queue_of(place.view),
                                                 detail::shared_queue_of(place.associated).get())) {}

  array(const detail::array_place& place, detail::window<N> covered)
      : base(std::move(covered), place.view),
        associated_accelerator_view(place.associated),
        cpu_access_type(place.access) {}

  [[nodiscard]] detail::array_place place() const {
    detail::array_place own(accelerator_view, associated_accelerator_view);
    own.access = cpu_access_type;
    return own;
  }
};

}  // namespace amp
