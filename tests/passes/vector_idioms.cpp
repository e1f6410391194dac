// What vector code is built from: visiting lanes, combining atomics, and dividing.
#include <string>
#include <vector>

#include "amp/lower/simd/lanes.hpp"
#include "amp/lower/simd/vector_atomics.hpp"
#include "amp/lower/simd/vector_division.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

// The outline of what `fill(build, vector, mask)` builds for four lanes. In it, the vector is %0 and the mask is %1.
template <class Fill>
std::string built_for_lanes(const std::string& element, Fill fill) {
  ir::kernel kernel = kernel_of("memory 0 global\n%i: i32 = constant[0]\n%x: " + element +
                                "x4 = load[0] %i\n%mask: boolx4 = load[0] %i");
  passes::lane_builder build(kernel, kernel.body, 4);
  const ir::value result = fill(build, kernel.body[1].result, kernel.body[2].result);
  build.store(0, build.int32(0), result);
  const std::string text = outline(kernel);
  return text.substr(text.find('\n', text.find("%1")) + 1);
}

TEST_CASE("lane_builder visits the active lanes in order, with a memory for each vector") {
  CHECK(built_for_lanes("i32", [](passes::lane_builder& build, ir::value x, ir::value mask) {
          const std::vector operands{x, build.lane_numbers(), build.int32(7)};
          return build.for_each_lane(mask, operands, [&](ir::value, const std::vector<ir::value>& scalars) {
            return build.add(build.add(scalars[0], scalars[1]), scalars[2]);
          });
        }) == unindented(R"(
    store[1] 0, %0
    store[2] 0, lane_index
    assign[0] mask_bits(%1)
    loop[1]
      %2: u32 = read[0]
      branch %2 == 0
        exit[1]
      %3: i32 = load[1] i32(count_ones(~%2 & (%2 - 1)))
      %4: i32 = load[2] i32(count_ones(~%2 & (%2 - 1)))
      store[3] i32(count_ones(~%2 & (%2 - 1))), (%3 + %4) + 7
      assign[0] %2 & (%2 - 1)
    %5: i32x4 = load[3] 0
    store[0] 0, %5
  )"));
}

TEST_CASE("lane_builder shares a scratch memory only among vectors of one type") {
  ir::kernel kernel;
  passes::lane_builder build(kernel, kernel.body, 4);
  for (const ir::scalar element : {ir::scalar::int32, ir::scalar::float64, ir::scalar::int32})
    build.first_active(ir::no_value, build.constant(build.vector_of(element), 1));
  CHECK(memories_of(kernel) == "thread 16, thread 32");
}

TEST_CASE("lane_builder finds the first active lane, and tests masks") {
  CHECK(built_for_lanes("f32", [](passes::lane_builder& build, ir::value x, ir::value mask) {
          return build.first_active(mask, x);
        }) == unindented(R"(
    store[1] 0, %0
    %2: f32 = load[1] i32(count_ones(~mask_bits(%1) & (mask_bits(%1) - 1)))
    store[0] 0, %2
  )"));
  CHECK(built_for_lanes("f32", [](passes::lane_builder& build, ir::value, ir::value mask) {
          return build.either(build.any(mask), build.all(ir::no_value));
        }) == "store[0] 0, (mask_bits(%1) != 0) | (mask_bits(true) == 15)\n");
}

TEST_CASE("lanes_can_combine only for operations that may be regrouped, and sums of floats in global memory") {
  const auto can_combine = [](const std::string& atomic) {
    const ir::kernel kernel =
        kernel_of("memory 0 global\nmemory 1 thread 4\n%i: i32 = constant[0]\n%f: f32 = constant[0]\n%old: " + atomic);
    return passes::lanes_can_combine(kernel, kernel.body.back());
  };
  for (const std::string name : {"add", "min", "max", "and", "or", "xor"})
    CHECK(can_combine("i32 = atomic_" + name + "[1] %i %i"));
  CHECK(!can_combine("i32 = atomic_exchange[0] %i %i"));
  CHECK(!can_combine("i32 = atomic_compare_exchange[0] %i %i %i"));
  CHECK(can_combine("f32 = atomic_add[0] %i %f"));
  CHECK(!can_combine("f32 = atomic_add[1] %i %f"));
  CHECK(!can_combine("f32 = atomic_max[0] %i %f"));
}

std::string combined(const std::string& element, ir::operation op) {
  return built_for_lanes(element, [op](passes::lane_builder& build, ir::value x, ir::value mask) {
    const ir::value index = build.int32(5);
    const ir::statement atomic{.op = op, .result = build.kernel().add_value(build.type_of(x)), .operands = {index, x}};
    return passes::combine_lanes(build, atomic, index, mask);
  });
}

TEST_CASE("combine_lanes makes one atomic of integers, and gives each lane what the earlier ones left") {
  // The immediate of a shuffle lists its source lanes from right to left.
  const std::string expected = outline(kernel_of(R"(
    memory 0 global
    %i: i32 = constant[0]
    %x: u32x4 = load[0] %i
    %mask: boolx4 = load[0] %i
    %ones: u32 = constant[0xffffffff]
    %neutral: u32x4 = broadcast %ones
    %own: u32x4 = select %mask %x %neutral

    %other_half: u32x4 = shuffle[0x1032] %own
    %of_two: u32x4 = bit_and %own %other_half
    %other_two: u32x4 = shuffle[0x2301] %of_two
    %of_four: u32x4 = bit_and %of_two %other_two
    %total: u32 = shuffle[0] %of_four
    %five: i32 = constant[5]
    %first: u32 = atomic_and[0] %five %total

    %lane: i32x4 = lane_index
    %one: i32x4 = constant[1]
    %two: i32x4 = constant[2]
    %below_one: boolx4 = less %lane %one
    %below_two: boolx4 = less %lane %two
    %own_moved: u32x4 = shuffle[0x2100] %own
    %previous: u32x4 = select %below_one %neutral %own_moved
    %last_two: u32x4 = bit_and %own %previous
    %last_two_moved: u32x4 = shuffle[0x1000] %last_two
    %previous_two: u32x4 = select %below_two %neutral %last_two_moved
    %running: u32x4 = bit_and %last_two %previous_two
    %running_moved: u32x4 = shuffle[0x2100] %running
    %earlier: u32x4 = select %below_one %neutral %running_moved
    %firsts: u32x4 = broadcast %first
    %old: u32x4 = bit_and %firsts %earlier
    store[0] %i %old
  )"));
  CHECK(combined("u32", ir::operation::atomic_and) == expected.substr(expected.find("%2:")));
}

TEST_CASE("combine_lanes adds floats one by one, with -0 for an idle lane") {
  std::string sum = "%3";
  std::string before;
  for (const std::string lane : {"0", "1", "2", "3"}) {
    before += (before.empty() ? "" : ", ") + sum;
    sum = (lane == "0" ? sum : '(' + sum + ')') + " + shuffle_" + lane + "(select(%1, %0, -0))";
  }
  CHECK(combined("f32", ir::operation::atomic_add) == unindented(R"(
    %2: f32 = load[0] 5
    assign[0] %2
    loop[1]
      %3: f32 = read[0]
      %4: f32 = atomic_compare_exchange[0] 5, %3, )" + sum + R"(
      branch as_u32(%4) == as_u32(%3)
        assign[1] pack()" + before + R"()
        exit[1]
      assign[0] %4
    %5: f32x4 = read[1]
    store[0] 0, %5
  )"));
}

// Statements on the loaded values %a and %b.
std::string on_two(const std::string& type, const std::string& statements) {
  return "memory 0 global\n%i: i32 = constant[0]\n%a: " + type + " = load[0] %i\n%b: " + type + " = load[0] %i\n" +
         statements + "\nstore[0] %i %result";
}

TEST_CASE("divide_vectors_as_doubles replaces quotients and remainders") {
  CHECK(outline_after(passes::divide_vectors_as_doubles, on_two("i32x4", "%result: i32x4 = divide %a %b")) ==
        unindented(R"(
    %0: i32x4 = load[0] 0
    %1: i32x4 = load[0] 0
    %2: i32x4 = convert f64x4(%0) / f64x4(%1)
    store[0] 0, %2
  )"));
  CHECK(outline_after(passes::divide_vectors_as_doubles, on_two("u32x4", "%result: u32x4 = modulo %a %b")) ==
        unindented(R"(
    %0: u32x4 = load[0] 0
    %1: u32x4 = load[0] 0
    %2: u32x4 = convert f64x4(%0) / f64x4(%1)
    store[0] 0, %0 - (%2 * %1)
  )"));
}

TEST_CASE("divide_vectors_as_doubles leaves wide integers, floats, scalars and constant divisors") {
  for (const std::string& text :
       {on_two("i64x4", "%result: i64x4 = divide %a %b"), on_two("f32x4", "%result: f32x4 = divide %a %b"),
        on_two("i32", "%result: i32 = divide %a %b"),
        on_two("i32x4", "%seven: i32x4 = constant[7]\n%result: i32x4 = divide %a %seven"),
        on_two("i32x4",
               "%seven: i32 = constant[7]\n%all: i32x4 = broadcast %seven\n%result: i32x4 = divide %a %all")}) {
    CHECK(after(passes::divide_vectors_as_doubles, text) == canonical(text));
  }
}

}  // namespace
