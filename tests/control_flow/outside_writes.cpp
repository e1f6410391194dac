// A kernel that writes to a plain variable which it captures by reference is told so.
#include <amp/amp.hpp>
#include <atomic>
#include <future>
#include <string>
#include <thread>
#include <utility>

#include "debugging/checking.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/output.hpp"

#ifdef __linux__
#include "support/frames.hpp"

TEST_CASE("a write to a variable captured by reference warns once", "[lowering]") {
  if (!sees_frames() || amp::get_check()) return;
  const amp::array_view<int> cells(4);
  bool changed = false;
  const auto relax = [&] {
    amp::parallel_for_each(cells.extent, [&](amp::index<1> idx) {
      if (cells[idx] > 5) changed = true;
    });
  };
  const std::string launch = line(-4);
  changed = true;
  CHECK(output_to(stderr, relax).empty());  // Nothing has changed yet.
  changed = false;
  CHECK_THAT(output_to(stderr, relax), mentions(launch) && mentions("by reference") && mentions("array_view"));
  changed = false;
  CHECK(output_to(stderr, relax).empty());
}

TEST_CASE("with checks on it throws, also for a member and through a helper", "[lowering]") {
  if (!sees_frames()) return;
  const checking checks;
  const amp::array_view<int> cells(4);
  struct {
    double totals[10] = {};
    int hits = 0;
  } statistics;
  const auto note = [&] { ++statistics.hits; };
  const auto launches = amp::stats().launches;
  const std::string message = message_of<amp::kernel_error>([&] {
    amp::parallel_for_each(cells.extent, [&](amp::index<1> idx) {
      if (cells[idx] > 5) note();
    });
  });
  CHECK_THAT(message, mentions(line(-4)) && mentions("by reference"));
  CHECK(amp::stats().launches == launches);
}

TEST_CASE("a device that writes to an array on the stack is not taken for such a write", "[lowering]") {
  struct {
    int step = 0;
    int numbers[32] = {};
  } state;
  const amp::array_view<int> view(32, state.numbers);
  const std::string printed = output_to(stderr, [&] {
    for (state.step = 0; state.step < 200; ++state.step)
      amp::parallel_for_each(view.extent, [&state, view](amp::index<1> idx) { view[idx] += state.step; });
  });
  CHECK(printed.empty());
  CHECK(view[31] == 199 * 100);
}

TEST_CASE("nor is another thread's one write to the variable next to a capture", "[lowering]") {
  const checking checks;
  struct {
    int step = 3;
    std::atomic<bool> is_loaded = false;
  } state;
  // The other thread writes while the lambda is running. Their signal is in a static, which is not watched.
  static std::atomic<bool> has_run;
  has_run = false;
  const auto loader = std::async(std::launch::async, [&] {
    while (!has_run) std::this_thread::yield();
    state.is_loaded = true;
    has_run = false;
  });
  static bool is_first_run;
  is_first_run = true;
  const amp::array_view<int> cells(4);
  amp::parallel_for_each(cells.extent, [&step = state.step, cells](amp::index<1> idx) {
    has_run = std::exchange(is_first_run, false);
    while (has_run) std::this_thread::yield();
    cells[idx] = step;
  });
  CHECK(state.is_loaded);
  CHECK(cells[3] == 3);
}
#endif
