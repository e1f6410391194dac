// Checking loops for hidden plain state would take most of the time of the library routines' tests, and has tests of
// its own. A program that includes this does little of it.
#pragma once

#include <amp/trace/runner.hpp>

#include <cstddef>

inline const std::size_t tracer_thrift = amp::detail::trace::runner::thrift = 64;
