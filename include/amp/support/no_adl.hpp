// The namespace for a public function that programs may already have written for themselves, such as `gather`.
//
// A template in `amp` is found by argument-dependent lookup for any call that passes a view, and silently wins over a
// program's own function whose parameters need a conversion. That lookup ignores using-directives. So a function in
// this namespace is found as `amp::gather`, or after `using namespace amp`, and by no other call.
#pragma once

namespace amp {
namespace detail::no_adl {}
using namespace detail::no_adl;
}  // namespace amp
