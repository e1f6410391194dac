// Sees an integer as a constant plus multiples of other values, so that two of them can be compared before they are
// known.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"

namespace amp::detail::passes {

// The numbers are signed, in two's complement. They are small enough that the difference of two forms is exact.
struct linear_form {
  std::map<value, std::uint64_t> terms;
  std::uint64_t constant = 0;

  [[nodiscard]] std::optional<std::int64_t> minus(const linear_form& other) const {
    if (terms != other.terms) return std::nullopt;
    return static_cast<std::int64_t>(constant - other.constant);
  }
};

class linear_forms {
 public:
  explicit linear_forms(const ir::kernel& kernel) : kernel_(kernel), definitions_(definitions_in(kernel)) {}

  [[nodiscard]] const statement& definition(value of) const { return *definitions_[of]; }
  [[nodiscard]] bool is_exact(value number) const { return ir::never_wraps(kernel_.values[number].element); }

  [[nodiscard]] linear_form operator[](value number) const {
    linear_form form;
    int budget = 64;  // Expressions share operands, so a walk without a bound could take exponential time.
    add(number, 1, form, budget);
    std::erase_if(form.terms, [](const auto& term) { return term.second == 0; });
    return form;
  }

 private:
  // Whether a value is a constant that `factor` can be multiplied by. A larger one stays a term, since the sum of a
  // form's constants could otherwise wrap round, and make INT64_MIN seem to follow INT64_MAX.
  [[nodiscard]] bool is_small_constant(value number, std::uint64_t factor) const {
    const auto as_signed = [](std::uint64_t bits) { return static_cast<double>(static_cast<std::int64_t>(bits)); };
    const statement& each = definition(number);
    return each.op == operation::constant && std::abs(as_signed(each.immediate) * as_signed(factor)) < 0x1p55;
  }

  void add(value number, std::uint64_t factor, linear_form& form, int& budget) const {
    const statement& each = definition(number);
    const bool opens = is_exact(number) && --budget > 0;
    const auto is_constant = [&](value operand) { return is_small_constant(operand, factor); };
    if (opens && is_constant(number)) {
      form.constant += factor * each.immediate;
    } else if (opens && (each.op == operation::add || each.op == operation::subtract)) {
      add(each.operands[0], factor, form, budget);
      add(each.operands[1], each.op == operation::add ? factor : 0 - factor, form, budget);
    } else if (opens && each.op == operation::multiply &&
               (is_constant(each.operands[0]) || is_constant(each.operands[1]))) {
      const bool is_first = is_constant(each.operands[0]);
      add(each.operands[is_first ? 1 : 0], factor * definition(each.operands[is_first ? 0 : 1]).immediate, form,
          budget);
    } else if (opens && each.op == operation::convert && kernel_.values[each.operands[0]].element == scalar::int32) {
      add(each.operands[0], factor, form, budget);
    } else {
      form.terms[number] += factor;
    }
  }

  const ir::kernel& kernel_;
  std::vector<const statement*> definitions_;
};

}  // namespace amp::detail::passes
