// Records values and control; record_memory.ipp has the rest.
#pragma once

#include "amp/support/fault.hpp"
#include "amp/trace/record/known_values.hpp"
#include "amp/trace/record/record.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

AMP_DETAIL_TRACER temporary constant(ir::scalar type, std::uint64_t bits, source_position where) {
  active_recorder()->pass(where);
  return active_recorder()->constant(type, bits);
}

AMP_DETAIL_TRACER temporary argument(ir::scalar type, std::uint64_t bits, source_position where) {
  event& made = active_recorder()->record(event_kind::constant, type);
  made.immediate = always_parameter;
  set_position(made, where);
  made.bits = bits;
  return active_recorder()->push(type);
}

AMP_DETAIL_TRACER temporary read(const void* source, ir::scalar type) { return active_recorder()->read(source, type); }

// A by-value parameter is a live value, unless it is a tile_static: that is in memory, and has to be loaded.
AMP_DETAIL_TRACER temporary take(const void* owned, ir::scalar type, ir::scalar as) {
  recorder& run = *active_recorder();
  const slot found = run.find(address_number(owned));
  return found != no_slot && type == as ? run.release(found) : run.take_converted(owned, found, type, as);
}

AMP_DETAIL_TRACER void drop(const void* owned) {
  recorder& run = *active_recorder();
  const slot found = run.find(address_number(owned));
  if (found == no_slot) return;
  run.release(found);
  run.destroy(found);
}

AMP_DETAIL_TRACER temporary apply(ir::operation op, ir::scalar result, std::initializer_list<temporary> operands,
                                  std::uint16_t immediate) {
  return active_recorder()->apply(op, result, operands, immediate);
}

AMP_DETAIL_TRACER liberty allow(liberty next) { return std::exchange(active_recorder()->allowed, next); }

AMP_DETAIL_TRACER temporary combine(ir::operation op, ir::scalar result, ir::scalar type, const void* left,
                                    const void* right) {
  recorder& run = *active_recorder();
  if (run.combine_newest(op, result, address_number(left), address_number(right))) return run.push(result);
  return run.apply(op, result, {take(left, type, type), take(right, type, type)});
}

AMP_DETAIL_TRACER temporary compare(ir::operation op, temporary left, temporary right, ir::scalar as,
                                    source_position where) {
  recorder& run = *active_recorder();
  run.pass(where);
  return run.apply(op, ir::scalar::boolean, {run.convert(left, as), run.convert(right, as)}, 0, where);
}

AMP_DETAIL_TRACER void bind(const void* address, temporary source) {
  recorder& run = *active_recorder();
  run.bind(address, run[source]);
  run.clear_litter();
}

AMP_DETAIL_TRACER void copy(const void* address, const void* source, ir::scalar type) {
  recorder& run = *active_recorder();
  run.read(source, type);
  run.bind(address, run.live.items[run.live.size - 1]);
  run.clear_litter();
}

AMP_DETAIL_TRACER void write(const void* target, temporary source, source_position where) {
  active_recorder()->write(target, source, where);
}

AMP_DETAIL_TRACER void forget(const void* address) noexcept {
  active_recorder()->forget(address);
  active_recorder()->clear_litter();
}

AMP_DETAIL_TRACER void forget_array(const void* address) noexcept {
  active_recorder()->forget_placed(address_number(address));
}

AMP_DETAIL_TRACER void discard(const void* spent, std::size_t bytes) noexcept {
  if (active_recorder()->clears_litter()) std::memset(const_cast<void*>(spent), unset_byte, bytes);
}

AMP_DETAIL_TRACER bool is_device_data(const void* address) { return active_recorder()->is_device_data(address); }

AMP_DETAIL_TRACER std::optional<int> known_int(const void* address) {
  recorder& run = *active_recorder();
  const slot found = run.find(address_number(address));
  if (found == no_slot) return {};
  const known_value known = known_values({run.events.items, run.events.size}, run.live.size)[found];
  run.clear_litter();
  return known;
}

AMP_DETAIL_TRACER bool decide(const void* condition, ir::scalar type, bool expiring) {
  constexpr std::size_t guides_bytes = 8192;
  const std::uintptr_t frames_start = AMP_DETAIL_SAVE_REGISTERS();
  const bool decision = active_recorder()->decide(condition, type, expiring, frames_start);
  active_recorder()->clear_litter(guides_bytes);
  keep_frame();
  return decision;
}

AMP_DETAIL_TRACER void synchronize(ir::operation barrier_or_fence, std::uint64_t fences, source_position where) {
  active_recorder()->pass(where);
  active_recorder()->apply(barrier_or_fence, {}, {}, static_cast<std::uint16_t>(fences), where);
}

AMP_DETAIL_TRACER void print(std::string_view format, std::span<const temporary> values) {
  recorder& run = *active_recorder();
  event printed{.kind = event_kind::print, .immediate = static_cast<std::uint16_t>(values.size())};
  for (const char each : format) printed.bits = mix(printed.bits, static_cast<unsigned char>(each) + 1U);
  run.formats.try_emplace(printed.bits, format);
  for (const temporary each : values) {  // Moves them to the end of the live list, in order.
    printed.extra = static_cast<std::uint32_t>(mix(printed.extra, static_cast<std::uint64_t>(run[each].type)));
    run.duplicate(each);
    run.destroy(run.slot_of(each));
  }
  run.live.size -= values.size();
  run.events.push(printed);
  run.check_limits();
}

AMP_DETAIL_TRACER bool has_sub_groups() { return active_recorder()->sub_groups; }

AMP_DETAIL_TRACER temporary exchange_lanes(temporary lane, temporary value, source_position where) {
  recorder& run = *active_recorder();
  synchronize(ir::operation::barrier, 0, where);
  const memory_id order = run.memory_for({ir::address_space::tile, 4});
  return run.apply(ir::operation::lane_exchange, run[value].type, {lane, value}, order, where);
}

AMP_DETAIL_TRACER bool is_checking() { return active_recorder()->checked; }

AMP_DETAIL_TRACER void assert_that(temporary holds, source_position where) {
  active_recorder()->apply(ir::operation::check, {}, {holds}, assertion_check, where);
}

AMP_DETAIL_TRACER temporary begin_repeat(std::size_t count) {
  recorder& run = *active_recorder();
  run.record_popping(event_kind::repeat_begin, ir::scalar::boolean, {run.constant(ir::scalar::int32, count)});
  run.record(event_kind::repeat_index, ir::scalar::int32);
  return run.push(ir::scalar::int32);
}

AMP_DETAIL_TRACER void end_repeat() { active_recorder()->record(event_kind::repeat_end); }

AMP_DETAIL_API void refuse(source_position where, const std::string& message) {
  active_recorder()->fail(where, message);
  throw kernel_error(active_recorder()->failure);
}

}  // namespace amp::detail::trace
