// Checks the rules for results and carried variables that ir/kernel.hpp states.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::ir {

// Follows control through the kernel with the set of variables that have been assigned and not yet read. Wherever two
// ways meet, their sets must be equal.
class variable_verifier {
 public:
  explicit variable_verifier(const kernel& checked)
      : kernel_(checked), is_read_(checked.variables.size()), has_been_read_(checked.variables.size()) {
    for_each_statement(checked.body, [&](const statement& each) {
      if (each.op == operation::read) is_read_[each.immediate] = true;
    });
  }

  void run() { walk(kernel_.body, variable_set{}); }

 private:
  using variable_set = std::set<std::uint64_t>;
  using state = std::optional<variable_set>;  // Empty where control cannot be.

  void require(bool condition, const statement& at, const char* fault) const {
    if (!condition) throw ill_formed(kernel_, at, fault);
  }

  void arrive(state& meeting, const state& way, const statement& at) const {
    if (!way) return;
    require(!meeting || meeting == way, at, "joins a way on which a variable is assigned with one on which it is not");
    meeting = way;
  }

  // A variable that nothing reads is dead code, and can do no harm.
  void access(const statement& each, variable_set& unread) {
    const variable_kind kind = kernel_.variables[each.immediate].kind;
    if (kind == variable_kind::scratch || !is_read_[each.immediate]) return;
    if (each.op == operation::assign) {
      require(kind == variable_kind::carried || !has_been_read_[each.immediate], each,
              "assigns a result after its read");
      require(unread.insert(each.immediate).second, each, "overwrites a value that has not been read");
    } else {
      require(!has_been_read_[each.immediate], each, "is the second read of its variable");
      require(unread.erase(each.immediate) == 1, each, "reads a variable that has not been assigned");
      has_been_read_[each.immediate] = true;
    }
  }

  state walk(const region& statements, state unread) {
    for (const statement& each : statements) {
      if (!unread) break;
      if (each.op == operation::read || each.op == operation::assign) access(each, *unread);
      if (is_construct(each)) unread = enter(each, unread);
      if (each.op != operation::exit) continue;
      if (each.immediate != kernel_label) arrive(after_[each.immediate], unread, each);
      return std::nullopt;
    }
    return unread;
  }

  state enter(const statement& construct, state at_start) {
    const state at_end = walk(construct.body, at_start);
    state& after = after_[construct.immediate];
    arrive(construct.op == operation::loop ? at_start : after, at_end, construct);
    if (construct.op == operation::branch) arrive(after, walk(construct.otherwise, at_start), construct);
    return after;
  }

  const kernel& kernel_;
  std::vector<bool> is_read_;             // By variable: anywhere in the kernel.
  std::vector<bool> has_been_read_;       // By variable: by a statement that the walk has passed.
  std::map<std::uint64_t, state> after_;  // By label.
};

// Requires a kernel that `verify` accepts. Throws a runtime_exception that quotes the first statement at fault.
inline void verify_variables(const kernel& checked) { variable_verifier(checked).run(); }

}  // namespace amp::detail::ir
