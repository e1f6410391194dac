// Facts about a kernel that one walk over it finds.
#pragma once

#include <cstddef>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// By value: the statement that defines it.
inline std::vector<const statement*> definitions_in(const ir::kernel& kernel) {
  std::vector<const statement*> definitions(kernel.values.size());
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.result != no_value) definitions[each.result] = &each;
  });
  return definitions;
}

// By value: whether any statement uses it.
inline std::vector<bool> find_used(const ir::kernel& kernel) {
  std::vector<bool> used(kernel.values.size());
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    for (const value operand : each.operands) used[operand] = true;
  });
  return used;
}

// By memory: whether any statement may change it.
inline std::vector<bool> find_written(const ir::kernel& kernel) {
  std::vector<bool> written(kernel.memories.size());
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (ir::writes_memory(each)) written[each.immediate] = true;
  });
  return written;
}

// The bytes that one work-item, or one tile, uses in a space.
inline std::size_t bytes_used(const ir::kernel& kernel, ir::address_space space) {
  std::vector<bool> counted(kernel.memories.size());
  std::size_t bytes = 0;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (!ir::accesses_memory(each) || counted[each.immediate]) return;
    counted[each.immediate] = true;
    if (kernel.memories[each.immediate].space == space) bytes += kernel.memories[each.immediate].bytes;
  });
  return bytes;
}

}  // namespace amp::detail::passes
