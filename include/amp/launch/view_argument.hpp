// A view with its type erased, and where it lies in its home.
#pragma once

#include "amp/runtime/memory/source.hpp"
#include "amp/support/error.hpp"
#include "amp/trace/record/record.hpp"

namespace amp::detail::launch {

struct view_argument {
  const runtime::source* source = nullptr;
  trace::footprint element{};
  trace::view_layout layout{};  // Within the source. Its home is left out, since that can change until a launch.
};

[[noreturn]] inline void refuse_misalignment() {
  const char* const message =
      "these elements need more alignment than the view that they were reinterpreted from was made with.";
  if (trace::is_tracing()) trace::refuse({}, message);
  throw runtime_exception(message);
}

// Needs a `stable_homes`.
inline trace::view_layout layout_in_home(const view_argument& view) {
  trace::view_layout layout = view.layout;
  layout.home = view.source->current_home;
  layout.home_bytes = view.source->home_bytes;
  layout.first_byte += view.source->home_offset;
  if ((layout.first_byte & (view.element.alignment - 1)) != 0) refuse_misalignment();
  return layout;
}

}  // namespace amp::detail::launch
