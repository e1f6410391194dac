// Builds the loops that run a body for a rectangle of work-items, a group of adjacent columns at a time. The result
// still describes one lane, which lane_index names; `vectorize` later runs it for all of them.
//
//                         for (row = first_row; row < end_row; ++row)
//                           for (column = first_column; column < end_column; column += lanes)
//   body(row, column)  ->     if (column + lanes <= end_column && the group is in the interior)
//                               fast_body(row, column + lane_index)
//                             else if (lane_index < end_column - column)
//                               body(row, column + lane_index)
//
// The fast copy needs no mask, and is where interior.hpp, unroll.hpp and jam.hpp apply. A body for a single lane gets
// only the general copy. So does a large one, unless it is a filter whose window is written out: that gets the fast
// copy, and its general copy runs one column at a time, which is as quick as gathering and far quicker to build.
//
// A tile's long row may be tested for the interior as a whole. A tiny body for one lane is written out four times.
//
// Every work-item must run exactly once, so:
// - The fast copy runs only for a full group and, if rows are jammed, only where all of those rows exist. Otherwise the
//   general copy runs for each row that does.
// - The tests for a full group are left out only if the caller says that the columns divide into groups.
// - A row ends early (see guards.hpp) only if rows are not jammed, since the other three may have more to do.
// - A row with very few busy columns runs them one at a time, but only if `vectorize` will leave that copy scalar.
//   The same holds for the border of a large filter.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/interior.hpp"
#include "amp/lower/cpu/item_copier.hpp"
#include "amp/lower/cpu/jam.hpp"
#include "amp/lower/cpu/unroll.hpp"
#include "amp/lower/pass_observer.hpp"
#include "amp/lower/scalar/work_items.hpp"
#include "amp/simplify/checks.hpp"
#include "amp/simplify/simplify.hpp"

namespace amp::detail::passes {

// The work-items to run. The bounds are of type int64, so that stepping past the end cannot overflow.
struct rectangle {
  axes layout;
  std::vector<value> index;  // By dimension. Only the components other than the row and column are used.
  value first_column = no_value;
  value end_column = no_value;
  value first_row = no_value;
  value end_row = no_value;
  bool has_whole_groups = false;  // Whether the columns are known to divide into groups of lanes.
  int rows_at_once = 1;           // 1, or `jammed_rows` if there are several lanes and `can_jam_rows`.

  // If set, builds the column from which on the row at `index` has nothing to do, or else returns `end_column`.
  std::function<value(const std::vector<value>& index)> busy_columns{};
};

class sweeper {
 public:
  sweeper(builder& build, const ir::kernel& body, const rectangle& area, int lanes, pass_observer& observer)
      : build_(build), body_(body), area_(area), lanes_(lanes), observer_(observer) {
    if (is_jammed()) {
      for_interior_ = jam_rows(body, area.layout.rows);
      observer_.applied("jam_rows", &*for_interior_);
    } else if (has_interior() && count_checks(body) == 0) {  // Each copy of a check is slow to build.
      for_interior_ = unroll_windows(body, area.layout.columns);
      if (!for_interior_) return;
      observer_.applied("unroll_windows", &*for_interior_);
      simplify(*for_interior_, scope::phase);
    }
  }

  void run() {
    if (area_.layout.rows < 0) return run_row(no_value);
    build_.count(area_.first_row, area_.end_row, area_.rows_at_once, [&](value row) { run_row(row); });
  }

 private:
  // Beyond this many statements, a second copy costs more in build time than it saves.
  static constexpr std::size_t largest_copied = 600;
  static constexpr std::size_t largest_filter = 8000;
  static_assert(most_jammed_statements <= largest_copied, "only the fast copy runs jammed rows");

  // Up to this many busy columns run one at a time. In the last steps of a reduction, a vector load would overlap parts
  // of several recent stores, and stall until they had reached the cache.
  static constexpr int most_single_columns = 4;

  [[nodiscard]] bool is_jammed() const { return area_.rows_at_once > 1; }
  [[nodiscard]] bool is_small() const { return ir::count_statements(body_.body) <= largest_copied; }
  [[nodiscard]] bool has_interior() const { return lanes_ > 1 && (is_small() || is_large_filter_); }

  // Whether a large body has no loop, and tests, clamps or wraps the column in several places.
  [[nodiscard]] bool is_large_filter() const {
    if (is_small() || ir::count_statements(body_.body) > largest_filter || !can_run_singly()) return false;
    if (ir::contains_operation(body_.body, operation::loop)) return false;
    const std::vector<pattern> patterns = guess_patterns(body_, variation_along(body_, area_.layout.columns));
    int tests = 0;
    ir::for_each_statement(body_.body,
                           [&](const statement& each) { tests += tests_consecutive(each, patterns) ? 1 : 0; });
    return tests >= 3;
  }

  // Whether a copy for one column would stay scalar. `vectorize` repeats an atomic operation or a print for each lane,
  // even if its operands are uniform.
  [[nodiscard]] bool can_run_singly() const {
    return !ir::contains(body_.body, [](const statement& each) {
      return ir::is_atomic(each) || each.op == operation::print || each.op == operation::lane_index;
    });
  }

  std::vector<value> index_at(value row, value column) {
    std::vector<value> index = area_.index;
    index[static_cast<std::size_t>(area_.layout.columns)] = column;
    if (area_.layout.rows >= 0) index[static_cast<std::size_t>(area_.layout.rows)] = narrow(row);
    return index;
  }

  value narrow(value wide) { return build_.emit(operation::convert, {scalar::int32}, {wide}, ir::value_fits); }
  value lane() { return lanes_ == 1 ? build_.int32(0) : build_.emit(operation::lane_index, {scalar::int32}); }

