// Tile memory and a barrier: a tile reads a square of a matrix by rows, and writes it, transposed, by rows too.
#include <amp/amp.hpp>

#include <numeric>
#include <vector>

#include "support/example.hpp"

namespace {

void transpose(amp::array_view<const int, 2> in, amp::array_view<int, 2> out) {
  constexpr int side = 16;
  out.discard_data();  // Its old contents need not go to the device.

  // pad() rounds the launch up to whole tiles. The extra work-items skip the accesses, but must reach the barrier.
  amp::parallel_for_each(in.extent.tile<side, side>().pad(), [=](amp::tiled_index<side, side> t) {
    amp::tile_static<int[side][side + 1]> square;  // The spare column spreads a column over a GPU's memory banks.
    const auto [row, column] = t.local;

    if (in.extent.contains(t.global)) square[row][column] = in[t.global];
    t.barrier.wait();

    const amp::index<2> target(t.tile_origin[1] + row, t.tile_origin[0] + column);
    if (out.extent.contains(target)) out[target] = square[column][row];
  });
}

}  // namespace

int main(int argc, char** argv) try {
  int rows = 1000, columns = 750;
  example::parse(argc, argv, "Transposes a matrix of any shape through tile memory.",
                 {example::option("rows", rows, 1, 16384, "Rows of the input"),
                  example::option("columns", columns, 1, 16384, "Columns of the input")});

  std::vector<int> numbers(rows * columns);
  std::iota(numbers.begin(), numbers.end(), 0);
  const amp::array_view<const int, 2> in(rows, columns, numbers);
  const amp::array_view<int, 2> out(columns, rows);  // With no source, it has storage of its own.
  transpose(in, out);

  bool is_right = true;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) is_right &= out(column, row) == in(row, column);
  example::check(is_right, "every element is in its mirrored place");
} catch (const std::exception& error) {
  return example::fail(error);
}
