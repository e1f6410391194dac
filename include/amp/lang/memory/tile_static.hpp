// `tile_static<T>`: a variable that the work-items of a tile share.
#pragma once

#include <cstddef>
#include <memory>

#include "amp/lang/memory/val_array.hpp"
#include "amp/support/declaration.hpp"

namespace amp {

// A default constructor that knows which declaration calls it, so that each instantiation of a template around that
// declaration gets storage of its own. Given a position instead, it goes by that alone.
#define AMP_DETAIL_DEFAULT_CONSTRUCTOR                                                                   \
  template <class Unit = void, class Instance = decltype(detail::new_type<Unit>())>                      \
  tile_static(detail::declaration where =                                                                \
                  detail::declaration::here(&detail::address_for<Instance>, &detail::address_for<Unit>)) \
      : tile_static(where) {}                                                                            \
  tile_static(detail::source_position where) : tile_static(detail::declaration{where}) {}

/// A `val<T>` in tile memory. It is not initialised. A copy of it is an ordinary private value.
template <element_type T>
class tile_static : public val<T> {
 public:
  AMP_DETAIL_DEFAULT_CONSTRUCTOR

  explicit tile_static(const detail::declaration& where) : val<T>(detail::unrecorded{}) {
    if (detail::trace::is_tracing()) detail::trace::place_in_tile_memory(this, detail::trace::footprint_of<T>, where);
    if (detail::host::is_running())
      detail::host::declare_tile_memory(this, detail::trace::footprint_of<T>, true, where);
  }

  tile_static(const tile_static&) = default;

  ~tile_static() {
    if (detail::host::is_running()) detail::host::release_tile_memory(this);
  }

  tile_static& operator=(const tile_static&) = default;
  using val<T>::operator=;
};

/// An array in tile memory. It is not initialised. It converts to a `val<T[N]>&` and to a pointer.
template <element_type T, std::size_t N>
class tile_static<T[N]> {
 public:
  AMP_DETAIL_DEFAULT_CONSTRUCTOR

  // Only a handle, so that an array which is too large for the device does not overflow the host's stack first.
  explicit tile_static(const detail::declaration& where) : array_(declare(where)) {}

  tile_static(const tile_static&) = delete;

  ~tile_static() {
    if (detail::trace::is_tracing()) detail::trace::forget_array(this);
    if (detail::host::is_running()) detail::host::release_tile_memory(this);
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the elements in place.
  tile_static& operator=(const tile_static& other) { return *this = other.get(); }

  tile_static& operator=(const val<T[N]>& other) {
    get() = other;
    return *this;
  }

  [[nodiscard]] val<T[N]>& get() { return detail::val_at<T[N]>(array_); }
  [[nodiscard]] const val<T[N]>& get() const { return detail::val_at<T[N]>(array_); }
  operator val<T[N]>&() { return get(); }
  operator const val<T[N]>&() const { return get(); }

  val<T>& operator[](const detail::any_subscript& at) { return get()[at]; }
  const val<T>& operator[](const detail::any_subscript& at) const { return get()[at]; }

  [[nodiscard]] static constexpr int size() { return static_cast<int>(N); }

  [[nodiscard]] val<T*> begin() { return get().begin(); }
  [[nodiscard]] val<T*> end() { return get().end(); }
  [[nodiscard]] val<const T*> begin() const { return get().begin(); }
  [[nodiscard]] val<const T*> end() const { return get().end(); }

 private:
  void* declare(const detail::declaration& where) {
    constexpr detail::trace::footprint whole = detail::trace::footprint_of<T[N]>;
    if (detail::trace::is_tracing()) return detail::trace::declare_tile_memory(this, whole, where);
    if (detail::host::is_running()) return detail::host::declare_tile_memory(this, whole, false, where);
    return (on_host_ = std::make_unique<val<T[N]>>()).get();
  }

  std::unique_ptr<val<T[N]>> on_host_;
  void* array_;
};

#undef AMP_DETAIL_DEFAULT_CONSTRUCTOR

}  // namespace amp
