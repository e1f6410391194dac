// The list of live values and the segment of events that one run is writing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "amp/support/config.hpp"
#include "amp/support/error.hpp"
#include "amp/trace/record/element_table.hpp"
#include "amp/trace/record/event.hpp"
#include "amp/trace/record/limits.hpp"

namespace amp::detail::trace {

// Unwinds a run that is not to go on. It is not a std::exception, so that a kernel's handlers let it pass.
struct abandoned_run {};

struct live_value {
  std::uint64_t name = 0;  // The address of the val that holds it, or a temporary.
  ir::scalar type = ir::scalar::boolean;
  memory_id points_into = no_memory;
};

// From this number on, `points_into` names a local variable and not a memory.
inline constexpr memory_id first_local = 0x8000;
static_assert(limits::memories <= first_local && first_local + limits::live_values <= no_memory);

inline bool points_to_local(const live_value& pointer) {
  return pointer.points_into >= first_local && pointer.points_into != no_memory;
}

// A stack that is quick even when nothing is inlined, as in a user's debug build.
template <class T>
class plain_stack {
 public:
  T* items = nullptr;
  std::size_t size = 0;

  // Items are filled in where they lie: a processor stalls on copying a record that was just written field by field.
  T& add() {
    if (size == capacity_) grow();
    return items[size++];
  }

  void push(const T& item) { add() = item; }

  void erase(std::size_t at) {
    T* const last = items + --size;
    for (T* each = items + at; each != last; ++each) each[0] = each[1];
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  AMP_DETAIL_NOINLINE void grow() {
    storage_.resize(capacity_ = std::max<std::size_t>(2 * capacity_, 256));
    items = storage_.data();
  }

  std::vector<T> storage_;
  std::size_t capacity_ = 0;
};

class event_writer {
 public:
  plain_stack<live_value> live;
  plain_stack<event> events;
  source_position latest;  // The last position in the user's code that the run is known to have passed.
  std::string failure;     // The first reason to refuse the kernel.
  std::size_t private_bytes = 0;
  liberty allowed = liberty::none;

  // Not inlined, so that no frame of the launching code counts as part of the kernel's stack.
  AMP_DETAIL_NOINLINE void restart(const kernel_call& call) {
    live.size = 0;
    events.size = 0;
    latest = call.where;
    ask_of_file_ = call.is_language_file;
    failure.clear();
    private_bytes = 0;
    allowed = liberty::none;
    temporaries_ = 0;
    stack_base_ = stack_position();
  }

  // Notes why the kernel is refused. The run goes on, since the caller may be `noexcept`.
  void fail(source_position where, const std::string& message) {
    if (failure.empty()) failure = to_string(where.file != nullptr ? where : latest) + ": " + message;
  }

  [[noreturn]] AMP_DETAIL_NOINLINE void abandon(std::string_view message) {
    fail({}, std::string(message));
    throw abandoned_run{};
  }

  // Parts of the kernel language are written in it, but a message must name the user's line.
  void pass(source_position where) {
    if (where.file != nullptr && (where.file == latest.file || !is_language_file(where.file))) latest = where;
  }

  [[nodiscard]] slot find(std::uint64_t name) const {
    for (const live_value* each = live.items + live.size; each != live.items;)
      if ((--each)->name == name) return static_cast<slot>(each - live.items);
    return no_slot;
  }

  // The same for a val that may be old. A variable seldom changes its slot, so the last one found is tried first.
  [[nodiscard]] slot find_variable(std::uintptr_t address) {
    slot& hint = hints_[address / sizeof(int) % std::size(hints_)];
    if (hint >= live.size || live.items[hint].name != address) hint = find(address);
    return hint;
  }

  slot slot_of(temporary value) {
    if (live.size != 0 && live.items[live.size - 1].name == static_cast<std::uint64_t>(value))
      return static_cast<slot>(live.size - 1);
    const slot found = find(static_cast<std::uint64_t>(value));
    if (found == no_slot) abandon("a val is used on another thread, or in another run, than the one that made it.");
    return found;
  }

  live_value& operator[](temporary value) { return live.items[slot_of(value)]; }

  temporary new_name() { return static_cast<temporary>(++temporaries_ | temporary_tag); }

  static bool is_temporary(std::uint64_t name) { return name >> 32 == temporary_tag >> 32; }

  // Names are left on the kernel's stack, where they must not look like a counter that grows from turn to turn.
  void reuse_names() {
    temporaries_ = 0;
    for (const live_value *each = live.items, *const end = each + live.size; each != end; ++each)
      if (is_temporary(each->name) && (each->name ^ temporary_tag) > temporaries_)
        temporaries_ = each->name ^ temporary_tag;
  }

  // Records an event, whose other fields the caller fills in before it records another.
  event& record(event_kind kind, ir::scalar type = ir::scalar::boolean) {
    event& made = events.add() = event{};
    made.kind = kind;
    made.type = type;
    return made;
  }

