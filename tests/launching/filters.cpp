// A filter whose window is written out by plain loops, and so is too large for two vectorised copies.
#include <amp/amp.hpp>

#include <cstdint>

#include "support/catch.hpp"

TEST_CASE("a large filter is right at its borders, at any width", "[opencl]") {
  for (const int width : {9, 16, 37, 80}) {
    const amp::array_view<std::uint8_t, 2> in(5, width);
    const amp::array_view<int, 2> out(5, width);
    for (int at = 0; at < 5 * width; ++at) in(at / width, at % width) = static_cast<std::uint8_t>(at * at % 251);
    const amp::comparison found = amp::compare_with_host(out.extent, [=](amp::index<2> i) {
      amp::val<int> sum = 0;
      for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx) {
          const amp::val<int> near = in(amp::clamp(i[0] + dy, 0, 4), amp::clamp(i[1] + dx, 0, width - 1));
          amp::val<int> weight = near;
          for (int round = 0; round < 7; ++round) weight = (weight * (dx + dy + 9) ^ weight >> 3) & 1023;
          sum += near * weight;
        }
      if (sum % 3 != 0) out[i] += sum / (i[1] + 1);
    });
    CHECK(found.difference.empty());
  }
}
