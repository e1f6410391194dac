// The least that shows a working installation.
#include <amp/amp.hpp>

static_assert(AMP_VERSION >= 100, "This needs ampcl 0.1 or later.");

int main() {
  const amp::array_view<int, 1> squares(100);
  amp::parallel_for_each(squares.extent, [=](amp::index<1> idx) { squares[idx] = idx[0] * idx[0]; });
  return squares[99] == 9801 ? 0 : 1;
}
