// The library's non-template code, in one source file. Compile it once, and your own files with -DAMP_COMPILED:
//
//   g++ -std=c++20 -O2 -Iampcl/include -c ampcl/src/ampcl.cpp
//   g++ -std=c++20 -O2 -Iampcl/include -DAMP_COMPILED app.cpp ampcl.o -lOpenCL -pthread
//
// With CMake, link ampcl::compiled instead, which builds the same files in parallel.
#ifndef AMP_COMPILED
#define AMP_COMPILED
#endif

#include "amp/accelerator.ipp"
#include "amp/codegen/generate.ipp"
#include "amp/codegen/geometry.ipp"
#include "amp/host/host.ipp"
#include "amp/lang/debug/printf.ipp"
#include "amp/launch/compiled.ipp"
#include "amp/launch/explain.ipp"
#include "amp/launch/known_kernel.ipp"
#include "amp/launch/launch.ipp"
#include "amp/launch/split.ipp"
#include "amp/runtime/device.ipp"
#include "amp/runtime/launch.ipp"
#include "amp/runtime/memory/memory.ipp"
#include "amp/runtime/opencl/interop.ipp"
#include "amp/support/process/modules.ipp"
#include "amp/support/process/signals.ipp"
#include "amp/support/profile.ipp"
#include "amp/support/settings.ipp"
#include "amp/support/slow_notice.ipp"
#include "amp/trace/record/record.ipp"
#include "amp/trace/record/record_memory.ipp"
