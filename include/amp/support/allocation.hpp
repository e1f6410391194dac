// Reports a failure of the standard library's allocators as the library's own `out_of_memory`.
#pragma once

#include <new>
#include <string>

#include "amp/support/error.hpp"

namespace amp::detail {

// Gives what `action` gives. `purpose` completes "the host ran out of memory for ...".
template <class Action>
auto allocating_for(const char* purpose, Action action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    throw out_of_memory(std::string("the host ran out of memory for ") + purpose + '.');
  }
}

}  // namespace amp::detail
