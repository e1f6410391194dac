// The threads of the CPU form, for chunks and for tiles.
#include <string>

#include "amp/lower/cpu/threads.hpp"
#include "support/catch.hpp"
#include "thread_samples.hpp"

namespace {

using namespace testing;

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
