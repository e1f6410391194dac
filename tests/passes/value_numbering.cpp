// Value numbering, with its folding of constants and expressions.
#include "amp/simplify/value_numbering.hpp"

#include <string>

#include "support/catch.hpp"
#include "support/ir_text.hpp"
#include "support/pass_tester.hpp"

namespace {

namespace ir = amp::detail::ir;
using amp::detail::passes::number_values;
using position = testing::pass_tester::position;

const testing::pass_tester numbering(number_values, R"(
    memory 0 global
    memory 1 global
    memory 2 global
    parameter 0 i32
    parameter 1 i32
    parameter 2 bool
    parameter 3 bool
    parameter 4 f32
    %i: i32 = global_index[0]
    %x: i32 = parameter[0]
    %y: i32 = parameter[1]
    %c: bool = parameter[2]
    %d: bool = parameter[3]
    %f: f32 = parameter[4]
    %zero: i32 = constant[0]
    %one: i32 = constant[1]
    %ones: i32 = constant[-1]
    %true: bool = constant[1]
    %false: bool = constant[0])");

// These three take statements that define %r.
const std::string store_r = "\nstore[0] %i %r";

void folds_to(const std::string& input, const std::string& expected, position caller = position::here()) {
  numbering.turns(input + store_r, expected + store_r, caller);
}

void folds_to_value(const std::string& input, const std::string& name, position caller = position::here()) {
  numbering.turns(input + store_r, "store[0] %i " + name, caller);
}

void does_not_fold(const std::string& input, position caller = position::here()) {
  numbering.keeps(input + store_r, caller);
}

// The constant that %r becomes.
std::string constant_from(const std::string& input) {
  const ir::kernel kernel = numbering.run(input + store_r);
  const ir::value stored = kernel.body.back().operands[1];
  for (const ir::statement& each : kernel.body) {
    if (each.result == stored && each.op == ir::operation::constant)
      return ir::constant_text(kernel.values[stored].element, each.immediate);
  }
  return "none";
}

std::string constant(const std::string& name, const std::string& type, const std::string& number) {
  return name + ": " + type + " = constant[" + number + "]\n";
}

std::string evaluated(const std::string& type, const std::string& left, const std::string& op, const std::string& right,
                      const std::string& result_type = "") {
  return constant_from(constant("%a", type, left) + constant("%b", type, right) +
                       "%r: " + (result_type.empty() ? type : result_type) + " = " + op + " %a %b");
}

std::string converted(const std::string& from, const std::string& number, const std::string& to) {
  return constant_from(constant("%a", from, number) + "%r: " + to + " = convert %a");
}

TEST_CASE("number_values evaluates integer arithmetic as the device would") {
  CHECK(evaluated("i32", "2", "add", "3") == "5");
  CHECK(evaluated("u32", "2", "subtract", "3") == "4294967295");
  CHECK(evaluated("u32", "65537", "multiply", "65536") == "65536");
  CHECK(evaluated("i32", "-7", "divide", "2") == "-3");
  CHECK(evaluated("i32", "-7", "modulo", "2") == "-1");
  CHECK(evaluated("u64", "-2", "divide", "2") == "9223372036854775807");
  CHECK(evaluated("u64", "7", "modulo", "-1") == "7");
  CHECK(evaluated("i32", "12", "bit_and", "10") == "8");
  CHECK(evaluated("i32", "12", "bit_or", "10") == "14");
  CHECK(evaluated("i32", "12", "bit_xor", "10") == "6");
  CHECK(evaluated("i32", "1", "shift_left", "31") == "-2147483648");
  CHECK(evaluated("i32", "1", "shift_left", "33") == "2");
  CHECK(evaluated("i64", "1", "shift_left", "33") == "8589934592");
  CHECK(evaluated("i64", "-8", "shift_right", "1") == "-4");
  CHECK(evaluated("u64", "-8", "shift_right", "63") == "1");
  CHECK(evaluated("i32", "-1", "minimum", "1") == "-1");
  CHECK(evaluated("u64", "-1", "minimum", "1") == "1");
  CHECK(evaluated("i32", "-1", "maximum", "1") == "1");
  CHECK(constant_from("%r: i32 = negate %one") == "-1");
  CHECK(constant_from("%r: i32 = bit_not %one") == "-2");
  CHECK(constant_from("%r: bool = logical_not %true") == "0");
}

TEST_CASE("number_values evaluates comparisons by the sign of their type") {
  const auto outcomes = [](const std::string& type, const std::string& left, const std::string& right) {
    std::string all;
    for (const char* op : {"less", "less_equal", "greater", "greater_equal", "equal", "not_equal"})
      all += evaluated(type, left, op, right, "bool");
    return all;
  };
  CHECK(outcomes("i64", "-1", "1") == "110001");
  CHECK(outcomes("u64", "-1", "1") == "001101");
  CHECK(outcomes("i32", "5", "5") == "010110");
}

TEST_CASE("number_values does not evaluate a division that may trap") {
  for (const char* op : {"divide", "modulo"}) {
    CHECK(evaluated("i32", "7", op, "0") == "none");
    CHECK(evaluated("u64", "7", op, "0") == "none");
    CHECK(evaluated("i64", "-9223372036854775808", op, "-1") == "none");
  }
}

TEST_CASE("number_values converts constants from integers only") {
  CHECK(converted("i32", "-1", "u8") == "255");
  CHECK(converted("u8", "255", "i8") == "-1");
  CHECK(converted("i32", "256", "bool") == "1");
  CHECK(converted("i32", "-3", "f32") == "-3");
  CHECK(converted("u64", "-1", "f64") == "1.8446744073709552e+19");
  CHECK(converted("f32", "2", "i32") == "none");
  CHECK(converted("f32", "2", "f64") == "none");
}

TEST_CASE("number_values leaves floating-point arithmetic to the device") {
  CHECK(evaluated("f32", "1", "add", "2") == "none");
  CHECK(evaluated("f32", "0", "equal", "-0", "bool") == "none");
  does_not_fold("%nought: f32 = constant[0]\n%r: f32 = add %f %nought");
  does_not_fold("%nought: f32 = constant[0]\n%r: f32 = multiply %f %nought");
}

TEST_CASE("number_values drops an identity, but only on a side where it is one") {
  for (const std::string operation :
       {"add %x %zero", "add %zero %x", "subtract %x %zero", "multiply %x %one", "multiply %one %x", "divide %x %one",
        "bit_and %x %ones", "bit_and %x %x", "bit_or %zero %x", "bit_or %x %x", "bit_xor %x %zero",
        "shift_left %x %zero", "shift_right %x %zero", "convert %x", "reinterpret %x"})
    folds_to_value("%r: i32 = " + operation, "%x");
  folds_to_value("%r: i32 = multiply %x %zero", "%zero");
  folds_to_value("%r: i32 = bit_and %zero %x", "%zero");
  folds_to_value("%r: i32 = bit_or %x %ones", "%ones");
  folds_to_value("%r: bool = bit_and %c %true", "%c");
  folds_to_value("%r: bool = bit_or %c %true", "%true");

  for (const std::string operation : {"subtract %zero %x", "divide %one %x", "shift_left %zero %x", "modulo %x %one",
                                      "bit_and %x %one", "bit_or %x %one", "bit_xor %x %x", "add %x %x"})
    does_not_fold("%r: i32 = " + operation);
  does_not_fold("%r: f32 = reinterpret %x");
}

TEST_CASE("number_values inverts a comparison only of scalar integers") {
  const auto inverse_of = [](const std::string& op, const std::string& opposite) {
    const std::string compare = "%a: bool = " + op + " %x %y\n";
    folds_to(compare + "%r: bool = logical_not %a", compare + "%r: bool = " + opposite + " %x %y");
  };
  inverse_of("less", "greater_equal");
  inverse_of("less_equal", "greater");
  inverse_of("equal", "not_equal");
  numbering.turns("%a: bool = logical_not %c\n%r: bool = logical_not %a\nstore[0] %i %r",
                  "%a: bool = logical_not %c\nstore[0] %i %c");
  does_not_fold("%a: bool = less %f %f\n%r: bool = logical_not %a");
  does_not_fold("%v: i32x4 = broadcast %x\n%a: boolx4 = less %v %v\n%r: boolx4 = logical_not %a");
}

TEST_CASE("number_values cancels two conversions only if the first loses nothing") {
  const auto cancels = [](const std::string& there, const std::string& back, const std::string& original) {
    numbering.turns(there + back + store_r, there + "store[0] %i " + original);
  };
  cancels("%a: i64 = convert %x\n", "%r: i32 = convert %a", "%x");
  cancels("%a: u32 = convert %x\n", "%r: i32 = convert %a", "%x");
  cancels("%a: i32 = convert %c\n", "%r: bool = not_equal %a %zero", "%c");
  does_not_fold("%a: i16 = convert %x\n%r: i32 = convert %a");
  does_not_fold("%a: f32 = convert %x\n%r: i32 = convert %a");
  does_not_fold("%a: i64 = convert %f\n%r: f32 = convert %a");
  does_not_fold("%a: i64 = convert %x\n%r: u32 = convert %a");
  does_not_fold("%byte: u8 = load[1] %i\n%a: bool = convert %byte\n%r: u8 = convert %a");
  does_not_fold("%a: i32 = convert %c\n%r: bool = not_equal %a %one");
  does_not_fold("%a: i32 = convert %f\n%r: bool = not_equal %a %zero");
}

TEST_CASE("number_values folds selections, and makes logic only of those among booleans") {
  folds_to_value("%r: i32 = select %true %x %y", "%x");
  folds_to_value("%r: i32 = select %false %x %y", "%y");
  folds_to_value("%r: i32 = select %c %x %x", "%x");
  const std::string not_c = "%a: bool = logical_not %c\n";
  folds_to(not_c + "%r: i32 = select %a %x %y", not_c + "%r: i32 = select %c %y %x");
  folds_to("%r: bool = select %c %d %false", "%r: bool = bit_and %c %d");
  folds_to("%r: bool = select %c %true %d", "%r: bool = bit_or %c %d");
  folds_to("%r: bool = select %c %false %d", not_c + "%r: bool = bit_and %a %d");
  folds_to("%r: bool = select %c %d %true", not_c + "%r: bool = bit_or %a %d");
  does_not_fold("%r: i32 = select %c %x %zero");
  does_not_fold("%mask: boolx4 = load[1] %i\n%none: boolx4 = constant[0]\n%r: boolx4 = select %c %mask %none");
}

TEST_CASE("number_values folds vectors of one constant") {
  folds_to("%r: i32x8 = broadcast %one", "%r: i32x8 = constant[1]");
  folds_to("%v: f32x8 = constant[2]\n%r: f32 = shuffle[3] %v", "%r: f32 = constant[2]");
  CHECK(constant_from("%v: boolx8 = constant[1]\n%r: u32 = mask_bits %v") == "255");
  CHECK(constant_from("%v: boolx8 = constant[0]\n%r: u32 = mask_bits %v") == "0");
  does_not_fold("%r: i32x2 = pack %zero %one");
}

TEST_CASE("number_values shares equal expressions, and moves leaves to the top") {
  CHECK(testing::after(number_values, R"(
    memory 0 global
    %i: i32 = global_index[0]
    %a: i32 = multiply %i %i
    block
      %two: i32 = constant[2]
      %again: i32 = global_index[0]
      %b: i32 = multiply %again %i
      store[0] %b %two
    %also_two: i32 = constant[2]
    store[0] %a %also_two)") == testing::canonical(R"(
    memory 0 global
    %i: i32 = global_index[0]
    %two: i32 = constant[2]
    %a: i32 = multiply %i %i
    block
      store[0] %a %two
    store[0] %a %two)"));
}

TEST_CASE("number_values keeps apart expressions that differ in anything") {
  numbering.keeps(R"(
    %a: i32 = subtract %x %y
    %other_order: i32 = subtract %y %x
    %other_operation: i32 = add %x %y
    %b: i64 = convert %x
    %other_type: u64 = convert %x
    %v: i32x4 = broadcast %x
    %other_lanes: i32x8 = broadcast %x
    %precise: f32 = exp %f
    %fast: f32 = exp[1] %f)");
}

TEST_CASE("number_values reuses a value only within its region") {
  numbering.keeps(R"(
    branch %c
      %a: i32 = add %x %y
      store[0] %i %a
    otherwise
      %b: i32 = add %x %y
      store[0] %i %b
    %after: i32 = add %x %y
    %loaded: i32 = load[0] %i
    store[1] %after %loaded)");
}

// Loads one element twice from a memory that the kernel writes.
std::string loads_around(const std::string& between) {
  return "%a: i32 = load[0] %i\n" + between + "\n%b: i32 = load[0] %i\nstore[0] %a %b";
}

TEST_CASE("number_values shares a load, and forwards a store to it") {
  numbering.turns(loads_around("store[1] %i %x"), "%a: i32 = load[0] %i\nstore[1] %i %x\nstore[0] %a %a");
  numbering.turns(loads_around("store[0] %i %x"), "%a: i32 = load[0] %i\nstore[0] %i %x\nstore[0] %a %x");
}

TEST_CASE("number_values loads again after whatever may change the memory") {
  numbering.keeps(loads_around("store[0] %y %x"));
  numbering.keeps(loads_around("branch %c\n  store[0] %i %x"));
  numbering.keeps(loads_around("barrier[2]"));
  numbering.keeps(loads_around("fence[2]"));
  numbering.keeps(loads_around("%old: i32 = atomic_add[1] %zero %one"));
  numbering.keeps(R"(
    %before: i32 = load[0] %i
    loop[1]
      %now: i32 = load[0] %i
      %next: i32 = add %now %before
      store[0] %i %next
      branch %c
        exit[1])");
}

TEST_CASE("number_values forwards no store of another type, or under a mask") {
  numbering.keeps(loads_around("store[0] %i %f"));
  numbering.keeps(R"(
    %mask: boolx4 = broadcast %c
    %v: i32x4 = broadcast %x
    store[0] %i %v %mask
    %whole: i32x4 = load[0] %i
    %some: i32x4 = load[2] %i %mask
    %all: i32x4 = load[2] %i)");
}

TEST_CASE("number_values trusts a memory that the kernel never writes, unless it has a fence or an atomic") {
  const auto around = [](const std::string& between) {
    return "%a: i32 = load[2] %i\n" + between + "\n%b: i32 = load[2] %i\nstore[0] %a %b";
  };
  numbering.turns(around("barrier[2]"), "%a: i32 = load[2] %i\nbarrier[2]\nstore[0] %a %a");
  numbering.keeps(around("fence[2]"));
  numbering.keeps(around("%flag: i32 = atomic_or[1] %zero %zero"));
}

TEST_CASE("number_values forwards an assignment until the variable may have changed") {
  const std::string start = "variable 0 i32 scratch\nassign[0] %x\n";
  const std::string use = "%v: i32 = read[0]\nstore[0] %i %v";
  numbering.turns(start + use, start + "store[0] %i %x");
  numbering.turns(start + "assign[0] %y\n" + use, start + "assign[0] %y\nstore[0] %i %y");
  numbering.keeps(start + "branch %c\n  assign[0] %y\n" + use);
  numbering.keeps(start + "loop\n  %v: i32 = read[0]\n  store[0] %i %v\n  assign[0] %y");
}

TEST_CASE("number_values sees through a result only if it has one value, which is still visible") {
  const auto arms = [](const std::string& first, const std::string& second) {
    return "variable 0 i32 result\nbranch %c\n  " + first + "\notherwise\n  " + second + '\n';
  };
  const std::string use = "%v: i32 = read[0]\nstore[0] %i %v";
  const std::string agreeing = arms("assign[0] %x", "assign[0] %x");
  numbering.turns(agreeing + use, agreeing + "store[0] %i %x");
  numbering.keeps(arms("assign[0] %x", "assign[0] %y") + use);
  numbering.keeps(arms("%sum: i32 = add %x %y\n  assign[0] %sum", "exit[0]") + use);
}

TEST_CASE("number_values sees through a carried variable only if no turn changes it") {
  const auto loop = [](const std::string& body) {
    return "variable 0 i32 carried\nvariable 1 i32 carried\nassign[0] %x\nloop\n  " + body;
  };
  const std::string use = "%v: i32 = read[0]\n  store[0] %i %v\n  ";
  numbering.turns(loop(use + "assign[0] %v"), loop("store[0] %i %x\n  assign[0] %x"));
  numbering.turns(loop(use + "assign[0] %x"), loop("store[0] %i %x\n  assign[0] %x"));
  numbering.keeps(loop(use + "assign[0] %y"));
  numbering.keeps("assign[1] %y\n" + loop(use + "%w: i32 = read[1]\n  assign[0] %w\n  assign[1] %v"));
}

TEST_CASE("number_values keeps only the arm that a constant condition takes") {
  const auto on = [](const std::string& condition) {
    return "branch " + condition + "\n  store[0] %i %x\notherwise\n  store[0] %i %y";
  };
  numbering.turns(on("%true"), "store[0] %i %x");
  numbering.turns(on("%false"), "store[0] %i %y");
  const std::string arm = "\n  branch %c\n    exit[1]\n  store[0] %i %x";
  numbering.turns("branch[1] %true" + arm, "block[1]" + arm);
}

TEST_CASE("number_values knows a condition inside its branch, and as much of its parts as follows") {
  // Prints c and d in the first arm, in the second, and after the branch.
  const auto on = [](const std::string& condition, const std::string& in_first, const std::string& in_second) {
    return "%test: bool = " + condition + "\nbranch %test\n  print[0] " + in_first + "\notherwise\n  print[0] " +
           in_second + "\nprint[0] %c %d\nformat 0 \"%d %d\"";
  };
  const auto knows = [&](const std::string& condition, const std::string& in_first, const std::string& in_second) {
    numbering.turns(on(condition, "%c %d", "%c %d"), on(condition, in_first, in_second));
  };
  knows("logical_not %c", "%false %d", "%true %d");
  knows("bit_and %c %d", "%true %true", "%c %d");
  knows("bit_or %c %d", "%c %d", "%false %false");
  knows("bit_xor %c %d", "%c %d", "%c %d");
}

TEST_CASE("number_values knows a condition to be false only after a branch that always jumps further away") {
  numbering.turns("branch %c\n  exit[0]\nstore[0] %i %c", "branch %c\n  exit[0]\nstore[0] %i %false");
  numbering.keeps("branch[1] %c\n  exit[1]\nstore[0] %i %c");
  numbering.keeps("branch %c\n  branch %d\n    exit[0]\nstore[0] %i %c");
  numbering.keeps("block[1]\n  branch %c\n    exit[1]\nstore[0] %i %c");
}

}  // namespace
