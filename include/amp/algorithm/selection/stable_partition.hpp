// `stable_partition`: the elements that pass a test, and then the others.
#pragma once

#include "amp/algorithm/selection/selection.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// `data` changes only in the last step, so the predicate may read it, as one that compares with a pivot does.
template <class T, class Predicate>
int stable_partition(const array_view<T>& data, const Predicate& predicate) {
  const int size = data.extent[0];
  if (size == 0) return 0;
  const workplace place = workplace_for(data);
  const array_view<const T> source = data;
  const selection passing(place, size, [&](const val<int>& at) { return call<bool>(predicate, source[at]); });
  if (passing.total() == 0 || passing.total() == size) return passing.total();
  const array_view<T> ordered = scratch<T>(place, data.extent);
  passing.visit_all([&](const val<int>& at, const val<int>& passed_before, const val<bool>& passes) {
    // The limit matters only if the predicate has changed its answers since they were counted.
    const val<int> failed_before = amp::min(at - passed_before, as_argument(size - passing.total() - 1));
    ordered[amp::select(passes, passed_before, as_argument(passing.total()) + failed_before)] = source[at];
  });
  amp::copy(ordered, data);
  return passing.total();
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Moves the elements for which `predicate` holds before the others, and returns their number. Each of the two groups
/// keeps its order.
template <detail::algorithms::writable<1> Data, detail::function_of<bool, detail::algorithms::value_in<Data>> Predicate>
int stable_partition(Data&& data, Predicate predicate) {
  return detail::algorithms::stable_partition(detail::algorithms::as_view(data), predicate);
}

}  // namespace detail::no_adl
}  // namespace amp
