// Tells the user, while it is still going on, that learning or building a kernel is taking long.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "amp/support/config.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail {

// The steps from a lambda to a kernel that runs, in their order. Each has its own message.
enum class build_step : std::uint8_t { learning, generating, building, first_launch, saving };

// Prints to stderr if it still exists when a kernel has taken 2 s, the kernel's earlier steps included. Each launch
// position gets one such notice in the life of the process. It may end on another thread than it began on.
//
// The notice ends with `advice`. A step that is given none repeats the latest for its position, since the runtime's
// steps know nothing of the kernel.
class slow_notice {
 public:
  AMP_DETAIL_API slow_notice(const std::string& position, build_step step, const std::string& advice = {});
  slow_notice(source_position where, build_step step, const std::string& advice)
      : slow_notice(to_string(where), step, advice) {}
  AMP_DETAIL_API ~slow_notice();
  slow_notice(const slow_notice&) = delete;
  slow_notice& operator=(const slow_notice&) = delete;

 private:
  class watch;
  std::unique_ptr<watch> watch_;
};

// For the library's own tests: replaces the 2 s, and gives the delay that held before.
AMP_DETAIL_API std::chrono::milliseconds exchange_notice_delay(std::chrono::milliseconds delay);

}  // namespace amp::detail

#ifndef AMP_COMPILED
#include "amp/support/slow_notice.ipp"
#endif
