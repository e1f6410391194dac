// The members of a short vector: its components under both their names, and swizzles such as `v.zyx`.
//
// A component C is a scalar, or a val of one. A swizzle is an empty member that shares the address of `x`, from which
// it finds its vector.
#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include "amp/lang/values/coordinates.hpp"

namespace amp::detail::vectors {

template <class C, int N>
class vector;

template <class C, int N>
struct components;

// The type that users know as N components of type C.
template <class C, int N>
using vector_of = result_for<vector<plain_type<C>, N>, C>;

template <int Lane>
using lane = std::integral_constant<int, Lane>;

// A choice of components is a number with a digit for each, counting from one: `zyx` and `bgr` are 321.
constexpr int choice_named(const char* name) {
  int choice = 0;
  for (; *name != '\0'; ++name) {
    int found = 0;
    while ("xyzw"[found] != *name && "rgba"[found] != *name) ++found;
    choice = choice * 10 + found + 1;
  }
  return choice;
}

constexpr int size_of_choice(int choice) { return choice < 100 ? 2 : choice < 1000 ? 3 : 4; }

constexpr int chosen(int choice, int at) {
  for (int after = size_of_choice(choice) - 1; after > at; --after) choice /= 10;
  return choice % 10 - 1;
}

// Calls `visit(lane<0>())`, `visit(lane<1>())` and so on.
template <int N, class Visit>
constexpr void for_each_lane(Visit visit) {
  [&]<int... Lane>(std::integer_sequence<int, Lane...>) { (visit(lane<Lane>()), ...); }
  (std::make_integer_sequence<int, N>());
}

template <class Vector, int Lane>
constexpr auto& member_of(Vector& whole, lane<Lane> /*at*/) {
  if constexpr (Lane == 0) {
    return whole.x;
  } else if constexpr (Lane == 1) {
    return whole.y;
  } else if constexpr (Lane == 2) {
    return whole.z;
  } else {
    return whole.w;
  }
}

// Takes its source by value, as in `v.xy = v.yx` the two overlap.
template <class C, int N, int Choice, class Swizzle>
Swizzle& assign_chosen(Swizzle& target, vector_of<C, size_of_choice(Choice)> source) {
  auto& whole = reinterpret_cast<components<C, N>&>(target);
  for_each_lane<size_of_choice(Choice)>([&]<int Lane>(lane<Lane> at) {
    vectors::member_of(whole, lane<chosen(Choice, Lane)>()) = vectors::member_of(source, at);
  });
  return target;
}

// A plain vector is trivially copyable only if this is too, but such a copy carries nothing, so it is private.
// Compilers quote the line that they refuse, which therefore has the fix.
template <class C, int N, int Choice>
class swizzle {
  using value = vector<C, size_of_choice(Choice)>;

 public:
  swizzle& operator=(const value& source) { return vectors::assign_chosen<C, N, Choice>(*this, source); }

  template <std::same_as<swizzle> Same>
  swizzle& operator=(Same& source) {
    return *this = value(source);
  }

 private:
  friend components<C, N>;

  swizzle() = default;
  swizzle(const swizzle&) = default;             // For `auto p = v.xy`, write `float_2 p = v.xy` or `v.get_xy()`.
  swizzle& operator=(const swizzle&) = default;  // For `a.xy = b.xy` with a const b, write `a.xy = b.get_xy()`.
};

template <class T, int N, int Choice>
class swizzle<val<T>, N, Choice> {
  using value = val<vector<T, size_of_choice(Choice)>>;

 public:
  swizzle(const swizzle&) = delete;  // For `auto p = v.xy`, write `val<float_2> p = v.xy` or `v.get_xy()`.

