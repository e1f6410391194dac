// The one table of everything that an IR statement can do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// Floating-point functions whose operands and result share one type: X(name, operands). The name is OpenCL C's.
// clang-format off
#define AMP_DETAIL_MATH_FUNCTIONS(X)                                                                                   \
  X(acos, 1) X(acosh, 1) X(asin, 1) X(asinh, 1) X(atan, 1) X(atan2, 2) X(atanh, 1) X(cbrt, 1) X(ceil, 1)               \
  X(copysign, 2) X(cos, 1) X(cosh, 1) X(cospi, 1) X(erf, 1) X(erfc, 1) X(exp, 1) X(exp10, 1) X(exp2, 1) X(expm1, 1)    \
  X(fabs, 1) X(fdim, 2) X(floor, 1) X(fma, 3) X(fmax, 2) X(fmin, 2) X(fmod, 2) X(hypot, 2) X(lgamma, 1) X(log, 1)      \
  X(log10, 1) X(log1p, 1) X(log2, 1) X(logb, 1) X(nextafter, 2) X(pow, 2) X(remainder, 2) X(rint, 1) X(round, 1)       \
  X(rsqrt, 1) X(sin, 1) X(sinh, 1) X(sinpi, 1) X(sqrt, 1) X(tan, 1) X(tanh, 1) X(tanpi, 1) X(tgamma, 1) X(trunc, 1)

// Every other operation: X(name, family, spelling in OpenCL C where it has a simple one).
// A load or store of a vector moves adjacent elements; a mask after its other operands limits it to some lanes.
// A load from a small table may have a vector of indices instead (`can_look_up`), as may a masked one (`can_gather`).
// Operands of arithmetic and comparisons already share a type, which for integer arithmetic has at least 32 bits.
#define AMP_DETAIL_OPERATIONS(X)                                                                                       \
  X(constant, leaf, "")            /* immediate: the bits */                                                           \
  X(parameter, leaf, "")           /* immediate: index into kernel::parameters */                                      \
  X(global_index, leaf, "")        /* immediate: the dimension, in C++ AMP's order; int32, as are the next two */      \
  X(local_index, leaf, "")                                                                                             \
  X(tile_index, leaf, "")                                                                                              \
  X(lane_index, leaf, "")          /* int32; this and the next four appear only in lowered kernels */                  \
  X(launch_argument, leaf, "")     /* immediate: which of the trailing arguments; int32 */                             \
  X(global_id, leaf, "get_global_id") /* immediate: the dimension, in OpenCL's order; int64, as the next two */        \
  X(local_id, leaf, "get_local_id")                                                                                    \
  X(group_id, leaf, "get_group_id")                                                                                    \
  X(negate, prefix, "-")                                                                                               \
  X(bit_not, prefix, "~")                                                                                              \
  X(logical_not, prefix, "!")      /* boolean */                                                                       \
  X(add, infix, "+")                                                                                                   \
  X(subtract, infix, "-")                                                                                              \
  X(multiply, infix, "*")                                                                                              \
  X(divide, infix, "/")            /* on integers this and modulo may trap */                                          \
  X(modulo, infix, "%")                                                                                                \
  X(bit_and, infix, "&")           /* the three bit operations also take booleans */                                   \
  X(bit_or, infix, "|")                                                                                                \
  X(bit_xor, infix, "^")                                                                                               \
  X(shift_left, infix, "<<")                                                                                           \
  X(shift_right, infix, ">>")                                                                                          \
  X(less, comparison, "<")                                                                                             \
  X(less_equal, comparison, "<=")                                                                                      \
  X(greater, comparison, ">")                                                                                          \
  X(greater_equal, comparison, ">=")                                                                                   \
  X(equal, comparison, "==")                                                                                           \
  X(not_equal, comparison, "!=")                                                                                       \
  X(minimum, call, "min")          /* integers only, as are the next three */                                          \
  X(maximum, call, "max")                                                                                              \
  X(count_ones, call, "popcount")                                                                                      \
  X(leading_zeros, call, "clz")                                                                                        \
  X(convert, special, "")          /* static_cast to the result's type, to and from boolean too */                     \
  X(reinterpret, special, "")      /* bit_cast between types of one size */                                            \
  X(select, special, "")           /* (condition, if true, if false), of any type */                                   \
  X(multiply_add, special, "")     /* a * b + c, rounded once or twice as suits the device */                          \
  X(half_conversion, special, "")  /* (uint32 bits[, the result]); see lower/half_conversions.hpp */                   \
  X(broadcast, special, "")        /* (scalar); this and the next three appear only in vector code */                  \
  X(pack, special, "")             /* (scalars, or equal vectors) */                                                   \
  X(shuffle, special, "")          /* (vector); immediate: four bits a lane of the result, naming its source */        \
  X(mask_bits, special, "")        /* (boolean vector); uint32 with one bit a lane */                                  \
  X(read, state, "")               /* immediate: the variable */                                                       \
  X(load, state, "")               /* immediate: the memory; (index), int32 or int64, in units of the result's size */ \
  X(assign, effect, "")            /* immediate: the variable; (value) */                                              \
  X(store, effect, "")             /* immediate: the memory; (index, value) */                                         \
  X(barrier, effect, "")           /* immediate: fence flags. With none it only demands that the whole tile is here */ \
  X(fence, effect, "")             /* immediate: fence flags */                                                        \
  X(print, effect, "")             /* immediate: index into kernel::formats; (values...) */                            \
  X(check, effect, "")             /* immediate: what is checked; (holds[, subscript, extent]); see simplify/checks */ \
  X(atomic_add, atomic, "add")     /* immediate: the memory; (index, value); the result is the old value */            \
  X(atomic_min, atomic, "min")                                                                                         \
  X(atomic_max, atomic, "max")                                                                                         \
  X(atomic_and, atomic, "and")                                                                                         \
  X(atomic_or, atomic, "or")                                                                                           \
  X(atomic_xor, atomic, "xor")                                                                                         \
  X(atomic_exchange, atomic, "xchg")                                                                                   \
  X(atomic_compare_exchange, atomic, "cmpxchg") /* (index, expected, desired) */                                       \
  X(lane_exchange, atomic, "")     /* (lane, value) gives that lane's value. Ordered as an atomic on its memory is */   \
  X(report_fault, atomic, "")      /* immediate: the report; (0, site, subscript, extent, work-item...) */             \
  X(branch, construct, "")         /* immediate: its label; (condition); runs `body` or `otherwise` */                 \
  X(block, construct, "")          /* immediate: its label; runs `body` once */                                        \
  X(loop, construct, "")           /* immediate: its label; runs `body` until an exit leaves it */                     \
  X(exit, jump, "")                /* immediate: the label of an enclosing construct; goes on after that construct */
