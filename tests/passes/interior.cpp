// The three steps of a sweep that reason about the column: interior, guards and unroll_windows.
#include "amp/lower/cpu/interior.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "amp/lower/cpu/guards.hpp"
#include "amp/lower/cpu/unroll.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using ir::operation;
using ir::scalar;

constexpr int lanes = 16;

// Each test adds statements to these. Columns follow dimension 0, and parameters 1 and 2 stand for a group's first and
// last.
const std::string start = R"(
kernel test rank 2
memory 0 global
memory 1 global
memory 2 thread 4
parameter 0 i32
parameter 1 i32
parameter 2 i32
format 0 "%d"
variable 0 i32 carried
variable 1 i32 carried
variable 2 i32 result
variable 3 i64 carried
%x: i32 = global_index[0]
%n: i32 = parameter[0]
%zero: i32 = constant[0]
%one: i32 = constant[1]
%twenty: i32 = constant[20]
)";

std::string constant(const std::string& name, std::int64_t number, const std::string& type = "i32") {
  return '%' + name + ": " + type + " = constant[" + std::to_string(number) + "]\n";
}

// The outline starts with a line break, as a raw string does.
std::string simplified(ir::kernel kernel) {
  passes::simplify(kernel);
  return '\n' + testing::outline(kernel);
}

// The outline of what `fill(body, build)` builds from a body with these statements.
template <class Fill>
std::string built(const std::string& statements, Fill fill) {
  const ir::kernel body = testing::kernel_of(start + statements);
  ir::kernel result = passes::empty_like(body);
  passes::builder build(result, result.body);
  fill(body, build);
  return simplified(result);
}

// The same for the value that `compute(body, build)` returns.
template <class Compute>
std::string computed(const std::string& statements, Compute compute) {
  const std::string text = built(statements, [&](const ir::kernel& body, passes::builder& build) {
    const ir::value result = compute(body, build);
    build.store(0, build.int32(0), result);
  });
  const std::string store = "store[0] 0, ";
  const std::size_t first = text.find(store) + store.size();
  return text.substr(first, text.size() - 1 - first);
}

passes::interior for_any_group(const ir::kernel& body, passes::builder& build) {
  const ir::value first = build.emit(operation::parameter, {scalar::int32}, {}, 1);
  const ir::value last = build.emit(operation::parameter, {scalar::int32}, {}, 2);
  return {body, build, 0, lanes, {first}, {last}};
}

std::string condition(const std::string& statements) {
  return computed(statements, [](const ir::kernel& body, passes::builder& build) {
    return for_any_group(body, build).condition();
  });
}

std::string interior_copy(const std::string& statements) {
  return built(statements, [](const ir::kernel& body, passes::builder& build) {
    for_any_group(body, build).copy({build.emit(operation::global_index, {scalar::int32})});
  });
}

// The statements must not use parameters, so that the condition folds to a constant.
bool is_interior(int first, const std::string& statements) {
  const std::string outcome = computed(statements, [first](const ir::kernel& body, passes::builder& build) {
    return passes::interior(body, build, 0, lanes, {build.int32(first)}, {build.int32(first + lanes - 1)}).condition();
  });
  REQUIRE((outcome == "false" || outcome == "true"));
  return outcome == "true";
}

bool is_left_alone(const std::string& statements) {
  const std::string body = statements + "\nstore[1] %x %it";
  return condition(body) == "true" && interior_copy(body) == simplified(testing::kernel_of(start + body));
}

TEST_CASE("interior: a test is settled by the first column, and a clamp is dropped") {
  const std::string body = R"(
%inside: bool = greater %x %zero
branch %inside
  %right: i32 = add %x %one
  %clamped: i32 = minimum %right %n
  %loaded: i32 = load[0] %clamped
  store[1] %x %loaded)";
  CHECK(condition(body) ==
        "((parameter[1] > 0) == (parameter[2] > 0)) & ((minimum(parameter[1] + 1, parameter[0]) == (parameter[1] + 1)) "
        "& (minimum(parameter[2] + 1, parameter[0]) == (parameter[2] + 1)))");
  CHECK(interior_copy(body) == R"(
branch parameter[1] > 0
  %0: i32 = load[0] global_index[0] + 1
  store[1] global_index[0], %0
)");
}

