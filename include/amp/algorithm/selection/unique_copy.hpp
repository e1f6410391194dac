// `unique_copy`: the first element of each run of equal ones.
#pragma once

#include <functional>

#include "amp/algorithm/selection/run_starts.hpp"
#include "amp/algorithm/selection/selection.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, class Out, class Equal>
int unique_copy(const In& in, const array_view<Out>& out, const Equal& equal) {
  const int size = in.get_extent()[0];
  if (size == 0) return 0;
  const workplace place = workplace_for(in, out);
  const In source = apart_from(place, in, out, sharing::none);
  const selection firsts(place, size, run_starts(source, equal));
  firsts.require_room("unique_copy", out.extent);
  firsts.copy(source, out);
  return firsts.total();
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Copies each element that is not `equal` to the one before it to the start of `out`, in order, and returns their
/// number. The rest of `out` stays as it is. If they do not fit, throws `runtime_exception`.
template <detail::algorithms::input<1> In, detail::algorithms::writable<1> Out,
          detail::algorithms::function_of_elements<bool, In, In> Equal = std::equal_to<>>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
int unique_copy(const In& in, Out&& out, Equal equal = {}) {
  return detail::algorithms::unique_copy(detail::algorithms::as_input(in), detail::algorithms::as_view(out), equal);
}

}  // namespace detail::no_adl
}  // namespace amp
