// Intervals, and the bounds on subscripts that find_reach proves with them.
#include "amp/analysis/reach.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "amp/analysis/interval.hpp"
#include "amp/simplify/constants.hpp"
#include "support/catch.hpp"
#include "support/ir_text.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using ir::operation;
using ir::scalar;
using passes::interval;

std::string text_of(interval bounds) {
  if (bounds.contains(passes::all_of(scalar::int32))) return "anything";
  return std::to_string(std::llround(bounds.low)) + ".." + std::to_string(std::llround(bounds.high));
}

// Whether `combine` holds the result for every two numbers in the intervals.
bool holds_every_result(operation op, scalar type, interval a, interval b) {
  const interval bounds = passes::combine(op, type, a, b);
  for (std::int64_t x = std::llround(a.low); x <= std::llround(a.high); ++x) {
    for (std::int64_t y = std::llround(b.low); y <= std::llround(b.high); ++y) {
      const std::optional<std::uint64_t> bits = passes::evaluate(op, type, ir::to_bits(x), ir::to_bits(y));
      if (bits && !bounds.contains(passes::interval_of_bits(type, passes::wrap(type, *bits)))) return false;
    }
  }
  return true;
}

TEST_CASE("intervals: the bounds hold every result, also where it wraps") {
  const scalar type = GENERATE(scalar::int32, scalar::uint32);
  const interval all = passes::all_of(type);
  std::vector<interval> samples{
      {0, 0}, {0, 3}, {1, 1}, {2, 7}, {4, 4}, {5, 6}, {12, 13}, {30, 33}, {all.high - 2, all.high}};
  if (type == scalar::int32) samples.insert(samples.end(), {{-7, -3}, {-4, -4}, {-2, 3}, {all.low, all.low + 2}});
  for (const operation op : {operation::add, operation::subtract, operation::multiply, operation::divide,
                             operation::modulo, operation::minimum, operation::maximum, operation::shift_left,
                             operation::shift_right, operation::bit_and, operation::bit_or, operation::bit_xor}) {
    std::string wrong;
    for (const interval a : samples) {
      for (const interval b : samples) {
        if (!holds_every_result(op, type, a, b)) wrong += text_of(a) + " with " + text_of(b) + '\n';
      }
    }
    CAPTURE(ir::facts(op).name, wrong);
    CHECK(wrong.empty());
  }
}

TEST_CASE("intervals: the bounds are close for what subscripts are made of") {
  const auto of = [](operation op, interval a, interval b) {
    return text_of(passes::combine(op, scalar::int32, a, b));
  };
  CHECK(of(operation::multiply, {-1, 9}, {4, 4}) == "-4..36");
  CHECK(of(operation::divide, {10, 29}, {10, 10}) == "1..2");
  CHECK(of(operation::modulo, {12, 15}, {10, 10}) == "2..5");
  CHECK(of(operation::modulo, {12, 25}, {10, 10}) == "0..9");
  CHECK(of(operation::bit_and, passes::all_of(scalar::int32), {15, 15}) == "0..15");
  CHECK(of(operation::shift_right, {8, 23}, {2, 2}) == "2..5");
}

TEST_CASE("intervals: a bound that a double may have rounded is not trusted") {
  const interval all = passes::all_of(scalar::int64);
  CHECK(passes::interval_of_bits(scalar::int64, (std::uint64_t{1} << 60) + 1).contains(all));
  CHECK(passes::combine(operation::multiply, scalar::int64, {0x1p30 + 1, 0x1p30 + 1}, {0x1p30 + 1, 0x1p30 + 1})
            .contains(all));
  CHECK(passes::combine(operation::divide, scalar::int64, all, {0x1p40, 0x1p40}).contains({0, 0}));
  CHECK(text_of(passes::combine(operation::modulo, scalar::int64, all, {1e6, 1e6})) == "-999999..999999");
}

