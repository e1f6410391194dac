// Checks that an action throws an error which names a line of the test and says certain things.
#pragma once

#include <string>

#include "amp/support/source_position.hpp"

// The message of the Error that `action` throws; empty if it throws nothing.
template <class Error, class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

// "file:line" of the line that is `offset` from the caller's.
inline std::string line(int offset, amp::detail::source_position where = amp::detail::source_position::here()) {
  return std::string(where.file) + ':' + std::to_string(static_cast<int>(where.line) + offset);
}
