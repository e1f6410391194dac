// `val<std::array<T, N>>`, which lets a `std::array` be an element or a member of a registered struct.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "amp/lang/memory/struct.hpp"

namespace amp {

// To the rest of the language it is a struct with one member, a C array.
template <element_type T, std::size_t N>
requires(N > 0 && !std::is_const_v<T>) struct detail::structure<std::array<T, N>> {
  template <class Object, class Visit>
  static auto members(Object& object, Visit visit) {
    if constexpr (any_val<Object>) {
      return visit(static_cast<const_like<Object, val<T[N]>>&>(object));
    } else {
      return visit(reinterpret_cast<const_like<Object, T[N]>&>(object));
    }
  }
};

/// A `val<T[N]>` with the rest of the members of a `std::array`.
template <class T, std::size_t N>
requires detail::structured<std::array<T, N>>
class val<std::array<T, N>> : public val<T[N]> {
 public:
  using value_type = std::array<T, N>;

  using val<T[N]>::val;
  val() = default;
  val(const val<T[N]>& elements) : val<T[N]>(elements) {}

  [[nodiscard]] val<T>& front() { return (*this)[0]; }
  [[nodiscard]] val<T>& back() { return (*this)[N - 1]; }
  [[nodiscard]] val<T*> data() { return this->begin(); }
  [[nodiscard]] const val<T>& front() const { return (*this)[0]; }
  [[nodiscard]] const val<T>& back() const { return (*this)[N - 1]; }
  [[nodiscard]] val<const T*> data() const { return this->begin(); }

  void fill(const val<T>& each) {
    for (std::size_t at = 0; at < N; ++at) (*this)[at] = each;
  }

  /// The plain array. Inside a kernel this throws kernel_error, unless the val was made outside.
  [[nodiscard]] value_type value(detail::source_position where = detail::source_position::here()) const {
    return detail::peek_struct(*this, where);
  }
};

}  // namespace amp
