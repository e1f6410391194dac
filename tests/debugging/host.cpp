// The host accelerator runs the lambda itself, and with checks on finds races.
#include <amp/amp.hpp>
#include <amp/host/thread_fibre.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "debugging/checking.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using amp::val;

namespace {

amp::accelerator_view host() { return amp::accelerator(amp::accelerator::cpu_accelerator).default_view; }

}  // namespace

TEST_CASE("the host runs the lambda with real values, in order") {
  const checking off(false);
  std::vector<int> seen;
  const auto before = amp::stats();
  amp::parallel_for_each(host(), amp::extent<2>(2, 3),
                         [&](amp::index<2> idx) { seen.push_back((idx[0] * 10 + idx[1]).value()); });
  CHECK(seen == std::vector<int>{0, 1, 2, 10, 11, 12});
  CHECK(amp::stats().launches == before.launches + 1);
  CHECK(amp::stats().programs_built == before.programs_built);
}

TEST_CASE("tiles, tile memory and barriers work on the host, and correct kernels report nothing") {
  const checking either(GENERATE(false, true));
  const amp::array_view<int, 1> sums(3), out(96);
  amp::parallel_for_each(host(), out.extent.tile<32>(), [=](amp::tiled_index<32> t) {
    amp::tile_static<int[32]> partial;
    amp::tile_static<int> arrivals;
    const auto me = t.local[0];
    if (me == 31) arrivals = 0;
    partial[me] = t.global[0];
    t.barrier.wait();
    amp::atomic_fetch_inc(&arrivals);
    for (int stride = 16; stride > 0; stride /= 2) {
      if (me < stride) partial[me] += partial[me + stride];
      t.barrier.wait();
    }
    if (me == 0) sums[t.tile] = partial[0];
    t.barrier.wait_with_global_memory_fence();
    out[t] = sums[t.tile] + arrivals;
  });
  for (int i = 0; i < 96; ++i) CHECK(out[i] == 496 + i / 32 * 1024 + 32);
}

TEST_CASE("races are reported with both lines") {
  const checking on;
  const amp::array_view<int, 1> data(16);
  const std::string global = fault(host(), amp::extent<1>(15), [=](amp::index<1> idx) {
    const val<int> next = data[idx + 1];
    data[idx] = next;
  });
  CHECK_THAT(global, mentions(line(-2) + ": data race: work-item (1) writes") && mentions("(0) reads at " + line(-3)));

  const std::string tile = fault(host(), data.extent.tile<8>(), [=](amp::tiled_index<8> t) {
    amp::tile_static<int[8]> shared;
    shared[t.local[0]] = 1;
    data[t] = shared[7 - t.local[0]];
  });
  CHECK_THAT(tile, mentions("data race") && mentions(line(-3)) && mentions(line(-2)) && mentions("barrier"));

  CHECK_THAT(fault(host(), data.extent.tile<8>(),
                   [=](amp::tiled_index<8> t) {
                     data[t] = 1;
                     t.barrier.wait_with_tile_static_memory_fence();
                     AMP_ASSERT(data[t.tile_origin] == 1);
                   }),
             mentions("data race"));
  CHECK_THAT(fault(host(), data.extent.tile<8>(),
                   [=](amp::tiled_index<8> t) {
                     amp::tile_static<int> one;
                     one = t.local[0];
                   }),
             mentions("data race") && mentions("tile_static"));
  CHECK_THAT(fault(host(), data.extent,
                   [=](amp::index<1> idx) {
                     if (idx[0] == 9) data[val(0)] = 0;
                     amp::atomic_fetch_inc(&data[val(0)]);
                   }),
             mentions("atomically updates"));
}

TEST_CASE("a read of tile memory that this tile has not written is reported") {
  const checking on;
  const amp::array_view<int, 1> data(16);
  const std::string message = fault(host(), data.extent.tile<8>(), [=](amp::tiled_index<8> t) {
    amp::tile_static<int[8]> shared;
    if (t.global[0] != 13) shared[t.local[0]] = 1;
    t.barrier.wait();
    data[t] = shared[7 - t.local[0]];
  });
  CHECK_THAT(message, mentions(line(-2) + ": work-item (10)") && mentions("not initialised"));
}

TEST_CASE("a barrier that some work-items miss is reported, and those that wait are unwound") {
  const auto token = std::make_shared<int>();
  const auto divergent = [&](amp::tiled_index<8> t) {
    const auto held = std::make_shared<std::shared_ptr<int>>(token);
    if (t.local[0] < 5) t.barrier.wait();
  };
  const std::string barrier = line(-2);
  {
    const checking off(false);
    CHECK_THAT(fault(host(), amp::extent<1>(8).tile<8>(), divergent), mentions(barrier) && mentions("(5) has ended"));
    CHECK(token.use_count() == 1);
  }
  const checking on;
  CHECK_THAT(
      message_of<amp::kernel_error>([&] { amp::parallel_for_each(host(), amp::extent<1>(8).tile<8>(), divergent); }),
      mentions(barrier));
}

TEST_CASE("an exception in one work-item of a tile reaches the caller") {
  const checking off(false);
  CHECK_THROWS_AS(amp::parallel_for_each(host(), amp::extent<1>(8).tile<4>(),
                                         [](amp::tiled_index<4> t) {
                                           t.barrier.wait();
                                           if (t.global[0] == 6) throw std::domain_error("six");
                                           t.barrier.wait();
                                         }),
                  std::domain_error);
}

TEST_CASE("the portable fibre takes turns with its caller") {
  std::string order;
  amp::detail::host::thread_fibre fibre([&] {
    order += 'a';
    fibre.suspend();
    order += 'c';
  });
  for (int round = 0; round < 2; ++round) {
    fibre.resume();
    order += 'b';
    fibre.resume();
  }
  CHECK(order == "abcabc");
}
