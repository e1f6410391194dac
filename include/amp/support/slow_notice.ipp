// Times each step of a build from a thread that lasts only as long as the step, so that none is left at a fork or exit.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>

#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/process/signals.hpp"
#include "amp/support/slow_notice.hpp"

namespace amp::detail {

inline const char* work_of(build_step step) {
  switch (step) {
    case build_step::learning:
      return "learning this kernel's control flow";
    case build_step::generating:
      return "generating this kernel's code";
    case build_step::saving:
      return "the driver's build of this kernel for the disk cache";
    default:
      return "the build of this kernel";
  }
}

// What is remembered of the builds at one launch position.
struct build_history {
  std::atomic<bool> has_notice{false};
  std::atomic<build_step> last_step{build_step::learning};
  std::atomic<std::chrono::steady_clock::duration> spent{};  // In the steps up to that one.
};

class build_histories {
 public:
  build_history& of(const std::string& position) {
    const std::lock_guard lock(mutex_);
    return by_position_[position];
  }

  // The latest advice for a position, which is `given` unless that is empty.
  std::string advice_for(const std::string& position, const std::string& given) {
    const std::lock_guard lock(mutex_);
    std::string& latest = advice_[position];
    if (!given.empty()) latest = given;
    return latest;
  }

  std::atomic<std::chrono::milliseconds> delay{std::chrono::seconds(2)};

 private:
  fork_aware_mutex mutex_;
  std::map<std::string, build_history> by_position_;
  std::map<std::string, std::string> advice_;
};

class slow_notice::watch {
 public:
  using clock = std::chrono::steady_clock;

  watch(build_history& history, const std::string& position, build_step step, const std::string& advice)
      : history_(history),
        step_(step),
        // A step that does not follow on from the last one begins another build at the same position.
        start_(clock::now() - (step > history.last_step ? history.spent.load() : clock::duration{})),
        message_("ampcl: " + position + ": " + work_of(step) + " is taking long." + (advice.empty() ? "" : " ") +
                 advice + '\n') {
    const clock::time_point deadline = start_ + immortal<build_histories>().delay.load();
    if (clock::now() >= deadline) {
      print();
      return;
    }
    const blocked_signals for_the_thread;
    try {
      thread_ = std::thread([this, deadline] {
        if (!ends_before(deadline)) print();
      });
    } catch (const std::system_error&) {
      return;  // The work can go on without a notice.
    }
  }

  ~watch() {
    history_.spent = clock::now() - start_;
    history_.last_step = step_;
    if (!thread_.joinable()) return;
    std::unique_lock lock(mutex_);
    has_ended_ = true;
    lock.unlock();
    ended_.notify_one();
    thread_.join();
  }

  watch(const watch&) = delete;
  watch& operator=(const watch&) = delete;

 private:
  bool ends_before(clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    return ended_.wait_until(lock, deadline, [this] { return has_ended_; });
  }

  void print() {
    if (!history_.has_notice.exchange(true)) std::fputs(message_.c_str(), stderr);
  }

  build_history& history_;
  const build_step step_;
  const clock::time_point start_;
  const std::string message_;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::thread thread_;
};

AMP_DETAIL_API slow_notice::slow_notice(const std::string& position, build_step step, const std::string& advice) {
  auto& histories = immortal<build_histories>();
  build_history& history = histories.of(position);
  if (!history.has_notice)
    watch_ = std::make_unique<watch>(history, position, step, histories.advice_for(position, advice));
}

AMP_DETAIL_API slow_notice::~slow_notice() = default;

AMP_DETAIL_API std::chrono::milliseconds exchange_notice_delay(std::chrono::milliseconds delay) {
  return immortal<build_histories>().delay.exchange(delay);
}

}  // namespace amp::detail
