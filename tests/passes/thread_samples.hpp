// What the tests of the steps that build a thread of the CPU form share.
#pragma once

#include <string>

#include "amp/lower/plan.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace testing {

namespace passes = amp::detail::passes;

inline constexpr passes::axes rows_and_columns{.rank = 2, .columns = 1, .rows = 0};

// Nothing that a thread stores counts as dead, so that the tests need not load it again.
inline std::string simplified_outline(ir::kernel thread) {
  thread = verified(thread);
  passes::simplify(thread, passes::scope::phase);
  return outline(thread);
}

inline std::string in_a_tile(const std::string& declarations, const std::string& rest) {
  return R"(
kernel tiled rank 1 tile 4
memory 0 global
parameter 0 bool
)" + declarations +
         R"(
%i: i32 = local_index[0]
%one: i32 = constant[1]
%flag: bool = parameter[0]
)" + rest;
}

inline std::string in_a_tile(const std::string& rest) { return in_a_tile("", rest); }

inline std::string marks_row(const std::string& tile = "") {
  return "kernel marks rank 2" + tile + R"(
memory 0 global
%row: i32 = global_index[0]
%column: i32 = global_index[1]
store[0] %column %row
)";
}

inline std::string barrier_in_a_loop() {
  return in_a_tile("variable 0 i32 carried", R"(
store[0] %i %one
assign[0] %one
loop[1]
  %k: i32 = read[0]
  %done: bool = less %k %one
  branch %done
    exit[1]
  barrier[1]
  store[0] %i %k
  %next: i32 = subtract %k %one
  assign[0] %next
store[0] %i %i
)");
}

}  // namespace testing
