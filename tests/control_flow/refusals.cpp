// A kernel that cannot be lowered is refused with its line, the cause and the fix, and nothing runs.
#include <amp/amp.hpp>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/errors.hpp"

using amp::val;

namespace {

template <class Kernel, class Extent = amp::extent<1>>
std::string refusal(Kernel kernel, Extent items = amp::extent<1>(32)) {
  const auto launches = amp::stats().launches;
  std::string message = message_of<amp::kernel_error>([&] { amp::parallel_for_each(items, kernel); });
  CHECK(amp::stats().launches == launches);
  return message;
}

template <class Kernel>
std::string tiled_refusal(Kernel kernel) {
  return refusal(kernel, amp::extent<1>(32).tile<16>());
}

// NOLINTBEGIN(misc-no-recursion)
val<int> factorial(const val<int>& n) { return n <= 1 ? 1 : n * factorial(n - 1); }

val<int> fibonacci(const val<int>& n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

val<int> bottomless(const val<int>& n, int depth) { return depth < 0 ? n : bottomless(n + 1, depth + 1) * 2; }

void nest_loops(val<int>& total, int depth) {
  total += depth;
  for (val<int> turn = 0; depth > 0 && turn < total; ++turn) nest_loops(total, depth - 1);
}
// NOLINTEND(misc-no-recursion)

}  // namespace

TEST_CASE("a barrier that part of a tile may miss is refused", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  const std::string early_return = tiled_refusal([](amp::tiled_index<16> t) {
    if (t.global[0] >= 20) return;
    t.barrier.wait();
  });
  CHECK_THAT(early_return, mentions(line(-2) + ": this barrier") && mentions('(' + line(-3) + ')'));

  CHECK_THAT(tiled_refusal([=](amp::tiled_index<16> t) {
               for (val<int> i = 0; i < data[t]; ++i) t.barrier.wait();
             }),
             mentions("barrier"));
  CHECK_THAT(tiled_refusal([=](amp::tiled_index<16> t) {
               if (amp::atomic_fetch_add(&data[val(0)], 1) > 3) t.barrier.wait();
             }),
             mentions("barrier"));
}

TEST_CASE("a plain variable that runs away is refused", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  const std::string counter = refusal([=](amp::index<1> idx) {
    int count = 0;
    while (count < data[idx]) ++count;
  });
  CHECK_THAT(counter, mentions(line(-2)) && mentions("a val"));

  const std::string cap = refusal([=](amp::index<1> idx) {
    for (int turn = 0; turn < 50'000'000; ++turn)
      if (data[idx] > 0) data[idx] -= 1;
  });
  CHECK_THAT(cap, mentions(line(-2)) && mentions("counter"));
}

TEST_CASE("recursion on device data, and loops that never end, are refused", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  CHECK_THAT(refusal([=](amp::index<1> idx) { data[idx] = factorial(idx[0]); }),
             mentions("refusals.cpp:") && mentions("recursion"));
  CHECK_THAT(refusal([=](amp::index<1> idx) { data[idx] = fibonacci(idx[0]); }), mentions("recursion"));
  CHECK_THAT(refusal([=](amp::index<1> idx) { data[idx] = bottomless(idx[0], 0); }),
             mentions("refusals.cpp:") && mentions("recursion"));
  CHECK_THAT(refusal([=](amp::index<1> idx) {
               while (true)
                 if (data[idx] > 0) data[idx] = 1;
             }),
             mentions("refusals.cpp:") && mentions("no way out"));
  CHECK_THAT(refusal([=](amp::index<1> idx) {
               while (true) data[idx] = 1;
             }),
             mentions("refusals.cpp:") && mentions("never ends"));
}

TEST_CASE("a kernel past the limits on size is refused", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  CHECK_THAT(refusal([=](amp::index<1> idx) {
               for (unsigned k = 0; k < 20'000; ++k) {
                 if ((k * k / 1000 + k / 7) % 3 == 0) data[idx] += 1;
                 data[idx] *= 3;
                 if (k * 2654435761U >> 31 != 0) data[idx] ^= 5;
               }
             }),
             mentions("refusals.cpp:") && mentions("too long"));
  CHECK_THAT(refusal([=](amp::index<1> idx) {
               val<float[300'000]> huge;
               data[idx] = val<int>(huge[idx[0]]);
             }),
             mentions("refusals.cpp:") && mentions("private arrays"));
  CHECK_THAT(refusal([=](amp::index<1> idx) { nest_loops(data[idx], 300); }), mentions("refusals.cpp:"));
}

TEST_CASE("effects on the host are refused", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  val<int> outside = 7;
  const std::string write = refusal([&](amp::index<1> idx) { outside += data[idx]; });
  CHECK_THAT(write, mentions(line(-1)) && mentions("made outside"));
  CHECK(outside.value() == 7);

  CHECK_THAT(refusal([=](amp::index<1> idx) {
               if (data[idx] < 0) throw std::domain_error("negative");
             }),
             mentions("refusals.cpp:") && mentions("negative") && mentions("must not throw"));

  int runs = 0;
  CHECK_THAT(refusal([&](amp::index<1> idx) { data[idx] = ++runs; }), mentions("run again"));

  std::unique_ptr<val<int>> kept;
  CHECK_THAT(refusal([&](amp::index<1> idx) { kept = std::make_unique<val<int>>(idx[0]); }), mentions("outlives"));

  const std::string value = refusal([=](amp::index<1> idx) { data[idx] = idx[0].value(); });
  CHECK_THAT(value, mentions(line(-1)) && mentions("value()"));

  CHECK_THAT(refusal([=](amp::index<1> /*idx*/) { amp::parallel_for_each(data.extent, [](auto /*inner*/) {}); }),
             mentions("inside a kernel"));
}

TEST_CASE("a refusal cannot be hidden by catching it in the kernel", "[lowering]") {
  const amp::array_view<int, 1> data(32);
  CHECK_THAT(refusal([=](amp::index<1> idx) {
               try {
                 data[idx] = data[0];
               } catch (...) {
                 data[idx] = 1;
               }
             }),
             mentions("plain integers"));
}

TEST_CASE("an exception before any device branch is the kernel's own", "[lowering]") {
  CHECK_THROWS_AS(amp::parallel_for_each(amp::extent<1>(4), [](auto /*idx*/) { throw std::domain_error("mine"); }),
                  std::domain_error);
}

TEST_CASE("memset and memcpy on vals are refused", "[lowering]") {
  struct pair {
    val<int> first, second;
  };
  const amp::array_view<int> out(32);
  const auto after = [&](auto change) {
    return refusal([=](amp::index<1> idx) {
      pair source{idx[0], 2}, target{3, 4};
      change(static_cast<void*>(&target), static_cast<const void*>(&source), sizeof target);
      out[idx] = target.second;
    });
  };
  CHECK_THAT(after([](void* to, const void*, std::size_t bytes) { std::memset(to, 0, bytes); }),
             mentions("refusals.cpp:") && mentions("assign"));
  CHECK_THAT(after([](void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }),
             mentions("refusals.cpp:") && mentions("assign"));
}

TEST_CASE("a val from a module that does not share the tracer is refused", "[lowering]") {
  // Such a module takes itself to be outside any kernel, and computes on the bytes of its arguments.
  const auto helper_of_other_module = [](const val<int>& number) {
    return val<int>(amp::detail::unrecorded{}, amp::detail::peek(number) + 1);
  };
  const amp::array_view<int> out(32);
  CHECK_THAT(refusal([=](amp::index<1> idx) { out[idx] = helper_of_other_module(idx[0]); }), mentions("-rdynamic"));
}

TEST_CASE("a bad domain, or one beyond the device, is refused", "[lowering]") {
  const auto nothing = [](auto /*idx*/) {};
  CHECK_THROWS_AS(amp::parallel_for_each(amp::extent<2>(3, 0), nothing), amp::invalid_compute_domain);
  CHECK_THROWS_AS(amp::parallel_for_each(amp::extent<1>(-4), nothing), amp::invalid_compute_domain);
  CHECK_THAT(message_of<amp::invalid_compute_domain>(
                 [&] { amp::parallel_for_each(amp::extent<2>(8, 9).tile<4, 4>(), nothing); }),
             mentions("8 x 9") && mentions("4 x 4") && mentions("pad()"));
  CHECK_THAT(message_of<amp::unsupported_feature>(
                 [&] { amp::parallel_for_each(amp::extent<2>(512, 512).tile<512, 512>(), nothing); }),
             mentions("262144"));
  const amp::array_view<float, 1> out(16);
  CHECK_THAT(message_of<amp::unsupported_feature>([&] {
               amp::parallel_for_each(out.extent.tile<16>(), [=](amp::tiled_index<16> t) {
                 amp::tile_static<float[1 << 26]> huge;
                 huge[t.local[0]] = 1;
                 t.barrier.wait();
                 out[t] = huge[15 - t.local[0]];
               });
             }),
             mentions("268435456"));
}
