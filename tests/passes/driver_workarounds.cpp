// The passes that keep a driver from trapping, from refusing a kernel, or from giving bits that depend on how an
// operand reached it.
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <string>

#include "amp/lower/driver/driver_maths.hpp"
#include "amp/lower/driver/exact_fmod.hpp"
#include "amp/lower/driver/hidden_constants.hpp"
#include "amp/lower/driver/parameter_buffer.hpp"
#include "amp/lower/driver/safe_division.hpp"
#include "amp/simplify/whole_powers.hpp"
#include "support/catch.hpp"
#include "support/ir_text.hpp"
#include "support/pass_tester.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using testing::pass_tester;

constexpr const char* shared = R"(
    memory 0 global
    memory 1 item 16
    parameter 0 i32
    parameter 1 i32
    parameter 2 f32
    parameter 3 f32
    parameter 4 bool
    %n: i32 = parameter[0]
    %d: i32 = parameter[1]
    %x: f32 = parameter[2]
    %y: f32 = parameter[3]
    %c: bool = parameter[4]
    %zero: i32 = constant[0]
    %one: i32 = constant[1]
    %minus_one: i32 = constant[-1]
    %nought: f32 = constant[0]
    %two: f32 = constant[2])";

const pass_tester dividing(passes::make_divisions_safe, shared);

TEST_CASE("make_divisions_safe divides by one in place of 0 and -1, and negates only a quotient") {
  const std::string safe_divisor = R"(
    %is_zero: bool = equal %d %zero
    %is_minus_one: bool = equal %d %minus_one
    %would_trap: bool = bit_or %is_zero %is_minus_one
    %divisor: i32 = select %would_trap %one %d)";
  dividing.turns("%r: i32 = divide %n %d", safe_divisor + R"(
    %quotient: i32 = divide %n %divisor
    %unsigned: u32 = reinterpret %quotient
    %negated: u32 = negate %unsigned
    %signed: i32 = reinterpret %negated
    %corrected: i32 = select %is_minus_one %signed %quotient
    %r: i32 = convert %corrected)");
  dividing.turns("%r: i32 = modulo %n %d", safe_divisor + R"(
    %remainder: i32 = modulo %n %divisor
    %r: i32 = convert %remainder)");
}

TEST_CASE("make_divisions_safe does not take the largest unsigned number for -1") {
  const std::string operands = "%a: u64x4 = load[0] %n\n%b: u64x4 = load[0] %d\n";
  dividing.turns(operands + "%r: u64x4 = divide %a %b", operands + R"(
%zeros: u64x4 = constant[0]
%ones: u64x4 = constant[1]
%is_zero: boolx4 = equal %b %zeros
%divisor: u64x4 = select %is_zero %ones %b
%quotient: u64x4 = divide %a %divisor
%r: u64x4 = convert %quotient)");
}

TEST_CASE("make_divisions_safe leaves only the divisions that cannot trap") {
  const auto is_guarded = [](const std::string& division) {
    return ir::contains_operation(dividing.run(division).body, ir::operation::select);
  };
  const auto by_vector_of = [](const std::string& divisor) {
    return "%a: i32x4 = load[0] %n\n%b: i32x4 = broadcast " + divisor + "\n%r: i32x4 = divide %a %b";
  };
  dividing.keeps("%three: i32 = constant[-3]\n%r: i32 = divide %n %three");
  dividing.keeps(by_vector_of("%one"));
  dividing.keeps("%r: f32 = divide %x %y");
  CHECK(is_guarded("%r: i32 = divide %n %zero"));
  CHECK(is_guarded("%r: i32 = modulo %n %minus_one"));
  CHECK(is_guarded("%r: i32 = divide %one %d"));
  CHECK(is_guarded(by_vector_of("%d")));
  CHECK(is_guarded("block\n  %r: i32 = divide %n %d"));
}

const pass_tester correcting(passes::correct_fmod, shared);