// The bytes that each access may touch, for work-items 16 to 31 in tiles of 8, where %n is 20 and %flag is true.
std::string reach(const std::string& statements) {
  const ir::kernel kernel = testing::kernel_of(R"(
kernel test rank 1 tile 8
memory 0 global
memory 1 tile 64
parameter 0 i32
parameter 1 bool
variable 0 i32 carried
variable 1 i32 result
%x: i32 = global_index[0]
%n: i32 = parameter[0]
%flag: bool = parameter[1]
%zero: i32 = constant[0]
%one: i32 = constant[1]
%byte: u8 = constant[0]
%data: i32 = load[1] %zero
%unknown: bool = load[1] %zero
)" + statements);
  const std::vector<std::uint64_t> arguments{20, 1};
  std::string text;
  for (const passes::reach& each : passes::find_reach({kernel, arguments, {{16, 31}}})) {
    text += (text.empty() ? "" : ", ") + text_of(each.bytes);
  }
  return text;
}

// The bounds on `index` where %c holds, and where it does not.
std::string in_each_arm(const std::string& statements, const std::string& index = "%x") {
  const std::string store = " store[0] " + index + " %byte\n";
  return reach(statements + "\nbranch %c\n" + store + "otherwise\n" + store);
}

TEST_CASE("reach: every kind of access to global memory counts, with all its bytes") {
  CHECK(reach("%next: i32 = add %x %one\n%a: f32 = load[0] %next") == "68..131");
  CHECK(reach("%a: i32 = atomic_add[0] %n %one\nstore[1] %x %byte\nstore[0] %data %byte") == "80..83, anything");
  CHECK(reach("%l: i32 = local_index[0]\n%t: i32 = tile_index[0]\nstore[0] %l %byte\nstore[0] %t %byte") ==
        "0..7, 2..3");
  CHECK(reach("%a: i32 = negate %x\nstore[0] %a %byte") == "-31..-16");
}

TEST_CASE("reach: a conversion keeps bounds only if it keeps the values") {
  CHECK(reach("%a: i64 = convert %x\nstore[0] %a %byte") == "16..31");
  CHECK(reach("%a: i32 = subtract %x %n\n%b: u8 = convert %a\n%c: i32 = convert %b\nstore[0] %c %byte") == "0..255");
  CHECK(reach("%a: f32 = constant[1]\n%b: i32 = reinterpret %a\nstore[0] %b %byte") == "anything");
}

TEST_CASE("known bounds: a comparison narrows both arms") {
  CHECK(in_each_arm("%c: bool = less %x %n") == "16..19, 20..31");
  CHECK(in_each_arm("%c: bool = less_equal %x %n") == "16..20, 21..31");
  CHECK(in_each_arm("%c: bool = greater %x %n") == "21..31, 16..20");
  CHECK(in_each_arm("%c: bool = greater_equal %x %n") == "20..31, 16..19");
  CHECK(in_each_arm("%c: bool = equal %x %n") == "20..20, 16..31");
  CHECK(in_each_arm("%first: i32 = constant[16]\n%c: bool = not_equal %x %first") == "17..31, 16..16");
  CHECK(in_each_arm("%other: i32 = maximum %x %n\n%c: bool = not_equal %x %other") == "16..31, 20..31");
  CHECK(in_each_arm("%a: bool = less %x %n\n%c: bool = logical_not %a") == "20..31, 16..19");
  CHECK(in_each_arm("%a: i32 = subtract %x %n\n%c: bool = convert %a") == "16..31, 20..20");
}

TEST_CASE("known bounds: an and tells only where it holds, and an or only where it does not") {
  CHECK(in_each_arm("%a: bool = less %x %n\n%c: bool = bit_and %a %unknown") == "16..19, 16..31");
  CHECK(in_each_arm("%a: bool = less %x %n\n%c: bool = bit_or %a %unknown") == "16..31, 20..31");
}

TEST_CASE("known bounds: a comparison of floats tells nothing") {
  CHECK(in_each_arm("%a: f32 = constant[0.5]\n%b: f32 = constant[0.75]\n%c: bool = less %a %b") == "16..31, 16..31");
}

