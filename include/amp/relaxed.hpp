// `relaxed`, which lets a kernel trade the host's exact bits for quicker arithmetic.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "amp/lang/language.hpp"
#include "amp/lang/values/user_function.hpp"
#include "amp/support/no_adl.hpp"
#include "amp/trace/record/record.hpp"

namespace amp {
namespace detail {

// While one of these lives, the arithmetic that is recorded may take these liberties.
class liberty_scope {
 public:
  explicit liberty_scope(trace::liberty allowed) : before_(trace::is_tracing() ? trace::allow(allowed) : allowed) {}
  liberty_scope(const liberty_scope&) = delete;
  liberty_scope& operator=(const liberty_scope&) = delete;

  ~liberty_scope() {
    if (trace::is_tracing()) trace::allow(before_);
  }

 private:
  trace::liberty before_;
};

template <class Kernel>
struct relaxed_kernel {
  template <class... Arguments>
  requires std::invocable<const Kernel&, Arguments...>
  decltype(auto) operator()(Arguments&&... arguments) const {
    const liberty_scope scope(trace::liberty::relaxed);
    return kernel(std::forward<Arguments>(arguments)...);
  }

  Kernel kernel;
};

// The lambda within a kernel, whose signature is the kernel's. These are never called.
template <class Kernel>
Kernel innermost(const Kernel&);
template <class Kernel>
Kernel innermost(const relaxed_kernel<Kernel>&);

// Wrapping these would gain nothing, and hide from an algorithm that it has, say, a plain sum.
template <class Function>
inline constexpr bool stays_unwrapped = false;
template <template <class> class Functor, class T>
inline constexpr bool stays_unwrapped<Functor<T>> =
    standard_functor<Functor<T>, T> || std::same_as<Functor<T>, relaxed_kernel<T>>;

// `fma`, or a product and a sum on a device that would work an `fma` out in software.
template <class A, class B, class C>
auto quick_fma(const A& a, const B& b, const C& c) {
  const liberty_scope scope(trace::liberty::split_fma);
  return amp::fma(a, b, c);
}

}  // namespace detail

namespace detail::no_adl {

/// A copy of `kernel` in which a product may be fused with a sum, and division and `sqrt` may be as rough as OpenCL's
/// ordinary bounds allow. NaN and infinite operands still propagate, and `fma` stays exact. It can stand wherever a
/// kernel or an algorithm's function can.
template <std::copy_constructible Kernel>
requires std::is_class_v<Kernel>
[[nodiscard]] auto relaxed(Kernel kernel) {
  if constexpr (detail::stays_unwrapped<Kernel>) {
    return kernel;
  } else {
    return detail::relaxed_kernel<Kernel>{std::move(kernel)};
  }
}

}  // namespace detail::no_adl
}  // namespace amp
