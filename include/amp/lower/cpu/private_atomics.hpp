// Gathers a thread's atomic updates in a table of its own, and applies them to the buffer once at the end. The threads
// of a histogram then do not fight over the cache lines of its bins.
//
//                                     for each k: table[k] = 0
//   atomic_add bins[i] x       ->     if (i < 4096) atomic_add table[i] x  else atomic_add bins[i] x
//                                     for each k: if (table[k] != 0) atomic_add bins[k] table[k]
//
// Updates are thus delayed and regrouped. `choose_private_tables` picks a memory only if no work-item can tell:
// - The kernel has no fence and uses the result of no atomic operation, on any memory. With either, one work-item could
//   tell another that its updates are done.
// - The memory is global, and every access to it is the same atomic operation on the same type.
// - That operation may be regrouped: it is add, min, max, and, or or xor, on integers.
//
// The size of the buffer is not known here. An entry that still holds the neutral value is never applied, so only
// elements that the kernel itself updates are touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "amp/ir/atomic_arithmetic.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

inline constexpr std::int64_t private_table_size = 4096;  // Elements beyond these are updated directly.

struct private_table {
  operation op = operation::atomic_add;
  scalar element = scalar::int32;
  std::uint64_t memory = 0;  // Of the table; `privatise_atomics` fills it in.
};

using private_tables = std::map<std::uint64_t, private_table>;  // By the global memory that each stands for.

// Call this before `vectorize`, whose own code uses the results of atomic operations.
inline private_tables choose_private_tables(const ir::kernel& kernel) {
  constexpr std::size_t most_tables = 8;
  const std::vector<bool> used = find_used(kernel);
  const auto may_synchronise = [&](const statement& each) {
    return each.op == operation::fence || (ir::is_atomic(each) && used[each.result]);
  };
  private_tables tables;
  if (ir::contains(kernel.body, may_synchronise)) return tables;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (!ir::is_atomic(each) || each.op >= operation::atomic_exchange || tables.size() == most_tables) return;
    const scalar element = kernel.values[each.result].element;
    if (ir::is_integer(element)) tables.try_emplace(each.immediate, private_table{each.op, element});
  });
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    const auto table = ir::accesses_memory(each) ? tables.find(each.immediate) : tables.end();
    if (table == tables.end()) return;
    const bool matches = each.op == table->second.op && kernel.values[each.result].element == table->second.element;
    if (!matches || kernel.memories[each.immediate].space != ir::address_space::global) tables.erase(table);
  });
  return tables;
}

// The kernel is one thread's work, already vectorised. `make_thread_atomics_plain` should follow.
inline void privatise_atomics(ir::kernel& kernel, private_tables tables) {
  if (tables.empty()) return;
  region work = std::exchange(kernel.body, {});
  builder build(kernel, kernel.body);
  const auto for_each_entry = [&](auto action) {
    build.count(build.int32(0), build.int32(private_table_size), 1, action);
  };
  for (auto& entry : tables) {
    private_table& table = entry.second;
    table.memory = build.add_memory({ir::address_space::thread, private_table_size * ir::size_of(table.element)});
    for_each_entry(
        [&](value index) { build.store(table.memory, index, neutral_operand(build, table.op, table.element)); });
  }
  rewrite(kernel, work, [&](builder& inner, const statement& each) {
    const auto table = ir::is_atomic(each) ? tables.find(each.immediate) : tables.end();
    if (table == tables.end()) return false;
    const auto update = [&](std::uint64_t memory) {
      inner.emit(each.op, {table->second.element}, each.operands, memory);
    };
    inner.branch(
        inner.with(operation::less, inner.convert(scalar::uint64, each.operands[0]), private_table_size),
        [&] { update(table->second.memory); }, [&] { update(each.immediate); });
    // The result must stay defined: a loop over the lanes may store it in a scratch memory, though nothing needs it.
    inner.append({.op = operation::constant, .result = each.result});
    return true;
  });
  // An early end of the work must not skip the applying of the tables.
  const ir::label end = kernel.add_label();
  ir::for_each_statement(work, [end](statement& each) {
    if (each.op == operation::exit && each.immediate == ir::kernel_label) each.immediate = end;
  });
  build.append({.op = operation::block, .immediate = end, .body = std::move(work)});
  for (const auto& entry : tables) {
    const private_table& table = entry.second;
    for_each_entry([&](value index) {
      const value gathered = build.load(table.memory, {table.element}, index);
      build.branch(build.binary(operation::not_equal, gathered, neutral_operand(build, table.op, table.element)), [&] {
        build.emit(table.op, {table.element}, {index, gathered}, entry.first);
      });
    });
  }
}

}  // namespace amp::detail::passes
