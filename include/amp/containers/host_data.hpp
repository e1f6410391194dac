// The kinds of data that a view can be made over, and the window onto each.
#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <type_traits>

#include "amp/containers/host_only.hpp"
#include "amp/containers/window.hpp"

namespace amp::detail {

// Rules out a pointer to a derived class, whose elements lie at another pitch.
template <class Pointer, class T>
concept points_to = std::is_pointer_v<Pointer> && std::is_convertible_v<Pointer, T*> &&
    std::same_as<std::remove_cv_t<std::remove_pointer_t<Pointer>>, std::remove_cv_t<T>>;

// A container, C array or span. `Source` is as a forwarding reference deduces it: a temporary container would dangle.
template <class Source, class T>
concept sized_host_data = requires(Source& source) {
  { std::data(source) } -> points_to<T>;
  std::size(source);
}
&&(std::is_lvalue_reference_v<Source> || std::ranges::enable_borrowed_range<std::remove_cvref_t<Source>>);

template <class Source, class T>
concept host_data = sized_host_data<Source, T> || points_to<std::decay_t<Source>, T>;

// A `val<T*>`, or a private or tile array. A temporary array does not convert.
template <class Source, class T>
concept kernel_data = std::is_class_v<std::remove_cvref_t<Source>> &&
    (any_val<Source> || decaying<Source>)&&std::convertible_to<Source, val<T*>>;

template <class Source, class T>
concept view_data = host_data<Source, T> || kernel_data<Source, T>;

// `std::mdspan`, known by its members so that C++20 programs can bring the reference implementation.
template <class Source, class T, int N>
concept strided_host_data = requires(const Source& source) {
  requires Source::rank()
  == N&& Source::is_always_strided();
  requires std::is_reference_v<typename Source::reference>;
  requires points_to<std::remove_cvref_t<decltype(source.data_handle())>, T>;
  source.extent(0);
  source.stride(0);
};

template <class T>
std::shared_ptr<runtime::source> borrow(T* first, std::size_t bytes) {
  refuse_in_kernel("making an array_view over host data");
  if (first == nullptr && bytes != 0) reject("an array_view that is not empty cannot be made from a null pointer.");
  return runtime::borrow(first, bytes, alignof(T));
}

template <class T, int N>
window<N> window_at(const extent<N>& shape, const val<T*>& first, std::size_t bytes) {
  if (!trace::is_tracing() && !host::is_running())
    return window<N>::dense(borrow<T>(first.value(), bytes), sizeof(T), shape);
  window<N> made = window<N>::dense(kernel_source::get(), sizeof(T), shape);
  if (trace::is_tracing()) {
    made.base.emplace(first);
  } else {
    made.first = static_cast<std::byte*>(const_cast<void*>(read_pointer(first).plain));
  }
  return made;
}

template <class T, int N, class Source>
window<N> window_over(const extent<N>& shape, Source& source) {
  const std::size_t bytes = dense_bytes(components(shape), sizeof(T));
  if constexpr (sized_host_data<Source&, T> || decaying<Source>) {
    if (static_cast<std::size_t>(std::size(source)) < shape.size()) {
      reject("a container of " + std::to_string(std::size(source)) + " elements is too small for the extent " +
             describe(components(shape)) + '.');
    }
  }
  if constexpr (sized_host_data<Source&, T>) {
    return window<N>::dense(borrow<T>(std::data(source), bytes), sizeof(T), shape);
  } else if constexpr (kernel_data<Source&, T>) {
    return window_at<T>(shape, source, bytes);
  } else {
    return window<N>::dense(borrow<T>(source, bytes), sizeof(T), shape);
  }
}

template <class T, int N, class Source>
window<N> strided_window_over(const Source& source) {
  const extent<N> shape(generated{}, [&](int d) { return source.extent(static_cast<std::size_t>(d)); });
  window<N> made{nullptr, nullptr, sizeof(T), shape};
  std::int64_t inner_span = 1;
  for (std::size_t d = made.rank; d-- > 0;) {
    const int count = made.shape[static_cast<int>(d)];
    const bool matters = count > 1 && made.shape.size() != 0;
    made.strides[d] = matters ? static_cast<std::int64_t>(source.stride(d)) : inner_span;
    if (made.strides[d] < inner_span || made.strides.back() != 1) {
      reject(
          "an array_view needs its rows in order, each contiguous, as std::layout_right has them. For "
          "std::layout_left, reverse the dimensions.");
    }
    if (matters) inner_span += (count - 1) * made.strides[d];
  }
  made.source = borrow<T>(source.data_handle(), made.span_bytes());
  made.first = made.source->host;
  return made;
}

template <class T, int N>
window<N> allocated_window(const extent<N>& shape, const std::shared_ptr<runtime::queue>& resident = {},
                           runtime::queue* associated = nullptr) {
  refuse_in_kernel("making an array, or an array_view with no source,");
  const std::size_t bytes = dense_bytes(components(shape), sizeof(T));
  return window<N>::dense(runtime::allocate(bytes, alignof(T), resident, associated), sizeof(T), shape);
}

// The same, for an algorithm's own use. Its first contents mean nothing.
template <class T, int N>
window<N> scratch_window(const extent<N>& shape, const std::shared_ptr<runtime::queue>& resident) {
  refuse_in_kernel("calling an algorithm");
  const std::size_t bytes = dense_bytes(components(shape), sizeof(T));
  return window<N>::dense(runtime::scratch(bytes, alignof(T), resident), sizeof(T), shape);
}

}  // namespace amp::detail
