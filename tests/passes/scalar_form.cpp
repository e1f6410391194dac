// The passes that only the scalar form runs: mapping indices to OpenCL's ids, and sharing variables.
#include <cstdint>
#include <string>
#include <vector>

#include "amp/lower/plan.hpp"
#include "amp/lower/scalar/share_variables.hpp"
#include "amp/lower/scalar/work_items.hpp"
#include "amp/simplify/simplify.hpp"
#include "amp/support/reciprocal.hpp"
#include "support/catch.hpp"
#include "support/ir_interpreter.hpp"
#include "support/pass_tester.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using testing::pass_tester;

TEST_CASE("map_tiles_to_groups reverses the dimensions") {
  const pass_tester mapping(passes::map_tiles_to_groups, "kernel tiled rank 3 tile 2 4 8\nformat 0 \"%d %d %d\"");
  mapping.turns(R"(
    %global: i32 = global_index[0]
    %tile: i32 = tile_index[1]
    block
      %local: i32 = local_index[2]
      print[0] %global %tile %local)",
                R"(
    %global_id: i64 = global_id[2]
    %global: i32 = convert %global_id
    %group_id: i64 = group_id[1]
    %tile: i32 = convert %group_id
    block
      %local_id: i64 = local_id[0]
      %local: i32 = convert %local_id
      print[0] %global %tile %local)");
  mapping.keeps("%one: i32 = constant[1]\nprint[0] %one %one %one");
}

// Checks the simplified code for a simple launch that prints its index.
void maps_items(int rank, int columns, const std::string& expected) {
  std::string shared = "kernel simple rank " + std::to_string(rank) + "\nformat 0 \"index\"\n";
  std::string input, print = "print[0]";
  for (int each = 0; each < rank; ++each) {
    const std::string d = std::to_string(each);
    shared += "%extent" + d + ": i32 = launch_argument[" + d + "]\n%id" + d + ": i64 = global_id[" + d + "]\n";
    input += "%index" + d + ": i32 = global_index[" + d + "]\n";
    print += " %index" + d;
  }
  const auto map = [&](ir::kernel& kernel) {
    passes::map_items_with_guard(kernel, passes::axes::along(columns, rank));
    passes::simplify(kernel);
  };
  pass_tester(map, shared).turns(input + print, expected);
}

TEST_CASE("map_items_with_guard skips the work-items beyond the extent") {
  maps_items(1, 0, R"(
    %column: i32 = convert %id0
    %inside: bool = less %column %extent0
    branch %inside
      print[0] %column)");
  maps_items(2, 1, R"(
    %column: i32 = convert %id0
    %in_row: bool = less %column %extent1
    %row: i32 = convert %id1
    %in_column: bool = less %row %extent0
    %inside: bool = bit_and %in_row %in_column
    branch %inside
      print[0] %row %column)");
}

TEST_CASE("map_items_with_guard guards OpenCL's third dimension too, whichever has the columns") {
  maps_items(3, 1, R"(
    %plane: i32 = convert %id2
    %column: i32 = convert %id0
    %in_row: bool = less %column %extent1
    %row: i32 = convert %id1
    %in_column: bool = less %row %extent2
    %in_plane: bool = bit_and %in_row %in_column
    %is_plane: bool = less %plane %extent0
    %inside: bool = bit_and %in_plane %is_plane
    branch %inside
      print[0] %plane %column %row)");
}

TEST_CASE("map_items_with_guard takes the third id apart, by reciprocals if it fits an int") {
  ir::kernel kernel = testing::kernel_of(R"(
    kernel simple rank 5
    format 0 "index"
    %a: i32 = global_index[0]
    %b: i32 = global_index[1]
    %c: i32 = global_index[2]
    print[0] %a %b %c)");
  passes::map_items_with_guard(kernel, passes::axes::along(4, 5));
  const auto multiplier = [](int divisor) {
    return static_cast<std::int32_t>(amp::detail::reciprocal(divisor).multiplier);
  };
  for (const std::uint64_t id : {0ULL, 12'345ULL, 0x7fffffffULL, 0x80000000ULL, 0x3'0000'0005ULL}) {
    ir::kernel at_id = kernel;
    ir::for_each_statement(at_id.body, [id](ir::statement& each) {
      if (each.op == ir::operation::global_id && each.immediate == 2)
        each = {.op = ir::operation::constant, .result = each.result, .immediate = id};
    });
    testing::ir_interpreter runner(at_id, {}, {});
    runner.run_lowered({{1, 1, 1}, {1, 1, 1}, {INT32_MAX, 641, 7, 1, 1, multiplier(7), multiplier(641)}});
    CHECK(runner.printed().at(0).values == std::vector<std::uint64_t>{id / 7 / 641, id / 7 % 641, id % 7});
  }
}

const pass_tester sharing(passes::share_variables, R"(
    memory 0 global
    parameter 0 i32
    %i: i32 = global_index[0]
    %n: i32 = parameter[0])");

// A loop that carries %k in variable 0 and %sum in variable 1. It has three exits, which each run a statement first.
struct loop_with_exits {
  std::string first, second, third;
  std::string read_after = "read[2]";
  std::string counter_kind = "carried";

  [[nodiscard]] std::string text() const {
    return "variable 0 i32 " + counter_kind + "\nvariable 1 i32 carried\nvariable 2 i32 result" + R"(
assign[0] %i
assign[1] %i
loop[1]
  %k: i32 = read[0]
  %sum: i32 = read[1]
  %next: i32 = add %k %sum
  %below: bool = less %k %i
  branch %below
    )" + first +
           R"(
    exit[1]
  %at: bool = equal %k %n
  branch %at
    )" + second +
           R"(
    exit[1]
  %above: bool = greater %next %n
  branch %above
    )" + third +
           R"(
    exit[1]
  assign[0] %next
  assign[1] %k
%r: i32 = )" +
           read_after + "\nstore[0] %i %r";
  }
};

const std::string copy_k = "assign[2] %k", copy_sum = "assign[2] %sum", copy_next = "assign[2] %next";

TEST_CASE("share_variables reads the loop's variable in place of a result that only copies it") {
  sharing.turns(loop_with_exits{copy_k, copy_k, copy_k}.text(),
                loop_with_exits{"", "", "", "read[0]", "scratch"}.text());
}

TEST_CASE("share_variables keeps a result that any exit assigns something else") {
  sharing.keeps(loop_with_exits{copy_next, copy_next, copy_next}.text());
  sharing.keeps(loop_with_exits{copy_next, copy_k, copy_k}.text());
  sharing.keeps(loop_with_exits{copy_k, copy_k, copy_next}.text());
  sharing.keeps(loop_with_exits{copy_k, copy_sum, copy_k}.text());
}

TEST_CASE("share_variables leaves scratch variables alone, since they may be assigned anywhere") {
  // The copy is from the turn before.
  sharing.keeps(R"(
    variable 0 i32 carried
    variable 1 i32 scratch
    assign[0] %i
    loop[1]
      %k: i32 = read[0]
      %done: bool = greater %k %n
      branch %done
        exit[1]
      assign[1] %k
      %next: i32 = add %k %k
      assign[0] %next
    %previous: i32 = read[1]
    store[0] %i %previous)");
  // The original changes after it is copied.
  sharing.keeps(R"(
    variable 0 i32 scratch
    variable 1 i32 result
    assign[0] %i
    %k: i32 = read[0]
    assign[1] %k
    assign[0] %n
    %r: i32 = read[1]
    store[0] %i %r)");
}

}  // namespace
