// Writes the profile's file, a span at a time, so that a program that crashes still leaves one that can be opened.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "amp/support/error.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail {

class timeline {
 public:
  // Nanoseconds on the clock of `now`.
  struct interval {
    std::int64_t start = 0, end = 0;
  };

  // Waits for work on a device and says when it ran, if it did.
  using measurement = std::function<std::optional<interval>()>;

  timeline() {
    redirect(environment_variable("AMP_PROFILE").value_or(""));
    std::atexit([] { unless_interrupted_by_fork([] { immortal<timeline>().redirect(""); }); });
  }

  static std::int64_t now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  // A forked child leaves its parent's file alone.
  [[nodiscard]] bool is_open() const {
    return open_.load(std::memory_order_relaxed) && opened_in_ == fork_generation();
  }

  std::string path() {
    const std::lock_guard lock(mutex_);
    return path_;
  }

  // Completes the file in use, and starts one at `path` unless that is empty.
  void redirect(const std::string& path) {
    measure_deferred();
    const std::lock_guard lock(mutex_);
    if (is_open()) std::fputs("\n]\n", file_);
    if (file_ != nullptr) std::fclose(std::exchange(file_, nullptr));
    open_ = false;
    path_.clear();
    if (path.empty()) return;
    file_ = std::fopen(path.c_str(), "w");
    if (file_ == nullptr) {
      throw runtime_exception("cannot write the profile \"" + path +
                              "\": set AMP_PROFILE to a file in a folder that exists and is writable.");
    }
    std::setvbuf(file_, nullptr, _IONBF, 0);  // A forked child would write a buffer's contents a second time.
    std::fprintf(file_, "[\n%s,\n%s", group_name(threads, "host threads").c_str(),
                 group_name(queues, "device queues").c_str());
    path_ = path;
    origin_ = now();
    opened_in_ = fork_generation();
    open_ = true;
  }

  void add_on_this_thread(const char* category, std::string_view name, interval when) {
    thread_local const std::uint64_t track = ++thread_count_;
    const std::lock_guard lock(mutex_);
    write(threads, track, category, name, when);
  }

  // Measures later, so that profiling does not make a launch wait.
  void add_on_queue(std::uint64_t track, std::string name, measurement measure) {
    std::unique_lock lock(mutex_);
    if (!is_open()) return;
    deferred_.push_back({track, std::move(name), std::move(measure)});
    if (deferred_.size() < max_deferred) return;
    lock.unlock();
    measure_deferred();
  }

  // The lock is not held meanwhile, since waiting for a device can add spans.
  void measure_deferred() {
    std::unique_lock lock(mutex_);
    for (const deferred_span& each : std::exchange(deferred_, {})) {
      if (!is_open()) return;
      lock.unlock();
      const std::optional<interval> when = each.measure();
      lock.lock();
      if (when) write(queues, each.track, "kernel", each.name, *when);
    }
  }

 private:
  enum group { threads = 1, queues = 2 };
  static constexpr std::size_t max_deferred = 4096;

  struct deferred_span {
    std::uint64_t track;
    std::string name;
    measurement measure;
  };

  static std::string group_name(group which, const std::string& name) {
    return R"({"ph":"M","name":"process_name","pid":)" + std::to_string(which) + R"(,"args":{"name":")" + name + "\"}}";
  }

  static std::string escaped(std::string_view text) {
    std::string result;
    for (const char each : text) {
      if (each == '"' || each == '\\') result += '\\';
      result += static_cast<unsigned char>(each) < ' ' ? ' ' : each;
    }
    return result;
  }

  // Built from integers, so that the locale has no say in the decimal point.
  static std::string microseconds(std::int64_t nanoseconds) {
    if (nanoseconds < 0) return "0";
    return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
  }

  void write(group which, std::uint64_t track, const std::string& category, std::string_view name, interval when) {
    if (!is_open()) return;
    const std::string entry = R"({"ph":"X","cat":")" + category + R"(","name":")" + escaped(name) + R"(","pid":)" +
                              std::to_string(which) + R"(,"tid":)" + std::to_string(track) + R"(,"ts":)" +
                              microseconds(when.start - origin_) + R"(,"dur":)" + microseconds(when.end - when.start);
    std::fprintf(file_, ",\n%s}", entry.c_str());
  }

  fork_aware_mutex mutex_;
  std::atomic<bool> open_{false};
  std::atomic<std::uint32_t> opened_in_{0};  // A fork generation.
  std::atomic<std::uint64_t> thread_count_{0};
  std::string path_;
  std::FILE* file_ = nullptr;
  std::int64_t origin_ = 0;
  std::vector<deferred_span> deferred_;
};

}  // namespace amp::detail
