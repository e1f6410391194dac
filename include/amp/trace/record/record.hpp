// What the kernel language tells the tracer while a kernel's lambda runs on the host.
//
// The tracer knows a `val` by its address, and keeps no value in it. An address that it does not know belongs to a
// `val` made outside the kernel, whose bytes are read as a constant.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"
#include "amp/support/config.hpp"
#include "amp/support/declaration.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/source_position.hpp"
#include "amp/trace/record/types.hpp"

// Marks the definitions of these functions. Inlined into a kernel, the tracer would leave its own counters among the
// kernel's plain variables. The declarations are not inline, since g++ warns of that together with noinline.
#define AMP_DETAIL_TRACER AMP_DETAIL_NOINLINE AMP_DETAIL_API

namespace amp::detail::trace {

class recorder;

AMP_DETAIL_PER_THREAD(recorder*, active_recorder)

// Set whenever this thread reads an extent, or compares pointers into two memories. What a kernel does may then depend
// on where its views lie, in ways that its events do not show.
AMP_DETAIL_PER_THREAD(bool, has_read_layout)

inline bool is_tracing() noexcept { return active_recorder() != nullptr; }

// Values. `where`, if known, is remembered as the line to name in a later error.
temporary constant(ir::scalar type, std::uint64_t bits, source_position where = {});
temporary argument(ir::scalar type, std::uint64_t bits, source_position where);
temporary read(const void* source, ir::scalar type);
// Moves the value out of the val at `owned`, converted to `as`. Only for the library's own by-value parameters, which
// nothing reads again.
temporary take(const void* owned, ir::scalar type, ir::scalar as);
void drop(const void* owned);  // The same, for a value that is needed no more.
temporary apply(ir::operation op, ir::scalar result, std::initializer_list<temporary> operands,
                std::uint16_t immediate = 0);
liberty allow(liberty next);  // For the arithmetic that follows. Gives what was allowed before.
// The same as applying `op` to what `take` gives for two parameters, but quicker.
temporary combine(ir::operation op, ir::scalar result, ir::scalar type, const void* left, const void* right);
temporary compare(ir::operation op, temporary left, temporary right, ir::scalar as, source_position where);
void bind(const void* address, temporary source);
void copy(const void* address, const void* source, ir::scalar type);  // Binds what it reads.
void write(const void* target, temporary source, source_position where = {});
void forget(const void* address) noexcept;
void forget_array(const void* address) noexcept;
// Fills a library temporary that is no longer needed with the unset pattern (frames.hpp). Its bytes could otherwise be
// taken for a plain variable of the kernel.
void discard(const void* spent, std::size_t bytes) noexcept;
bool is_device_data(const void* address);
std::optional<int> known_int(const void* address);  // If it was made from constants since the latest branch.

// Control. `decide` gives the way that this run takes at a branch. A condition that is `expiring` (an rvalue) leaves
// the list of live values at once, so that the two arms of a `?:` leave equal lists and can join.
bool decide(const void* condition, ir::scalar type, bool expiring);
void synchronize(ir::operation barrier_or_fence, std::uint64_t fences, source_position where);
void print(std::string_view format, std::span<const temporary> values);

// Sub-groups. The whole tile must reach an exchange, which takes an int32 lane and a value of four bytes.
bool has_sub_groups();
temporary exchange_lanes(temporary lane, temporary value, source_position where);

// Checks.
bool is_checking();
void assert_that(temporary holds, source_position where);

// A loop of a fixed count, whose body is recorded once and must not branch. `begin_repeat` gives the counter.
temporary begin_repeat(std::size_t count);
void end_repeat();

// Memory. An element is a host address that stands for a location in device memory until the run ends. Nothing is
// stored at that address.
void* view_element(const view_layout& view, std::span<const subscript> subscripts, footprint element);
void* array_element(const void* array, std::size_t count, const subscript& at, footprint element);
void* declare_tile_memory(const void* owner, footprint object, const declaration& where);
void hide_tiles(bool are_hidden);  // While they are, the library is calling a kernel that may not declare tile memory.
void place_in_tile_memory(void* address, footprint object, const declaration& where);
void place_in_item_memory(void* address, footprint object);
void place_table(const void* address, const void* contents, footprint object, ir::scalar unit);

// Pointers are offsets. Which memory one points into is known on the host, so it is part of the control flow.
temporary null_pointer();
temporary address_of(const void* address, footprint object);
temporary read_pointer(const void* source);
temporary advance(temporary pointer, const subscript& by, bool backwards, footprint element);
temporary rescale(temporary pointer, std::size_t factor);  // For a type whose alignment is `factor` times smaller.
bool is_pointer_to_local(temporary pointer);               // It leaves the pointer alive.
bool is_pointer_to_private(temporary pointer);             // The same, and also true for a private array and for null.
temporary distance(temporary from, temporary to, footprint element);
temporary compare_pointers(ir::operation op, temporary left, temporary right, source_position where);
void* pointee(temporary pointer, footprint element, source_position where);
// An element of a view whose `first_byte` counts from a pointer.
void* pointed_element(temporary pointer, const view_layout& view, std::span<const subscript> subscripts,
                      footprint element);
temporary atomic(ir::operation op, temporary pointer, std::initializer_list<temporary> operands, source_position where);

// Throws kernel_error, and fails the launch even if the kernel catches it. An unknown `where` means the latest known.
[[noreturn]] AMP_DETAIL_API void refuse(source_position where, const std::string& message);

}  // namespace amp::detail::trace

#ifndef AMP_COMPILED
#include "amp/trace/record/record.ipp"
#include "amp/trace/record/record_memory.ipp"
#endif
