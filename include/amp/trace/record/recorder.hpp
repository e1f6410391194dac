// Knows what each `val` of a run stands for, and turns reads, writes and branches into events.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "amp/trace/record/event_writer.hpp"
#include "amp/trace/record/frames.hpp"

namespace amp::detail::trace {

// Receives each segment as it ends, and decides the branch that ends it.
class guide {
 public:
  virtual bool decide(std::span<const event> ended, source_position where) = 0;

 protected:
  ~guide() = default;
};

// Options for how events name values and elements. The defaults let the most paths join. If a kernel cannot be learned
// with them, learning starts again with another setting.
struct naming {
  // A condition that is an rvalue leaves the live values at its branch. Off for a kernel that tests `std::move(x)` and
  // then uses x.
  bool drop_conditions = true;
  // An element's key includes the latest branch. On for a kernel that holds an element across a loop which makes more
  // on the same line of the same helper: that element's age would otherwise grow without end.
  bool keys_by_branch = false;

  friend bool operator==(const naming&, const naming&) = default;
};

// A val, array or struct on the host's stack that stands for the whole of one memory.
struct placed_object {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;
  memory_id memory = no_memory;
};

// Where an address lies in device memory.
struct location {
  memory_id memory = no_memory;
  std::size_t displacement = 0;     // In bytes, from the start of the element or memory.
  const element* within = nullptr;  // Null for a placed object.
};

class recorder : public event_writer {
 public:
  // These last for a launch.
  memory_table memories;
  std::map<std::uint64_t, std::string> formats;
  naming names;
  bool checked = false;
  bool sub_groups = false;
  bool reused_condition = false;

  // These last for a run.
  element_table elements;
  std::vector<placed_object> placed;
  std::vector<const void*> pointed_to;  // The locals whose addresses were taken.
  bool hides_tiles = false;

  frames waiting;  // The kernel's frames, while its guide is deciding a branch.

  // A `salt` other than zero marks a run whose frames the learner will study. Such a run clears litter as it goes, and
  // the salt varies the addresses of its elements (element_table.hpp).
  void start_run(guide& decider, const kernel_call& call, std::uint32_t salt) {
    restart(call);
    guide_ = &decider;
    elements.clear(salt);
    clears_litter_ = salt != 0;
    is_paused_ = false;
    littered_from_ = UINTPTR_MAX;
    placed.clear();
    pointed_to.clear();
    hides_tiles = false;
    released_.size = 0;
    latest_test_ = {};
  }

  std::span<const event> finish_run() {
    if (live.size != 0 || !placed.empty())
      fail({}, "a val made in this kernel outlives it. A kernel must not keep state in static or outside variables.");
    record(event_kind::finish);
    return {events.items, events.size};
  }

  [[nodiscard]] bool clears_litter() const { return clears_litter_; }

  // Fills the dead stack with the unset pattern again: the part that the tracer has just used, and any that calls which
  // have since returned may have. The next function that the kernel calls will have its frame there.
  void clear_litter(std::size_t tracers_bytes = 2048) {
    if (!clears_litter_ || is_paused_) return;
    const std::uintptr_t lowest = stack_position() - tracers_bytes;
    unset_stack(lowest < littered_from_ ? lowest : littered_from_);
    littered_from_ = lowest;
  }

  // Clearing takes longer than recording, so it is paused wherever the frames will not be read.
  void pause_clearing(bool paused) { is_paused_ = paused; }
  [[nodiscard]] bool is_clearing_paused() const { return is_paused_; }

  // A hash of the tracer's own state, as far as it decides the events to come: which variable is in which slot, and
  // which memory each pointer and array stands for.
  [[nodiscard]] std::uint64_t hash_of_names() const {
    const auto on_stack = [this](std::uint64_t name) { return waiting.holds(name) ? name : 0; };
    std::uint64_t hash = names.keys_by_branch ? hash_of(latest_test_) : hash_seed;
    if (allowed != liberty::none) hash = mix(hash, static_cast<std::uint64_t>(allowed));
    for (const live_value *each = live.items, *const end = each + live.size; each != end; ++each) {
      const std::uint64_t target = points_to_local(*each)
                                       ? on_stack(address_number(pointed_to[each->points_into - first_local]))
                                       : each->points_into;
      hash = mix(hash, on_stack(each->name) + (target << 20) + (static_cast<std::uint64_t>(each->type) << 56));
    }
    for (const placed_object& each : placed) hash = mix(mix(hash, on_stack(each.start)), each.memory);
    return hash;
  }

