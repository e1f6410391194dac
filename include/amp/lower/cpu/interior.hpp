// Separates a launch's interior from its border. In the interior, a test on the index comes out the same in all lanes,
// and a clamp or remainder leaves the index counting up, so branches need no masks and loads stay contiguous.
//
// This builds a condition from a group's first and last columns, and a copy of the body to run where it holds:
//
//   if (x > 0)                          condition: (first > 0) == (last > 0) &&
//     out[x] = in[min(x + 1, n)];                  min(first + 1, n) == first + 1 && min(last + 1, n) == last + 1
//                                       copy:      if (first > 0) out[x] = in[x + 1];
//
// For a statement to be replaced:
// - Its operands must have slopes, so that they are linear in the column and safe to compute before the body.
// - The two ends must speak for the lanes between. So an equality counts only if both ends are on one side of it, and
//   no operand may wrap within the group, even in a work-item that would have skipped the statement.
// - A dividend must count up by one from zero or more, and stay between two multiples of a positive divisor.
// The condition is computed for groups that are not full as well, but means nothing for them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/slopes.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/item_copier.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

class interior {
 public:
  // Appends the test of whether a group of `lanes` work-items, from `first` to `last` along one row, are all in the
  // interior. Several full `groups` may be tested at once.
  interior(const ir::kernel& body, builder& build, int column_dimension, int lanes, const std::vector<value>& first,
           const std::vector<value>& last, int groups = 1)
      : body_(body),
        build_(build),
        lanes_(lanes),
        span_(groups * lanes),
        linear_(body),
        slopes_(body, linear_, column_dimension),
        at_first_(body, build, first),
        at_last_(body, build, last),
        condition_(build.constant({scalar::boolean}, true)) {
    ir::for_each_statement(body.body, [&](const statement& each) {
      slopes_.derive(each);
      if (each.result != no_value && !slopes_[each.result]) specialise(each);
    });
  }

  [[nodiscard]] value condition() const { return condition_; }

  // Whether there are tests, and all depend on where the tile lies. Most tiles then pass them as a whole.
  [[nodiscard]] bool tests_tile() const {
    const uniformity by_tile(body_,
                             [](const ir::kernel&, const statement& each) { return each.op == operation::tile_index; });
    return !replacements_.empty() && std::all_of(replacements_.begin(), replacements_.end(),
                                                 [&](const auto& each) { return by_tile.varies(each.first); });
  }

  // Appends the body as it is where the condition holds.
  void copy(std::vector<value> index) { specialised_copier(*this, std::move(index)).copy_kernel(); }

 private:
  // What stands for a statement in the copy: the sum of a value `inside` the body and one computed `outside`, along
  // with the condition. Either may be missing.
  struct replacement {
    value inside = no_value;
    value outside = no_value;
  };

  class specialised_copier : public item_copier {
   public:
    specialised_copier(const interior& owner, std::vector<value> index)
        : item_copier(owner.body_, owner.build_, std::move(index)), replacements_(owner.replacements_) {}

   private:
    value substitute(const statement& each) override {
      const auto found = replacements_.find(each.result);
      if (found == replacements_.end()) return item_copier::substitute(each);
      const auto [inside, outside] = found->second;
      if (inside == no_value) return outside;
      return outside == no_value ? (*this)(inside) : build().add((*this)(inside), outside);
    }

    const std::unordered_map<value, replacement>& replacements_;
  };

  void require(value condition) { condition_ = build_.both(condition_, condition); }

  // Whether a comparison holds at both ends of the group.
  value holds_throughout(operation op, value left, value right) {
    const value at_first = build_.binary(op, at_first_(left), at_first_(right));
    return build_.both(at_first, build_.binary(op, at_last_(left), at_last_(right)));
  }

  // The last full group of lanes ends at least one vector before INT_MAX, so adding up to that many to its column
  // index cannot overflow.
  [[nodiscard]] bool is_near_column(value number) const {
    const linear_expression sum = linear_.expression_of(number);
    if (sum.terms.size() != 1) return false;
    const auto [term, factor] = *sum.terms.begin();
    return is_coordinate(linear_.definition(term)) && factor == 1 && sum.constant >= INT32_MIN &&
           sum.constant <= lanes_;
  }

