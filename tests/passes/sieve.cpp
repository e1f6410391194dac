// Testing many turns of a scalar loop at once. The interpreter runs each loop before and after, on every short range.
#include "amp/lower/simd/sieve.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/ir_interpreter.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

// A loop over %j from %start to %end, which carries %sum. A turn assigns variable 2 the sum that it leaves.
std::string loop_of(const std::string& turn, const std::string& test = "greater_equal %j %end",
                    const std::string& step = "%one") {
  std::string indented;
  for (const char each : unindented(turn)) indented += each == '\n' ? "\n    " : std::string{each};
  return R"(
memory 0 global
memory 1 global
parameter 0 i32
parameter 1 i32
variable 0 i32 carried
variable 1 i32 carried
variable 2 i32 result
%start: i32 = parameter[0]
%end: i32 = parameter[1]
%zero: i32 = constant[0]
%one: i32 = constant[1]
%two: i32 = constant[2]
%three: i32 = constant[3]
%five: i32 = constant[5]
assign[0] %start
assign[1] %zero
loop[1]
  %j: i32 = read[0]
  %sum: i32 = read[1]
  %done: bool = )" +
         test + R"(
  branch %done
    store[1] %zero %sum
    store[1] %one %j
    exit[1]
  block[2]
    )" + indented +
         R"(
  %left: i32 = read[2]
  %next: i32 = add %j )" +
         step + R"(
  assign[0] %next
  assign[1] %left
)";
}

// Changes the sum, in a way that depends on the order of the turns, if %passes.
const std::string guarded_work = R"(
branch %passes
  %mixed: i32 = bit_xor %sum %j
  %more: i32 = add %mixed %sum
  %cut: i32 = shift_right %more %one
  assign[2] %cut
otherwise
  assign[2] %sum
)";

const std::string tests_element = "%x: i32 = load[0] %j\n%passes: bool = less %x %two" + guarded_work;

// The data ends with the last element that a turn may read, and the interpreter refuses any load beyond.
std::vector<std::int32_t> run(const ir::kernel& kernel, int start, int end, int elements) {
  std::vector<std::int32_t> data(static_cast<std::size_t>(std::max(elements, 0))), results(8);
  for (std::size_t at = 0; at < data.size(); ++at) data[at] = static_cast<std::int32_t>(at * at % 7);
  ir_interpreter(kernel, {std::as_writable_bytes(std::span(data)), std::as_writable_bytes(std::span(results))},
                 {ir::to_bits(start), ir::to_bits(end)})
      .run({1});
  return results;
}

bool is_sieved(const std::string& text) {
  ir::kernel kernel = kernel_of(text);
  return passes::sieve_loops(kernel, 8);
}

// Turn j reads up to element `stride * j + offset`.
void check_sieved(const std::string& turn, int stride = 1, int offset = 0) {
  const ir::kernel original = kernel_of(loop_of(turn));
  for (const int lanes : {8, 16}) {
    ir::kernel sieved = original;
    REQUIRE(passes::sieve_loops(sieved, lanes));
    passes::simplify(sieved);
    verified(sieved);
    for (const int start : {0, 3})
      for (int end = -1; end < 40; ++end) {
        CAPTURE(lanes, start, end);
        const int elements = stride * (end - 1) + offset + 1;
        REQUIRE(run(sieved, start, end, elements) == run(original, start, end, elements));
      }
  }
}

TEST_CASE("a sieved loop gives the same sum and final counter") { check_sieved(tests_element); }

TEST_CASE("a sieve loads fields of structs, and nothing past the last") {
  for (const int stride : {2, 3, 4}) {
    check_sieved("%size: i32 = constant[" + std::to_string(stride) + R"(]
%first: i32 = multiply %j %size
%at: i32 = add %first %one
%x: i32 = load[0] %at
%passes: bool = less %x %two)" +
                     guarded_work,
                 stride, 1);
  }
}

TEST_CASE("a sieve loads only for the turns that reach the load") {
  check_sieved(R"(
    %after: i32 = add %j %one
    %is_last: bool = equal %after %end
    branch %is_last
      assign[2] %sum
      exit[2]
    %shared: i32 = load[0] %one
    %x: i32 = load[0] %after
    %is_large: bool = greater %x %shared
    branch %is_large
      assign[2] %sum
      exit[2]
    %more: i32 = add %sum %j
    assign[2] %more
  )");
}