TEST_CASE("interior: a comparison must come out the same at both ends") {
  const std::string test = "%it: bool = greater %x %twenty";
  CHECK(is_interior(0, test));
  CHECK(!is_interior(16, test));
  CHECK(is_interior(32, test));
}

TEST_CASE("interior: both ends must be on one side of an equality") {
  const std::string op = GENERATE("equal", "not_equal");
  const std::string test = "%it: bool = " + op + " %x %twenty\nstore[1] %x %it";
  CHECK(is_interior(0, test));
  CHECK(!is_interior(16, test));
  CHECK(is_interior(32, test));
  CHECK(interior_copy(test) ==
        (op == "equal" ? "\nstore[1] global_index[0], false\n" : "\nstore[1] global_index[0], true\n"));
}

TEST_CASE("interior: a clamp must take effect at neither end") {
  CHECK(is_interior(0, "%it: i32 = minimum %twenty %x"));
  CHECK(!is_interior(16, "%it: i32 = minimum %twenty %x"));
  CHECK(!is_interior(16, "%it: i32 = maximum %x %twenty"));
  CHECK(is_interior(32, "%it: i32 = maximum %x %twenty"));
}

TEST_CASE("interior: a selection must take the arm that moves") {
  const std::string test = "%past: bool = greater %x %twenty\n";
  CHECK(is_interior(32, test + "%it: i32 = select %past %x %zero"));
  CHECK(!is_interior(0, test + "%it: i32 = select %past %x %zero"));
  CHECK(is_interior(0, test + "%it: i32 = select %past %zero %x"));
  CHECK(!is_interior(32, test + "%it: i32 = select %past %zero %x"));
  CHECK(interior_copy(test + "%it: i32 = select %past %zero %x\nstore[1] %x %it") ==
        "\nstore[1] global_index[0], global_index[0]\n");
}

TEST_CASE("interior: a statement is left alone unless its operands have slopes") {
  CHECK(is_left_alone("%data: i32 = load[0] %zero\n%it: bool = less %x %data"));
  CHECK(is_left_alone("%square: i32 = multiply %x %x\n%it: i32 = minimum %square %n"));
  CHECK(is_left_alone("%u: u32 = convert %x\n%limit: u32 = convert %n\n%it: bool = less %u %limit"));
  CHECK(is_left_alone("%ratio: i32 = divide %twenty %n\n%it: bool = less %x %ratio"));
}

TEST_CASE("interior: a clamp or selection between two moving values is left alone") {
  const std::string mirror = "%mirror: i32 = subtract %n %x\n";
  CHECK(is_left_alone(mirror + "%it: i32 = minimum %x %mirror"));
  CHECK(is_left_alone(mirror + "%c: bool = less %n %one\n%it: i32 = select %c %x %mirror"));
}

// In each of these the comparison is false at both ends of the group, and true for a lane between them.
TEST_CASE("interior: an operand must not wrap within the group") {
  const std::string limits = constant("high", INT32_MAX - 2) + constant("low", INT32_MIN + 2);
  const std::string rising = limits + constant("c", INT32_MAX - 20) + "%sum: i32 = add %x %c\n";
  CHECK(!is_interior(16, rising + "%it: bool = greater %sum %high"));
  CHECK(!is_interior(16, rising + "%it: bool = less %high %sum"));
  CHECK(!is_interior(
      16, limits + constant("c", INT32_MIN + 20) + "%sum: i32 = subtract %c %x\n%it: bool = less %sum %low"));
  CHECK(!is_interior(0, limits + constant("c", INT32_MIN) + constant("eight", 8) +
                            "%a: i32 = add %x %c\n%sum: i32 = subtract %a %eight\n%it: bool = less %sum %low"));
  CHECK(!is_interior((1 << 30) - 8, limits + "%sum: i32 = add %x %x\n%it: bool = greater %sum %high"));
  CHECK(!is_interior(16, limits + constant("c", INT32_MAX - 20) +
                             "%term: i32 = bit_or %c %zero\n%sum: i32 = add %x %term\n%it: bool = greater %sum %high"));
  CHECK(!is_interior(INT32_MAX - 31, limits + constant("sixteen", 16) + constant("eight", 8) + R"(
%a: i32 = add %x %sixteen
%clamped: i32 = maximum %a %zero
%sum: i32 = add %clamped %eight
%it: bool = greater %sum %high)"));
}

TEST_CASE("interior: the column plus at most the number of lanes needs no test for wrapping") {
  const auto plus = [](int added) { return constant("c", added) + "%sum: i32 = add %x %c\n%it: bool = less %sum %n"; };
  CHECK(condition(plus(lanes)) == "((parameter[1] + 16) < parameter[0]) == ((parameter[2] + 16) < parameter[0])");
  CHECK_THAT(condition(plus(lanes + 1)), mentions("(parameter[1] + 17) < 2147479551"));
}

TEST_CASE("interior: an int must not wrap before it is widened, however harmless the wide number looks") {
  const auto back_in_range = [](int added) {
    return constant("c", added) + constant("wide_c", added, "i64") + constant("limit", 20, "i64") + R"(
%sum: i32 = add %x %c
%wide: i64 = convert %sum
%column: i64 = subtract %wide %wide_c
%it: bool = greater %column %limit)";
  };
  CHECK(is_interior(0, back_in_range(1000)));
  CHECK(!is_interior(16, back_in_range(INT32_MAX - 25)));
}

