// C++ AMP's <amp_math.h>.
#pragma once
#pragma clang system_header

#include <amp.h>

// Each list has the functions on one floating type T, as `x(result, name, parameters...)`.
// clang-format off
#define AMP_PORT_FAST(x, T)                                                                                            \
  x(T, acos, T) x(T, asin, T) x(T, atan, T) x(T, ceil, T) x(T, cos, T) x(T, cosh, T) x(T, exp, T) x(T, exp2, T)        \
  x(T, fabs, T) x(T, floor, T) x(T, log, T) x(T, log10, T) x(T, log2, T) x(T, round, T) x(T, rsqrt, T) x(T, sin, T)    \
  x(T, sinh, T) x(T, sqrt, T) x(T, tan, T) x(T, tanh, T) x(T, trunc, T) x(T, atan2, T, T) x(T, fmax, T, T)             \
  x(T, fmin, T, T) x(T, fmod, T, T) x(T, pow, T, T) x(int, isfinite, T) x(int, isinf, T) x(int, isnan, T)              \
  x(int, signbit, T) x(T, frexp, T, int*) x(T, ldexp, T, int) x(T, modf, T, T*) x(void, sincos, T, T*, T*)

#define AMP_PORT_PRECISE(x, T)                                                                                         \
  AMP_PORT_FAST(x, T) x(T, acosh, T) x(T, asinh, T) x(T, atanh, T) x(T, cbrt, T) x(T, cospi, T) x(T, erf, T)           \
  x(T, erfc, T) x(T, erfcinv, T) x(T, erfinv, T) x(T, exp10, T) x(T, expm1, T) x(T, log1p, T) x(T, logb, T)            \
  x(T, nearbyint, T) x(T, phi, T) x(T, probit, T) x(T, rcbrt, T) x(T, sinpi, T) x(T, tanpi, T) x(T, tgamma, T)         \
  x(T, copysign, T, T) x(T, fdim, T, T) x(T, hypot, T, T) x(T, nextafter, T, T) x(T, remainder, T, T)                  \
  x(T, scalb, T, T) x(int, fpclassify, T) x(int, ilogb, T) x(int, isnormal, T) x(T, fma, T, T, T)                      \
  x(T, lgamma, T, int*) x(T, remquo, T, T, int*) x(T, scalbn, T, int)
// clang-format on

#define AMP_PORT_UNDER_ITS_NAME(result, name, ...) AMP_PORT_MATHS result name(__VA_ARGS__);
#define AMP_PORT_WITH_SUFFIX(result, name, ...) AMP_PORT_MATHS result name##f(__VA_ARGS__);

namespace Concurrency::fast_math {
AMP_PORT_FAST(AMP_PORT_UNDER_ITS_NAME, float)
AMP_PORT_FAST(AMP_PORT_WITH_SUFFIX, float)
}  // namespace Concurrency::fast_math

namespace Concurrency::precise_math {
AMP_PORT_PRECISE(AMP_PORT_UNDER_ITS_NAME, float)
AMP_PORT_PRECISE(AMP_PORT_UNDER_ITS_NAME, double)
AMP_PORT_PRECISE(AMP_PORT_WITH_SUFFIX, float)
double nan(int);
float nanf(int);
}  // namespace Concurrency::precise_math
