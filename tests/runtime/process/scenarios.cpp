// What can be seen only from outside a process: how it starts, what it caches, and how it ends.
#include <array>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <thread>

#include "amp/amp.hpp"
#include "amp/support/slow_notice.hpp"
#include "host_state.hpp"

namespace {

// A changed step stands for a program that was rebuilt with another body on the same line.
void add_one(const amp::array_view<int>& data) {
  const int step = std::getenv("EDITED") != nullptr ? 2 : 1;
  amp::parallel_for_each(data.extent, [=](amp::index<1> idx) { data[idx] += step; });
}

// Destroyed after the view below, and after anything that a driver makes.
struct reporter {
  ~reporter() {
    if (is_wanted) std::cout << "static " << numbers[3] << '\n';
  }

  std::array<int, 4> numbers{};
  bool is_wanted = false;
} last_to_go;

const amp::array_view<int> static_view(last_to_go.numbers);

void leave_work_queued() {
  static amp::array<int> queued(1 << 10);
  add_one(queued);
  add_one(static_view);
  last_to_go.is_wanted = true;
  amp::parallel_for_each(queued.extent, [](amp::index<1> idx) { queued[idx] *= 3; });
  queued.accelerator_view.create_marker().then([] { std::cout << "continued\n"; });
}

// A changed line stands for a program in which the kernel has moved.
void store_seed(const amp::array_view<int>& data) {
  const int seed = std::stoi(amp::detail::environment_variable("SEED").value_or("0"));
  const auto line = static_cast<std::uint32_t>(std::stoi(amp::detail::environment_variable("LINE").value_or("1")));
  const auto kernel = [=](amp::index<1> idx) {
    for (amp::val<int> turn = 0; turn < idx[0]; ++turn) data[idx] = turn == 2 ? seed : -7;
  };
  amp::parallel_for_each(data.extent, kernel, {__FILE__, line, 0});
}

void launch_and_count(void (&launch)(const amp::array_view<int>&)) {
  const amp::array_view<int> data(4);
  launch(data);
  const int result = data[3];
  std::cout << "result " << result << " built " << amp::stats().programs_built << " hits " << amp::stats().cache_hits;
}

// Most drivers are asked for the binary once the first launch is seen to end, while the second is running.
void save_during_launch() {
  const auto churn = [](const amp::array_view<unsigned>& data, int turns) {
    amp::parallel_for_each(data.extent, [=](amp::index<1> idx) {
      amp::val<unsigned> state = 1;
      for (amp::val<int> turn = 0; turn < amp::as_argument(turns); ++turn) state *= state + 2;
      data[idx] = state;
    });
  };
  const amp::array_view<unsigned> brief(1), lengthy(1);
  churn(brief, 1);
  churn(lengthy, 30'000'000);
  std::cout << brief(0) << ' ' << lengthy(0);
}

}  // namespace

int run_scenario(const char* name) try {
  const std::string_view scenario = name;
  amp::detail::exchange_notice_delay(std::chrono::hours(24));  // The output is compared, on slow machines too.
  run_host_state_scenario(scenario);
  if (scenario == "return") leave_work_queued();
  if (scenario == "exit-in-thread") {
    std::thread([] {
      leave_work_queued();
      std::exit(0);
    }).join();
  }
  if (scenario == "launch") launch_and_count(add_one);
  if (scenario == "seeded") launch_and_count(store_seed);
  if (scenario == "save-during-launch") save_during_launch();
  if (scenario == "set-default") {
    std::cout << amp::accelerator::set_default("host")
              << amp::accelerator().set_default_cpu_access_type(amp::access_type_read)
              << amp::array<int>(1).cpu_access_type << ' ';
  }
  if (scenario == "default" || scenario == "set-default") std::cout << amp::accelerator().device_path;
  return 0;
} catch (const amp::runtime_exception& error) {
  std::cout << "error: " << error.what();
  return 1;
}
