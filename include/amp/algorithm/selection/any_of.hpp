// `any_of` and `all_of`: whether some element, or every one, passes a test.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// Whether `predicate` gives `wanted` for some element. A CPU looks through one part of the leading dimension at a
// time, so that an early answer saves the rest. The parts grow until the wait after each no longer counts.
template <class In, class Predicate>
bool has_element_giving(bool wanted, const In& in, const Predicate& predicate) {
  constexpr std::int64_t first_part = 1 << 16;
  constexpr std::int64_t largest_part = 1 << 22;
  const auto whole = in.get_extent();
  const auto size = static_cast<std::int64_t>(whole.size());
  if (size == 0) return false;
  const workplace place = workplace_for(in);
  std::int64_t elements = takes_cpu_form(place) ? first_part : size;
  for (int done = 0; done < whole[0]; elements = std::min(4 * elements, largest_part)) {
    auto part = whole;
    part[0] = static_cast<int>(std::min<std::int64_t>(divide_up(elements, size / whole[0]), whole[0] - done));
    const auto matches = [&](index<In::rank> point) {
      point[0] += as_argument(done);
      return val<int>(call_at<bool>(point, predicate, in) == as_argument(wanted));
    };
    if (fold_from(place, part, 0, std::bit_or<>{}, matches) != 0) return true;
    done += part[0];
  }
  return false;
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Whether `predicate` holds for some element, or by default whether one is true. False if there are none.
template <detail::algorithms::array_like In,
          detail::algorithms::function_of_elements<bool, In> Predicate = detail::algorithms::is_true>
[[nodiscard]] bool any_of(const In& in, Predicate predicate = {}) {
  return detail::algorithms::has_element_giving(true, detail::algorithms::as_input(in), predicate);
}

/// Whether it holds for every element. True if there are none.
template <detail::algorithms::array_like In,
          detail::algorithms::function_of_elements<bool, In> Predicate = detail::algorithms::is_true>
[[nodiscard]] bool all_of(const In& in, Predicate predicate = {}) {
  return !detail::algorithms::has_element_giving(false, detail::algorithms::as_input(in), predicate);
}

}  // namespace detail::no_adl
}  // namespace amp
