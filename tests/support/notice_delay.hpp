// Changes, for a scope, how long a kernel may take to build before the library says so.
#pragma once

#include <chrono>

#include "amp/support/slow_notice.hpp"

class notice_delay {
 public:
  static constexpr std::chrono::hours never{24};

  explicit notice_delay(std::chrono::milliseconds delay) : before_(amp::detail::exchange_notice_delay(delay)) {}
  ~notice_delay() { amp::detail::exchange_notice_delay(before_); }
  notice_delay(const notice_delay&) = delete;
  notice_delay& operator=(const notice_delay&) = delete;

 private:
  std::chrono::milliseconds before_;
};
