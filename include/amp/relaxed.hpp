// `relaxed`, which lets a kernel trade the host's exact bits for quicker arithmetic.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "amp/lang/language.hpp"
#include "amp/trace/record/record.hpp"

namespace amp {
namespace detail {

// While one of these lives, the arithmetic that is recorded is relaxed.
class relaxed_scope {
 public:
  relaxed_scope() : was_relaxed_(trace::is_tracing() && trace::set_relaxed(true)) {}
  relaxed_scope(const relaxed_scope&) = delete;
  relaxed_scope& operator=(const relaxed_scope&) = delete;

  ~relaxed_scope() {
    if (trace::is_tracing()) trace::set_relaxed(was_relaxed_);
  }

 private:
  bool was_relaxed_;
};

template <class Kernel>
struct relaxed_kernel {
  template <class... Arguments>
  requires std::invocable<const Kernel&, Arguments...>
  decltype(auto) operator()(Arguments&&... arguments) const {
    const relaxed_scope scope;
    return kernel(std::forward<Arguments>(arguments)...);
  }

  Kernel kernel;
};

// The lambda within a kernel, whose signature is the kernel's. These are never called.
template <class Kernel>
Kernel innermost(const Kernel&);
template <class Kernel>
Kernel innermost(const relaxed_kernel<Kernel>&);

// `fma`, or a product and a sum on a device that would work an `fma` out in software.
template <class A, class B, class C>
auto quick_fma(const A& a, const B& b, const C& c) {
  const relaxed_scope scope;
  return amp::fma(a, b, c);
}

}  // namespace detail

/// A copy of `kernel` in which a product may be fused with a sum, and division and `sqrt` may be as rough as OpenCL's
/// ordinary bounds allow. NaNs and infinities are kept. It can stand wherever a kernel or an algorithm's function can.
template <std::copy_constructible Kernel>
requires std::is_class_v<Kernel>
[[nodiscard]] detail::relaxed_kernel<Kernel> relaxed(Kernel kernel) { return {std::move(kernel)}; }

}  // namespace amp
