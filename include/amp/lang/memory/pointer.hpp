// `val<T*>`: a pointer to an element, into an array, or to a local val.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

#include "amp/lang/memory/loose_pointer.hpp"
#include "amp/lang/memory/tile_static.hpp"
#include "amp/lang/values/operators.hpp"

namespace amp {
namespace detail {

// A U* converts to a T* by adding const at most.
template <class U, class T>
concept at_most_as_const_as = std::same_as<U, T> || std::same_as<const U, T>;

// A U* can be cast to a T*, which is not the same type and keeps any const.
template <class U, class T>
concept casts_to = !at_most_as_const_as<U, T> && (std::is_const_v<T> || !std::is_const_v<U>);

template <class T, std::size_t N>
std::type_identity<T> first_of(val<T[N]>&);
template <class T, std::size_t N>
std::type_identity<const T> first_of(const val<T[N]>&);
template <class T, std::size_t N>
std::type_identity<T> first_of(tile_static<T[N]>&);
template <class T, std::size_t N>
std::type_identity<const T> first_of(const tile_static<T[N]>&);

// What the pointer that an array decays to points to.
template <class Array>
using decayed_element = typename decltype(detail::first_of(std::declval<Array&>()))::type;

template <class Array>
concept decaying = requires {
  typename decayed_element<Array>;
};

// A val<T*> as an operand, with the user's line.
template <class T>
struct pointer_operand : loose_pointer {
  pointer_operand(val<T*> pointer, source_position at = source_position::here())
      : loose_pointer(detail::take_pointer(pointer, at)) {}
};

// Either side of a comparison of pointers.
struct compared_pointer : loose_pointer {
  template <class T>
  compared_pointer(val<T*> pointer, source_position at = source_position::here())
      : loose_pointer(detail::take_pointer(pointer, at)) {}

  template <decaying Array>
  compared_pointer(const Array& array) : loose_pointer(detail::pointer_to(array)) {}

  compared_pointer(std::nullptr_t, source_position at = source_position::here()) : loose_pointer(null_pointer(at)) {}
};

}  // namespace detail

/// A pointer to a `val<T>`, null by default. It may be held in a local variable or struct, but not in memory.
template <element_type T>
class val<T*> {
 public:
  using value_type = T*;
  using difference_type = val<std::ptrdiff_t>;

  val() : val(detail::null_pointer()) {}

  template <std::same_as<std::nullptr_t> Null>  // A literal 0 would make `p - 0` ambiguous.
  val(Null /*null*/) : val() {}

  /// From a host pointer, which inside a kernel must be null.
  template <detail::at_most_as_const_as<T> U>
  val(U* plain, detail::source_position where = detail::source_position::here()) : val(from_host(plain, where)) {}

  template <detail::at_most_as_const_as<T> U>
  requires(!std::same_as<U, T>) val(val<U*> other) : val(detail::take_pointer(other)) {}

  /// The same address as a pointer to another type, as by `reinterpret_cast`.
  template <class U>
  requires detail::casts_to<U, T>
  explicit val(val<U*> other, detail::source_position where = detail::source_position::here())
      : val(detail::cast_pointer<T>(other, where)) {}

  /// To the first element of a private or tile array.
  template <detail::decaying Array>
  requires detail::at_most_as_const_as<detail::decayed_element<Array>, T> val(Array& array)
      : val(detail::pointer_to(array)) {}

  val(const val& other) : val(detail::read_pointer(other)) {}

  explicit val(const detail::loose_pointer& source) {
    if (detail::trace::is_tracing()) {
      detail::trace::bind(this, source.recorded);
    } else {
      poke(source.plain);
    }
  }

  ~val() {
    if (detail::trace::is_tracing()) detail::trace::forget(this);
  }

  val& operator=(val other) {
    const detail::loose_pointer source = detail::take_pointer(other);
    if (detail::trace::is_tracing()) {
      detail::trace::write(this, source.recorded);
    } else {
      poke(source.plain);
    }
    return *this;
  }

  explicit operator bool() const { return static_cast<bool>(*this != nullptr); }

