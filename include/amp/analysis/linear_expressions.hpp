// Sees an integer as a constant plus multiples of other values, so that two indices can be compared, or one taken
// apart, before either is known.
//
//   %twice: i32 = multiply %i %two
//   %odd: i32 = add %twice %one
//   %wide: i64 = convert %odd          is 2 * %i + 1
//
// This file alone decides which statements are linear, and whether they are exact or may wrap. Whatever reasons about
// indices (slopes, patterns, counted loops, vector addresses, wide indices, pairs and interleaving) asks it. A client
// may stop short and treat any value as a term, but must never look through a statement on its own authority.
//
// It assumes what C++ does: int32 and int64 arithmetic does not overflow in a work-item that computes it. That says
// nothing of a work-item that skips the statement. A client that evaluates code for such a one must also heed
// `may_hide_overflow`.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"

namespace amp::detail::passes {

// How far a statement's result agrees with arithmetic on whole numbers. Each promises more than the one before.
enum class exactness : std::uint8_t {
  may_wrap,     // Good only for a guess.
  modulo_2_64,  // Good for an index, which is computed in 64 bits, but not for an order or a distance.
  exact
};

enum class linear_operation : std::uint8_t {
  term,        // Anything that is not taken apart.
  constant,    // `number`
  sum,         // left + right
  difference,  // left - right
  negation,    // -left
  product,     // left * right, which is linear in either while the other stays the same.
  conversion,  // left, in another integer type
  selection    // condition ? left : right
};

// How one value is made from its operands.
struct linear_step {
  linear_operation op = linear_operation::term;
  exactness holds = exactness::exact;
  value left = no_value;
  value right = no_value;
  value condition = no_value;
  std::int64_t number = 0;
};

// constant + the sum of each term times its factor, exactly. The numbers are small enough to add or subtract.
struct linear_expression {
  using factors = std::map<value, std::int64_t>;  // By term. None is zero.

  factors terms;
  std::int64_t constant = 0;

  // Gives nothing unless the difference is a constant.
  [[nodiscard]] std::optional<std::int64_t> minus(const linear_expression& other) const {
    if (terms != other.terms) return std::nullopt;
    return constant - other.constant;
  }
};

// The analysis. It refers to the kernel's statements, which must not move while it is used.
class linear_analysis {
 public:
  explicit linear_analysis(const ir::kernel& kernel) : kernel_(kernel), definitions_(definitions_in(kernel)) {}

  [[nodiscard]] const statement& definition(value of) const { return *definitions_[of]; }

  // The last step in making a value. It is a term if that step is not linear, or less exact than `needed`.
  [[nodiscard]] linear_step step_of(value number, exactness needed) const {
    const linear_step step = classify(definition(number));
    return step.holds >= needed ? step : linear_step{};
  }

  [[nodiscard]] linear_expression expression_of(value number) const;

  // left - right, if that is a constant.
  [[nodiscard]] std::optional<std::int64_t> distance(value left, value right) const {
    return expression_of(left).minus(expression_of(right));
  }

  // In a work-item that would have skipped them, exact steps may overflow. An int32 is then still right modulo 2^32,
  // whatever happened on the way, so a look at its own value shows whether it is about to wrap. An int64 may have been
  // made from an int32 that had wrapped already, and be out by 2^32 while it is far from its own limits. It can be
  // trusted only as far as each of its operands can.
  [[nodiscard]] bool may_hide_overflow(value number) const { return type_of(number) == scalar::int64; }

 private:
  [[nodiscard]] scalar type_of(value number) const { return kernel_.values[number].element; }

  static exactness of_arithmetic(scalar type) {
    if (type == scalar::int32 || type == scalar::int64) return exactness::exact;
    return type == scalar::uint64 ? exactness::modulo_2_64 : exactness::may_wrap;
  }

  static exactness of_conversion(scalar from, scalar to) {
    const bool keeps_sign = ir::is_signed_integer(to) || !ir::is_signed_integer(from);
    if (from == to || (keeps_sign && ir::size_of(to) > ir::size_of(from))) return exactness::exact;
    return ir::size_of(to) == 8 ? exactness::modulo_2_64 : exactness::may_wrap;
  }