TEST_CASE("correct_fmod turns a result as large as the divisor into a zero of the same sign") {
  correcting.turns("%r: f32 = fmod %x %y", R"(
    %given: f32 = fmod %x %y
    %size: f32 = fabs %given
    %divisor: f32 = fabs %y
    %same: bool = equal %size %divisor
    %signed: f32 = multiply %given %nought
    %chosen: f32 = select %same %signed %given
    %r: f32 = convert %chosen)");
  correcting.keeps("%r: f32 = remainder %x %y");
}

const pass_tester resizing(passes::call_maths_at_one_size, shared);

TEST_CASE("call_maths_at_one_size splits a wide call") {
  const std::string operands = "%a: f64x8 = load[0] %n\n%b: f64x8 = load[0] %d\n";
  resizing.turns(operands + "%r: f64x8 = pow[1] %a %b", operands + R"(
%a_low: f64x4 = shuffle[0x3210] %a
%b_low: f64x4 = shuffle[0x3210] %b
%low: f64x4 = pow[1] %a_low %b_low
%a_high: f64x4 = shuffle[0x7654] %a
%b_high: f64x4 = shuffle[0x7654] %b
%high: f64x4 = pow[1] %a_high %b_high
%whole: f64x8 = pack %low %high
%r: f64x8 = convert %whole)");
}

TEST_CASE("call_maths_at_one_size widens a narrow call by repeating its lanes") {
  resizing.turns("%r: f32 = erf %x", R"(
    %wide: f32x8 = broadcast %x
    %all: f32x8 = erf %wide
    %first: f32 = shuffle[0] %all
    %r: f32 = convert %first)");
  resizing.turns("%a: f32x4 = load[0] %n\n%r: f32x4 = erf %a", R"(
    %a: f32x4 = load[0] %n
    %wide: f32x8 = shuffle[0x32103210] %a
    %all: f32x8 = erf %wide
    %half: f32x4 = shuffle[0x3210] %all
    %r: f32x4 = convert %half)");
}

TEST_CASE("call_maths_at_one_size leaves only the calls whose result is the same at every size") {
  const auto is_resized = [](const std::string& type, const std::string& call) {
    const std::string input = "%a: " + type + " = load[0] %n\n%r: " + type + " = " + call;
    return ir::contains_operation(resizing.run(input).body, ir::operation::shuffle);
  };
  CHECK_FALSE(is_resized("f32x8", "erf %a"));
  CHECK_FALSE(is_resized("f64x4", "erf %a"));
  for (const char* exact : {"sqrt %a", "fabs %a", "ceil %a", "floor %a", "rint %a", "round %a", "trunc %a",
                            "fmin %a %a", "fmax %a %a", "copysign %a %a", "fma %a %a %a", "divide %a %a"})
    CHECK_FALSE(is_resized("f32x16", exact));
  CHECK(is_resized("f32x16", "sqrt[1] %a"));

  CHECK_FALSE(is_resized("f32x16", "rsqrt[1] %a"));
  CHECK(is_resized("f32", "rsqrt[1] %a"));
  CHECK(is_resized("f32x16", "rsqrt %a"));
  CHECK(is_resized("f64x8", "rsqrt[1] %a"));
  CHECK(is_resized("f32x16", "exp[1] %a"));
}

const pass_tester hiding([](ir::kernel& kernel) { passes::hide_constants(kernel, 3); },
                         shared + std::string("\n    %argument: i32 = launch_argument[3]"));

// Statements that define %hidden as a copy of a float that the driver cannot see through.
std::string hidden_copy_of(const std::string& name) {
  return "%bits: i32 = reinterpret " + name +
         "\n%mixed: i32 = bit_xor %bits %argument\n%hidden: f32 = reinterpret %mixed\n";
}

int hidden_in(const std::string& input) {
  int count = 0;
  const ir::kernel kernel = hiding.run(input);
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) { count += each.op == ir::operation::bit_xor; });
  return count;
}

