// Each scenario prints what it finds, in words that tests/runtime/processes.cpp compares.
#include "host_state.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <limits>
#include <thread>
#include <vector>

#include "amp/amp.hpp"
#include "amp/interop.hpp"

namespace host_state {
namespace {

using amp::array_view;

int launch_on(const amp::accelerator_view& view, const array_view<int>& data = array_view<int>(8)) {
  amp::parallel_for_each(view, data.extent, [=](amp::index<1> idx) { data[idx] += idx[0]; });
  return data[5];
}

int launch() { return launch_on(amp::accelerator().default_view); }

template <class Action>
const char* outcome_of(Action action) try {
  action();
  return "works ";
} catch (const amp::out_of_memory&) {
  return "out_of_memory ";
} catch (const amp::runtime_exception& error) {
  return std::string_view(error.what()).find("forked") != std::string_view::npos ? "refused " : "error ";
}

// Every handler with its flags, whether each signal is blocked, and the alternate stack.
std::vector<std::uintptr_t> signal_state() {
  std::vector<std::uintptr_t> state;
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  for (int number = 1; number < 32; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    state.push_back(reinterpret_cast<std::uintptr_t>(action.sa_handler));
    state.push_back(action.sa_flags & (SA_SIGINFO | SA_RESTART | SA_RESETHAND | SA_ONSTACK | SA_NODEFER));
    state.push_back(sigismember(&blocked, number));
  }
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  state.push_back(reinterpret_cast<std::uintptr_t>(stack.ss_sp));
  return state;
}

void keep_signals() {
  std::signal(SIGQUIT, [](int) {});
  std::signal(SIGHUP, SIG_IGN);
  auto before = signal_state();
  static_cast<void>(amp::accelerator::get_all());
  std::cout << (signal_state() == before ? "kept " : "changed ");
  std::signal(SIGINT, [](int) {});
  before = signal_state();
  launch();
  std::cout << (signal_state() == before ? "kept " : "changed ");

  // If a driver's thread could take this signal, its default action would end the process.
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  kill(getpid(), SIGTERM);
  launch();
  int received = 0;
  sigwait(&awaited, &received);
  std::cout << (received == SIGTERM ? "received" : "lost");
}

template <class T>
void divide_awkwardly(const amp::accelerator_view& view) {
  constexpr T lowest = std::numeric_limits<T>::lowest();
  std::vector<T> operands(2 * 37);
  for (std::size_t each = 0; each < 37; ++each) {
    operands[each] = each % 2 == 0 ? lowest : 77;
    operands[37 + each] = static_cast<T>(each % 4) - 1;
  }
  const array_view<const T, 2> in(2, 37, operands);
  const array_view<T, 2> out(2, 37);
  amp::parallel_for_each(view, amp::extent<1>(37), [=](amp::index<1> idx) {
    out(0, idx[0]) = in(0, idx[0]) / in(1, idx[0]);
    out(1, idx[0]) = in(0, idx[0]) % in(1, idx[0]) + in(amp::val(0), 1) % in(amp::val(1), 1);
  });
  const bool is_right = out(0, 0) == lowest && out(0, 34) == lowest && out(0, 35) == 38 && out(1, 36) == 0;
  std::cout << (is_right ? "right " : "wrong ");
}

void divide() {
  for (const amp::accelerator& each : {amp::accelerator(), amp::accelerator("host")}) {
    divide_awkwardly<int>(each.default_view);
    divide_awkwardly<long long>(each.default_view);
  }
}

void keep_floating_point() {
  std::vector<float> numbers(40, 3.0F);
  numbers[1] = 0;
  numbers[2] = -1;
  const array_view<const float> in(numbers);
  std::fesetround(FE_DOWNWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
#ifdef __GLIBC__
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
#endif
  for (const amp::accelerator& each : {amp::accelerator(), amp::accelerator("host")}) {
    const array_view<float> out(40);
    const float zero = numbers[1];
    amp::parallel_for_each(each.default_view, out.extent, [=](amp::index<1> idx) {
      if (in[idx] > 0) out[idx] = 1.0F / in[idx];
      if (in[idx] < 0) out[idx] = 1.0F / zero;
    });
    const bool is_nearest = out(39) == 0x1.555556p-2F && out(1) == 0 && out(2) > std::numeric_limits<float>::max();
    std::cout << (is_nearest ? "nearest " : "wrong ");
  }
  bool is_kept = std::fegetround() == FE_DOWNWARD && std::fetestexcept(FE_DIVBYZERO | FE_INVALID) == 0;
#ifdef __GLIBC__
  is_kept = is_kept && fegetexcept() == (FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
#endif
  std::cout << (is_kept ? "kept" : "changed");
}

// The child ends by `exit`, so it runs every exit handler. The alarm turns a hang into a failure.
template <class Action>
void in_child(Action action) {
  std::cout.flush();
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    action();
    std::exit(3);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != 3) std::cout << "child failed ";
}

void fork_before_use() {
  const array_view<int> data(8);
  launch_on(amp::accelerator("host").default_view, data);
  in_child([&] { std::cout << launch_on(amp::accelerator().default_view, data) << ' '; });
  std::cout << launch();
}

void fork_with_work_queued() {
  amp::accelerator_view view = amp::accelerator().create_view();
  array_view<int> settled(8), pending(8);
  launch_on(view, settled);

  cl_event gate = clCreateUserEvent(amp::opencl::get_context(view), nullptr);
  clEnqueueBarrierWithWaitList(amp::opencl::get_queue(view), 1, &gate, nullptr);
  amp::parallel_for_each(view, pending.extent, [=](amp::index<1> idx) { pending[idx] = 7; });
  const amp::completion_future marker = view.create_marker();

  in_child([&] {
    std::cout << settled(5) << ' ' << launch_on(amp::accelerator("host").default_view, settled) << ' ';
    std::cout << outcome_of(launch) << outcome_of([&] { static_cast<void>(pending(0)); });
    std::cout << outcome_of([&] { view.wait(); }) << outcome_of([&] { marker.wait(); });
    settled = pending = array_view<int>(1);
    view = amp::accelerator("host").default_view;
  });
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  marker.get();
  std::cout << pending(0);
}

void fork_during_launches() {
  array_view<int> data(8);
  launch();
  std::atomic<bool> is_done{false};
  std::thread launcher([&] {
    while (!is_done) launch_on(amp::accelerator().default_view, data);
  });
  for (int each = 0; each < 20; ++each) {
    in_child([&] {
      if (outcome_of(launch) != std::string_view("refused ")) std::cout << "not refused ";
      outcome_of([&] { launch_on(amp::accelerator("host").default_view, data); });
      outcome_of([&] { data = array_view<int>(1); });
    });
  }
  is_done = true;
  launcher.join();
  std::cout << "ended";
}

// The other thread is starting the drivers, learning a kernel or building it.
void fork_during_first_launch() {
  std::atomic<bool> is_done{false};
  std::thread launcher([&] {
    launch();
    is_done = true;
  });
  while (!is_done) {
    in_child([] {
      outcome_of(launch);
      std::_Exit(3);  // The C library's own list of exit handlers may have been locked by a driver that was loading.
    });
  }
  launcher.join();
  std::cout << "ended";
}

// There is room for the large view once, and not for a second copy of it.
void run_out_of_memory() {
  constexpr int count = 32 << 20;
  amp::set_zero_copy(false);
  launch();
  const array_view<int> large(count);
  large(5) = 1;
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit tight{pages * static_cast<rlim_t>(getpagesize()) + count * sizeof(int) / 2, before.rlim_max};
  setrlimit(RLIMIT_AS, &tight);
  std::cout << outcome_of([] { const amp::array<int> another(count); });
  std::cout << outcome_of([&] { launch_on(amp::accelerator().default_view, large); });
  std::cout << outcome_of([&] { amp::copy(large.section(0, count - 1), large.section(1, count - 1)); });
  setrlimit(RLIMIT_AS, &before);
  std::cout << launch_on(amp::accelerator().default_view, large);
}

}  // namespace
}  // namespace host_state

void run_host_state_scenario(std::string_view name) {
  if (name == "signals") host_state::keep_signals();
  if (name == "divide") host_state::divide();
  if (name == "floating-point") host_state::keep_floating_point();
  if (name == "fork-before-use") host_state::fork_before_use();
  if (name == "fork-with-work-queued") host_state::fork_with_work_queued();
  if (name == "fork-during-launches") host_state::fork_during_launches();
  if (name == "fork-during-first-launch") host_state::fork_during_first_launch();
  if (name == "out-of-memory") host_state::run_out_of_memory();
}
