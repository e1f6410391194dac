// The analysis of linear expressions, the analyses that build on it, and widen_indices.
#include "amp/analysis/linear_expressions.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/counted_loops.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/analysis/slopes.hpp"
#include "amp/lower/cpu/wide_indices.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/named_kernel.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using passes::exactness;
using passes::pattern;
using testing::named_kernel;

// Each test adds statements to these, and asks about %it.
const std::string start = R"(
kernel test rank 2
memory 0 global
memory 1 thread 4
memory 2 thread 64
memory 3 tile 4
parameter 0 i32
parameter 1 u32
parameter 2 i64
parameter 3 u64
parameter 4 bool
parameter 5 f32
variable 0 i32 carried
variable 1 i32 carried
variable 2 u32 carried
variable 3 f32 carried
variable 4 i32 result
%row: i32 = global_index[0]
%x: i32 = global_index[1]
%n: i32 = parameter[0]
%u: u32 = parameter[1]
%long: i64 = parameter[2]
%size: u64 = parameter[3]
%flag: bool = parameter[4]
%real: f32 = parameter[5]
%zero: i32 = constant[0]
%one: i32 = constant[1]
%three: i32 = constant[3]
)";

// %it is %x added to itself, the sum added to itself, and so on.
std::string doublings(int count) {
  std::string text = "%d0: i32 = add %x %x\n";
  for (int each = 1; each < count; ++each) {
    const std::string last = " %d" + std::to_string(each - 1);
    text += (each + 1 == count ? "%it" : "%d" + std::to_string(each)) + ": i32 = add" + last + last + '\n';
  }
  return text;
}

std::string expression(const std::string& statements) {
  const named_kernel kernel(start + statements);
  const passes::linear_expression found = passes::linear_analysis(kernel.code).expression_of(kernel["it"]);
  std::string text;
  for (const auto& [term, factor] : found.terms) text += std::to_string(factor) + ' ' + kernel.names[term] + " + ";
  return text + std::to_string(found.constant);
}

const std::string left_whole = "1 it + 0";

exactness exactness_of(const std::string& statements) {
  const named_kernel kernel(start + statements);
  const passes::linear_step step = passes::linear_analysis(kernel.code).step_of(kernel["it"], exactness::may_wrap);
  REQUIRE(step.op != passes::linear_operation::term);
  return step.holds;
}

exactness of_conversion(const std::string& from, const std::string& to) {
  return exactness_of("%a: " + from + " = load[0] %x\n%it: " + to + " = convert %a");
}