  void run_row(value row) {
    const bool may_stop_early = area_.busy_columns && !is_jammed();
    const value end = may_stop_early ? area_.busy_columns(index_at(row, build_.int32(0))) : area_.end_column;
    if (end != area_.end_column) observer_.applied("guards", nullptr);
    if (lanes_ == 1 && is_tiny()) return run_unrolled(row, end);
    const auto in_groups = [&] {
      build_.count(area_.first_column, end, lanes_, [&](value column) { run_group(row, column); });
    };
    if (end == area_.end_column && has_long_tile_rows()) return run_whole_row(row, in_groups);
    if (end == area_.end_column || !has_interior() || !can_run_singly()) return in_groups();
    const auto singly = [&] { run_singly(row, area_.first_column, end); };
    build_.branch(build_.with(operation::less_equal, end, most_single_columns), singly, in_groups);
  }

  // A loop round so few statements would spend a fifth of its time on itself.
  [[nodiscard]] bool is_tiny() const {
    return body_.tile.empty() && ir::count_statements(body_.body) <= 12 && !ir::contains(body_.body, ir::is_construct);
  }

  void run_unrolled(value row, value end) {
    constexpr int copies = 4;
    const value spare =
        build_.with(operation::bit_and, build_.binary(operation::subtract, end, area_.first_column), copies - 1);
    const value unrolled_end = build_.binary(operation::subtract, end, spare);
    observer_.applied("unroll_tiny_body", nullptr);
    build_.count(area_.first_column, unrolled_end, copies, [&](value column) {
      for (int each = 0; each < copies; ++each) run_general(row, build_.with(operation::add, column, each));
    });
    build_.count(unrolled_end, end, 1, [&](value column) { run_general(row, column); });
  }

  [[nodiscard]] int tile_width() const { return body_.tile[static_cast<std::size_t>(area_.layout.columns)]; }

  [[nodiscard]] bool has_long_tile_rows() const {
    return !body_.tile.empty() && lanes_ > 1 && area_.has_whole_groups && tile_width() >= 4 * lanes_ &&
           !for_interior_ && ir::count_statements(body_.body) <= 60;
  }

  // Tests a tile's row once, and not each group of it, since tests may be most of what a short phase does.
  void run_whole_row(value row, function_ref<void()> otherwise) {
    interior fast(body_, build_, area_.layout.columns, lanes_, index_at(row, build_.int32(0)),
                  index_at(row, build_.int32(tile_width() - 1)), tile_width() / lanes_);
    if (!fast.tests_tile()) return otherwise();
    observer_.applied("whole_rows", nullptr);
    const auto run_group = [&](value column) { fast.copy(index_at(row, build_.add(narrow(column), lane()))); };
    build_.branch(
        fast.condition(), [&] { build_.count(area_.first_column, area_.end_column, lanes_, run_group); }, otherwise);
  }

  void run_singly(value row, value first, value end) {
    build_.count(first, end, 1,
                 [&](value column) { item_copier(body_, build_, index_at(row, narrow(column))).copy_kernel(); });
  }

  void run_general(value row, value column) {
    if (is_large_filter_) {
      const value next = build_.with(operation::add, column, lanes_);
      return run_singly(row, column, build_.binary(operation::minimum, next, area_.end_column));
    }
    const value first = narrow(column);
    const auto run = [&] { item_copier(body_, build_, index_at(row, build_.add(first, lane()))).copy_kernel(); };
    if (area_.has_whole_groups || lanes_ == 1) return run();
    const value left = narrow(build_.binary(operation::subtract, area_.end_column, column));
    build_.branch(build_.binary(operation::less, lane(), left), run);
  }

  void run_group(value row, value column) {
    if (!has_interior()) return run_general(row, column);

    const auto fits = [&](value from, int count, value end) {
      return build_.binary(operation::less_equal, build_.with(operation::add, from, count), end);
    };
    const value first = narrow(column);
    const value last = narrow(build_.with(operation::add, column, lanes_ - 1));
    interior fast(for_interior_ ? *for_interior_ : body_, build_, area_.layout.columns, lanes_, index_at(row, first),
                  index_at(row, last));
    observer_.applied("interior", nullptr);
    value is_fast = fast.condition();
    if (!area_.has_whole_groups) is_fast = build_.both(fits(column, lanes_, area_.end_column), is_fast);
    if (is_jammed() && !has_whole_rows()) {
      is_fast = build_.both(fits(row, area_.rows_at_once, area_.end_row), is_fast);
    }
    build_.branch(
        is_fast, [&] { fast.copy(index_at(row, build_.add(first, lane()))); },
        [&] {
          if (!is_jammed()) return run_general(row, column);
          const value next = build_.with(operation::add, row, area_.rows_at_once);
          build_.count(row, build_.binary(operation::minimum, next, area_.end_row), 1,
                       [&](value single) { run_general(single, column); });
        });
  }

  [[nodiscard]] bool has_whole_rows() const {
    return !body_.tile.empty() && body_.tile[static_cast<std::size_t>(area_.layout.rows)] % area_.rows_at_once == 0;
  }

  builder& build_;
  const ir::kernel& body_;
  const rectangle& area_;
  int lanes_;
  pass_observer& observer_;
  bool is_large_filter_ = lanes_ > 1 && is_large_filter();
  std::optional<ir::kernel> for_interior_;  // The body of the fast copy, if it is jammed or unrolled.
};

// Appends the loops. `body` has no barrier, and the same memories as the kernel that is being built.
inline void sweep(builder& build, const ir::kernel& body, const rectangle& area, int lanes, pass_observer& observer) {
  sweeper(build, body, area, lanes, observer).run();
}

}  // namespace amp::detail::passes
