// `iota`: consecutive numbers.
#pragma once

#include <type_traits>

#include "amp/algorithm/arguments.hpp"

namespace amp {
namespace detail::algorithms {

template <class T>
void iota(const array_view<T>& out, T first) {
  if (out.extent[0] == 0) return;
  parallel_for_each(device_view_for(out), out.extent,
                    [&](const index<1>& point) { out[point] = as_argument(first) + point[0]; });
}

}  // namespace detail::algorithms

/// Sets `out[i]` to `first + i`.
template <detail::algorithms::writable<1> Out>
requires std::is_arithmetic_v<detail::algorithms::value_in<Out>>
void iota(Out&& out, detail::algorithms::value_in<Out> first = {}) {
  detail::algorithms::iota(detail::algorithms::as_view(out), first);
}

}  // namespace amp