  // Adds the value that the latest event pushes.
  temporary push(ir::scalar type, memory_id points_into = no_memory) {
    if ((temporaries_ & 0xFF) == 0) check_limits();
    const temporary name = new_name();
    live_value& made = live.add();
    made.name = static_cast<std::uint64_t>(name);
    made.type = type;
    made.points_into = points_into;
    return name;
  }

  // Records an event that removes `operands`, at most three, from the live list.
  event& record_popping(event_kind kind, ir::scalar type, std::initializer_list<temporary> operands) {
    event& made = record(kind, type);
    std::size_t count = 0;
    bool are_newest = true;
    for (const temporary each : operands) {
      const slot found = made.slots[count++] = slot_of(each);
      are_newest &= found + operands.size() >= live.size;
    }
    if (count > 0) made.operand_type = live.items[made.slots[0]].type;
    if (are_newest) {
      live.size -= count;
    } else {
      erase_each(operands);
    }
    return made;
  }

  temporary constant(ir::scalar type, std::uint64_t bits) {
    record(event_kind::constant, type).bits = bits;
    return push(type);
  }

  temporary copy(slot source) {
    const ir::scalar type = live.items[source].type;
    record(event_kind::copy, type).slots[0] = source;
    return push(type, live.items[source].points_into);
  }

  temporary duplicate(temporary source) { return copy(slot_of(source)); }

  void destroy(slot gone) {
    record(event_kind::destroy).slots[0] = gone;
    live.erase(gone);
  }

  AMP_DETAIL_NOINLINE temporary apply(ir::operation op, ir::scalar type, std::initializer_list<temporary> operands,
                                      std::uint16_t immediate = 0, source_position where = {}) {
    event& made = record_popping(event_kind::operation, type, operands);
    made.op = op;
    made.immediate = immediate;
    mark_if_relaxed(made);
    if (where.file != nullptr) set_position(made, where);
    if (has_result(op)) return push(type);
    if (operands.size() == 0) check_limits();
    return temporary::none;
  }

  void mark_if_relaxed(event& operation) const {
    if (allowed != (operation.op == ir::operation::fma ? liberty::split_fma : liberty::relaxed)) return;
    if (ir::can_be_relaxed(operation.op) && ir::is_floating(operation.type) && operation.immediate == 0)
      operation.immediate = ir::relaxed_precision;
  }

  temporary convert(temporary source, ir::scalar to) {
    return (*this)[source].type == to ? source : apply(ir::operation::convert, to, {source});
  }

  // `value * factor + addend`, in the value's type.
  temporary scale(temporary value, std::int64_t factor, std::int64_t addend = 0) {
    const ir::scalar type = (*this)[value].type;
    if (factor != 1) value = apply(ir::operation::multiply, type, {value, constant(type, ir::to_bits(factor))});
    if (addend != 0) value = apply(ir::operation::add, type, {value, constant(type, ir::to_bits(addend))});
    return value;
  }

  // Whether `address` is in a local variable of the lambda, or of a function that it has called.
  [[nodiscard]] AMP_DETAIL_NOINLINE bool is_on_kernels_stack(std::uintptr_t address) const {
    return stack_position() < address && address < stack_base_;
  }

  AMP_DETAIL_NOINLINE void check_limits() {
    const std::uintptr_t here = stack_position();
    const std::size_t depth = here < stack_base_ ? stack_base_ - here : here - stack_base_;
    if (depth > limits::stack_bytes + 2 * private_bytes)
      abandon("this is reached by recursion that is too deep or depends on device data. Write it as a loop.");
    if (live.size > limits::live_values)
      abandon("more than " + std::to_string(limits::live_values) +
              " vals are alive here. Keep them in a private array, such as val<float[64]>; if this is recursion, "
              "write it as a loop.");
    if (events.size > limits::recorded_events)
      abandon("a plain loop near here is too long, or never ends. Make its counter a val.");
  }

 private:
  // No address in user space has the top bit set, and a plain variable is unlikely to have the rest.
  static constexpr std::uint64_t temporary_tag = std::uint64_t{0xD9C35E1D} << 32;

  struct known_file {
    const char* name;
    bool in_language;
  };

  AMP_DETAIL_NOINLINE void erase_each(std::initializer_list<temporary> gone) {
    for (const temporary each : gone) live.erase(slot_of(each));
  }

  AMP_DETAIL_NOINLINE bool is_language_file(const char* name) {
    for (std::size_t at = 0; at < files_.size; ++at)
      if (files_.items[at].name == name) return files_.items[at].in_language;
    files_.push({name, ask_of_file_(name)});
    return files_.items[files_.size - 1].in_language;
  }

  bool (*ask_of_file_)(const char*) = nullptr;
  plain_stack<known_file> files_;  // Its answers so far.
  slot hints_[512] = {};
  std::uint64_t temporaries_ = 0;
  std::uintptr_t stack_base_ = 0;
};

}  // namespace amp::detail::trace