TEST_CASE("a sieve runs every turn that stores, or that it cannot judge") {
  const std::string skips_large =
      "%x: i32 = load[0] %j\n%skips: bool = greater %x %three\nbranch %skips\n"
      "  assign[2] %sum\n  exit[2]\n";
  check_sieved(skips_large + "store[1] %two %j\nassign[2] %sum");
  check_sieved(skips_large + "%passes: bool = less %sum %five" + guarded_work);
  check_sieved(skips_large + "%by: i32 = subtract %x %five\n%q: i32 = divide %j %by\n%passes: bool = less %q %zero" +
               guarded_work);
  check_sieved(skips_large + "loop[3]\n  store[1] %two %j\n  exit[3]\nassign[2] %sum");
}

TEST_CASE("a loop is not sieved unless all its turns are sure to come, one by one") {
  CHECK(is_sieved(loop_of(tests_element)));
  CHECK(!is_sieved(loop_of(tests_element, "greater_equal %j %end", "%two")));
  CHECK(!is_sieved(loop_of(tests_element, "greater %j %end")));
  CHECK(!is_sieved(loop_of(tests_element, "greater_equal %j %sum")));
  for (const std::string label : {"0", "1"}) {
    CHECK(!is_sieved(loop_of("%x: i32 = load[0] %j\n%stops: bool = less %x %two\nbranch %stops\n  exit[" + label +
                             "]\nassign[2] %sum")));
  }
}

TEST_CASE("a loop is not sieved if something precedes its test") {
  std::string text = loop_of(tests_element);
  text.insert(text.find("  %done"),
              "  %y: i32 = load[0] %j\n  %z: bool = less %y %one\n  branch %z\n    store[1] %two %j\n");
  CHECK(!is_sieved(text));
}

TEST_CASE("a loop is not sieved by a test that vectors might get wrong") {
  const auto with_test = [](const std::string& statements) { return is_sieved(loop_of(statements + guarded_work)); };
  const std::string loads = "%x: i32 = load[0] %j\n%f: f32 = convert %x\n";
  CHECK(with_test(loads + "%g: f32 = sqrt %f\n%passes: bool = less %g %f"));
  CHECK(!with_test(loads + "%g: f32 = erf %f\n%passes: bool = less %g %f"));
  CHECK(!with_test(loads + "%k: i32 = convert %f\n%passes: bool = less %k %two"));
  CHECK(!with_test(loads + "%k: i32 = divide %five %x\n%passes: bool = less %k %two"));
  CHECK(!with_test(loads + "%passes: bool = less %x %sum"));
  CHECK(!with_test("%x: i32 = load[1] %j\n%passes: bool = less %x %two"));
}

TEST_CASE("a turn that assigns a scratch variable is busy") {
  std::string text = loop_of("assign[3] %j\n" + tests_element);
  text.insert(text.find("%start: "), "variable 3 i32 scratch\n");
  CHECK(!is_sieved(text));
}

TEST_CASE("a loop is not sieved where that would not pay") {
  const auto with_index = [](const std::string& statements) {
    return is_sieved(loop_of(statements + "\n%x: i32 = load[0] %at\n%passes: bool = less %x %two" + guarded_work));
  };
  CHECK(!with_index("%at: i32 = load[0] %j"));
  CHECK(!with_index("%at: i32 = multiply %j %five"));
  CHECK(!with_index("%at: i32 = subtract %end %j"));
  CHECK(!with_index("%k: i32 = load[0] %j\n%at: i32 = add %j %k"));
  CHECK(!is_sieved(loop_of("%passes: bool = less %j %five" + guarded_work)));
  CHECK(!is_sieved(loop_of("%b: u8 = load[0] %j\n%passes: bool = convert %b" + guarded_work)));
  CHECK(!is_sieved(loop_of("%x: i32 = load[0] %j\n%more: i32 = add %sum %x\nassign[2] %more")));
}

}  // namespace
