// `gather` and `scatter`: copies through a list of indices, which is checked before anything is written.
#pragma once

#include <string>
#include <type_traits>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// Throws unless each index is at least zero and below `limit`. `target` names what they index.
template <class Indices>
void require_indices_below(const workplace& place, const char* algorithm, const Indices& indices, int limit,
                           const char* target) {
  using Unsigned = std::make_unsigned_t<promoted<value_in<Indices>>>;  // A negative index becomes a very large one.
  const int size = indices.get_extent()[0];
  const auto position_if_bad = [&](const index<1>& point) {
    const val<bool> is_bad = val<Unsigned>(indices[point]) >= as_argument(static_cast<Unsigned>(limit));
    return amp::select(is_bad, point[0], as_argument(size));
  };
  const auto least = [](const val<int>& a, const val<int>& b) { return amp::min(a, b); };
  const int first_bad = fold_from(place, indices.get_extent(), size, least, position_if_bad);
  if (first_bad < size)
    throw runtime_exception(std::string(algorithm) + " was given the index " +
                            std::to_string(+plain_value(indices[val(first_bad)])) + " at position " +
                            std::to_string(first_bad) + ", and " + target + " has the extent " +
                            shape_text(extent<1>(limit)) + '.');
}

template <class Indices, class In, class Out>
void gather(const Indices& indices, const In& in, const array_view<Out>& out) {
  require_equal("gather", indices.get_extent(), out.extent);
  if (out.extent[0] == 0) return;
  const workplace place = workplace_for(indices, in, out);
  require_indices_below(place, "gather", indices, in.get_extent()[0], "the input");
  const Indices positions = apart_from(place, indices, out, sharing::in_place);
  const In source = apart_from(place, in, out, sharing::none);
  place.launch(out.extent, [&](const index<1>& point) { out[point] = source[val<int>(positions[point])]; });
}

template <class In, class Indices, class Out>
void scatter(const In& in, const Indices& indices, const array_view<Out>& out) {
  const extent<1> shape = in.get_extent();
  require_equal("scatter", shape, indices.get_extent());
  if (shape[0] == 0) return;
  const workplace place = workplace_for(in, indices, out);
  require_indices_below(place, "scatter", indices, out.extent[0], "the output");
  const Indices positions = apart_from(place, indices, out, sharing::none);
  const In source = apart_from(place, in, out, sharing::none);
  if constexpr (scalar_type<Out>) {
    place.launch(shape, [&](const index<1>& point) { out[positions[point]] = source[point]; });
  } else {
    // Two structs that were stored at one index at once could leave a mixture. So each index first picks one of them.
    const array_view<int> winners = scratch<int>(place, out.extent);
    place.launch(shape, [&](const index<1>& point) { winners[positions[point]] = point[0]; });
    place.launch(shape, [&](const index<1>& point) {
      if (const val<int> target = positions[point]; winners[target] == point[0]) out[target] = source[point];
    });
  }
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Sets `out[i]` to `in[indices[i]]`. An index outside `in` throws `runtime_exception`, and nothing is written.
template <detail::algorithms::integers Indices, detail::algorithms::input<1> In, detail::algorithms::writable<1> Out>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void gather(const Indices& indices, const In& in, Out&& out) {
  namespace algorithms = detail::algorithms;
  algorithms::gather(algorithms::as_input(indices), algorithms::as_input(in), algorithms::as_view(out));
}

/// Sets `out[indices[i]]` to `in[i]`, and leaves the rest of `out` as it is. An index that repeats gets one of its
/// elements, whole. An index outside `out` throws `runtime_exception`, and nothing is written.
template <detail::algorithms::input<1> In, detail::algorithms::integers Indices, detail::algorithms::writable<1> Out>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void scatter(const In& in, const Indices& indices, Out&& out) {
  namespace algorithms = detail::algorithms;
  algorithms::scatter(algorithms::as_input(in), algorithms::as_input(indices), algorithms::as_view(out));
}

}  // namespace detail::no_adl
}  // namespace amp
