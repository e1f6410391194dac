// Lends data to CLBlast, calls it, and turns its failures into exceptions.
//
// Its C interface is used because the other one's namespace would make `clblast::` ambiguous under
// `using namespace amp`.
#pragma once

#include "amp/interop.hpp"  // First, since it chooses the version of OpenCL's headers.

// clang-format off
#include <clblast_c.h>
// clang-format on

#include <cstddef>
#include <limits>
#include <string>
#include <tuple>

#include "amp/blas/operands.hpp"
#include "amp/runtime/opencl/quirks.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/process/signals.hpp"

namespace amp::detail::clblast {

using namespace linalg;

// A vector or matrix for the length of one call.
template <int N>
class lent {
 public:
  template <class T>
  lent(const accelerator_view& device_view, const array_view<T, N>& data) : loan_(device_view, data) {
    std::size_t last = loan_.offset();
    for (int d = 0; d < N; ++d) last += static_cast<std::size_t>(data.extent[d] - 1) * loan_.stride(d);
    if (last >= std::numeric_limits<int>::max())
      throw unsupported_feature("CLBlast counts elements in 32 bits, and the extent " + shape_text(data.extent) +
                                " ends at element " + std::to_string(last) + " of its buffer. Use <amp/linalg.hpp>.");
  }

  // The buffer, the offset, and the step or the leading dimension.
  [[nodiscard]] auto arguments() const { return std::tuple(loan_.buffer(), loan_.offset(), loan_.stride(0)); }

 private:
  opencl::loan<N> loan_;
};

// CLBlast touches only lent data, so a view of the direct accelerator need not give way to its twin as in `get_queue`.
inline cl_command_queue native_queue_of(const accelerator_view& device_view) {
  return runtime::opencl::share(shared_queue_of(device_view)).queue;
}

inline void check(CLBlastStatusCode status, const char* routine) {
  if (status == CLBlastSuccess) return;
  const std::string message = std::string("CLBlast's ") + routine + " failed with status " + std::to_string(status);
  if (status == CLBlastNoDoublePrecision) throw unsupported_feature(message + ": the device lacks double.", status);
  if (status == CLBlastTempBufferAllocFailure || status == CLBlastOpenCLOutOfHostMemory)
    throw out_of_memory(message + ": it ran out of memory.", status);
  throw runtime_exception(message + ", which clblast_c.h names.", status);
}

// Queues the zeroing of a vector's first `count` elements, as a step of `routine`.
template <class T>
void clear(const accelerator_view& device_view, const char* routine, const lent<1>& vector, int count) {
  const auto [buffer, offset, step] = vector.arguments();
  const T zero = 0;
  const cl_int status = clEnqueueFillBuffer(native_queue_of(device_view), buffer, &zero, sizeof(T), offset * sizeof(T),
                                            static_cast<std::size_t>(count) * sizeof(T), 0, nullptr, nullptr);
  check(static_cast<CLBlastStatusCode>(status), routine);
}

// Calls the routine for T with the contents of the tuples in `arguments`, on the queue of `device_view`.
template <real T>
void call_for(const accelerator_view& device_view, const char* name, auto* for_float, auto* for_double,
              const auto&... arguments) {
  cl_command_queue queue = native_queue_of(device_view);
  const auto routine = std::get < std::same_as<T, float> ? 0 : 1 > (std::tuple(for_float, for_double));
  const kept_signal_handlers if_it_builds(runtime::opencl::handlers_of_drivers);
  const default_floating_point arithmetic;
  check(std::apply(routine, std::tuple_cat(arguments..., std::tuple(&queue, nullptr))), name);
  device_view.flush();
}

}  // namespace amp::detail::clblast
