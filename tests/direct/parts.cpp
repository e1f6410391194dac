// The pool of threads, the limits on its size, and the folders that code is loaded from.
#include "amp/runtime/backends.hpp"

#ifdef AMP_DETAIL_HAS_DIRECT

#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>
#include <vector>

#include "runtime/fixtures.hpp"

namespace {

namespace direct = amp::detail::runtime::direct;
namespace fs = std::filesystem;

bool is_direct() { return amp::accelerator().device_path == "direct"; }

struct pool_of_five : direct::pool {
  pool_of_five() : pool(5, direct::processor_set::of_process()) {}
};

// Whether each of `count` pieces ran exactly once.
bool runs_each_once(std::size_t count, int batches_alone = 0) {
  ints runs(count);
  int* const first_count = runs.data();
  const auto run = [](const void* data, std::size_t first, std::size_t end, bool /*is_alone*/) {
    for (std::size_t each = first; each < end; ++each) ++(*static_cast<int* const*>(data))[each];
  };
  amp::detail::immortal<pool_of_five>().run({run, &first_count, count}, [&] { return batches_alone-- > 0; });
  return runs == ints(count, 1);
}

template <class Action>
void on_threads(int count, const Action& action) {
  std::vector<std::thread> threads(count);
  for (int id = 0; std::thread & each : threads) each = std::thread(action, id++);
  for (std::thread& each : threads) each.join();
}

TEST_CASE("the pool runs each piece once, however many there are and whenever it shares them") {
  for (const std::size_t count : {0, 1, 2, 4, 5, 6, 639, 640, 641, 100'003}) {
    for (const int batches_alone : {0, 1, 3}) CHECK(runs_each_once(count, batches_alone));
  }
}

TEST_CASE("the pool serves sixteen leaders at once") {
  std::atomic<int> wrong = 0;
  on_threads(16, [&](int id) {
    for (int turn = 0; turn < 300; ++turn) wrong += runs_each_once(1 + (id * 31 + turn) % 200) ? 0 : 1;
  });
  CHECK(wrong == 0);
}

TEST_CASE("an idle pool uses no processor time") {
  REQUIRE(runs_each_once(1000));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  CHECK(std::clock() - before < CLOCKS_PER_SEC / 20);
}

TEST_CASE("a short kernel keeps to one core once that has proved quicker, and only while it is short") {
  direct::launch_history history;
  const auto launches_alone = [&](std::int64_t alone, std::int64_t shared) {
    int count = 0;
    for (int turn = 0; turn < 320; ++turn) {
      const std::int64_t allowance = history.time_to_work_alone();
      const bool stays_alone = alone < allowance;
      history.add(stays_alone ? alone : allowance + shared, allowance > 0, !stays_alone);
      count += stays_alone ? 1 : 0;
    }
    return count;
  };
  CHECK(launches_alone(5'000, 20'000) > 300);
  CHECK(launches_alone(20'000, 5'000) < 40);
  CHECK(launches_alone(900'000, 500'000) == 0);
}

TEST_CASE("the least quota of a process's control groups counts, in both versions") {
  const scratch_folder root;
  const auto write = [&](const char* file, const char* text) {
    amp::detail::runtime::write_file(root.path / file, text);
  };
  CHECK(direct::quota_of_process(root.path) == direct::no_quota);
  write("proc/self/cgroup", "0::/outer/inner\n");
  write("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  CHECK(direct::quota_of_process(root.path) == direct::no_quota);
  write("sys/fs/cgroup/outer/cpu.max", "250000 100000\n");
  CHECK(direct::quota_of_process(root.path) == 3);
  write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/job\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "50000\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  CHECK(direct::quota_of_process(root.path) == 1);
}

TEST_CASE("code passes only through folders that other users cannot write") {
  const scratch_folder outer;
  fs::permissions(outer.path, fs::perms::owner_all);
  const fs::path inner = fs::canonical(outer.path) / "inner";
  fs::create_directory(inner);
  fs::permissions(inner, fs::perms::owner_all);
  if (!direct::is_safe_for_code(inner)) return;  // The machine's temporary folder is itself unsafe.
  fs::permissions(outer.path, fs::perms::all);
  CHECK_THROWS_WITH(direct::scratch_folder(inner), mentions("open to other users"));
  fs::permissions(outer.path, fs::perms::all | fs::perms::sticky_bit);
  CHECK(fs::status(direct::scratch_folder(inner).path()).permissions() == fs::perms::owner_all);
  CHECK(fs::is_empty(inner));

  CHECK(direct::private_cache(inner).is_usable());
  const fs::path own = fs::directory_iterator(inner)->path();
  fs::permissions(own, fs::perms::all);
  CHECK(!direct::private_cache(inner).is_usable());
  fs::remove(own);
  fs::create_directory_symlink(inner, own);
  CHECK(!direct::private_cache(inner).is_usable());
}

TEST_CASE("a kernel with large private arrays can be launched from a thread with a small stack", "[large]") {
  if (!is_direct()) return;
  static ints results(64);
  const auto launch = [](void*) -> void* {
    const amp::array_view<int> out(results);
    for (int turn = 0; turn < 3; ++turn) {
      amp::parallel_for_each(out.extent, [=](amp::index<1> i) {
        amp::val<int[4000]> own;
        own[i[0] * 60] = i[0];
        out[i] += own[i[0] * 60 + out[i] / 1000];
      });
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, launch, nullptr) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK(results[63] == 189);
}

TEST_CASE("sixteen threads make a million launches in flat memory", "[large]") {
  if (!is_direct()) return;
  const amp::compiled_kernel count([](amp::tiled_index<16> t, amp::array_view<int> out) { ++out[t]; });
  std::atomic<int> wrong = 0;
  const auto pages_after = [&](int launches_each) {
    on_threads(16, [&](int id) {
      const amp::accelerator_view view =
          id % 2 == 0 ? amp::accelerator().create_view() : amp::accelerator().default_view;
      const amp::array_view<int> own(64);
      for (int turn = 0; turn < launches_each; ++turn) count(view, own.extent, own);
      wrong += contents(own) == ints(64, launches_each) ? 0 : 1;
    });
    long all = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> all >> resident;
    return resident;
  };
  const long before = pages_after(4000), after = pages_after(62'500);
  CHECK(wrong == 0);
#ifndef __SANITIZE_ADDRESS__     // That holds freed memory back.
  CHECK(after - before < 4096);  // Under 17 bytes a launch.
#endif
}

}  // namespace

#endif
