// Holds the switches, and reads each from the environment when it is first needed.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "amp/support/error.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail {

class flag_setting {
 public:
  flag_setting(const char* variable, bool by_default) : variable_(variable), by_default_(by_default) {}

  bool get() {
    state now = state_.load(std::memory_order_relaxed);
    if (now == state::unread) {
      const state read = from_environment() ? state::on : state::off;
      if (state_.compare_exchange_strong(now, read)) now = read;
    }
    return now == state::on;
  }

  void set(bool enabled) { state_ = enabled ? state::on : state::off; }

 private:
  enum class state : unsigned char { unread, off, on };

  [[nodiscard]] bool from_environment() const {
    const std::string value = environment_variable(variable_).value_or("");
    if (value.empty()) return by_default_;
    if (value == "0" || value == "1") return value == "1";
    throw runtime_exception(std::string(variable_) + " is \"" + value + "\": set it to 0 or 1.");
  }

  const char* variable_;
  bool by_default_;
  std::atomic<state> state_{state::unread};
};

class path_setting {
 public:
  explicit path_setting(const char* variable, const std::string& by_default = {})
      : path_(environment_variable(variable).value_or(by_default)) {}

  std::string get() {
    const std::lock_guard lock(mutex_);
    return path_;
  }

  void set(const std::string& path) {
    const std::lock_guard lock(mutex_);
    path_ = path;
  }

 private:
  fork_aware_mutex mutex_;
  std::string path_;
};

inline std::string default_cache_directory() {
  const auto below = [](const char* variable, const char* rest) {
    const std::string folder = environment_variable(variable).value_or("");
    return folder.empty() ? folder : folder + rest;
  };
#if defined(_WIN32)
  return below("LOCALAPPDATA", "\\ampcl");
#elif defined(__APPLE__)
  return below("HOME", "/Library/Caches/ampcl");
#else
  const std::string chosen = below("XDG_CACHE_HOME", "/ampcl");
  return chosen.empty() ? below("HOME", "/.cache/ampcl") : chosen;
#endif
}

struct path_settings {
  path_setting cache{"AMP_CACHE_DIR", default_cache_directory()};
  path_setting dump{"AMP_DUMP"};
};

struct flag_settings {
  flag_setting vectorize{"AMP_VECTORIZE", true};
  flag_setting check{"AMP_CHECK", false};
  flag_setting source_lines{"AMP_SOURCE_LINES", false};
  flag_setting zero_copy{"AMP_ZERO_COPY", true};
  flag_setting tune{"AMP_TUNE", false};
  flag_setting dump_ir{"AMP_DUMP_IR", false};
};

AMP_DETAIL_API bool dumps_ir() { return immortal<flag_settings>().dump_ir.get(); }

}  // namespace amp::detail

namespace amp {

AMP_DETAIL_API bool get_vectorize() { return detail::immortal<detail::flag_settings>().vectorize.get(); }
AMP_DETAIL_API void set_vectorize(bool enabled) { detail::immortal<detail::flag_settings>().vectorize.set(enabled); }

AMP_DETAIL_API bool get_check() { return detail::immortal<detail::flag_settings>().check.get(); }
AMP_DETAIL_API void set_check(bool enabled) { detail::immortal<detail::flag_settings>().check.set(enabled); }

AMP_DETAIL_API bool get_zero_copy() { return detail::immortal<detail::flag_settings>().zero_copy.get(); }
AMP_DETAIL_API void set_zero_copy(bool enabled) { detail::immortal<detail::flag_settings>().zero_copy.set(enabled); }

AMP_DETAIL_API bool get_tune() { return detail::immortal<detail::flag_settings>().tune.get(); }
AMP_DETAIL_API void set_tune(bool enabled) { detail::immortal<detail::flag_settings>().tune.set(enabled); }

AMP_DETAIL_API bool get_source_lines() { return detail::immortal<detail::flag_settings>().source_lines.get(); }
AMP_DETAIL_API void set_source_lines(bool enabled) {
  detail::immortal<detail::flag_settings>().source_lines.set(enabled);
}

AMP_DETAIL_API std::string get_dump_directory() { return detail::immortal<detail::path_settings>().dump.get(); }
AMP_DETAIL_API void set_dump_directory(const std::string& path) {
  detail::immortal<detail::path_settings>().dump.set(path);
}

AMP_DETAIL_API std::string get_cache_directory() { return detail::immortal<detail::path_settings>().cache.get(); }
AMP_DETAIL_API void set_cache_directory(const std::string& path) {
  detail::immortal<detail::path_settings>().cache.set(path);
}

}  // namespace amp
