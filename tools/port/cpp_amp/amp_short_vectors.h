// C++ AMP's <amp_short_vectors.h>. It allows more than the original did, since the sources compiled there already.
#pragma once
#pragma clang system_header

#include <amp.h>

namespace Concurrency::graphics {

typedef unsigned int uint;

#define AMP_PORT_NORM_OPERATOR(name, symbol) \
  name& operator symbol##=(const name&);     \
  friend name operator symbol(const name&, const name&);

#define AMP_PORT_NORM(name)       \
  name();                         \
  explicit name(float);           \
  explicit name(double);          \
  explicit name(int);             \
  explicit name(unsigned);        \
  operator float() const;         \
  name& operator++();             \
  name& operator--();             \
  name operator++(int);           \
  name operator--(int);           \
  AMP_PORT_NORM_OPERATOR(name, +) \
  AMP_PORT_NORM_OPERATOR(name, -) \
  AMP_PORT_NORM_OPERATOR(name, *) \
  AMP_PORT_NORM_OPERATOR(name, /) \
  float value;

struct AMP_PORT_NUMBER unorm {
  AMP_PORT_NORM(unorm)
};

struct AMP_PORT_NUMBER norm {
  AMP_PORT_NORM(norm)
  norm(const unorm&);
  norm operator-() const;
};

// `declare(name, size)` for each name of up to four of the letters. A macro cannot call itself, hence the three.
// clang-format off
#define AMP_PORT_NAMES(declare, p, q, r, s)                                                                            \
  AMP_PORT_FROM_1(declare, p, p, q, r, s) AMP_PORT_FROM_1(declare, q, p, q, r, s)                                      \
  AMP_PORT_FROM_1(declare, r, p, q, r, s) AMP_PORT_FROM_1(declare, s, p, q, r, s)
#define AMP_PORT_FROM_1(declare, name, p, q, r, s) declare(name, 1)                                                    \
  AMP_PORT_FROM_2(declare, name##p, p, q, r, s) AMP_PORT_FROM_2(declare, name##q, p, q, r, s)                          \
  AMP_PORT_FROM_2(declare, name##r, p, q, r, s) AMP_PORT_FROM_2(declare, name##s, p, q, r, s)
#define AMP_PORT_FROM_2(declare, name, p, q, r, s) declare(name, 2)                                                    \
  AMP_PORT_FROM_3(declare, name##p, p, q, r, s) AMP_PORT_FROM_3(declare, name##q, p, q, r, s)                          \
  AMP_PORT_FROM_3(declare, name##r, p, q, r, s) AMP_PORT_FROM_3(declare, name##s, p, q, r, s)
#define AMP_PORT_FROM_3(declare, name, p, q, r, s) declare(name, 3)                                                    \
  declare(name##p, 4) declare(name##q, 4) declare(name##r, 4) declare(name##s, 4)
// clang-format on

#define AMP_PORT_SWIZZLE(name, count) \
  static part<count> name;            \
  part<count> get_##name() const;     \
  part<count>& ref_##name();          \
  void set_##name(const part<count>&);

#define AMP_PORT_VECTOR_OPERATOR(symbol)           \
  vector_of& operator symbol##=(const vector_of&); \
  friend vector_of operator symbol(const vector_of&, const vector_of&);

template <class T, int N>
struct AMP_PORT_NUMBER vector_of {
  template <int Count>
  using part = std::conditional_t<Count == 1, T, vector_of<T, Count>>;
  typedef std::conditional_t<std::is_class_v<T>, float, T> scalar;
  typedef T value_type;
  static const int size = N;

  vector_of();
  vector_of(scalar);
  vector_of(scalar, scalar);
  vector_of(scalar, scalar, scalar);
  vector_of(scalar, scalar, scalar, scalar);
  template <class Other>
  explicit vector_of(const vector_of<Other, N>&);

  AMP_PORT_NAMES(AMP_PORT_SWIZZLE, x, y, z, w)
  AMP_PORT_NAMES(AMP_PORT_SWIZZLE, r, g, b, a)
  AMP_PORT_VECTOR_OPERATOR(+)
  AMP_PORT_VECTOR_OPERATOR(-)
  AMP_PORT_VECTOR_OPERATOR(*)
  AMP_PORT_VECTOR_OPERATOR(/)
  AMP_PORT_VECTOR_OPERATOR(%)
  AMP_PORT_VECTOR_OPERATOR(&)
  AMP_PORT_VECTOR_OPERATOR(|)
  AMP_PORT_VECTOR_OPERATOR(^)
  AMP_PORT_VECTOR_OPERATOR(<<)
  AMP_PORT_VECTOR_OPERATOR(>>)
  vector_of operator-() const;
  vector_of operator~() const;
  vector_of& operator++();
  vector_of& operator--();
  vector_of operator++(int);
  vector_of operator--(int);
  friend bool operator==(const vector_of&, const vector_of&);
  friend bool operator!=(const vector_of&, const vector_of&);

  T components[N];
};

#define AMP_PORT_VECTORS(scalar)           \
  typedef vector_of<scalar, 2> scalar##_2; \
  typedef vector_of<scalar, 3> scalar##_3; \
  typedef vector_of<scalar, 4> scalar##_4; \
  namespace direct3d {                     \
  typedef scalar##_2 scalar##2;            \
  typedef scalar##_3 scalar##3;            \
  typedef scalar##_4 scalar##4;            \
  }
namespace direct3d {
using namespace Concurrency::direct3d;
}
AMP_PORT_VECTORS(int)
AMP_PORT_VECTORS(uint)
AMP_PORT_VECTORS(float)
AMP_PORT_VECTORS(double)
AMP_PORT_VECTORS(norm)
AMP_PORT_VECTORS(unorm)

template <class T, int N>
struct short_vector {
  typedef std::conditional_t<N == 1, T, vector_of<T, N>> type;
};

template <class T>
struct short_vector_traits {
  typedef T value_type;
  static const int size = 1;
};

template <class T, int N>
struct short_vector_traits<vector_of<T, N>> {
  typedef T value_type;
  static const int size = N;
};

}  // namespace Concurrency::graphics

#define NORM_MIN (concurrency::graphics::norm(-1.0f))
#define NORM_ZERO (concurrency::graphics::norm(0.0f))
#define NORM_MAX (concurrency::graphics::norm(1.0f))
#define UNORM_MIN (concurrency::graphics::unorm(0.0f))
#define UNORM_ZERO (concurrency::graphics::unorm(0.0f))
#define UNORM_MAX (concurrency::graphics::unorm(1.0f))
