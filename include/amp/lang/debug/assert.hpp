// AMP_ASSERT, which checks a condition on the device.
#pragma once

#include "amp/host/host.hpp"
#include "amp/lang/values/val.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail {

inline bool asserting() {
  if (trace::is_tracing()) return trace::is_checking();
  return host::is_running() ? host::is_checking() : get_check();
}

inline void assert_that(val<bool> holds, source_position where = source_position::here()) {
  if (trace::is_tracing()) return trace::assert_that(take_as<bool>(holds), where);
  if (peek(holds)) return;
  if (!host::is_running()) throw check_error(to_string(where) + ": this AMP_ASSERT failed.");
  host::fail_assertion(where);
}

}  // namespace amp::detail

/// With checks on, the launch throws `check_error` if the condition is false for some work-item, which goes on
/// regardless. With checks off the condition is not evaluated.
#define AMP_ASSERT(...) \
  (::amp::detail::asserting() ? ::amp::detail::assert_that(::amp::val<bool>(__VA_ARGS__)) : void())
