// The choice of groups wider than one vector, and the splitting of their vectors.
#include "amp/lower/cpu/wide_groups.hpp"

#include <string>

#include "amp/lower/simd/vectorize.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/pass_tester.hpp"

namespace {

namespace passes = amp::detail::passes;
namespace processors = amp::detail::processors;
using testing::kernel_of;

// A loop that squares `sums` numbers of each work-item, after `first`.
std::string loop_of(int sums, const std::string& first = "") {
  std::string variables, starts, reads, steps;
  for (int each = 0; each < sums; ++each) {
    const std::string n = std::to_string(each);
    variables.append("variable " + n).append(" f32 carried\n");
    starts.append("assign[" + n).append("] %x\n");
    reads.append("  %old" + n).append(": f32 = read[" + n).append("]\n");
    steps.append("  %new" + n).append(": f32 = multiply %old" + n).append(" %old" + n).append("\n  assign[" + n);
    steps.append("] %new" + n).append("\n");
  }
  return "memory 0 global\nparameter 0 bool\n" + variables + "%done: bool = parameter[0]\n%i: i32 = global_index[0]\n" +
         "%x: f32 = load[0] %i\n" + first + starts + "loop[1]\n" + reads + "  branch %done\n    exit[1]\n" + steps;
}

int lanes_for(const std::string& text, const processors::instruction_set& processor = processors::avx512) {
  const auto kernel = kernel_of(text);
  return passes::group_widener(kernel, 0).widened(16, processor);
}

TEST_CASE("a group widens as far as a loop's numbers fit in the registers") {
  CHECK(lanes_for(loop_of(7)) == 64);
  CHECK(lanes_for(loop_of(8)) == 32);
  CHECK(lanes_for(loop_of(15)) == 16);
  CHECK(lanes_for(loop_of(4), processors::avx2) == 16);
  CHECK(lanes_for(loop_of(1), processors::with_float_lanes(32)) == 64);
}

TEST_CASE("a group stays narrow if it only moves data, or would handle lanes one by one") {
  CHECK(lanes_for("memory 0 global\n%i: i32 = global_index[0]\nstore[0] %i %i") == 16);
  CHECK(lanes_for(loop_of(2, "%square: i32 = multiply %i %i\n%y: f32 = load[0] %square\n")) == 16);
  CHECK(lanes_for(loop_of(2, "%old: i32 = atomic_add[0] %i %i\n")) == 16);
}

std::string vectorised(const std::string& text, int lanes, const processors::instruction_set& processor = {}) {
  auto kernel =
      kernel_of("memory 0 global\nmemory 1 global\n%lane: i32 = lane_index\n%x: i32 = load[0] %lane\n" + text);
  passes::vectorize(kernel, lanes, processor);
  passes::simplify(kernel);
  return testing::canonical(testing::verified(kernel));
}

TEST_CASE("a wide vector becomes parts of 16 lanes, each with its own address") {
  const std::string split = vectorised("store[1] %lane %x", 64);
  CHECK(testing::occurrences(split, "i32x16 = load[0]") == 4);
  CHECK(testing::occurrences(split, "store[1]") == 4);
  CHECK_THAT(split, mentions("constant[48]") && !mentions("x64"));
}

TEST_CASE("a scattered load under a mask is one gather, where the processor has a good one") {
  const std::string text = "%some: bool = less %x %lane\nbranch %some\n  %y: i32 = load[0] %x\n  store[1] %lane %y";
  CHECK(testing::occurrences(vectorised(text, 16, processors::avx512), "load[0]") == 2);
  CHECK(testing::occurrences(vectorised(text, 16, processors::avx2), "load[0]") == 17);
}

}  // namespace
