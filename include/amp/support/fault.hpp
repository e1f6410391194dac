// The words for what a checked launch finds, the same on every accelerator.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "amp/support/describe.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail {

// What was checked: the subscript of a view's dimension 0 to 128, or one of these.
inline constexpr std::uint16_t array_check = 0x100;
inline constexpr std::uint16_t pointer_check = 0x101;
inline constexpr std::uint16_t assertion_check = 0x102;

inline std::string describe_fault(source_position where, std::uint16_t checked, std::span<const int> item,
                                  std::int64_t subscript, std::int64_t extent) {
  const std::string start = to_string(where) + ": work-item " + describe(item);
  if (checked == assertion_check) return start + " failed this AMP_ASSERT.";
  const std::string within = checked == pointer_check ? "of the array that the pointer is in"
                             : checked == array_check ? "of an array"
                                                      : "in dimension " + std::to_string(checked);
  return start + " used the subscript " + std::to_string(subscript) + ", outside the extent " + std::to_string(extent) +
         ' ' + within +
         ". The access was not performed. Guard it with `if` or extent.contains(), or mend the subscript.";
}

}  // namespace amp::detail