TEST_CASE("interior: a wide number may pass the limits of an int, but not its own") {
  const auto plus = [](std::int64_t added) {
    return constant("c", added, "i64") + constant("high", INT64_MAX - 2, "i64") +
           "%wide: i64 = convert %x\n%sum: i64 = add %wide %c\n%it: bool = greater %sum %high";
  };
  CHECK(is_interior(16, plus(INT32_MAX)));
  CHECK(!is_interior(16, plus(INT64_MAX - 20)));
}

TEST_CASE("interior: between two multiples, a quotient stands still and a remainder counts up") {
  const std::string hundred = constant("hundred", 100);
  CHECK(interior_copy(hundred + "%it: i32 = divide %x %hundred\nstore[1] %x %it") == R"(
%0: i32 = divide parameter[1], 100
store[1] global_index[0], %0
)");
  CHECK(interior_copy("%it: i32 = modulo %x %n\nstore[1] %x %it") ==
        R"(
%0: i32 = divide parameter[1], maximum(parameter[0], 1)
store[1] global_index[0], global_index[0] + -(%0 * maximum(parameter[0], 1))
)");
  CHECK(is_interior(84, hundred + "%it: i32 = modulo %x %hundred"));
  CHECK(!is_interior(85, hundred + "%it: i32 = modulo %x %hundred"));
  CHECK(is_interior(100, hundred + "%it: i32 = modulo %x %hundred"));
}

TEST_CASE("interior: a division needs a dividend that counts up from zero or more, and a positive divisor") {
  const std::string hundred = constant("hundred", 100);
  CHECK(!is_interior(0, hundred + constant("c", -108) + "%a: i32 = add %x %c\n%it: i32 = modulo %a %hundred"));
  CHECK(!is_interior(0, "%nothing: i32 = bit_or %zero %zero\n%it: i32 = modulo %x %nothing"));
  CHECK(is_left_alone(hundred + "%a: i32 = subtract %n %x\n%it: i32 = modulo %a %hundred"));
  CHECK(is_left_alone("%a: i32 = subtract %n %x\n%it: i32 = modulo %x %a"));
  CHECK(is_left_alone("%it: i32 = modulo %x %twenty"));
}

TEST_CASE("interior: the condition never divides by the kernel's own divisor") {
  const std::string division = GENERATE("%r: i32 = modulo %x %n\n", "%r: i32 = divide %x %n\n");
  CHECK(condition(division + "%it: bool = less %r %x") == condition(division));
}

// Of 256 columns. Every work-item stores alike to memory 2.
std::string busy_columns(const std::string& statements) {
  return computed(statements, [](const ir::kernel& body, passes::builder& build) {
    return passes::guard_finder(body, 0, 2).busy_columns(build, {build.int32(0)}, build.int64(256));
  });
}

std::string guarded_by(const std::string& test) { return "%c: bool = " + test + "\nbranch %c\n store[1] %x %x\n"; }

