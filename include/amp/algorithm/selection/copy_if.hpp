// `copy_if`: the elements that pass a test, in order.
#pragma once

#include "amp/algorithm/selection/selection.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, class Out, class Predicate>
int copy_if(const In& in, const array_view<Out>& out, const Predicate& predicate) {
  const int size = in.get_extent()[0];
  if (size == 0) return 0;
  const workplace place = workplace_for(in, out);
  const In source = apart_from(place, in, out, sharing::none);
  const selection passing(place, size, [&](const val<int>& at) { return call<bool>(predicate, source[at]); });
  passing.require_room("copy_if", out.extent);
  passing.copy(source, out);
  return passing.total();
}

}  // namespace detail::algorithms

/// Copies the elements for which `predicate` holds to the start of `out`, in order, and returns their number. The rest
/// of `out` stays as it is. If they do not fit, throws `runtime_exception`.
template <detail::algorithms::input<1> In, detail::algorithms::writable<1> Out,
          detail::function_of<bool, detail::algorithms::value_in<In>> Predicate>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
int copy_if(const In& in, Out&& out, Predicate predicate) {
  return detail::algorithms::copy_if(detail::algorithms::as_input(in), detail::algorithms::as_view(out), predicate);
}

}  // namespace amp
