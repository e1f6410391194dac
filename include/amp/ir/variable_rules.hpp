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
// ways meet, their sets must be equal. A way that leaves a construct without passing the read of a result in it
// abandons that result. Vector code has such ways, for when no lane is left.
class variable_verifier {
 public:
  explicit variable_verifier(const kernel& checked)
      : kernel_(checked), reads_(checked.variables.size()), has_been_read_(checked.variables.size()) {
    std::vector<std::uint64_t> enclosing{kernel_label};
    find_reads(checked.body, enclosing);
  }

  void run() { walk(kernel_.body, variable_set{}); }

 private:
  using variable_set = std::set<std::uint64_t>;
  using state = std::optional<variable_set>;  // Empty where control cannot be.

  void require(bool condition, const statement& at, const char* fault) const {
    if (!condition) throw ill_formed(kernel_, at, fault);
  }

  void find_reads(const region& statements, std::vector<std::uint64_t>& enclosing) {
    for (const statement& each : statements) {
      if (each.op == operation::read) reads_[each.immediate] = enclosing;
      if (!is_construct(each)) continue;
      enclosing.push_back(each.immediate);
      find_reads(each.body, enclosing);
      find_reads(each.otherwise, enclosing);
      enclosing.pop_back();
    }
  }

  void arrive(state& meeting, const state& way, const statement& at) const {
    if (!way) return;
    require(!meeting || meeting == way, at, "joins a way on which a variable is assigned with one on which it is not");
    meeting = way;
  }

  // Control goes on after the construct with this label.
  void leave(std::uint64_t construct, state way, const statement& at) {
    if (!way) return;
    std::erase_if(*way, [&](std::uint64_t variable) {
      const std::vector<std::uint64_t>& enclosing = reads_[variable];
      return kernel_.variables[variable].kind == variable_kind::result &&
             std::find(enclosing.begin(), enclosing.end(), construct) != enclosing.end();
    });
    arrive(after_[construct], way, at);
  }

  // A variable that nothing reads is dead code, and can do no harm.
  void access(const statement& each, variable_set& unread) {
    const variable_kind kind = kernel_.variables[each.immediate].kind;
    if (kind == variable_kind::scratch || reads_[each.immediate].empty()) return;
    if (each.op == operation::assign) {
      require(kind == variable_kind::carried || !has_been_read_[each.immediate], each,
              "assigns a result after its read");
      require(unread.insert(each.immediate).second, each, "overwrites a value that has not been read");
      require(kind == variable_kind::result || ++assignments_[each.immediate] <= 2, each,
              "is the third assignment of a carried variable");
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
      require(each.op != operation::barrier || unread->empty(), each, "stands between an assignment and its read");
      if (is_construct(each)) unread = enter(each, unread);
      if (each.op != operation::exit) continue;
      if (each.immediate != kernel_label) leave(each.immediate, std::move(unread), each);
      return std::nullopt;
    }
    return unread;
  }

  state enter(const statement& construct, state at_start) {
    if (construct.op == operation::loop) {
      arrive(at_start, walk(construct.body, at_start), construct);
    } else {
      leave(construct.immediate, walk(construct.body, at_start), construct);
    }
    if (construct.op == operation::branch) leave(construct.immediate, walk(construct.otherwise, at_start), construct);
    return after_[construct.immediate];
  }

  const kernel& kernel_;
  std::vector<std::vector<std::uint64_t>> reads_;  // By variable: the labels round its read; none if it has no read.
  std::vector<bool> has_been_read_;                // By variable: by a statement that the walk has passed.
  std::map<std::uint64_t, int> assignments_;       // By carried variable: how many the walk has passed.
  std::map<std::uint64_t, state> after_;           // By label.
};

// Requires a kernel that `verify` accepts. Throws a runtime_exception that quotes the first statement at fault.
inline void verify_variables(const kernel& checked) { variable_verifier(checked).run(); }

}  // namespace amp::detail::ir
