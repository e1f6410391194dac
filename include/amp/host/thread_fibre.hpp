// A fibre in standard C++: a thread that takes turns with its caller.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace amp::detail::host {

class thread_fibre {
 public:
  explicit thread_fibre(std::function<void()> body) : body_(std::move(body)), thread_([this] { serve(); }) {}
  thread_fibre(const thread_fibre&) = delete;
  thread_fibre& operator=(const thread_fibre&) = delete;

  ~thread_fibre() {
    give(turn::nobody);
    thread_.join();
  }

  void resume() {
    give(turn::inside);
    await(turn::outside);
  }

  void suspend() {
    give(turn::outside);
    await(turn::inside);
  }

 private:
  enum class turn { outside, inside, nobody };

  void serve() {
    while (await(turn::inside)) {
      body_();
      give(turn::outside);
    }
  }

  void give(turn next) {
    const std::lock_guard guard(mutex_);
    turn_ = next;
    changed_.notify_one();
  }

  bool await(turn own) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn_ == own || turn_ == turn::nobody; });
    return turn_ == own;
  }

  std::function<void()> body_;
  std::mutex mutex_;
  std::condition_variable changed_;
  turn turn_ = turn::outside;
  std::thread thread_;
};

}  // namespace amp::detail::host
