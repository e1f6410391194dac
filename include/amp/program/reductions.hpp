// `sum`: a reduction with no first value to give.
#pragma once

#include <functional>

#include "amp/algorithm/reduce.hpp"
#include "amp/program/arithmetic.hpp"

namespace amp {

/// The sum of the elements, in the type that adding two of them gives.
template <class Source>
requires detail::programs::computes<std::plus<>, Source, Source>
[[nodiscard]] auto sum(const Source& source) {
  return amp::reduce(source, detail::programs::arithmetic_result<std::plus<>, Source, Source>{});
}

}  // namespace amp
