// Chooses how many work-items run at once as the lanes of a vector: 16, 8 or 1. It goes by a rough estimate of the
// cycles that scalar and vector code would take.
//
//   store c[i] = load a[i] * 2                 16 lanes, or 8 if the elements are doubles and the machine has AVX2
//   store c[load p[i]] = load a[load q[i]]     1 lane: a vector would gather and scatter one lane at a time
//
// Only one condition matters for the result: a kernel in which a work-item may wait for another gets a single lane. In
// lockstep, the lane that holds a lock would never get to release it. All else here is a guess about speed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/analysis/speculation.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/scalar/work_items.hpp"
#include "amp/lower/simd/lanes.hpp"
#include "amp/lower/simd/vector_atomics.hpp"
#include "amp/simplify/checks.hpp"

namespace amp::detail::passes {

// The cycles that `most_lanes` work-items would take, one by one and as a vector. A loop is taken to run 16 turns.
class cost_estimate {
 public:
  cost_estimate(const ir::kernel& kernel, int column_dimension)
      : kernel_(kernel), analysis_(variation_along(kernel, column_dimension)) {
    add(kernel.body, 1, 1);
  }

  [[nodiscard]] bool favours_vectors() const { return vector_ < scalar_; }
  [[nodiscard]] bool is_mostly_double() const { return doubles_ > singles_; }
  [[nodiscard]] bool mostly_walks_rows() const { return 2 * strided_in_loops_ > vector_; }
  [[nodiscard]] double cycles_per_item() const { return std::min(vector_, scalar_) / most_lanes; }

 private:
  // `runs` is how often one work-item is taken to run the region. A group of lanes runs it `waste` times as often,
  // since it stays in a loop until its last lane leaves.
  void add(const region& statements, double runs, double waste) {
    for (const statement& each : statements) {
      const bool is_loop = each.op == operation::loop;
      const double inner_waste = is_loop && analysis_.facts(each).narrows ? std::max(waste, waste_in(each)) : waste;
      add(each.body, is_loop ? 16 * runs : runs, inner_waste);
      add(each.otherwise, runs, waste);
      if (each.op == operation::report_fault) continue;  // A correct kernel never gets there.
      if (ir::family_of(each.op) == ir::family::leaf || each.op == operation::read || each.op == operation::assign)
        continue;
      scalar_ += runs * most_lanes * scalar_cycles(each);
      vector_ += runs * waste * vector_cycles(each);
      if (runs > 1 && each.op == operation::load && patterns_[each.operands[0]] == pattern::strided)
        strided_in_loops_ += runs * waste * vector_cycles(each);
      if (each.result == no_value || !analysis_.varies(each.result)) continue;
      if (kernel_.values[each.result].element == scalar::float64) doubles_ += runs;
      if (kernel_.values[each.result].element == scalar::float32) singles_ += runs;
    }
  }

  // The waste of a loop that lanes leave at different times. It is greatest where each lane has loaded its number of
  // turns from memory, as with the lengths of lists.
  [[nodiscard]] double waste_in(const statement& loop) const {
    const auto first_test = std::find_if(loop.body.begin(), loop.body.end(), ir::is_construct);
    if (first_test == loop.body.end() || first_test->op != operation::branch) return 2;
    const std::vector<value>& compared = definitions_[first_test->operands[0]]->operands;
    const auto is_loaded_count = [&](value operand) {
      const auto defines = [&](const statement& each) { return each.result == operand; };
      return definitions_[operand]->op == operation::load && analysis_.varies(operand) &&
             ir::is_integer(kernel_.values[operand].element) && !ir::contains(loop.body, defines);
    };
    return std::any_of(compared.begin(), compared.end(), is_loaded_count) ? 12 : 2;
  }

  [[nodiscard]] double scalar_cycles(const statement& each) const {
    if (divides_integers(kernel_, each)) return is_safe_divisor(*definitions_[each.operands[1]]) ? 1 : 6;
    return ir::is_pure(each.op) ? 0.4 * static_cast<double>(speculation_cost(kernel_, each)) : 0.5;
  }

  // For a group of the most lanes.
  [[nodiscard]] double vector_cycles(const statement& each) const {
    constexpr double lane_loop = 4.0 * most_lanes;
    if (ir::is_atomic(each) && !analysis_.varies(each.operands[0]) && lanes_can_combine(kernel_, each)) return 4;
    if (ir::is_atomic(each) || each.op == operation::print) return lane_loop;
    if (ir::accesses_memory(each)) {
      const pattern index = patterns_[each.operands[0]];
      return index == pattern::scattered ? 2.5 * most_lanes : index == pattern::strided ? 1.0 * most_lanes : 1;
    }
    if (each.result == no_value || !analysis_.varies(each.result)) return scalar_cycles(each);
    const bool is_serial = divides_integers(kernel_, each) && ir::size_of(kernel_.values[each.result].element) == 8;
    return scalar_cycles(each) * (is_serial ? most_lanes : 2);
  }

  const ir::kernel& kernel_;
  uniformity analysis_;
  std::vector<pattern> patterns_ = guess_patterns(kernel_, analysis_);
  std::vector<const statement*> definitions_ = definitions_in(kernel_);
  double scalar_ = 0;
  double vector_ = 0;
  double strided_in_loops_ = 0;  // A part of `vector_`.
  double doubles_ = 0;           // How many varying values of each precision a work-item computes.
  double singles_ = 0;
};

// Whether some access is transposed: adjacent rows, and not adjacent columns, touch adjacent elements.
inline bool has_transposed_access(const ir::kernel& kernel, axes layout) {
  if (layout.rows < 0) return false;
  const std::vector<pattern> by_column = guess_patterns(kernel, variation_along(kernel, layout.columns));
  const std::vector<pattern> by_row = guess_patterns(kernel, variation_along(kernel, layout.rows));
  return ir::contains(kernel.body, [&](const statement& each) {
    return ir::accesses_memory(each) && by_column[each.operands[0]] == pattern::strided &&
           by_row[each.operands[0]] == pattern::consecutive;
  });
}

// Whether a loop uses the result of an atomic operation, as one that waits for another work-item must.
inline bool may_wait_for_others(const ir::kernel& kernel) {
  const std::vector<bool> used = find_used(kernel);
  const auto observes = [&](const statement& each) { return ir::is_atomic(each) && used[each.result]; };
  return ir::contains(kernel.body, [&](const statement& each) {
    return each.op == operation::loop && ir::contains(each.body, observes);
  });
}

// PoCL 3.1 takes 0.15 s to build a check and its masked access in vectors, and under 0.01 s without them. The smallest
// kernel takes it 0.5 s.
inline bool has_many_checks(const ir::kernel& kernel) {
  constexpr std::size_t most_vector_checks = 4;
  return count_checks(kernel) > most_vector_checks;
}

// Aims at two of the device's own vectors, so that work on one hides the latency of the other.
inline int choose_lanes(const ir::kernel& kernel, const cost_estimate& costs, int native_float_lanes) {
  if (has_many_checks(kernel) || may_wait_for_others(kernel) || !costs.favours_vectors()) return 1;
  // Where each lane walks a row of its own, the rows' lines may all map to one set of the cache, which has eight ways.
  if (kernel.tile.empty() && costs.mostly_walks_rows()) return most_lanes / 2;
  const int native = costs.is_mostly_double() ? native_float_lanes / 2 : native_float_lanes;
  return native >= most_lanes / 2 ? most_lanes : most_lanes / 2;
}

}  // namespace amp::detail::passes