  [[nodiscard]] ir::scalar offset_type(memory_id memory) const {
    return memories[memory].shape.wide ? ir::scalar::int64 : ir::scalar::int32;
  }

  [[nodiscard]] location locate(const void* address) const {
    const std::uintptr_t at = address_number(address);
    if (const element* found = elements.find(at)) return {found->memory, at - found->start, found};
    for (const placed_object& each : placed)
      if (at - each.start < each.bytes) return {each.memory, at - each.start};
    return {};
  }

  [[nodiscard]] bool is_placed(std::uintptr_t start, std::size_t bytes) const {
    return std::any_of(placed.begin(), placed.end(), [&](const placed_object& each) {
      return each.start <= start && start + bytes <= each.start + each.bytes;
    });
  }

  // The offset of `at` in its memory, in steps of `unit` bytes.
  temporary offset_of(const location& at, std::size_t unit) {
    const ir::scalar type = offset_type(at.memory);
    if (at.within == nullptr) return constant(type, at.displacement / unit);
    const element& within = *at.within;
    event& recalled = record(event_kind::recall, type);
    recalled.extra = elements.age(within);
    recalled.bits = within.key;
    const temporary kept = push(type);
    const temporary valid = checked && at.displacement != 0 ? is_valid(kept) : temporary::none;
    const temporary offset =
        scale(kept, static_cast<std::int64_t>(within.unit / unit), static_cast<std::int64_t>(at.displacement / unit));
    return valid == temporary::none ? offset : valid_if(valid, offset);
  }

  // With checks on, an element that is out of bounds has a negative offset. `is_valid` leaves its operand alive.
  temporary is_valid(temporary offset) {
    const ir::scalar type = (*this)[offset].type;
    return apply(ir::operation::greater_equal, ir::scalar::boolean, {duplicate(offset), constant(type, 0)});
  }

  temporary valid_if(temporary condition, temporary offset) {
    const ir::scalar type = (*this)[offset].type;
    return apply(ir::operation::select, type, {condition, offset, constant(type, ir::to_bits(-1))});
  }

  // A new element at `offset`, which counts steps of the object's alignment.
  void* add_element(memory_id memory, temporary offset, footprint object, source_position where) {
    pass(where);
    event& kept = record_popping(event_kind::keep, offset_type(memory), {offset});
    kept.bits = mix(hash_of(where), live.size << 8 | static_cast<std::size_t>(kept.type));
    if (names.keys_by_branch) kept.bits = mix(kept.bits, hash_of(latest_test_));
    return elements.add({0, kept.bits, 0, static_cast<std::uint32_t>(object.alignment), memory, where}, object);
  }

  temporary read(const void* source, ir::scalar type) {
    const slot found = find_val(address_number(source));
    if (found == no_slot) return read_elsewhere(source, type);
    if (*static_cast<const unsigned char*>(source) != mark_for(address_number(source))) fail_unseen_write();
    return live.items[found].type == type ? copy(found) : same_bits_as(copy(found), type);
  }

  // Gives a value to a new val. Its first byte gets a mark, by which `read` notices a write that was not recorded.
  void bind(const void* address, live_value& held) const {
    held.name = address_number(address);
    if (clears_litter_) std::memset(const_cast<void*>(address), unset_byte, ir::size_of(held.type));
    *static_cast<unsigned char*>(const_cast<void*>(address)) = mark_for(held.name);
  }

