// Measures the time and the memory that lowering takes, for kernels below the limits on size and past them.
#include <amp/amp.hpp>
#include <amp/trace/record/refusal.hpp>

#include <sys/wait.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>

#include "harness/meters.hpp"

namespace {

using amp::val;
using view = amp::array_view<int>;
using body = void (*)(const view& data, val<int>& x, int size);

// The steps follow no pattern, so that the plain loop cannot be rolled.
void operations(const view& /*data*/, val<int>& x, int size) {
  for (unsigned step = 0, noise = 1; step < static_cast<unsigned>(size) / 2; ++step) {
    noise = noise * 1664525U + 1013904223U;
    x = noise >> 31U != 0 ? (x ^ 5) + 3 : x * 3 / 7;
  }
}

template <int Sites>
void branches(const view& data, val<int>& x, int size) {
  for (int step = 0; step < size / Sites; ++step) {
    if (x > step) x = data[x & 7];
    if constexpr (Sites == 5) {
      if (x < step) x += 1;
      if (x == step) x += 2;
      if (x != step) x += 3;
      if (x >= step) x += 4;
    }
  }
}

// NOLINTBEGIN(misc-no-recursion)
void nested_branches(const view& data, val<int>& x, int depth) {
  if (depth > 0 && x > depth) {
    x = data[x & 7];
    nested_branches(data, x, depth - 1);
    x += depth;
  }
}

void nested_loops(const view& data, val<int>& x, int depth) {
  x += depth;
  for (val<int> turn = 0; depth > 0 && turn < x; ++turn) nested_loops(data, x, depth - 1);
}

void recursion(const view& data, val<int>& x, int size) {
  if (--x > 0) recursion(data, x, size);
  x *= 2;
}

template <int Kilobytes>
void private_array(const view& /*data*/, val<int>& x, int /*size*/) {
  val<int[256 * Kilobytes]> numbers;
  numbers[x] = 1;
  x = numbers[x / 2];
}

void branching_recursion(const view& data, val<int>& x, int size) {
  if (x < 2) return;
  val<int> other = x - 2;
  branching_recursion(data, --x, size);
  branching_recursion(data, other, size);
  x += other;
}
// NOLINTEND(misc-no-recursion)

void capped_loop(const view& data, val<int>& x, int cap) {
  for (int turn = 0; turn < cap; ++turn) {
    if (x <= 0) break;
    x = data[x & 7];
  }
}

void endless(const view& data, val<int>& x, int /*size*/) {
  while (true) data[x] = 1;
}

// In a process of its own, whose peak of memory is then this kernel's.
void measure(const char* name, body kernel, int size) {
  if (fork() != 0) return static_cast<void>(wait(nullptr));
  const view data(8);
  static_cast<void>(amp::accelerator());
  const double bytes_before = bench::peak_bytes();
  const char* outcome = "lowered";
  const double seconds = bench::seconds_for([&] {
    try {
      static_cast<void>(amp::opencl_source(data.extent, [=](amp::index<1> idx) {
        val<int> x = data[idx];
        kernel(data, x, size);
        data[idx] = x;
      }));
    } catch (const amp::detail::trace::too_many_states&) {
      outcome = "to host";
    } catch (const amp::kernel_error&) {
      outcome = "refused";
    }
  });
  std::printf("%-24s %8d  %s in %5.2f s and %4.0f MB\n", name, size, outcome, seconds,
              (bench::peak_bytes() - bytes_before) / (1 << 20));
  std::exit(0);
}

}  // namespace

int main() {
  for (const int size : {6'000, 60'000, 1'000'000}) measure("Operations", operations, size);
  for (const int size : {100, 1'000, 1'000'000}) measure("Copies of one branch", branches<1>, size);
  for (const int size : {150, 1'500, 5'000}) measure("Branches", branches<5>, size);
  for (const int size : {25, 250, 5'000}) measure("Nested branches", nested_branches, size);
  for (const int size : {4, 40, 1'000}) measure("Nested loops", nested_loops, size);
  measure("Private array, KB", private_array<100>, 100);
  measure("Private array, KB", private_array<1'000>, 1'000);
  measure("Private array, KB", private_array<2'000>, 2'000);
  measure("Unbounded recursion", recursion, 0);
  measure("Branching recursion", branching_recursion, 0);
  for (const int size : {100, 1'000, 1'000'000}) measure("Plain cap", capped_loop, size);
  measure("Endless plain loop", endless, 0);
}