const std::string below_n = "minimum(maximum(1, i64(parameter[0])), 256)";
const std::string up_to_n = "minimum(maximum(1, i64(parameter[0]) + 1), 256)";
const std::string every_column = "256";

TEST_CASE("guards: a bound on the column from above ends the row") {
  CHECK(busy_columns(guarded_by("less %x %n")) == below_n);
  CHECK(busy_columns(guarded_by("greater %n %x")) == below_n);
  CHECK(busy_columns(guarded_by("less_equal %x %n")) == up_to_n);
  CHECK(busy_columns(guarded_by("greater_equal %n %x")) == up_to_n);
  CHECK(busy_columns(guarded_by("equal %x %n")) == up_to_n);
  CHECK(busy_columns(guarded_by("less %x %twenty") + "%d: bool = less %x %one\nbranch %d\n store[0] %x %x") == "20");
}

TEST_CASE("guards: other tests do not") {
  const std::string test = GENERATE("greater %x %n", "greater_equal %x %n", "less %n %x", "less_equal %n %x",
                                    "not_equal %x %n", "less %n %twenty", "greater %n %twenty");
  CHECK(busy_columns(guarded_by(test)) == every_column);
}

TEST_CASE("guards: a bound on the row is not one on the column") {
  CHECK(busy_columns("%row: i32 = global_index[1]\n" + guarded_by("less %row %n")) == every_column);
}

TEST_CASE("guards: one side of an and is enough, but not of an or") {
  const std::string tests = "%a: bool = greater %x %one\n%b: bool = less %x %n\n";
  CHECK(busy_columns(tests + guarded_by("bit_and %a %b")) == below_n);
  CHECK(busy_columns(tests + guarded_by("bit_or %a %b")) == every_column);
}

TEST_CASE("guards: the bound must be the same along the row, and safe to compute early") {
  CHECK(busy_columns("%limit: i32 = add %x %x\n" + guarded_by("less %x %limit")) == every_column);
  CHECK(busy_columns("%limit: i32 = load[0] %zero\n" + guarded_by("less %x %limit")) == every_column);
  CHECK(busy_columns("%limit: i32 = divide %twenty %n\n" + guarded_by("less %x %limit")) == every_column);
}

TEST_CASE("guards: every effect must be under a bound") {
  const std::string effect = GENERATE("store[0] %x %x", "%old: i32 = atomic_add[2] %zero %one", "print[0] %x",
                                      "otherwise\n store[0] %x %x", "block\n store[0] %x %x");
  CHECK(busy_columns(guarded_by("less %x %n") + effect) == every_column);
}

TEST_CASE("guards: the first column always runs, for the stores that all make alike") {
  CHECK(busy_columns(guarded_by("less %x %zero") + "store[2] %zero %n") == "1");
}

std::string unrolled(const std::string& statements) {
  const std::optional<ir::kernel> result = passes::unroll_windows(testing::kernel_of(start + statements), 0);
  return result ? simplified(testing::verified(*result)) : "not unrolled";
}

// A loop of %k from `first`, which ends when `test` holds.
struct window {
  std::string before{};
  std::string first = "%zero";
  std::string ahead{};  // Statements before the test.
  std::string test = "greater %k %one";
  std::string work = " %at: i32 = add %x %k\n %clamped: i32 = minimum %at %n\n store[1] %clamped %k\n";
  std::string next = "add %k %one";

  [[nodiscard]] std::string text() const {
    return before + "assign[0] " + first + "\nloop[1]\n %k: i32 = read[0]\n" + ahead + " %done: bool = " + test +
           "\n branch %done\n  exit[1]\n" + work + " %next: i32 = " + next + "\n assign[0] %next\n";
  }
};

// How many times the work is written out.
int copies(const window& loop) { return testing::occurrences(unrolled(loop.text()), "store[1]"); }

