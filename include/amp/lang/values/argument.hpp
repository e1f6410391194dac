// `as_argument`: a host value that a kernel takes as an argument from its first launch.
#pragma once

#include "amp/lang/values/val.hpp"

namespace amp {

/// `val(plain)`, for a value that will change between launches. Any other captured value is built into the kernel until
/// it first changes, which costs one more build.
template <scalar_type T>
val<T> as_argument(T plain, detail::source_position where = detail::source_position::here()) {
  if (!detail::trace::is_tracing()) return {detail::unrecorded{}, plain};
  return val<T>(detail::trace::argument(detail::ir::scalar_of<T>(), detail::bits_of(plain), where));
}

}  // namespace amp
