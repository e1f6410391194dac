#include "harness/for_each.hpp"

#include <amp/codegen/generate.hpp>
#include <amp/launch/known_kernel.hpp>

namespace bench {

std::string source_for_gpu(const amp::detail::launch::domain& items, const amp::detail::trace::kernel_call& call) {
  std::string source;
  amp::detail::launch::inspect(nullptr, items, call, [&](const amp::detail::launch::inspection& found) {
    source = amp::detail::codegen::generate(found.bound.specialised->code, {.has_double = true}, 0).source;
  });
  return source;
}

}  // namespace bench
