// `tie`: several outputs, written by one kernel.
#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>

#include "amp/program/expression.hpp"

namespace amp {
namespace detail::programs {

template <int N, class... Out>
class tied {
 public:
  explicit tied(const array_view<Out, N>&... outputs) : outputs_(outputs...) {
    const memory_footprint all[]{memory_footprint(outputs)...};
    for (std::size_t a = 0; a < sizeof...(Out); ++a)
      for (std::size_t b = 0; b < a; ++b)
        if (all[a].overlaps(all[b])) throw runtime_exception("tie was given outputs that share memory. Separate them.");
  }

  // It would only rebind the views.
  tied& operator=(const tied&) = delete;

  template <class... T>
  requires(std::convertible_to<val<T>, val<Out>>&&...) void operator=(
      const expression<std::tuple<T...>, N>& source) const {
    std::apply([&](const auto&... outputs) { programs::assign(source, outputs...); }, outputs_);
  }

 private:
  std::tuple<array_view<Out, N>...> outputs_;
};

}  // namespace detail::programs

/// `tie(radius, angle) = polar(x, y)` computes an expression of tuples into one array or view for each component.
/// Throws `runtime_exception` if two of them overlap.
template <detail::algorithms::writable First, detail::algorithms::writable<detail::algorithms::rank_of<First>>... Rest>
[[nodiscard]] auto tie(First&& first, Rest&&... rest) {
  return detail::programs::tied(detail::algorithms::as_view(first), detail::algorithms::as_view(rest)...);
}

}  // namespace amp
