// `copy` and `copy_async`, between arrays, views and iterators.
//
// The two ends must have equal extents, or equally many elements where one is a range; otherwise `runtime_exception` is
// thrown and nothing is written. They may overlap. Iterators meet elements in row-major order.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "amp/completion_future.hpp"
#include "amp/containers/container.hpp"

namespace amp {
namespace detail {

template <class Container>
using stored_type = std::remove_const_t<typename std::remove_cvref_t<Container>::value_type>;

template <class Container>
concept writable_container =
    any_container<std::remove_cvref_t<Container>> && std::same_as < decltype(std::declval<Container>().data()),
        stored_type<Container>
* > ;

// These ask only for what `std::copy` uses. Many iterators from before C++20 do not meet that standard's concepts.
template <class Iterator>
concept any_iterator = !any_container<Iterator> && requires(Iterator each) {
  *each;
  ++each;
};

template <class Iterator, class T>
concept reads = any_iterator<Iterator> && std::convertible_to<std::iter_reference_t<Iterator>, T>;

template <class Iterator, class T>
concept writes = any_iterator<Iterator> && requires(Iterator out, const T& element) {
  *out = element;
};

template <class Iterator, class T>
concept contiguous_over = std::contiguous_iterator<Iterator> && std::same_as<std::iter_value_t<Iterator>, T>;

// A copy that has been checked and not yet started.
struct copy_plan {
  runtime::copy_end from, to;
  std::shared_ptr<runtime::source> staging{};  // Stands in for an iterator that is not contiguous.
  std::function<void()> afterwards{};

  void run() const {
    runtime::copy(from, to);
    if (afterwards) afterwards();
  }

  [[nodiscard]] completion_future start() const {
    return completion_future(runtime::copy_async(from, to, [kept = staging, next = afterwards] {
      if (next) next();
    }));
  }
};

template <int N>
runtime::copy_end end_at(const window<N>& part) {
  return {part.source.get(), part.region()};
}

inline runtime::copy_end end_at(const void* host, std::size_t bytes) { return {nullptr, {0, bytes}, host}; }

template <int N>
copy_plan plan_copy(const window<N>& from, const window<N>& to, source_position where) {
  refuse_in_kernel("copy", where);
  if (from.shape != to.shape) {
    reject("cannot copy from the extent " + describe(components(from.shape)) + " to the extent " +
           describe(components(to.shape)) + ": they must be equal.");
  }
  return {end_at(from), end_at(to)};
}

[[noreturn]] inline void reject_range(const std::string& count, std::span<const int> extents) {
  reject("cannot copy a range of " + count + " elements to the extent " + describe(extents) +
         ": the sizes must be equal.");
}

// Without a `last`, as many elements are read as `to` has.
template <class T, class Iterator, int N>
copy_plan plan_copy_in(Iterator first, std::optional<Iterator> last, const window<N>& to, source_position where) {
  refuse_in_kernel("copy", where);
  const auto count = static_cast<std::size_t>(to.shape.size());
  if constexpr (contiguous_over<Iterator, T>) {
    if (last && static_cast<std::size_t>(*last - first) != count) {
      reject_range(std::to_string(*last - first), components(to.shape));
    }
    return {end_at(std::to_address(first), count * sizeof(T)), end_at(to)};
  } else {
    const auto staging = runtime::allocate(count * sizeof(T), alignof(T));
    const auto at_last = [&] {
      if constexpr (requires(Iterator each) { each != each; }) return last && !(first != *last);
      return false;
    };
    for (std::size_t done = 0; done < count; ++done) {
      if (at_last()) reject_range(std::to_string(done), components(to.shape));
      const T element = static_cast<T>(*first);
      std::memcpy(staging->host + done * sizeof(T), static_cast<const void*>(std::addressof(element)), sizeof(T));
      if (last || done + 1 < count) ++first;  // A stream's iterator reads as it advances.
    }
    if (last && !at_last()) reject_range("more than " + std::to_string(count), components(to.shape));
    return {end_at(staging->host, staging->bytes), end_at(to), staging};
  }
}

template <class T, class Iterator, int N>
copy_plan plan_copy_out(const window<N>& from, Iterator out, source_position where) {
  refuse_in_kernel("copy", where);
  const auto count = static_cast<std::size_t>(from.shape.size());
  if constexpr (contiguous_over<Iterator, T>) {
    return {end_at(from), end_at(std::to_address(out), count * sizeof(T))};
  } else {
    const auto staging = runtime::allocate(count * sizeof(T), alignof(T));
    const auto hand_over = [elements = std::span(reinterpret_cast<const T*>(staging->host), count), out]() mutable {
      for (const T& each : elements) {
        *out = each;
        ++out;
      }
    };
    return {end_at(from), end_at(staging->host, staging->bytes), staging, hand_over};
  }
}

}  // namespace detail

// Each form is made twice: `copy` finishes with the caller's memory before it returns, and `copy_async` returns a
// future, until which that memory must stay as it is. Later uses of the arrays and views follow either kind.
//
// The three-argument forms spell out their destination, which makes them more specialised than `std::copy`. So they
// have no parameter for the caller's line.
#define AMP_DETAIL_COPIES(Result, name, finish)                                                                       \
  template <detail::any_container Source, detail::writable_container Destination>                                     \
  requires detail::same_kind<Source, Destination> Result name(                                                        \
      const Source& source, Destination&& destination,                                                                \
      detail::source_position where = detail::source_position::here()) {                                              \
    return detail::plan_copy(window_of(source), window_of(destination), where).finish();                              \
  }                                                                                                                   \
  template <class Iterator, detail::writable_container Destination>                                                   \
  requires detail::reads<Iterator, detail::stored_type<Destination>> Result name(                                     \
      Iterator first, Destination&& destination, detail::source_position where = detail::source_position::here()) {   \
    return detail::plan_copy_in<detail::stored_type<Destination>, Iterator>(first, {}, window_of(destination), where) \
        .finish();                                                                                                    \
  }                                                                                                                   \
  template <detail::any_container Source, detail::writes<detail::stored_type<Source>> Iterator>                       \
  Result name(const Source& source, Iterator out, detail::source_position where = detail::source_position::here()) {  \
    return detail::plan_copy_out<detail::stored_type<Source>>(window_of(source), out, where).finish();                \
  }                                                                                                                   \
  template <class Iterator, class T, int N>                                                                           \
  requires detail::reads<Iterator, T> Result name(Iterator first, Iterator last, array<T, N>& destination) {          \
    return detail::plan_copy_in<T, Iterator>(first, last, window_of(destination), {}).finish();                       \
  }                                                                                                                   \
  template <class Iterator, class T, int N>                                                                           \
  requires detail::reads<Iterator, T> &&(!std::is_const_v<T>)Result name(Iterator first, Iterator last,               \
                                                                         const array_view<T, N>& destination) {       \
    return detail::plan_copy_in<T, Iterator>(first, last, window_of(destination), {}).finish();                       \
  }
AMP_DETAIL_COPIES(void, copy, run)
AMP_DETAIL_COPIES(completion_future, copy_async, start)
#undef AMP_DETAIL_COPIES

}  // namespace amp
