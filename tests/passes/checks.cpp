// Settling comparisons, and expanding checks.
#include "amp/simplify/checks.hpp"

#include <string>
#include <vector>

#include "amp/simplify/settled_comparisons.hpp"
#include "support/catch.hpp"
#include "support/ir_text.hpp"
#include "support/pass_tester.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using testing::pass_tester;

const pass_tester settling(passes::settle_comparisons, R"(
    kernel settled rank 2 tile 4 64
    memory 0 global
    parameter 0 i32
    parameter 1 bool
    parameter 2 f32
    variable 0 i32 scratch
    %row: i32 = local_index[0]
    %column: i32 = local_index[1]
    %x: i32 = parameter[0]
    %c: bool = parameter[1]
    %f: f32 = parameter[2]
    %zero: i32 = constant[0]
    %one: i32 = constant[1]
    %sixty_four: i32 = constant[64])");

// Whether a comparison after some statements becomes true.
bool settles(const std::string& statements, const std::string& comparison) {
  const ir::statement last = settling.run(statements + "\n%ok: bool = " + comparison).body.back();
  return last.op == ir::operation::constant && last.immediate == 1;
}

bool settles_below_64(const std::string& definition_of_a) { return settles(definition_of_a, "less %a %sixty_four"); }

TEST_CASE("settle_comparisons replaces a comparison that the tile's shape decides") {
  const std::string start = "%a: i32 = add %column %sixty_four\n%limit: i32 = constant[128]\n";
  settling.turns(start + "%ok: bool = less %a %limit\nstore[0] %a %ok",
                 start + "%ok: bool = constant[1]\nstore[0] %a %ok");
  CHECK(settles("", "greater_equal %column %zero"));
  CHECK(settles("%four: i32 = constant[4]", "less %row %four"));
  CHECK(settles("%wide: u64 = convert %column\n%limit: u64 = constant[64]", "less %wide %limit"));
  CHECK(settles_below_64("%mask: i32 = constant[63]\n%a: i32 = bit_and %x %mask"));
}

TEST_CASE("settle_comparisons keeps a comparison that fails for one work-item") {
  CHECK_FALSE(settles_below_64("%a: i32 = add %column %one"));
  CHECK_FALSE(settles("", "greater_equal %column %one"));
  CHECK_FALSE(settles("%four: i32 = constant[4]", "less %column %four"));
  CHECK_FALSE(settles("", "less %row %column"));
  CHECK_FALSE(settles("", "greater_equal %column %row"));
  CHECK_FALSE(settles("", "greater %column %zero"));
  CHECK_FALSE(settles("", "equal %column %zero"));
}

TEST_CASE("settle_comparisons assumes nothing of parameters, memory, variables or floating-point numbers") {
  CHECK_FALSE(settles("", "less %x %sixty_four"));
  CHECK_FALSE(settles_below_64("%a: i32 = global_index[1]"));
  CHECK_FALSE(settles_below_64("%a: i32 = load[0] %zero"));
  CHECK_FALSE(settles_below_64("%a: i32 = atomic_add[0] %zero %one"));
  CHECK_FALSE(settles_below_64("%a: i32 = read[0]"));
  CHECK_FALSE(settles_below_64("%a: i32 = convert %f"));
  CHECK_FALSE(settles_below_64("%a: i32 = reinterpret %f"));
  CHECK_FALSE(settles("", "greater_equal %f %f"));
}

TEST_CASE("settle_comparisons assumes nothing of a result that may have wrapped round") {
  const std::string limit = "%limit: u32 = constant[64]\n";
  CHECK_FALSE(settles(limit + "%a: i32 = subtract %column %one\n%b: u32 = convert %a", "less %b %limit"));
  CHECK_FALSE(settles(limit + "%a: u32 = convert %column\n%b: u32 = subtract %a %limit", "less %b %limit"));
  CHECK_FALSE(settles("%a: i32 = multiply %column %sixty_four\n%b: i8 = convert %a\n%back: i32 = convert %b",
                      "greater_equal %back %zero"));
  // These two are equal as doubles.
  CHECK_FALSE(
      settles("%a: i64 = constant[9007199254740992]\n%b: i64 = constant[9007199254740993]", "greater_equal %a %b"));
}

