// Moves a kernel's parameters into one more buffer, for when its arguments would exceed the device's limit.
//
//   float x = parameter 2   ->   float x = as_float((uint)parameters[2])
//
// What must hold:
// - The buffer is the kernel's last memory, and the launch fills it with eight bytes for each parameter, in order,
//   as `ir::to_bits` gives them.
// - A floating-point parameter is rebuilt from its bits, and not converted from the integer that holds them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// Whether the arguments may take more than `most_bytes`, and there are parameters to move. Drivers pad arguments
// differently, so each counts as eight bytes, the size of the largest.
inline bool exceeds_argument_limit(const ir::kernel& kernel, std::size_t launch_arguments, std::size_t most_bytes) {
  const auto buffers = std::count_if(kernel.memories.begin(), kernel.memories.end(), [](const ir::memory& each) {
    return each.space == ir::address_space::global || each.space == ir::address_space::constant;
  });
  const std::size_t arguments = static_cast<std::size_t>(buffers) + kernel.parameters.size() + launch_arguments;
  return !kernel.parameters.empty() && 8 * arguments > most_bytes;
}

inline void move_parameters_to_buffer(ir::kernel& kernel) {
  const std::uint64_t buffer = kernel.memories.size();
  kernel.memories.push_back({ir::address_space::global});
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (each.op != operation::parameter) return false;
    const scalar of = kernel.parameters[each.immediate];
    value bits = build.load(buffer, {scalar::uint64}, build.constant({scalar::int32}, each.immediate));
    if (ir::is_floating(of)) bits = build.reinterpret(of, build.convert(ir::integer_of(ir::size_of(of), false), bits));
    define_as(build, each, bits);
    return true;
  });
  kernel.parameters.clear();
}

}  // namespace amp::detail::passes