TEST_CASE("unroll_windows: turns are written out, and pass on what the loop carries") {
  CHECK(unrolled(R"(
%first: i32 = constant[-1]
assign[0] %first
assign[1] %zero
loop[1]
  %k: i32 = read[0]
  %sum: i32 = read[1]
  %done: bool = greater %k %one
  branch %done
    assign[2] %sum
    exit[1]
  %at: i32 = add %x %k
  %clamped: i32 = maximum %at %zero
  %loaded: i32 = load[0] %clamped
  %more: i32 = add %sum %loaded
  %next: i32 = add %k %one
  assign[0] %next
  assign[1] %more
%total: i32 = read[2]
store[1] %x %total)") == R"(
%0: i32 = load[0] maximum(global_index[0] + -1, 0)
%1: i32 = load[0] maximum(global_index[0], 0)
%2: i32 = load[0] maximum(global_index[0] + 1, 0)
store[1] global_index[0], (%0 + %1) + %2
)");
}

TEST_CASE("unroll_windows: the turns are counted from the test, the step and both ends") {
  CHECK(copies({}) == 2);
  CHECK(copies({.test = "greater_equal %k %one"}) == 1);
  CHECK(copies({.first = "%twenty", .test = "less %k %one", .next = "subtract %k %one"}) == 20);
  CHECK(copies({.before = constant("three", 3), .test = "greater %k %twenty", .next = "add %k %three"}) == 7);
  CHECK(copies({.ahead = " %early: i32 = add %k %one\n", .test = "greater %early %twenty"}) == 20);
  CHECK(copies({.before = "%end: i32 = add %n %twenty\n", .first = "%n", .test = "equal %k %end"}) == 20);
}

TEST_CASE("unroll_windows: other exits stay, and each turn has its own variables") {
  CHECK(unrolled(window{.work = R"(
 %at: i32 = add %x %k
 %outside: bool = greater %at %n
 branch[3] %outside
  exit[1]
 store[1] %at %k
)"}
                     .text() +
                 "store[0] %x %x") == R"(
branch global_index[0] <= parameter[0]
  store[1] global_index[0], 0
  branch (global_index[0] + 1) <= parameter[0]
    store[1] global_index[0] + 1, 1
store[0] global_index[0], global_index[0]
)");
  CHECK(copies({.work = R"(
 %at: i32 = add %x %k
 %inside: bool = less %at %n
 branch[3] %inside
  assign[2] %at
 otherwise
  assign[2] %n
 %chosen: i32 = read[2]
 store[1] %chosen %k
)"}) == 2);
}

TEST_CASE("unroll_windows: the number of turns must be known") {
  CHECK(copies({.test = "greater %k %n"}) == 0);
  CHECK(copies({.first = "%n"}) == 0);
  CHECK(copies({.ahead = " %twice: i32 = add %k %k\n", .test = "greater %twice %twenty"}) == 0);
  CHECK(copies({.ahead = " %shifted: i32 = add %k %n\n", .test = "greater %shifted %twenty"}) == 0);
  CHECK(copies({.next = "subtract %k %one"}) == 0);
}

TEST_CASE("unroll_windows: a loop from the least int64 to the greatest is not taken for a short one") {
  CHECK(unrolled(constant("least", INT64_MIN, "i64") + constant("most", INT64_MAX, "i64") + constant("step", 1, "i64") +
                 R"(
%wide: i64 = convert %x
assign[3] %least
loop[1]
  %k: i64 = read[3]
  %done: bool = greater_equal %k %most
  branch %done
    exit[1]
  %clamped: i64 = minimum %wide %k
  store[1] %clamped %x
  %next: i64 = add %k %step
  assign[3] %next)") == "not unrolled");
}

TEST_CASE("unroll_windows: the loop must be short, and test an index that its counter moves") {
  CHECK(copies({.before = constant("end", 39), .test = "equal %k %end"}) == 39);
  CHECK(copies({.before = constant("end", 40), .test = "equal %k %end"}) == 0);
  CHECK(copies({.before = constant("leap", 1 << 20), .next = "add %k %leap"}) == 0);
  CHECK(copies({.work = " %at: i32 = add %x %k\n store[1] %at %k\n"}) == 0);
  CHECK(copies({.work = " %clamped: i32 = minimum %x %n\n store[1] %clamped %k\n"}) == 0);
  CHECK(copies({.work = " %clamped: i32 = minimum %k %n\n store[1] %clamped %x\n"}) == 0);
  window large{.test = "equal %k %twenty"};
  for (int added = 0; added < 40; ++added) large.work += " store[0] %x %k\n";
  CHECK(copies(large) == 0);
}

}  // namespace
