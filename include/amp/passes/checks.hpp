// Makes a checked kernel report its first failed check, and skip the accesses that are out of bounds.
//
// The tracer gives such an access a negative index. The report is a buffer of int32 that starts as zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

struct check_site {
  source_position where;
  std::uint16_t checked = 0;
};

// Places in the report. A 64-bit number takes two, the low half first; the work-item takes one for each dimension.
namespace report_field {
inline constexpr std::size_t site = 0;  // One more than the index of the check that failed.
inline constexpr std::size_t subscript = 1;
inline constexpr std::size_t extent = 3;
inline constexpr std::size_t item = 5;
}  // namespace report_field

class check_expander {
 public:
  explicit check_expander(ir::kernel& kernel) : kernel_(kernel), report_(kernel.memories.size()) {}

  // Adds the report as the kernel's last memory.
  std::vector<check_site> run() && {
    kernel_.memories.push_back({ir::address_space::global});
    expand(kernel_.body);
    return std::move(sites_);
  }

 private:
  using op = ir::operation;
  static constexpr ir::scalar int32 = ir::scalar::int32;

  ir::value add(ir::region& to, op what, ir::scalar type, std::vector<ir::value> operands,
                std::uint64_t immediate = 0) {
    to.push_back({what, kernel_.add_value({type}), std::move(operands), immediate});
    return to.back().result;
  }

  ir::value number(ir::region& to, std::uint64_t bits, ir::scalar type = int32) {
    return add(to, op::constant, type, {}, bits);
  }

  void expand(ir::region& statements) {
    for (ir::statement& each : std::exchange(statements, {})) {
      expand(each.body);
      expand(each.otherwise);
      if (each.op == op::check) {
        statements.push_back(
            {op::branch, ir::no_value, {each.operands[0]}, kernel_.add_label(), each.where, {}, claim(each)});
      } else if (each.op == op::load || each.op == op::store || ir::family_of(each.op) == ir::family::atomic) {
        guard(std::move(each), statements);
      } else {
        statements.push_back(std::move(each));
      }
    }
  }

  // Only the first work-item to fail fills in the report.
  ir::region claim(const ir::statement& failed) {
    sites_.push_back({failed.where, static_cast<std::uint16_t>(failed.immediate)});
    ir::region fill;
    const auto put = [&](std::size_t field, ir::value word) {
      const ir::value at = number(fill, field);
      fill.push_back({op::store, ir::no_value, {at, word}, report_});
    };
    for (std::size_t each = 1; each < failed.operands.size(); ++each) {
      const std::size_t field = each == 1 ? report_field::subscript : report_field::extent;
      const ir::value whole = failed.operands[each];
      put(field, add(fill, op::convert, int32, {whole}));
      const ir::value high =
          add(fill, op::shift_right, ir::scalar::int64, {whole, number(fill, 32, ir::scalar::int64)});
      put(field + 1, add(fill, op::convert, int32, {high}));
    }
    for (std::size_t d = 0; d < static_cast<std::size_t>(kernel_.rank); ++d)
      put(report_field::item + d, add(fill, op::global_index, int32, {}, d));

    ir::region attempt;
    const ir::value zero = number(attempt, 0);
    const ir::value earlier = add(attempt, op::atomic_compare_exchange, int32,
                                  {number(attempt, report_field::site), zero, number(attempt, sites_.size())}, report_);
    const ir::value first = add(attempt, op::equal, ir::scalar::boolean, {earlier, zero});
    attempt.push_back({op::branch, ir::no_value, {first}, kernel_.add_label(), failed.where, std::move(fill)});
    return attempt;
  }

  // A skipped access gives zero.
  void guard(ir::statement access, ir::region& out) {
    const ir::value index = access.operands[0];
    const ir::value valid =
        add(out, op::greater_equal, ir::scalar::boolean, {index, number(out, 0, kernel_.values[index].element)});
    ir::statement branch{op::branch, ir::no_value, {valid}, kernel_.add_label(), access.where};
    const ir::value result = access.result;
    branch.body.push_back(std::move(access));
    if (result == ir::no_value) return out.push_back(std::move(branch));

    const ir::type type = kernel_.values[result];
    const std::uint32_t variable = kernel_.add_variable({type, static_cast<ir::label>(branch.immediate)});
    const ir::value loaded = branch.body.back().result = kernel_.add_value(type);
    branch.body.push_back({op::assign, ir::no_value, {loaded}, variable});
    const ir::value zero = number(branch.otherwise, 0, type.element);
    branch.otherwise.push_back({op::assign, ir::no_value, {zero}, variable});
    out.push_back(std::move(branch));
    out.push_back({op::read, result, {}, variable});
  }

  ir::kernel& kernel_;
  std::size_t report_;
  std::vector<check_site> sites_;
};

}  // namespace amp::detail::passes
