// `amp::relaxed`, in each place that takes a kernel.
#include <amp/algorithm.hpp>
#include <amp/random.hpp>

#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace {

using amp::val;

// Its square is 1 + 2^-11 + 2^-24, of which a float keeps all but the last term.
constexpr float awkward = 1 + 0x1p-12F, rounded_square = 1 + 0x1p-11F, lost = 0x1p-24F;

bool may_fuse(const std::string& source) {
  return source.find("MULTIPLY_ADD") != std::string::npos || source.find("multiply_add_") != std::string::npos;
}

TEST_CASE("a relaxed kernel may fuse, and the same lambda unwrapped does not", "[lowering]") {
  const amp::array_view<float> in(100), out(100);
  amp::fill(in, awkward);
  const auto kernel = [=](amp::index<1> i) { out[i] = in[i] * in[i] - rounded_square; };
  CHECK(may_fuse(amp::opencl_source(out.extent, amp::relaxed(kernel))));
  CHECK(!may_fuse(amp::opencl_source(out.extent, kernel)));

  amp::parallel_for_each(out.extent, amp::relaxed(kernel));
  CHECK((out[0] == lost || out[0] == 0));
  CHECK(std::vector<float>(out.data(), out.data() + 100) == std::vector<float>(100, out[0]));
  amp::parallel_for_each(out.extent, kernel);
  CHECK(out[0] == 0);
}

TEST_CASE("only what a relaxed helper computes is relaxed") {
  const amp::array_view<float> in(20), out(20), quotient(20);
  amp::fill(in, awkward);
  const auto helper = amp::relaxed([](const val<float>& x) { return x > 1 ? x * x + x / 3 : x; });
  amp::parallel_for_each(out.extent, [=](amp::index<1> i) {
    const val<float> x = in[i];
    quotient[i] = helper(x);
    out[i] = x * x - rounded_square;
  });
  CHECK(out[19] == 0);
  CHECK(quotient[19] == Approx(awkward * awkward + awkward / 3));
}

TEST_CASE("a relaxed kernel keeps NaNs and infinities") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<float> data{infinity, std::nanf(""), -1, 0, 4};
  const amp::array_view<float> x(data);
  amp::parallel_for_each(x.extent, amp::relaxed([=](amp::index<1> i) { x[i] = sqrt(x[i]) * 2 + 1 / x[i]; }));
  CHECK(x[0] == infinity);
  CHECK(std::isnan(x[1]));
  CHECK(std::isnan(x[2]));
  CHECK(x[3] == infinity);
  CHECK(x[4] == Approx(4.25));
}

TEST_CASE("an fma stays exact in a relaxed kernel, and so random numbers keep their bits") {
  const amp::array_view<float> in(500), residue(500), draw(500);
  amp::fill(in, awkward);
  const amp::philox random(5);
  amp::parallel_for_each(in.extent, amp::relaxed([=](amp::index<1> i) {
                           residue[i] = amp::fma(in[i], in[i], -rounded_square);
                           draw[i] = random.normal(i[0]);
                         }));
  CHECK(residue[0] == lost);
  int differing = 0;
  for (int at = 0; at < 500; ++at) differing += draw[at] != random.normal(at) ? 1 : 0;
  CHECK(differing == 0);
}

TEST_CASE("a standard functor, or a kernel that is relaxed already, is not wrapped") {
  STATIC_REQUIRE(std::same_as<decltype(amp::relaxed(std::plus<float>())), std::plus<float>>);
  const auto once = amp::relaxed([](amp::index<1>) {});
  STATIC_REQUIRE(std::same_as<const decltype(amp::relaxed(once)), decltype(once)>);
  const amp::array_view<amp::half> eighths(100'000);
  amp::fill(eighths, amp::half(0.125F));
  CHECK(static_cast<float>(amp::reduce(eighths, amp::half(0), amp::relaxed(std::plus<>()))) == 12'496);
}

TEST_CASE("tiled and compiled kernels, reductions and algorithms' functions can be relaxed") {
  const amp::array_view<float> x(64);
  amp::fill(x, 2.0F);
  amp::parallel_for_each(x.extent.tile<16>(), amp::relaxed([=](amp::tiled_index<16> t) {
                           t.barrier.wait();
                           x[t.global] = x[t.global] * 3 - 1;
                         }));
  const amp::compiled_kernel step(
      amp::relaxed([](amp::index<1> i, amp::array_view<float> data, val<float> by) { data[i] = 12 - data[i] * by; }));
  step(x.extent, x, 2.0F);
  amp::transform(x, x, amp::relaxed([](val<float> each) { return each * each + 1; }));
  CHECK(amp::parallel_reduce(x.extent, 0.0F, amp::relaxed([=](amp::index<1> i) { return x[i] * 2 + 1; })) == 64 * 11);
}

}  // namespace
