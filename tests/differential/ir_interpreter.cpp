// The IR interpreter must refuse what would go wrong on a device, which no correct pass makes it do. This also tests
// the operations that random programs do not reach.
#include "support/ir_interpreter.hpp"

#include "support/catch.hpp"
#include "support/ir_text.hpp"

namespace differential {
namespace {

using numbers = std::vector<int>;

// Runs lowered IR, whose memory 0 starts as `data`, and gives what that holds afterwards.
numbers run_lowered(const std::string& text, numbers data, int items = 1, int group_size = 1) {
  const auto kernel = testing::kernel_of("memory 0 global\n" + text);
  testing::ir_interpreter(kernel, {std::as_writable_bytes(std::span(data))}, {})
      .run_lowered({{items, 1, 1}, {group_size, 1, 1}});
  return data;
}

TEST_CASE("the interpreter holds only the active lanes of an access to the bounds", "[interpreter]") {
  const std::string head = R"(
    %one: i32 = constant[1]
    %lanes: i32x4 = lane_index
    %two: i32x4 = constant[2]
    %mask: boolx4 = less %lanes %two
    )";
  CHECK(run_lowered(head + "store[0] %one %lanes %mask", {7, 7, 7}) == numbers{7, 0, 1});
  CHECK_THROWS_WITH(run_lowered(head + "store[0] %one %lanes %mask", {7, 7}), mentions("out of bounds"));
  CHECK_THROWS_WITH(run_lowered(head + "store[0] %one %lanes", {7, 7, 7, 7}), mentions("out of bounds"));
  CHECK_THROWS_WITH(run_lowered(head + "%x: i32x4 = load[0] %one", {7, 7, 7, 7}), mentions("out of bounds"));

  const numbers loaded = run_lowered(head + "%x: i32x4 = load[0] %one %mask\n    store[0] %one %x", {1, 2, 3, 4, 5});
  const int idle = testing::ir::from_bits<int>(testing::garbage);
  CHECK(loaded == numbers{1, 2, 3, idle, idle});
  CHECK_THROWS_WITH(run_lowered(head + "%none: boolx4 = constant[0]\n    %x: u8x4 = load[0] %one %none", {1, 2}),
                    mentions("no active lane"));
}

TEST_CASE("the interpreter refuses an operation that is undefined in any lane", "[interpreter]") {
  const std::string head = R"(
    %lanes: i32x4 = lane_index
    %lowest: i32x4 = constant[-2147483648]
    %minus_one: i32x4 = constant[-1]
    %large: f32x4 = constant[2147483648]
    )";
  CHECK_THROWS_WITH(run_lowered(head + "%x: i32x4 = divide %lowest %lanes", {}), mentions("division by zero"));
  CHECK_THROWS_WITH(run_lowered(head + "%x: i32x4 = modulo %lowest %minus_one", {}), mentions("overflows"));
  CHECK_THROWS_WITH(run_lowered(head + "%x: i32x4 = convert %large", {}), mentions("out of range"));
  CHECK_NOTHROW(run_lowered(head + "%x: u32x4 = convert %large", {}));
  CHECK_THROWS_WITH(run_lowered(head + "%x: i32 = shuffle[4] %lanes", {}), mentions("lane that its operand lacks"));
  CHECK_THROWS_WITH(run_lowered(head + "%x: i32 = global_index[0]", {}), mentions("index of the launch"));
}

TEST_CASE("the interpreter refuses a divergent barrier, and a race between work-groups", "[interpreter]") {
  const std::string barrier_in_first_four = R"(
    %id: i64 = global_id[0]
    %four: i64 = constant[4]
    %is_early: bool = less %id %four
    branch %is_early
      barrier[1])";
  CHECK_NOTHROW(run_lowered(barrier_in_first_four, {}, 8, 4));
  CHECK_THROWS_WITH(run_lowered(barrier_in_first_four, {}, 8, 8), mentions("different barriers"));

  const std::string put_back = "%zero: i32 = constant[0]\n%x: i32 = load[0] %zero\nstore[0] %zero %x";
  CHECK_THROWS_WITH(run_lowered(put_back, {5}, 2), mentions("two work-groups"));
}

TEST_CASE("the interpreter exchanges lanes within each sub-group", "[interpreter]") {
  const std::string from_lane_three = R"(
    %id: i64 = global_id[0]
    %own: i32 = convert %id
    %three: i32 = constant[3]
    %taken: i32 = lane_exchange[0] %three %own
    store[0] %id %taken)";
  numbers expected(32, 3);
  expected.resize(64, 35);
  CHECK(run_lowered(from_lane_three, numbers(64), 64, 64) == expected);
}

TEST_CASE("the interpreter reports the first fault, and keeps what is printed", "[interpreter]") {
  const auto kernel = testing::kernel_of(R"(
    memory 0 global
    format 0 "%d"
    %item: i32 = global_index[0]
    %zero: i32 = constant[0]
    %site: i32 = constant[2]
    %subscript: i64 = constant[-3]
    %extent: i64 = constant[9]
    %is_first: i32 = report_fault[0] %zero %site %subscript %extent %item
    print[0] %is_first)");
  numbers report(6);
  testing::ir_interpreter interpreter(kernel, {std::as_writable_bytes(std::span(report))}, {});
  interpreter.run({2});
  CHECK(report == numbers{2, -3, -1, 9, 0, 0});
  REQUIRE(interpreter.printed().size() == 2);
  CHECK(interpreter.printed()[0].values.at(0) == 1);
  CHECK(interpreter.printed()[1].values.at(0) == 0);
}

}  // namespace
}  // namespace differential
