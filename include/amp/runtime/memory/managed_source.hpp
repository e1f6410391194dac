// The life of a source: where its data comes from, and what is written back when its last view goes.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "amp/runtime/memory/home.hpp"
#include "amp/runtime/memory/registry.hpp"

namespace amp::detail::runtime {

enum class origin { library, host_memory, adopted_buffer };

class managed_source : public attached_source {
 public:
  explicit managed_source(origin from, std::shared_ptr<queue> own_queue = {})
      : from(from), own_queue(std::move(own_queue)) {}

  ~managed_source() {
    unless_interrupted_by_fork([this] {
      const std::shared_ptr<home> last_home = immortal<registry>().home_of(*this) ? leave() : nullptr;
      if (last_home) immortal<registry>().forget(last_home);
    });
  }

  managed_source(const managed_source&) = delete;
  managed_source& operator=(const managed_source&) = delete;

  // Every source is made as one of these.
  static managed_source& of(source& base) { return static_cast<managed_source&>(base); }

  // Needs the home locked.
  [[nodiscard]] region in_home(region part) const {
    part.offset += home_offset;
    return part;
  }

  const origin from;
  std::shared_ptr<queue> own_queue;  // The queue of an array or an adopted buffer. Null for other sources.

 private:
  // Writes back, and leaves the home. Gives the home if no other source lies in it.
  std::shared_ptr<home> leave() {
    const locked_home current(*this);
    current->revoke_host_access();
    current->sources.erase(this);
    write_back_or_warn([&] { write_back(*current); });
    current->is_retired = current->sources.empty();
    return current->is_retired ? current.shared() : nullptr;
  }

  void write_back(home& current) {
    if (from == origin::adopted_buffer) {
      current.deliver(range(), current.replica_in(own_queue->connection()->owner));
    } else if (from == origin::host_memory && current.is_callers_memory() &&
               (current.validity().holding(range()) & on_host) == 0) {
      for (const byte_range each : unshared_parts(current)) current.fetch(contiguous(each));
    }
  }

  // The parts that no other source overlaps. The rest can wait until those sources write it back.
  [[nodiscard]] std::vector<byte_range> unshared_parts(const home& current) const {
    std::vector<byte_range> shared;
    for (const attached_source* other : current.sources) {
      if (other->range().overlaps(range())) shared.push_back(other->range());
    }
    std::sort(shared.begin(), shared.end(), [](byte_range a, byte_range b) { return a.begin < b.begin; });
    std::vector<byte_range> alone;
    std::size_t next = range().begin;
    for (const byte_range each : shared) {
      if (each.begin > next) alone.push_back({next, each.begin});
      next = std::max(next, each.end);
    }
    if (next < range().end) alone.push_back({next, range().end});
    return alone;
  }
};

}  // namespace amp::detail::runtime
