// `val<T[N]>`: an array that is private to a work-item, a table, or part of an element.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "amp/lang/memory/element.hpp"
#include "amp/lang/values/structure.hpp"
#include "amp/support/fault.hpp"

namespace amp {

template <detail::structured T>
class val_struct;

namespace detail {

// Whether a val<T>, or a part of it, is a user's specialisation, whose default constructor may give other than zero.
template <class T>
constexpr bool may_start_otherwise() {
  if constexpr (std::is_array_v<T>) {
    return may_start_otherwise<std::remove_extent_t<T>>();
  } else if constexpr (structured<T>) {
    const auto any_of = []<class... Members>(type_list<Members...>) { return (may_start_otherwise<Members>() || ...); };
    return std::is_base_of_v<val_struct<T>, val<T>> || any_of(member_types<T>{});
  } else {
    return false;
  }
}

// Element `at` of the `count` that start at `array`.
template <class T>
element_val<T>& element_of(const void* array, std::size_t count, const trace::subscript& at) {
  if (trace::is_tracing()) return val_at<T>(trace::array_element(array, count, at, trace::footprint_of<T>));
  if (host::is_checking()) {
    const bool inside = host::check_subscript(at, static_cast<std::int64_t>(count), array_check);
    return val_at<T>(host::checked_element(array, at.plain, inside, trace::footprint_of<T>, at.where));
  }
  return val_at<T>(static_cast<const unsigned char*>(array) + at.plain * static_cast<std::ptrdiff_t>(sizeof(T)));
}

// Records a loop that copies `count` units, or clears them if there is no source.
template <scalar_type Unit>
void trace_fill(void* target, const void* source, std::size_t count) {
  {
    const val<int> turn(trace::begin_repeat(count));
    const val<Unit> unit = source == nullptr ? val<Unit>() : element_of<Unit>(source, count, val_subscript(turn, {}));
    element_of<Unit>(target, count, val_subscript(turn, {})) = unit;
  }
  trace::end_repeat();
}

inline void check_initializers(std::size_t given, std::size_t room, source_position where) {
  if (given > room)
    refuse(where, std::to_string(given) + " values are given for an array of " + std::to_string(room) + " elements.");
}

}  // namespace detail

/// N elements that take any subscript, and start as zero. Like a `std::array`, it is copied and assigned as a whole.
template <element_type T, std::size_t N>
class val<T[N]> {
 public:
  using value_type = T[N];

  val() {
    if (detail::trace::is_tracing()) {
      detail::trace::place_in_item_memory(this, footprint);
      detail::trace_fill<unit>(this, nullptr, units);
    } else {
      std::memset(bytes_, 0, sizeof bytes_);
    }
    if constexpr (detail::may_start_otherwise<T>() && std::is_default_constructible_v<val<T>>) {
      for (std::size_t at = 0; at < N; ++at) (*this)[at] = val<T>();
    }
  }

  /// From a host array. If the kernel never writes to it, it lives in constant memory.
  template <std::same_as<T> Plain>
  val(const Plain (&table)[N]) {
    start_as(table, N);
  }

  template <std::same_as<T> Plain>
  val(const std::array<Plain, N>& table) {
    start_as(table.data(), N);
  }

  /// From up to N plain values, which make a table, or up to N vals. The rest are zero.
  val(std::initializer_list<T> first,
      detail::source_position where = detail::source_position::here()) requires scalar_type<T> {
    detail::check_initializers(first.size(), N, where);
    start_as(first.begin(), first.size());
  }

  val(std::initializer_list<val<T>> first, detail::source_position where = detail::source_position::here()) : val() {
    detail::check_initializers(first.size(), N, where);
    for (std::size_t at = 0; at < first.size(); ++at) (*this)[{at, where}] = first.begin()[at];
  }

  val(const val& other) {
    if (detail::trace::is_tracing() && detail::trace::is_device_data(std::addressof(other))) {
      detail::trace::place_in_item_memory(this, footprint);
      detail::trace_fill<unit>(this, std::addressof(other), units);
    } else {
      other.note_access(detail::host::access::read);
      std::memcpy(bytes_, static_cast<const void*>(std::addressof(other)), sizeof bytes_);
      place_as_table();
    }
  }

  explicit val(detail::unrecorded /*tag*/) {}

  ~val() {
    if (detail::trace::is_tracing()) detail::trace::forget_array(this);
  }

  val& operator=(const val& other) {  // NOLINT(bugprone-unhandled-self-assignment): it copies in place.
    if (detail::trace::is_tracing()) {
      detail::trace_fill<unit>(this, std::addressof(other), units);
    } else {
      other.note_access(detail::host::access::read);
      note_access(detail::host::access::write);
      std::memmove(static_cast<void*>(this), static_cast<const void*>(std::addressof(other)), sizeof bytes_);
    }
    return *this;
  }

  val<T>& operator[](const detail::any_subscript& at) { return detail::element_of<T>(this, N, at); }
  const val<T>& operator[](const detail::any_subscript& at) const { return detail::element_of<T>(this, N, at); }

  [[nodiscard]] static constexpr int size() { return static_cast<int>(N); }

  [[nodiscard]] val<T*> begin() { return *this; }
  [[nodiscard]] val<T*> end() { return begin() + N; }
  [[nodiscard]] val<const T*> begin() const { return *this; }
  [[nodiscard]] val<const T*> end() const { return begin() + N; }

 private:
  using unit = detail::unit_of<T>;
  static constexpr detail::trace::footprint footprint = detail::trace::footprint_of<T[N]>;
  static constexpr std::size_t units = footprint.size / sizeof(unit);

  void start_as(const T* first, std::size_t count) {
    std::memset(bytes_, 0, sizeof bytes_);
    for (std::size_t at = 0; at < count; ++at) detail::copy_scalars(first[at], bytes_ + at * sizeof(T));
    place_as_table();
  }

  void note_access(detail::host::access kind) const {
    for (std::size_t at = 0; detail::host::is_checking() && at < units; ++at)
      detail::host::note_access(bytes_ + at * sizeof(unit), kind);
  }

  void place_as_table() {
    if (detail::trace::is_tracing()) detail::trace::place_table(this, bytes_, footprint, detail::ir::scalar_of<unit>());
  }

  alignas(T) unsigned char bytes_[sizeof(T[N])];
};

template <class T, std::size_t N>
val(const T (&)[N]) -> val<T[N]>;

template <class T, std::size_t N>
val(std::array<T, N>) -> val<T[N]>;

}  // namespace amp
