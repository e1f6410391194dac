// `lower_bound` and `upper_bound`: a binary search for each of many queries.
#pragma once

#include <functional>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/fill.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/algorithm/sorting/order.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// Calls `step(stride)` for each step of a search among `size` elements. Having skipped some, a search tests the last of
// the next `stride`, and skips those too if it comes before the query. So all searches take the same steps.
//
// The parts are a little uneven. Otherwise, in a table whose size is a power of two, the elements that every search
// tests first would compete for one set of the cache.
template <class Step>
void for_each_stride(int size, const Step& step) {
  for (val<int> unknown = as_argument(size); unknown > 0;) {
    const val<int> rest = (unknown >> 1) + (unknown >> 7);
    step(unknown - rest);
    unknown = rest;
  }
}

// A thread advances a group of searches side by side, with no branch, and so waits for all their loads at once.
template <class Sorted, class Queries, class Index, class Advance>
void search_on_cpu(const workplace& place, const Sorted& sorted, const Queries& queries, const array_view<Index>& out,
                   const Advance& advance) {
  constexpr int group = 64;
  const blocks split = blocks::over(out.extent[0], 1024, 1024);
  place.launch(split.tiles<1>(), [&](const index<1>& block) {
    val<value_in<Queries>[group]> wanted;
    val<int[group]> skipped;
    for (val<int> first = split.first(block[0]), end = split.end(block[0]); first < end;) {
      const val<int> count = amp::min(group, end - first);
      for (val<int> each = 0; each < count; ++each) wanted[each] = queries[first + each], skipped[each] = 0;
      for_each_stride(sorted.get_extent()[0], [&](const val<int>& stride) {
        for (val<int> each = 0; each < count; ++each) advance(skipped[each], stride, wanted[each]);
      });
      for (val<int> each = 0; each < count; ++each) out[first + each] = skipped[each];
      first += count;
    }
  });
}

// For each query, counts the leading elements for which `comes_before(element, query)` holds.
template <class Sorted, class Queries, class Index, class ComesBefore>
void search_all(const char* algorithm, const Sorted& sorted, const Queries& queries, const array_view<Index>& out,
                const ComesBefore& comes_before) {
  using Query = value_in<Queries>;
  require_equal(algorithm, queries.get_extent(), out.extent);
  if (out.extent[0] == 0 || sorted.get_extent()[0] == 0) return amp::fill(out, 0);
  const workplace place = workplace_for(sorted, queries, out);
  const Sorted table = apart_from(place, sorted, out, sharing::none);
  const Queries source = apart_from(place, queries, out, sharing::in_place);
  const auto advance = [&](val<int>& skipped, const val<int>& stride, const val<Query>& query) {
    skipped += stride * comes_before(table[skipped + (stride - 1)], query);
  };
  if (takes_cpu_form(place)) return search_on_cpu(place, table, source, out, advance);
  place.launch(out.extent, [&](const index<1>& point) {
    const val<Query> query = source[point];
    val<int> skipped = 0;
    for_each_stride(table.get_extent()[0], [&](const val<int>& stride) { advance(skipped, stride, query); });
    out[point] = skipped;
  });
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Sets `out[i]` to the index of the first element of `sorted` that is not less than `queries[i]`, or to the extent if
/// there is none. `sorted` must be in the order that `sort` gives under `less`.
template <detail::algorithms::input<1> Sorted, detail::algorithms::input<1> Queries, detail::algorithms::counters Out,
          detail::algorithms::function_of_elements<bool, Sorted, Queries> Less = std::less<>>
void lower_bound(const Sorted& sorted, const Queries& queries, Out&& out, Less less = {}) {
  namespace algorithms = detail::algorithms;
  algorithms::search_all(
      "lower_bound", algorithms::as_input(sorted), algorithms::as_input(queries), algorithms::as_view(out),
      [&](const auto& element, const auto& query) { return algorithms::precedes(less, element, query); });
}

/// The same for the first element that is greater than `queries[i]`.
template <detail::algorithms::input<1> Sorted, detail::algorithms::input<1> Queries, detail::algorithms::counters Out,
          detail::algorithms::function_of_elements<bool, Queries, Sorted> Less = std::less<>>
void upper_bound(const Sorted& sorted, const Queries& queries, Out&& out, Less less = {}) {
  namespace algorithms = detail::algorithms;
  algorithms::search_all(
      "upper_bound", algorithms::as_input(sorted), algorithms::as_input(queries), algorithms::as_view(out),
      [&](const auto& element, const auto& query) { return !algorithms::precedes(less, query, element); });
}

}  // namespace detail::no_adl
}  // namespace amp
