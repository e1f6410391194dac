// `explain`, and what a capture's first change costs.
#include <amp/amp.hpp>

#include <string>

#include "support/catch.hpp"
#include "support/errors.hpp"

namespace {

using amp::array_view;
using amp::val;

bool takes_cpu_form() { return amp::accelerator().is_cpu && !amp::accelerator().is_emulated && amp::get_vectorize(); }

TEST_CASE("explain names the line and the pattern of each access, and runs nothing", "[lowering]") {
  const array_view<float, 2> in(64, 64), out(64, 64);
  const array_view<int> order(64);
  const std::uint64_t launches = amp::stats().launches;
  const std::string text = amp::explain(out.extent, [=](amp::index<2> i) {
    val<float> sum = in[i];
    sum += in(i[1], i[0]);
    sum += in(i[0], order[i[1]]);
    out[i] = exp(sin(sum));
  });
  CHECK_THAT(text, mentions(line(-5) + ": a read is contiguous"));
  CHECK_THAT(text, mentions(line(-5) + ": a read is strided"));
  CHECK_THAT(text, mentions(line(-5) + ": a read is gathered"));
  CHECK_THAT(text, mentions(line(-5) + ": a write is contiguous"));
  CHECK_THAT(text,
             mentions(takes_cpu_form() ? "is vectorised: " : "not vectorised, because") && mentions("it is proved"));
  CHECK(amp::stats().launches == launches);
}

TEST_CASE("explain tells the three kinds of loop apart", "[lowering]") {
  const array_view<float> data(1000), out(64);
  const std::string text = amp::explain(out.extent, [=](amp::index<1> i) {
    val<float> sum = 0;
    for (int k = 0; k < 5; ++k) sum += data[i + k];
    for (int k = 0; k < 500; ++k) sum *= data[i + k];
    for (val<int> k = 0; k < i[0]; ++k) sum -= data[k];
    out[i] = sum;
  });
  CHECK_THAT(text, mentions(line(-5) + ": this is unrolled into 5 copies"));
  CHECK_THAT(text, mentions(line(-5) + ": a plain loop near here is rolled"));
  CHECK_THAT(text,
             mentions(line(-5) + ": a loop stays a loop") && mentions("it is tested") && mentions("microseconds"));
}

TEST_CASE("explain says why a kernel is not vectorised", "[lowering]") {
  if (!takes_cpu_form()) return;
  const array_view<int> data(64);
  const auto waits = [=](amp::index<1> i) {
    while (amp::atomic_exchange(&data[i], 1) != 0) data[i] -= 1;
  };
  CHECK_THAT(amp::explain(data.extent, waits), mentions("waiting for another work-item"));
  const auto gathers = [=](amp::index<1> i) { data[data[i]] = data[data[data[i]]]; };
  CHECK_THAT(amp::explain(data.extent, gathers),
             mentions("vectors would be slower") && mentions("a write is scattered"));
}

int runs = 0;

TEST_CASE("a capture's first change does not learn the kernel again", "[lowering]") {
  const array_view<int> out(8);
  const auto runs_for = [&](int gain, int bias) {
    runs = 0;
    amp::parallel_for_each(out.extent, [=](amp::index<1> i) {
      ++runs;
      val<int> total = bias;
      for (val<int> k = 0; k < i[0]; ++k) total += k % 2 == 0 ? gain : 1;
      out[i] = total;
    });
    CHECK(out[5] == bias + 3 * gain + 2);
    return runs;
  };
  const int learning = runs_for(10, 100), relaunching = runs_for(10, 100);
  CHECK(runs_for(20, 100) <= 4 * relaunching);
  CHECK(runs_for(30, 200) <= 4 * relaunching);
  CHECK(runs_for(40, 300) == relaunching);
  CHECK(learning > 4 * relaunching);
}

}  // namespace
