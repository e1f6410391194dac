// `real`, `imag`, `conj` and `arg` of whole arrays, views and expressions of complex numbers.
//
// Like their overloads for vals they are in `std`, where argument-dependent lookup finds them. In `amp` they would
// clash with a program's own names, such as a type `real`. `norm` is left out, since of an array it suggests one
// number.
#pragma once

#include <complex>
#include <concepts>

#include "amp/program/map.hpp"

namespace amp::detail::programs {

template <class X>
concept complex_input = input<X> && std::same_as<value_in<X>, std::complex<typename value_in<X>::value_type>>;

// `function` gets a `std::complex` of vals.
template <class X, class Function>
auto map_complex(const char* name, const X& source, Function function) {
  using Part = typename value_in<X>::value_type;
  const auto of_element = [function](const complex_val<Part>& z) { return function(z); };
  return programs::map<held_type<decltype(of_element({}))>>(name, identity_of<Function>(), of_element, source);
}

}  // namespace amp::detail::programs

// clang-format off
#define AMP_DETAIL_WHOLE_COMPLEX(name, result)                                                                         \
  template <amp::detail::programs::complex_input Source>                                                               \
  [[nodiscard]] auto name(const Source& source) {                                                                      \
    return amp::detail::programs::map_complex(#name, source, [](const auto& z) { return result; });                    \
  }
// clang-format on

namespace std {

AMP_DETAIL_WHOLE_COMPLEX(real, z.real())
AMP_DETAIL_WHOLE_COMPLEX(imag, z.imag())
AMP_DETAIL_WHOLE_COMPLEX(conj, std::conj(z))
AMP_DETAIL_WHOLE_COMPLEX(arg, std::arg(z))

}  // namespace std

#undef AMP_DETAIL_WHOLE_COMPLEX
