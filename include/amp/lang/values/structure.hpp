// What the language knows of compound types: which ones memory can hold, and how to visit their members.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>

#include "amp/lang/values/concepts.hpp"

namespace amp {
namespace detail {

// Specialised for each type that is made of members, as by AMP_STRUCT. It has
//   template <class Object, class Visit> static auto members(Object& object, Visit visit);
// which gives `visit(first member, second member, ...)`, in the order of memory, for a T and for a val<T> alike.
template <class T>
struct structure;

template <class T>
concept structured = requires {
  sizeof(structure<T>);
};

template <class... T>
struct type_list {};

struct list_types {
  template <class... Members>
  type_list<Members...> operator()(Members&... /*members*/) const {
    return {};
  }
};

template <structured T>
using member_types = decltype(structure<T>::members(std::declval<T&>(), list_types{}));

// Calls `visit(member of a, same member of b)` for each member of T.
template <structured T, class A, class B, class Visit>
void zip_members(A& a, B& b, Visit visit) {
  structure<T>::members(
      a, [&](auto&... of_a) { structure<T>::members(b, [&](auto&... of_b) { (visit(of_a, of_b), ...); }); });
}

// Facts about the scalars that a type is made of.
template <class T>
struct scalars_in {
  static constexpr bool only = scalar_type<T>;     // There is nothing else, such as a pointer.
  static constexpr std::size_t bytes = sizeof(T);  // Not counting padding.
  using type = T;                                  // Void if they differ.
  static constexpr bool has_array = false;
};

template <class T, std::size_t N>
struct scalars_in<T[N]> : scalars_in<T> {
  static constexpr std::size_t bytes = N * scalars_in<T>::bytes;
  static constexpr bool has_array = true;
};

template <class First, class... Rest>
struct scalars_in<type_list<First, Rest...>> {
  static constexpr bool only = (scalars_in<First>::only && ... && scalars_in<Rest>::only);
  static constexpr std::size_t bytes = (scalars_in<First>::bytes + ... + scalars_in<Rest>::bytes);
  static constexpr bool has_array = (scalars_in<First>::has_array || ... || scalars_in<Rest>::has_array);
  using type =
      std::conditional_t<(std::same_as<typename scalars_in<First>::type, typename scalars_in<Rest>::type> && ...),
                         typename scalars_in<First>::type, void>;
};

template <>
struct scalars_in<type_list<>> {
  static constexpr bool only = true;
  static constexpr std::size_t bytes = 0;
  static constexpr bool has_array = false;
  using type = void;
};

template <structured T>
struct scalars_in<T> : scalars_in<member_types<T>> {};

template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

// The scalar in which a T is cleared and copied as a whole.
template <class T>
using unit_of = std::conditional_t<std::is_void_v<typename scalars_in<T>::type>, unsigned_of<alignof(T)>,
                                   typename scalars_in<T>::type>;

// Copies all but the padding, whose bytes could make equal tables look different.
template <class T>
void copy_scalars(const T& source, unsigned char* target) {
  const auto copy_part = [&](const auto& part) {
    const auto address = [](const auto& object) {
      return reinterpret_cast<const unsigned char*>(std::addressof(object));
    };
    detail::copy_scalars(part, target + (address(part) - address(source)));
  };
  if constexpr (scalars_in<T>::bytes == sizeof(T)) {
    std::memcpy(target, std::addressof(source), sizeof source);
  } else if constexpr (std::is_array_v<T>) {
    for (const auto& element : source) copy_part(element);
  } else {
    structure<T>::members(source, [&](const auto&... members) { (copy_part(members), ...); });
  }
}

}  // namespace detail

/// A type that device memory can hold, const or not: a scalar, a short vector, a `std::complex`, or a registered
/// struct, C array or `std::array` of such types.
template <class T>
concept element_type = detail::scalars_in<std::remove_const_t<T>>::only;

}  // namespace amp
