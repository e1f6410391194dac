// The test of whether a position starts a run of equal elements.
#pragma once

#include <concepts>
#include <functional>

#include "amp/algorithm/inputs.hpp"

namespace amp::detail::algorithms {

// Op, on values of type T, looks like the test of two keys that Thrust's algorithms by key take in its place.
template <class Op, class T>
concept compares = std::same_as<result_on_vals<Op, T, T>, val<bool>> && !std::same_as<T, bool> &&
                   !instance_of<Op, T, std::logical_and, std::logical_or>;

// Its truth value would convert to a T, and so give wrong totals with no error.
template <class Op, class T>
constexpr void refuse_test_of_keys() {
  static_assert(!compares<Op, T>,
                "The last argument combines two values, and this one compares. Keys are always compared with ==: to "
                "group them otherwise, pass an expression such as keys / 10. If it is meant, cast its result.");
}

template <class In, class Equal = std::equal_to<>>
class run_starts {
 public:
  explicit run_starts(const In& in, const Equal& equal = {}) : in_(in), equal_(equal) {}

  val<bool> operator()(const val<int>& at) const { return (at == 0) | differ(amp::max(at - 1, 0), at); }

  // The same for a position above zero, in the few instructions that a CPU's tight loops can afford.
  [[nodiscard]] val<bool> past_first(const val<int>& at) const { return differ(at - 1, at); }

  // Whether any of `stretch` positions starts a run, from one above zero on. With no early end to this loop, a CPU's
  // compiler tests them in vectors.
  static constexpr int stretch = 32;
  [[nodiscard]] val<bool> any_from(const val<int>& first) const {
    val<int> count = 0;
    for (val<int> each = 0; each < stretch; ++each) count += past_first(first + each);
    return count != 0;
  }

 private:
  [[nodiscard]] val<bool> differ(const val<int>& earlier, const val<int>& later) const {
    return !call<bool>(equal_, in_[earlier], in_[later]);
  }

  const In& in_;
  Equal equal_;
};

}  // namespace amp::detail::algorithms
