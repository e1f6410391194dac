// `std::complex<val<T>>`, and `std::complex<T>` as an element type.
#pragma once

#include <complex>
#include <concepts>
#include <type_traits>

#include "amp/lang/math/complex_division.hpp"
#include "amp/lang/memory/struct.hpp"

namespace amp::detail {

template <class T>
concept complex_part = std::floating_point<T> && scalar_type<T>;

// A real operand for std::complex<val<T>> that the standard's operators do not take.
template <class X, class T>
concept other_real = number_or_val<X> && !std::same_as<X, val<T>>;

}  // namespace amp::detail

/// A complex number in a kernel. Nothing in it branches, and so nothing recovers an infinity from a NaN.
template <amp::detail::complex_part T>
class std::complex<amp::val<T>> {
 public:
  using value_type = amp::val<T>;

  complex() = default;

  complex(value_type real, value_type imag)
      : real_(amp::detail::consume<T>(real)), imag_(amp::detail::consume<T>(imag)) {}

  template <amp::detail::number_or_val Real>
  complex(Real real) : real_(amp::detail::consume<T>(real)) {}

  /// From a plain complex number, or one of another precision.
  template <amp::detail::number_or_val Part>
  explicit(sizeof(Part) > sizeof(T)) complex(const complex<Part>& other) : real_(other.real()), imag_(other.imag()) {}

  explicit complex(amp::detail::unrecorded tag) : real_(tag), imag_(tag) {}

  [[nodiscard]] value_type real() const { return real_; }
  [[nodiscard]] value_type imag() const { return imag_; }
  void real(const value_type& part) { real_ = part; }
  void imag(const value_type& part) { imag_ = part; }

  friend complex operator+(const complex& z) { return z; }
  friend complex operator-(const complex& z) { return {-z.real_, -z.imag_}; }

  friend complex operator+(const complex& a, const complex& b) { return {a.real_ + b.real_, a.imag_ + b.imag_}; }
  friend complex operator+(const complex& a, const value_type& b) { return {a.real_ + b, a.imag_}; }
  friend complex operator+(const value_type& a, const complex& b) { return b + a; }

  friend complex operator-(const complex& a, const complex& b) { return {a.real_ - b.real_, a.imag_ - b.imag_}; }
  friend complex operator-(const complex& a, const value_type& b) { return {a.real_ - b, a.imag_}; }
  friend complex operator-(const value_type& a, const complex& b) { return {a - b.real_, -b.imag_}; }

  friend complex operator*(const complex& a, const complex& b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
  }

  friend complex operator*(const complex& a, const value_type& b) { return {a.real_ * b, a.imag_ * b}; }
  friend complex operator*(const value_type& a, const complex& b) { return b * a; }

  friend complex operator/(const complex& a, const complex& b) {
    const auto quotient = amp::detail::complex_quotient<T>({a.real_, a.imag_}, {b.real_, b.imag_});
    return {quotient.real, quotient.imag};
  }

  friend complex operator/(const complex& a, const value_type& b) { return {a.real_ / b, a.imag_ / b}; }
  friend complex operator/(const value_type& a, const complex& b) { return complex(a) / b; }

  friend amp::val<bool> operator==(const complex& a, const complex& b) {
    return amp::detail::both(a.real_ == b.real_, a.imag_ == b.imag_);
  }

  friend amp::val<bool> operator==(const complex& a, const value_type& b) { return a == complex(b); }
  friend amp::val<bool> operator==(const value_type& a, const complex& b) { return complex(a) == b; }
  friend amp::val<bool> operator!=(const complex& a, const complex& b) { return !(a == b); }
  friend amp::val<bool> operator!=(const complex& a, const value_type& b) { return !(a == b); }
  friend amp::val<bool> operator!=(const value_type& a, const complex& b) { return !(a == b); }

// clang-format off
#define AMP_DETAIL_WITH_OTHER_REAL(symbol)                                                                             \
  template <amp::detail::other_real<T> Real>                                                                           \
  friend auto operator symbol(const complex& a, const Real& b) { return a symbol value_type(b); }                      \
  template <amp::detail::other_real<T> Real>                                                                           \
  friend auto operator symbol(const Real& a, const complex& b) { return value_type(a) symbol b; }

#define AMP_DETAIL_ARITHMETIC(symbol)                                                                                  \
  AMP_DETAIL_WITH_OTHER_REAL(symbol)                                                                                   \
  complex& operator symbol##=(const complex& other) { return *this = *this symbol other; }                             \
  template <amp::detail::number_or_val Real>                                                                           \
  complex& operator symbol##=(const Real& other) { return *this = *this symbol value_type(other); }
  // clang-format on

