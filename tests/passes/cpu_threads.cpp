// The steps that build a thread of the CPU form: jamming rows, the sweep, phases, and the threads for chunks and tiles.
#include <cstddef>
#include <string>
#include <vector>

#include "amp/lower/cpu/jam.hpp"
#include "amp/lower/cpu/phases.hpp"
#include "amp/lower/cpu/sweep.hpp"
#include "amp/lower/cpu/threads.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

constexpr passes::axes one_row{.rank = 1, .columns = 0, .rows = -1};
constexpr passes::axes rows_and_columns{.rank = 2, .columns = 1, .rows = 0};

// Nothing that a thread stores counts as dead, so that the tests need not load it again.
std::string simplified_outline(ir::kernel thread) {
  thread = verified(thread);
  passes::simplify(thread, passes::scope::phase);
  return outline(thread);
}

// Every row loads the same elements in a loop, as in a matrix product. `rest` follows the loop.
std::string row_sums(const std::string& rest, const std::string& loaded_index = "%column") {
  return R"(
kernel sums rank 2
memory 0 global
memory 1 global
format 0 "here"
variable 0 i32 carried
variable 1 i32 carried
%row: i32 = global_index[0]
%column: i32 = global_index[1]
%zero: i32 = constant[0]
assign[0] %column
assign[1] %zero
loop[1]
  %k: i32 = read[0]
  %sum: i32 = read[1]
  %next: i32 = load[0] )" +
         loaded_index + R"(
  %done: bool = less %k %zero
  branch %done
    store[1] %row %sum
    exit[1]
  %term: i32 = multiply %next %row
  %new_sum: i32 = add %sum %term
  assign[0] %next
  assign[1] %new_sum
)" + rest;
}

bool can_jam(const std::string& text) { return passes::rows_share_loads(kernel_of(text), rows_and_columns); }

TEST_CASE("jam_rows repeats only the statements and variables that depend on the row") {
  CHECK(can_jam(row_sums("")));
  CHECK(outline(passes::jam_rows(kernel_of(row_sums("")), 0)) == unindented(R"(
    assign[0] global_index[1]
    assign[1] 0
    assign[2] 0
    assign[3] 0
    assign[4] 0
    loop[1]
      %0: i32 = read[0]
      %1: i32 = read[1]
      %2: i32 = read[2]
      %3: i32 = read[3]
      %4: i32 = read[4]
      %5: i32 = load[0] global_index[1]
      branch %0 < 0
        store[1] global_index[0], %1
        store[1] global_index[0] + 1, %2
        store[1] global_index[0] + 2, %3
        store[1] global_index[0] + 3, %4
        exit[1]
      assign[0] %5
      assign[1] %1 + (%5 * global_index[0])
      assign[2] %2 + (%5 * (global_index[0] + 1))
      assign[3] %3 + (%5 * (global_index[0] + 2))
      assign[4] %4 + (%5 * (global_index[0] + 3))
  )"));
}

TEST_CASE("rows are not jammed where they could not share one copy of the code") {
  CHECK(can_jam(row_sums("%first: bool = equal %column %zero\nbranch %first\n  exit[0]")));
  CHECK(!can_jam(row_sums("%first: bool = equal %row %zero\nbranch %first\n  exit[0]")));
  CHECK(!can_jam(row_sums("print[0]")));
  CHECK(!can_jam(row_sums("%old: i32 = atomic_add[1] %zero %zero")));
  CHECK(!can_jam(row_sums("%lane: i32 = lane_index")));
}

TEST_CASE("rows are not jammed where that would gain little") {
  CHECK(!can_jam(row_sums("", "%zero")));
  CHECK(!can_jam(row_sums(repeated("store[1] %row %row\n", 400))));
  CHECK(!passes::rows_share_loads(kernel_of(row_sums("")), {.rank = 2, .columns = 1, .rows = -1}));

  const auto loads = [](int count, const std::string& index) {
    std::string text = "%both: i32 = add %row %column\n";
    for (int load = 0; load < count; ++load) text += "%x" + std::to_string(load) + ": i32 = load[0] " + index + '\n';
    return row_sums(text, "%zero");
  };
  CHECK(can_jam(loads(4, "%column")));
  CHECK(!can_jam(loads(3, "%column")));
  CHECK(!can_jam(loads(4, "%both")));
}

struct sweep_options {
  int lanes = 4;
  bool has_whole_groups = false;
  int rows_at_once = 1;
  bool has_busy_columns = false;
};

// The rectangle starts at zero. Its columns end at parameter 0, its rows at parameter 1, and the busy columns at
// parameter 2.
std::string swept(const std::string& text, const sweep_options& options) {
  const ir::kernel body = kernel_of(text);
  ir::kernel thread = passes::empty_like(body);
  thread.parameters.assign(3, ir::scalar::int64);
  passes::builder build(thread, thread.body);
  const auto parameter = [&](unsigned which) {
    return build.emit(ir::operation::parameter, {ir::scalar::int64}, {}, which);
  };
  passes::rectangle area{.layout = body.rank == 1 ? one_row : rows_and_columns,
                         .index = std::vector(static_cast<std::size_t>(body.rank), ir::no_value),
                         .first_column = build.int64(0),
                         .end_column = parameter(0),
                         .first_row = build.int64(0),
                         .end_row = parameter(1),
                         .has_whole_groups = options.has_whole_groups,
                         .rows_at_once = options.rows_at_once};
  if (options.has_busy_columns) area.busy_columns = [&](const std::vector<ir::value>&) { return parameter(2); };
  passes::pass_observer nobody;
  passes::sweep(build, body, area, options.lanes, nobody);
  return simplified_outline(thread);
}

std::string marks_column(const std::string& rest = "") {
  return R"(
memory 0 global
format 0 "here"
%column: i32 = global_index[0]
%one: i32 = constant[1]
store[0] %column %one
)" + rest;
}

