// The passes of the CPU form that make accesses and short loops cheaper: view starts, look-ups and the order of steps.
#include <string>

#include "amp/lower/counters_last.hpp"
#include "amp/lower/simd/vectorize.hpp"
#include "amp/lower/view_starts.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"
#include "support/pass_tester.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

const std::string with_view = R"(
memory 0 global view 0
memory 1 global
parameter 0 i32
%start: i32 = parameter[0]
%i: i32 = global_index[0]
%at: i32 = add %start %i
)";

TEST_CASE("start_at_views takes a view's start out of the indices") {
  ir::kernel kernel = kernel_of(with_view + "%x: f32 = load[0] %at\n%k: i32 = subtract %at %i\nstore[0] %k %x");
  REQUIRE(passes::start_at_views(kernel));
  CHECK(canonical(kernel) == canonical(R"(
    memory 0 global from 0
    memory 1 global
    parameter 0 i32
    %start: i32 = constant[0]
    %i: i32 = global_index[0]
    %at: i32 = add %start %i
    %x: f32 = load[0] %at
    %k: i32 = subtract %at %i
    store[0] %k %x
  )"));
  CHECK(!passes::start_at_views(kernel));
}

TEST_CASE("start_at_views leaves a start that is more than an offset of every access") {
  const std::string other = GENERATE(
      as<std::string>(),  //
      "store[0] %i %i", "store[0] %at %at", "store[0] %i %at", "store[1] %at %i", "%x: i32 = load[1] %at",
      "%x: f64 = load[0] %at", "%k: i32 = add %at %start\nstore[0] %k %i", "%k: i32 = subtract %i %at\nstore[0] %k %i",
      "%k: i32 = multiply %at %i\nstore[0] %k %i", "%b: u8 = convert %at\n%k: i32 = convert %b\nstore[0] %k %i",
      "%c: bool = less %at %i\nbranch %c\n  store[1] %i %i");
  CAPTURE(other);
  ir::kernel kernel = kernel_of(with_view + "store[0] %at %i\n" + other);
  CHECK(!passes::start_at_views(kernel));
}

std::string gathered_from(const std::string& memory, const std::string& type, int lanes, bool has_table_lookups) {
  ir::kernel kernel = kernel_of("memory 0 " + memory + R"(
memory 1 global
%lane: i32 = lane_index
%k: i32 = load[1] %lane
%is_inside: bool = less %k %lane
branch %is_inside
  %x: )" + type + " = load[0] %k\n  store[1] %lane %x");
  passes::vectorize(kernel, lanes, {.guard = "", .has_table_lookups = has_table_lookups});
  passes::simplify(kernel);
  return canonical(verified(kernel));
}

TEST_CASE("vectorize makes one look-up of the loads from a small table") {
  CHECK(occurrences(gathered_from("constant 256", "u8", 16, true), "load[0]") == 1);
  CHECK(occurrences(gathered_from("constant 12", "f32", 16, true), "load[0]") == 1);
  CHECK_THAT(gathered_from("constant 256", "u8", 16, true), mentions("i32x16 = select"));
  CHECK(occurrences(gathered_from("constant 256", "u8", 16, false), "load[0]") == 16);
  CHECK(occurrences(gathered_from("constant 257", "u8", 16, true), "load[0]") == 16);
  CHECK(occurrences(gathered_from("constant 256", "f64", 16, true), "load[0]") == 16);
  CHECK(occurrences(gathered_from("thread 256", "u8", 16, true), "load[0]") == 16);
  CHECK(occurrences(gathered_from("constant 256", "u8", 8, true), "load[0]") == 8);
}

TEST_CASE("step_counters_last reorders only the carried variables that end a loop") {
  const pass_tester pass(passes::step_counters_last, R"(
    memory 0 global
    variable 0 i32 carried
    variable 1 f32 carried
    variable 2 i32 scratch
    %i: i32 = global_index[0]
    %x: f32 = convert %i
    assign[0] %i
    assign[1] %x
  )");
  const std::string loop = "loop\n  %k: i32 = read[0]\n  %sum: f32 = read[1]\n  store[0] %k %sum\n";
  pass.turns(loop + "  assign[0] %i\n  assign[1] %x", loop + "  assign[1] %x\n  assign[0] %i");
  pass.keeps(loop + "  assign[2] %i\n  assign[1] %x\n  assign[0] %i");
}

}  // namespace
