// Runs a kernel whose type has been erased.
#pragma once

#include <cstddef>
#include <string>

#include "amp/launch/domain.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/config.hpp"
#include "amp/support/function_ref.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::codegen {
struct generated_kernel;
}

namespace amp::detail::launch {

// A null queue means the default one.
AMP_DETAIL_API void run(runtime::queue* queue, const domain& items, const trace::kernel_call& call);
AMP_DETAIL_API std::string source_of(runtime::queue* queue, const domain& items, const trace::kernel_call& call);
AMP_DETAIL_API bool is_vectorised(runtime::queue* queue, const domain& items, const trace::kernel_call& call);
AMP_DETAIL_API bool is_proved(const domain& items, const trace::kernel_call& call);

// The queue that takes a launch on `asked`: itself or, for what a direct device does not do, its twin.
AMP_DETAIL_API runtime::queue& queue_for(runtime::queue* asked);
AMP_DETAIL_API std::size_t largest_tile(runtime::queue* asked);           // Of that queue's device, in work-items.
AMP_DETAIL_API std::size_t vector_register_bytes(runtime::queue* asked);  // All of a core's, if that device is a CPU.

// Builds the specialisation that `work` is bound to, and gathers its arguments there. `report` serves a checked
// specialisation. The job has no program if the kernel has to go to the queue's twin.
struct workspace;
AMP_DETAIL_API runtime::job prepare(runtime::queue& queue, const domain& items, source_position where, workspace& work,
                                    const runtime::buffer_argument* report = nullptr, std::size_t group_shape = 0);

// Launches whatever `bind` puts in a binding. If only the host can run it, this calls `before_host` and gives false.
struct binding;
AMP_DETAIL_API bool run_bound(runtime::queue* queue, const domain& items, source_position where,
                              function_ref<void(binding&)> bind, function_ref<void(binding&)> before_host);

// What a launch would run.
struct inspection {
  const runtime::device_info& device;
  const trace::kernel_call& call;  // As it is traced for that device.
  binding& bound;
  const codegen::generated_kernel& generated;
};

AMP_DETAIL_API void inspect(runtime::queue* queue, const domain& items, const trace::kernel_call& call,
                            function_ref<void(const inspection&)> look);

// Runs on the host and then on the queue, from the same data. Describes the first element that differs, if one does.
AMP_DETAIL_API std::string compare(runtime::queue* queue, const domain& items, const trace::kernel_call& call,
                                   double tolerance);

}  // namespace amp::detail::launch

#ifndef AMP_COMPILED
#include "amp/launch/launch.ipp"
#endif