std::string marks_row(const std::string& tile = "") {
  return "kernel marks rank 2" + tile + R"(
memory 0 global
%row: i32 = global_index[0]
%column: i32 = global_index[1]
store[0] %column %row
)";
}

TEST_CASE("a sweep runs full groups with no test of the lane, and the tail of a row with one") {
  CHECK(swept(marks_column(), {}) == unindented(R"(
    assign[0] 0
    loop[1]
      %0: i64 = read[0]
      branch %0 >= parameter[0]
        exit[1]
      branch (%0 + 4) <= parameter[0]
        store[0] i32(%0) + lane_index, 1
      otherwise
        branch lane_index < i32(parameter[0] - %0)
          store[0] i32(%0) + lane_index, 1
      assign[0] %0 + 4
  )"));
}

TEST_CASE("a sweep needs no test for whole groups, or for a single lane") {
  CHECK(swept(marks_column(), {.has_whole_groups = true}) == unindented(R"(
    assign[0] 0
    loop[1]
      %0: i64 = read[0]
      branch %0 >= parameter[0]
        exit[1]
      store[0] i32(%0) + lane_index, 1
      assign[0] %0 + 4
  )"));
  CHECK(swept(marks_column(), {.lanes = 1}) == unindented(R"(
    assign[0] 0
    loop[1]
      %0: i64 = read[0]
      branch %0 >= parameter[0]
        exit[1]
      store[0] i32(%0), 1
      assign[0] %0 + 1
  )"));
}

TEST_CASE("a sweep ends only the work-item that exits") {
  const std::string result =
      swept(marks_column("%x: bool = load[0] %one\nbranch %x\n  exit[0]\nstore[0] %one %one"), {.lanes = 1});
  CHECK(occurrences(result, "store") == 2);
  CHECK(occurrences(result, "exit") == 1);  // That of the loop over the columns.
}

TEST_CASE("a sweep makes only the general copy of a large body") {
  const std::string result = swept(marks_column(repeated("print[0]\n", 600)), {});
  CHECK(occurrences(result, "store") == 1);
  CHECK(occurrences(result, "branch lane_index < i32(parameter[0] - %0)") == 1);
}

TEST_CASE("a sweep runs the general copy for a group that is not in the interior") {
  const std::string body = marks_column("%nine: i32 = constant[9]\n%at: i32 = minimum %column %nine\nstore[0] %at %at");
  CHECK(occurrences(swept(body, {.has_whole_groups = true}), "store") == 4);
  CHECK_THAT(swept(body, {}), mentions("%0 + 3"));  // The test covers the last lane.
  // It is not enough that the group is full.
  CHECK(occurrences(swept(body, {}), "branch (%0 + 4) <= parameter[0]\n") == 0);
}

TEST_CASE("a sweep unrolls a window only in a body with no check") {
  const std::string window = "variable 0 i32 carried" + marks_column(R"(
%four: i32 = constant[4]
assign[0] %one
loop[1]
  %k: i32 = read[0]
  %done: bool = greater_equal %k %four
  branch %done
    exit[1]
  %near: i32 = add %column %k
  %at: i32 = maximum %near %four
  print[0] %at
  %next: i32 = add %k %one
  assign[0] %next
)");
  const std::string check = "%wide: i64 = constant[0]\n%r: i32 = report_fault[0] %one %one %wide %wide %column";
  CHECK(occurrences(swept(window, {}), "print") == 3 + 1);
  CHECK(occurrences(swept(window + check, {}), "print") == 1 + 1);
}

TEST_CASE("a sweep runs jammed rows only where all four exist") {
  CHECK(swept(marks_row(), {.has_whole_groups = true, .rows_at_once = 4}) == unindented(R"(
    assign[0] 0
    loop[1]
      %0: i64 = read[0]
      branch %0 >= parameter[1]
        exit[1]
      assign[1] 0
      loop[2]
        %1: i64 = read[1]
        branch %1 >= parameter[0]
          exit[2]
        branch (%0 + 4) <= parameter[1]
          store[0] i32(%1) + lane_index, i32(%0)
          store[0] i32(%1) + lane_index, i32(%0) + 1
          store[0] i32(%1) + lane_index, i32(%0) + 2
          store[0] i32(%1) + lane_index, i32(%0) + 3
        otherwise
          assign[2] %0
          loop[3]
            %2: i64 = read[2]
            branch %2 >= minimum(%0 + 4, parameter[1])
              exit[3]
            store[0] i32(%1) + lane_index, i32(%2)
            assign[2] %2 + 1
        assign[1] %1 + 4
      assign[0] %0 + 4
  )"));
  CHECK(occurrences(swept(marks_row(" tile 8 4"), {.has_whole_groups = true, .rows_at_once = 4}), "store") == 4);
  CHECK(occurrences(swept(marks_row(" tile 6 4"), {.has_whole_groups = true, .rows_at_once = 4}), "store") == 5);
}

TEST_CASE("a sweep stops at the busy columns, and runs a few of them one at a time") {
  CHECK(swept(marks_column(), {.has_whole_groups = true, .has_busy_columns = true}) == unindented(R"(
    branch parameter[2] <= 4
      assign[0] 0
      loop[1]
        %0: i64 = read[0]
        branch %0 >= parameter[2]
          exit[1]
        store[0] i32(%0), 1
        assign[0] %0 + 1
    otherwise
      assign[1] 0
      loop[2]
        %1: i64 = read[1]
        branch %1 >= parameter[2]
          exit[2]
        store[0] i32(%1) + lane_index, 1
        assign[1] %1 + 4
  )"));
}

TEST_CASE("a sweep does not run columns one at a time if the vectoriser would repeat them") {
  for (const char* statement : {"print[0]", "%old: i32 = atomic_add[0] %one %one", "%lane: i32 = lane_index"}) {
    const std::string result = swept(marks_column(statement), {.has_whole_groups = true, .has_busy_columns = true});
    CHECK(occurrences(result, "loop") == 1);
    CHECK(occurrences(result, ">= parameter[2]") == 1);
  }
}

TEST_CASE("a sweep does not stop jammed rows at the busy columns of the first") {
  CHECK(occurrences(swept(marks_row(), {.has_busy_columns = true}), "parameter[2]") > 0);
  CHECK(occurrences(swept(marks_row(), {.rows_at_once = 4, .has_busy_columns = true}), "parameter[2]") == 0);
}

// For each phase, a heading that says what may follow it, and then its outline.
std::string outline_of_phases(const passes::phased_kernel& split) {
  std::string text;
  for (std::size_t which = 0; which < split.phases.size(); ++which) {
    text += "; phase " + std::to_string(which) + ", then";
    for (const std::size_t next : split.phases[which].successors) text += ' ' + std::to_string(next);
    text += split.phases[which].may_finish ? " end\n" : "\n";
    text += outline(split.phases[which].body);
  }
  return text;
}

std::string in_a_tile(const std::string& declarations, const std::string& rest) {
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

std::string in_a_tile(const std::string& rest) { return in_a_tile("", rest); }

passes::phased_kernel split(const std::string& text) { return passes::split_at_barriers(kernel_of(text)); }

TEST_CASE("split_at_barriers recomputes an index, and keeps what was loaded") {
  const passes::phased_kernel result = split(in_a_tile(R"(
%next: i32 = add %i %one
%own: f32 = load[0] %next
%shared: f64 = load[0] %one
barrier[1]
store[0] %next %own
store[0] %i %shared
)"));
  for (const passes::phase& each : result.phases)
    CHECK(memories_of(each.body) == "global, item 4, thread 4, thread 8, thread 8");
  CHECK(result.next_phase == 2);
  REQUIRE(result.tile_values.size() == 1);
  CHECK(result.tile_values[0].current == 3);
  CHECK(result.tile_values[0].next == 4);
  CHECK(outline_of_phases(result) == unindented(R"(
    ; phase 0, then 1
    block[1]
      %0: f32 = load[0] local_index[0] + 1
      store[1] 0, %0
      %1: f64 = load[0] 1
      store[4] 0, %1
      store[2] 0, 1
      exit[1]
    ; phase 1, then end
    block
      %0: f32 = load[1] 0
      store[0] local_index[0] + 1, %0
      %1: f64 = load[3] 0
      store[0] local_index[0], %1
  )"));
}

// Whether %x, which `statements` define, needs a memory for each work-item to cross a barrier.
bool is_kept_for_each_item(const std::string& statements) {
  const passes::phased_kernel result = split(in_a_tile(statements + "\nbarrier[1]\nstore[0] %i %x"));
  return outline(result.phases[1].body).find("load[1] 0\n  store[0] local_index[0], %0") != std::string::npos &&
         result.phases[1].body.memories[1].space == ir::address_space::item;
}

TEST_CASE("split_at_barriers recomputes only a little pure integer arithmetic") {
  CHECK(!is_kept_for_each_item("%x: i32 = divide %i %one"));
  CHECK(!is_kept_for_each_item("%n: i32 = load[0] %one\n%x: i32 = add %i %n"));
  CHECK(is_kept_for_each_item("%x: i32 = load[0] %i"));
  CHECK(is_kept_for_each_item("%x: i32 = atomic_add[0] %one %one"));
  CHECK(is_kept_for_each_item("%n: i32 = load[0] %i\n%x: i32 = add %i %n"));
  CHECK(is_kept_for_each_item("%x: i32 = divide %one %i"));
  CHECK(is_kept_for_each_item("%x: f32 = convert %i"));
  CHECK(is_kept_for_each_item("%a: i32 = add %i %i\n%b: i32 = add %a %a\n%c: i32 = add %b %b\n%x: i32 = add %c %c"));
}

std::string barrier_in_a_loop() {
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

TEST_CASE("split_at_barriers follows the rest of a loop's body with its next turn") {
  CHECK(outline_of_phases(split(barrier_in_a_loop())) == unindented(R"(
    ; phase 0, then 1 end
    block[1]
      store[0] local_index[0], 1
      assign[0] 1
      loop[2]
        %0: i32 = read[0]
        store[3] 0, %0
        branch %0 < 1
          exit[2]
        store[1] 0, 1
        exit[1]
      store[0] local_index[0], local_index[0]
    ; phase 1, then 1 end
    block[1]
      block[2]
        %0: i32 = load[2] 0
        store[0] local_index[0], %0
        %1: i32 = load[2] 0
        assign[0] %1 - 1
        loop
          %2: i32 = read[0]
          store[3] 0, %2
          branch %2 < 1
            exit[2]
          store[1] 0, 1
          exit[1]
      store[0] local_index[0], local_index[0]
  )"));
}

TEST_CASE("split_at_barriers gives the second copy of a loop's body its own variables") {
  const passes::phased_kernel result = split(in_a_tile("variable 0 i32 result", R"(
loop[1]
  branch %flag
    barrier[1]
    assign[0] %i
  otherwise
    assign[0] %one
  %x: i32 = read[0]
  %done: bool = load[0] %one
  store[0] %i %x
  branch %done
    exit[1]
)"));
  const std::string second = outline(result.phases[1].body);
  CHECK(occurrences(second, "read[0]") == 1);
  CHECK(occurrences(second, "read[1]") == 1);
}

TEST_CASE("split_at_barriers copies nothing that a phase cannot reach") {
  CHECK(outline_of_phases(split(in_a_tile(R"(
branch %flag
  barrier[1]
  store[0] %i %one
  exit[0]
barrier[1]
store[0] %i %i
)"))) == unindented(R"(
    ; phase 0, then 1 2
    block[1]
      branch parameter[0]
        store[1] 0, 1
        exit[1]
      store[1] 0, 2
      exit[1]
    ; phase 1, then end
    block[1]
      block
        store[0] local_index[0], 1
        exit[1]
    ; phase 2, then end
    block
      store[0] local_index[0], local_index[0]
  )"));
}

TEST_CASE("split_at_barriers adds no next turn where the loop ends after the barrier") {
  const passes::phased_kernel result = split(in_a_tile("loop[1]\n  branch %flag\n    barrier[1]\n    exit[1]"));
  CHECK(result.phases[1].successors.empty());
  CHECK(occurrences(outline(result.phases[1].body), "loop") == 0);
}

TEST_CASE("run_in_chunks stops the last chunk at the extent") {
  passes::pass_observer nobody;
  const ir::kernel thread = passes::run_in_chunks(kernel_of(marks_row()), rows_and_columns, 1, 1, nobody);
  const std::string result = simplified_outline(thread);
  const auto check_loop = [&](const std::string& id, const std::string& chunk, const std::string& extent) {
    const std::string first = id + " * i64(" + chunk + ')';
    CHECK_THAT(result, mentions("] " + first + '\n'));
    CHECK_THAT(result, mentions(">= minimum((" + first + ") + i64(" + chunk + "), i64(" + extent + "))\n"));
  };
  check_loop("global_id[1]", "launch_argument[3]", "launch_argument[0]");
  check_loop("global_id[0]", "launch_argument[2]", "launch_argument[1]");
  CHECK_THAT(result, mentions("store[0] i32(%1), i32(%0)\n"));
}

TEST_CASE("express_indices_by_tile replaces global_index alone") {
  CHECK(outline_after(passes::express_indices_by_tile, R"(
    kernel tiled rank 2 tile 4 16
    memory 0 global
    %row: i32 = global_index[0]
    %column: i32 = global_index[1]
    %local: i32 = local_index[1]
    store[0] %row %column
    store[0] %local %local
  )") == unindented(R"(
    store[0] (tile_index[0] * 4) + local_index[0], (tile_index[1] * 16) + local_index[1]
    store[0] local_index[1], local_index[1]
  )"));
}

ir::kernel tile_thread(int lanes, const std::string& text) {
  const ir::kernel kernel = kernel_of(text);
  passes::pass_observer nobody;
  return passes::tile_runner(kernel, passes::axes::along(kernel.rank - 1, kernel.rank), lanes, nobody).run();
}

// How many times the thread tests which phase is next, besides the test for the end.
int tests_of_the_next_phase(const std::string& statements) {
  return occurrences(outline(tile_thread(1, in_a_tile(statements))), " == ") - 1;
}

TEST_CASE("a tile's thread runs each phase for the whole tile, and then moves the kept values on") {
  CHECK(simplified_outline(tile_thread(1, barrier_in_a_loop())) == unindented(R"(
    store[1] 0, 0
    assign[0] 0
    loop[1]
      %0: i64 = read[0]
      branch %0 >= 4
        exit[1]
      store[0] i32(%0), 1
      store[3] 0, 1
      store[1] 0, 1
      assign[0] %0 + 1
    %1: i32 = load[3] 0
    store[2] 0, %1
    loop[2]
      %2: i32 = load[1] 0
      branch %2 == 0
        exit[2]
      branch %2 == 1
        store[1] 0, 0
        assign[1] 0
        loop[3]
          %3: i64 = read[1]
          branch %3 >= 4
            exit[3]
          %4: i32 = load[2] 0
          store[0] i32(%3), %4
          store[3] 0, %4 - 1
          branch (%4 - 1) >= 1
            store[1] 0, 1
          otherwise
            store[0] i32(%3), i32(%3)
          assign[1] %3 + 1
        %5: i32 = load[3] 0
        store[2] 0, %5
  )"));
}

TEST_CASE("a tile's thread tests for the next phase unless it is certain") {
  CHECK(tests_of_the_next_phase("barrier[1]\nbarrier[1]") == 0);
  // The first phase may end the tile.
  CHECK(tests_of_the_next_phase("branch %flag\n  barrier[1]") == 1);
  CHECK(tests_of_the_next_phase("branch %flag\n  exit[0]\nbarrier[1]") == 1);
  // The first phase has two successors, and the second does not lead to the third.
  CHECK(tests_of_the_next_phase("branch %flag\n  barrier[1]\notherwise\n  barrier[1]") == 2);
  CHECK(tests_of_the_next_phase("branch %flag\n  barrier[1]\notherwise\n  barrier[1]\nbarrier[1]") == 3);
  // The second phase also follows itself.
  CHECK(tests_of_the_next_phase("loop[1]\n  barrier[1]\n  branch %flag\n    exit[1]") == 1);
}

TEST_CASE("a tile's thread has private arrays for every work-item only if there is a barrier") {
  const std::string start = R"(
kernel tiled rank 2 tile 2 8
memory 0 item 8
%column: i32 = local_index[1]
%zero: i32 = constant[0]
store[0] %zero %column
)";
  const ir::kernel one_phase = tile_thread(4, start);
  CHECK(memories_of(one_phase) == "thread 288, thread 4");
  CHECK_THAT(simplified_outline(one_phase), mentions("store[0] lane_index + 32,"));

  const ir::kernel two_phases = tile_thread(4, start + "barrier[1]");
  CHECK(memories_of(two_phases) == "thread 384, thread 4");
  CHECK_THAT(simplified_outline(two_phases), mentions("store[0] ((i32(%0) * 8) + (i32(%1) + lane_index)) + 32,"));
}

TEST_CASE("a tile's thread numbers its work-items through all three dimensions") {
  const ir::kernel thread = tile_thread(1, R"(
    kernel tiled rank 3 tile 2 3 5
    memory 0 item 4
    %zero: i32 = constant[0]
    store[0] %zero %zero
    barrier[1]
  )");
  CHECK_THAT(simplified_outline(thread), mentions("store[0] ((((%0 * 3) + i32(%1)) * 5) + i32(%2)) + 32, 0"));
}

TEST_CASE("a tile's thread lays out a private array alike in all phases") {
  const std::string result = simplified_outline(tile_thread(1, in_a_tile("memory 1 item 8", R"(
store[1] %one %i
barrier[1]
%byte: u8 = load[1] %one
store[0] %i %byte
)")));
  CHECK_THAT(result, mentions("store[1] ((i32(%0) * 2) + 1) + 32,"));
  CHECK_THAT(result, mentions("load[1] ((i32(%1) * 8) + 1) + 128\n"));
}

TEST_CASE("a tile's thread tests the lane if its width does not divide into groups") {
  const std::string body = "\nmemory 0 global\n%i: i32 = local_index[0]\nstore[0] %i %i";
  CHECK(occurrences(outline(tile_thread(4, "kernel tiled rank 1 tile 8" + body)), "lane_index <") == 0);
  CHECK(occurrences(outline(tile_thread(4, "kernel tiled rank 1 tile 6" + body)), "lane_index <") == 1);
}

TEST_CASE("a tile's thread covers three dimensions, and takes its tile from OpenCL's reversed ids") {
  CHECK(simplified_outline(tile_thread(1, R"(
    kernel tiled rank 3 tile 2 3 5
    memory 0 global
    %plane: i32 = local_index[0]
    %tile: i32 = tile_index[0]
    store[0] %plane %tile
  )")) == unindented(R"(
    store[1] 0, 0
    assign[0] 0
    loop[1]
      %0: i32 = read[0]
      branch %0 >= 2
        exit[1]
      assign[1] 0
      loop[2]
        %1: i64 = read[1]
        branch %1 >= 3
          exit[2]
        assign[2] 0
        loop[3]
          %2: i64 = read[2]
          branch %2 >= 5
            exit[3]
          store[0] %0, i32(global_id[2])
          assign[2] %2 + 1
        assign[1] %1 + 1
      assign[0] %0 + 1
  )"));
}

TEST_CASE("a tile's thread jams rows only with several lanes, and where they share loads") {
  const auto sums = [](const std::string& rest) {
    return R"(
kernel tiled rank 2 tile 4 4
memory 0 global
memory 1 global
format 0 "here"
%row: i32 = local_index[0]
%column: i32 = local_index[1]
%a: i32 = load[0] %column
%b: i32 = load[0] %a
%c: i32 = load[0] %b
%d: i32 = load[0] %c
store[1] %row %d
)" + rest;
  };
  CHECK(occurrences(simplified_outline(tile_thread(4, sums(""))), "store[1]") == 4);
  CHECK(occurrences(simplified_outline(tile_thread(4, sums("print[0]"))), "store[1]") == 1);
  CHECK(occurrences(simplified_outline(tile_thread(1, sums(""))), "+ 4\n") == 0);
}

}  // namespace
