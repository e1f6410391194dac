// The uniformity analysis, and the check on barriers that rests on it.
#include "amp/analysis/uniformity.hpp"

#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "amp/lower/divergence.hpp"
#include "support/catch.hpp"
#include "support/ir_text.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;

// %v is a condition that varies and %u one that does not.
const std::string shared = R"(kernel lanes rank 1 tile 16
    memory 0 global
    memory 1 tile 64
    memory 2 item 16
    parameter 0 i32
    variable 0 i32 result
    variable 1 i32 carried
    %n: i32 = parameter[0]
    %one: i32 = constant[1]
    %local: i32 = local_index[0]  ; varies
    %v: bool = less %local %n     ; varies
    %u: bool = less %one %n)";

// By line number: the comment, if there is one.
std::vector<std::string> comments_in(const std::string& text) {
  std::vector<std::string> comments(1);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.find("; ");
    comments.push_back(start == std::string::npos ? "" : line.substr(start + 2));
  }
  return comments;
}

std::string describe(const passes::uniformity& analysis, const ir::statement& each) {
  const passes::lockstep_facts facts = analysis.facts(each);
  std::string text;
  const auto say = [&](bool holds, const std::string& fact) {
    if (holds) text += (text.empty() ? "" : ", ") + fact;
  };
  say(each.result != ir::no_value && analysis.varies(each.result), "varies");
  say(facts.blends, "blends");
  say(facts.narrows, "narrows");
  say(facts.leaks, "leaks to " + std::to_string(facts.landing));
  say(ir::is_construct(each) && !facts.continues, "does not continue");
  say(each.op == ir::operation::exit && facts.landing != each.immediate, "lands in " + std::to_string(facts.landing));
  if (facts.divider != nullptr) say(true, "divided by " + std::to_string(facts.divider->immediate));
  return text;
}

// Checks that each statement's comment gives all that the analysis finds about it. Numbers there are labels.
void finds(const std::string& body, const passes::uniformity::source_test& is_source = passes::differs_by_work_item) {
  const std::vector<std::string> comments = comments_in(shared + body);
  const ir::kernel kernel = testing::kernel_of(shared + body);
  const passes::uniformity analysis(kernel, is_source);
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
    INFO(ir::to_string(kernel, each) << " in\n" << ir::to_string(kernel));
    CHECK(describe(analysis, each) == comments.at(each.where.line));
  });
}

TEST_CASE("uniformity spreads from a work-item's index, its private memory and atomics") {
  finds(R"(
    %tile: i32 = tile_index[0]
    %global: i32 = global_index[0]        ; varies
    %lane: i32 = lane_index[0]            ; varies
    %sum: i32 = add %tile %n
    %mixed: i32 = add %sum %lane          ; varies
    %element: i32 = load[0] %sum
    %in_tile: i32 = load[1] %one
    %own: i32 = load[1] %local            ; varies
    %private: i32 = load[2] %one          ; varies
    %old: i32 = atomic_add[0] %one %one   ; varies)");
}

TEST_CASE("uniformity spreads from the sources that it is given") {
  const auto local_or_tile = [](const ir::kernel&, const ir::statement& each) {
    return each.op == ir::operation::local_index || each.op == ir::operation::tile_index;
  };
  finds(R"(
    %tile: i32 = tile_index[0]       ; varies
    %global: i32 = global_index[0]
    %sum: i32 = add %global %tile    ; varies)",
        local_or_tile);
}

TEST_CASE("uniformity finds that a result varies if its value does, or the branch that chooses it") {
  finds(R"(
    branch %u
      assign[0] %n
    otherwise
      assign[0] %one
    %r: i32 = read[0])");
  finds(R"(
    branch %u
      assign[0] %n
    otherwise
      assign[0] %local
    %r: i32 = read[0]  ; varies)");
  finds(R"(
    branch %v
      assign[0] %n     ; blends
    otherwise
      assign[0] %one   ; blends
    %r: i32 = read[0]  ; varies)");
}

TEST_CASE("uniformity blends no variable that is read before the waiting lanes rejoin") {
  finds(R"(
    branch %v
      branch %u
        assign[0] %n
      otherwise
        assign[0] %one
      %r: i32 = read[0])");
}

TEST_CASE("uniformity follows a varying value round a loop") {
  finds(R"(
    assign[1] %one
    loop[1]                          ; narrows
      %k: i32 = read[1]              ; varies
      barrier[1]                     ; divided by 2
      %done: bool = greater %k %n    ; varies
      branch[2] %done                ; narrows, leaks to 1
        exit[1]                      ; lands in 2
      assign[1] %local
    barrier[1])");
}

TEST_CASE("uniformity keeps a counter uniform in a loop that lanes leave at different turns, but not after it") {
  finds(R"(
    assign[1] %one
    loop[1]                                  ; narrows
      %k: i32 = read[1]
      barrier[1]                             ; divided by 2
      %done: bool = greater_equal %k %local  ; varies
      branch[2] %done                        ; narrows, leaks to 1
        assign[0] %k                         ; blends
        exit[1]                              ; lands in 2
      %next: i32 = add %k %one
      assign[1] %next
    %count: i32 = read[0]                    ; varies
    barrier[1])");
}

TEST_CASE("uniformity never blends a carried variable") {
  finds(R"(
    branch[1] %v                 ; narrows, leaks to 0
      exit[0]                    ; lands in 1
    otherwise
      assign[1] %one
    loop                         ; does not continue
      %k: i32 = read[1]
      assign[1] %k)");
}