TEST_CASE("known bounds: a test of a sum or conversion bounds its operand, unless it may have wrapped") {
  CHECK(in_each_arm("%a: i32 = add %one %x\n%c: bool = less %a %n") == "16..18, 19..31");
  CHECK(in_each_arm("%a: i32 = subtract %n %x\n%c: bool = less %a %zero") == "21..31, 16..20");
  CHECK(in_each_arm("%a: i32 = add %data %one\n%c: bool = less %a %n", "%data") == "anything, anything");
  CHECK(in_each_arm("%a: u32 = convert %data\n%b: u32 = constant[20]\n%c: bool = less %a %b", "%data") ==
        "0..19, anything");
  CHECK(in_each_arm("%a: u8 = convert %data\n%c: bool = equal %a %byte", "%data") == "anything, anything");
}

TEST_CASE("known bounds: a sum that wraps from the least int64 is not lost to rounding") {
  CHECK(in_each_arm(R"(
%wide: i64 = load[1] %zero
%step: i64 = constant[-1]
%negative: i64 = minimum %wide %step
%less: i64 = add %negative %step
%c: bool = greater %less %step)") == "16..31, 16..31");
}

TEST_CASE("known bounds: each arm of a selection is bounded where it is taken") {
  CHECK(reach("%c: bool = less %x %n\n%a: i32 = select %c %x %zero\nstore[0] %a %byte") == "0..19");
  CHECK(reach("%a: i32 = select %flag %x %data\nstore[0] %a %byte") == "16..31");
}

TEST_CASE("reach: code that no work-item gets to does not count") {
  CHECK(in_each_arm("%c: bool = less %x %one") == "16..31");
  CHECK(reach("branch %flag\n store[0] %one %byte\notherwise\n store[0] %x %byte") == "1..1");
  CHECK(reach("%c: bool = less %x %n\nbranch %c\n exit[0]\nstore[0] %x %byte") == "20..31");
}

TEST_CASE("reach: where paths meet, only what holds on all of them is kept") {
  const std::string test = "%c: bool = less %x %n\n";
  CHECK(reach(test + "branch %c\n store[0] %one %byte\nstore[0] %x %byte") == "1..1, 16..31");
  CHECK(reach(test + "block[1]\n branch %c\n  exit[1]\nstore[0] %x %byte") == "16..31");
  CHECK(reach(test + "branch %c\n assign[1] %x\notherwise\n assign[1] %one\n%a: i32 = read[1]\nstore[0] %a %byte") ==
        "1..19");
}

// A loop that stores at its counter, inside `depth` other loops.
std::string counting(const std::string& first, const std::string& test, const std::string& next, int depth = 0) {
  std::string text, indent;
  for (int level = 0; level < depth; ++level, indent += ' ')
    text += indent + "loop[" + std::to_string(level + 3) + "]\n";
  for (const std::string& line : std::vector<std::string>{
           "assign[0] " + first, "loop[1]", " %k: i32 = read[0]", " %done: bool = " + test, " branch[2] %done",
           "  exit[1]", " store[0] %k %byte", " %next: i32 = " + next, " assign[0] %next"}) {
    text += indent + line + '\n';
  }
  return text;
}

TEST_CASE("reach: a counter is bounded over all turns of its loop") {
  CHECK(reach(counting("%zero", "greater_equal %k %n", "add %k %one")) == "0..19");
  CHECK(reach(counting("%x", "less %k %one", "subtract %k %one")) == "1..31");
  CHECK(reach(counting("%zero", "greater_equal %k %n", "add %k %one") + "store[0] %x %byte") == "0..19, 16..31");
  CHECK(reach(counting("%zero", "equal %k %data", "add %k %one")) == "anything");
}

TEST_CASE("reach: a deeply nested loop's variables are bounded only by its tests") {
  CHECK(reach(counting("%zero", "greater_equal %k %n", "add %k %one", 4)) == "0..19");
  CHECK(reach(counting("%zero", "greater_equal %k %n", "add %k %one", 5)) == "-2147483648..19");
}

}  // namespace
