// The OpenCL C from which builtins.hpp assembles a kernel's built-in functions.
#pragma once

#include <string_view>

namespace amp::detail::runtime::direct::builtin_text {

// What every kernel gets: the types, and the macros that the definitions below are written with.
inline constexpr std::string_view types = R"(#define AMP_DIRECT
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong, size_t;
#define VECTORS(X, type, ...) \
  X(type, 2, __VA_ARGS__) X(type, 4, __VA_ARGS__) X(type, 8, __VA_ARGS__) X(type, 16, __VA_ARGS__)
#define ALL_SIZES(X, type, ...) X(type, , __VA_ARGS__) VECTORS(X, type, __VA_ARGS__)
#define NARROW(S, X, ...) \
  S(X, char, __VA_ARGS__) S(X, uchar, __VA_ARGS__) S(X, short, __VA_ARGS__) S(X, ushort, __VA_ARGS__)
#define WIDE(S, X, ...) S(X, int, __VA_ARGS__) S(X, uint, __VA_ARGS__) S(X, long, __VA_ARGS__) S(X, ulong, __VA_ARGS__)
#define FLOATS(S, X, ...) S(X, float, __VA_ARGS__) S(X, double, __VA_ARGS__)
#define VECTOR_TYPE(type, n, ...) typedef type __attribute__((ext_vector_type(n))) type##n;
NARROW(VECTORS, VECTOR_TYPE) WIDE(VECTORS, VECTOR_TYPE) FLOATS(VECTORS, VECTOR_TYPE)

#define BUILTIN static __attribute__((overloadable, always_inline))
#define OF_XY(type, n, name, result) BUILTIN type##n name(type##n x, type##n y) { return result; }
#define BY_HALVES(type, n, name) BUILTIN type##n name(type##n x) { return (type##n)(name(x.lo), name(x.hi)); }
#define BY_LANES(type, n, result) type##n r; _Pragma("unroll") for (int i = 0; i < n; ++i) r[i] = result; return r;
#define PURE __attribute__((overloadable, const))
#define FROM_LIBMVEC1(name, type, n, symbol) PURE type##n name(type##n) __asm__(symbol);
#define FROM_LIBMVEC2(name, type, n, symbol) PURE type##n name(type##n, type##n) __asm__(symbol);
#define FROM_LIBM1(name, type, n, symbol) \
  PURE type name(type) __asm__(symbol); BUILTIN type##n name(type##n x) { BY_LANES(type, n, name(x[i])) }
#define FROM_LIBM2(name, type, n, symbol) PURE type name(type, type) __asm__(symbol); \
  BUILTIN type##n name(type##n x, type##n y) { BY_LANES(type, n, name(x[i], y[i])) }
)";

// The functions that the C library has under the same name.
inline constexpr std::string_view unary_maths =
    " acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 log log10 log1p log2 logb sin sinh "
    "tan tanh tgamma ";
inline constexpr std::string_view binary_maths = " atan2 fdim fmod hypot nextafter pow remainder ";

// These miss OpenCL's bounds in libmvec, or all but: 2.9 units in the last place for 2, and 3.9, 3.1 and 2.9 for 3.
inline constexpr std::string_view too_rough_in_libmvec = " cbrtf logf exp expm1 ";

struct definition {
  std::string_view name;  // Of a function or, after '#', of text that several functions share.
  std::string_view text;
  std::string_view needs{};    // The name of another definition that must come first.
  bool may_call_libm = false;  // Even if only on a processor that lacks the instruction.
};

