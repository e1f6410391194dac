// What an algorithm reads: an array, a view, or an expression of <amp/program.hpp>, which its kernels compute as they
// go.
//
// Inside an algorithm an input is a read-only view or an expression. Both have `get_extent()`, and both take an index
// as a subscript, or a `val` for each dimension.
#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/sources.hpp"
#include "amp/algorithm/values.hpp"

namespace amp {

template <detail::algorithms::one_or_more T, int N = 1>
class expression;

}  // namespace amp

namespace amp::detail::algorithms {

// It is defined with `expression`.
template <class T, int N>
const sources& sources_of(const expression<T, N>& source);

template <class Data>
inline constexpr bool is_expression = false;
template <class T, int N>
inline constexpr bool is_expression<expression<T, N>> = true;

template <class Data>
concept lazy = is_expression<Data>;

// An array, a view or an expression, of any rank if Rank is zero. An expression's elements may be tuples.
template <class Data, int Rank = 0>
concept array_like = readable<Data, Rank> ||(lazy<Data> && (Rank == 0 || rank_of<Data> == Rank));

// The same, with one value in each element.
template <class Data, int Rank = 0>
concept input = array_like<Data, Rank> && element_type<value_in<Data>>;

// A list of positions.
template <class Data>
concept integers = input<Data, 1> && std::integral<value_in<Data>>;

template <array_like Data>
auto as_input(const Data& data) {
  if constexpr (lazy<Data>) {
    return data;
  } else {
    return input_view<Data>(data);
  }
}

template <class Function, class Result, class List>
inline constexpr bool takes_list = false;
template <class Function, class Result, class... T>
inline constexpr bool takes_list<Function, Result, std::tuple<T...>> = function_of<Function, Result, T...>;

// Takes an element of each of Data. A tuple counts as one argument for each component.
template <class Function, class Result, class... Data>
concept function_of_elements = takes_list<Function, Result, flat_list<value_in<Data>...>>;

// The predicate where none is given: a number is true unless it is zero.
struct is_true {
  template <number T>
  val<bool> operator()(const val<T>& each) const {
    return val<bool>(each);
  }
};

template <class Result, int N, class Function, class... In>
val<Result> call_at(const index<N>& point, const Function& function, const In&... in) {
  if constexpr ((input<In> && ...)) {
    return call<Result>(function, in[point]...);
  } else {
    return algorithms::spread([&](const auto&... each) { return call<Result>(function, each...); }, in[point]...);
  }
}

// Where an algorithm's kernels run. Expressions of one type may be put together in any way, and so each launch also
// says which family of kernels it belongs to: see `family_member`.
struct workplace : accelerator_view {
  workplace(const accelerator_view& device_view, std::size_t kernel_family = 0)
      : accelerator_view(device_view), family(kernel_family) {}

  template <class Extent, class Kernel>
  void launch(const Extent& items, const Kernel& kernel, source_position where = source_position::here()) const {
    parallel_for_each(*this, items, family_member(family, kernel), where);
  }

  std::size_t family;
};

// For an algorithm's inputs and outputs, in the order of its arguments.
template <class... Data>
workplace workplace_for(const Data&... data) {
  if constexpr ((lazy<Data> || ...)) {
    sources all;
    (all.add(sources_of(data)), ...);
    return {all.device_view_with(), all.family()};
  } else {
    return device_view_for(data...);
  }
}

template <lazy In, class Out>
bool is_spoiled_by(const In& in, const Out& out, sharing allowed) {
  return sources_of(in).is_spoiled_by(memory_footprint(out), allowed);
}

// A view of an input's elements, for code that reads each many times. An expression is computed now.
template <input In>
input_view<In> in_memory(const accelerator_view& device_view, const In& in) {
  if constexpr (lazy<In>) {
    const auto computed = scratch<value_in<In>>(device_view, in.get_extent());
    in.assign_to(computed);
    return computed;
  } else {
    return in;
  }
}

// `in`, or its elements computed beforehand if writing `out` could change one before it is read.
template <lazy In, class Out>
In apart_from(const accelerator_view& device_view, const In& in, const Out& out, sharing allowed) {
  return is_spoiled_by(in, out, allowed) ? In(in_memory(device_view, in)) : in;
}

}  // namespace amp::detail::algorithms
