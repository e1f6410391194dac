// Checking loops for hidden plain state would take most of the time of a test of something else, and has tests of its
// own. A program that includes this does little of it.
#pragma once

#include <amp/launch/test_hooks.hpp>

#include <cstddef>

inline const std::size_t tracer_budget_divisor = amp::detail::launch::hooks().budget_divisor = 64;