// clang-format off
inline constexpr definition definitions[] = {
    // Clang before 18 has few built-in functions on whole vectors, so these name LLVM's own, at a register's size.
    {"#instructions", R"(#if FLOAT_LANES == 16
#define ON_REGISTERS(X, name) X(name, float, 16, "v16f32") X(name, double, 8, "v8f64") \
  X(name, float, 8, "v8f32") X(name, double, 4, "v4f64")
#define ON_OTHER_SIZES(narrower, wider, name) narrower(float, 4, 8, name) narrower(float, 2, 4, name) \
  narrower(double, 2, 4, name) wider(double, 16, name)
#elif FLOAT_LANES == 8
#define ON_REGISTERS(X, name) X(name, float, 8, "v8f32") X(name, double, 4, "v4f64")
#define ON_OTHER_SIZES(narrower, wider, name) narrower(float, 4, 8, name) narrower(float, 2, 4, name) \
  narrower(double, 2, 4, name) wider(float, 16, name) wider(double, 8, name) wider(double, 16, name)
#else
#define ON_REGISTERS(X, name) X(name, float, 4, "v4f32") X(name, double, 2, "v2f64")
#define ON_OTHER_SIZES(narrower, wider, name) narrower(float, 2, 4, name) wider(float, 8, name) \
  wider(float, 16, name) wider(double, 4, name) wider(double, 8, name) wider(double, 16, name)
#endif
#define SCALAR1(name) BUILTIN float name(float x) { return __builtin_##name##f(x); } \
  BUILTIN double name(double x) { return __builtin_##name(x); }
#define INTRINSIC1(name, type, n, suffix) PURE type##n name(type##n) __asm__("llvm." #name "." suffix);
#define DOUBLED1(type, n, twice, name) BUILTIN type##n name(type##n x) { return name((type##twice)(x, x)).lo; }
#define INSTRUCTION(name) SCALAR1(name) ON_REGISTERS(INTRINSIC1, name) ON_OTHER_SIZES(DOUBLED1, BY_HALVES, name))"},
    {"ceil", "INSTRUCTION(ceil)", "#instructions", true},
    {"fabs", "INSTRUCTION(fabs)", "#instructions"},
    {"floor", "INSTRUCTION(floor)", "#instructions", true},
    {"rint", "INSTRUCTION(rint)", "#instructions", true},
    {"round", "INSTRUCTION(round)", "#instructions", true},
    {"sqrt", "INSTRUCTION(sqrt)", "#instructions"},
    {"trunc", "INSTRUCTION(trunc)", "#instructions", true},
    {"fma", R"(BUILTIN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
BUILTIN double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
#define INTRINSIC3(name, type, n, suffix) PURE type##n fma(type##n, type##n, type##n) __asm__("llvm.fma." suffix);
#define DOUBLED3(type, n, twice, name) BUILTIN type##n fma(type##n a, type##n b, type##n c) { \
  return fma((type##twice)(a, a), (type##twice)(b, b), (type##twice)(c, c)).lo; }
#define BY_HALVES3(type, n, name) BUILTIN type##n fma(type##n a, type##n b, type##n c) { \
  return (type##n)(fma(a.lo, b.lo, c.lo), fma(a.hi, b.hi, c.hi)); }
ON_REGISTERS(INTRINSIC3, fma) ON_OTHER_SIZES(DOUBLED3, BY_HALVES3, fma))", "#instructions", true},
    {"copysign", R"(#define COPYSIGN(type, n, bits, sign) OF_XY(type, n, copysign, __builtin_astype( \
  (__builtin_astype(x, bits##n) & ~sign) | (__builtin_astype(y, bits##n) & sign), type##n))
ALL_SIZES(COPYSIGN, float, uint, 0x80000000u) ALL_SIZES(COPYSIGN, double, ulong, 0x8000000000000000ul))"},
    {"fmin", "FLOATS(ALL_SIZES, OF_XY, fmin, x != x ? y : y < x ? y : x)"},
    {"fmax", "FLOATS(ALL_SIZES, OF_XY, fmax, x != x ? y : y > x ? y : x)"},
    {"rsqrt", R"(#define RSQRT(type, n, ...) BUILTIN type##n rsqrt(type##n x) { return (type)1 / sqrt(x); }
FLOATS(ALL_SIZES, RSQRT))", "sqrt"},

    // The C library's `lgamma` writes a global variable.
    {"lgamma", R"(double lgamma_r(double, int*);
BUILTIN double lgamma(double x) { int sign; return lgamma_r(x, &sign); }
BUILTIN float8 lgamma(float8 x) { BY_LANES(float, 8, lgamma((double)x[i])) }
BUILTIN double4 lgamma(double4 x) { BY_LANES(double, 4, lgamma(x[i])) })", "", true},

    // Only the newest C libraries have these. Whole turns are taken off exactly, which leaves at most an eighth of one.
    {"#half_turns", R"(PURE double libm_sin(double) __asm__("sin");
PURE double libm_cos(double) __asm__("cos");
static double within_a_turn(double x) { return x - 2 * __builtin_rint(x / 2); }
static double sine_of_quarter(double x) {
  const double pi = 0x1.921fb54442d18p1;
  return __builtin_fabs(x) <= 0.25 ? libm_sin(pi * x) : __builtin_copysign(libm_cos(pi * (0.5 - __builtin_fabs(x))), x);
}
static double one_sinpi(double x) {
  const double rest = within_a_turn(x), size = __builtin_fabs(rest);
  if (size == 0 || size == 1) return __builtin_copysign(0.0, x);
  return sine_of_quarter(size > 0.5 ? __builtin_copysign(1 - size, rest) : rest);
}
static double one_cospi(double x) {
  const double size = __builtin_fabs(within_a_turn(x));
  return size < 0.25 ? libm_cos(0x1.921fb54442d18p1 * size) : sine_of_quarter(0.5 - size);
}
static double one_tanpi(double x) { return one_sinpi(x) / one_cospi(x); }
#define OF_HALF_TURNS(name) BUILTIN float8 name(float8 x) { BY_LANES(float, 8, one_##name(x[i])) } \
  BUILTIN double4 name(double4 x) { BY_LANES(double, 4, one_##name(x[i])) })", "", true},
    {"sinpi", "OF_HALF_TURNS(sinpi)", "#half_turns"},
    {"cospi", "OF_HALF_TURNS(cospi)", "#half_turns"},
    {"tanpi", "OF_HALF_TURNS(tanpi)", "#half_turns"},

    {"min", "NARROW(ALL_SIZES, OF_XY, min, y < x ? y : x) WIDE(ALL_SIZES, OF_XY, min, y < x ? y : x)"},
    {"max", "NARROW(ALL_SIZES, OF_XY, max, y > x ? y : x) WIDE(ALL_SIZES, OF_XY, max, y > x ? y : x)"},
    {"#counts", R"(#define COUNT(type, n, name, of_32, of_64) BUILTIN type name(type x) { \
  return sizeof(type) == 4 ? of_32 : of_64; } VECTORS(BY_HALVES, type, name)
#define ONCE(X, type, ...) X(type, , __VA_ARGS__))"},
    {"popcount", "WIDE(ONCE, COUNT, popcount, __builtin_popcount(x), __builtin_popcountl(x))", "#counts"},
    {"clz", "WIDE(ONCE, COUNT, clz, (x == 0 ? 32 : __builtin_clz(x)), (x == 0 ? 64 : __builtin_clzl(x)))", "#counts"},
    {"any", R"(BUILTIN int any(int x) { return x < 0; }
#define ANY(type, n, ...) BUILTIN int any(int##n x) { return any(x.lo | x.hi); }
VECTORS(ANY, int))"},

    // The lock is left out if no other thread is running the launch, since a device's launches that write the same
    // memory never overlap. In the kernel's own function a parameter `is_alone` says so. It hides the constant here,
    // which is what helper functions see.
    {"#atomics", R"(enum { is_alone = 0 };
#define UNLOCKED(type, name, result, ...) BUILTIN type unlocked_##name(volatile global type* at, __VA_ARGS__ type x) { \
  const type old = *at; *at = result; return old; }
#define ALL_UNLOCKED(type) UNLOCKED(type, add, (ulong)old + x) UNLOCKED(type, min, x < old ? x : old) \
  UNLOCKED(type, max, x > old ? x : old) UNLOCKED(type, and, old & x) UNLOCKED(type, or, old | x) \
  UNLOCKED(type, xor, old ^ x) UNLOCKED(type, xchg, x) UNLOCKED(type, cmpxchg, old == expected ? x : old, type expected,)
ALL_UNLOCKED(int) ALL_UNLOCKED(uint) ALL_UNLOCKED(long) ALL_UNLOCKED(ulong)
#define ATOMIC(name, locked, at, x) (is_alone ? unlocked_##name(at, x) : __atomic_##locked(at, x, __ATOMIC_SEQ_CST))
#define atomic_add(at, x) ATOMIC(add, fetch_add, at, x)
#define atomic_min(at, x) ATOMIC(min, fetch_min, at, x)
#define atomic_max(at, x) ATOMIC(max, fetch_max, at, x)
#define atomic_and(at, x) ATOMIC(and, fetch_and, at, x)
#define atomic_or(at, x) ATOMIC(or, fetch_or, at, x)
#define atomic_xor(at, x) ATOMIC(xor, fetch_xor, at, x)
#define atomic_xchg(at, x) ATOMIC(xchg, exchange_n, at, x)
#define atomic_cmpxchg(at, expected, x) \
  (is_alone ? unlocked_cmpxchg(at, expected, x) : __sync_val_compare_and_swap(at, expected, x)))"},
    {"mem_fence", "#define mem_fence(flags) __atomic_thread_fence(__ATOMIC_SEQ_CST)"},

    // As with a driver, the text is out by the time that the kernel ends.
    {"printf", R"(int printf(constant char* format, ...);
int fflush(global void* stream);
extern global void* constant stdout;
#define printf(...) (printf(__VA_ARGS__), fflush(stdout)))"},
};
// clang-format on

}  // namespace amp::detail::runtime::direct::builtin_text