TEST_CASE("uniformity lets all lanes leave together under uniform conditions") {
  finds(R"(
    assign[1] %one
    loop[1]
      %k: i32 = read[1]
      barrier[1]
      %done: bool = greater %k %n
      branch %done
        assign[0] %k
        exit[1]
      %next: i32 = add %k %one
      assign[1] %next
    %count: i32 = read[0]
    branch %u
      exit[0]
    barrier[1])");
}

TEST_CASE("uniformity lands a uniform exit where other lanes are parked") {
  finds(R"(
    block[1]              ; narrows
      block[2]            ; narrows, leaks to 1
        branch[3] %v      ; narrows, leaks to 2
          exit[2]         ; lands in 3
        branch[4] %u
          assign[0] %one  ; blends
          exit[1]         ; lands in 2
      barrier[1]          ; divided by 3
      assign[0] %n        ; blends
    %r: i32 = read[0]     ; varies
    barrier[1])");
}

TEST_CASE("uniformity finds no leak from a construct whose end control never reaches") {
  finds(R"(
    block[1]            ; narrows
      branch[4] %v      ; narrows, leaks to 1
        exit[1]         ; lands in 4
      block[2]          ; narrows, does not continue
        branch[3] %v    ; narrows, leaks to 1
          exit[1]       ; lands in 3
        exit[1]
    barrier[1])");
}

TEST_CASE("uniformity follows the arms of a varying branch that exit to different constructs") {
  finds(R"(
    block[1]                 ; narrows, leaks to 0
      branch[2] %v           ; narrows, leaks to 1, does not continue
        exit[1]              ; lands in 2
      otherwise
        exit[0]              ; lands in 2
    barrier[1]               ; divided by 2)");
}

TEST_CASE("uniformity remembers lanes that only one arm of a uniform branch parks") {
  finds(R"(
    branch[1] %u             ; narrows, leaks to 0
      branch[2] %v           ; narrows, leaks to 0
        exit[0]              ; lands in 2
    otherwise
      barrier[1]
    barrier[1]               ; divided by 2)");
}

// The comments of the barrier that is found, and of its cause.
std::string divergence_in(const std::string& body) {
  const std::optional<passes::divergent_barrier> found =
      passes::find_divergent_barrier(testing::kernel_of(shared + body));
  const std::vector<std::string> comments = comments_in(shared + body);
  return found ? comments.at(found->barrier.line) + " because of " + comments.at(found->cause.line) : "none";
}

TEST_CASE("find_divergent_barrier names the first barrier that some work-items may miss, and the branch") {
  CHECK(divergence_in(R"(
    barrier[1]    ; first
    branch %v     ; return
      exit[0]
    barrier[1]    ; second
    barrier[1]    ; third)") == "second because of return");
  CHECK(divergence_in(R"(
    branch %v         ; if
      store[0] %n %n
    otherwise
      barrier[1]      ; barrier)") == "barrier because of if");
  CHECK(divergence_in(R"(
    loop[1]
      barrier[1]      ; barrier
      branch %v       ; break
        exit[1])") == "barrier because of break");
}

TEST_CASE("find_divergent_barrier accepts barriers under uniform branches, and after lanes have met again") {
  CHECK(divergence_in(R"(
    branch %v
      store[0] %local %n
    branch %u
      barrier[1]
    loop[1]
      store[1] %local %n
      branch %v
        exit[1]
    barrier[1])") == "none");
}

TEST_CASE("find_divergent_barrier accepts a condition that both arms of a varying branch compute alike") {
  const auto with_second_arm = [](const std::string& operation) {
    return R"(
    branch %v
      %a: i32 = add %n %one
      assign[0] %a
    otherwise
      %b: i32 = )" +
           operation + R"( %n %one
      assign[0] %b
    %r: i32 = read[0]
    %test: bool = less %r %one
    branch %test   ; test
      barrier[1]   ; barrier)";
  };
  CHECK(divergence_in(with_second_arm("add")) == "none");
  CHECK(divergence_in(with_second_arm("subtract")) == "barrier because of test");
}

TEST_CASE("find_divergent_barrier blames the branch that varies, and not a uniform one next to it") {
  CHECK(divergence_in(R"(
    branch %u       ; uniform
      exit[0]
    branch %v       ; varying
      exit[0]
    barrier[1]      ; barrier)") == "barrier because of varying");
  CHECK(divergence_in(R"(
    branch %u       ; uniform
      branch %v     ; varying
        barrier[1]  ; barrier)") == "barrier because of varying");
  CHECK(divergence_in(R"(
    branch %v       ; varying
      branch %u     ; uniform
        barrier[1]  ; barrier)") == "barrier because of varying");
}

TEST_CASE("find_divergent_barrier does not blame a condition that every path sets to the same value") {
  CHECK(divergence_in(R"(
    branch %v
      assign[0] %n
    otherwise
      assign[0] %n
    %r: i32 = read[0]
    %test: bool = less %r %one
    branch %v         ; varying
      branch %test    ; uniform
        barrier[1]    ; barrier)") == "barrier because of varying");
}

TEST_CASE("find_divergent_barrier takes no cause from a barrier that it accepts") {
  CHECK(divergence_in(R"(
    branch %v
      %a: i32 = add %n %one
      assign[0] %a
    otherwise
      %b: i32 = add %n %one
      assign[0] %b
    %r: i32 = read[0]
    %test: bool = less %r %one
    branch %test   ; alike
      barrier[1]   ; first
    branch %v      ; varying
      barrier[1]   ; second)") == "second because of varying");
}

}  // namespace
