// Moves tile memory and work-items' own memory into the private memory of the thread that runs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/atomic_arithmetic.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

// By memory: whether it is accessed in elements of different sizes.
inline std::vector<bool> find_mixed_sizes(const ir::kernel& kernel) {
  std::vector<std::size_t> sizes(kernel.memories.size());
  std::vector<bool> mixed(kernel.memories.size());
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (!ir::accesses_memory(each)) return;
    const std::size_t size = ir::size_of(ir::accessed_type(kernel, each).element);
    const std::size_t earlier = std::exchange(sizes[each.immediate], size);
    if (earlier != 0 && earlier != size) mixed[each.immediate] = true;
  });
  return mixed;
}

// `items` work-items are live at once, and `item_number(build)` says which of them this is. Their elements are
// interleaved, which makes accesses contiguous, except in the memories that `is_mixed` lists.
// Each memory gets a margin at both ends, so that a whole vector may be accessed around any one element.
template <class ItemNumber>
void move_to_thread_memory(ir::kernel& kernel, const std::vector<bool>& is_mixed, std::size_t items,
                           ItemNumber item_number) {
  constexpr std::size_t widest = 8;
  constexpr std::size_t margin = widest * most_lanes;
  const auto padded = [](const ir::memory& of) { return (of.bytes + widest - 1) / widest * widest; };
  const auto is_moved = [](const ir::memory& of) {
    return of.space == ir::address_space::tile || of.space == ir::address_space::item;
  };
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    if (each.op == operation::fence) return (each.immediate &= ir::global_fence) == 0;
    if (!ir::accesses_memory(each) || !is_moved(kernel.memories[each.immediate])) return false;
    const ir::memory& accessed = kernel.memories[each.immediate];
    const std::size_t size = ir::size_of(ir::accessed_type(kernel, each).element);
    value& index = each.operands[0];
    if (accessed.space == ir::address_space::item) {
      const value item = build.convert(build.type_of(index).element, item_number(build));
      index = each.immediate < is_mixed.size() && is_mixed[each.immediate]
                  ? build.add(build.with(operation::multiply, item, padded(accessed) / size), index)
                  : build.add(build.with(operation::multiply, index, items), item);
    }
    index = build.with(operation::add, index, margin / size);
    return false;
  });
  for (ir::memory& each : kernel.memories) {
    if (!is_moved(each)) continue;
    each = {ir::address_space::thread, padded(each) * (each.space == ir::address_space::item ? items : 1) + 2 * margin};
  }
}

// Nothing else can see a thread's memory. This must follow vectorisation, which puts the lanes' operations in a row.
inline void make_thread_atomics_plain(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (!ir::is_atomic(each) || kernel.memories[each.immediate].space != ir::address_space::thread) return false;
    const value old = build.load(each.immediate, build.type_of(each.result), each.operands[0]);
    build.store(each.immediate, each.operands[0], updated_by(build, each, old));
    define_as(build, each, old);
    return true;
  });
}

// A CPU has no constant memory to speak of, and vector accesses are written for global memory.
inline void make_tables_global(ir::kernel& kernel) {
  for (ir::memory& each : kernel.memories) {
    if (each.space == ir::address_space::constant) each.space = ir::address_space::global;
  }
}

}  // namespace amp::detail::passes
