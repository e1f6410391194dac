// The geometry of an array or view: which elements of a source it covers. It knows their size, and not their type.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "amp/containers/kernel_memory.hpp"
#include "amp/containers/shape.hpp"
#include "amp/containers/shift.hpp"
#include "amp/extent.hpp"
#include "amp/launch/view_argument.hpp"
#include "amp/runtime/memory/memory.hpp"

namespace amp::detail {

template <int N>
struct window {
  static constexpr auto rank = static_cast<std::size_t>(N);
  using subscripts = std::array<trace::subscript, rank>;

  std::shared_ptr<runtime::source> source;
  std::byte* first = nullptr;  // In host memory.
  std::size_t element_bytes = 0;
  extent<N> shape;
  std::array<std::int64_t, rank> strides{};  // In elements. The last is 1.
  std::optional<shift> moved{};              // Only ever inside a kernel.
  std::optional<view_base> base{};           // Likewise. `offset()` then counts from this pointer.

  static window dense(std::shared_ptr<runtime::source> source, std::size_t element_bytes, const extent<N>& shape) {
    std::byte* const first = source->host;
    window made{std::move(source), first, element_bytes, shape};
    std::int64_t stride = 1;
    for (int d = N - 1; d >= 0; --d) {
      made.strides[static_cast<std::size_t>(d)] = stride;
      stride *= std::max(shape[d], 1);
    }
    return made;
  }

  [[nodiscard]] std::int64_t stride(int dimension) const { return strides[static_cast<std::size_t>(dimension)]; }
  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(first - source->host); }

  // From the first element to the end of the last.
  [[nodiscard]] std::size_t span_bytes() const {
    std::int64_t elements = 1;
    const int* const sides = unnoted_components(shape);
    for (int d = 0; d < N; ++d) {
      if (sides[d] == 0) return 0;
      elements += (sides[d] - 1) * stride(d);
    }
    return static_cast<std::size_t>(moved ? elements + moved->reach() : elements) * element_bytes;
  }

  [[nodiscard]] runtime::region region() const {
    if (source == kernel_source::get()) reject("a view that a kernel makes from a pointer can only be subscripted.");
    return region_of(offset(), components(shape), strides, element_bytes);
  }

  void require_contiguous(const char* what) const {
    if (!region_of(0, components(shape), strides, element_bytes).axes.empty()) {
      reject(std::string(what) +
             " needs contiguous elements, and this section has gaps between its rows. Copy it to "
             "an array first.");
    }
  }

  // Host access.

  void allow_host(runtime::intent wanted) const {
    if (source->host_may.load(std::memory_order_acquire) < wanted) [[unlikely]] {
      runtime::allow_host_access(*source, {offset(), offset() + span_bytes()}, wanted);
    }
  }

  [[nodiscard]] std::int64_t position(const subscripts& at) const {
    std::int64_t elements = at[rank - 1].plain;
    for (std::size_t d = 0; d + 1 < rank; ++d) elements += at[d].plain * strides[d];
    return elements;
  }

  // Access inside a kernel.

  [[nodiscard]] void* checked_element(const subscripts& at, trace::footprint element, runtime::intent wanted) const {
    bool inside = true;
    for (int d = 0; inside && d < N; ++d)
      inside = host::check_subscript(at[static_cast<std::size_t>(d)], shape[d], static_cast<std::uint16_t>(d));
    allow_host(wanted);
    host::note_global_memory(source->host, source->bytes);
    return host::checked_element(first, inside ? position(at) : 0, inside, element, at[0].where);
  }

  // Where the elements lie in the source, whose home is left out.
  [[nodiscard]] trace::view_layout layout(bool writable) const {
    return {nullptr, 0, offset(), span_bytes(), {unnoted_components(shape), rank}, strides, writable, first};
  }

  [[nodiscard]] void* traced_element(const subscripts& at, trace::footprint element, bool writable) const {
    trace::view_layout layout = launch::layout_in_home({source.get(), element, this->layout(writable)});
    if (!moved) return base ? base->element(layout, at, element) : trace::view_element(layout, at, element);
    std::array<int, rank + 1> all_extents{moved->limit};
    std::array<std::int64_t, rank + 1> all_strides{moved->stride};
    std::array<trace::subscript, rank + 1> all_subscripts{val_subscript(moved->steps, at[0].where)};
    std::copy_n(&shape[0], rank, &all_extents[1]);
    std::copy_n(strides.data(), rank, &all_strides[1]);
    std::copy_n(at.data(), rank, &all_subscripts[1]);
    layout.extents = all_extents;
    layout.strides = all_strides;
    return base ? base->element(layout, all_subscripts, element) : trace::view_element(layout, all_subscripts, element);
  }

