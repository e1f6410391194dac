// Makes a checked kernel report its first failed check, and skip the accesses that are out of bounds.
//
// The tracer gives such an access a negative index. The report is a buffer of int32 that starts as zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/passes/builder.hpp"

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

// Only the first work-item to fail fills in the report. `site` counts from one.
inline void report_failure(builder& build, const statement& check, std::uint64_t report, std::size_t site) {
  const auto number = [&](std::size_t plain) { return build.constant({scalar::int32}, plain); };
  const auto put = [&](std::size_t field, value word) { build.store(report, number(field), word); };
  const value earlier = build.emit(operation::atomic_compare_exchange, {scalar::int32},
                                   {number(report_field::site), number(0), number(site)}, report);
  build.branch(build.with(operation::equal, earlier, 0), [&] {
    for (std::size_t which = 1; which < check.operands.size(); ++which) {
      const std::size_t field = which == 1 ? report_field::subscript : report_field::extent;
      put(field, build.convert(scalar::int32, check.operands[which]));
      put(field + 1, build.convert(scalar::int32, build.with(operation::shift_right, check.operands[which], 32)));
    }
    for (std::size_t d = 0; d < static_cast<std::size_t>(build.kernel().rank); ++d)
      put(report_field::item + d, build.emit(operation::global_index, {scalar::int32}, {}, d));
  });
}

// A skipped access gives zero.
inline void skip_if_out_of_bounds(builder& build, const statement& access) {
  const value is_valid = build.with(operation::greater_equal, access.operands[0], 0);
  if (access.result == no_value) return build.branch(is_valid, [&] { build.append(access); });
  const ir::type of = build.type_of(access.result);
  const auto perform = [&] {
    statement performed = access;
    const value result = performed.result = build.kernel().add_value(of);
    build.append(std::move(performed));
    return result;
  };
  define_as(build, access, build.choose(is_valid, of, perform, [&] { return build.constant(of, 0); }));
}

// Adds the report as the kernel's last memory.
inline std::vector<check_site> expand_checks(ir::kernel& kernel) {
  const std::uint64_t report = kernel.memories.size();
  kernel.memories.push_back({ir::address_space::global});
  std::vector<check_site> sites;
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (each.op == operation::check) {
      sites.push_back({each.where, static_cast<std::uint16_t>(each.immediate)});
      build.branch(build.invert(each.operands[0]), [&] { report_failure(build, each, report, sites.size()); });
    } else if (ir::accesses_memory(each)) {
      skip_if_out_of_bounds(build, each);
    }
    return each.op == operation::check || ir::accesses_memory(each);
  });
  return sites;
}

}  // namespace amp::detail::passes
