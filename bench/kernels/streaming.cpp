// Kernels that do little for each element that they move.
#include "harness/workload.hpp"

namespace bench {
namespace {

using amp::extent;
using amp::index;
using amp::val;

void triad(workload& work) {
  const int n = work.size;
  const auto b = work.input(extent<1>(n), random_floats(n, -1, 1, 1));
  const auto c = work.input(extent<1>(n), random_floats(n, -1, 1, 2));
  const auto a = work.output<float>(extent<1>(n));
  work.domain = {n};
  work.bytes = 12.0 * n;
  work.tolerance = 1e-6;
  work.launch = [=] { for_each(a.extent, [=](index<1> idx) { a[idx] = b[idx] + 3.0f * c[idx]; }); };
}

void stencil(workload& work) {
  const int n = work.size;
  const auto in = work.input(extent<2>(n, n), random_floats(n * n, 0, 1, 1));
  const auto out = work.output<float>(extent<2>(n, n));
  work.domain = {n, n};
  work.bytes = 8.0 * n * n;
  work.tolerance = 1e-6;
  work.launch = [=] {
    for_each(out.extent, [=](index<2> idx) {
      auto y = idx[0], x = idx[1];
      if (y > 0 && y < n - 1 && x > 0 && x < n - 1) {
        out[idx] = 0.2f * (in(y, x) + in(y, x - 1) + in(y, x + 1) + in(y - 1, x) + in(y + 1, x));
      } else {
        out[idx] = in[idx];
      }
    });
  };
}

void transpose(workload& work) {
  const int n = work.size;
  const auto in = work.input(extent<2>(n, n), random_floats(n * n, 0, 1, 1));
  const auto out = work.output<float>(extent<2>(n, n));
  work.domain = {n, n};
  work.bytes = 8.0 * n * n;
  work.launch = [=] { for_each(out.extent, [=](index<2> idx) { out[idx] = in(idx[1], idx[0]); }); };
}

// A 5 x 5 filter, with the picture's edge repeated beyond it.
void convolution(workload& work) {
  const int n = work.size;
  const auto in = work.input(extent<2>(n, n), random_floats(n * n, 0, 1, 1));
  const auto weights = work.input(extent<1>(25), random_floats(25, 0, 1, 2));
  const auto out = work.output<float>(extent<2>(n, n));
  work.domain = {n, n};
  work.flops = 50.0 * n * n;
  work.tolerance = 1e-5;
  work.launch = [=] {
    for_each(out.extent, [=](index<2> idx) {
      val<float> sum = 0;
      for (int dy = 0; dy < 5; ++dy)
        for (int dx = 0; dx < 5; ++dx) {
          auto y = amp::clamp(idx[0] + dy - 2, 0, n - 1), x = amp::clamp(idx[1] + dx - 2, 0, n - 1);
          sum += weights[val(dy * 5 + dx)] * in(y, x);
        }
      out[idx] = sum;
    });
  };
}

}  // namespace

std::vector<kernel> streaming_kernels() {
  return {{"triad", triad, 1 << 24, 16'000'003, 1003, true},
          {"stencil", stencil, 4096, 4001, 67, true},
          {"transpose", transpose, 4096, 4001, 67},
          {"convolution", convolution, 2048, 2001, 67}};
}

}  // namespace bench