  swizzle& operator=(const value& source) { return vectors::assign_chosen<val<T>, N, Choice>(*this, source); }
  swizzle& operator=(const swizzle& source) { return vectors::assign_chosen<val<T>, N, Choice>(*this, source); }
};

// One component of a vector or swizzle. A scalar stands for every component.
template <class C, int N, int Lane>
constexpr const C& component_of(const components<C, N>& whole, lane<Lane> at) {
  return vectors::member_of(whole, at);
}

template <class C, int N, int Choice, int Lane>
const C& component_of(const swizzle<C, N, Choice>& part, lane<Lane> /*at*/) {
  return vectors::member_of(reinterpret_cast<const components<C, N>&>(part), lane<chosen(Choice, Lane)>());
}

template <number_or_val Scalar>
constexpr const Scalar& component_of(const Scalar& scalar, int /*at*/) {
  return scalar;
}

// clang-format off
// `X(name)` for each ordering of two or more different letters.
#define AMP_DETAIL_ORDER_2(X, before, a, b) X(before##a##b) X(before##b##a)
#define AMP_DETAIL_ORDER_3(X, before, a, b, c)                                                                         \
  AMP_DETAIL_ORDER_2(X, before##a, b, c) AMP_DETAIL_ORDER_2(X, before##b, a, c) AMP_DETAIL_ORDER_2(X, before##c, a, b)
#define AMP_DETAIL_SWIZZLES_2(X, a, b, c, d) AMP_DETAIL_ORDER_2(X, , a, b)
#define AMP_DETAIL_SWIZZLES_3(X, a, b, c, d)                                                                           \
  AMP_DETAIL_ORDER_2(X, , a, b) AMP_DETAIL_ORDER_2(X, , a, c) AMP_DETAIL_ORDER_2(X, , b, c)                            \
  AMP_DETAIL_ORDER_3(X, , a, b, c)
#define AMP_DETAIL_SWIZZLES_4(X, a, b, c, d)                                                                           \
  AMP_DETAIL_SWIZZLES_3(X, a, b, c, d)                                                                                 \
  AMP_DETAIL_ORDER_2(X, , a, d) AMP_DETAIL_ORDER_2(X, , b, d) AMP_DETAIL_ORDER_2(X, , c, d)                            \
  AMP_DETAIL_ORDER_3(X, , a, b, d) AMP_DETAIL_ORDER_3(X, , a, c, d) AMP_DETAIL_ORDER_3(X, , b, c, d)                   \
  AMP_DETAIL_ORDER_3(X, a, b, c, d) AMP_DETAIL_ORDER_3(X, b, a, c, d)                                                  \
  AMP_DETAIL_ORDER_3(X, c, a, b, d) AMP_DETAIL_ORDER_3(X, d, a, b, c)

// `X(name, colour, lane)` for each component but the first.
#define AMP_DETAIL_AFTER_X_2(X) X(y, g, 1)
#define AMP_DETAIL_AFTER_X_3(X) AMP_DETAIL_AFTER_X_2(X) X(z, b, 2)
#define AMP_DETAIL_AFTER_X_4(X) AMP_DETAIL_AFTER_X_3(X) X(w, a, 3)

#define AMP_DETAIL_SWIZZLE(name) swizzle<C, count, choice_named(#name)> name;
#define AMP_DETAIL_COMPONENT(name, colour, at) union { C name; C colour; };
#define AMP_DETAIL_INITIALISE(name, colour, at) , name(make(lane<at>()))

#define AMP_DETAIL_MEMBERS(N, qualifier)                                                                               \
  union {                                                                                                              \
    C x;                                                                                                               \
    C r;                                                                                                               \
    AMP_DETAIL_SWIZZLES_##N(AMP_DETAIL_SWIZZLE, x, y, z, w)                                                            \
    AMP_DETAIL_SWIZZLES_##N(AMP_DETAIL_SWIZZLE, r, g, b, a)                                                            \
  };                                                                                                                   \
  AMP_DETAIL_AFTER_X_##N(AMP_DETAIL_COMPONENT)                                                                         \
  template <class Make>                                                                                                \
  qualifier components(generated /*tag*/, Make make) : x(make(lane<0>())) AMP_DETAIL_AFTER_X_##N(AMP_DETAIL_INITIALISE) {}

#define AMP_DETAIL_COMPONENT_METHODS(name, colour, at)                                                                 \
  [[nodiscard]] constexpr C get_##name() const { return this->name; }                                                  \
  constexpr void set_##name(const C& source) { this->name = source; }                                                  \
  constexpr C& ref_##name() { return this->name; }                                                                     \
  constexpr C& ref_##colour() { return this->name; }

#define AMP_DETAIL_SWIZZLE_METHODS(name)                                                                               \
  [[nodiscard]] part<sizeof #name - 1> get_##name() const { return this->name; }                                       \
  void set_##name(const part<sizeof #name - 1>& source) { this->name = source; }

// A union copies and destroys plain components by itself, but must be told how for vals.
#define AMP_DETAIL_VECTOR_OF_SIZE(N)                                                                                   \
  template <class C>                                                                                                   \
  struct components<C, N> {                                                                                            \
   private:                                                                                                            \
    static constexpr int count = N;                                                                                    \
   public:                                                                                                             \
    AMP_DETAIL_MEMBERS(N, constexpr)                                                                                   \
  };                                                                                                                   \
  template <class T>                                                                                                   \
  struct components<val<T>, N> {                                                                                       \
   private:                                                                                                            \
    using C = val<T>;                                                                                                  \
    static constexpr int count = N;                                                                                    \
   public:                                                                                                             \
    AMP_DETAIL_MEMBERS(N, )                                                                                            \
    components(const components& other)                                                                                \
        : components(generated{}, [&](auto at) -> const C& { return vectors::member_of(other, at); }) {}               \
    ~components() {                                                                                                    \
      for_each_lane<N>([this](auto at) { vectors::member_of(*this, lane<N - 1 - at>()).~C(); });                       \
    }                                                                                                                  \
  };                                                                                                                   \
  template <class C>                                                                                                   \
  class accessors<C, N> : public components<C, N> {                                                                    \
    template <int Size>                                                                                                \
    using part = vector_of<C, Size>;                                                                                   \
   public:                                                                                                             \
    using components<C, N>::components;                                                                                \
    AMP_DETAIL_COMPONENT_METHODS(x, r, 0)                                                                              \
    AMP_DETAIL_AFTER_X_##N(AMP_DETAIL_COMPONENT_METHODS)                                                               \
    AMP_DETAIL_SWIZZLES_##N(AMP_DETAIL_SWIZZLE_METHODS, x, y, z, w)                                                    \
  };
// clang-format on

// Adds `get_x`, `set_xy`, `ref_r` and the like.
template <class C, int N>
class accessors;

AMP_DETAIL_VECTOR_OF_SIZE(2)
AMP_DETAIL_VECTOR_OF_SIZE(3)
AMP_DETAIL_VECTOR_OF_SIZE(4)

#undef AMP_DETAIL_ORDER_2
#undef AMP_DETAIL_ORDER_3
#undef AMP_DETAIL_SWIZZLES_2
#undef AMP_DETAIL_SWIZZLES_3
#undef AMP_DETAIL_SWIZZLES_4
#undef AMP_DETAIL_AFTER_X_2
#undef AMP_DETAIL_AFTER_X_3
#undef AMP_DETAIL_AFTER_X_4
#undef AMP_DETAIL_SWIZZLE
#undef AMP_DETAIL_COMPONENT
#undef AMP_DETAIL_INITIALISE
#undef AMP_DETAIL_MEMBERS
#undef AMP_DETAIL_COMPONENT_METHODS
#undef AMP_DETAIL_SWIZZLE_METHODS
#undef AMP_DETAIL_VECTOR_OF_SIZE

}  // namespace amp::detail::vectors
