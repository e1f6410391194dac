// The accelerators of this machine, their properties, and how to send a launch to one of them.
#include <amp/amp.hpp>

#include <iostream>
#include <string>

#include "support/example.hpp"

namespace {

const char* yes_or_no(bool answer) { return answer ? "yes" : "no"; }

std::string way_of(const amp::accelerator& device) {
  if (device.is_emulated) return "as plain C++, slowly";
  if (device.device_path == "direct") return "directly, built by clang";
  return "through a driver of OpenCL " + std::to_string(device.version >> 16) + '.' +
         std::to_string(device.version & 0xffff);
}

void describe(const amp::accelerator& device) {
  std::cout << device.description << (device == amp::accelerator() ? " (the default)" : "") << '\n'
            << "  Choose it with:    AMP_DEVICE=" << device.device_path << '\n';
  if (device.is_emulated) return;
  std::cout << "  Runs kernels:      " << way_of(device) << '\n'
            << "  Is a CPU:          " << yes_or_no(device.is_cpu) << '\n'
            << "  Memory of its own: " << device.dedicated_memory / 1024 << " MB\n"
            << "  Double precision:  " << yes_or_no(device.supports_double_precision) << '\n';
}

bool runs_a_kernel(const amp::accelerator& device) {
  const amp::array_view<int> answer(1);
  amp::parallel_for_each(device.default_view, answer.extent, [=](amp::index<1> idx) { answer[idx] = 42; });
  return answer[0] == 42;
}

}  // namespace

int main(int argc, char** argv) try {
  example::parse(argc, argv, "Lists the accelerators, the best first, and tries the default one.");

  for (const amp::accelerator& device : amp::accelerator::get_all()) describe(device);
  example::check(runs_a_kernel(amp::accelerator()),
                 "the default accelerator runs a kernel " + way_of(amp::accelerator()));
} catch (const std::exception& error) {
  return example::fail(error);
}
