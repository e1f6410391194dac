// `copy_if`: the elements that pass a test, in order.
#pragma once

#include <functional>
#include <string>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/prefix.hpp"
#include "amp/algorithm/reduce.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, class Out, class Predicate>
int copy_if(const array_view<const In>& in, const array_view<Out>& out, const Predicate& predicate) {
  if (in.extent[0] == 0) return 0;
  const auto passes = [&](const val<In>& element) { return val<int>(call<bool>(predicate, element)); };
  if (out.extent[0] < in.extent[0]) {
    const int count = amp::transform_reduce(in, 0, std::plus<>{}, passes);
    if (count > out.extent[0])
      throw runtime_exception("copy_if keeps " + std::to_string(count) + " elements of the extent " +
                              shape_text(in.extent) + ", and the output has the extent " + shape_text(out.extent) +
                              '.');
    if (count == 0) return 0;
  }
  const accelerator_view device_view = device_view_for(in, out);
  const auto source = apart_from(device_view, in, out, sharing::none);
  // Under std::plus, `prefix` takes four elements at a time, and would make four copies of the predicate.
  const auto add = [](const val<int>& a, const val<int>& b) { return a + b; };
  return prefix<int>(
      device_view, in.extent[0], add, [] { return 0; }, [&](const val<int>& at) { return passes(source[at]); },
      [&](const val<int>& at, const val<int>& before, const val<int>& through) {
        if (through != before) out[before] = source[at];
      })[0];
}

}  // namespace detail::algorithms

/// Copies the elements for which `predicate` holds to the start of `out`, in order, and returns their number. The rest
/// of `out` stays as it is. If they do not fit, throws `runtime_exception`.
template <detail::algorithms::readable<1> In, detail::algorithms::writable<1> Out,
          detail::function_of<bool, detail::algorithms::value_in<In>> Predicate>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
int copy_if(const In& in, Out&& out, Predicate predicate) {
  return detail::algorithms::copy_if(detail::algorithms::input_view<In>(in), detail::algorithms::as_view(out),
                                     predicate);
}

}  // namespace amp
