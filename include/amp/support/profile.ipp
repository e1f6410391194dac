// Connects the profile's switch and scopes to the timeline.
#pragma once

#include "amp/support/process/process.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/timeline.hpp"

namespace amp {

AMP_DETAIL_API std::string get_profile_file() { return detail::immortal<detail::timeline>().path(); }
AMP_DETAIL_API void set_profile_file(const std::string& path) { detail::immortal<detail::timeline>().redirect(path); }

namespace detail {

AMP_DETAIL_API bool profiling() { return immortal<timeline>().is_open(); }

AMP_DETAIL_API profile_scope::profile_scope(const char* category, std::string_view name) {
  if (!profiling()) return;
  category_ = category;
  name_ = name;
  start_ = timeline::now();
}

AMP_DETAIL_API profile_scope::profile_scope(const char* category, source_position name)
    : profile_scope(category, std::string_view()) {
  if (category_ != nullptr) name_ = to_string(name);
}

AMP_DETAIL_API profile_scope::~profile_scope() {
  if (category_ != nullptr) immortal<timeline>().add_on_this_thread(category_, name_, {start_, timeline::now()});
}

}  // namespace detail
}  // namespace amp