TEST_CASE("settle_comparisons lets a selection give either operand, unless its condition is settled") {
  CHECK(settles_below_64("%a: i32 = select %c %column %row"));
  CHECK_FALSE(settles_below_64("%a: i32 = select %c %column %sixty_four"));
  CHECK_FALSE(settles_below_64("%a: i32 = select %c %sixty_four %column"));
  CHECK(settles_below_64("%sure: bool = less %row %sixty_four\n%a: i32 = select %sure %column %x"));
}

const pass_tester expanding(passes::expand_checks, R"(
    memory 0 global
    parameter 0 bool
    parameter 1 i32
    variable 0 i32 scratch
    %i: i32 = global_index[0]
    %ok: bool = parameter[0]
    %x: i32 = parameter[1]
    %zero: i32 = constant[0]
    %minus_one: i32 = constant[-1])");

const std::string report = "memory 1 global\n";

TEST_CASE("expand_checks reports a check that fails, with its site and the work-item") {
  // The verifier accepts no `check`, since this pass runs before it.
  ir::kernel kernel = ir::parse(R"(kernel checked rank 2
    parameter 0 bool
    parameter 1 i64
    %ok: bool = parameter[0]
    %subscript: i64 = parameter[1]
    %extent: i64 = constant[10]
    check[1] %ok %subscript %extent
    check[258] %ok)");
  const std::vector<passes::check_site> sites = passes::expand_checks(kernel);
  CHECK(testing::canonical(kernel) == testing::canonical(R"(kernel checked rank 2
    memory 0 global
    parameter 0 bool
    parameter 1 i64
    %ok: bool = parameter[0]
    %subscript: i64 = parameter[1]
    %extent: i64 = constant[10]
    %failed: bool = logical_not %ok
    branch %failed
      %start: i32 = constant[0]
      %site: i32 = constant[1]
      %row: i32 = global_index[0]
      %column: i32 = global_index[1]
      %first: i32 = report_fault[0] %start %site %subscript %extent %row %column
    %failed_2: bool = logical_not %ok
    branch %failed_2
      %start_2: i32 = constant[0]
      %site_2: i32 = constant[2]
      %no_subscript: i64 = constant[0]
      %no_extent: i64 = constant[0]
      %row_2: i32 = global_index[0]
      %column_2: i32 = global_index[1]
      %second: i32 = report_fault[0] %start_2 %site_2 %no_subscript %no_extent %row_2 %column_2)"));
  CHECK(passes::count_checks(kernel) == 2);
  REQUIRE(sites.size() == 2);
  CHECK((sites[0].where.line == 7 && sites[0].checked == 1));
  CHECK((sites[1].where.line == 8 && sites[1].checked == 258));
}

TEST_CASE("expand_checks reports to a memory of its own") {
  ir::kernel kernel = ir::parse("memory 0 global\n%ok: bool = constant[0]\ncheck %ok");
  passes::expand_checks(kernel);
  CHECK(kernel.memories.size() == 2);
  CHECK(kernel.body.back().body.back().immediate == 1);
}

TEST_CASE("expand_checks guards an access by the condition that selected its index") {
  const std::string index = "%index: i32 = select %ok %i %minus_one\n";
  expanding.turns(index + "store[0] %index %x", report + index + "branch %ok\n  store[0] %i %x");
  const auto gives_zero_if_skipped = [&](const std::string& access, const std::string& guarded) {
    expanding.turns(index + "%r: i32 = " + access, report + index + "branch %ok\n  %a: i32 = " + guarded + R"(
  assign[0] %a
otherwise
  assign[0] %zero
%chosen: i32 = read[0]
%r: i32 = convert %chosen)");
  };
  gives_zero_if_skipped("load[0] %index", "load[0] %i");
  gives_zero_if_skipped("atomic_add[0] %index %x", "atomic_add[0] %i %x");
}

TEST_CASE("expand_checks tests the sign of any other index") {
  for (const std::string definition : {"add %i %x", "select %ok %i %zero", "select %ok %minus_one %i"}) {
    const std::string index = "%index: i32 = " + definition + '\n';
    expanding.turns(index + "store[0] %index %x",
                    report + index + "%valid: bool = greater_equal %index %zero\nbranch %valid\n  store[0] %index %x");
  }
}

TEST_CASE("expand_checks settles comparisons first") {
  expanding.turns("%holds: bool = less %minus_one %zero\nbranch %holds",
                  report + "%holds: bool = constant[1]\nbranch %holds");
}

}  // namespace
