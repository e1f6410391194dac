// `reduce_rows` and `reduce_columns`: a value for each line of a matrix.
//
// Long lines are folded onto a sixteenth of their length until they are short. Whichever way the lines run, adjacent
// work-items then read adjacent elements, which suits CPUs and GPUs alike.
#pragma once

#include <functional>
#include <string>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::algorithms {

inline constexpr int fold_factor = 16;

// Here and below, an element is converted to a Term, and `op` combines values of type Total.
template <int Axis, class Term, class Total, class In, class Op>
array_view<const Total, 2> shorten_lines(const workplace& place, const In& in, const Op& op) {
  extent<2> shape = in.get_extent();
  shape[Axis] = static_cast<int>(divide_up(shape[Axis], fold_factor));
  const array_view<Total, 2> out = scratch<Total>(place, shape);
  place.launch(shape, [&](const index<2>& point) {
    const val<int> step = as_argument(shape[Axis]);
    const auto at = [&](const val<int>& offset) -> val<Total> {
      index<2> moved = point;
      moved[Axis] += offset;
      return val<Term>(in[moved]);
    };
    val<Total> total = val<Term>(in[point]);
    val<int> offset = step;
    const val<int> length = as_argument(in.get_extent()[Axis]);
    for (; length - offset >= step; offset += step) total = call<Total>(op, total, at(offset));
    if (point[Axis] < length - offset) total = call<Total>(op, total, at(offset));
    out[point] = total;
  });
  return out;
}

template <int Axis, class Term, class Total, class In, class T, class Op>
void reduce_lines(const workplace& place, const In& in, const array_view<T>& out, const T& init, const Op& op) {
  if (in.get_extent()[Axis] > fold_factor)
    return reduce_lines<Axis, Total, Total>(place, shorten_lines<Axis, Term, Total>(place, in, op), out, init, op);
  const auto source = apart_from(place, in, out, sharing::none);
  place.launch(out.extent, [&](const index<1>& line) {
    val<Total> total = given(init);
    index<2> point;
    point[1 - Axis] = line[0];
    for (; point[Axis] < as_argument(source.get_extent()[Axis]); ++point[Axis])
      total = call<Total>(op, total, val<Total>(val<Term>(source[point])));
    out[line] = total;
  });
}

template <int Axis, class In, class T, class Op>
void reduce_along(const In& in, const array_view<T>& out, const T& init, const Op& op) {
  if (out.extent[0] != in.get_extent()[1 - Axis])
    throw runtime_exception(std::string("reducing each ") + (Axis == 0 ? "column" : "row") + " of the extent " +
                            shape_text(in.get_extent()) + " gives " + std::to_string(in.get_extent()[1 - Axis]) +
                            " values, and the output has the extent " + shape_text(out.extent) + '.');
  if (out.extent[0] > 0)
    reduce_lines<Axis, T, total_of<T, Op>>(workplace_for(in, out), in, out, init, on_totals<T>(op));
}

}  // namespace detail::algorithms

/// Sets `out[i]` to `op` over `init` and row i of `in`. `op` must be associative and commutative.
template <detail::algorithms::input<2> In, detail::algorithms::writable<1> Out,
          detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void reduce_rows(const In& in, Out&& out, const detail::algorithms::value_in<Out>& init, Op op = {}) {
  detail::algorithms::reduce_along<1>(detail::algorithms::as_input(in), detail::algorithms::as_view(out), init, op);
}

/// Sets `out[j]` to `op` over `init` and column j of `in`. `op` must be associative and commutative.
template <detail::algorithms::input<2> In, detail::algorithms::writable<1> Out,
          detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void reduce_columns(const In& in, Out&& out, const detail::algorithms::value_in<Out>& init, Op op = {}) {
  detail::algorithms::reduce_along<0>(detail::algorithms::as_input(in), detail::algorithms::as_view(out), init, op);
}

}  // namespace amp
