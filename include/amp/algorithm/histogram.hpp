// `histogram`: how many elements fall in each bin.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "amp/algorithm/fill.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/algorithm/tally.hpp"

namespace amp {
namespace detail::algorithms {

template <class BinOf, class T>
concept bins_for = function_of<BinOf, std::int64_t, T>;

template <class In, class Count, class BinOf>
void histogram(const In& in, const array_view<Count>& counts, const BinOf& bin_of) {
  const int bins = counts.extent[0];
  const workplace place = workplace_for(in, counts);
  const auto source = apart_from(place, in, counts, sharing::none);
  amp::fill(counts, 0);
  if (in.get_extent()[0] == 0 || bins == 0) return;

  // Whatever is out of range lands in one more bin.
  const auto bin_at = [&](const val<int>& at) {
    const val<std::uint64_t> bin = call<std::int64_t>(bin_of, source[at]);
    return val<int>(amp::min(bin, as_argument(static_cast<std::uint64_t>(bins))));
  };
  const auto add = [&](const val<int>& /*block*/, const val<int>& bin, const val<int>& count) {
    if ((count != 0) & (bin < as_argument(bins))) atomic_fetch_add(&counts[bin], count);
  };
  constexpr int most_tile_bins = 4096;
  if (bins > most_tile_bins) {
    place.launch(in.get_extent(), [&](const index<1>& point) { add(0, bin_at(point[0]), 1); });
  } else if (takes_cpu_form(place)) {
    tally<1, most_tile_bins + 1>(place, blocks::over(in.get_extent()[0], 65536, 256), bins + 1, bin_at, add);
  } else {
    tally<gpu_tile<int>, most_tile_bins + 1>(place, blocks::over(in.get_extent()[0], 8192, 1024), bins + 1, bin_at,
                                             add);
  }
}

}  // namespace detail::algorithms

/// Sets `counts[b]` to the number of elements x for which the integer `bin_of(x)`, by default x itself, is b. An
/// element whose bin lies outside `counts` is not counted.
template <detail::algorithms::input<1> In, detail::algorithms::counters Counts,
          detail::algorithms::bins_for<detail::algorithms::value_in<In>> BinOf = std::identity>
void histogram(const In& in, Counts&& counts, BinOf bin_of = {}) {
  detail::algorithms::histogram(detail::algorithms::as_input(in), detail::algorithms::as_view(counts), bin_of);
}

}  // namespace amp
