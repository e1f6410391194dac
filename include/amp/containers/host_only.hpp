// Helpers that the host-side classes share.
#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "amp/support/source_position.hpp"
#include "amp/trace/record/record.hpp"

namespace amp::detail {

// Call first in anything that moves data or waits. An unknown `where` stands for the kernel's latest known line.
inline void refuse_in_kernel(const char* what, source_position where = {}) {
  if (trace::is_tracing()) {
    trace::refuse(where, std::string(what) +
                             " works only on the host, and this is inside a kernel. Do it before or "
                             "after parallel_for_each.");
  }
}

// Assignment for a class whose properties are const members, as they are so that a user cannot overwrite one.
template <class Object>
Object& replace(Object& target, std::type_identity_t<Object> value) {
  std::destroy_at(std::addressof(target));
  return *std::construct_at(std::addressof(target), std::move(value));
}

}  // namespace amp::detail
