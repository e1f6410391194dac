// Tidying control flow, the speculation that it rests on, removing dead code, and `simplify`, which repeats them.
#include "amp/simplify/simplify.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include "amp/simplify/control_flow.hpp"
#include "amp/simplify/dead_code.hpp"
#include "support/catch.hpp"
#include "support/ir_text.hpp"
#include "support/pass_tester.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;
using testing::pass_tester;

constexpr const char* shared = R"(
    memory 0 global
    memory 1 tile 256
    memory 2 item 16
    parameter 0 i32
    parameter 1 i32
    parameter 2 bool
    parameter 3 bool
    parameter 4 f32
    format 0 "%d"
    variable 0 i32 result
    variable 1 i32 carried
    variable 2 i32 scratch
    %i: i32 = global_index[0]
    %x: i32 = parameter[0]
    %y: i32 = parameter[1]
    %c: bool = parameter[2]
    %d: bool = parameter[3]
    %f: f32 = parameter[4]
    %one: i32 = constant[1]
    %nought: f32 = constant[0])";

const pass_tester tidying(passes::tidy_control_flow, shared);
const pass_tester sweeping([](ir::kernel& kernel) { passes::remove_dead_code(kernel); }, shared);
const pass_tester sweeping_phase([](ir::kernel& kernel) { passes::remove_dead_code(kernel, passes::scope::phase); },
                                 shared);
const pass_tester simplifying([](ir::kernel& kernel) { passes::simplify(kernel); }, shared);
const pass_tester simplifying_phase([](ir::kernel& kernel) { passes::simplify(kernel, passes::scope::phase); }, shared);

TEST_CASE("tidy_control_flow turns an early exit into nesting") {
  tidying.turns(R"(
    branch %c
      exit[0]
    store[0] %i %x)",
                R"(
    %not_c: bool = logical_not %c
    branch %not_c
      store[0] %i %x)");
  tidying.turns(R"(
    block[1]
      branch %c
        store[0] %i %x
        exit[1]
      store[0] %i %y
    store[0] %x %y)",
                R"(
    branch %c
      store[0] %i %x
    otherwise
      store[0] %i %y
    store[0] %x %y)");
}

TEST_CASE("tidy_control_flow drops an exit only where running off the end does the same") {
  tidying.turns("branch %c\n  store[0] %i %x\n  exit[0]", "branch %c\n  store[0] %i %x");
  tidying.turns(R"(
    loop[1]
      branch %c
        block
          store[0] %i %x
          exit[1]
        exit[1])",
                R"(
    loop[1]
      branch %c
        store[0] %i %x
        exit[1])");
  // The loop would repeat.
  tidying.keeps("loop[1]\n  store[0] %i %x\n  branch %c\n    exit[1]");
  tidying.keeps("loop\n  store[0] %i %x\n  branch %c\n    exit[0]");
  // The last store would run.
  tidying.keeps(R"(
    branch %c
      store[0] %i %x
      branch %d
        exit[0]
    store[0] %i %y)");
}

TEST_CASE("tidy_control_flow drops an exit if the statement after its construct is the same exit") {
  const auto ending_in = [](const std::string& inner_exit) {
    return R"(
    loop[1]
      branch %c
        branch %d
          store[0] %i %x
          )" +
           inner_exit + R"(
        exit[1]
    store[0] %i %y)";
  };
  tidying.turns(ending_in("exit[1]"), ending_in(""));
  tidying.keeps(ending_in("exit[0]"));
}

TEST_CASE("tidy_control_flow puts an arm that exits first, and the other after the branch") {
  tidying.turns(R"(
    loop[1]
      branch %c
        store[0] %i %x
      otherwise
        exit[1]
      store[0] %i %y)",
                R"(
    loop[1]
      %not_c: bool = logical_not %c
      branch %not_c
        exit[1]
      store[0] %i %x
      store[0] %i %y)");
}

TEST_CASE("tidy_control_flow removes unreachable statements, idle blocks and loops that never repeat") {
  tidying.turns("store[0] %i %x\nexit[0]\nstore[0] %i %y", "store[0] %i %x");
  tidying.turns("block\n  store[0] %i %x\nstore[0] %i %y", "store[0] %i %x\nstore[0] %i %y");
  tidying.turns("loop[1]\n  store[0] %i %x\n  exit[1]\nstore[0] %i %y", "store[0] %i %x\nstore[0] %i %y");
}

TEST_CASE("tidy_control_flow moves the exits from a branch to a block") {
  tidying.turns(R"(
    branch[1] %c
      loop
        branch %d
          exit[1]
    store[0] %i %x)",
                R"(
    block[1]
      branch %c
        loop
          branch %d
            exit[1]
    store[0] %i %x)");
}

