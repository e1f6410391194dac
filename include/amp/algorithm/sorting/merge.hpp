// `merge`: two sorted inputs as one.
//
// The output is what is divided. A binary search finds how much of each input lies before a part of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/algorithm/sorting/order.hpp"
#include "amp/algorithm/transform.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// In a kernel. Neither input is empty. Whatever their order, no access leaves them.
template <class A, class B, class Out, class Less>
class merger {
 public:
  merger(const A& a, const B& b, const array_view<Out>& out, const Less& less) : a_(a), b_(b), out_(out), less_(less) {}

  // Writes one block of the output. Each step must wait for the comparison before it, so a CPU takes turns
  // among several parts. They are of one length: the last may repeat some of the one before.
  template <std::size_t Parts>
  void write(const blocks& split, const val<int>& block) const {
    const val<int> first = split.first(block);
    const val<int> count = split.end(block) - first;
    const val<int> length = (count - 1) / int{Parts} + 1;
    std::array<cursor, Parts> cursors;
    val<bool> may_run_out = false;
    for (int number = 0; cursor & each : cursors) {
      each = cursor_at(first + amp::min(number++ * length, count - length));
      may_run_out |= amp::min(size_a_ - each.in_a, size_b_ - each.in_b) < length;
    }
    // A CPU is a good deal quicker with no tests for the inputs' ends. A GPU's short parts gain too little.
    if (Parts > 1 && !may_run_out) {
      for (val<int> left = length; left > 0; --left)
        for (cursor& each : cursors) advance(each);
    } else {
      for (val<int> left = length; left > 0; --left)
        for (cursor& each : cursors) advance_near_an_end(each);
    }
  }

 private:
  // How many elements of each input have been written.
  struct cursor {
    val<int> in_a;
    val<int> in_b;
  };

  [[nodiscard]] cursor cursor_at(const val<int>& written) const {
    const val<int> in_a = first_past(amp::max(written - size_b_, 0), amp::min(written, size_a_),
                                     [&](const val<int>& at) { return precedes(less_, b_[written - at - 1], a_[at]); });
    return {in_a, written - in_a};
  }

  void advance(cursor& at) const {
    const auto from_a = a_[at.in_a];
    const auto from_b = b_[at.in_b];
    take(at, from_a, from_b, precedes(less_, from_b, from_a));
  }

  void advance_near_an_end(cursor& at) const {
    const auto from_a = a_[amp::min(at.in_a, size_a_ - 1)];
    const auto from_b = b_[amp::min(at.in_b, size_b_ - 1)];
    take(at, from_a, from_b, (at.in_b < size_b_) & ((at.in_a == size_a_) | precedes(less_, from_b, from_a)));
  }

  void take(cursor& at, const val<Out>& from_a, const val<Out>& from_b, const val<int>& takes_b) const {
    out_[at.in_a + at.in_b] = amp::select(takes_b, from_b, from_a);
    at.in_b += takes_b;
    at.in_a += 1 - takes_b;
  }

  const A& a_;
  const B& b_;
  const array_view<Out>& out_;
  const Less& less_;
  val<int> size_a_ = as_argument(a_.get_extent()[0]);
  val<int> size_b_ = as_argument(b_.get_extent()[0]);
};

template <class A, class B, class Out, class Less>
void merge(const A& a, const B& b, const array_view<Out>& out, const Less& less) {
  const std::int64_t size = std::int64_t{a.get_extent()[0]} + b.get_extent()[0];
  if (size != out.extent[0])
    throw runtime_exception("merge of " + shape_text(a.get_extent()) + " and " + shape_text(b.get_extent()) +
                            " gives " + std::to_string(size) + " elements, and the output has the extent " +
                            shape_text(out.extent) + '.');
  if (a.get_extent()[0] == 0) return transform_into(out, std::identity{}, b);
  if (b.get_extent()[0] == 0) return transform_into(out, std::identity{}, a);
  const workplace place = workplace_for(a, b, out);
  const A first = apart_from(place, a, out, sharing::none);
  const B second = apart_from(place, b, out, sharing::none);
  if (takes_cpu_form(place)) {
    const blocks split = blocks::over(out.extent[0], 16384, 256);
    place.launch(split.tiles<1>(),
                 [&](const index<1>& block) { merger(first, second, out, less).template write<3>(split, block[0]); });
  } else {
    const blocks split{out.extent[0], merge_policy<Out>::keys_per_item};
    place.launch(extent<1>(split.count()),
                 [&](const index<1>& block) { merger(first, second, out, less).template write<1>(split, block[0]); });
  }
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Merges `a` and `b`, which are in the order that `sort` gives under `less`, into `out`, which has the length of both
/// together. Equal elements keep their order, with those of `a` first.
template <detail::algorithms::input<1> A, detail::algorithms::input<1> B, detail::algorithms::writable<1> Out,
          detail::algorithms::function_of_elements<bool, B, A> Less = std::less<>>
requires detail::algorithms::holds<A, detail::algorithms::value_in<Out>> &&
    detail::algorithms::holds<B, detail::algorithms::value_in<Out>>
void merge(const A& a, const B& b, Out&& out, Less less = {}) {
  namespace algorithms = detail::algorithms;
  algorithms::merge(algorithms::as_input(a), algorithms::as_input(b), algorithms::as_view(out), less);
}

}  // namespace detail::no_adl
}  // namespace amp
