// The table of available expressions behind value numbering. Asked for an expression, it folds it to a simpler one,
// or finds an equal one that is already computed, or else appends a statement for it.
//
//   2 + 3   ->   5             x * 1      ->   x             int(long(x))     ->   x, for an int x
//   x & 0   ->   0             !(i < n)   ->   i >= n        c ? b : false    ->   c && b
//
// A fold must hold for every value of its operands:
// - Floating-point arithmetic and comparisons are never folded. x + 0 is not x if x is -0, and !(x < y) is not x >= y
//   if either is a NaN.
// - A conversion and its reverse cancel only if the type in between is an integer at least as wide as the original,
//   which is no floating-point type.
// - A selection becomes `&&` or `||` only if its result has the type of its condition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/simplify/constants.hpp"

namespace amp::detail::passes {

// What a statement computes. Two statements with equal expressions have equal results.
struct expression {
  operation op = operation::read;
  ir::type of{};
  std::vector<value> operands{};
  std::uint64_t immediate = 0;
  std::size_t version = 0;  // For a load or read: when its memory or variable may last have changed.

  friend bool operator==(const expression&, const expression&) = default;
};

struct expression_hash {
  std::size_t operator()(const expression& of) const {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    std::uint64_t hash = (of.immediate * odd + of.version) * odd + static_cast<std::uint64_t>(of.op);
    for (const value operand : of.operands) hash = hash * odd + operand;
    return static_cast<std::size_t>(hash);
  }
};

class expression_table {
 public:
  explicit expression_table(builder& build) : build_(build) {}

  // The value of a pure expression. A statement is appended only if the expression is new. Leaves, such as constants
  // and indices, are set aside for `take_leaves`, so that they can go at the top of the kernel and be used anywhere.
  value make(expression made) {
    if (const value folded = fold(made); folded != no_value) return folded;
    if (const value known = find(made); known != no_value) return known;
    const value result = build_.kernel().add_value(made.of);
    statement added{.op = made.op, .result = result, .operands = made.operands, .immediate = made.immediate};
    definitions_.resize(build_.kernel().values.size());
    definitions_[result] = made;
    if (ir::family_of(made.op) == ir::family::leaf) {
      leaves_.push_back(std::move(added));
      known_.emplace(std::move(made), result);
    } else {
      build_.append(std::move(added));
      remember(std::move(made), result);
    }
    return result;
  }

  value constant(ir::type of, std::uint64_t bits) { return make({operation::constant, of, {}, bits}); }
  value invert(value condition) { return make({operation::logical_not, build_.type_of(condition), {condition}}); }

  // Gives nothing unless the value is a constant.
  [[nodiscard]] std::optional<std::uint64_t> bits_of(value of) const {
    const bool is_constant = of < definitions_.size() && definitions_[of].op == operation::constant;
    return is_constant ? std::optional(definitions_[of].immediate) : std::nullopt;
  }

  // A value that `make` did not compute, such as a load's, gets a blank expression, which matches no fold.
  [[nodiscard]] expression definition(value of) const {
    return of < definitions_.size() ? definitions_[of] : expression{};
  }

  [[nodiscard]] value find(const expression& sought) const {
    const auto found = known_.find(sought);
    return found == known_.end() ? no_value : found->second;
  }

  // Makes `find` give `result` until the current scope closes.
  void remember(expression computed, value result) {
    const auto [where, is_new] = known_.emplace(std::move(computed), result);
    if (is_new) scoped_.push_back(&where->first);
  }

  // Closing a scope forgets all that was remembered since it was opened.
  [[nodiscard]] std::size_t open_scope() const { return scoped_.size(); }

  void close_scope(std::size_t scope) {
    for (; scoped_.size() > scope; scoped_.pop_back()) known_.erase(known_.find(*scoped_.back()));
  }

  region take_leaves() { return std::move(leaves_); }

