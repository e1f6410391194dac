// A timeline of the library's work, in the Chrome trace format that Perfetto opens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "amp/support/config.hpp"
#include "amp/support/source_position.hpp"

namespace amp {

/// The file that receives a timeline of tracing, builds, transfers and kernels (`AMP_PROFILE`). Empty, the default,
/// means none. A file is complete once another is set, or the program exits.
[[nodiscard]] AMP_DETAIL_API std::string get_profile_file();
AMP_DETAIL_API void set_profile_file(const std::string& path);

namespace detail {

AMP_DETAIL_API bool profiling();

// Puts its own lifetime on this thread's track of the timeline. Costs a test of a flag when there is no timeline.
class profile_scope {
 public:
  AMP_DETAIL_API profile_scope(const char* category, std::string_view name);
  AMP_DETAIL_API profile_scope(const char* category, source_position name);
  AMP_DETAIL_API ~profile_scope();
  profile_scope(const profile_scope&) = delete;
  profile_scope& operator=(const profile_scope&) = delete;

 private:
  const char* category_ = nullptr;  // Null when there is no timeline.
  std::string name_;
  std::int64_t start_ = 0;
};

}  // namespace detail
}  // namespace amp

#ifndef AMP_COMPILED
#include "amp/support/profile.ipp"
#endif
