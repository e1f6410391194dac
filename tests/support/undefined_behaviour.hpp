// How the tests' interpreters refuse a program that has no one right result.
#pragma once

#include <stdexcept>

namespace testing {

// A program did something whose result C++ or OpenCL leaves open.
struct undefined_behaviour : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require_defined(bool holds, const char* otherwise) {
  if (!holds) throw undefined_behaviour(otherwise);
}

}  // namespace testing