  [[nodiscard]] linear_step classify(const statement& each) const {
    const scalar type = type_of(each.result);
    if (!ir::is_integer(type)) return {};
    const std::vector<value>& operands = each.operands;
    switch (each.op) {
      case operation::constant: {
        const auto number = static_cast<std::int64_t>(each.immediate);
        const bool fits = number >= 0 || ir::is_signed_integer(type);
        return {.op = linear_operation::constant,
                .holds = fits ? exactness::exact : exactness::modulo_2_64,
                .number = number};
      }
      case operation::add:
        return {linear_operation::sum, of_arithmetic(type), operands[0], operands[1]};
      case operation::subtract:
        return {linear_operation::difference, of_arithmetic(type), operands[0], operands[1]};
      case operation::negate:
        return {linear_operation::negation, of_arithmetic(type), operands[0]};
      case operation::multiply:
        return {linear_operation::product, of_arithmetic(type), operands[0], operands[1]};
      case operation::convert: {
        const scalar from = type_of(operands[0]);
        if (!ir::is_integer(from)) return {};
        const exactness holds = each.immediate == ir::value_fits ? exactness::exact : of_conversion(from, type);
        return {linear_operation::conversion, holds, operands[0]};
      }
      case operation::select:
        return {linear_operation::selection, exactness::exact, operands[1], operands[2], operands[0]};
      default:
        return {};
    }
  }

  const ir::kernel& kernel_;
  std::vector<const statement*> definitions_;
};

// One descent from a value towards its terms. Statements share operands, so a descent with no bound could take
// exponential time: after `most_steps`, everything but a constant is a term.
class linear_walk {
 public:
  static constexpr int most_steps = 64;

  linear_walk(const linear_analysis& linear, exactness needed) : linear_(linear), needed_(needed) {}

  linear_step open(value number) {
    const linear_step step = linear_.step_of(number, needed_);
    const bool is_leaf = step.op == linear_operation::term || step.op == linear_operation::constant;
    return is_leaf || ++steps_ <= most_steps ? step : linear_step{};
  }

 private:
  const linear_analysis& linear_;
  exactness needed_;
  int steps_ = 0;
};

// Multiplies out the exact steps of a value, and gathers equal terms.
class linear_expander {
 public:
  explicit linear_expander(const linear_analysis& linear) : linear_(linear), walk_(linear, exactness::exact) {}

  linear_expression expand(value number) && {
    add(number, 1);
    std::erase_if(total_.terms, [](const auto& term) { return term.second == 0; });
    return std::move(total_);
  }

 private:
  // `factor` times a value, if that is a constant and the product is small. A larger constant stays a term: sums of
  // constants could otherwise wrap, and make INT64_MIN seem to follow INT64_MAX. A walk adds up at most
  // `most_steps` + 1 of these products, so its total stays below 2^62.
  [[nodiscard]] std::optional<std::int64_t> small_multiple(value number, std::int64_t factor) const {
    const linear_step step = linear_.step_of(number, exactness::exact);
    if (step.op != linear_operation::constant) return std::nullopt;
    if (std::abs(static_cast<double>(step.number) * static_cast<double>(factor)) >= 0x1p55) return std::nullopt;
    return step.number * factor;
  }

  void add(value number, std::int64_t factor) {
    const linear_step step = walk_.open(number);
    switch (step.op) {
      case linear_operation::constant:
        if (const auto multiple = small_multiple(number, factor)) {
          total_.constant += *multiple;
          return;
        }
        break;
      case linear_operation::sum:
      case linear_operation::difference:
        add(step.left, factor);
        return add(step.right, step.op == linear_operation::sum ? factor : -factor);
      case linear_operation::negation:
        return add(step.left, -factor);
      case linear_operation::product:
        if (const auto multiple = small_multiple(step.left, factor)) return add(step.right, *multiple);
        if (const auto multiple = small_multiple(step.right, factor)) return add(step.left, *multiple);
        break;
      case linear_operation::conversion:
        return add(step.left, factor);
      case linear_operation::selection:
      case linear_operation::term:
        break;
    }
    total_.terms[number] += factor;
  }

  const linear_analysis& linear_;
  linear_walk walk_;
  linear_expression total_;
};

inline linear_expression linear_analysis::expression_of(value number) const {
  return linear_expander(*this).expand(number);
}

}  // namespace amp::detail::passes
