#pragma once

// These need no header in C++ AMP.
float weight(float x, int power = 2) restrict(amp, cpu);

inline int side() restrict(cpu) { return 1; }
inline int side() restrict(amp) { return 2; }
inline float scaled(float x) restrict(cpu) { return x * 10; }
inline float scaled(float x) restrict(amp) { return x * 20; }
inline int side_plus_one() restrict(amp, cpu) { return side() + 1; }

namespace own {
inline float clamp(float x, float low, float high) restrict(amp, cpu) { return x < low ? high : x; }

template <typename T>
T abs(const T& x) restrict(amp, cpu) {
  return x >= 0 ? x : -x;
}

template <typename T>
T mix(T a, T b, T t) restrict(amp, cpu) {
  T result = a + (b - a) * 0.5f * t;
  return abs(result);
}
}  // namespace own

inline float weight(float x, int power) restrict(amp, cpu) {
  float result = 1;
  while (power-- > 0) result *= x;
  return result;
}

float elsewhere(float x) restrict(amp, cpu);
float weight_on_host(float x);