  AMP_DETAIL_ARITHMETIC(+)
  AMP_DETAIL_ARITHMETIC(-)
  AMP_DETAIL_ARITHMETIC(*)
  AMP_DETAIL_ARITHMETIC(/)
  AMP_DETAIL_WITH_OTHER_REAL(==)
  AMP_DETAIL_WITH_OTHER_REAL(!=)

#undef AMP_DETAIL_ARITHMETIC
#undef AMP_DETAIL_WITH_OTHER_REAL

  template <class Char, class Traits>
  friend basic_ostream<Char, Traits>& operator<<(basic_ostream<Char, Traits>& out, const complex& printed) {
    return out << std::complex<T>(printed.real_.value(), printed.imag_.value());
  }

 private:
  friend struct amp::detail::structure<std::complex<T>>;

  value_type real_;
  value_type imag_;
};

namespace amp {

template <detail::complex_part T>
struct detail::structure<std::complex<T>> {
  template <class Object, class Visit>
  static auto members(Object& object, Visit visit) {
    if constexpr (any_val<Object>) {
      return visit(object.real_, object.imag_);
    } else {
      auto* const parts = reinterpret_cast<std::conditional_t<std::is_const_v<Object>, const T, T>*>(&object);
      return visit(parts[0], parts[1]);
    }
  }
};

/// What an element of type `std::complex<T>` is in a kernel: a `std::complex<val<T>>`.
template <detail::complex_part T>
class val<std::complex<T>> : public std::complex<val<T>> {
 public:
  using std::complex<val<T>>::complex;
  val() = default;
  val(const std::complex<val<T>>& other) : std::complex<val<T>>(other) {}

  /// The plain number. Inside a kernel this throws kernel_error, unless the val was made outside.
  [[nodiscard]] std::complex<T> value(detail::source_position where = detail::source_position::here()) const {
    return detail::peek_struct(*this, where);
  }
};

// clang-format off
#define AMP_DETAIL_WITH_PLAIN_COMPLEX(symbol)                                                                          \
  template <detail::complex_part T, detail::number Real>                                                               \
  std::complex<val<T>> operator symbol(const std::complex<T>& a, const val<Real>& b) {                                 \
    return std::complex<val<T>>(a) symbol b;                                                                           \
  }                                                                                                                    \
  template <detail::complex_part T, detail::number Real>                                                               \
  std::complex<val<T>> operator symbol(const val<Real>& a, const std::complex<T>& b) {                                 \
    return a symbol std::complex<val<T>>(b);                                                                           \
  }
// clang-format on

AMP_DETAIL_WITH_PLAIN_COMPLEX(+)
AMP_DETAIL_WITH_PLAIN_COMPLEX(-)
AMP_DETAIL_WITH_PLAIN_COMPLEX(*)
AMP_DETAIL_WITH_PLAIN_COMPLEX(/)

#undef AMP_DETAIL_WITH_PLAIN_COMPLEX

/// `select` for complex numbers.
template <detail::number_or_val Condition, detail::complex_part T>
std::complex<val<T>> select(const Condition& condition, const std::complex<val<T>>& if_true,
                            const std::type_identity_t<std::complex<val<T>>>& if_false) {
  return {amp::select(condition, if_true.real(), if_false.real()),
          amp::select(condition, if_true.imag(), if_false.imag())};
}

}  // namespace amp
