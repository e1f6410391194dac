// Which types a `val` can hold, and how C++ promotes and converts them.
#pragma once

#include <concepts>
#include <type_traits>

namespace amp {

template <class T>
class val;

class half;

namespace detail {

// A class that stores a number in bits of its own, and computes as a float. It specialises float_encoding.
template <class T>
inline constexpr bool is_encoded_float = std::same_as<T, half>;

}  // namespace detail

/// A type that a device computes with directly: `bool`, an integer of up to 64 bits, an enum, `half`, `float`,
/// `double`, `norm` or `unorm`.
template <class T>
concept scalar_type = detail::is_encoded_float<T> ||
    ((std::is_arithmetic_v<T> || std::is_enum_v<T>)&&sizeof(T) <= 8 && std::same_as<T, std::remove_cv_t<T>>);

namespace detail {

// Takes part in arithmetic, which a scoped enum does not.
template <class T>
concept number = scalar_type<T> && std::is_convertible_v<T, int>;

template <class T>
concept fractional = std::floating_point<T> || is_encoded_float<T>;

template <class T>
concept whole_number = number<T> && !fractional<T>;

template <number A, number B = int>
using promoted = decltype(+A{} + +B{});

// `c ? some_val : plain` takes the val's type, so an implicit conversion from floating to integer would lose data
// where C++ does not.
template <class From, class To>
concept implicitly_becomes = std::is_convertible_v<From, To> &&(fractional<To> || !fractional<From>);

// For the same reason, an implicit conversion from a plain integer to a To is checked where C++ would have widened.
template <class To, class From>
concept narrower_than = std::integral<To> &&(sizeof(To) < sizeof(int) || sizeof(To) < sizeof(From));

// Arithmetic between an A and a B is done in A's own promoted type.
template <class B, class A>
concept absorbed_by = number<A> && number<B> && std::same_as<promoted<A, B>, promoted<A>>;

template <class B, class A>
concept widens = number<A> && number<B> && !absorbed_by<B, A>;

template <class T>
std::type_identity<T> held_by(const val<T>&);
template <scalar_type T>
std::type_identity<T> held_by(const T&);

// T for a plain T, a val<T>, and a class derived from val<T>.
template <class X>
using plain_type = typename decltype(detail::held_by(std::declval<const X&>()))::type;

template <class X>
concept any_val = !scalar_type<X> && requires {
  typename plain_type<X>;
};

template <class X>
concept number_or_val = number<plain_type<X>>;

template <class Like, class T>
using const_like = std::conditional_t<std::is_const_v<Like>, const T, T>;

// Nothing is this, so a pack of it is empty. A function template that ends with such a pack is less specialised than a
// program's own template of the same name, which therefore wins where argument-dependent lookup finds both.
template <class T>
concept nothing = false;

// The result of a function that gives a plain T for plain operands, and otherwise a val<T>.
template <class T, class... Operands>
using result_for = std::conditional_t<(any_val<Operands> || ...), val<T>, T>;

}  // namespace detail
}  // namespace amp
