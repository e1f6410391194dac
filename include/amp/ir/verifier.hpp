// Checks that a kernel is well formed, so that a fault in the tracer or in a pass is an error and not a wrong result.
// ir/variable_rules.hpp checks how its variables are used.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/walk.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::ir {

inline runtime_exception ill_formed(const kernel& owner, const statement& at, const char* fault) {
  return runtime_exception("internal error in kernel " + owner.name + ": `" + to_string(owner, at) + "` " + fault +
                           ". This is a fault in ampcl; please report it.");
}

class verifier {
 public:
  explicit verifier(const kernel& checked)
      : kernel_(checked), defined_(checked.values.size()), visible_(checked.values.size()), labelled_(checked.labels) {}

  void check(const region& statements) {
    for (const statement& each : statements) {
      current_ = &each;
      for (const value operand : each.operands) {
        require(operand < visible_.size() && visible_[operand], "uses a value that is not visible");
      }
      const bool yields = family_of(each.op) <= family::state || is_atomic(each);
      require(yields ? each.result < defined_.size() : each.result == no_value, "has a wrong result");
      require(has_right_types(each), "has wrong operands or a wrong immediate");
      if (yields) {
        require(!defined_[each.result], "defines a value again");
        defined_[each.result] = visible_[each.result] = true;
      }
      if (is_construct(each)) check_construct(each);
    }
    for (const statement& each : statements) {
      if (each.result != no_value) visible_[each.result] = false;
    }
  }

 private:
  void require(bool condition, const char* fault) const {
    if (!condition) throw ill_formed(kernel_, *current_, fault);
  }

  void check_construct(const statement& construct) {
    const std::size_t name = construct.immediate;
    require(name != kernel_label && name < labelled_.size() && !labelled_[name], "needs a label of its own");
    labelled_[name] = true;
    enclosing_.push_back(name);
    check(construct.body);
    check(construct.otherwise);
    enclosing_.pop_back();
  }

  [[nodiscard]] type operand_type(const statement& each, std::size_t which) const {
    return kernel_.values[each.operands[which]];
  }

  [[nodiscard]] bool operands_are(const statement& each, const std::vector<type>& expected) const {
    return std::equal(each.operands.begin(), each.operands.end(), expected.begin(), expected.end(),
                      [&](value operand, type of) { return kernel_.values[operand] == of; });
  }

  [[nodiscard]] bool is_valid_access(const statement& each) const {
    const std::size_t data = each.op == operation::load ? 0 : each.op == operation::atomic_compare_exchange ? 2 : 1;
    if (each.immediate >= kernel_.memories.size() || each.operands.size() <= data) return false;
    const type index = operand_type(each, 0);
    const type moved = accessed_type(kernel_, each);
    if (index.lanes > 1 && each.operands.size() == 2) {
      return each.op == operation::load && can_gather(kernel_.memories[each.immediate], moved) &&
             operands_are(each, {{scalar::int32, moved.lanes}, {scalar::boolean, moved.lanes}});
    }
    if (index.lanes > 1) {
      return each.op == operation::load && can_look_up(kernel_.memories[each.immediate], moved) &&
             operands_are(each, {{scalar::int32, moved.lanes}});
    }
    std::vector<type> expected(data + 1, moved);
    expected[0] = {index.element == scalar::int32 ? scalar::int32 : scalar::int64};
    if (moved.lanes > 1 && each.operands.size() > expected.size()) expected.push_back({scalar::boolean, moved.lanes});
    return operands_are(each, expected) && (each.result == no_value || kernel_.values[each.result] == moved);
  }

  [[nodiscard]] bool is_valid_report(const statement& each) const {
    std::vector<type> expected{{scalar::int32}, {scalar::int64}, {scalar::int64}};
    expected.resize(expected.size() + static_cast<std::size_t>(kernel_.rank), {scalar::int32});
    if (each.immediate >= kernel_.memories.size() || each.operands.empty()) return false;
    expected.insert(expected.begin(), operand_type(each, 0));
    return operands_are(each, expected);
  }

  [[nodiscard]] bool is_valid_special(const statement& each, type result) const {
    if (each.operands.empty()) return false;
    const type first = operand_type(each, 0);
    switch (each.op) {
      case operation::select:
        return operands_are(each, {{scalar::boolean, first.lanes == 1 ? first.lanes : result.lanes}, result, result});
      case operation::half_conversion:
        return operands_are(each, {{scalar::uint32}}) || operands_are(each, {{scalar::uint32}, result});
      case operation::broadcast:
        return operands_are(each, {{result.element}});
      case operation::pack:
        return result.lanes % first.lanes == 0 &&
               operands_are(each, std::vector<type>(result.lanes / first.lanes, {result.element, first.lanes}));
      case operation::shuffle:
        return first.element == result.element && first.lanes > 1;
      case operation::mask_bits:
        return first.element == scalar::boolean && first.lanes > 1 && result == type{scalar::uint32};
      case operation::reinterpret:
        return first.lanes == result.lanes && size_of(first.element) == size_of(result.element);
      default:
        return first.lanes == result.lanes;
    }
  }

  [[nodiscard]] bool has_right_types(const statement& each) const {
    if (each.op == operation::report_fault) return is_valid_report(each);
    if (accesses_memory(each)) return is_valid_access(each);
    const type result = each.result == no_value ? type{} : kernel_.values[each.result];
    const std::size_t count = each.operands.size();
    switch (family_of(each.op)) {
      case family::leaf:
        return count == 0 &&
               (each.op != operation::parameter ||
                (each.immediate < kernel_.parameters.size() && kernel_.parameters[each.immediate] == result.element));
      case family::prefix:
        return operands_are(each, {result});
      case family::infix:
        return operands_are(each, {result, result});
      case family::comparison:
        return count == 2 && operand_type(each, 0) == operand_type(each, 1) &&
               result == type{scalar::boolean, operand_type(each, 0).lanes};
      case family::call:
      case family::math:
        return count > 0 && operands_are(each, std::vector<type>(count, result));
      case family::special:
        return is_valid_special(each, result);
      case family::construct:
        return each.op == operation::branch ? operands_are(each, {{scalar::boolean}}) : each.otherwise.empty();
      case family::jump:
        return std::find(enclosing_.begin(), enclosing_.end(), each.immediate) != enclosing_.end();
      default:
        break;
    }
    if (each.op == operation::print) return each.immediate < kernel_.formats.size();
    if (each.op != operation::read && each.op != operation::assign) return count == 0;
    if (each.immediate >= kernel_.variables.size()) return false;
    const type held = kernel_.variables[each.immediate].of;
    return each.op == operation::read ? result == held : operands_are(each, {held});
  }

  const kernel& kernel_;
  const statement* current_ = nullptr;
  std::vector<bool> defined_;
  std::vector<bool> visible_;
  std::vector<bool> labelled_;
  std::vector<std::size_t> enclosing_{kernel_label};
};

// Throws a runtime_exception that quotes the first ill-formed statement.
inline void verify(const kernel& checked) { verifier(checked).check(checked.body); }

}  // namespace amp::detail::ir
