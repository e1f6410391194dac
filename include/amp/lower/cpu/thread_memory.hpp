// Moves tile memory and the private arrays of work-items into the memory of the thread that runs them. With 8
// work-items live at once, and elements of four bytes:
//
//   memory 0 tile 64                      memory 0 thread 320
//   memory 1 item 16                      memory 1 thread 384
//   store[0] i x                   ->     store[0] (i + 32) x
//   store[1] k x                          store[1] (k * 8 + item_number + 32) x
//
// The arrays of the work-items are interleaved, so lanes that use the same subscript access one contiguous vector.
// Each memory also gets a margin at both ends, here of 32 elements, so that the vectoriser may access a whole vector
// around any one element.
//
// What must hold:
// - One thread runs the whole tile. A fence on tile memory then has nothing to order, and is dropped. A fence on global
//   memory stays.
// - Work-items that are live at the same time have different numbers.
// - An array that is accessed in elements of different sizes is not interleaved, since the bytes of one work-item would
//   then depend on the size. Such arrays lie one after another, each padded to keep the widest element aligned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/atomic_arithmetic.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/plan.hpp"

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

// `items` work-items are live at once, and `item_number(build)` says which of them this is. If `kernel` is one phase,
// `is_mixed` must come from the whole kernel, so that all phases agree. Memories beyond its end are not mixed.
template <class ItemNumber>
void move_to_thread_memory(ir::kernel& kernel, const std::vector<bool>& is_mixed, std::size_t items,
                           ItemNumber item_number) {
  constexpr std::size_t widest = 8;  // In bytes, as is the margin.
  constexpr std::size_t margin = widest * most_lanes;
  const auto padded = [](const ir::memory& of) { return (of.bytes + widest - 1) / widest * widest; };
  const auto is_moved = [](const ir::memory& of) {
    return of.space == ir::address_space::tile || of.space == ir::address_space::item;
  };
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    if (each.op == operation::fence) {
      each.immediate &= ir::global_fence;
      return each.immediate == 0;
    }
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

// Turns an atomic operation on a thread's memory, which no other thread can see, into a load and a store.
//
//   old = atomic_add[m] i x     ->     old = load[m] i;  store[m] i (old + x)
//
// This must follow `vectorize`, which makes the lanes take turns at an atomic operation. As a load and a store, lanes
// that aim at one element would all load it before any stored, and updates would be lost.
inline void make_thread_atomics_plain(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (!ir::is_atomic(each) || kernel.memories[each.immediate].space != ir::address_space::thread) return false;
    const value old = build.load(each.immediate, build.type_of(each.result), each.operands[0]);
    build.store(each.immediate, each.operands[0], updated_by(build, each, old));
    define_as(build, each, old);
    return true;
  });
}

// Makes constant memory global. The two are equally fast on a CPU, and the code generator spells vector accesses only
// for global and private memory.
inline void make_tables_global(ir::kernel& kernel) {
  for (ir::memory& each : kernel.memories) {
    if (each.space == ir::address_space::constant) each.space = ir::address_space::global;
  }
}

}  // namespace amp::detail::passes
