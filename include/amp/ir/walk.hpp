// Traversals of a region, and questions about its control flow.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>

#include "amp/ir/kernel.hpp"
#include "amp/support/config.hpp"
#include "amp/support/function_ref.hpp"

namespace amp::detail::ir {

// Calls `action` on every statement in program order, on a construct before its contents.
AMP_DETAIL_NOINLINE inline void for_each_statement(const region& statements,
                                                   function_ref<void(const statement&)> action) {
  for (const statement& each : statements) {
    action(each);
    if (!each.body.empty()) for_each_statement(each.body, action);
    if (!each.otherwise.empty()) for_each_statement(each.otherwise, action);
  }
}

AMP_DETAIL_NOINLINE inline void for_each_statement(region& statements, function_ref<void(statement&)> action) {
  for (statement& each : statements) {
    action(each);
    if (!each.body.empty()) for_each_statement(each.body, action);
    if (!each.otherwise.empty()) for_each_statement(each.otherwise, action);
  }
}

AMP_DETAIL_NOINLINE inline bool contains(const region& statements, function_ref<bool(const statement&)> test) {
  return std::any_of(statements.begin(), statements.end(), [&](const statement& each) {
    return test(each) || contains(each.body, test) || contains(each.otherwise, test);
  });
}

inline bool contains_operation(const region& statements, operation op) {
  return contains(statements, [op](const statement& each) { return each.op == op; });
}

inline std::size_t count_statements(const region& statements) {
  std::size_t count = 0;
  for_each_statement(statements, [&](const statement&) { ++count; });
  return count;
}

inline bool is_construct(const statement& each) { return family_of(each.op) == family::construct; }
inline bool is_atomic(const statement& each) { return family_of(each.op) == family::atomic; }
inline bool writes_memory(const statement& each) { return each.op == operation::store || is_atomic(each); }
inline bool accesses_memory(const statement& each) { return accesses_memory(each.op); }

// The type of what a load, store or atomic operation moves.
inline type accessed_type(const kernel& owner, const statement& access) {
  return owner.values[access.op == operation::load ? access.result : access.operands[1]];
}

// Whether a load may take a vector of indices: it gives 16 elements of up to four bytes, from a table that four of
// AVX-512's registers would hold.
inline bool can_look_up(const memory& table, type result) {
  return table.bytes > 0 && table.bytes <= 256 && result.lanes == 16 && size_of(result.element) <= 4;
}

// Whether a load may take a vector of indices and a mask: it gives 16 words of global memory.
inline bool can_gather(const memory& from, type result) {
  return from.space == address_space::global && result.lanes == 16 && size_of(result.element) == 4;
}

// Of either kind.
inline bool is_look_up(const kernel& owner, const statement& access) {
  return owner.values[access.operands[0]].lanes > 1;
}

inline bool is_exit_target(const statement& construct) {
  const auto exits = [&](const statement& each) {
    return each.op == operation::exit && each.immediate == construct.immediate;
  };
  return contains(construct.body, exits) || contains(construct.otherwise, exits);
}

// Whether a statement is, or holds, an exit from some construct around it.
inline bool has_outward_exit(const statement& outer) {
  std::set<std::uint64_t> within;  // A construct is visited before its contents.
  const auto leaves = [&](const statement& each) {
    if (is_construct(each)) within.insert(each.immediate);
    return each.op == operation::exit && !within.contains(each.immediate);
  };
  return leaves(outer) || contains(outer.body, leaves) || contains(outer.otherwise, leaves);
}

inline bool falls_through(const region& statements);

// Whether control may go on to the next statement.
inline bool falls_through(const statement& each) {
  if (!is_construct(each)) return each.op != operation::exit;
  if (each.op == operation::branch && falls_through(each.otherwise)) return true;
  return (each.op != operation::loop && falls_through(each.body)) || is_exit_target(each);
}

inline bool falls_through(const region& statements) { return statements.empty() || falls_through(statements.back()); }

}  // namespace amp::detail::ir
