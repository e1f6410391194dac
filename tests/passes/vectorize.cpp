// The vectoriser's values, masks and control flow.
#include <string>

#include "amp/lower/simd/vectorize.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

// Vectorises statements for four lanes. They may use the varying %x and %c, which the outline calls %0 and %1, and the
// uniform %n and %flag. The loads of the first two are left out of the outline.
std::string vectorized(const std::string& declarations, const std::string& statements) {
  const std::string text = R"(
memory 0 global
memory 1 global
memory 2 global
parameter 0 i32
parameter 1 bool
format 0 "%d"
)" + declarations + R"(
%lane: i32 = lane_index
%x: i32 = load[0] %lane
%c: bool = load[1] %lane
%n: i32 = parameter[0]
%flag: bool = parameter[1]
)" + statements;
  const std::string result = outline_after(passes::vectorize, text, 4, amp::detail::processors::instruction_set{});
  return result.substr(result.find('\n', result.find("load[1]")) + 1);
}

std::string vectorized(const std::string& statements) { return vectorized("", statements); }

const char* const one_result = "variable 0 i32 result";

TEST_CASE("vectorize widens varying values, and leaves uniform values and branches scalar") {
  CHECK(vectorized("variable 0 i32 result\nvariable 1 i32 result", R"(
%m: i32 = load[2] %n
%sum: i32 = add %x %m
%chosen: i32 = select %flag %sum %n
branch %flag
  assign[0] %chosen
  assign[1] %m
otherwise
  assign[0] %n
  assign[1] %n
%varying: i32 = read[0]
%uniform: i32 = read[1]
)") == unindented(R"(
    %2: i32 = load[2] parameter[0]
    branch parameter[1]
      assign[0] select(parameter[1], %0 + broadcast(%2), broadcast(parameter[0]))
      assign[1] %2
    otherwise
      assign[0] broadcast(parameter[0])
      assign[1] parameter[0]
    %3: i32x4 = read[0]
    %4: i32 = read[1]
  )"));
}

TEST_CASE("vectorize runs an arm with a uniform access only if some lane takes it") {
  CHECK(vectorized(R"(
branch %c
  store[2] %n %n
otherwise
  %m: i32 = load[2] %n
)") == unindented(R"(
    branch mask_bits(true & %1) != 0
      block
        store[2] parameter[0], parameter[0]
    branch mask_bits(true & !%1) != 0
      block
        %2: i32 = load[2] parameter[0]
  )"));
}

TEST_CASE("vectorize skips the test of the mask only for a harmless arm") {
  const auto is_tested = [](const std::string& arm) {
    return occurrences(vectorized("%f: f32 = convert %n\n%g: f32 = convert %x\nbranch %c\n  " + arm), "branch") > 0;
  };
  CHECK(!is_tested("%y: i32 = add %x %n"));
  CHECK(!is_tested("%y: i32 = convert %g"));
  CHECK(is_tested("%y: i32 = convert %f"));
  CHECK(is_tested("%y: i32 = divide %n %n"));
  CHECK(is_tested("%y: f32 = exp %g"));
}

TEST_CASE("vectorize gives idle lanes operands that cannot fault") {
  const std::string statements = R"(
  %quotient: i32 = divide %n %x
  %seven: i32 = constant[7]
  %by_seven: i32 = modulo %x %seven
  %minus_one: i32 = constant[-1]
  %by_minus_one: i32 = modulo %x %minus_one
  %f: f32 = convert %x
  %whole: i32 = convert %f
)";
  CHECK(vectorized("branch %c" + statements) == unindented(R"(
    branch mask_bits(true & %1) != 0
      block
        %2: i32x4 = divide broadcast(parameter[0]), select(true & %1, %0, 1)
        %3: i32x4 = modulo %0, broadcast(7)
        %4: i32x4 = modulo %0, select(true & %1, broadcast(-1), 1)
        %5: i32x4 = convert select(true & %1, f32x4(%0), 0)
    block
  )"));
  CHECK(occurrences(vectorized("branch %flag" + statements), "select") == 0);
}

TEST_CASE("vectorize narrows the mask in a nested branch, and restores it afterwards") {
  CHECK(vectorized(R"(
%d: bool = less %x %x
branch %c
  branch %d
    %first: i32 = divide %x %x
  otherwise
    %second: i32 = divide %x %x
  branch %flag
    %third: i32 = divide %x %x
%fourth: i32 = divide %x %x
)") == unindented(R"(
    branch mask_bits(true & %1) != 0
      block
        branch mask_bits((true & %1) & (%0 < %0)) != 0
          block
            %2: i32x4 = divide %0, select((true & %1) & (%0 < %0), %0, 1)
        branch mask_bits((true & %1) & !(%0 < %0)) != 0
          block
            %3: i32x4 = divide %0, select((true & %1) & !(%0 < %0), %0, 1)
        branch parameter[1]
          %4: i32x4 = divide %0, select(true & %1, %0, 1)
    block
    %5: i32x4 = divide %0, %0
  )"));
}

TEST_CASE("vectorize blends the second arm's result into the first's") {
  CHECK(vectorized(one_result, R"(
branch %c
  assign[0] %x
otherwise
  assign[0] %n
%y: i32 = read[0]
)") == unindented(R"(
    assign[0] 0
    block
      assign[0] %0
    block
      %2: i32x4 = read[0]
      assign[0] select(true & !%1, broadcast(parameter[0]), %2)
    %3: i32x4 = read[0]
  )"));
}

TEST_CASE("vectorize spares the lanes that have assigned a result and left") {
  CHECK(vectorized(one_result, R"(
%d: bool = less %x %x
block[1]
  branch %c
    assign[0] %x
    exit[1]
  branch %d
    assign[0] %n
    exit[1]
  assign[0] %lane
%y: i32 = read[0]
)") == unindented(R"(
    assign[0] 0
    block[1]
      assign[1] false
      block[2]
        %2: i32x4 = read[0]
        assign[0] select(true, %0, %2)
        exit[2]
      block
        %3: boolx4 = read[1]
        assign[1] %3 | (true & !%1)
      %4: boolx4 = read[1]
      branch !(mask_bits(%4) != 0)
        exit[1]
      assign[2] false
      block[3]
        %5: i32x4 = read[0]
        assign[0] select(%4, broadcast(parameter[0]), %5)
        exit[3]
      block
        %6: boolx4 = read[2]
        assign[2] %6 | (%4 & !(%0 < %0))
      %7: boolx4 = read[2]
      branch !(mask_bits(%7) != 0)
        exit[1]
      %8: i32x4 = read[0]
      assign[0] select(%7, lane_index, %8)
    %9: i32x4 = read[0]
  )"));
}

TEST_CASE("vectorize blends under the current mask in a first arm that lanes may leave") {
  CHECK(vectorized(one_result, R"(
%d: bool = less %x %x
branch[1] %c
  branch %d
    assign[0] %x
    exit[1]
  assign[0] %lane
otherwise
  assign[0] %n
%y: i32 = read[0]
)") == unindented(R"(
    assign[0] 0
    branch mask_bits(true & %1) != 0
      block[1]
        assign[1] false
        block[2]
          %2: i32x4 = read[0]
          assign[0] select(true & %1, %0, %2)
          exit[2]
        block
          %3: boolx4 = read[1]
          assign[1] %3 | ((true & %1) & !(%0 < %0))
        %4: boolx4 = read[1]
        branch !(mask_bits(%4) != 0)
          exit[1]
        %5: i32x4 = read[0]
        assign[0] select(%4, lane_index, %5)
    block
      %6: i32x4 = read[0]
      assign[0] select(true & !%1, broadcast(parameter[0]), %6)
    %7: i32x4 = read[0]
  )"));
}

TEST_CASE("vectorize keeps lanes idle after they return, and ends when none is left") {
  CHECK(vectorized(R"(
branch %c
  exit[0]
%y: i32 = divide %x %x
)") == unindented(R"(
    assign[0] false
    block[1]
      exit[1]
    block
      %2: boolx4 = read[0]
      assign[0] %2 | (true & !%1)
    %3: boolx4 = read[0]
    branch !(mask_bits(%3) != 0)
      exit[0]
    %4: i32x4 = divide %0, select(%3, %0, 1)
  )"));
}

TEST_CASE("vectorize brings back the lanes that exit from a block, but not those that return from within it") {
  CHECK(vectorized(R"(
%d: bool = less %x %x
block[1]
  branch %c
    exit[0]
  branch %d
    exit[1]
  store[2] %n %n
%y: i32 = divide %x %x
)") == unindented(R"(
    assign[0] false
    block[1]
      assign[1] false
      block[2]
        exit[2]
      block
        %2: boolx4 = read[1]
        assign[1] %2 | (true & !%1)
      %3: boolx4 = read[1]
      branch !(mask_bits(%3) != 0)
        exit[0]
      assign[2] false
      block[3]
        %4: boolx4 = read[0]
        assign[0] %4 | (%3 & (%0 < %0))
        exit[3]
      block
        %5: boolx4 = read[2]
        assign[2] %5 | (%3 & !(%0 < %0))
      %6: boolx4 = read[2]
      branch !(mask_bits(%6) != 0)
        exit[1]
      store[2] parameter[0], parameter[0]
      %7: boolx4 = read[0]
      assign[0] %7 | %6
    %8: boolx4 = read[0]
    branch !(mask_bits(%8) != 0)
      exit[0]
    %9: i32x4 = divide %0, select(%8, %0, 1)
  )"));
}

TEST_CASE("vectorize starts both arms of a uniform branch with the same mask") {
  const std::string result = vectorized("branch %flag\n  branch %c\n    exit[0]\notherwise\n  %y: i32 = divide %x %x");
  CHECK_THAT(result, mentions("= divide %0, %0\n"));
}

TEST_CASE("vectorize carries no result from one turn of a loop to the next") {
  const std::string result = vectorized(one_result, R"(
loop
  branch %c
    assign[0] %x
  otherwise
    assign[0] %n
  %y: i32 = read[0]
)");
  CHECK_THAT(result, mentions("loop\n  assign[0] 0\n"));
}

std::string counts_to(const std::string& end) {
  return vectorized("variable 0 i32 carried\nvariable 1 i32 result", R"(
assign[0] %n
loop[1]
  %k: i32 = read[0]
  %done: bool = greater_equal %k )" + end + R"(
  branch %done
    assign[1] %k
    exit[1]
  %next: i32 = add %k %n
  assign[0] %next
%last: i32 = read[1]
%y: i32 = divide %x %x
)");
}

TEST_CASE("vectorize runs a loop until its last lane leaves") {
  CHECK(counts_to("%x") == unindented(R"(
    assign[0] parameter[0]
    assign[1] 0
    assign[2] true
    loop[1]
      %2: boolx4 = read[2]
      %3: i32 = read[0]
      assign[3] false
      block[2]
        %4: i32x4 = read[1]
        assign[1] select(%2, broadcast(%3), %4)
        exit[2]
      block
        %5: boolx4 = read[3]
        assign[3] %5 | (%2 & !(broadcast(%3) >= %0))
      %6: boolx4 = read[3]
      branch !(mask_bits(%6) != 0)
        exit[1]
      assign[0] %3 + parameter[0]
      assign[2] %6
    %7: i32x4 = read[1]
    %8: i32x4 = divide %0, %0
  )"));
}

TEST_CASE("vectorize needs no mask for a loop that all lanes leave together") {
  CHECK(counts_to("%n") == unindented(R"(
    assign[0] parameter[0]
    loop[1]
      %2: i32 = read[0]
      branch %2 >= parameter[0]
        assign[1] %2
        exit[1]
      assign[0] %2 + parameter[0]
    %3: i32 = read[1]
    %4: i32x4 = divide %0, %0
  )"));
}

TEST_CASE("vectorize enters a loop with the active lanes alone") {
  const std::string result = vectorized(R"(
%d: bool = less %x %x
branch %c
  loop[1]
    branch %d
      exit[1]
)");
  CHECK_THAT(result, mentions("assign[0] true & %1\n    loop[1]\n"));
}

TEST_CASE("vectorize does not let a uniform exit jump past lanes that wait for the other arm") {
  CHECK(vectorized(R"(
branch %c
  branch %flag
    exit[0]
otherwise
  store[2] %n %n
%y: i32 = divide %x %x
)") == unindented(R"(
    assign[0] false
    branch mask_bits(true & %1) != 0
      block[1]
        branch parameter[1]
          exit[1]
        %2: boolx4 = read[0]
        assign[0] %2 | (true & %1)
    branch mask_bits(true & !%1) != 0
      block
        store[2] parameter[0], parameter[0]
        %3: boolx4 = read[0]
        assign[0] %3 | (true & !%1)
    %4: boolx4 = read[0]
    branch !(mask_bits(%4) != 0)
      exit[0]
    %5: i32x4 = divide %0, select(%4, %0, 1)
  )"));
}

TEST_CASE("vectorize prints once for each active lane, even a uniform value") {
  const std::string result = vectorized("branch %c\n  print[0] %n");
  CHECK_THAT(result, mentions("assign[0] mask_bits(true & %1)\n    loop"));
  CHECK_THAT(result, mentions("      print[0] parameter[0]\n      assign[0]"));
}

TEST_CASE("vectorize hands the mask to a varying access, and repeats an atomic with uniform operands") {
  CHECK(occurrences(vectorized("store[2] %lane %x"), "mask_bits") == 0);
  CHECK_THAT(vectorized("branch %c\n  store[2] %lane %x"), mentions("%0, true & %1\n"));
  CHECK(occurrences(vectorized("%old: i32 = atomic_exchange[2] %n %n"), "loop") == 1);
}

TEST_CASE("vectorize makes a copy with no mask of an arm with a strided access") {
  const auto has_copy = [](const std::string& condition, const std::string& statements) {
    const std::string start = "%strided: i32 = multiply %lane %n\n%d: bool = " + condition + '\n';
    return occurrences(vectorized(start + statements), " == 15\n") > 0;
  };
  CHECK(has_copy("less %x %x", "branch %d\n  %y: i32 = load[2] %strided"));
  CHECK(!has_copy("less %x %x", "branch %d\n  %y: i32 = load[2] %n"));
  CHECK(!has_copy("less %lane %x", "branch %d\n  %y: i32 = load[2] %strided"));
  CHECK(!has_copy("less %x %x", "branch %d\n  branch %flag\n    %y: i32 = load[2] %strided"));
  CHECK(!has_copy("less %x %x", "branch %c\n  branch %d\n    %y: i32 = load[2] %strided"));
}

}  // namespace
