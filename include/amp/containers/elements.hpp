// The subscripts of arrays and views.
#pragma once

#include <type_traits>
#include <utility>

#include "amp/accelerator.hpp"
#include "amp/containers/window.hpp"
#include "amp/lang/memory/element.hpp"
#include "amp/lang/memory/registration.hpp"

namespace amp {
namespace detail {

// What an array or view can hold. Only a kernel needs a struct to be registered; copies and the host need just its
// size.
template <class T>
concept storable = ((std::is_class_v<T> || std::is_union_v<T>)&&std::is_trivially_copyable_v<T>) || element_type<T>;

}  // namespace detail

template <detail::storable T, int N = 1>
class array;

template <detail::storable T, int N = 1>
class array_view;

namespace detail {

template <class T, int N>
class kernel_view;

// One component of the origin of a section or projection that a kernel may make. What the host knows must fit an int.
// As with a subscript, a number that only the device knows is the kernel's responsibility.
template <class Component>
val<int> as_origin(const Component& number, source_position where = {}) {
  if constexpr (!any_val<Component>) {
    return {sizeof number > sizeof(int) ? detail::as_component(number) : static_cast<int>(number), where};
  } else {
    if constexpr (sizeof(plain_type<Component>) > sizeof(int)) {
      if (!trace::is_tracing() || !trace::is_device_data(std::addressof(number))) detail::as_component(peek(number));
    }
    return number;
  }
}

// The val that a projection is made with. Unlike a `val_subscript`, it can be used any number of times.
struct row_subscript {
  template <whole_number T>
  row_subscript(const val<T>& number, source_position where = source_position::here()) : row(as_origin(number)) {
    if (host::is_checking()) host::note_position(where);
  }

  val<int> row;
};

template <class T>
inline constexpr runtime::intent intent_for = std::is_const_v<T> ? runtime::intent::read : runtime::intent::write;

// What `array` and `array_view` share. A const one has elements of type ConstT, and any other of type T.
template <class T, class ConstT, int N>
class elements {
  using first_val = std::conditional_t<N == 1, val_subscript, row_subscript>;

 public:
  static constexpr int rank = N;
  using value_type = T;

  const amp::extent<N> extent;

  [[nodiscard]] amp::extent<N> get_extent() const { return extent; }

  friend const window<N>& window_of(const elements& container) { return container.window_; }
  friend const amp::accelerator_view& place_of(const elements& container) { return container.place_; }

// An index or a val among the subscripts gives a `val<T>&`. Plain integers alone give a `T&`, on the host only. Too few
// subscripts give a projection, and one made with a val takes any subscript.
#define AMP_DETAIL_SUBSCRIPTS(Element, qualifier)                                                                      \
  auto& operator[](const index_subscript<N>& point) qualifier { return element<Element>(point.parts); }                \
  auto& operator()(const index_subscript<N>& point) qualifier { return element<Element>(point.parts); }                \
  decltype(auto) operator[](plain_subscript i) qualifier { return by_plain<Element>(i); }                              \
  decltype(auto) operator()(plain_subscript i) qualifier { return by_plain<Element>(i); }                              \
  decltype(auto) operator[](const first_val& i) qualifier { return by_val<Element>(i); }                               \
  decltype(auto) operator()(const first_val& i) qualifier { return by_val<Element>(i); }                               \
  Element& operator()(plain_subscript i, plain_subscript j) qualifier requires(N == 2) {                               \
    return plain_element<Element>({i, j});                                                                             \
  }                                                                                                                    \
  Element& operator()(plain_subscript i, plain_subscript j, plain_subscript k) qualifier requires(N == 3) {            \
    return plain_element<Element>({i, j, k});                                                                          \
  }                                                                                                                    \
  auto& operator()(val_subscript i, any_subscript j) qualifier requires(N == 2) { return element<Element>({i, j}); }   \
  auto& operator()(plain_subscript i, val_subscript j) qualifier requires(N == 2) { return element<Element>({i, j}); } \
  auto& operator()(val_subscript i, any_subscript j, any_subscript k) qualifier requires(N == 3) {                     \
    return element<Element>({i, j, k});                                                                                \
  }                                                                                                                    \
  auto& operator()(plain_subscript i, val_subscript j, any_subscript k) qualifier requires(N == 3) {                   \
    return element<Element>({i, j, k});                                                                                \
  }                                                                                                                    \
  auto& operator()(plain_subscript i, plain_subscript j, val_subscript k) qualifier requires(N == 3) {                 \
    return element<Element>({i, j, k});                                                                                \
  }                                                                                                                    \
  template <integer_subscript... Rest>                                                                                 \
  requires(N > 3 && sizeof...(Rest) == N - 1) auto& operator()(val_subscript i, Rest... rest) qualifier {              \
    return element<Element>({i, detail::later_subscript(rest, i.where)...});                                           \
  }                                                                                                                    \
  template <integer_subscript... Rest>                                                                                 \
  requires(N > 3 && sizeof...(Rest) == N - 1) auto& operator()(plain_subscript i, Rest... rest) qualifier {            \
    return after_plain<Element>(i, rest...);                                                                           \
  }

