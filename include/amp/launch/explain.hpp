// Describes, for its author, what becomes of a kernel whose type has been erased.
#pragma once

#include <string>

#include "amp/launch/domain.hpp"
#include "amp/support/config.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::launch {

AMP_DETAIL_API std::string explain(const domain& items, const trace::kernel_call& call);

}  // namespace amp::detail::launch

#ifndef AMP_COMPILED
#include "amp/launch/explain.ipp"
#endif