  // Narrowing. An origin is an `extent` when it is plain, and an `index` when the device may be what knows it.

  [[nodiscard]] window section(const extent<N>& origin, const extent<N>& part_shape) const {
    window part = *this;
    part.shape = part_shape;
    for (int d = 0; d < N; ++d) {
      if (origin[d] < 0 || part_shape[d] < 0 || origin[d] > shape[d] - part_shape[d]) {
        reject_section(components(origin), components(part_shape), components(shape));
      }
    }
    for (int d = 0; d < N; ++d) part.advance(origin[d] * stride(d));
    return part;
  }

  [[nodiscard]] window section(const index<N>& origin, const extent<N>& part_shape) const {
    const auto known = [&](int d) { return is_device_data(origin[d]) ? 0 : peek(origin[d]); };
    window part = section(extent<N>(generated{}, known), part_shape);
    for (int d = 0; d < N; ++d) {
      if (is_device_data(origin[d])) part.move_by({origin[d], shape[d] - part_shape[d] + 1, stride(d)});
    }
    return part;
  }

  [[nodiscard]] window section_from(const index<N>& origin) const {
    const extent<N> known(generated{}, [&](int d) {
      return known_on_host(
          origin[d],
          "a section's extent must be a host value, and from this origin it is not. Give the extent as well.");
    });
    return section(known, extent<N>(generated{}, [&](int d) { return shape[d] - std::max(known[d], 0); }));
  }

  [[nodiscard]] auto projection(std::int64_t row) const {
    if (row < 0 || row >= shape[0]) reject_projection(row, components(shape));
    window<N - 1> part = first_row();
    part.advance(row * stride(0));
    return part;
  }

  [[nodiscard]] auto projection(const val<int>& row) const {
    if (host::is_checking() && !host::check_subscript({peek(row)}, shape[0], 0)) {
      window<N - 1> nothing = first_row();
      nothing.shape[0] = 0;
      return nothing;
    }
    if (!is_device_data(row)) return projection(std::int64_t{peek(row)});
    window<N - 1> part = first_row();
    part.move_by({row, std::max(shape[0], 1), stride(0)});
    if (shape[0] == 0) part.shape[0] = 0;
    return part;
  }

  template <int M>
  [[nodiscard]] window<M> reshaped(const extent<M>& new_shape) const {
    require_contiguous("view_as");
    if (dense_bytes(components(new_shape), element_bytes) > shape.size() * element_bytes) {
      reject("view_as asks for the extent " + describe(components(new_shape)) + ", which has more elements than " +
             describe(components(shape)) + '.');
    }
    window<M> made = window<M>::dense(source, element_bytes, new_shape);
    made.first = first;
    if (moved) made.moved.emplace(*moved);
    if (base) made.base.emplace(*base);
    return made;
  }

  [[nodiscard]] window<1> reinterpreted(trace::footprint element) const {
    require_contiguous("reinterpret_as");
    const std::size_t bytes = shape.size() * element_bytes;
    if (bytes % element.size != 0) {
      reject("reinterpret_as cannot divide " + std::to_string(bytes) + " bytes into elements of " +
             std::to_string(element.size) + '.');
    }
    if (reinterpret_cast<std::uintptr_t>(first) % element.alignment != 0) {
      reject("reinterpret_as needs the first element at a multiple of " + std::to_string(element.alignment) +
             " bytes.");
    }
    window<1> made{source, first, element.size, extent<1>(as_extent(bytes / element.size)), {1}, {}, base};
    if (!moved) return made;
    const std::size_t pitch = static_cast<std::size_t>(moved->stride) * element_bytes;
    if (pitch % element.size != 0) {
      reject("this origin is a val, so it may fall inside one of the new elements. Call reinterpret_as first.");
    }
    made.move_by({moved->steps, moved->limit, static_cast<std::int64_t>(pitch / element.size)});
    return made;
  }

  // An empty window stays where it is, since its origin may lie past the end of the source.
  void advance(std::int64_t elements) {
    if (shape.size() != 0) first += static_cast<std::size_t>(elements) * element_bytes;
  }

  void move_by(const shift& further) { moved.emplace(combined(std::exchange(moved, std::nullopt), further)); }

 private:
  static bool is_device_data(const val<int>& value) {
    return trace::is_tracing() && trace::is_device_data(std::addressof(value));
  }

  [[nodiscard]] auto first_row() const {
    window<N - 1> row{source, first, element_bytes, {generated{}, [&](int d) { return shape[d + 1]; }},
                      {},     moved, base};
    std::copy_n(&strides[1], rank - 1, row.strides.data());
    return row;
  }
};

}  // namespace amp::detail
