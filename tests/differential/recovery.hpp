// The route through the tracer alone.
#pragma once

#include "amp/launch/known_kernel.hpp"
#include "program.hpp"

namespace differential {

// Interprets a kernel's recovered IR on `all`, which its views are made over.
void interpret_recovered(const amp::detail::launch::binding& bound, const std::vector<int>& extent, memories& all);

}  // namespace differential
