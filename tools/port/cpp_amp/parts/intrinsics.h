// Atomics, and the functions that came from Direct3D.
#pragma once

namespace Concurrency {

#define AMP_PORT_ATOMICS(T)                      \
  AMP_PORT_DEVICE_VAL T atomic_fetch_add(T*, T); \
  AMP_PORT_DEVICE_VAL T atomic_fetch_sub(T*, T); \
  AMP_PORT_DEVICE_VAL T atomic_fetch_min(T*, T); \
  AMP_PORT_DEVICE_VAL T atomic_fetch_max(T*, T); \
  AMP_PORT_DEVICE_VAL T atomic_fetch_and(T*, T); \
  AMP_PORT_DEVICE_VAL T atomic_fetch_or(T*, T);  \
  AMP_PORT_DEVICE_VAL T atomic_fetch_xor(T*, T); \
  AMP_PORT_DEVICE_VAL T atomic_fetch_inc(T*);    \
  AMP_PORT_DEVICE_VAL T atomic_fetch_dec(T*);    \
  AMP_PORT_DEVICE_VAL T atomic_exchange(T*, T);  \
  AMP_PORT_DEVICE_VAL bool atomic_compare_exchange(T*, T*, T);
AMP_PORT_ATOMICS(int)
AMP_PORT_ATOMICS(unsigned)
AMP_PORT_DEVICE_VAL float atomic_exchange(float*, float);

namespace direct3d {
AMP_PORT_MATHS int abs(int);
AMP_PORT_MATHS float clamp(float, float, float);
AMP_PORT_MATHS int clamp(int, int, int);
AMP_PORT_MATHS unsigned countbits(unsigned);
AMP_PORT_MATHS int firstbithigh(int);
AMP_PORT_MATHS int firstbitlow(int);
AMP_PORT_MATHS int imax(int, int);
AMP_PORT_MATHS int imin(int, int);
AMP_PORT_MATHS unsigned umax(unsigned, unsigned);
AMP_PORT_MATHS unsigned umin(unsigned, unsigned);
AMP_PORT_MATHS float mad(float, float, float);
AMP_PORT_MATHS double mad(double, double, double);
AMP_PORT_MATHS int mad(int, int, int);
AMP_PORT_MATHS unsigned mad(unsigned, unsigned, unsigned);
AMP_PORT_MATHS float radians(float);
AMP_PORT_MATHS float rcp(float);
AMP_PORT_MATHS unsigned reversebits(unsigned);
AMP_PORT_MATHS float saturate(float);
AMP_PORT_MATHS int sign(int);
AMP_PORT_MATHS float smoothstep(float, float, float);
AMP_PORT_MATHS float step(float, float);
AMP_PORT_ABSENT("Write the noise function out as a helper.") float noise(float);
}  // namespace direct3d

// Microsoft's <amp.h> brought in the macros of <windows.h> that have these names. ampcl has them as functions.
#ifdef AMP_PORT_MIN_MAX
template <class A, class B>
std::common_type_t<A, B> min(A, B);
template <class A, class B>
std::common_type_t<A, B> max(A, B);
#endif

}  // namespace Concurrency

void direct3d_printf(const char*, ...);
AMP_PORT_ABSENT("Use AMP_ASSERT.") void direct3d_errorf(const char*, ...);
AMP_PORT_ABSENT("Use AMP_ASSERT.") void direct3d_abort();
