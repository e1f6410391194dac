// Expands the `check` statements of a checked launch into ordinary code, which reports the first check that fails and
// skips each access that is out of bounds.
//
//   check ok, i, n                     if (!ok) report_fault site, i, n, work-item
//   x = load (ok ? offset : -1)   ->   x = ok ? load offset : 0
//
// The report is one more buffer, of int32, which the launch fills with zeros. There is a check for every subscript, so
// the size of this expansion largely decides how long the driver takes to build the kernel.
//
// What must hold:
// - An access has a negative index exactly if it is out of bounds. The tracer sees to that by selecting -1.
// - Every load, store and atomic is guarded, by the selection's own condition if the index is such a selection, and
//   otherwise by a test of its sign.
// - Sites are numbered from one, since zero in the report means that nothing has failed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/settled_comparisons.hpp"

namespace amp::detail::passes {

// What the host needs to describe a failed check.
struct check_site {
  source_position where;
  std::uint16_t checked = 0;  // The dimension of a subscript, or one of the other kinds in support/fault.hpp.
};

// Indices into the report. The subscript and the extent take two words each, the low half first. The work-item's index
// takes one for each dimension.
namespace report_field {
inline constexpr std::size_t site = 0;  // One more than the index of the check that failed.
inline constexpr std::size_t subscript = 1;
inline constexpr std::size_t extent = 3;
inline constexpr std::size_t item = 5;
}  // namespace report_field

class check_expander {
 public:
  explicit check_expander(ir::kernel& kernel) : kernel_(kernel), report_(kernel.memories.size()) {}

  std::vector<check_site> run() {
    kernel_.memories.push_back({ir::address_space::global});
    rewrite(kernel_, kernel_.body, [&](builder& build, const statement& each) {
      if (each.op == operation::check) {
        report_if_failed(build, each);
      } else if (ir::accesses_memory(each)) {
        skip_if_out_of_bounds(build, each);
      } else {
        note_guarded_offset(each);
      }
      return each.op == operation::check || ir::accesses_memory(each);
    });
    return std::move(sites_);
  }

 private:
  struct guarded_offset {
    value is_valid = no_value;
    value offset = no_value;
  };

  // Recognises `ok ? offset : -1`. An access that uses `ok` and `offset` directly needs no test of the sign, and the
  // vectoriser can still see that its lanes are adjacent.
  void note_guarded_offset(const statement& each) {
    if (each.op == operation::constant && each.immediate == ir::to_bits(-1)) minus_ones_.insert(each.result);
    if (each.op == operation::select && minus_ones_.contains(each.operands[2]))
      guarded_[each.result] = {each.operands[0], each.operands[1]};
  }

  void report_if_failed(builder& build, const statement& check) {
    sites_.push_back({check.where, static_cast<std::uint16_t>(check.immediate)});
    build.branch(build.invert(check.operands[0]), [&] {
      // An assertion has no subscript or extent.
      const auto number = [&](std::size_t which) {
        return which < check.operands.size() ? check.operands[which] : build.int64(0);
      };
      std::vector<value> operands{build.int32(0), build.constant({scalar::int32}, sites_.size()), number(1), number(2)};
      for (std::size_t d = 0; d < static_cast<std::size_t>(kernel_.rank); ++d)
        operands.push_back(build.emit(operation::global_index, {scalar::int32}, {}, d));
      build.emit(operation::report_fault, {scalar::int32}, std::move(operands), report_);
    });
  }

  // A load or atomic that is skipped gives zero.
  void skip_if_out_of_bounds(builder& build, const statement& access) {
    const value index = access.operands[0];
    const auto found = guarded_.find(index);
    const guarded_offset guarded =
        found != guarded_.end() ? found->second : guarded_offset{build.with(operation::greater_equal, index, 0), index};
    statement performed = access;
    performed.operands[0] = guarded.offset;
    if (access.result == no_value) return build.branch(guarded.is_valid, [&] { build.append(std::move(performed)); });
    const ir::type of = build.type_of(access.result);
    const auto perform = [&] {
      const value result = performed.result = kernel_.add_value(of);
      build.append(std::move(performed));
      return result;
    };
    define_as(build, access, build.choose(guarded.is_valid, of, perform, [&] { return build.constant(of, 0); }));
  }

  ir::kernel& kernel_;
  std::uint64_t report_;  // The number of its memory.
  std::vector<check_site> sites_;
  std::unordered_set<value> minus_ones_;
  std::unordered_map<value, guarded_offset> guarded_;  // By the result of the selection.
};

// Adds the report as the kernel's last memory. Returns the sites of the checks, in the order of their numbers.
inline std::vector<check_site> expand_checks(ir::kernel& kernel) {
  settle_comparisons(kernel);
  return check_expander(kernel).run();
}

// How many expanded checks a kernel still has. Simplification removes those that are proved to pass.
inline std::size_t count_checks(const ir::kernel& kernel) {
  std::size_t count = 0;
  ir::for_each_statement(kernel.body, [&](const statement& each) { count += each.op == operation::report_fault; });
  return count;
}

}  // namespace amp::detail::passes
