// A position in the user's source, captured through a default argument.
#pragma once

#include <cstdint>
#include <string>
#include <version>

#ifdef __cpp_lib_source_location
#include <source_location>
#endif

namespace amp::detail {

struct source_position {
  const char* file = nullptr;  // Null when the position is unknown.
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  // As a default argument, the position of the call. clang 14 with libstdc++ lacks std::source_location.
#ifdef __cpp_lib_source_location
  static constexpr source_position here(std::source_location where = std::source_location::current()) {
    return {where.file_name(), where.line(), where.column()};
  }
#else
  static constexpr source_position here(const char* file = __builtin_FILE(), std::uint32_t line = __builtin_LINE(),
                                        std::uint32_t column = __builtin_COLUMN()) {
    return {file, line, column};
  }
#endif

  friend bool operator==(const source_position&, const source_position&) = default;
};

// "blur.cpp:41", with the path as the compiler gave it.
inline std::string to_string(source_position where) {
  return where.file == nullptr ? "(unknown line)" : std::string(where.file) + ':' + std::to_string(where.line);
}

}  // namespace amp::detail
