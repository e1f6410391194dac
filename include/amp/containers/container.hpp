// The sections and reshapes of arrays and views, on top of their subscripts.
#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "amp/containers/elements.hpp"

namespace amp::detail {

// The arguments of a constructor of rank 4 or more that begin with the N sides of its extent.
template <int N, class... Arguments>
concept sides_first = (N > 3) && (int{passes_as_int<std::remove_cvref_t<Arguments>>} + ... + 0) >= N;

template <int N, class... Arguments>
using after_sides = std::make_index_sequence<sizeof...(Arguments) - std::size_t{N}>;

template <int N, class Tuple>
extent<N> leading_sides(const Tuple& arguments) {
  return [&]<std::size_t... Side>(std::index_sequence<Side...>) { return extent<N>(std::get<Side>(arguments)...); }
  (std::make_index_sequence<std::size_t{N}>());
}

// Every view made here shares its parent's data. One that does not fit throws runtime_exception.
template <class T, class ConstT, int N>
class container : public elements<T, ConstT, N> {
 public:
// A section has an origin and an extent, each either whole or as components. The origin defaults to zero, and the
// extent to all that is left. `view_as` gives contiguous elements another extent, of no more elements; `reinterpret_as`
// gives their bytes another type.
#define AMP_DETAIL_SUBVIEWS(Element, qualifier)                                                           \
  array_view<Element, N> section(const index<N>& origin, const amp::extent<N>& shape) qualifier {         \
    return {this->window_.section(origin, shape), this->place_};                                          \
  }                                                                                                       \
  array_view<Element, N> section(const index<N>& origin) qualifier {                                      \
    return {this->window_.section_from(origin), this->place_};                                            \
  }                                                                                                       \
  array_view<Element, N> section(const amp::extent<N>& shape) qualifier {                                 \
    return {this->window_.section(amp::extent<N>(), shape), this->place_};                                \
  }                                                                                                       \
  template <integer_subscript I>                                                                          \
  auto section(const I& i0, side_length e0) qualifier requires(N == 1) {                                  \
    return section_at<Element>(amp::extent<1>(e0), i0);                                                   \
  }                                                                                                       \
  template <integer_subscript I, integer_subscript J>                                                     \
  auto section(const I& i0, const J& i1, side_length e0, side_length e1) qualifier requires(N == 2) {     \
    return section_at<Element>({e0, e1}, i0, i1);                                                         \
  }                                                                                                       \
  template <integer_subscript I, integer_subscript J, integer_subscript K>                                \
  auto section(const I& i0, const J& i1, const K& i2, side_length e0, side_length e1, side_length e2)     \
      qualifier requires(N == 3) {                                                                        \
    return section_at<Element>({e0, e1, e2}, i0, i1, i2);                                                 \
  }                                                                                                       \
  template <integer_subscript... Numbers>                                                                 \
  auto section(const Numbers&... numbers) qualifier requires(N > 3 && sizeof...(Numbers) == 2 * N) {      \
    return section_by_numbers<Element>(std::tie(numbers...), std::make_index_sequence<std::size_t{N}>()); \
  }                                                                                                       \
  template <int M>                                                                                        \
  array_view<Element, M> view_as(const amp::extent<M>& shape) qualifier {                                 \
    return {this->window_.reshaped(shape), this->place_};                                                 \
  }                                                                                                       \
  template <storable Other>                                                                               \
  array_view<const_like<Element, Other>, 1> reinterpret_as() qualifier {                                  \
    return {this->window_.reinterpreted(trace::footprint_of<Other>), this->place_};                       \
  }
  AMP_DETAIL_SUBVIEWS(T, &)
  AMP_DETAIL_SUBVIEWS(ConstT, const&)
#undef AMP_DETAIL_SUBVIEWS

 protected:
  using elements<T, ConstT, N>::elements;

 private:
  // `numbers` has the components of the origin, and then those of the extent.
  template <class Element, class Tuple, std::size_t... Dimension>
  auto section_by_numbers(const Tuple& numbers, std::index_sequence<Dimension...> /*all*/) const {
    return section_at<Element>(amp::extent<N>(std::get<N + Dimension>(numbers)...), std::get<Dimension>(numbers)...);
  }

  template <class Element, class... Components>
  auto section_at(const amp::extent<N>& shape, const Components&... origin) const {
    if constexpr ((any_val<Components> || ...)) {
      return kernel_view<Element, N>(this->window_.section(index<N>(as_origin(origin)...), shape), this->place_);
    } else {
      const amp::extent<N> plain(as_component(origin)...);
      return array_view<Element, N>(this->window_.section(plain, shape), this->place_);
    }
  }
};

// Matches any array or view, and names its element type and rank.
template <class T, class ConstT, int N>
std::type_identity<array_view<std::remove_const_t<T>, N>> kind_of(const container<T, ConstT, N>&);

template <class Container>
concept any_container = requires(const Container& each) {
  detail::kind_of(each);
};

template <class Expression, class View>
concept assigns_to = requires(const Expression& source, const View& target) {
  source.assign_to(target);
};

template <class A, class B>
concept same_kind =
    std::same_as<decltype(detail::kind_of(std::declval<A>())), decltype(detail::kind_of(std::declval<B>()))>;

}  // namespace amp::detail