 private:
  // This and the functions below give a simpler value that equals the expression, or no_value if they know of none.
  value fold(const expression& made) {
    if (made.operands.empty()) return no_value;
    const value first = made.operands[0];
    const std::optional<std::uint64_t> bits = bits_of(first);
    const ir::type from = build_.type_of(first);
    switch (made.op) {
      case operation::select:
        return fold_select(made.of, first, made.operands[1], made.operands[2]);
      case operation::convert:
        return fold_conversion(made.of, first);
      case operation::reinterpret:
        return from == made.of ? first : no_value;
      case operation::half_conversion:
        return no_value;
      case operation::broadcast:
      case operation::shuffle:
        return bits ? constant(made.of, *bits) : no_value;
      case operation::mask_bits:
        return bits ? constant(made.of, *bits * ((1U << from.lanes) - 1)) : no_value;
      default:
        break;
    }
    if (ir::is_floating(from.element)) return no_value;
    if (const std::optional<std::uint64_t> last = bits_of(made.operands.back()); bits && last) {
      const std::optional<std::uint64_t> result = evaluate(made.op, from.element, *bits, *last);
      if (result) return constant(made.of, wrap(made.of.element, *result));
    }
    if (made.op == operation::logical_not) return fold_inversion(first);
    return made.operands.size() == 2 ? fold_identity(made.op, first, made.operands[1]) : no_value;
  }

  value fold_inversion(value condition) {
    const expression inner = definition(condition);
    if (inner.op == operation::logical_not) return inner.operands[0];
    // Vector code usually needs both a mask and its inverse, one for each arm of a branch. Inverting the mask is then
    // cheaper than a second comparison.
    if (ir::family_of(inner.op) != ir::family::comparison || inner.of.lanes > 1) return no_value;
    if (ir::is_floating(build_.type_of(inner.operands[0]).element)) return no_value;
    return make({ir::opposite(inner.op), inner.of, inner.operands});
  }

  value fold_conversion(ir::type to, value operand) {
    const scalar from = build_.type_of(operand).element;
    if (from == to.element) return operand;
    if (const std::optional<std::uint64_t> bits = bits_of(operand)) {
      if (const auto converted = convert_constant(to.element, from, *bits)) return constant(to, *converted);
    }
    const expression inner = definition(operand);
    if (inner.op != operation::convert || !ir::is_integer(from)) return no_value;
    const ir::type original = build_.type_of(inner.operands[0]);
    const bool round_trip = original == to && !ir::is_floating(to.element) && size_of(from) >= size_of(to.element);
    return round_trip ? inner.operands[0] : no_value;
  }

  value fold_select(ir::type of, value condition, value if_true, value if_false) {
    if (const std::optional<std::uint64_t> bits = bits_of(condition)) return *bits != 0 ? if_true : if_false;
    if (if_true == if_false) return if_true;
    if (const expression inner = definition(condition); inner.op == operation::logical_not) {
      return make({operation::select, of, {inner.operands[0], if_false, if_true}});
    }
    if (build_.type_of(condition) != of) return no_value;
    if (bits_of(if_false) == 0U) return make({operation::bit_and, of, {condition, if_true}});
    if (bits_of(if_true) == 1U) return make({operation::bit_or, of, {condition, if_false}});
    if (bits_of(if_true) == 0U) return make({operation::bit_and, of, {invert(condition), if_false}});
    if (bits_of(if_false) == 1U) return make({operation::bit_or, of, {invert(condition), if_true}});
    return no_value;
  }

  // Operations on integers or booleans in which one operand is the identity or decides the result alone.
  value fold_identity(operation op, value left, value right) {
    const ir::type of = build_.type_of(left);
    const std::uint64_t ones = wrap(of.element, ~std::uint64_t{0});
    const auto drop = [&](std::uint64_t neutral) {
      return bits_of(right) == neutral ? left : bits_of(left) == neutral ? right : no_value;
    };
    const auto drop_or_absorb = [&](std::uint64_t neutral, std::uint64_t absorbing) {
      return bits_of(right) == absorbing ? right : bits_of(left) == absorbing ? left : drop(neutral);
    };
    switch (op) {
      case operation::add:
      case operation::bit_xor:
        return drop(0);
      case operation::multiply:
        return drop_or_absorb(1, 0);
      case operation::bit_and:
        return left == right ? left : drop_or_absorb(ones, 0);
      case operation::bit_or:
        return left == right ? left : drop_or_absorb(0, ones);
      case operation::subtract:
      case operation::shift_left:
      case operation::shift_right:
        return bits_of(right) == 0U ? left : no_value;
      case operation::divide:
        return bits_of(right) == 1U ? left : no_value;
      case operation::not_equal:  // int(b) != 0 is b.
        return bits_of(right) == 0U && definition(left).op == operation::convert
                   ? fold_conversion({scalar::boolean, of.lanes}, left)
                   : no_value;
      default:
        return no_value;
    }
  }

  builder& build_;
  std::vector<expression> definitions_;  // By value.
  std::unordered_map<expression, value, expression_hash> known_;
  std::vector<const expression*> scoped_;  // The entries that a scope will forget, oldest first.
  region leaves_;
};

}  // namespace amp::detail::passes