  void write(const void* target, temporary source, source_position where) {
    slot found = find_val(address_number(target));
    if (found != no_slot && live.items[found].type != (*this)[source].type) {
      source = same_bits_as(source, live.items[found].type);
      found = find_val(address_number(target));  // Using up an older value moves it down.
    }
    const slot from = slot_of(source);
    const ir::scalar type = live.items[from].type;
    const memory_id points_into = live.items[from].points_into;
    if (found != no_slot) {
      live.items[found].type = type;
      live.items[found].points_into = points_into;
      event& assigned = record(event_kind::assign, type);
      assigned.slots[0] = found;
      assigned.slots[1] = from;
      live.erase(from);
    } else if (const location at = locate(target); at.memory != no_memory && is_writable(at.memory)) {
      if (points_into != no_memory) fail(where, "a pointer is stored in memory. Store an index instead.");
      const temporary offset = offset_of(at, ir::size_of(type));
      apply(ir::operation::store, type, {offset, source}, at.memory, position_of(at));
    } else {
      if (!was_released(target)) fail_outside_write(where);
      destroy(slot_of(source));
    }
  }

  [[nodiscard]] bool is_writable(memory_id memory) const {
    return memories[memory].shape.space != ir::address_space::constant;
  }

  void fail_outside_write(source_position where) {
    fail(where,
         "the kernel writes, near here, to a val made outside it, which every work-item would share. Copy it to a val "
         "of the kernel's own, or put the result in an array_view.");
  }

  // Takes the value from its val, which is about to die.
  temporary release(slot found) {
    unmark(live.items[found].name);
    const temporary name = new_name();
    live.items[found].name = static_cast<std::uint64_t>(name);
    return name;
  }

  // Releases two vals and records `op` on them, if they are the newest values. Most operands are.
  bool combine_newest(ir::operation op, ir::scalar result, std::uintptr_t left, std::uintptr_t right) {
    if (live.size < 2) return false;
    const std::size_t newest = live.size - 1;
    const std::size_t of_left = live.items[newest].name == left ? newest : newest - 1;
    const std::size_t of_right = of_left == newest ? newest - 1 : newest;
    if (live.items[of_left].name != left || live.items[of_right].name != right) return false;
    unmark(left);
    unmark(right);
    event& made = record(event_kind::operation, result);
    made.op = op;
    mark_if_relaxed(made);
    made.operand_type = live.items[of_left].type;
    made.slots[0] = static_cast<slot>(of_left);
    made.slots[1] = static_cast<slot>(of_right);
    live.size -= 2;
    return true;
  }

  AMP_DETAIL_NOINLINE temporary take_converted(const void* owned, slot found, ir::scalar type, ir::scalar as) {
    const temporary taken = found != no_slot ? release(found) : read(owned, type);
    return type == as ? taken : convert(taken, as);
  }

  void forget(const void* address) {
    const std::uintptr_t at = address_number(address);
    if (*static_cast<const unsigned char*>(address) == unset_byte) {  // It has been released.
      return forget_condition(at);
    }
    const slot found = find(at);
    if (found == no_slot) return forget_placed(at);
    unmark(at);
    destroy(found);
  }

  AMP_DETAIL_NOINLINE void forget_placed(std::uintptr_t at) {
    std::erase_if(placed, [&](const placed_object& each) {
      if (each.start == at) private_bytes -= each.bytes;
      return each.start == at;
    });
  }

  [[nodiscard]] bool is_device_data(const void* address) {
    return find(address_number(address)) != no_slot || locate(address).memory != no_memory || was_released(address);
  }

  bool decide(const void* condition, ir::scalar type, bool expiring, std::uintptr_t frames_start) {
    const slot found = find(address_number(condition));
    if (found == no_slot && !is_device_data(condition))
      return ir::with_type(type, [&](auto zero) {
        return static_cast<bool>(ir::from_bits<decltype(zero)>(outside_bits(condition, type)));
      });
    // The condition is dropped only if it is the newest value, so that every way into a branch ends with the same
    // event.
    const bool drop = expiring && names.drop_conditions && found + std::size_t{1} == live.size;
    if (drop) released_.push(address_number(condition));
    const temporary tested = convert(drop ? release(found) : read(condition, type), ir::scalar::boolean);
    event& ending = record_popping(event_kind::branch, ir::scalar::boolean, {tested});
    ending.extra = static_cast<std::uint32_t>(live.size);
    check_limits();
    latest_test_ = latest;
    if (clears_litter_) reuse_names();
    waiting.start = frames_start;
    return guide_->decide({events.items, std::exchange(events.size, 0)}, latest);
  }

