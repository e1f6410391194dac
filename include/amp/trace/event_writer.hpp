// The list of live values and the segment of events that one run is writing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "amp/support/error.hpp"
#include "amp/trace/element_table.hpp"
#include "amp/trace/event.hpp"
#include "amp/trace/limits.hpp"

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

  void push(const T& item) {
    if (size == capacity_) {
      storage_.resize(capacity_ = std::max<std::size_t>(2 * capacity_, 256));
      items = storage_.data();
    }
    items[size++] = item;
  }

  void erase(std::size_t at) {
    for (--size; at < size; ++at) items[at] = items[at + 1];
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  std::vector<T> storage_;
  std::size_t capacity_ = 0;
};

class event_writer {
 public:
  plain_stack<live_value> live;
  plain_stack<event> events;
  source_position latest;  // The last place in the user's code that the run is known to have passed.
  std::string failure;     // The first reason to refuse the kernel.
  std::size_t private_bytes = 0;

  void restart(source_position launch) {
    live.size = 0;
    events.size = 0;
    latest = launch;
    failure.clear();
    private_bytes = 0;
    stack_base_ = stack_position();
  }

  // Notes why the kernel is refused. The run goes on, since the caller may be `noexcept`.
  void fail(source_position where, const std::string& message) {
    if (failure.empty()) failure = to_string(where.file != nullptr ? where : latest) + ": " + message;
  }

  [[noreturn]] void abandon(const std::string& message) {
    fail({}, message);
    throw abandoned_run{};
  }

  // Parts of the kernel language are written in it, but a message must name the user's line.
  void pass(source_position where) {
    if (where.file != nullptr && (where.file == latest.file || !is_language_file(where.file))) latest = where;
  }

  [[nodiscard]] rank find(std::uint64_t name) const {
    for (std::size_t at = live.size; at-- > 0;)
      if (live.items[at].name == name) return static_cast<rank>(at);
    return no_rank;
  }

  rank rank_of(temporary value) {
    const rank found = find(static_cast<std::uint64_t>(value));
    if (found == no_rank) abandon("a val is used on another thread, or in another run, than the one that made it.");
    return found;
  }

  live_value& operator[](temporary value) { return live.items[rank_of(value)]; }

  // Addresses never have the top bit set in user space.
  temporary new_name() { return static_cast<temporary>(++temporaries_ | std::uint64_t{1} << 63); }

  // Records an event that pushes a value.
  temporary push(const event& made, memory_id points_into = no_memory) {
    if ((temporaries_ & 0xFF) == 0) check_limits();
    events.push(made);
    const temporary name = new_name();
    live.push({static_cast<std::uint64_t>(name), made.type, points_into});
    return name;
  }

  // Fills in the ranks of `operands`, and removes them from the live list.
  event popping(event made, std::initializer_list<temporary> operands) {
    std::size_t count = 0;
    for (const temporary each : operands) made.ranks[count++] = rank_of(each);
    if (count > 0) made.operand_type = live.items[made.ranks[0]].type;
    for (const temporary each : operands) live.erase(rank_of(each));
    return made;
  }

  temporary constant(ir::scalar type, std::uint64_t bits) {
    return push({.kind = event_kind::constant, .type = type, .bits = bits});
  }

  temporary copy(rank source) {
    const live_value copied = live.items[source];
    return push({.kind = event_kind::copy, .type = copied.type, .ranks = {source, no_rank, no_rank}},
                copied.points_into);
  }

  temporary duplicate(temporary source) { return copy(rank_of(source)); }

  void destroy(rank gone) {
    events.push({.kind = event_kind::destroy, .ranks = {gone, no_rank, no_rank}});
    live.erase(gone);
  }

  temporary apply(ir::operation op, ir::scalar type, std::initializer_list<temporary> operands,
                  std::uint16_t immediate = 0, source_position where = {}) {
    event made = popping({.kind = event_kind::operation, .op = op, .type = type, .immediate = immediate}, operands);
    if (where.file != nullptr) set_position(made, where);
    if (has_result(op)) return push(made);
    events.push(made);
    if (operands.size() == 0) check_limits();
    return temporary::none;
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

  void check_limits() {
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
  struct known_file {
    const char* name;
    bool in_language;
  };

  bool is_language_file(const char* name) {
    for (std::size_t at = 0; at < files_.size; ++at)
      if (files_.items[at].name == name) return files_.items[at].in_language;
    files_.push({name, std::strstr(name, "amp/lang/") != nullptr || std::strstr(name, "amp/graphics/") != nullptr});
    return files_.items[files_.size - 1].in_language;
  }

  // A local variable would not do under AddressSanitizer, which moves locals to the heap.
  static std::uintptr_t stack_position() {
#ifdef __GNUC__
    return address_number(__builtin_frame_address(0));
#else
    const char local = 0;
    return address_number(&local);
#endif
  }

  plain_stack<known_file> files_;
  std::uint64_t temporaries_ = 0;
  std::uintptr_t stack_base_ = 0;
};

}  // namespace amp::detail::trace
