// Connects the kernel language to the running launch's scheduler and checker.
#pragma once

#include <algorithm>
#include <optional>

#include "amp/host/checker.hpp"
#include "amp/host/host.hpp"
#include "amp/host/scheduler.hpp"

namespace amp::detail::host {

AMP_DETAIL_API void run(std::span<const int> extent, std::span<const int> tile, const trace::kernel_call& call) {
  struct leave_on_exit {
    leave_on_exit() = default;
    leave_on_exit(const leave_on_exit&) = delete;
    leave_on_exit& operator=(const leave_on_exit&) = delete;
    ~leave_on_exit() {
      active_scheduler() = nullptr;
      active_checker() = nullptr;
    }
  };
  scheduler launch(extent, tile, call);
  checker checks(launch, call.where);
  const auto enter = [&] {
    active_scheduler() = &launch;
    active_checker() = call.checked ? &checks : nullptr;
  };
  const leave_on_exit leave;
  enter();
  launch.run(enter);
  checks.throw_first_fault();
}

AMP_DETAIL_API void barrier(std::uint64_t fences, source_position where) { active_scheduler()->barrier(fences, where); }

AMP_DETAIL_API void* declare_tile_memory(void* owner, trace::footprint object, bool in_place,
                                         const declaration& where) {
  tile_declarations& in_scope = active_scheduler()->current->declarations;
  const tile_variable& variable = active_scheduler()->variables.find(object, where, in_scope);
  in_scope.push_back({owner, &variable, in_place});
  in_scope.back().load();
  return variable.storage.data();
}

AMP_DETAIL_API void release_tile_memory(const void* owner) noexcept {
  std::erase_if(active_scheduler()->current->declarations, [&](const tile_declaration& each) {
    if (each.owner == owner) each.save();
    return each.owner == owner;
  });
}

AMP_DETAIL_API void note_position(source_position where) {
  if (where.file != nullptr) active_checker()->latest = where;
}

AMP_DETAIL_API void note_access(const void* scalar, access kind) { active_checker()->note_access(scalar, kind); }

AMP_DETAIL_API void note_global_memory(const void* first, std::size_t bytes) {
  active_checker()->note_global({static_cast<const std::byte*>(first), bytes});
}

AMP_DETAIL_API bool check_subscript(const trace::subscript& at, std::int64_t extent, std::uint16_t checked) {
  const bool inside = at.plain >= 0 && at.plain < extent;
  if (!inside) active_checker()->fail(at.where, checked, at.plain, extent);
  return inside;
}

AMP_DETAIL_API void fail_assertion(source_position where) { active_checker()->fail(where, assertion_check, 0, 0); }

AMP_DETAIL_API void* checked_element(const void* array, std::int64_t position, bool inside, trace::footprint element,
                                     source_position where) {
  if (!inside) return active_checker()->harmless(element);
  auto* const found =
      const_cast<std::byte*>(static_cast<const std::byte*>(array)) + position * static_cast<std::int64_t>(element.size);
  active_checker()->note_element({found, element.size}, where);
  return found;
}

// Checks the pointer `from + by`. `slack` is 1 where the pointer is only computed, since it may then be one past the
// end, and 0 where it is followed.
inline const void* check_pointer(const void* from, std::int64_t by, std::int64_t slack, trace::footprint element,
                                 source_position where) {
  const byte_span array = active_checker()->array_around(from);
  bool inside = !active_checker()->is_harmless(from);
  if (array.first != nullptr) {
    const auto extent = static_cast<std::int64_t>(array.bytes / element.size);
    const std::int64_t position = static_cast<std::int64_t>(array.offset_of(from) / element.size) + by;
    inside = position >= 0 && position < extent + slack;
    if (!inside) active_checker()->fail(where, pointer_check, position, extent);
  }
  return checked_element(from, by, inside, element, where);
}

AMP_DETAIL_API const void* checked_advance(const void* from, std::int64_t by, trace::footprint element,
                                           source_position where) {
  return check_pointer(from, by, 1, element, where);
}

AMP_DETAIL_API const void* checked_pointee(const void* pointer, trace::footprint element, source_position where) {
  return check_pointer(pointer, 0, 0, element, where);
}

}  // namespace amp::detail::host
