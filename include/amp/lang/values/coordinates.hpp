// The arithmetic that `index` and `extent` share.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "amp/lang/values/operators.hpp"
#include "amp/lang/values/sizes.hpp"

namespace amp::detail {

inline constexpr int max_rank = 128;

template <int N>
concept valid_rank = N >= 1 && N <= max_rank;

// Asks for coordinates whose component d is `make(d)`.
struct generated {};

// Plain components are combined in 64 bits, so that a result which does not fit an int is seen and refused.
constexpr std::int64_t widened(int component) { return component; }
inline const val<int>& widened(const val<int>& component) { return component; }

// Plain components that the constructors for one to three `int`s do not take: more of them, or some that may not fit.
template <class Component, int N, class... Sizes>
concept checked_components = std::same_as<Component, int> &&(sizeof...(Sizes) == N) && (passes_as_int<Sizes> && ...) &&
                             ((N > 3) || (may_exceed_int<Sizes> || ...));

// N components of type Component, `int` or `val<int>`, on which Derived works component by component.
template <class Derived, class Component, int N>
requires valid_rank<N>
class coordinates {
 public:
  static constexpr int rank = N;
  using value_type = Component;

  constexpr coordinates() = default;

  constexpr explicit coordinates(const Component& only) requires(N == 1) : components_{only} {}

  constexpr coordinates(const Component& first, const Component& second) requires(N == 2)
      : components_{first, second} {}

  constexpr coordinates(const Component& first, const Component& second, const Component& third) requires(N == 3)
      : components_{first, second, third} {}

  /// Throws runtime_exception if a size does not fit an `int`. A `val<int>` makes that check for itself.
  template <class... Sizes>
  requires checked_components<Component, N, Sizes...>
  constexpr explicit(N == 1) coordinates(Sizes... sizes) : components_{detail::as_extent(sizes)...} {}

  template <std::convertible_to<Component>... Parts>
  requires(any_val<Component>&& N > 3 && sizeof...(Parts) == N) coordinates(const Parts&... parts)
      : components_{parts...} {}

  /// From an array of N components.
  template <std::convertible_to<Component> Source>
  constexpr explicit coordinates(const Source* components)
      : coordinates(generated{}, [&](int d) { return components[d]; }) {}

  template <class Make>
  constexpr coordinates(generated /*tag*/, Make make) : coordinates(make, std::make_integer_sequence<int, N>()) {}

  constexpr Component& operator[](int dimension) { return note_read(), components_[dimension]; }
  constexpr const Component& operator[](int dimension) const { return note_read(), components_[dimension]; }

  /// For structured bindings: `auto [y, x] = idx`.
  template <std::size_t Dimension>
  [[nodiscard]] constexpr Component& get() & {
    return (*this)[int{Dimension}];
  }
  template <std::size_t Dimension>
  [[nodiscard]] constexpr const Component& get() const& {
    return (*this)[int{Dimension}];
  }
  template <std::size_t Dimension>
  [[nodiscard]] constexpr Component&& get() && {
    return std::move((*this)[int{Dimension}]);
  }

  // For the library's own reads, where the tracer is told of the numbers anyway.
  friend constexpr const Component* unnoted_components(const coordinates& of) { return of.components_; }

#define AMP_DETAIL_SCALAR_OPERATOR(symbol)                                                         \
  friend constexpr Derived& operator symbol##=(Derived& a, Component b) { return a = a symbol b; } \
  friend constexpr Derived operator symbol(const Derived& a, const Component& b) {                 \
    return Derived(generated{}, [&](int d) { return widened(a[d]) symbol b; });                    \
  }                                                                                                \
  friend constexpr Derived operator symbol(const Component& a, const Derived& b) {                 \
    return Derived(generated{}, [&](int d) { return a symbol widened(b[d]); });                    \
  }
  AMP_DETAIL_SCALAR_OPERATOR(+)
  AMP_DETAIL_SCALAR_OPERATOR(-)
  AMP_DETAIL_SCALAR_OPERATOR(*)
  AMP_DETAIL_SCALAR_OPERATOR(/)
  AMP_DETAIL_SCALAR_OPERATOR(%)
#undef AMP_DETAIL_SCALAR_OPERATOR

  friend constexpr Derived operator+(const Derived& a, const Derived& b) {
    return Derived(generated{}, [&](int d) { return widened(a[d]) + b[d]; });
  }

  friend constexpr Derived operator-(const Derived& a, const Derived& b) {
    return Derived(generated{}, [&](int d) { return widened(a[d]) - b[d]; });
  }

  friend constexpr Derived& operator+=(Derived& a, const Derived& b) { return a = a + b; }
  friend constexpr Derived& operator-=(Derived& a, const Derived& b) { return a = a - b; }
  friend constexpr Derived& operator++(Derived& a) { return a += 1; }
  friend constexpr Derived& operator--(Derived& a) { return a -= 1; }
  friend constexpr Derived operator++(Derived& a, int) { return std::exchange(a, a + 1); }
  friend constexpr Derived operator--(Derived& a, int) { return std::exchange(a, a - 1); }

 private:
  static constexpr void note_read() {
    if (std::same_as<Component, int> && !std::is_constant_evaluated()) trace::has_read_layout() = true;
  }

  template <class Make, int... Dimension>
  constexpr coordinates(Make& make, std::integer_sequence<int, Dimension...> /*all*/)
      : components_{component(make, Dimension)...} {}

  template <class Make>
  static constexpr decltype(auto) component(Make& make, int dimension) {
    if constexpr (std::same_as<Component, int>) {
      return detail::as_extent(make(dimension));
    } else {
      return make(dimension);
    }
  }

  Component components_[static_cast<std::size_t>(N)]{};
};

}  // namespace amp::detail
