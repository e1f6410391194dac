// Runs many small checks in one kernel, and the same text outside a kernel, where vals compute at once.
#pragma once

#include <amp/amp.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/native_lanes.hpp"

using amp::val;

// Enough work-items for whole vectors and a tail.
inline constexpr int probe_items = 37;

struct probe {
  // A val of this value that no compiler or pass can know.
  template <class T>
  [[nodiscard]] val<T> hide(T plain) const {
    return amp::select(item >= 0, val<T>(plain), val<T>());
  }

  void operator()(const val<bool>& holds, amp::detail::source_position where = amp::detail::source_position::here()) {
    failed_line = amp::select(holds | (failed_line > 0), amp::max(failed_line, 0), static_cast<int>(where.line));
  }

  val<int> item;              // From 0 to probe_items - 1, as read from memory.
  val<int> failed_line = -1;  // Of the first check that failed; zero if all held, and -1 if there was none.
};

template <class Body>
void check_on_device(const Body& body) {
  std::vector<int> cells(probe_items);
  for (int item = 0; item < probe_items; ++item) cells[static_cast<std::size_t>(item)] = item;
  const amp::array_view<int, 1> failed_lines(cells);
  amp::parallel_for_each(failed_lines.extent, [&](amp::index<1> idx) {
    probe check{failed_lines[idx]};
    body(check);
    failed_lines[idx] = check.failed_line;
  });
  for (int item = 0; item < probe_items; ++item) {
    INFO("work-item " << item);
    REQUIRE(failed_lines[item] == 0);
  }
}

template <class Body>
void check_everywhere(const Body& body) {
  for (int item = 0; item < probe_items; ++item) {
    probe check{item};
    body(check);
    INFO("outside a kernel, item " << item);
    REQUIRE(check.failed_line.value() == 0);
  }
  check_on_device(body);
}

// The source that a GPU would get.
template <class Kernel>
std::string scalar_source(const amp::extent<1>& items, const Kernel& kernel) {
  const bool vectorized = amp::get_vectorize();
  amp::set_vectorize(false);
  std::string source = amp::opencl_source(items, kernel);
  amp::set_vectorize(vectorized);
  return source;
}

// The message of the kernel_error that a kernel with this body raises.
template <class Body>
std::string refusal_of(const Body& body) {
  return message_of<amp::kernel_error>(
      [&] { amp::parallel_for_each(amp::extent<1>(1), [&](amp::index<1> idx) { body(idx[0]); }); });
}