// clang-format on

namespace amp::detail::ir {

enum class operation : std::uint8_t {
#define AMP_DETAIL_ENTRY(name, ...) name,
  AMP_DETAIL_OPERATIONS(AMP_DETAIL_ENTRY) AMP_DETAIL_MATH_FUNCTIONS(AMP_DETAIL_ENTRY)
#undef AMP_DETAIL_ENTRY
};

// Operations of the families up to `special` depend on their operands alone.
enum class family : std::uint8_t {
  leaf,
  prefix,
  infix,
  comparison,
  call,
  math,  // The immediate is `fast_precision` where fast_math asked for it, and otherwise zero.
  special,
  state,
  effect,
  atomic,
  construct,
  jump
};

inline constexpr int sub_group_lanes = 32;
inline constexpr std::uint64_t fast_precision = 1;
inline constexpr std::uint64_t relaxed_precision = 2;  // The immediate of arithmetic within `amp::relaxed`.
inline constexpr std::uint64_t value_fits = 1;         // The immediate of a conversion known to keep the value.
inline constexpr std::uint64_t tile_fence = 1;
inline constexpr std::uint64_t global_fence = 2;

struct operation_facts {
  std::string_view name;
  family kind;
  std::string_view spelling;
};

inline constexpr operation_facts operation_table[] = {
#define AMP_DETAIL_ENTRY(name, kind, spelling) {#name, family::kind, spelling},
#define AMP_DETAIL_MATH_ENTRY(name, operands) {#name, family::math, #name},
    AMP_DETAIL_OPERATIONS(AMP_DETAIL_ENTRY) AMP_DETAIL_MATH_FUNCTIONS(AMP_DETAIL_MATH_ENTRY)
#undef AMP_DETAIL_ENTRY
#undef AMP_DETAIL_MATH_ENTRY
};

constexpr const operation_facts& facts(operation op) { return operation_table[static_cast<std::size_t>(op)]; }
constexpr family family_of(operation op) { return facts(op).kind; }
constexpr bool is_pure(operation op) { return family_of(op) <= family::special; }

constexpr bool can_be_relaxed(operation op) {
  return op == operation::add || op == operation::subtract || op == operation::multiply || op == operation::divide ||
         op == operation::sqrt || op == operation::fma;
}

constexpr bool accesses_memory(operation op) {
  return op == operation::load || op == operation::store || family_of(op) == family::atomic;
}

// The comparison that holds exactly when `op` does not, given operands that are ordered.
constexpr operation opposite(operation op) {
  // clang-format off
  switch (op) {
    case operation::less: return operation::greater_equal;
    case operation::less_equal: return operation::greater;
    case operation::greater: return operation::less_equal;
    case operation::greater_equal: return operation::less;
    case operation::equal: return operation::not_equal;
    default: return operation::equal;
  }
  // clang-format on
}

}  // namespace amp::detail::ir
