// What lets a kernel lay a view over memory that it reaches by a pointer: tile memory, a private array or an element.
#pragma once

#include <cstddef>
#include <memory>

#include "amp/lang/memory/pointer.hpp"
#include "amp/runtime/memory/source.hpp"

namespace amp::detail {

// The source of every such view. The runtime does not know it, and is never asked for leave to use it.
struct kernel_source {
  alignas(std::max_align_t) std::byte start{};  // While tracing, a view's distance from here is its offset.
  runtime::source only{&start, 0, runtime::intent::write};

  static std::shared_ptr<runtime::source> get() { return {std::shared_ptr<void>(), &immortal<kernel_source>().only}; }
};

// The pointer that such a view was made from, while tracing.
class view_base {
 public:
  template <class T>
  explicit view_base(const val<T*>& pointer) : pointer_(detail::read_pointer(pointer)), alignment_(alignof(T)) {}

  [[nodiscard]] void* element(const trace::view_layout& view, std::span<const trace::subscript> at,
                              trace::footprint element) const {
    if (element.alignment > alignment_)
      refuse(at[0].where, "this view was made from a pointer to a type that is less aligned than its elements.");
    const trace::temporary first = trace::rescale(read_pointer(pointer_).recorded, alignment_ / element.alignment);
    return trace::pointed_element(first, view, at, element);
  }

 private:
  val<std::byte*> pointer_;  // Only its holder: it still counts steps of `alignment_`.
  std::size_t alignment_;
};

}  // namespace amp::detail