  AMP_DETAIL_SUBSCRIPTS(T, &)
  AMP_DETAIL_SUBSCRIPTS(ConstT, const&)
#undef AMP_DETAIL_SUBSCRIPTS

  // Only to give a short error.
  template <integer_subscript... Each>
  auto& operator()(const Each&... /*subscripts*/) const requires(sizeof...(Each) > 1 && sizeof...(Each) != N) {
    static_assert(sizeof...(Each) == N, "Give one subscript for each dimension.");
    return (*this)[index<N>()];
  }

  /// The element on the host. Throws `runtime_exception` if `point` is outside the extent.
  T& at(const index<N>& point, source_position where = source_position::here()) & { return checked<T>(point, where); }
  ConstT& at(const index<N>& point, source_position where = source_position::here()) const& {
    return checked<ConstT>(point, where);
  }

  /// The first element on the host, with the rest after it. Good until the next launch or copy on the same data. Throws
  /// `runtime_exception` for a section with gaps.
  T* data(source_position where = source_position::here()) & { return host_data<T>(where); }
  ConstT* data(source_position where = source_position::here()) const& { return host_data<ConstT>(where); }

 protected:
  elements(window<N>&& covered, const amp::accelerator_view& place)
      : extent(covered.shape), window_(std::move(covered)), place_(place) {}

  template <class Element>
  element_val<Element>& element(const typename window<N>::subscripts& at) const {
    static_assert(element_type<Element>,
                  "An index or a val subscripts only elements that a kernel can use. Register this struct with "
                  "AMP_STRUCT; it cannot be a union or have a pointer in it. On the host, at(index) needs neither.");
    if (host::is_checking())
      return val_at<Element>(window_.checked_element(at, trace::footprint_of<Element>, intent_for<Element>));
    if (!trace::is_tracing()) return val_at<Element>(host_element<Element>(at));
    return val_at<Element>(window_.traced_element(at, trace::footprint_of<Element>, !std::is_const_v<Element>));
  }

  template <class Element>
  Element& plain_element(const typename window<N>::subscripts& at) const {
    refuse_host_access_in_kernel(at[0].where);
    return *host_element<Element>(at);
  }

  template <class Element>
  Element& checked(const index<N>& point, source_position where) const {
    refuse_in_kernel("at() or get_ref()", where);
    const amp::extent<N> plain(generated{}, [&](int d) { return peek(point[d]); });
    for (int d = 0; d < N; ++d) {
      if (plain[d] < 0 || plain[d] >= extent[d]) reject_element(components(plain), components(extent));
    }
    return *host_element<Element>(index_subscript<N>(point).parts);
  }

  window<N> window_;
  amp::accelerator_view place_;

 private:
  template <class Element>
  Element* host_element(const typename window<N>::subscripts& at) const {
    window_.allow_host(intent_for<Element>);
    return reinterpret_cast<Element*>(window_.first) + window_.position(at);
  }

  template <class Element>
  Element* host_data(source_position where) const {
    if (trace::is_tracing())
      trace::refuse(where,
                    "data() gives a pointer to host memory, and this is inside a kernel. Take the address of the first "
                    "element instead, as in &a[amp::index<1>()].");
    if constexpr (N > 1) window_.require_contiguous("data()");
    return host_element<Element>({});
  }

  template <class Element>
  decltype(auto) by_plain(const plain_subscript& i) const {
    if constexpr (N == 1) {
      return plain_element<Element>({i});
    } else {
      return array_view<Element, N - 1>(window_.projection(i.plain), place_);
    }
  }

  template <class Element, class... Rest>
  auto& after_plain(const plain_subscript& i, Rest&... owned) const {
    if constexpr ((any_val<Rest> || ...)) {
      return element<Element>({i, detail::later_subscript(owned, i.where)...});
    } else {
      return plain_element<Element>({i, detail::later_subscript(owned, i.where)...});
    }
  }

  template <class Element>
  decltype(auto) by_val(const first_val& i) const {
    if constexpr (N == 1) {
      return element<Element>({i});
    } else {
      return kernel_view<Element, N - 1>(window_.projection(i.row), place_);
    }
  }
};

}  // namespace detail
}  // namespace amp
