// Turns checks on for a scope, and gives the fault that a launch reports.
#pragma once

#include <amp/amp.hpp>
#include <string>

#include "support/errors.hpp"

class checking {
 public:
  explicit checking(bool enabled = true) { amp::set_check(enabled); }
  checking(const checking&) = delete;
  checking& operator=(const checking&) = delete;
  ~checking() { amp::set_check(before_); }

 private:
  bool before_ = amp::get_check();
};

template <class Extent, class Kernel>
std::string fault(const amp::accelerator_view& view, const Extent& items, const Kernel& kernel) {
  return message_of<amp::check_error>([&] { amp::parallel_for_each(view, items, kernel); });
}
