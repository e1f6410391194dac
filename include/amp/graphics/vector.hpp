// The short vectors, such as `float_3`, and their vals.
#pragma once

#include <concepts>
#include <type_traits>

#include "amp/graphics/norm.hpp"
#include "amp/graphics/swizzle.hpp"
#include "amp/lang/memory/struct.hpp"

namespace amp {
namespace detail {
namespace vectors {

template <class C, int N>
struct shape {
  using component = C;
  using scalar = plain_type<C>;
  using type = vector_of<C, N>;
  static constexpr int size = N;
};

template <class C, int N>
shape<C, N> shape_for(const components<C, N>&);
template <class C, int N, int Choice>
shape<C, size_of_choice(Choice)> shape_for(const swizzle<C, N, Choice>&);

template <class X>
using shape_of = decltype(vectors::shape_for(std::declval<const X&>()));

// A vector, a val of one, or a swizzle of either.
template <class X>
concept vector_like = requires {
  typename shape_of<X>;
};

template <class X>
concept any_swizzle = vector_like<X> && std::is_empty_v<X>;

// A C can be made from an X, by a cast if need be.
template <class X, class C>
concept castable_to = number_or_val<X> &&(any_val<C> || !any_val<X>);

// Tells the tracer that the caller's own by-value parameters are needed no more.
template <class... Operands>
constexpr void drop_vals([[maybe_unused]] Operands&... owned) {
  const auto drop_one = []<class Operand>(Operand& each) {
    if constexpr (any_val<Operand>) detail::drop(each);
  };
  (drop_one(owned), ...);
}

template <int Lane, class First, class... Rest>
constexpr const auto& nth(const First& first, const Rest&... rest) {
  if constexpr (Lane == 0) {
    return first;
  } else {
    return vectors::nth<Lane - 1>(rest...);
  }
}

// N components of type C. With C a val, this is the base of `val<vector<T, N>>`.
template <class C, int N>
class vector : public accessors<C, N> {
  using base = accessors<C, N>;

 public:
  using value_type = C;
  static constexpr int size = N;

  constexpr vector() : base(generated{}, [](int /*at*/) { return C(); }) {}

  /// One number for each component.
  template <castable_to<C>... Parts>
  requires(sizeof...(Parts) == N) constexpr vector(Parts... parts)
      : base(generated{}, [&]<int Lane>(lane<Lane>) { return static_cast<C>(vectors::nth<Lane>(parts...)); }) {
    vectors::drop_vals(parts...);
  }

  /// One number for every component. Floating to integer needs a cast, as does a `norm` or `unorm` from anything else.
  template <castable_to<C> Scalar>
  constexpr explicit(!implicitly_becomes<plain_type<Scalar>, plain_type<C>>) vector(Scalar all)
      : base(generated{}, [&](int /*at*/) { return static_cast<C>(all); }) {
    vectors::drop_vals(all);
  }

  /// From a vector or swizzle of the same size. Another type of component needs a cast.
  template <vector_like Source>
  requires(shape_of<Source>::size == N && castable_to<typename shape_of<Source>::component, C>) constexpr explicit(
      !std::same_as<typename shape_of<Source>::scalar, plain_type<C>>) vector(const Source& source)
      : base(generated{}, [&](auto at) { return static_cast<C>(vectors::component_of(source, at)); }) {}

  template <class Make>
  constexpr vector(generated tag, Make make) : base(tag, make) {}
};

}  // namespace vectors

template <class T, int N>
struct structure<vectors::vector<T, N>> {
  template <class Object, class Visit>
  static auto members(Object& object, Visit visit) {
    if constexpr (N == 2) {
      return visit(object.x, object.y);
    } else if constexpr (N == 3) {
      return visit(object.x, object.y, object.z);
    } else {
      return visit(object.x, object.y, object.z, object.w);
    }
  }
};

}  // namespace detail

/// A short vector whose components are vals. It has the constructors, members and operators of the plain vector.
template <class T, int N>
class val<detail::vectors::vector<T, N>> : public detail::vectors::vector<val<T>, N> {
  using base = detail::vectors::vector<val<T>, N>;

 public:
  using value_type = detail::vectors::vector<T, N>;

  using base::base;
  val() = default;
  val(const val&) = default;
  ~val() = default;
  explicit val(detail::unrecorded tag) : base(detail::generated{}, [tag](int /*at*/) { return val<T>(tag); }) {}

  val& operator=(val other) {
    detail::zip_members<value_type>(*this, other, [](val<T>& to, val<T>& from) { to = detail::consume<T>(from); });
    return *this;
  }

  /// The plain vector. Inside a kernel this throws kernel_error, unless the val was made outside.
  [[nodiscard]] value_type value(detail::source_position where = detail::source_position::here()) const {
    return detail::peek_struct(*this, where);
  }
};

template <detail::vectors::any_swizzle Swizzle>
val(const Swizzle&) -> val<detail::vectors::vector<typename detail::vectors::shape_of<Swizzle>::scalar,
                                                   detail::vectors::shape_of<Swizzle>::size>>;

namespace graphics {

using uint = unsigned int;

/// Two to four packed components, zero by default, named `x y z w` and `r g b a`.
#define AMP_DETAIL_VECTORS_OF(scalar)                    \
  using scalar##_2 = detail::vectors::vector<scalar, 2>; \
  using scalar##_3 = detail::vectors::vector<scalar, 3>; \
  using scalar##_4 = detail::vectors::vector<scalar, 4>;
AMP_DETAIL_VECTORS_OF(int)
AMP_DETAIL_VECTORS_OF(uint)
AMP_DETAIL_VECTORS_OF(float)
AMP_DETAIL_VECTORS_OF(double)
AMP_DETAIL_VECTORS_OF(norm)
AMP_DETAIL_VECTORS_OF(unorm)
#undef AMP_DETAIL_VECTORS_OF

}  // namespace graphics

namespace detail::vectors {

template <class T, class... Listed>
concept one_of = (std::same_as<T, Listed> || ...);

template <class C>
concept component_type = one_of < plain_type<C>,
int, unsigned, float, double, graphics::norm, graphics::unorm > ;

}  // namespace detail::vectors

namespace graphics {

/// `type` is the short vector of Size components, or Component itself for one. A val gives a val.
template <detail::vectors::component_type Component, int Size>
requires(Size >= 1 && Size <= 4) struct short_vector {
  using type = std::conditional_t<Size == 1, Component, detail::vectors::vector_of<Component, Size>>;
};

/// The `value_type` and `size` of a short vector, of a type that one can hold, or of a val of either.
template <class T>
struct short_vector_traits;

template <detail::vectors::component_type Component>
struct short_vector_traits<Component> {
  using value_type = Component;
  static constexpr int size = 1;
};

template <detail::vectors::vector_like Vector>
struct short_vector_traits<Vector> {
  using value_type = typename detail::vectors::shape_of<Vector>::component;
  static constexpr int size = detail::vectors::shape_of<Vector>::size;
};

}  // namespace graphics
}  // namespace amp
