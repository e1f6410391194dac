// The plain types that the kernel language and the tracer exchange.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "amp/support/source_position.hpp"

namespace amp::detail::trace {

// A recorded value that no `val` holds. Exactly one later call must take it as an argument, which uses it up.
enum class temporary : std::uint64_t { none };

// The size and alignment of a type in memory.
struct footprint {
  std::size_t size = 0;
  std::size_t alignment = 0;
};

template <class T>
inline constexpr footprint footprint_of{sizeof(T), alignof(T)};

// What floating-point arithmetic may do other than give the host's bits. See relaxed.hpp.
enum class liberty : std::uint8_t { none, relaxed, split_fma };

// One subscript: a recorded value, or else the plain number.
struct subscript {
  std::int64_t plain = 0;
  temporary recorded = temporary::none;
  source_position where{};
};

// Where the elements of an array or view lie.
struct view_layout {
  void* home = nullptr;  // Views that alias have the same home. The tracer only compares it and hands it back.
  std::size_t home_bytes = 0;
  std::size_t first_byte = 0;  // A multiple of the element's alignment.
  std::size_t span_bytes = 0;  // From the first element to the end of the last.
  std::span<const int> extents;
  std::span<const std::int64_t> strides;  // In elements, one for each dimension. The last is 1.
  bool writable = false;
  std::byte* on_host = nullptr;  // The first element.
};

inline bool needs_wide_offsets(const view_layout& view) { return view.home_bytes > INT32_MAX; }

// What a `layout` event says about its view. Strides and extents are numbered from their first.
inline constexpr std::size_t first_offset = 0;
inline constexpr std::size_t first_stride = 1;
inline constexpr std::size_t first_extent = 256;
inline constexpr std::size_t home_size = 512;

// The number that such an event holds, unless it is `home_size`. Offsets count steps of the element's alignment.
inline std::size_t layout_number(const view_layout& view, footprint element, std::size_t what) {
  const int shift = std::countr_zero(element.alignment);
  if (what == first_offset) return view.first_byte >> shift;
  if (what >= first_extent) return static_cast<std::size_t>(view.extents[what - first_extent]);
  return static_cast<std::size_t>(view.strides[what - first_stride]) * (element.size >> shift);
}

// A kernel with its type erased: `run` makes the work-item's index and calls the lambda. The global index is null
// while tracing.
struct kernel_call {
  void (*run)(const void* kernel, const int* global_index) = nullptr;
  const void* kernel = nullptr;
  source_position where{};  // Of the launch.
  bool checked = false;
  bool sub_groups = false;  // The device can exchange values within a sub-group.
  std::size_t kernel_bytes = 0;
  std::size_t family = 0;  // See `family_member`.

  const char* type_name = nullptr;  // Of the lambda, if it is known.

  // Whether a source file is part of the kernel language, whose lines no message should name.
  bool (*is_language_file)(const char* file) = [](const char*) { return false; };
};

}  // namespace amp::detail::trace
