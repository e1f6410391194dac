// One part of a split launch, and the bytes that its rows may touch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "amp/analysis/reach.hpp"
#include "amp/launch/domain.hpp"
#include "amp/launch/workspace.hpp"
#include "amp/simplify/simplify.hpp"

namespace amp::detail::launch {

// A launch is divided in steps: a row, or a row of tiles.
inline int rows_in_step(const domain& items) { return items.tile.empty() ? 1 : items.tile[0]; }

struct possible_access {
  const trace::memory_use* memory = nullptr;
  passes::interval bytes;  // Of its home.
  const ir::statement* by = nullptr;

  [[nodiscard]] bool writes() const { return ir::writes_memory(*by); }
};

// Adjacent steps of a part.
struct band {
  int first = 0, count = 0;  // Within the part.
  std::vector<possible_access> accesses;
};

class split_part {
 public:
  split_part(runtime::queue& queue, const domain& whole, int first_step, int steps)
      : queue(queue), first_step(first_step), extent_(whole.extent.begin(), whole.extent.end()), tile_(whole.tile) {
    extent_[0] = steps * rows_in_step(whole);
  }

  [[nodiscard]] domain items() const { return {extent_, tile_}; }
  [[nodiscard]] workspace& work() const { return *work_; }
  [[nodiscard]] int first_row_of(const band& own) const { return (first_step + own.first) * rows_in_step(items()); }

  // False for a kernel that only the host can run.
  bool bind(const trace::kernel_call& call) {
    if (!bind_or_warn(items(), call, work().bound)) return false;
    bands = {study(0, extent_[0] / rows_in_step(items()))};
    return true;
  }

  // Narrower bands may get tighter bounds, as `i % width` does once `i` stays within one row of a matrix.
  void halve(std::size_t which) {
    const int first = bands[which].first, count = bands[which].count;
    bands[which] = study(first + count / 2, count - count / 2);
    bands.insert(bands.begin() + static_cast<std::ptrdiff_t>(which), study(first, count / 2));
  }

  // Has the gathered buffers claim only what the bands may touch, in place of their whole views.
  void narrow_buffers() {
    claims_.resize(work().buffers.size());
    for (std::size_t at = 0; at < claims_.size(); ++at) {
      runtime::buffer_argument& buffer = work().buffers[at];
      if (buffer.home != nullptr) buffer.accesses = claims_[at] = claims_on(buffer.home);
    }
  }

  runtime::queue& queue;
  const int first_step;
  std::vector<band> bands;

 private:
  // Equal expressions become one value, so that a guard on one bounds the other.
  static const ir::kernel& simplified(specialisation& specialised) {
    const std::lock_guard guard(specialised.building);
    if (!specialised.simplified) {
      auto code = std::make_unique<ir::kernel>(specialised.code);
      passes::simplify(*code);
      specialised.simplified = std::move(code);
    }
    return *specialised.simplified;
  }

  [[nodiscard]] band study(int first, int count) const {
    const binding& bound = work().bound;
    const double step = rows_in_step(items());
    passes::work_items studied{simplified(*bound.specialised), bound.replay.arguments, {}};
    for (const int side : extent_) studied.indices.push_back({0, side - 1.0});
    studied.indices[0] = {first * step, (first + count) * step - 1};
    band found{first, count, {}};
    for (const passes::reach& each : passes::find_reach(studied)) {
      const trace::memory_use& memory = bound.memory(bound.specialised->memories[each.access->immediate]);
      if (memory.home == nullptr) continue;  // A captured table.
      const passes::interval bytes = each.bytes.meet({0, static_cast<double>(memory.home_bytes) - 1});
      if (!bytes.empty()) found.accesses.push_back({&memory, bytes, each.access});
    }
    return found;
  }

  [[nodiscard]] std::vector<runtime::access> claims_on(const void* home) const {
    std::vector<runtime::access> claims;
    for (const band& each : bands) {
      for (const possible_access& access : each.accesses) {
        if (access.memory->home == home) add_within_views(access, claims);
      }
    }
    return merged(std::move(claims));
  }

  static void add_within_views(const possible_access& access, std::vector<runtime::access>& claims) {
    for (const trace::view_range& view : access.memory->views) {
      const std::size_t begin = std::max(view.first_byte, static_cast<std::size_t>(access.bytes.low));
      const std::size_t end = std::min(view.first_byte + view.bytes, static_cast<std::size_t>(access.bytes.high) + 1);
      if (begin < end && (view.writable || !access.writes())) claims.push_back({begin, end - begin, access.writes()});
    }
  }

  static std::vector<runtime::access> merged(std::vector<runtime::access> claims) {
    std::sort(claims.begin(), claims.end(), [](const runtime::access& a, const runtime::access& b) {
      return std::tie(a.written, a.offset) < std::tie(b.written, b.offset);
    });
    std::vector<runtime::access> joined;
    for (const runtime::access& each : claims) {
      runtime::access* const last = joined.empty() ? nullptr : &joined.back();
      if (last == nullptr || last->written != each.written || last->offset + last->bytes < each.offset) {
        joined.push_back(each);
      } else {
        last->bytes = std::max(last->bytes, each.offset + each.bytes - last->offset);
      }
    }
    return joined;
  }

  std::vector<int> extent_;
  std::span<const int> tile_;
  borrowed_workspace work_;
  std::vector<std::vector<runtime::access>> claims_;  // For each buffer.
};

}  // namespace amp::detail::launch
