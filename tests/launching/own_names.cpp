// A program's own functions keep their calls when the library gains others of the same names.
#include <amp/amp.hpp>

#include <string>

#include "support/catch.hpp"

namespace own_launch_names {

// Each needs a conversion that the library's template does not.
int relaxed(const amp::array_view<const float>& grid) { return grid.extent[0]; }

template <class Kernel>
int explain(const amp::extent<1>& items, const Kernel& /*kernel*/) {
  return items[0];
}

TEST_CASE("a program's own relaxed and explain are the ones that it calls") {
  const amp::array_view<float> grid(8);
  const auto kernel = [=](amp::index<1> idx) { grid[idx] = 1; };
  CHECK(relaxed(grid) == 8);
  CHECK(explain(grid.extent.tile<4>(), kernel) == 8);
}

}  // namespace own_launch_names
