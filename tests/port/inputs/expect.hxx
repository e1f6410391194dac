// Each program here is valid C++ AMP. It is ported, built and run, and compares what its kernels give with the host.
#pragma once

#include <cmath>
#include <cstdio>

inline int failures = 0;

#define EXPECT(actual, expected) expect_near(double(actual), double(expected), __FILE__, __LINE__)

inline void expect_near(double actual, double expected, const char* file, int line) {
  if (std::fabs(actual - expected) <= 1e-4 * (1 + std::fabs(expected))) return;
  std::printf("%s:%d: got %g, expected %g\n", file, line, actual, expected);
  ++failures;
}
