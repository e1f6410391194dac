// Access to what belongs to the whole process: its environment, and the state that all its modules share.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <typeinfo>

#include "amp/support/config.hpp"
#include "amp/support/process/modules.hpp"

namespace amp::detail {

template <class State>
const char* name_of_type() {
#ifdef __cpp_rtti
  return typeid(State).name();
#elif defined(_MSC_VER)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;  // It may leave out the scope of a local class, so a State must not be one.
#endif
}

// The one `State` of the process. It is never destroyed, because the destructors of a user's static objects may need
// it.
template <class State>
State& immortal() {
  // The compiler's own lock on a static's initialiser would hang a child that was forked while another thread held it.
  static constinit std::atomic<State*> known{nullptr};
  State* state = known.load(std::memory_order_acquire);
  if (state == nullptr) [[unlikely]] {
    state = static_cast<State*>(
        detail::first_of_process(detail::name_of_type<State>(), []() -> void* { return new State(); }));
    known.store(state, std::memory_order_release);
  }
  return *state;
}

// AMP_DETAIL_PER_THREAD(type, name) defines `type& name()`: a variable of each thread, which starts as zero and is the
// same in every module. The tracer's is read for each operation of a kernel, so it is a plain symbol where it can be.
// clang-format off
#ifdef _WIN32
template <class Value, class Name>
struct thread_variable {
  Value& (*find)() = []() -> Value& {
    thread_local Value own{};
    return own;
  };
};

#define AMP_DETAIL_PER_THREAD(type, name)                                                                              \
  struct name##_tag;                                                                                                   \
  inline auto& name() noexcept { return immortal<thread_variable<type, name##_tag>>().find(); }
#else
#define AMP_DETAIL_PER_THREAD(type, name)                                                                              \
  template <std::uint64_t Layout> AMP_DETAIL_EXPORTED inline constinit thread_local type name##_of_thread{};           \
  [[gnu::always_inline]] inline auto& name() noexcept { return name##_of_thread<state_layout>; }
#endif
// clang-format on

inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never changes the environment.
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace amp::detail
