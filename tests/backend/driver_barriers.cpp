// The barriers that CPU drivers need: none in a branch, and one after each loop.
#include "amp/amp.hpp"
#include "amp/codegen/closing_barriers.hpp"
#include "amp/collectives.hpp"
#include "amp/lower/driver/simple_barriers.hpp"

#include <string>
#include <vector>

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

TEST_CASE("no barrier is added where some work-items may have left") {
  closing.keeps("loop[1]\n  barrier[1]\n  branch %whole\n    branch %some\n      exit[0]\n    exit[1]");
}

TEST_CASE("barriers are simple only in loops that plain tests leave") {
  const auto is_simple = [](const std::string& text) {
    return amp::detail::passes::has_simple_barriers(
        testing::kernel_of("kernel k rank 1 tile 8\nparameter 0 bool\n%whole: bool = parameter[0]\n" + text).body);
  };
  CHECK(is_simple("barrier[1]\nloop[1]\n  branch %whole\n    exit[1]\n  barrier[1]\nbranch %whole\n  exit[0]"));
  CHECK(!is_simple("branch %whole\n  barrier[1]"));
  CHECK(!is_simple("branch %whole\n  exit[0]\nbarrier[1]"));
  CHECK(!is_simple("loop[1]\n  barrier[1]\n  branch %whole\n    exit[0]"));
  CHECK(!is_simple("loop[1]\n  barrier[1]\n  branch %whole\n    fence[1]\n    exit[1]"));
}

using amp::val;

// Runs `body(item, tile memory, the work-item's result, choice)` for several choices, which are uniform.
template <class Body>
void check_against_host(Body body) {
  for (const int choice : {0, 1, 2, 3, 5}) {
    const auto results_on = [&](const amp::accelerator& device) {
      const std::vector<int> chosen{choice};
      const amp::array_view<const int> loaded(chosen);
      amp::array<int> out(256, device.default_view);
      amp::parallel_for_each(device.default_view, out.extent.tile<64>(), [=, &out](amp::tiled_index<64> item) {
        amp::tile_static<int[64]> shared;
        body(item, shared, out[item.global], val<int>(loaded[val(0)]));
      });
      return std::vector<int>(out);
    };
    CAPTURE(choice);
    CHECK(results_on(amp::accelerator()) == results_on(amp::accelerator("host")));
  }
}

TEST_CASE("work-items keep their own tests after a barrier in a branch") {
  check_against_host([](const auto& item, auto& shared, val<int>& result, const val<int>& choice) {
    const val<int> local = item.local[0];
    if (choice > 1) {
      shared[local] = item.global[0];
      item.barrier.wait();
      if (choice == 3) return;
      if (local < choice + 2) result = shared[63 - local];
    } else {
      if (local == 40) return;
      if (local > choice + 2) result = 9;
    }
    if (local % 2 == 1) result += 100;
  });
}

TEST_CASE("a shuffle is a barrier too, even in a branch") {
  check_against_host([](const auto& item, auto& shared, val<int>& result, const val<int>& choice) {
    const val<int> local = item.local[0];
    if (choice > 1) {
      shared[local] = 3 * item.global[0];
      const val<int> next = amp::sub_group_shuffle(item, item.global[0], local + 1);
      if (local < 10 * choice) result = next + shared[63 - local];
    } else if (local > choice) {
      result = 9;
    }
  });
}

TEST_CASE("only the drivers that need closing barriers get them") {
  using amp::detail::runtime::opencl::quirks_of;
  CHECK(quirks_of("OpenCL 3.0 LINUX", true).needs_closing_barriers);
  CHECK(quirks_of("OpenCL 3.0 PoCL 7.1", true).needs_closing_barriers);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 3.1+debian  Linux", true).needs_closing_barriers);
  CHECK(quirks_of("OpenCL 3.0 PoCL 3.1+debian  Linux", true).needs_simple_barriers);
  CHECK(quirks_of("OpenCL 3.0 PoCL 7.1", true).must_not_shuffle);
  CHECK(!quirks_of("OpenCL 3.0 LINUX", true).must_not_shuffle);
  CHECK(!quirks_of("OpenCL 3.0 CUDA 12.4", false).needs_closing_barriers);
}

}  // namespace