TEST_CASE("hide_constants hides a zero from whatever orders numbers") {
  for (const std::string op :
       {"bool = less", "bool = less_equal", "bool = greater", "bool = greater_equal", "f32 = fmin", "f32 = fmax"}) {
    hiding.turns("%r: " + op + " %x %nought", hidden_copy_of("%nought") + "%r: " + op + " %x %hidden");
  }
  CHECK(hidden_in("%negative: f32 = constant[-0]\n%r: bool = less %negative %x") == 1);
  CHECK(hidden_in("%computed: f32 = subtract %two %two\n%r: bool = less %x %computed") == 1);
}

TEST_CASE("hide_constants leaves a comparison that cannot be between two known zeros") {
  hiding.keeps("%r: bool = less %x %y");
  hiding.keeps("%r: bool = less %x %two");
  hiding.keeps("%r: bool = less %two %nought\n%s: bool = less %nought %two");
  hiding.keeps("%a: f32 = select %c %x %two\n%r: bool = less %a %y");
  hiding.keeps("%r: bool = equal %x %nought");
  hiding.keeps("%r: bool = less %n %zero");
  hiding.keeps("%a: f32 = add %x %nought\n%r: bool = less %a %y");
}

TEST_CASE("hide_constants mixes every bit of a double, and every lane of a vector") {
  const std::string operands = "%a: f64x4 = load[0] %n\n%zeros: f64x4 = constant[-0]\n";
  hiding.turns(operands + "%r: boolx4 = less %a %zeros", operands + R"(
%wide: i64 = convert %argument
%lanes: i64x4 = broadcast %wide
%bits: i64x4 = reinterpret %zeros
%mixed: i64x4 = bit_xor %bits %lanes
%hidden: f64x4 = reinterpret %mixed
%r: boolx4 = less %a %hidden)");
}

TEST_CASE("hide_constants hides a zero where it first appears") {
  const auto running_maximum = [](const std::string& start) {
    return "assign[0] " + start + R"(
variable 0 f32 carried
loop
  %best: f32 = read[0]
  %element: f32 = load[0] %n
  %is_better: bool = greater %element %best
  %next: f32 = select %is_better %element %best
  assign[0] %next)";
  };
  hiding.turns(running_maximum("%nought"), hidden_copy_of("%nought") + running_maximum("%hidden"));

  const std::string compare = "\n%r: bool = less %a %x";
  const std::string load = "\n%a: f32 = load[1] %n" + compare;
  hiding.turns("store[1] %d %nought" + load, hidden_copy_of("%nought") + "store[1] %d %hidden" + load);
  hiding.turns("%a: f32 = select %c %nought %y" + compare,
               hidden_copy_of("%nought") + "%a: f32 = select %c %hidden %y" + compare);
  const std::string compare_lanes = "\n%w: f32x4 = load[0] %n\n%r: boolx4 = less %v %w";
  hiding.turns("%v: f32x4 = broadcast %nought" + compare_lanes,
               hidden_copy_of("%nought") + "%v: f32x4 = broadcast %hidden" + compare_lanes);
  const std::string first_lane = " %y\n%a: f32 = shuffle[0] %v" + compare;
  hiding.turns("%v: f32x2 = pack %nought" + first_lane,
               hidden_copy_of("%nought") + "%v: f32x2 = pack %hidden" + first_lane);
}

