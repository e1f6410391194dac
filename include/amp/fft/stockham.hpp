// Transforms signals whose length has no prime factor above 7, in as few passes over memory as the form allows.
#pragma once

#include <optional>
#include <utility>

#include "amp/fft/cache.hpp"
#include "amp/fft/teams.hpp"
#include "amp/support/process.hpp"

namespace amp::detail::fourier {

// Holds the plan and the scratch memory for batches of up to the size of `largest`.
template <class T>
class stockham {
 public:
  stockham(const accelerator_view& place, const batch<T>& largest)
      : place_(place), for_cpu_(algorithms::takes_cpu_form(place)), plan_(plan_for(largest)) {
    if (plan_->passes.size() > 1) spare_.emplace(largest.scratch(place, largest.length()));
  }

  // Only the last pass can work in place, since it alone writes each sequence where it read it.
  void operator()(const batch<T>& data, direction way) const {
    batch<T> from = data;
    batch<T> to = spare_ ? spare_->part(0, data.count()) : data;
    for (const pass_plan<T>& each : plan_->passes) {
      const pass<T> work{*plan_, each, from, &each == &plan_->passes.back() ? data : to, way};
      if (for_cpu_) {
        lane_team<T>::launch(place_, work);
      } else {
        tile_team<T>::launch(place_, work);
      }
      std::swap(from, to);
    }
  }

 private:
  [[nodiscard]] int longest_pass(const batch<T>& data) const {
    if (for_cpu_) return lane_team<T>::capacity;
    // Unless a sequence is a whole row, a tile needs several side by side for its accesses to coalesce.
    constexpr int capacity = tile_team<T>::capacity;
    return !data.in_columns && data.length() <= capacity ? capacity : 256;
  }

  [[nodiscard]] std::shared_ptr<const plan<T>> plan_for(const batch<T>& data) const {
    const std::pair key(data.length(), longest_pass(data));
    return immortal<recent_values<std::pair<int, int>, plan<T>>>().get(
        key, [&] { return plan<T>::of(key.first, key.second); });
  }

  accelerator_view place_;
  bool for_cpu_;
  std::shared_ptr<const plan<T>> plan_;
  std::optional<batch<T>> spare_;
};

}  // namespace amp::detail::fourier
