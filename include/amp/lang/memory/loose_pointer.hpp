// The steps that `val<T*>` is made of: each is recorded inside a kernel, and done at once outside one.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

#include "amp/lang/memory/tile_static.hpp"

namespace amp::detail {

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

}  // namespace amp::detail
