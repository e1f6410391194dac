// Has a context move bytes, and accounts for that in the profile and the statistics. Each returns when it is done.
#pragma once

#include <cstddef>

#include "amp/runtime/backend/blocks.hpp"
#include "amp/runtime/backend/context.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/stats.hpp"

namespace amp::detail::runtime {

inline void upload(context& owner, const std::byte* from, const buffer& to, const block_list& what) {
  if (what.bytes() == 0) return;
  const profile_scope scope("transfer", "to device");
  owner.upload(from, to, what);
  counters().bytes_to_device.add(what.bytes());
}

inline void download(context& owner, const buffer& from, std::byte* to, const block_list& what) {
  if (what.bytes() == 0) return;
  const profile_scope scope("transfer", "to host");
  owner.download(from, to, what);
  counters().bytes_to_host.add(what.bytes());
}

inline void copy_within(context& owner, const buffer& from, const buffer& to, const block_list& what) {
  const profile_scope scope("transfer", "within device");
  owner.copy(from, to, what);
}

}  // namespace amp::detail::runtime
