// Records elements, arrays and pointers.
#pragma once

#include <algorithm>
#include <string>

#include "amp/trace/record/bounds.hpp"
#include "amp/trace/record/record.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

// `offset + at * factor`, or minus. A plain subscript is recorded even when it is zero, so that every turn of a plain
// loop records the same sequence of events and the loop can be rolled.
inline temporary step(recorder& run, temporary offset, const subscript& at, temporary factor,
                      ir::operation direction = ir::operation::add) {
  const ir::scalar type = run[offset].type;
  const std::int64_t plain = type == ir::scalar::int32 ? static_cast<std::int32_t>(at.plain) : at.plain;
  temporary term = at.recorded == temporary::none ? run.constant(type, ir::to_bits(plain)) : at.recorded;
  // A 64-bit subscript that does not fit a 32-bit offset is out of bounds. Without checks that is undefined, so the
  // conversion may be marked as keeping its value.
  const bool fits = !run.checked && run[term].type == ir::scalar::int64 && type == ir::scalar::int32;
  term = fits ? run.apply(ir::operation::convert, type, {term}, ir::value_fits) : run.convert(term, type);
  if (factor != temporary::none) term = run.apply(ir::operation::multiply, type, {term, factor});
  return run.apply(direction, type, {offset, term});
}

// Offsets are counted in units of an element's alignment. This gives how many units one element covers, or `none` if it
// is one.
inline temporary steps_in(recorder& run, footprint element, ir::scalar type) {
  return element.size == element.alignment ? temporary::none : run.constant(type, element.size / element.alignment);
}

inline std::span<const std::byte> bytes_at(const void* address, std::size_t count) {
  return {static_cast<const std::byte*>(address), count};
}

// Where an object lies; one made outside the kernel becomes a table in constant memory.
inline location locate_or_capture(recorder& run, const void* address, std::size_t bytes) {
  const location found = run.locate(address);
  if (found.memory != no_memory) return found;
  return {run.memory_for({ir::address_space::constant, bytes}, {}, bytes_at(address, bytes))};
}

inline void check_private_bytes(recorder& run, std::size_t bytes) {
  if (run.private_bytes + bytes > limits::private_bytes)
    run.abandon("private arrays near here take more than " + std::to_string(limits::private_bytes) +
                " bytes for each work-item. Keep the data in an array or array_view.");
}

inline temporary layout(recorder& run, memory_id memory, std::size_t what, std::size_t number, ir::scalar type) {
  event& made = run.record(event_kind::layout, type);
  made.immediate = memory;
  made.extra = static_cast<std::uint32_t>(what);
  made.bits = number;
  return run.push(type);
}

// The offset of an element of a view. `of_view(what, type)` records one of the numbers that `layout_number` gives.
template <class OfView>
temporary offset_in_view(recorder& run, bounds& check, std::span<const subscript> subscripts, footprint element,
                         ir::scalar type, const OfView& of_view) {
  for (std::size_t d = 0; run.checked && d < subscripts.size(); ++d) {
    check.require(subscripts[d], of_view(first_extent + d, ir::scalar::int64), static_cast<std::uint16_t>(d));
  }
  temporary offset = of_view(first_offset, type);
  for (std::size_t d = 0; d + 1 < subscripts.size(); ++d)
    offset = step(run, offset, subscripts[d], of_view(first_stride + d, type));
  return step(run, offset, subscripts.back(), steps_in(run, element, type));
}

AMP_DETAIL_TRACER void* view_element(const view_layout& view, std::span<const subscript> subscripts,
                                     footprint element) {
  recorder& run = *active_recorder();
  const memory_id memory = run.memories.of_view(view, element.size, subscripts.back().where);
  const ir::scalar type = run.offset_type(memory);
  const auto of_view = [&](std::size_t what, ir::scalar as) {
    return layout(run, memory, what, layout_number(view, element, what), as);
  };
  bounds check(run);
  const temporary offset = offset_in_view(run, check, subscripts, element, type, of_view);
  void* const made = run.add_element(memory, check.applied_to(offset), element, subscripts.back().where);
  run.clear_litter();
  return made;
}

AMP_DETAIL_TRACER void* array_element(const void* array, std::size_t count, const subscript& at, footprint element) {
  recorder& run = *active_recorder();
  const location start = locate_or_capture(run, array, count * element.size);
  temporary offset = run.offset_of(start, element.alignment);
  bounds check(run);
  if (run.checked) {
    check.require_valid(offset);
    check.require(at, run.constant(ir::scalar::int64, count), array_check);
  }
  offset = step(run, offset, at, steps_in(run, element, run.offset_type(start.memory)));
  void* const made = run.add_element(start.memory, check.applied_to(offset), element, at.where);
  run.clear_litter();
  return made;
}

AMP_DETAIL_TRACER void hide_tiles(bool are_hidden) { active_recorder()->hides_tiles = are_hidden; }