  // A memory for a variable: one that no live variable has, so that the same code always gets the same memory.
  memory_id memory_for(memory_shape shape, const declaration& declared = {}, std::span<const std::byte> table = {}) {
    if (memories.size() >= limits::memories)
      abandon("the kernel uses more than " + std::to_string(limits::memories) +
              " arrays and tables. If a table changes in a loop, put its values in an array_view.");
    return memories.of_variable(shape, declared, table, [&](memory_id id) {
      return std::any_of(placed.begin(), placed.end(), [&](const placed_object& each) { return each.memory == id; });
    });
  }

  void place(const void* address, std::size_t bytes, memory_id memory) {
    placed.push_back({address_number(address), bytes, memory});
    private_bytes += bytes;
  }

 private:
  // The byte that marks a live val at this address. It is never zero, all ones or `unset_byte`, and differs from that
  // of a neighbouring val, so a memset or memcpy over the val changes it.
  static unsigned char mark_for(std::uintptr_t at) { return static_cast<unsigned char>(0x20 + (at ^ at >> 7) % 0x80); }

  // For a val that is read or written as another type, through a pointer that was cast. Types of two sizes are instead
  // the narrow and wide offsets that one pointer can hold.
  temporary same_bits_as(temporary source, ir::scalar type) {
    const ir::scalar held = (*this)[source].type;
    if (held == type || ir::size_of(held) != ir::size_of(type)) return source;
    return apply(ir::size_of(type) == 1 ? ir::operation::convert : ir::operation::reinterpret, type, {source});
  }

  slot find_val(std::uintptr_t at) { return elements.holds(at) ? no_slot : find_variable(at); }

  static void unmark(std::uintptr_t at) { *reinterpret_cast<unsigned char*>(at) = unset_byte; }

  AMP_DETAIL_NOINLINE void fail_unseen_write() {
    fail({}, std::string("the bytes of a val used near here were changed directly, which the device cannot follow. In "
                         "place of memset or memcpy, assign to it.") +
                 separate_module);
  }

  void forget_condition(std::uintptr_t at) {
    for (std::size_t each = released_.size; each-- > 0;)
      if (released_.items[each] == at) return released_.erase(each);
  }

  AMP_DETAIL_NOINLINE temporary read_elsewhere(const void* source, ir::scalar type) {
    if (const location at = locate(source); at.memory != no_memory)
      return apply(ir::operation::load, type, {offset_of(at, ir::size_of(type))}, at.memory, position_of(at));
    return constant(type, was_released(source) ? 0 : outside_bits(source, type));
  }

  static std::uint64_t hash_of(source_position where) {
    return mix(mix(1, address_number(where.file)), std::uint64_t{where.line} << 32 | where.column);
  }

  static source_position position_of(const location& at) {
    return at.within != nullptr ? at.within->where : source_position{};
  }

  std::uint64_t outside_bits(const void* source, ir::scalar type) {
    if (is_on_kernels_stack(address_number(source)))
      fail({},
           std::string("what is read near here is on the kernel's stack, but is no live val. A reference may be "
                       "dangling. A plain subscript or iterator may have left its array, since the lambda also runs "
                       "down paths that no real data takes: bound the loop, or use a val<T[N]>.") +
               separate_module);
    return ir::with_type(type, [&](auto plain) {
      std::memcpy(&plain, source, sizeof plain);
      return ir::to_bits(plain);
    });
  }

  // Whether a val gave up its value as an expiring condition. If it is used again it was only cast to an rvalue, and
  // the kernel has to be learned again without `drop_conditions`.
  bool was_released(const void* address) {
    const std::uint64_t* const end = released_.items + released_.size;
    const bool found = std::find<const std::uint64_t*>(released_.items, end, address_number(address)) != end;
    reused_condition = reused_condition || found;
    return found;
  }

  static constexpr const char* separate_module =
      " Or a shared library with a copy of ampcl to itself was called: build both with one version, link the program "
      "with -rdynamic, and do not hide ampcl's symbols.";

  guide* guide_ = nullptr;
  plain_stack<std::uint64_t> released_;  // Conditions that have given up their value but are not yet destroyed.
  source_position latest_test_;
  bool clears_litter_ = false;
  bool is_paused_ = false;
  std::uintptr_t littered_from_ = 0;
};

}  // namespace amp::detail::trace