TEST_CASE("hide_constants hides each operand of a maths function that the driver might work out") {
  hiding.turns("%r: f32 = atan2 %x %two", hidden_copy_of("%two") + "%r: f32 = atan2 %x %hidden");
  const std::string call = "\n%r: f32 = erf %a";
  CHECK(hidden_in("%r: f32 = rint %two") == 1);
  CHECK(hidden_in("%a: f32 = multiply %two %two" + call) == 1);
  CHECK(hidden_in("%a: f32 = select %c %x %two" + call) == 1);
  CHECK(hidden_in("%id: i64 = local_id[0]\n%a: f32 = convert %id" + call) == 1);
  CHECK(hidden_in("%lane: i32 = lane_index[0]\n%a: f32 = convert %lane" + call) == 1);
  CHECK(hidden_in("store[1] %n %two\n%a: f32 = load[1] %d" + call) == 1);
  // Known from the second turn on.
  CHECK(hidden_in(R"(
    variable 0 f32 carried
    assign[0] %x
    loop
      %a: f32 = read[0]
      %r: f32 = erf %a
      assign[0] %two)") == 1);
}

TEST_CASE("hide_constants leaves operands that are unknown, or that fold exactly") {
  hiding.keeps("%a: f32 = multiply %x %two\n%r: f32 = erf %a");
  hiding.keeps("store[1] %n %two\n%a: f32 = load[0] %zero\n%r: f32 = erf %a");
  hiding.keeps("variable 0 f32 scratch\nassign[0] %two\n%a: f32 = load[0] %n\n%r: f32 = erf %a");
  hiding.keeps("%r: f32 = sqrt %two\n%s: f32 = fma %two %two %x");
  CHECK(hidden_in("%a: f32 = erf %two\n%r: f32 = erf %a") == 1);
}

TEST_CASE("hide_constants says whether the kernel needs its new argument") {
  ir::kernel folded = testing::kernel_of("%two: f32 = constant[2]\n%r: f32 = erf %two");
  ir::kernel exact = testing::kernel_of("%two: f32 = constant[2]\n%r: f32 = add %two %two");
  CHECK(passes::hide_constants(folded, 0));
  CHECK_FALSE(passes::hide_constants(exact, 0));
}

TEST_CASE("move_parameters_to_buffer loads each parameter's bits from a new last memory") {
  CHECK(testing::after(passes::move_parameters_to_buffer, R"(
    memory 0 global
    parameter 0 i16
    parameter 1 f32
    parameter 2 f64
    %double: f64 = parameter[2]
    %short: i16 = parameter[0]
    block
      %float: f32 = parameter[1])") == testing::canonical(R"(
    memory 0 global
    memory 1 global
    %two: i32 = constant[2]
    %third: u64 = load[1] %two
    %all_bits: u64 = convert %third
    %as_double: f64 = reinterpret %all_bits
    %double: f64 = convert %as_double
    %zero: i32 = constant[0]
    %first: u64 = load[1] %zero
    %short: i16 = convert %first
    block
      %one: i32 = constant[1]
      %second: u64 = load[1] %one
      %low_bits: u32 = convert %second
      %as_float: f32 = reinterpret %low_bits
      %float: f32 = convert %as_float)"));
}

TEST_CASE("exceeds_argument_limit counts eight bytes for each buffer, parameter and launch argument") {
  const std::string memories = "memory 0 global\nmemory 1 constant 16\nmemory 2 tile 16\nmemory 3 item 16\n";
  const ir::kernel kernel = testing::kernel_of(memories + "parameter 0 u8\nparameter 1 f64");
  CHECK_FALSE(passes::exceeds_argument_limit(kernel, 3, 56));
  CHECK(passes::exceeds_argument_limit(kernel, 3, 55));
  CHECK_FALSE(passes::exceeds_argument_limit(testing::kernel_of(memories), 3, 8));  // There is nothing to move.
}

const pass_tester multiplying(passes::expand_whole_powers, shared);

std::string constant_power(const std::string& exponent) {
  return "%exponent: f32 = constant[" + exponent + "]\n%r: f32 = pow %x %exponent";
}

TEST_CASE("expand_whole_powers multiplies out a constant exponent") {
  multiplying.turns(constant_power("1"), "%r: f32 = convert %x");
  multiplying.turns(constant_power("5"), R"(
    %square: f32 = multiply %x %x
    %fourth: f32 = multiply %square %square
    %fifth: f32 = multiply %fourth %x
    %r: f32 = convert %fifth)");
  multiplying.turns("%a: f64 = load[0] %n\n%exponent: f64 = constant[2]\n%r: f64 = pow %a %exponent",
                    "%a: f64 = load[0] %n\n%square: f64 = multiply %a %a\n%r: f64 = convert %square");
}

TEST_CASE("expand_whole_powers leaves a constant exponent that is not whole or not from 1 to 16") {
  for (const char* exponent : {"0", "-2", "2.5", "17", "inf", "nan"}) multiplying.keeps(constant_power(exponent));
  multiplying.keeps("%r: f32 = atan2 %x %two");
}

TEST_CASE("expand_whole_powers says whether it changed anything") {
  ir::kernel whole = testing::kernel_of("%a: f32 = constant[3]\n%r: f32 = pow %a %a");
  ir::kernel other = testing::kernel_of("%a: f32 = constant[3.5]\n%r: f32 = pow %a %a");
  CHECK(passes::expand_whole_powers(whole));
  CHECK_FALSE(passes::expand_whole_powers(other));
}

// Runs what expand_whole_powers makes of one `pow`, with %x and %y as given. Every value is held as a float.
class power_interpreter {
 public:
  static constexpr float called = -1;  // Stands for the result of a precise `pow`; a fast one gives twice that.

  power_interpreter(float x, float y) : x_(x), y_(y) {}

  float result_of(const std::string& input) {
    const ir::kernel kernel = multiplying.run(input);
    run(kernel, kernel.body);
    return values_.at(kernel.body.back().result);
  }

 private:
  void run(const ir::kernel& kernel, const ir::region& statements) {
    for (const ir::statement& each : statements) {
      if (each.op == ir::operation::branch) {
        run(kernel, values_.at(each.operands[0]) != 0 ? each.body : each.otherwise);
      } else if (each.op == ir::operation::assign) {
        variable_ = values_.at(each.operands[0]);
      } else {
        values_[each.result] = compute(each, ir::is_floating(kernel.values[each.result].element));
      }
    }
  }

  [[nodiscard]] float compute(const ir::statement& each, bool is_float) const {
    using ir::operation;
    const auto operand = [&](std::size_t which) { return values_.at(each.operands.at(which)); };
    const auto integer = [&](std::size_t which) {
      REQUIRE(std::abs(operand(which)) < 0x1p31F);
      return static_cast<int>(operand(which));
    };
    const auto number = [](auto plain) { return static_cast<float>(plain); };
    // clang-format off
    switch (each.op) {
      case operation::parameter: return each.immediate == 2 ? x_ : y_;
      case operation::constant: return is_float ? ir::from_bits<float>(each.immediate) : number(each.immediate);
      case operation::read: return variable_;
      case operation::convert: return is_float ? operand(0) : number(integer(0));
      case operation::select: return operand(0) != 0 ? operand(1) : operand(2);
      case operation::multiply: return operand(0) * operand(1);
      case operation::bit_and: return number(integer(0) & integer(1));
      case operation::less: return number(operand(0) < operand(1));
      case operation::greater: return number(operand(0) > operand(1));
      case operation::equal: return number(operand(0) == operand(1));
      case operation::not_equal: return number(operand(0) != operand(1));
      default: REQUIRE(each.op == operation::pow);
    }
    // clang-format on
    return each.immediate == ir::fast_precision ? 2 * called : called;
  }

  float x_, y_;
  float variable_ = 0;
  std::map<ir::value, float> values_;
};

TEST_CASE("expand_whole_powers gives the same bits whether or not the exponent is a constant") {
  for (const float base : {1.1F, -0.7F, 3.3F}) {
    for (int exponent = 1; exponent <= 16; ++exponent) {
      power_interpreter interpreter(base, static_cast<float>(exponent));
      const float literal = interpreter.result_of(constant_power(std::to_string(exponent)));
      CHECK(literal == interpreter.result_of("%r: f32 = pow %x %y"));
      CHECK(literal == Approx(std::pow(double{base}, exponent)).epsilon(16 * 0x1p-24));
    }
  }
}

TEST_CASE("expand_whole_powers calls pow for any other exponent, and converts none that is out of range") {
  for (const float exponent : {0.0F, -2.0F, 2.5F, 17.0F, 1e30F, -1e30F, std::numeric_limits<float>::quiet_NaN()})
    CHECK(power_interpreter(2, exponent).result_of("%r: f32 = pow %x %y") == power_interpreter::called);
  CHECK(power_interpreter(2, 0.5F).result_of("%r: f32 = pow[1] %x %y") == 2 * power_interpreter::called);
}

}  // namespace
