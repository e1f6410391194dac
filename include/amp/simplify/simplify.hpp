// Repeats the three clean-up passes until they stop making the kernel smaller. The tracer and the other passes build
// naive code and leave it to this one, and each of the three uncovers work for the others:
//
//   if (c) r = a + 1; else r = a + 1;   ->   r = c ? a + 1 : a + 1;   ->   out[i] = a + 1;
//   out[i] = r;                              out[i] = r;
//
// It is safe where `number_values`, `remove_dead_code` and `tidy_control_flow` are. A caller that holds only one phase
// of a tiled kernel must say so, or the stores that later phases need are removed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/control_flow.hpp"
#include "amp/simplify/dead_code.hpp"
#include "amp/simplify/value_numbering.hpp"

namespace amp::detail::passes {

// A hash of a kernel's operations and their nesting, which new numbers for its values do not change.
inline std::uint64_t outline_of(const ir::kernel& kernel) {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  std::uint64_t hash = 0;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    for (const std::uint64_t part : {std::uint64_t{each.body.size()}, std::uint64_t{each.otherwise.size()},
                                     static_cast<std::uint64_t>(each.op), each.immediate})
      hash = hash * odd + part;
  });
  return hash;
}

inline void simplify(ir::kernel& kernel, scope covered = scope::whole_kernel) {
  const auto prune = [&] {
    number_values(kernel);
    remove_dead_code(kernel, covered);
    return outline_of(kernel);
  };
  std::size_t size = ir::count_statements(kernel.body);
  std::uint64_t outline = prune();
  // A round that removes nothing may still have rearranged the code for the next. So it takes two such rounds to stop,
  // or one that changes nothing.
  for (int idle_rounds = 0; idle_rounds < 2;) {
    tidy_control_flow(kernel);
    const std::size_t reached = ir::count_statements(kernel.body);
    idle_rounds = reached < size ? 0 : idle_rounds + 1;
    size = std::min(size, reached);
    if (const std::uint64_t before = std::exchange(outline, prune()); outline == before) return;
  }
}

}  // namespace amp::detail::passes
