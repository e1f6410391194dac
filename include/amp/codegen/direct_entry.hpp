// The function by which the direct back end calls a kernel, and the facts that it needs beside it. They stand in for
// the `kernel` function where AMP_DIRECT is defined, so the same text suits a driver too.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "amp/ir/kernel.hpp"

namespace amp::detail::codegen {

// A generous bound: the kernel's arrays, a slot for every value in case all are spilled, and room for the C library.
inline std::size_t stack_bytes_of(const ir::kernel& kernel) {
  std::size_t bytes = std::size_t{64} << 10U;
  for (const ir::type of : kernel.values) bytes += of.lanes * ir::size_of(of.element);
  for (const ir::memory& each : kernel.memories) {
    if (each.space != ir::address_space::global && each.space != ir::address_space::constant) bytes += each.bytes + 64;
  }
  return bytes;
}

// `parameters` are the declarations of those of the function `work`, without the three ids and `is_alone` that end
// them.
inline std::string direct_entry(const ir::kernel& kernel, const std::vector<std::string>& parameters) {
  std::string text = "constant ulong ampcl_parameter_count = " + std::to_string(parameters.size()) +
                     ", ampcl_stack_bytes = " + std::to_string(stack_bytes_of(kernel)) + ";\n" +
                     "void ampcl_run(const ulong* words, size_t id0, size_t id1, size_t id2, bool is_alone) {\n  work(";
  for (std::size_t each = 0; each < parameters.size(); ++each) {
    const std::string type = parameters[each].substr(0, parameters[each].rfind(' '));
    text += "*(" + type + " const*)(words + " + std::to_string(each) + "),\n       ";
  }
  return text + "id0, id1, id2, is_alone);\n}\n";
}

}  // namespace amp::detail::codegen
