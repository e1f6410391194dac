// What the machine's processor can do, and how much of it this process may use.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace amp::detail::runtime::direct {

// A set of processors, with room for 8,192.
class processor_set {
 public:
  // Those of the main thread, since the calling thread may have been pinned to one of them.
  static processor_set of_process() {
    processor_set found;
    sched_getaffinity(getpid(), bytes, found.words_.data());
    return found;
  }

  [[nodiscard]] unsigned count() const { return static_cast<unsigned>(CPU_COUNT_S(bytes, words_.data())); }

  // A refusal leaves the thread where it may run now.
  void confine_this_thread() const { sched_setaffinity(0, bytes, words_.data()); }

  // Moves this thread to another of the processors that it may use, if it is on that one. It may come back later.
  static void step_aside_from(int processor) {
    processor_set allowed;
    if (processor < 0 || sched_getcpu() != processor || sched_getaffinity(0, bytes, allowed.words_.data()) != 0) return;
    processor_set others = allowed;
    CPU_CLR_S(static_cast<std::size_t>(processor), bytes, others.words_.data());
    others.confine_this_thread();
    allowed.confine_this_thread();
  }

 private:
  static constexpr std::size_t bytes = 8 * sizeof(cpu_set_t);
  std::array<cpu_set_t, 8> words_{};
};

inline constexpr unsigned no_quota = std::numeric_limits<unsigned>::max();

// How many cores one control group may keep busy, rounded up. Version 2 has both numbers in one file.
inline unsigned quota_in(const std::filesystem::path& group) {
  std::int64_t allowed = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> allowed >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> allowed;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return allowed > 0 && period > 0 ? static_cast<unsigned>((allowed + period - 1) / period) : no_quota;
}

// The least quota of the process's control groups and their parents. `root` is "/" but in tests.
inline unsigned quota_of_process(const std::filesystem::path& root = "/") {
  unsigned least = no_quota;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "number:controllers:path". Version 2 names no controllers.
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    least = std::min(least, quota_in(group));
    for (const std::filesystem::path& step : std::filesystem::path(path).relative_path()) {
      least = std::min(least, quota_in(group /= step));
    }
  }
  return least;
}

// The value of a field of /proc/cpuinfo for the first processor, or nothing.
inline std::string processor_field(const std::string& name) {
  std::ifstream fields("/proc/cpuinfo");
  for (std::string line; std::getline(fields, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(name) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return {};
}

// The third-level cache that one core can use, or zero. `sysconf` gives the total of all an AMD processor's dies.
inline std::uint64_t last_cache_bytes() {
  std::uint64_t kilobytes = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kilobytes;
  return kilobytes << 10U;
}

// As this process sees it: under Valgrind, that is less than the compiler sees.
inline unsigned native_float_lanes() {
  __builtin_cpu_init();  // A static object's constructor may get here before the runtime library has done this.
  if (__builtin_cpu_supports("avx512f")) return 16;
  return __builtin_cpu_supports("avx2") ? 8 : 4;
}

}  // namespace amp::detail::runtime::direct
