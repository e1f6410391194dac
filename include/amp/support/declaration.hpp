// Tells one declaration of a variable from another, even where they are one line of a template.
#pragma once

#include <cstdint>
#include <cstring>

#include "amp/support/source_position.hpp"

namespace amp::detail {

// The compiler makes a new closure type each time that it fills in the default argument. A constructor template that
// defaults a parameter to `decltype(new_type<Dependent>())` thus gets another type at each place that calls it, and in
// each instantiation of that place. A lambda written among the constructor's own defaults is not enough for clang 14
// or g++ 12. The lambda is not put in a `decltype`, since clang 14 crashes on reading that from a precompiled header.
template <class Dependent, auto Closure = [] {}>
decltype(Closure) new_type();

// One address for each type. It is private to a translation unit, because compilers may give the closures of two units
// the same symbol. It is not const, so that a linker cannot merge two of them.
template <class Type>
static char address_for;

struct declaration : source_position {
  const void* instance = nullptr;  // Differs between instantiations. If null, the position alone counts.
  const void* unit = nullptr;      // Stands for the translation unit, outside which `instance` means nothing.
  const char* function = nullptr;  // With its template arguments. Null if the compiler does not give them.

  // As a default argument, the declaration that makes the call.
#ifdef __cpp_lib_source_location
  static constexpr declaration here(const void* instance, const void* unit,
                                    std::source_location where = std::source_location::current()) {
    return {source_position::here(where), instance, unit, where.function_name()};
  }
#else
  static constexpr declaration here(const void* instance, const void* unit, const char* file = __builtin_FILE(),
                                    std::uint32_t line = __builtin_LINE(), std::uint32_t column = __builtin_COLUMN()) {
    return {{file, line, column}, instance, unit};
  }
#endif

  // A kernel may run two units' copies of one inline function, and only the name shows that they are the same. Within a
  // unit the name is not enough, since two lambdas among the template arguments are spelled alike.
  friend bool operator==(const declaration& a, const declaration& b) {
    if (static_cast<const source_position&>(a) != static_cast<const source_position&>(b)) return false;
    if (a.unit == b.unit) return a.instance == b.instance;
    return a.function != nullptr && b.function != nullptr && std::strcmp(a.function, b.function) == 0;
  }
};

}  // namespace amp::detail
