// Lets a test lower kernels as for a processor whose vectors hold another number of floats. In a program that includes
// this, AMP_TEST_NATIVE_LANES sets that number for every test.
#pragma once

#include <amp/launch/test_hooks.hpp>

#include <cstdlib>
#include <string>

// While one of these lives, a kernel that has not yet been built takes the device to have this many.
class native_lanes {
 public:
  explicit native_lanes(int lanes) : before_(amp::detail::launch::hooks().native_float_lanes.exchange(lanes)) {}
  native_lanes(const native_lanes&) = delete;
  native_lanes& operator=(const native_lanes&) = delete;
  ~native_lanes() { amp::detail::launch::hooks().native_float_lanes = before_; }

 private:
  int before_;
};

inline const native_lanes lanes_from_environment([] {
  const char* const setting = std::getenv("AMP_TEST_NATIVE_LANES");
  return setting == nullptr ? 0 : std::stoi(setting);
}());
