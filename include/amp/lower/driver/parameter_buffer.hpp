// Moves the parameters into one more buffer, a slot of eight bytes each, for when they exceed a device's limit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// Drivers pad arguments differently, so each counts as the largest.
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
