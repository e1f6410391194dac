// Running several rows in one copy of a kernel.
#include <string>

#include "amp/lower/cpu/jam.hpp"
#include "support/catch.hpp"
#include "thread_samples.hpp"

namespace {

using namespace testing;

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

}  // namespace
