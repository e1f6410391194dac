// Records the bounds checks of a checked launch. An element that fails one gets the offset -1, which is never accessed.
#pragma once

#include <cstdint>

#include "amp/support/fault.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

// Records a check for each subscript of one element, and combines their results into the element's offset.
class bounds {
 public:
  explicit bounds(recorder& run) : run_(run) {}

  // Checks that 0 <= at < limit. `limit` is an int64, and is used up; the subscript stays alive. `checked` tells the
  // report what was checked (support/fault.hpp).
  void require(const subscript& at, temporary limit, std::uint16_t checked) {
    const temporary number = at.recorded == temporary::none
                                 ? run_.constant(ir::scalar::int64, ir::to_bits(at.plain))
                                 : run_.convert(run_.duplicate(at.recorded), ir::scalar::int64);
    const auto as_unsigned = [&](temporary of) { return run_.convert(run_.duplicate(of), ir::scalar::uint64); };
    const temporary inside =
        run_.apply(ir::operation::less, ir::scalar::boolean, {as_unsigned(number), as_unsigned(limit)});
    note(run_.duplicate(inside));
    run_.apply(ir::operation::check, {}, {inside, number, limit}, checked, at.where);
  }

  // For a part of an element, such as an array in a struct: it is out of bounds if the element at `offset` is.
  void require_valid(temporary offset) { note(run_.is_valid(offset)); }

  // `offset` if every check holds, and otherwise -1.
  temporary applied_to(temporary offset) {
    return inside_ == temporary::none ? offset : run_.valid_if(inside_, offset);
  }

 private:
  void note(temporary inside) {
    inside_ = inside_ == temporary::none ? inside
                                         : run_.apply(ir::operation::bit_and, ir::scalar::boolean, {inside_, inside});
  }

  recorder& run_;
  temporary inside_ = temporary::none;
};

}  // namespace amp::detail::trace
