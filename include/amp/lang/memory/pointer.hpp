// `val<T*>`: a pointer to an element, into an array, or to a local val.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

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

// A pointer that no val holds. Inside a kernel it is recorded, and must be used exactly once.
struct loose_pointer {
  const void* plain = nullptr;
  trace::temporary recorded = trace::temporary::none;
  source_position where{};
};

template <class T>
loose_pointer read_pointer(const val<T*>& source, source_position where = {}) {
  if (trace::is_tracing()) return {nullptr, trace::read_pointer(std::addressof(source)), where};
  loose_pointer read{.where = where};
  std::memcpy(&read.plain, static_cast<const void*>(std::addressof(source)), sizeof read.plain);
  return read;
}

// Uses up the caller's own by-value parameter.
template <class T>
loose_pointer take_pointer(val<T*>& owned, source_position where = {}) {
  const loose_pointer taken = detail::read_pointer(owned, where);
  if (trace::is_tracing()) trace::drop(std::addressof(owned));
  return taken;
}

// Whether each scalar of a To that is laid over a From covers exactly one scalar of it. An array does not, since it
// needs a memory to subscript.
template <class To, class From>
constexpr bool overlays_scalars() {
  using to = scalars_in<std::remove_const_t<To>>;
  using from = scalars_in<std::remove_const_t<From>>;
  if constexpr (to::has_array || std::is_void_v<typename to::type> || std::is_void_v<typename from::type>) {
    return false;
  } else {
    const bool is_dense = to::bytes == sizeof(To) && from::bytes == sizeof(From);
    return is_dense && sizeof(typename to::type) == sizeof(typename from::type) && sizeof(To) <= sizeof(From);
  }
}

// Uses up the caller's own by-value parameter.
template <class To, class From>
loose_pointer cast_pointer(val<From*>& owned, source_position where) {
  static_assert(alignof(To) <= alignof(From),
                "A pointer cannot be cast to a more strictly aligned type. Take it from a view that has that type, "
                "which reinterpret_as gives.");
  loose_pointer cast = detail::take_pointer(owned, where);
  if (!trace::is_tracing()) return cast;
  if (trace::is_pointer_to_local(cast.recorded) && !overlays_scalars<To, From>())
    refuse(where,
           "a pointer to a local val is cast to a type that does not match it scalar for scalar. Use amp::bit_cast and "
           "shifts, or keep the data in a private array.");
  cast.recorded = trace::rescale(cast.recorded, alignof(From) / alignof(To));
  return cast;
}

template <class T>
loose_pointer pointer_to(const val<T>& object) {
  if (trace::is_tracing()) return {nullptr, trace::address_of(std::addressof(object), trace::footprint_of<T>)};
  return {std::addressof(object)};
}

template <class T, std::size_t N>
loose_pointer pointer_to(const tile_static<T[N]>& array) {
  return detail::pointer_to(array.get());
}

inline loose_pointer null_pointer(source_position where = {}) {
  return {nullptr, trace::is_tracing() ? trace::null_pointer() : trace::temporary::none, where};
}

inline loose_pointer advance(const loose_pointer& from, const trace::subscript& by, bool backwards,
                             trace::footprint element) {
  if (trace::is_tracing()) return {nullptr, trace::advance(from.recorded, by, backwards, element), by.where};
  if (host::is_checking())
    return {host::checked_advance(from.plain, backwards ? -by.plain : by.plain, element, by.where)};
  const std::ptrdiff_t bytes = by.plain * static_cast<std::ptrdiff_t>(element.size);
  return {static_cast<const unsigned char*>(from.plain) + (backwards ? -bytes : bytes)};
}

template <class T>
element_val<T>& pointee(const loose_pointer& pointer) {
  if (host::is_checking())
    return val_at<T>(host::checked_pointee(pointer.plain, trace::footprint_of<T>, pointer.where));
  return val_at<T>(trace::is_tracing() ? trace::pointee(pointer.recorded, trace::footprint_of<T>, pointer.where)
                                       : pointer.plain);
}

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
