// The library's switches. Each starts from an environment variable and can be changed by a function, from any thread.
//
// A variable with a value that makes no sense throws `runtime_exception` when the switch is first needed.
#pragma once

#include <string>

#include "amp/support/config.hpp"

namespace amp {

/// Whether kernels for CPU devices are vectorised across work-items (`AMP_VECTORIZE`, on by default). When off, a CPU
/// gets the scalar code that a GPU gets.
[[nodiscard]] AMP_DETAIL_API bool get_vectorize();
AMP_DETAIL_API void set_vectorize(bool enabled);

/// Whether kernels check their subscripts and assertions (`AMP_CHECK`, off by default).
[[nodiscard]] AMP_DETAIL_API bool get_check();
AMP_DETAIL_API void set_check(bool enabled);

/// Whether a device that shares the host's memory works on it in place (`AMP_ZERO_COPY`, on by default). When off, it
/// keeps copies as a discrete GPU does. Data that a device has already used stays as it is.
[[nodiscard]] AMP_DETAIL_API bool get_zero_copy();
AMP_DETAIL_API void set_zero_copy(bool enabled);

/// Whether generated source has `#line` directives (`AMP_SOURCE_LINES`, off by default), so that a driver's reports on
/// memory accesses and barriers, such as Oclgrind's, name lines of the C++ source. The code is then scalar.
[[nodiscard]] AMP_DETAIL_API bool get_source_lines();
AMP_DETAIL_API void set_source_lines(bool enabled);

/// Whether the first launches of a kernel without tiles each try another shape of work-group, and wait to time it
/// (`AMP_TUNE`, off by default). The quickest is used from then on, and kept in the cache. A vectorised kernel has no
/// work-groups to tune.
[[nodiscard]] AMP_DETAIL_API bool get_tune();
AMP_DETAIL_API void set_tune(bool enabled);

/// The folder that receives the OpenCL C of each program built (`AMP_DUMP`). Empty, the default, means none.
[[nodiscard]] AMP_DETAIL_API std::string get_dump_directory();
AMP_DETAIL_API void set_dump_directory(const std::string& path);

/// The folder that keeps built kernels between runs (`AMP_CACHE_DIR`). The default is `ampcl` in the platform's user
/// cache folder. Empty turns the cache off.
[[nodiscard]] AMP_DETAIL_API std::string get_cache_directory();
AMP_DETAIL_API void set_cache_directory(const std::string& path);

}  // namespace amp

namespace amp::detail {

// Whether each kernel's IR is verified and written to the standard error after every pass (`AMP_DUMP_IR`).
[[nodiscard]] AMP_DETAIL_API bool dumps_ir();

}  // namespace amp::detail

#ifndef AMP_COMPILED
#include "amp/support/settings.ipp"
#endif
