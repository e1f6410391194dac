// Makes the real driver's device look like a vendor's GPU, with its names, its extensions and its limits.
//
// AMP_TEST_VENDOR says which, for the whole process: `amd`, `nvidia` or `integrated`. Without it nothing changes.
#pragma once

#include <cstddef>
#include <string>

#include "amp/runtime/opencl/api.hpp"

namespace shim {

// What the vendor's driver would say to a launch.
cl_int vendor_verdict(cl_kernel kernel, cl_uint dimensions, const std::size_t* global, const std::size_t* local);

// A program's source, after the built-in functions that the vendor's compiler has and the real one lacks.
std::string with_vendor_builtins(const char* source);

// The source that `with_vendor_builtins` was last given.
std::string last_source();

// The bytes of the last buffer that was mapped.
const void* last_mapped();

}  // namespace shim
