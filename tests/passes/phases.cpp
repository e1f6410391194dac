// Splitting a tiled kernel at its barriers.
#include <cstddef>
#include <string>

#include "amp/lower/cpu/phases.hpp"
#include "support/catch.hpp"
#include "thread_samples.hpp"

namespace {

using namespace testing;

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

}  // namespace
