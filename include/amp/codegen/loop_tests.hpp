// Makes the tests that open a loop into the condition of its `while`. A GPU's compiler makes up to 1.8 times the
// instructions of `while (true)` and a `break`.
//
//   loop { if (n >= most) exit; s = x * x; if (!(s < 4)) exit; ... }   ->   while (n < most && x * x < 4) { s = x * x;
//   ... }
//
// Nothing has been assigned before those tests, so a variable can stand for each read of it. The body may use the
// tests' values too, after a variable has changed, so the emitter writes those values again there.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "amp/codegen/expressions.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/support/function_ref.hpp"

namespace amp::detail::codegen {

using statement_span = std::span<const ir::statement>;

// A loop's body, less the tests that have moved into its condition.
struct loop_parts {
  std::string condition = "true";
  statement_span first_values{}, second_values{}, rest;
};

// The negation of a condition. If `candidate` is the statement that computes it, `!` can often be avoided.
inline expression inverted(const ir::kernel& kernel, expression_writer& values, ir::value condition,
                           const ir::statement* candidate = nullptr) {
  if (candidate != nullptr && candidate->result == condition) {
    if (candidate->op == ir::operation::logical_not) return values[candidate->operands[0]];
    if (ir::family_of(candidate->op) == ir::family::comparison &&
        !ir::is_floating(kernel.values[candidate->operands[0]].element)) {
      ir::statement test = *candidate;
      test.op = ir::opposite(test.op);
      return values.write(test);
    }
  }
  return {'!' + at_least(binding::primary, values[condition]), binding::prefix};
}

struct loop_splitter {
  using predicate = function_ref<bool(const ir::statement&)>;

  const ir::kernel& kernel;
  expression_writer& values;
  predicate only_leaves_loop;
  predicate needs_no_name;  // Whether the emitter would write a value where it is used, if it is short.
  function_ref<std::string(const ir::statement&)> variable_read_by;

  [[nodiscard]] loop_parts split(statement_span body, bool takes_second_test) const {
    loop_parts parts{.rest = body};
    const std::optional<expression> first = take_test(parts.rest, parts.first_values, needs_no_name);
    if (!first) return parts;
    const auto second = takes_second_test ? take_test(parts.rest, parts.second_values, is_cheap) : std::nullopt;
    parts.condition =
        second ? at_least(binding::comparison, *first) + " && " + at_least(binding::comparison, *second) : first->text;
    return parts;
  }

 private:
  // Whether computing a value twice is harmless.
  static bool is_cheap(const ir::statement& each) {
    return ir::is_pure(each.op) && each.op != ir::operation::divide && each.op != ir::operation::modulo &&
           ir::family_of(each.op) != ir::family::math;
  }

  // If `rest` begins with values that `allows` and then a test, moves past them and gives the condition for going on.
  std::optional<expression> take_test(statement_span& rest, statement_span& taken, predicate allows) const {
    const auto test =
        std::find_if(rest.begin(), rest.end(), [](const ir::statement& each) { return each.result == ir::no_value; });
    if (test == rest.end() || !only_leaves_loop(*test)) return std::nullopt;
    const statement_span leading(rest.begin(), test);
    for (const ir::statement& each : leading) {
      const bool is_read = each.op == ir::operation::read;
      if (!is_read && !allows(each)) return std::nullopt;
      values[each.result] = is_read ? expression{variable_read_by(each)} : values.write(each);
      if (values[each.result].text.size() > longest_inlined) return std::nullopt;
    }
    taken = leading;
    rest = {test + 1, rest.end()};
    return inverted(kernel, values, test->operands[0], leading.empty() ? nullptr : &leading.back());
  }
};

}  // namespace amp::detail::codegen