inline memory_id tile_memory_for(recorder& run, footprint object, const declaration& where) {
  if (run.hides_tiles)
    run.fail(where, "a tile_static variable is declared in a kernel that has no tiles. Make the variable a val.");
  return run.memory_for({ir::address_space::tile, object.size}, where);
}

AMP_DETAIL_TRACER void* declare_tile_memory(const void* owner, footprint object, const declaration& where) {
  recorder& run = *active_recorder();
  const memory_id memory = tile_memory_for(run, object, where);
  run.place(owner, 0, memory);
  return run.add_element(memory, run.constant(ir::scalar::int32, 0), object, where);
}

AMP_DETAIL_TRACER void place_in_tile_memory(void* address, footprint object, const declaration& where) {
  recorder& run = *active_recorder();
  run.place(address, object.size, tile_memory_for(run, object, where));
}

AMP_DETAIL_TRACER void place_in_item_memory(void* address, footprint object) {
  recorder& run = *active_recorder();
  check_private_bytes(run, object.size);
  run.place(address, object.size, run.memory_for({ir::address_space::item, object.size}));
}

AMP_DETAIL_TRACER void place_table(const void* address, const void* contents, footprint object, ir::scalar unit) {
  recorder& run = *active_recorder();
  check_private_bytes(run, object.size);
  const memory_id memory = run.memory_for({ir::address_space::item, object.size}, {}, bytes_at(contents, object.size));
  run.place(address, object.size, memory);
  run.record(event_kind::initialise, unit).immediate = memory;
}

AMP_DETAIL_TRACER temporary null_pointer() { return active_recorder()->constant(ir::scalar::int32, 0); }

// Whether an object is a local variable that is kept in live values, and not in one memory: a scalar, or a struct with
// a scalar member.
inline bool is_local(recorder& run, const void* address, footprint object) {
  const location at = run.locate(address);
  if (at.memory == no_memory) return run.is_device_data(address);
  return at.within == nullptr && at.displacement + object.size > run.memories[at.memory].shape.bytes;
}

// Arithmetic on a pointer to a local variable is refused, so the host always knows which variable it points to. The
// variable can therefore stay a live value, and needs no device memory.
inline temporary pointer_to_local(recorder& run, const void* address) {
  auto known = std::find(run.pointed_to.begin(), run.pointed_to.end(), address);
  if (known == run.pointed_to.end()) {
    if (run.pointed_to.size() >= limits::live_values)
      run.abandon("the kernel takes the addresses of too many vals. Keep them in a private array.");
    known = run.pointed_to.insert(known, address);
  }
  const temporary pointer = run.constant(ir::scalar::int32, 0);
  run[pointer].points_into = static_cast<memory_id>(first_local + (known - run.pointed_to.begin()));
  return pointer;
}

AMP_DETAIL_TRACER temporary address_of(const void* address, footprint object) {
  recorder& run = *active_recorder();
  if (is_local(run, address, object)) return pointer_to_local(run, address);
  const location at = locate_or_capture(run, address, object.size);
  const temporary pointer = run.offset_of(at, object.alignment);
  run[pointer].points_into = at.memory;
  return pointer;
}

AMP_DETAIL_TRACER temporary read_pointer(const void* source) {
  recorder& run = *active_recorder();
  const slot found = run.find(address_number(source));
  if (found == no_slot)
    refuse({},
           "a pointer used near here was made outside the kernel or is kept in memory. Take `&element` inside the "
           "kernel, and store indices rather than pointers.");
  return run.copy(found);
}

AMP_DETAIL_TRACER temporary advance(temporary pointer, const subscript& by, bool backwards, footprint element) {
  recorder& run = *active_recorder();
  const live_value start = run[pointer];
  const bool stays = by.recorded == temporary::none && by.plain == 0;
  if (points_to_local(start) && !stays)
    run.fail(by.where,
             "this moves a pointer to a single val. To step through values, declare them as one array: "
             "val<float[4]>, not val<float>[4].");
  const temporary moved = step(run, pointer, by, steps_in(run, element, start.type),
                               backwards ? ir::operation::subtract : ir::operation::add);
  run[moved].points_into = start.points_into;
  return moved;
}

AMP_DETAIL_TRACER temporary rescale(temporary pointer, std::size_t factor) {
  recorder& run = *active_recorder();
  const memory_id memory = run[pointer].points_into;
  const temporary scaled = run.scale(pointer, static_cast<std::int64_t>(factor));
  run[scaled].points_into = memory;
  return scaled;
}

AMP_DETAIL_TRACER bool is_pointer_to_local(temporary pointer) { return points_to_local((*active_recorder())[pointer]); }

AMP_DETAIL_TRACER bool is_pointer_to_private(temporary pointer) {
  recorder& run = *active_recorder();
  const memory_id memory = run[pointer].points_into;
  return memory >= first_local || run.memories[memory].shape.space == ir::address_space::item;
}

