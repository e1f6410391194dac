// Launches a `compiled_kernel` whose type has been erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "amp/launch/domain.hpp"
#include "amp/launch/view_argument.hpp"
#include "amp/support/config.hpp"
#include "amp/support/function_ref.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::launch {

// A kernel that calls the user's lambda with stand-ins for its arguments. `call.kernel` points into `closure`.
struct stand_in_call {
  std::shared_ptr<const void> closure;
  trace::kernel_call call;
};

struct compiled_call {
  std::span<const view_argument> views;
  std::span<const std::uint64_t> scalars;  // The bits of each, with structs and arrays taken apart.
  source_position where;

  // Makes the kernel to trace. Each of its views is like the argument, but over the given source. Scalar number k is a
  // `trace::argument` of zero at `position_of_scalar(k)`.
  function_ref<stand_in_call(std::span<const std::shared_ptr<runtime::source>>)> with_stand_ins;
};

// No source file has this many lines.
inline constexpr std::uint32_t first_scalar_line = 4'000'000;

inline source_position position_of_scalar(std::uint32_t number) { return {"", first_scalar_line + number, 0}; }

// What has been learned of one `compiled_kernel` and its copies.
class frozen_kernel;
AMP_DETAIL_API std::shared_ptr<frozen_kernel> make_frozen_kernel();

// False, and nothing has run, if the caller has to run the lambda on the host. Its captures are then as they were.
AMP_DETAIL_API bool run_compiled(frozen_kernel& kernel, runtime::queue* queue, const domain& items,
                                 const compiled_call& call);

}  // namespace amp::detail::launch

#ifndef AMP_COMPILED
#include "amp/launch/compiled.ipp"
#endif
