// The barriers that some drivers need after loops and branches.
#include "amp/codegen/closing_barriers.hpp"

#include <string>

#include "amp/runtime/opencl/quirks.hpp"
#include "support/catch.hpp"
#include "support/pass_tester.hpp"

namespace {

const testing::pass_tester closing(
    [](amp::detail::ir::kernel& kernel) { amp::detail::codegen::add_closing_barriers(kernel.body); }, R"(
    kernel tiled rank 1 tile 8
    memory 0 global
    parameter 0 bool
    %whole: bool = parameter[0]
    %i: i32 = local_index[0]
    %zero: i32 = constant[0]
    %some: bool = greater %i %zero)");

TEST_CASE("a loop with a barrier is followed by one") {
  const std::string loop = "loop[1]\n  branch %whole\n    exit[1]\n  barrier[1]\n  store[0] %i %i\n";
  closing.turns(loop + "store[0] %i %zero", loop + "barrier[1]\nstore[0] %i %zero");
  closing.keeps("loop[1]\n  branch %some\n    exit[1]\n  store[0] %i %i");
}

TEST_CASE("both arms of a branch with a barrier end with one") {
  closing.turns("branch %whole\n  barrier[1]\n  store[0] %i %i\notherwise\n  store[0] %i %zero",
                "branch %whole\n  barrier[1]\n  store[0] %i %i\n  barrier[1]\n"
                "otherwise\n  store[0] %i %zero\n  barrier[1]");
  closing.keeps("branch %whole\n  barrier[1]");
  closing.keeps("branch %some\n  store[0] %i %i");
}

TEST_CASE("no barrier is added where some work-items may have left") {
  closing.keeps("branch %whole\n  barrier[1]\n  branch %some\n    exit[0]\n  store[0] %i %i");
  closing.keeps("branch[1] %whole\n  barrier[1]\n  branch %some\n    exit[1]\n  store[0] %i %i");
  closing.keeps("loop[1]\n  barrier[1]\n  branch %whole\n    branch %some\n      exit[0]\n    exit[1]");
}

TEST_CASE("only the drivers that need closing barriers get them") {
  using amp::detail::runtime::opencl::quirks_of;
  CHECK(quirks_of("OpenCL 3.0 LINUX", true).needs_closing_barriers);
  CHECK(quirks_of("OpenCL 3.0 PoCL 7.1", true).needs_closing_barriers);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 3.1+debian  Linux", true).needs_closing_barriers);
  CHECK(!quirks_of("OpenCL 3.0 CUDA 12.4", false).needs_closing_barriers);
}

}  // namespace