std::size_t depth_of(const ir::region& statements) {
  std::size_t depth = 0;
  for (const ir::statement& each : statements) {
    if (ir::is_construct(each)) depth = std::max({depth, 1 + depth_of(each.body), 1 + depth_of(each.otherwise)});
  }
  return depth;
}

TEST_CASE("tidy_control_flow stops nesting before a driver would refuse it") {
  std::string early_exits;
  for (int each = 0; each < 40; ++each) early_exits += "branch %c\n  exit[0]\nstore[0] %i %x\n";
  const ir::kernel tidied = tidying.run(early_exits);
  CHECK(depth_of(tidied.body) == 12);
  CHECK(ir::contains_operation(tidied.body, ir::operation::exit));
}

// A branch whose first arm runs statements that define %a.
std::string choice_after(const std::string& statements) {
  return "branch %c\n  " + statements + "\n  assign[0] %a\notherwise\n  assign[0] %y\n%r: i32 = read[0]";
}

TEST_CASE("tidy_control_flow turns a cheap branch into a selection") {
  tidying.turns(choice_after("%a: i32 = add %x %one"), R"(
    %a: i32 = add %x %one
    %chosen: i32 = select %c %a %y
    assign[0] %chosen
    %r: i32 = read[0])");
}

TEST_CASE("tidy_control_flow makes no selection of a variable that only one arm assigns") {
  tidying.keeps("branch %c\n  assign[2] %x");
  tidying.keeps("branch %c\n  assign[0] %x\notherwise\n  assign[0] %y\n  assign[2] %y");
}

TEST_CASE("tidy_control_flow speculates nothing that may trap, fault or be seen") {
  tidying.keeps(choice_after("%a: i32 = divide %x %y"));
  tidying.keeps(choice_after("%a: i32 = modulo %x %y"));
  tidying.keeps(choice_after("%a: i32 = load[0] %x"));
  tidying.keeps(choice_after("%a: i32 = atomic_add[0] %x %one"));
  tidying.keeps(choice_after("store[0] %i %x\n  %a: i32 = add %x %one"));
  tidying.keeps(choice_after("print[0] %x\n  %a: i32 = add %x %one"));
  tidying.keeps("branch %c\n  assign[0] %x\notherwise\n  store[0] %i %x\n  assign[0] %y");
  // The read would miss the assignment before it.
  tidying.keeps("branch %c\n  assign[2] %x\n  %a: i32 = read[2]\n  assign[2] %a\notherwise\n  assign[2] %y");
}

TEST_CASE("tidy_control_flow speculates only up to its budget") {
  const auto keeps_branch = [](const std::string& statements) {
    return ir::contains_operation(tidying.run(choice_after(statements + "\n  %a: i32 = constant[0]")).body,
                                  ir::operation::branch);
  };
  const std::string two_divisions = "%q: f32 = divide %f %f\n  %root: f32 = sqrt %q";
  CHECK_FALSE(keeps_branch(two_divisions));
  CHECK(keeps_branch(two_divisions + "\n  %more: f32 = add %q %root"));
  CHECK(keeps_branch("%power: f32 = exp %f"));
}

TEST_CASE("tidy_control_flow gives zero to a conversion to an integer where its arm would not have run") {
  tidying.turns(R"(
    branch %c
      %a: i32 = convert %f
      %harmless: f32 = convert %x
      %also_harmless: bool = convert %f
      assign[0] %a
    otherwise
      %b: i32 = convert %f
      assign[0] %b)",
                R"(
    %for_a: f32 = select %c %f %nought
    %a: i32 = convert %for_a
    %harmless: f32 = convert %x
    %also_harmless: bool = convert %f
    %for_b: f32 = select %c %nought %f
    %b: i32 = convert %for_b
    %chosen: i32 = select %c %a %b
    assign[0] %chosen)");
}

TEST_CASE("tidy_control_flow combines nested conditions") {
  tidying.turns(R"(
    branch %c
      %a: i32 = convert %f
      %inner: bool = less %a %x
      branch %inner
        store[0] %i %a)",
                R"(
    %safe: f32 = select %c %f %nought
    %a: i32 = convert %safe
    %inner: bool = less %a %x
    %both: bool = bit_and %c %inner
    branch %both
      store[0] %i %a)");
}