  /// The plain pointer, outside a kernel.
  [[nodiscard]] T* value(detail::source_position where = detail::source_position::here()) const {
    detail::refuse_value_of_device_data(this, where);
    return static_cast<T*>(const_cast<void*>(detail::read_pointer(*this).plain));
  }

  // By value, or else GCC warns that the result may refer to the operand.
  friend detail::element_val<T>& operator*(detail::pointer_operand<T> pointer) { return detail::pointee<T>(pointer); }

  detail::element_val<T>* operator->() const { return std::addressof(detail::pointee<T>(detail::read_pointer(*this))); }

  detail::element_val<T>& operator[](const detail::any_subscript& at) const {
    return detail::pointee<T>(detail::advance(detail::read_pointer(*this), at, false, element));
  }

  friend val operator+(val from, const detail::any_subscript& by) { return moved(from, by, false); }
  friend val operator+(const detail::any_subscript& by, val from) { return moved(from, by, false); }
  friend val operator-(val from, const detail::any_subscript& by) { return moved(from, by, true); }

  friend difference_type operator-(val to, val from) {
    const detail::loose_pointer start = detail::take_pointer(from);
    const detail::loose_pointer end = detail::take_pointer(to);
    if (detail::trace::is_tracing())
      return difference_type(detail::trace::distance(start.recorded, end.recorded, element));
    return static_cast<const T*>(end.plain) - static_cast<const T*>(start.plain);
  }

  val& operator+=(const detail::any_subscript& by) { return *this = *this + by; }
  val& operator-=(const detail::any_subscript& by) { return *this = *this - by; }
  val& operator++() { return *this += 1; }
  val& operator--() { return *this -= 1; }

  val operator++(int) {
    val old = *this;
    ++*this;
    return old;
  }

  val operator--(int) {
    val old = *this;
    --*this;
    return old;
  }

 private:
  static constexpr detail::trace::footprint element = detail::trace::footprint_of<T>;

  static detail::loose_pointer from_host(const void* plain, detail::source_position where) {
    if (plain == nullptr) return detail::null_pointer();
    if (detail::trace::is_tracing())
      detail::refuse(where,
                     "a pointer to host memory is used in a kernel. Wrap the memory in an array_view, and take the "
                     "address of its element, as in &view[idx].");
    return {plain};
  }

  static val moved(val& owned, const detail::trace::subscript& by, bool backwards) {
    return val(detail::advance(detail::take_pointer(owned), by, backwards, element));
  }

  void poke(const void* plain) { std::memcpy(bytes_, &plain, sizeof plain); }

  alignas(T*) unsigned char bytes_[sizeof(T*)]{};
};

/// The address of a val. `std::addressof` gives the host's address of the object instead.
template <element_type T>
val<T*> operator&(val<T>& object) {
  return val<T*>(detail::pointer_to(object));
}

template <element_type T>
val<const T*> operator&(const val<T>& object) {
  return val<const T*>(detail::pointer_to(object));
}

template <element_type T>
void operator&(const val<T>&& temporary) = delete;

template <detail::decaying Array>
val<detail::decayed_element<Array>*> operator+(Array& array, const detail::any_subscript& by) {
  return array.begin() + by;
}

// clang-format off
#define AMP_DETAIL_POINTER_COMPARISON(symbol, name)                                                                    \
  inline val<bool> operator symbol(const detail::compared_pointer& a, const detail::compared_pointer& b) {             \
    if (!detail::trace::is_tracing()) return a.plain symbol b.plain;                                                   \
    return val<bool>(detail::trace::compare_pointers(detail::ir::operation::name, a.recorded, b.recorded, a.where));   \
  }
// clang-format on

AMP_DETAIL_POINTER_COMPARISON(<, less)
AMP_DETAIL_POINTER_COMPARISON(<=, less_equal)
AMP_DETAIL_POINTER_COMPARISON(>, greater)
AMP_DETAIL_POINTER_COMPARISON(>=, greater_equal)
AMP_DETAIL_POINTER_COMPARISON(==, equal)
AMP_DETAIL_POINTER_COMPARISON(!=, not_equal)

#undef AMP_DETAIL_POINTER_COMPARISON

}  // namespace amp
