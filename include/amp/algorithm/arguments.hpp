// What the algorithms accept, how they check it, and where they run.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "amp/amp.hpp"
#include "amp/lang/math/totals.hpp"
#include "amp/lang/values/user_function.hpp"

namespace amp::detail::algorithms {

template <class T, int N>
array_view<T, N> as_view(const array_view<T, N>& view) {
  return view;
}

template <class T, int N>
array_view<T, N> as_view(array<T, N>& data) {
  return data;
}

template <class T, int N>
array_view<const T, N> as_view(const array<T, N>& data) {
  return data;
}

template <class Data>
using view_type = decltype(algorithms::as_view(std::declval<Data&>()));

template <class Data>
using value_in = std::remove_const_t<typename std::remove_cvref_t<Data>::value_type>;

template <class Data>
inline constexpr int rank_of = std::remove_cvref_t<Data>::rank;

// An array or view, of any rank if Rank is zero.
template <class Data, int Rank = 0>
concept readable = requires {
  typename view_type<Data>;
}
&&(Rank == 0 || rank_of<Data> == Rank);

template <class Data, int Rank = 0>
concept writable = readable<Data, Rank> && !std::is_const_v<typename view_type<Data>::value_type>;

// Has room for any count or index.
template <class Data>
concept counters = writable<Data, 1> && std::integral<value_in<Data>> && sizeof(value_in<Data>) >= 4;

// Every algorithm reads through this one type, so that arrays and views share their kernels.
template <class Data>
using input_view = array_view<const value_in<Data>, rank_of<Data>>;

// The elements of Data become values of type T without a cast.
template <class Data, class T>
concept holds = std::convertible_to<val<value_in<Data>>, val<T>>;

// Less is `<` or `>` on numbers of type T. Under those alone, NaNs have a place: after all the others.
template <class Less, class T>
concept orders_numbers = (std::is_arithmetic_v<T> || std::same_as<T, half>)&&(stands_for<Less, std::less, T> ||
                                                                              stands_for<Less, std::greater, T>);

// A user's plain value in a kernel, with no second build when a scalar changes.
template <class T>
val<T> given(const T& plain) {
  if constexpr (scalar_type<T>) {
    return as_argument(plain);
  } else {
    return plain;
  }
}

// Outside a kernel. It does not call `value()`, which a struct's member of that name would hide.
template <class T>
T plain_value(const val<T>& computed) {
  std::array<unsigned char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), static_cast<const void*>(std::addressof(computed)), sizeof(T));
  return std::bit_cast<T>(bytes);
}

template <int N>
std::string shape_text(const extent<N>& shape) {
  return describe(components(shape));
}

template <int N>
void require_equal(const char* algorithm, const extent<N>& a, const extent<N>& b) {
  if (a != b)
    throw runtime_exception(std::string(algorithm) + " needs equal extents, and was given " + shape_text(a) + " and " +
                            shape_text(b) + ". Pass a section of the larger.");
}

// For two arguments that are both written. `names` says which they are.
template <class A, class B>
void require_apart(const char* algorithm, const char* names, const A& a, const B& b) {
  if (memory_footprint(a).overlaps(memory_footprint(b)))
    throw runtime_exception(std::string(algorithm) + " was given " + names +
                            " that share memory. Copy one of them first.");
}

// The view of the first array that is not on the host, or else the default.
inline accelerator_view place_among(std::initializer_list<accelerator_view> sources) {
  for (const accelerator_view& each : sources)
    if (!each.accelerator.is_emulated) return each;
  return default_view();
}

template <class... Views>
accelerator_view device_view_for(const Views&... views) {
  return place_among({views.source_accelerator_view...});
}

// Storage whose first contents do not matter.
template <class T, int N>
array_view<T, N> scratch(const accelerator_view& device_view, const extent<N>& shape) {
  return {scratch_window<T>(shape, shared_queue_of(device_view)), device_view};
}

// What an algorithm can bear when its input and output share memory.
enum class sharing { none, in_place };

// Whether writing `written` could change an element of `read` before it is read.
inline bool spoils(const memory_footprint& written, const memory_footprint& read, sharing allowed) {
  return read.overlaps(written) && (allowed == sharing::none || read != written);
}

template <class T, int N, class Out>
bool is_spoiled_by(const array_view<const T, N>& in, const Out& out, sharing allowed) {
  return spoils(memory_footprint(out), memory_footprint(in), allowed);
}

// `in`, or a copy of it if writing `out` could change an element before it is read.
template <class T, int N, class Out>
array_view<const T, N> apart_from(const accelerator_view& device_view, const array_view<const T, N>& in, const Out& out,
                                  sharing allowed) {
  if (!is_spoiled_by(in, out, allowed)) return in;
  const array_view<T, N> copied = scratch<T>(device_view, in.extent);
  amp::copy(in, copied);
  return copied;
}

}  // namespace amp::detail::algorithms