TEST_CASE("tidy_control_flow combines no conditions if anything else depends on the outer one") {
  const std::string inner = "  branch %d\n    store[0] %i %x\n";
  tidying.keeps("branch %c\n" + inner + "otherwise\n  store[0] %i %y");
  tidying.keeps("branch %c\n" + inner + "  otherwise\n    store[0] %i %y");
  tidying.keeps("branch %c\n" + inner + "  store[0] %i %y");
  tidying.keeps("branch %c\n  %a: i32 = load[0] %x\n" + inner);
  tidying.keeps("branch %c\n  assign[2] %x\n" + inner);
}

TEST_CASE("remove_dead_code removes unused values, loads and constructs") {
  sweeping.turns(R"(
    %unused: i32 = multiply %x %y
    %loaded: i32 = load[0] %unused
    %index: i32 = add %i %one
    branch %c
      assign[2] %loaded
      store[0] %index %x
    otherwise
      %also_unused: i32 = add %x %y)",
                 R"(
    %index: i32 = add %i %one
    branch %c
      store[0] %index %x)");
}

TEST_CASE("remove_dead_code removes a loop only if nothing needs what it computes") {
  const std::string loop = R"(
    assign[1] %x
    loop[1]
      %k: i32 = read[1]
      %done: bool = greater %k %y
      branch %done
        assign[0] %k
        exit[1]
      %next: i32 = add %k %one
      assign[1] %next
    %last: i32 = read[0])";
  sweeping.turns(loop, "");
  sweeping.keeps(loop + "\n    store[0] %i %last");
}

TEST_CASE("remove_dead_code keeps every effect that can be seen from outside") {
  sweeping.keeps("store[0] %i %x");
  sweeping.keeps("%unused: i32 = atomic_add[0] %i %x");
  sweeping.keeps("barrier[1]");
  sweeping.keeps("fence[2]");
  sweeping.keeps("print[0] %x");
  sweeping.keeps("branch %c\n  exit[0]\nstore[0] %i %x");
}

TEST_CASE("remove_dead_code keeps a check") {
  // The verifier accepts no `check`, since checks are expanded before it runs.
  ir::kernel kernel = ir::parse("%ok: bool = constant[0]\ncheck %ok");
  const std::string before = ir::to_string(kernel);
  passes::remove_dead_code(kernel);
  CHECK(ir::to_string(kernel) == before);
}

TEST_CASE("remove_dead_code keeps an exit that skips something needed") {
  sweeping.keeps("block[1]\n  branch %c\n    exit[1]\n  store[0] %i %x");
  sweeping.turns("block[1]\n  branch %c\n    exit[1]\nstore[0] %i %x", "store[0] %i %x");
}

TEST_CASE("remove_dead_code keeps writes to tile and private memory only if something reads that memory") {
  const std::string in_tile = "store[1] %i %x\n%unused: i32 = atomic_add[1] %y %one\n";
  const std::string in_item = "store[2] %one %x\n";
  const std::string load = "%read: i32 = load[1] %x\nstore[0] %i %read";
  sweeping.turns(in_tile + in_item, "");
  sweeping.turns(in_tile + in_item + load, in_tile + load);
  sweeping.keeps(in_tile + "%read: i32 = atomic_max[1] %x %one\nstore[0] %i %read");
  sweeping_phase.keeps(in_tile + in_item);
}

TEST_CASE("simplify repeats its passes while each uncovers work for another") {
  simplifying.turns(R"(
    branch %c
      %a: i32 = add %x %one
      assign[0] %a
    otherwise
      %b: i32 = add %x %one
      assign[0] %b
    %r: i32 = read[0]
    %same: i32 = add %x %one
    branch %d
      %p: i32 = multiply %r %y
      assign[2] %p
    otherwise
      %q: i32 = multiply %same %y
      assign[2] %q
    %s: i32 = read[2]
    store[0] %i %s)",
                    R"(
    %a: i32 = add %x %one
    %p: i32 = multiply %a %y
    store[0] %i %p)");
}

TEST_CASE("simplify turns nested branches into selections, one round for each") {
  simplifying.turns(R"(
    branch %c
      branch %d
        assign[0] %x
      otherwise
        assign[0] %y
      %inner: i32 = read[0]
      assign[2] %inner
    otherwise
      assign[2] %one
    %outer: i32 = read[2]
    store[0] %i %outer)",
                    R"(
    %inner: i32 = select %d %x %y
    %outer: i32 = select %c %inner %one
    store[0] %i %outer)");
}

TEST_CASE("simplify keeps the stores of a phase") {
  simplifying.turns("store[1] %i %x", "");
  simplifying_phase.keeps("store[1] %i %x");
}

}  // namespace
