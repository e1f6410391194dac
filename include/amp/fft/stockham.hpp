// Transforms signals whose length has no prime factor above 7, in as few passes over memory as the form allows.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "amp/fft/cache.hpp"
#include "amp/fft/short_rows.hpp"
#include "amp/fft/teams.hpp"

namespace amp::detail::fourier {

// Holds the plan and the scratch memory for batches of up to the size of `largest`.
template <class T>
class stockham {
 public:
  stockham(const accelerator_view& device_view, const batch<T>& largest)
      : place_(device_view), for_cpu_(algorithms::takes_cpu_form(device_view)) {
    if (for_cpu_ && !largest.in_columns && row_plan<T>::suits(largest.length())) return;
    plan_ = plan_for(largest);
    if (plan_->passes.size() > 1) spare_.emplace(largest.scratch(device_view, largest.length()));
  }

  // Only the last pass can work in place, since it alone writes each sequence where it read it.
  void operator()(const source_batch<T>& source, const batch<T>& data, direction way) const {
    if (!plan_) {
      bring_into(data, source);
      return transform_short_rows(place_, data.matrix, way);
    }
    source_batch<T> from = source;
    batch<T> to = spare_ ? spare_->part(0, data.count()) : data;
    batch<T> other = data;
    for (int done = 1; const short_plan<T>& each : plan_->passes) {
      const pass<T> work{*plan_, each, done, from, &each == &plan_->passes.back() ? data : to, way};
      if (for_cpu_) {
        lane_team<T>::launch(place_, work);
      } else {
        tile_team<T>::launch(place_, work);
      }
      from = to.read_only();
      std::swap(to, other);
      done *= each.length;
    }
  }

 private:
  [[nodiscard]] std::shared_ptr<const plan<T>> plan_for(const batch<T>& data) const {
    const int longest = for_cpu_ ? lane_team<T>::capacity : tile_team<T>::longest_pass(data);
    const int cached = for_cpu_ ? lane_team<T>::cached : longest;
    return immortal<recent_values<std::array<int, 3>, plan<T>>>().get(
        {data.length(), longest, cached}, [&] { return plan<T>::of(data.length(), longest, cached); });
  }

  accelerator_view place_;
  bool for_cpu_;
  std::shared_ptr<const plan<T>> plan_;
  std::optional<batch<T>> spare_;
};

}  // namespace amp::detail::fourier
