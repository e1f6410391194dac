// The `parallel_for_each` that splits one launch over several accelerators.
#pragma once

#include "amp/support/header_begin.inc"

#include <concepts>
#include <initializer_list>
#include <ranges>
#include <vector>

#include "amp/amp.hpp"
#include "amp/launch/split.hpp"

namespace amp {
namespace detail {

// A braced list or a container of accelerators or of their views.
class accelerator_list {
 public:
  accelerator_list(std::initializer_list<accelerator_view> views) { add_all(views); }
  accelerator_list(std::initializer_list<accelerator> accelerators) { add_all(accelerators); }

  template <std::ranges::input_range List>
  requires std::same_as<std::ranges::range_value_t<List>, accelerator_view> ||
      std::same_as<std::ranges::range_value_t<List>, accelerator>
      accelerator_list(const List& list) {
    add_all(list);
  }

  [[nodiscard]] std::vector<runtime::queue*> queues() const {
    std::vector<runtime::queue*> all;
    all.reserve(views_.size());
    for (const accelerator_view& each : views_) all.push_back(&queue_of(each));
    return all;
  }

 private:
  void add(const accelerator_view& view) { views_.push_back(view); }
  void add(const accelerator& device) { add(device.default_view); }

  void add_all(const auto& list) {
    for (const auto& each : list) add(each);
  }

  std::vector<accelerator_view> views_;
};

template <int D0, int D1, int D2>
tiled_index<D0, D1, D2> moved_down(const tiled_index<D0, D1, D2>& item, const val<int>& tiles) {
  return {generated{}, item, tiles};
}

}  // namespace detail

/// Gives each of a list of accelerators, or of views, an equal share of the rows of `items`, and runs them all at once.
/// The kernel sees the indices of the whole launch. Throws `kernel_error`, before anything runs, unless it is certain
/// that no share reads or writes what another writes.
template <compute_domain Extent, kernel_for<Extent> Kernel>
void parallel_for_each(const detail::accelerator_list& accelerators, const Extent& items, const Kernel& kernel,
                       detail::source_position where = detail::source_position::here()) {
  detail::refuse_in_kernel("a split launch", where);
  int first_step = 0;
  const auto part = [&](const typename detail::domain_traits<Extent>::argument& item) {
    kernel(detail::moved_down(item, as_argument(first_step)));
  };
  detail::launch::run_split(accelerators.queues(), detail::domain_traits<Extent>::erased(items),
                            detail::erase_kernel<Extent>(part, where), first_step);
}

}  // namespace amp

#include "amp/support/header_end.inc"
