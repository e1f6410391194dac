// A loop with barriers in it: a tile loads a square of each matrix once, and every work-item uses a line of both.
#include <amp/amp.hpp>

#include <cstddef>
#include <iostream>
#include <vector>

#include "support/example.hpp"

namespace {

using matrix = amp::array_view<const float, 2>;

// A helper is an ordinary function. `?:` branches, so nothing is read outside the matrix.
amp::val<float> element_or_zero(const matrix& m, const amp::index<2>& at) { return m.extent.contains(at) ? m[at] : 0; }

void multiply(const matrix& a, const matrix& b, const amp::array_view<float, 2>& product) {
  constexpr int side = 16;
  product.discard_data();
  amp::parallel_for_each(product.extent.tile<side, side>().pad(), [=](amp::tiled_index<side, side> t) {
    amp::tile_static<float[side][side]> a_square, b_square;
    const auto [row, column] = t.local;
    amp::val<float> sum = 0;
    for (amp::val<int> start = 0; start < a.extent[1]; start += side) {
      a_square[row][column] = element_or_zero(a, {t.global[0], start + column});
      b_square[row][column] = element_or_zero(b, {start + row, t.global[1]});
      t.barrier.wait();  // Both squares are whole.
      for (int k = 0; k < side; ++k) sum += a_square[row][k] * b_square[k][column];
      t.barrier.wait();  // Everyone has finished with them.
    }
    if (product.extent.contains(t.global)) product[t.global] = sum;
  });
  product.synchronize();
}

}  // namespace

int main(int argc, char** argv) try {
  int size = 768;
  example::parse(argc, argv, "Multiplies square matrices in tiles, and again with a plain loop.",
                 {example::option("size", size, 1, 4096, "Rows and columns of each matrix")});
  std::cout << "Matrix product in tiles, " << size << " x " << size << '\n';

  const std::size_t n = size;
  std::vector<float> a(n * n), b(n * n), result(n * n), expected(n * n);
  for (std::size_t i = 0; i < n * n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 5);
  }

  const amp::extent<2> shape(size, size);
  const auto on_device = [&] { multiply({shape, a}, {shape, b}, {shape, result}); };
  const auto on_host = [&] {
    for (std::size_t row = 0; row < n; ++row) {
      for (std::size_t k = 0; k < n; ++k)
        for (std::size_t column = 0; column < n; ++column)
          expected[row * n + column] += a[row * n + k] * b[k * n + column];
      if (size > 1024) example::show_progress(static_cast<int>(row) + 1, size);
    }
  };
  example::compare_times(on_device, on_host);
  example::check(result == expected, "every element equals the host's");
} catch (const std::exception& error) {
  return example::fail(error);
}