AMP_DETAIL_TRACER temporary distance(temporary from, temporary to, footprint element) {
  recorder& run = *active_recorder();
  if (run[from].points_into != run[to].points_into) {
    has_read_layout() = true;
    run.fail({}, "near here, pointers into different arrays are subtracted. Subtract their indices instead.");
  }
  const ir::scalar type = run[to].type;
  temporary apart = run.apply(ir::operation::subtract, type, {to, run.convert(from, type)});
  if (const temporary steps = steps_in(run, element, type); steps != temporary::none)
    apart = run.apply(ir::operation::divide, type, {apart, steps});
  return run.convert(apart, ir::scalar_of<std::ptrdiff_t>());
}

AMP_DETAIL_TRACER temporary compare_pointers(ir::operation op, temporary left, temporary right, source_position where) {
  recorder& run = *active_recorder();
  if (run[left].points_into == run[right].points_into) return compare(op, left, right, run[left].type, where);
  if (run[left].points_into < first_local && run[right].points_into < first_local) has_read_layout() = true;
  if (op != ir::operation::equal && op != ir::operation::not_equal)
    run.fail(where, "this orders pointers into different arrays. Compare their indices instead.");
  run.destroy(run.slot_of(left));
  run.destroy(run.slot_of(right));
  return run.constant(ir::scalar::boolean, op == ir::operation::not_equal ? 1 : 0);
}

// The memory that a pointer points into. The tracer goes down both sides of `if (p)`, so it meets null pointers that
// the device never follows. Those get a dummy private memory.
inline memory_id target_of(recorder& run, temporary pointer, footprint element) {
  const memory_id memory = run[pointer].points_into;
  return memory < first_local ? memory : run.memory_for({ir::address_space::item, element.size});
}

// A pointer knows only its memory, so with checks on it is held to that, and not to the view that it came from.
inline temporary checked_pointer(recorder& run, temporary pointer, memory_id memory, footprint element,
                                 source_position where) {
  if (!run.checked) return pointer;
  const auto size = [&](std::size_t bytes) {
    if (run[pointer].points_into == no_memory) return run.constant(ir::scalar::int64, 0);
    const memory_use& used = run.memories[memory];
    has_read_layout() = true;  // The event does not say in what units it counts the home's size.
    return used.shape.space == ir::address_space::global
               ? layout(run, memory, home_size, used.home_bytes / bytes, ir::scalar::int64)
               : run.constant(ir::scalar::int64, used.shape.bytes / bytes);
  };
  bounds check(run);
  check.require({0, pointer, where}, size(element.alignment), pointer_check);
  return check.applied_to(pointer);
}

AMP_DETAIL_TRACER void* pointee(temporary pointer, footprint element, source_position where) {
  recorder& run = *active_recorder();
  if (const live_value found = run[pointer]; points_to_local(found)) {
    run.pass(where);
    run.destroy(run.slot_of(pointer));
    return const_cast<void*>(run.pointed_to[found.points_into - first_local]);
  }
  const memory_id memory = target_of(run, pointer, element);
  return run.add_element(memory, checked_pointer(run, pointer, memory, element, where), element, where);
}

AMP_DETAIL_TRACER void* pointed_element(temporary pointer, const view_layout& view,
                                        std::span<const subscript> subscripts, footprint element) {
  recorder& run = *active_recorder();
  const source_position where = subscripts.back().where;
  if (points_to_local(run[pointer]))
    run.fail(where, "this view is laid over a single val. Declare its data as an array, such as val<float[4]>.");
  const memory_id memory = target_of(run, pointer, element);
  const memory_id points_into = run[pointer].points_into;
  const ir::scalar type = run[pointer].type;
  const auto of_view = [&](std::size_t what, ir::scalar as) {
    return run.constant(as, layout_number(view, element, what));
  };
  bounds check(run);
  const temporary offset = offset_in_view(run, check, subscripts, element, type, of_view);
  pointer = run.apply(ir::operation::add, type, {pointer, offset});
  run[pointer].points_into = points_into;
  pointer = checked_pointer(run, pointer, memory, element, where);
  void* const made = run.add_element(memory, check.applied_to(pointer), element, where);
  run.clear_litter();
  return made;
}

AMP_DETAIL_TRACER temporary atomic(ir::operation op, temporary pointer, std::initializer_list<temporary> operands,
                                   source_position where) {
  recorder& run = *active_recorder();
  run.pass(where);
  const temporary first = *operands.begin();
  const ir::scalar type = run[first].type;
  const memory_id memory = target_of(run, pointer, {ir::size_of(type), ir::size_of(type)});
  const ir::address_space space = run.memories[memory].shape.space;
  if (space != ir::address_space::global && space != ir::address_space::tile)
    run.fail(where,
             "an atomic cannot change a val made outside the kernel. Keep it in an array, a view or tile memory.");
  pointer = checked_pointer(run, pointer, memory, {ir::size_of(type), ir::size_of(type)}, where);
  return operands.size() == 1 ? run.apply(op, type, {pointer, first}, memory, where)
                              : run.apply(op, type, {pointer, first, operands.begin()[1]}, memory, where);
}

}  // namespace amp::detail::trace
