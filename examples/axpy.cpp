// y = a x + y: views over your own vectors, a read-only input, and a captured scalar.
#include <amp/amp.hpp>

#include <cstddef>
#include <vector>

#include "support/example.hpp"

namespace {

// Views are handles, so the lambda captures them by value. Const elements are never copied back from a device.
void axpy(float a, amp::array_view<const float> x, amp::array_view<float> y) {
  amp::parallel_for_each(y.extent, [=](amp::index<1> idx) { y[idx] += a * x[idx]; });
}

}  // namespace

int main(int argc, char** argv) try {
  int size = 1'000'000;
  float a = 2.5F;
  example::parse(argc, argv, "Adds a multiple of one vector to another.",
                 {example::option("size", size, 1, 1 << 28, "Elements in each vector"),
                  example::option("factor", a, -1e6F, 1e6F, "The multiple")});

  std::vector<float> x(size), y(size), expected(size);
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<float>(i % 1000) / 7;
    y[i] = static_cast<float>(i % 13);
    expected[i] = y[i] + a * x[i];
  }

  axpy(a, {size, x}, {size, y});  // The last view over a vector writes back as it is destroyed.
  example::check(y == expected, "every element has the bits that the host computes");
} catch (const std::exception& error) {
  return example::fail(error);
}
