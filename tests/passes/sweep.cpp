// The loops that run a rectangle of work-items, a group of lanes at a time.
#include <string>
#include <vector>

#include "amp/lower/cpu/sweep.hpp"
#include "support/catch.hpp"
#include "thread_samples.hpp"

namespace {

using namespace testing;

constexpr passes::axes one_row{.rank = 1, .columns = 0, .rows = -1};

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
      branch %0 >= (parameter[0] - (parameter[0] & 3))
        exit[1]
      store[0] i32(%0), 1
      store[0] i32(%0 + 1), 1
      store[0] i32(%0 + 2), 1
      store[0] i32(%0 + 3), 1
      assign[0] %0 + 4
    assign[1] parameter[0] - (parameter[0] & 3)
    loop[2]
      %1: i64 = read[1]
      branch %1 >= parameter[0]
        exit[2]
      store[0] i32(%1), 1
      assign[1] %1 + 1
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

TEST_CASE("a large filter gets the fast copy, and its border runs a column at a time") {
  std::string filter;
  for (const char* each : {"7", "8", "9"}) {
    const std::string name = std::string("%at") + each, limit = std::string("%limit") + each;
    filter += limit + ": i32 = constant[" + each + "]\n" + name + ": i32 = minimum %column " + limit + "\nstore[0] " +
              name + " %one\n";
  }
  filter += repeated("fence[1]\n", 600);
  const std::string result = swept(marks_column(filter), {});
  CHECK(occurrences(result, "fence") == 1200);
  CHECK_THAT(result, mentions("minimum(%0 + 4, parameter[0])") && !mentions("branch lane_index <"));

  // `vectorize` would repeat a print for each lane.
  CHECK(occurrences(swept(marks_column(filter + "print[0]\n"), {}), "fence") == 600);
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

}  // namespace
