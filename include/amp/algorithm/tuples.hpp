// Lets `parallel_reduce` keep a `std::tuple` in device memory, as a struct with the same members.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "amp/algorithm/arguments.hpp"

namespace amp {
namespace detail {

template <class First, class... Rest>
struct chain {
  First first;
  chain<Rest...> rest;
};

template <class Last>
struct chain<Last> {
  Last first;
};

template <class First, class... Rest>
struct structure<chain<First, Rest...>> {
  template <class Object, class Visit>
  static auto members(Object& object, Visit visit) {
    if constexpr (sizeof...(Rest) == 0) {
      return visit(object.first);
    } else {
      return visit(object.first, object.rest);
    }
  }
};

}  // namespace detail

template <class First, class... Rest, class Plain>
struct val_members<detail::chain<First, Rest...>, Plain> : detail::struct_base<Plain> {
  alignas(First) val<First> first;
  alignas(detail::chain<Rest...>) val<detail::chain<Rest...>> rest;
};

template <class Last, class Plain>
struct val_members<detail::chain<Last>, Plain> : detail::struct_base<Plain> {
  alignas(Last) val<Last> first;
};

namespace detail::algorithms {

// A member of a chain, or of a val of one.
template <std::size_t Number, class Chain>
auto& link(Chain& whole) {
  if constexpr (Number == 0) {
    return whole.first;
  } else {
    return algorithms::link<Number - 1>(whole.rest);
  }
}

// How a result of type T is reduced: as a value of the element type `stored`, which the user's code sees as `vals`.
template <class T>
struct reduction_of;

template <element_type T>
struct reduction_of<T> {
  using stored = T;
  using vals = val<T>;

  template <class Op>
  static constexpr bool is_combined_by = combines<Op, T>;

  static const T& store(const T& plain) { return plain; }
  static const T& load(const T& plain) { return plain; }
  static val<T> store_vals(const vals& given) { return given; }

  template <class Op>
  static const Op& on_stored(const Op& op) {
    return op;
  }
};

template <element_type... Parts>
requires(sizeof...(Parts) > 0) struct reduction_of<std::tuple<Parts...>> {
  using stored = chain<Parts...>;
  using vals = std::tuple<val<Parts>...>;

  template <class Op>
  static constexpr bool takes_tuples = std::is_invocable_r_v<vals, const Op&, const vals&, const vals&>;

  // An operation that does not take whole tuples is applied to each part.
  template <class Op>
  static constexpr bool is_combined_by = [] {
    if constexpr (takes_tuples<Op>) {
      return true;
    } else {
      return (combines<Op, Parts> && ...);
    }
  }();

  static stored store(const std::tuple<Parts...>& plain) {
    stored made{};
    for_each_part([&](auto number) { link<number>(made) = std::get<number>(plain); });
    return made;
  }

  static std::tuple<Parts...> load(const stored& whole) { return as_tuple<std::tuple<Parts...>>(whole); }

  static val<stored> store_vals(const vals& given) {
    val<stored> made;
    for_each_part([&](auto number) { link<number>(made) = std::get<number>(given); });
    return made;
  }

  template <class Op>
  static auto on_stored(const Op& op) {
    return [&op](const val<stored>& a, const val<stored>& b) {
      if constexpr (takes_tuples<Op>) {
        return store_vals(op(as_tuple<vals>(a), as_tuple<vals>(b)));
      } else {
        val<stored> made;
        for_each_part([&](auto number) { link<number>(made) = detail::on_vals(op)(link<number>(a), link<number>(b)); });
        return made;
      }
    };
  }

 private:
  template <class Visit>
  static void for_each_part(const Visit& visit) {
    [&]<std::size_t... Number>(std::index_sequence<Number...>) {
      (visit(std::integral_constant<std::size_t, Number>()), ...);
    }
    (std::index_sequence_for<Parts...>());
  }

  template <class Tuple, class Chain>
  static Tuple as_tuple(const Chain& whole) {
    return [&]<std::size_t... Number>(std::index_sequence<Number...>) { return Tuple(link<Number>(whole)...); }
    (std::index_sequence_for<Parts...>());
  }
};

}  // namespace detail::algorithms
}  // namespace amp