TEST_CASE("linear expressions: sums, differences, negations and multiples are gathered") {
  CHECK(expression(R"(
%a: i32 = add %x %one
%b: i32 = multiply %a %three
%c: i32 = negate %n
%d: i32 = multiply %three %c
%e: i32 = subtract %b %d
%it: i64 = convert %e)") == "3 x + 3 n + 3");
  CHECK(expression("%a: i32 = add %x %n\n%it: i32 = subtract %a %x") == "1 n + 0");
}

TEST_CASE("linear expressions: what is not linear is a term") {
  CHECK(expression("%it: i32 = multiply %x %n") == left_whole);
  CHECK(expression("%it: i32 = select %flag %x %n") == left_whole);
  CHECK(expression("%it: f32 = add %real %real") == left_whole);
  CHECK(expression("%it: f32 = constant[1]") == left_whole);
  CHECK(expression("%it: i64 = convert %real") == left_whole);
  CHECK(expression("%it: i32 = convert %flag") == left_whole);
}

TEST_CASE("linear expressions: only signed arithmetic of 32 or 64 bits is exact") {
  const std::string operation = GENERATE("add %a %a", "subtract %a %a", "multiply %a %a", "negate %a");
  const auto in = [&](const std::string& type) {
    return exactness_of("%a: " + type + " = load[0] %x\n%it: " + type + " = " + operation);
  };
  CHECK(in("i32") == exactness::exact);
  CHECK(in("i64") == exactness::exact);
  CHECK(in("u64") == exactness::modulo_2_64);
  CHECK(in("u32") == exactness::may_wrap);
  CHECK(in("i16") == exactness::may_wrap);
}

TEST_CASE("linear expressions: a conversion is exact if it keeps every value, or is marked as keeping this one") {
  CHECK(of_conversion("i32", "i32") == exactness::exact);
  CHECK(of_conversion("i32", "i64") == exactness::exact);
  CHECK(of_conversion("u32", "i64") == exactness::exact);
  CHECK(of_conversion("u8", "u32") == exactness::exact);
  CHECK(of_conversion("i32", "u64") == exactness::modulo_2_64);
  CHECK(of_conversion("u64", "i64") == exactness::modulo_2_64);
  CHECK(of_conversion("i8", "u32") == exactness::may_wrap);
  CHECK(of_conversion("u32", "i32") == exactness::may_wrap);
  CHECK(of_conversion("i64", "i32") == exactness::may_wrap);
  CHECK(exactness_of("%it: i32 = convert[1] %long") == exactness::exact);
}

TEST_CASE("linear expressions: a step that is not exact is a term") {
  CHECK(expression("%sum: u32 = add %u %u\n%it: i64 = convert %sum") == "1 sum + 0");
  CHECK(expression("%it: u64 = add %size %size") == left_whole);
  CHECK(expression("%it: i32 = convert %long") == left_whole);
  CHECK(expression("%it: u64 = constant[18446744073709551615]") == left_whole);
}

TEST_CASE("linear expressions: constants and factors stay too small to wrap") {
  CHECK(expression("%it: i64 = constant[9223372036854775807]") == left_whole);
  CHECK(expression("%it: i64 = constant[-9223372036854775808]") == left_whole);
  CHECK(expression(R"(
%large: i64 = constant[4294967296]
%once: i64 = multiply %long %large
%it: i64 = multiply %once %large)") == "4294967296 once + 0");
}

TEST_CASE("linear expressions: only those with the same terms have a distance") {
  const named_kernel kernel(start + "%a: i32 = add %x %three\n%b: i32 = subtract %x %one\n%c: i32 = add %a %x");
  const passes::linear_analysis linear(kernel.code);
  CHECK(linear.distance(kernel["b"], kernel["a"]) == -4);
  CHECK(!linear.distance(kernel["a"], kernel["n"]));
  CHECK(!linear.distance(kernel["c"], kernel["a"]));
}

TEST_CASE("linear expressions: a walk over shared operands is cut short") {
  CHECK(expression(doublings(6)) == "64 x + 0");
  CHECK_THAT(expression(doublings(12)), mentions(" d"));
}

std::optional<std::int64_t> slope(const std::string& statements) {
  const named_kernel kernel(start + statements);
  const passes::linear_analysis linear(kernel.code);
  passes::slopes found(kernel.code, linear, 1);
  ir::for_each_statement(kernel.code.body, [&](const ir::statement& each) { found.derive(each); });
  return found[kernel["it"]];
}

TEST_CASE("slopes: exact steps carry the column's slope") {
  CHECK(slope("%it: i32 = add %x %x") == 2);
  CHECK(slope("%it: i32 = subtract %row %x") == -1);
  CHECK(slope("%it: i32 = negate %x") == -1);
  CHECK(slope("%it: i32 = multiply %x %three") == 3);
  CHECK(slope("%it: i32 = multiply %three %x") == 3);
  CHECK(slope("%it: i64 = convert %x") == 1);
  CHECK(slope("%a: i32 = add %x %n\n%it: i32 = select %flag %a %x") == 1);
  CHECK(slope("%it: i32 = bit_xor %row %n") == 0);
}

TEST_CASE("slopes: there is none where the gain is unknown, steep or not exact") {
  CHECK(!slope("%it: i32 = multiply %x %n"));
  CHECK(!slope("%it: i32 = multiply %x %x"));
  CHECK(!slope("%it: i32 = select %flag %x %n"));
  CHECK(!slope("%c: bool = less %x %n\n%it: i32 = select %c %one %three"));
  CHECK(!slope("%it: u32 = convert %x"));
  CHECK(!slope("%it: u64 = convert %x"));
  CHECK(slope(doublings(8)) == 256);
  CHECK(!slope(doublings(9)));
  CHECK(!slope(R"(
%a: i32 = add %x %x
%b: i32 = add %a %a
%wide: i64 = convert %b
%huge: i64 = constant[4611686018427387905]
%it: i64 = multiply %wide %huge)"));
}

TEST_CASE("slopes: they may cancel in 32 bits, but not after widening") {
  CHECK(slope("%a: i32 = add %x %n\n%it: i32 = subtract %a %x") == 0);
  CHECK(!slope("%a: i32 = add %x %n\n%b: i64 = convert %a\n%c: i64 = convert %x\n%it: i64 = subtract %b %c"));
}

TEST_CASE("slopes: what is not safe to compute early has none") {
  CHECK(slope("%it: i32 = divide %n %three") == 0);
  CHECK(!slope("%it: i32 = divide %three %n"));
  CHECK(!slope("%it: i32 = convert %real"));
  CHECK(!slope("%it: i32 = lane_index"));
  CHECK(!slope("%it: i32 = atomic_add[0] %zero %one"));
  CHECK(slope("%it: i32 = load[1] %zero") == 0);
  CHECK(!slope("%it: i32 = load[1] %zero\nstore[1] %zero %one"));
  CHECK(!slope("%it: i32 = load[2] %n"));
  CHECK(!slope("%it: i32 = load[3] %zero"));
}

bool varies_along(int dimension, const std::string& statements) {
  const named_kernel kernel(start + statements);
  return passes::variation_along(kernel.code, dimension).varies(kernel["it"]);
}

TEST_CASE("coordinates: a value varies along the dimensions that it depends on") {
  CHECK(varies_along(0, "%it: i32 = multiply %row %n"));
  CHECK(!varies_along(1, "%it: i32 = multiply %row %n"));
  CHECK(varies_along(1, "%it: i32 = local_index[1]"));
  CHECK(!varies_along(0, "%it: i32 = local_index[1]"));
  CHECK(varies_along(1, "%it: i32 = atomic_add[0] %zero %one"));
}

pattern guess(const std::string& statements) {
  const named_kernel kernel(start + statements);
  return passes::guess_patterns(kernel.code, passes::variation_along(kernel.code, 1))[kernel["it"]];
}

TEST_CASE("patterns: offsets, clamps, remainders and conversions leave an index consecutive") {
  CHECK(guess("%it: i32 = add %row %n") == pattern::uniform);
  CHECK(guess("%it: i32 = add %x %row") == pattern::consecutive);
  CHECK(guess("%it: i32 = minimum %n %x") == pattern::consecutive);
  CHECK(guess("%it: i32 = modulo %x %n") == pattern::consecutive);
  CHECK(guess("%a: u32 = convert %x\n%it: u32 = add %a %u") == pattern::consecutive);
  CHECK(guess("%c: bool = less %x %n\n%it: i32 = select %c %x %n") == pattern::consecutive);
  CHECK(guess("assign[4] %x\n%it: i32 = read[4]") == pattern::consecutive);
}

TEST_CASE("patterns: multiples are strided, and the rest scattered") {
  CHECK(guess("%it: i32 = multiply %x %n") == pattern::strided);
  CHECK(guess("%it: i32 = add %x %x") == pattern::strided);
  CHECK(guess("%it: i32 = shift_left %x %one") == pattern::strided);
  CHECK(guess("%it: i32 = multiply %x %x") == pattern::scattered);
  CHECK(guess("%it: i32 = modulo %n %x") == pattern::scattered);
  CHECK(guess("%it: i32 = load[0] %x") == pattern::scattered);
  CHECK(guess("%a: f32 = convert %x\n%it: i32 = convert %a") == pattern::scattered);
  CHECK(guess("%c: bool = less %x %n\n%it: i32 = select %c %one %n") == pattern::scattered);
}

// The step of the loop that ends the kernel, if it is counted.
std::optional<std::int64_t> step_of_loop(const std::string& statements) {
  const ir::kernel kernel = ir::parse(start + statements);
  ir::verify(kernel);  // The analysis checks for itself how a variable is used, so some cases break those rules.
  const passes::linear_analysis linear(kernel);
  const ir::region& around = kernel.body.back().op == ir::operation::block ? kernel.body.back().body : kernel.body;
  const auto found = passes::loop_counter(kernel, linear).count(around.back(), around);
  return found ? std::optional(found->step) : std::nullopt;
}

// `test` may use %k, and `next` must define %next.
std::string loop_with(const std::string& test, const std::string& next = "%next: i32 = add %k %three") {
  return "assign[0] %zero\nloop[1]\n %k: i32 = read[0]\n " + test + "\n " + next + "\n assign[0] %next\n";
}

const std::string compare_counter = "%done: bool = greater %k %n\n ";
const std::string usual_test = compare_counter + "branch %done\n  exit[1]";

TEST_CASE("counted loops: the counter is the carried value that is tested and takes even steps") {
  CHECK(step_of_loop(loop_with(usual_test)) == 3);
  CHECK(step_of_loop(loop_with(usual_test, "%next: i32 = subtract %k %one")) == -1);
  CHECK(step_of_loop(R"(
assign[0] %zero
assign[1] %zero
loop[1]
  %other: i32 = read[0]
  %k: i32 = read[1]
  %done: bool = greater %k %n
  branch %done
    exit[1]
  %more: i32 = add %other %one
  %next: i32 = add %k %three
  assign[0] %more
  assign[1] %next)") == 3);
}

TEST_CASE("counted loops: the step must be a constant, and exact") {
  CHECK(!step_of_loop(loop_with(usual_test, "%next: i32 = add %k %n")));
  CHECK(!step_of_loop(R"(
%step: u32 = constant[1]
assign[2] %u
loop[1]
  %k: u32 = read[2]
  %done: bool = less %k %u
  branch %done
    exit[1]
  %next: u32 = add %k %step
  assign[2] %next)"));
  CHECK(!step_of_loop(R"(
assign[3] %real
loop[1]
  %k: f32 = read[3]
  %done: bool = equal %k %real
  branch %done
    exit[1]
  assign[3] %k)"));
}

TEST_CASE("counted loops: the test must be a comparison that always leaves, and does nothing otherwise") {
  CHECK(!step_of_loop(loop_with("%done: bool = convert %k\n branch %done\n  exit[1]")));
  CHECK(!step_of_loop(loop_with(compare_counter + "branch %done\n  store[0] %x %k")));
  CHECK(!step_of_loop(loop_with(compare_counter + "branch[2] %done\n  branch[3] %flag\n   exit[2]\n  exit[1]")));
  CHECK(!step_of_loop(loop_with(usual_test + "\n otherwise\n  store[0] %x %k")));
}

TEST_CASE("counted loops: a carried variable must have just its three accesses") {
  const std::string turn = "  %k: i32 = read[0]\n  %done: bool = greater %k %n\n  branch %done\n   exit[1]\n";
  const std::string count = "  %next: i32 = add %k %one\n  assign[0] %next";
  CHECK(step_of_loop("block[2]\n assign[0] %zero\n loop[1]\n" + turn + count) == 1);
  CHECK(!step_of_loop("assign[0] %zero\nblock[2]\n loop[1]\n" + turn + count));
  CHECK(!step_of_loop("assign[0] %zero\nloop[1]\n" + turn + "  block[2]\n   assign[0] %one"));
  CHECK(!step_of_loop("branch[3] %flag\n assign[0] %one\n exit[0]\nassign[0] %zero\nloop[1]\n" + turn + count));
}

// The index %it, after the pass. Nothing has tidied away its `+ 0`.
std::string widened(const std::string& statements) {
  ir::kernel kernel = testing::kernel_of(start + statements + "\nstore[0] %it %zero");
  passes::widen_indices(kernel);
  const std::string text = testing::outline(kernel);
  const std::size_t first = text.rfind("store[0] ") + 9;
  return text.substr(first, text.rfind(", 0\n") - first);
}

TEST_CASE("widen_indices: an index becomes a sum of 64-bit terms, with the constant last") {
  CHECK(widened(R"(
%left: i32 = subtract %x %one
%start: i32 = multiply %row %n
%it: i32 = add %left %start)") ==
        "(i64(global_index[1]) + ((i64(global_index[0]) + 0) * (i64(parameter[0]) + 0))) + -1");
  CHECK(widened("%a: i32 = add %x %one\n%it: i32 = multiply %a %three") == "(i64(global_index[1]) * 3) + 3");
  CHECK(widened("%it: i32 = subtract %three %x") == "(0 - i64(global_index[1])) + 3");
  CHECK(widened("%c: i64 = constant[5]\n%a: i64 = add %long %c\n%it: i32 = convert[1] %a") == "parameter[2] + 5");
}

TEST_CASE("widen_indices: what may wrap is computed as it was") {
  CHECK(widened("%a: u32 = add %u %u\n%it: i64 = convert %a") == "i64(parameter[1] + parameter[1]) + 0");
  CHECK(widened("%a: i64 = add %long %long\n%it: i32 = convert %a") == "i64(i32(parameter[2] + parameter[2])) + 0");
  CHECK(widened("%it: i32 = convert %u") == "i64(i32(parameter[1])) + 0");
}

TEST_CASE("widen_indices: a byte that has been converted to an int stays so") {
  CHECK(widened("%a: u8 = load[0] %x\n%it: i32 = convert %a") == "i64(i32(%0)) + 0");
}

}  // namespace
