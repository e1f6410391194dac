// The two kinds of parameter that a `compiled_kernel` has after its index: views, and vals of any element type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "amp/array_view.hpp"
#include "amp/launch/compiled.hpp"

namespace amp::detail {

// Calls `visit` for each scalar of a T, or for each val in a val<T>, in the same order for both.
template <class T, class Object, class Visit>
void for_each_scalar(Object& object, const Visit& visit) {
  if constexpr (scalar_type<T>) {
    visit(object);
  } else if constexpr (std::is_array_v<T>) {
    for (int at = 0; at < static_cast<int>(std::extent_v<T>); ++at)
      detail::for_each_scalar<std::remove_extent_t<T>>(object[at], visit);
  } else {
    [&]<class... Members>(type_list<Members...>) {
      structure<T>::members(object, [&](auto&... members) { (detail::for_each_scalar<Members>(members, visit), ...); });
    }(member_types<T>{});
  }
}

template <class T>
constexpr std::size_t count_scalars() {
  if constexpr (scalar_type<T>) {
    return 1;
  } else if constexpr (std::is_array_v<T>) {
    return std::extent_v<T> * count_scalars<std::remove_extent_t<T>>();
  } else {
    return []<class... Members>(type_list<Members...>) {
      return (count_scalars<Members>() + ... + std::size_t{0});
    }(member_types<T>{});
  }
}

// Where the next view and the next scalar of a launch go.
struct argument_writer {
  launch::view_argument* view;
  std::uint64_t* scalar;
};

// For each kind:
// - `argument` is what a launch passes, which is so many `views` and `scalars`, and `write` lists those.
// - `stand_in` is what the traced kernel keeps for it, and `for_lambda` makes from that what the lambda is given.
template <class Parameter>
struct kernel_parameter;

template <class T, int N>
struct kernel_parameter<array_view<T, N>> {
  using argument = array_view<T, N>;
  using stand_in = argument;
  static constexpr std::size_t views = 1, scalars = 0;

  static void write(const argument& given, argument_writer& to) {
    const window<N>& covered = window_of(given);
    *to.view++ = {covered.source.get(), trace::footprint_of<T>, covered.layout(!std::is_const_v<T>)};
  }

  static stand_in stand_in_for(const argument& given, const std::shared_ptr<runtime::source>*& next_source,
                               std::uint32_t& /*next_scalar*/) {
    window<N> covered = window_of(given);
    covered.source = *next_source++;
    return {std::move(covered), host_view()};
  }

  static const argument& for_lambda(const stand_in& kept) { return kept; }
  static const argument& for_host(const argument& given) { return given; }
};

template <element_type T>
struct kernel_parameter<val<T>> {
  using argument = T;
  using stand_in = std::uint32_t;  // The number of its first scalar.
  static constexpr std::size_t views = 0, scalars = count_scalars<T>();

  static void write(const argument& given, argument_writer& to) {
    detail::for_each_scalar<T>(given, [&](const auto& each) { *to.scalar++ = detail::bits_of(each); });
  }

  static stand_in stand_in_for(const argument& /*given*/, const std::shared_ptr<runtime::source>*& /*next_source*/,
                               std::uint32_t& next_scalar) {
    return std::exchange(next_scalar, next_scalar + static_cast<std::uint32_t>(scalars));
  }

  static val<T> for_lambda(stand_in number) {
    val<T> made;
    detail::for_each_scalar<T>(made, [&]<class Scalar>(val<Scalar>& each) {
      each = val<Scalar>(trace::argument(ir::scalar_of<Scalar>(), 0, launch::position_of_scalar(number++)));
    });
    return made;
  }

  static val<T> for_host(const argument& given) { return val<T>(given); }
};

template <class Parameter>
concept view_or_val = requires {
  typename kernel_parameter<Parameter>::argument;
};

}  // namespace amp::detail
