#include "pass_watcher.hpp"

#include <stdexcept>
#include <vector>

#include "amp/ir/parser.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/variable_rules.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/support/settings.hpp"

namespace differential {
namespace {

namespace ir = amp::detail::ir;

// A hash of a well-formed kernel that renumbering its values, variables and labels does not change.
class fingerprint {
 public:
  explicit fingerprint(const ir::kernel& kernel)
      : kernel_(kernel), values_(kernel.values.size()), variables_(kernel.variables.size()), labels_(kernel.labels) {
    for (const ir::memory& each : kernel.memories)
      add(each.space, each.bytes, each.view_start.value_or(~0U), each.starts_at_view);
    for (const ir::scalar each : kernel.parameters) add(each);
    add_region(kernel.body);
  }

  std::uint64_t hash = 0;

 private:
  template <class... Numbers>
  void add(Numbers... numbers) {
    ((hash = (hash ^ hash >> 29U ^ static_cast<std::uint64_t>(numbers)) * 0x9e3779b97f4a7c15 + 1), ...);
  }

  // Names are numbered in order of appearance.
  void add_name(std::uint32_t& number) {
    if (number == 0) number = ++names_;
    add(number);
  }

  void add_region(const ir::region& statements) {
    add(statements.size());
    for (const ir::statement& each : statements) {
      add(each.op, each.operands.size());
      for (const ir::value operand : each.operands) add_name(values_[operand]);
      if (each.result != ir::no_value) {
        add_name(values_[each.result]);
        add(kernel_.values[each.result].element, kernel_.values[each.result].lanes);
      }
      if (each.op == ir::operation::read || each.op == ir::operation::assign) {
        add_name(variables_[each.immediate]);
        add(kernel_.variables[each.immediate].kind);
      } else if (ir::is_construct(each) || each.op == ir::operation::exit) {
        add_name(labels_[each.immediate]);
        add_region(each.body);
        add_region(each.otherwise);
      } else {
        add(each.immediate);
      }
    }
  }

  const ir::kernel& kernel_;
  std::vector<std::uint32_t> values_, variables_, labels_;
  std::uint32_t names_ = 0;
};

void verify_after(std::string_view stage, const ir::kernel& checked) try {
  ir::verify(checked);
  ir::verify_variables(checked);
} catch (const std::exception& error) {
  throw std::runtime_error("after " + std::string(stage) + ": " + error.what());
}

void read_back_after(std::string_view stage, const ir::kernel& printed) {
  const ir::kernel parsed = ir::parse(ir::to_string(printed));
  verify_after("parsing", parsed);
  if (fingerprint(parsed).hash != fingerprint(printed).hash || parsed.rank != printed.rank ||
      parsed.tile != printed.tile)
    throw std::runtime_error("printing and parsing changes the kernel after " + std::string(stage));
}

}  // namespace

void pass_watcher::started(const ir::kernel& input) {
  if (amp::detail::dumps_ir()) printer_.started(input);
  verify_after("learning", input);
  if (reads_back_) read_back_after("learning", input);
  fingerprint_ = fingerprint(input).hash;
  latest = input;
}

void pass_watcher::ran(std::string_view pass, const ir::kernel& result) {
  if (amp::detail::dumps_ir()) printer_.ran(pass, result);
  verify_after(pass, result);
  const std::uint64_t now = fingerprint(result).hash;
  bool& has_fired = fired_[std::string(pass)];
  if (now == fingerprint_) return;
  if (reads_back_) read_back_after(pass, result);
  has_fired = true;
  fingerprint_ = now;
  latest = result;
}

void pass_watcher::applied(std::string_view step, const ir::kernel* part) {
  if (amp::detail::dumps_ir()) printer_.applied(step, part);
  fired_[std::string(step)] = true;
  if (part != nullptr) verify_after(step, *part);
}

}  // namespace differential
