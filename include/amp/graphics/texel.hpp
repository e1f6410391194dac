// The formats of texels: how many bits a component may have, and how a value goes into and comes out of them.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "amp/containers/shape.hpp"
#include "amp/graphics/vector_operators.hpp"
#include "amp/lang/math/half.hpp"
#include "amp/lang/math/math.hpp"

namespace amp::detail {

// What a texture can hold: `int`, `unsigned`, `float`, `double`, `norm`, `unorm`, or a short vector.
template <class T>
concept texel_type = scalar_type<typename graphics::short_vector_traits<T>::value_type> && element_type<T>;

template <class T>
using scalar_in = typename graphics::short_vector_traits<T>::value_type;

template <class T>
inline constexpr int components_in = graphics::short_vector_traits<T>::size;

// The value of type Result, a scalar or vector or a val of one, whose component `at` is `make(at)`.
template <class Result, class Make>
Result texel_from(Make make) {
  const auto cast = [&](auto at) { return static_cast<scalar_in<Result>>(make(at)); };
  if constexpr (components_in<Result> == 1) {
    return cast(vectors::lane<0>());
  } else {
    return Result(generated{}, cast);
  }
}

template <class Scalar>
inline constexpr unsigned fewest_bits = std::floating_point<Scalar> ? (sizeof(Scalar) == 8 ? 64 : 16) : 8;

template <class Scalar>
inline constexpr unsigned most_bits = is_encoded_float<Scalar> ? 16 : 8 * sizeof(Scalar);

// A norm or unorm is never stored as the float that it is, so it has no default.
template <class T>
concept has_default_bits = !is_encoded_float<scalar_in<T>>;

// `asked`, or for zero the size of a Scalar.
template <class Scalar>
unsigned checked_bits(std::int64_t asked) {
  std::string offered;
  for (unsigned bits = fewest_bits<Scalar>; bits <= most_bits<Scalar>; bits *= 2) {
    if (bits == asked || (asked == 0 && bits == 8 * sizeof(Scalar))) return bits;
    offered += (offered.empty() ? "" : " or ") + std::to_string(bits);
  }
  reject("bits_per_scalar_element is " + std::to_string(asked) + ", but for this type of texel it must be " + offered +
         '.');
}

template <class Scalar, unsigned Bits>
using stored_as = std::conditional_t<
    Bits == 8 * sizeof(Scalar), Scalar,
    std::conditional_t<std::same_as<Scalar, float>, half,
                       std::conditional_t<vectors::one_of<Scalar, int, graphics::norm>,
                                          std::make_signed_t<unsigned_of<Bits / 8>>, unsigned_of<Bits / 8>>>>;

// Calls `action` with a zero of the type in which a Scalar is stored at this width.
template <class Scalar, unsigned Bits = fewest_bits<Scalar>, class Action>
auto with_stored_type(unsigned bits, Action action) {
  if constexpr (Bits < most_bits<Scalar>) {
    if (bits != Bits) return detail::with_stored_type<Scalar, 2 * Bits>(bits, action);
  }
  return action(stored_as<Scalar, Bits>{});
}

template <class Scalar, class Stored>
val<promoted<Scalar>> decoded(const val<Stored>& stored) {
  if constexpr (!is_encoded_float<Scalar>) {
    return stored;
  } else if constexpr (std::is_signed_v<Stored>) {
    return amp::max(stored, -std::numeric_limits<Stored>::max()) / float{std::numeric_limits<Stored>::max()};
  } else {
    return stored / float{std::numeric_limits<Stored>::max()};
  }
}

// A finite value that does not fit becomes the nearest that does.
template <class Stored, class Scalar>
val<Stored> encoded(const val<Scalar>& value) {
  if constexpr (std::same_as<Stored, Scalar>) {
    return value;
  } else if constexpr (std::same_as<Stored, half>) {
    constexpr float largest = 65504;
    return amp::select(amp::abs(value) < std::numeric_limits<float>::infinity(), amp::clamp(value, -largest, largest),
                       value);
  } else if constexpr (is_encoded_float<Scalar>) {
    return val<Stored>(val<int>(amp::rint(value * float{std::numeric_limits<Stored>::max()})));
  } else {
    return amp::clamp(value, Scalar{std::numeric_limits<Stored>::min()}, Scalar{std::numeric_limits<Stored>::max()});
  }
}

}  // namespace amp::detail
