// The life of a source: where its data comes from, and what is written back when its last view goes.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "amp/runtime/memory/home.hpp"
#include "amp/runtime/memory/registry.hpp"

namespace amp::detail::runtime {

enum class origin { library, host_memory, opencl_buffer };

class tenancy : public tenant {
 public:
  explicit tenancy(origin from, std::shared_ptr<queue> resident = {}) : from(from), resident(std::move(resident)) {}

  ~tenancy() {
    unless_interrupted_by_fork([this] {
      const std::shared_ptr<home> last_home = immortal<registry>().home_of(*this) ? leave() : nullptr;
      if (last_home) immortal<registry>().forget(last_home);
    });
  }

  tenancy(const tenancy&) = delete;
  tenancy& operator=(const tenancy&) = delete;

  // Every source is made as one of these.
  static tenancy& of(source& base) { return static_cast<tenancy&>(base); }

  // Needs the home locked.
  [[nodiscard]] region in_home(region part) const {
    part.offset += home_offset;
    return part;
  }

  const origin from;
  const std::shared_ptr<queue> resident;  // Where an array belongs. Null for other sources.

 private:
  // Gives the home if this was its last tenant.
  std::shared_ptr<home> leave() {
    const locked_home current(*this);
    current->revoke_host_access();
    current->tenants.erase(this);
    write_back_or_warn([&] { write_back(*current); });
    current->is_retired = current->tenants.empty();
    return current->is_retired ? current.shared() : nullptr;
  }

  void write_back(home& current) {
    if (from == origin::opencl_buffer) {
      current.deliver(range(), current.replica_in(resident->connection()->owner));
    } else if (from == origin::host_memory && current.is_callers_memory() &&
               (current.validity().holding(range()) & on_host) == 0) {
      for (const byte_range each : parts_of_no_other_tenant(current)) current.fetch(contiguous(each));
    }
  }

  // The rest stays lazy: the views that share it will write it back.
  [[nodiscard]] std::vector<byte_range> parts_of_no_other_tenant(const home& current) const {
    std::vector<byte_range> shared;
    for (const tenant* other : current.tenants) {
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
