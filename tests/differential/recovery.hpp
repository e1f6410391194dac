// The route through the tracer alone.
#pragma once

#include "amp/launch/domain.hpp"
#include "amp/trace/types.hpp"
#include "program.hpp"

namespace differential {

// Recovers the kernel's IR as a launch would, and interprets it on `all`, which the kernel's views are made over.
void interpret_recovered(const amp::detail::launch::domain& items, const amp::detail::trace::kernel_call& call,
                         memories& all);

}  // namespace differential