  // The two ends speak for the work-items between them only if the number does not wrap round on the way. It may, in
  // work-items that a condition on data keeps from computing it.
  void require_no_wrap(value number) {
    if (slopes_[number] == 0 || !kept_from_wrapping_.insert(number).second) return;
    if (!is_near_column(number)) {
      const bool is_wide = body_.values[number].element == scalar::int64;
      const std::int64_t limit = (is_wide ? INT64_MAX : INT32_MAX) - slopes::steepest * std::max(span_, most_lanes);
      require(build_.with(operation::less, at_first_(number), limit));
      require(build_.with(operation::greater, at_first_(number), -limit));
    }
    if (!linear_.may_hide_overflow(number)) return;
    for (const value operand : linear_.definition(number).operands) require_no_wrap(operand);
  }

  void replace(const statement& each, replacement by) {
    replacements_[each.result] = by;
    slopes_.assume(each.result, by.inside == no_value ? 0 : slopes_[by.inside]);
  }

  // Tries to replace a statement that has no slope of its own. An operand *moves* if its slope is not zero.
  void specialise(const statement& each) {
    for (const value operand : each.operands) {
      if (!slopes_[operand]) return;
    }
    if (each.operands.size() < 2) return;
    const value left = each.operands[each.operands.size() - 2];
    const value right = each.operands.back();
    const bool left_moves = slopes_[left] != 0;
    const bool only_one_moves = left_moves != (slopes_[right] != 0);
    const value moving = left_moves ? left : right;

    if (each.op == operation::equal || each.op == operation::not_equal) {
      const value below = holds_throughout(operation::less, left, right);
      require(build_.either(below, holds_throughout(operation::greater, left, right)));
      replace(each, {.outside = build_.constant({scalar::boolean}, each.op == operation::not_equal)});
    } else if (ir::family_of(each.op) == ir::family::comparison) {
      const value outcome = at_first_(each.result);
      require(build_.binary(operation::equal, outcome, at_last_(each.result)));
      replace(each, {.outside = outcome});
    } else if ((each.op == operation::minimum || each.op == operation::maximum) && only_one_moves) {
      require(holds_throughout(operation::equal, each.result, moving));
      replace(each, {.inside = moving});
    } else if (each.op == operation::select && only_one_moves) {
      const value condition = at_first_(each.operands[0]);
      require(left_moves ? condition : build_.invert(condition));
      replace(each, {.inside = moving});
    } else if (divides_integers(body_, each) && slopes_[left] == 1 && slopes_[right] == 0) {
      specialise_division(each, left, right);
    }
    // A selection compares nothing itself, and its condition has been dealt with already.
    if (each.op == operation::select || !replacements_.contains(each.result)) return;
    require_no_wrap(left);
    require_no_wrap(right);
  }

  // Between two multiples of the divisor, the quotient stands still and the remainder counts up.
  void specialise_division(const statement& each, value dividend, value divisor) {
    constexpr std::int64_t least_divisor = 64;  // With a smaller one, too many groups would hold a multiple.
    const linear_step known = linear_.step_of(divisor, exactness::exact);
    if (known.op == linear_operation::constant && known.number < least_divisor) return;
    const value first = at_first_(dividend);
    const value positive = build_.with(operation::maximum, at_first_(divisor), 1);
    const value quotient = build_.binary(operation::divide, first, positive);
    const value multiple = build_.binary(operation::multiply, quotient, positive);
    require(build_.with(operation::greater_equal, first, 0));
    require(build_.binary(operation::less, build_.binary(operation::subtract, at_last_(dividend), multiple),
                          at_first_(divisor)));
    // The result gets no slope. If it had one, later conditions would compute it, and might divide by zero.
    replacements_[each.result] = each.op == operation::divide
                                     ? replacement{.outside = quotient}
                                     : replacement{dividend, build_.unary(operation::negate, multiple)};
  }

  const ir::kernel& body_;
  builder& build_;
  int lanes_;
  int span_;
  linear_analysis linear_;
  slopes slopes_;
  item_copier at_first_;
  item_copier at_last_;
  value condition_;
  std::unordered_map<value, replacement> replacements_;
  std::unordered_set<value> kept_from_wrapping_;
};

}  // namespace amp::detail::passes
