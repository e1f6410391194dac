// A vector addition, whose compilation measure.sh times.
#include <amp/amp.hpp>

#include <vector>

int main() {
  const std::vector<float> left(1000, 1), right(1000, 2);
  const amp::array_view<const float> a(left), b(right);
  const amp::array_view<float> sum(a.extent);
  amp::parallel_for_each(sum.extent, [=](amp::index<1> idx) { sum[idx] = a[idx] + b[idx]; });
  return sum[999] == 3 ? 0 : 1;
}
