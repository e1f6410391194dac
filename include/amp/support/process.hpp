// Access to what belongs to the whole process: its environment, and state that outlives static destruction.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "amp/support/config.hpp"

namespace amp::detail {

// The one `State` of the process. It is never destroyed, because the destructors of a user's static objects may need
// it.
template <class State>
AMP_DETAIL_PROCESS_WIDE State& immortal() {
  static auto* const state = new State();
  return *state;
}

inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never changes the environment.
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace amp::detail
