// Finds two loads, or two stores, of adjacent elements, such as the parts of a complex number. Where lanes must access
// memory one by one, each lane can then move both elements at once, and shuffles sort them into a vector for each half.
//
//   re = in[2 * k];              in each lane: both = vload2(0, in + 2 * k);
//   im = in[2 * k + 1];          then re and im are shuffled out of all the lanes' pairs
//
// Both loads happen at the earlier one, and both stores at the later. For that:
// - The indices must differ by exactly one, and both vary. The memory and the element type must be the same.
// - The same lanes must run both, so they must be in one region with no construct or exit between.
// - Nothing between may tell that one has moved: no fence, atomic operation or print, no store to that memory, and
//   between two stores no load from it.
// Elements of fewer than four bytes are not paired.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

// How an access stands to the other one of its pair.
struct pairing {
  const statement* partner = nullptr;
  bool is_earlier = false;  // In the program.
  bool is_lower = false;    // In memory.
};

class pair_finder {
 public:
  pair_finder(const ir::kernel& kernel, const uniformity& analysis, const linear_analysis& linear)
      : kernel_(kernel), analysis_(analysis), linear_(linear) {
    visit(kernel.body);
  }

  [[nodiscard]] std::optional<pairing> find(const statement& access) const {
    const auto found = pairs_.find(&access);
    return found == pairs_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  // The accesses to one memory that still lack a partner: any number of loads, or the latest store. The key is the
  // element type, and the terms and constant of the index.
  using singles = std::map<std::tuple<scalar, linear_expression::factors, std::int64_t>, const statement*>;

  void visit(const region& statements) {
    std::map<std::uint64_t, singles> by_memory;
    for (const statement& each : statements) {
      if (each.op == operation::load || each.op == operation::store) {
        match(each, by_memory[each.immediate]);
      } else if (!ir::is_pure(each.op) && each.op != operation::read && each.op != operation::assign) {
        by_memory.clear();
        visit(each.body);
        visit(each.otherwise);
      }
    }
  }

  void match(const statement& access, singles& waiting) {
    if (!waiting.empty() && waiting.begin()->second->op != access.op) waiting.clear();
    // An access with a uniform index stays scalar, so it would not move its partner's element. It can still be next to
    // an index that counts as varying, if the varying terms of that one cancel.
    if (!analysis_.varies(access.operands[0])) {
      if (access.op == operation::store) waiting.clear();
      return;
    }
    const scalar element = ir::accessed_type(kernel_, access).element;
    linear_expression index = linear_.expression_of(access.operands[0]);
    for (const bool is_lower : {false, true}) {
      const auto found = waiting.find({element, index.terms, is_lower ? index.constant + 1 : index.constant - 1});
      if (found == waiting.end()) continue;
      pairs_[&access] = {found->second, false, is_lower};
      pairs_[found->second] = {&access, true, !is_lower};
      waiting.erase(found);
      return;
    }
    if (access.op == operation::store) waiting.clear();
    if (ir::size_of(element) >= 4) waiting[{element, std::move(index.terms), index.constant}] = &access;
  }

  const ir::kernel& kernel_;
  const uniformity& analysis_;
  const linear_analysis& linear_;
  std::unordered_map<const statement*, pairing> pairs_;
};

// Converts between a pair for each lane and a vector for each half of the pairs, for 32 bytes of each vector at a time.
// Pairs that lie end to end in memory move in one access. Others are taken in an order that lets each shuffle keep its
// elements within 16 bytes, which x86 does in one instruction.
class pair_shuffler {
 public:
  pair_shuffler(lane_builder& build, scalar element, bool end_to_end)
      : build_(build),
        element_(element),
        width_(std::min(build.lanes(), 32 / static_cast<int>(ir::size_of(element)))),
        together_(end_to_end ? width_ : 1) {}

  // Returns the vectors of lower and upper halves. `load(lane, count)` must load that many elements, starting at the
  // lane's pair.
  template <class Load>
  std::pair<value, value> split(Load load) {
    std::vector<value> lower, upper;
    for (int first = 0; first < build_.lanes(); first += width_) {
      std::vector<value> pairs;
      for (int pair = 0; pair < width_; pair += together_)
        pairs.push_back(load(first + reordered(pair), 2 * together_));
      const value both = joined(std::move(pairs), 2 * width_);
      lower.push_back(build_.shuffle(both, width_, [&](int lane) { return 2 * reordered(lane); }));
      upper.push_back(build_.shuffle(both, width_, [&](int lane) { return 2 * reordered(lane) + 1; }));
    }
    return {joined(std::move(lower), build_.lanes()), joined(std::move(upper), build_.lanes())};
  }

  // Calls `store(lane, elements)` in the order of the lanes. It must store the elements starting at the lane's pair.
  template <class Store>
  void zip(value lower, value upper, Store store) {
    for (int first = 0; first < build_.lanes(); first += width_) {
      const auto part_of = [&](value whole) {
        return build_.shuffle(whole, width_, [&](int lane) { return first + lane; });
      };
      const value both = build_.shuffle(joined({part_of(lower), part_of(upper)}, 2 * width_), 2 * width_,
                                        [&](int at) { return at % 2 * width_ + reordered(at / 2); });
      for (int lane = 0; lane < width_; lane += together_)
        store(first + lane, build_.shuffle(both, 2 * together_, [&](int at) { return 2 * reordered(lane) + at; }));
    }
  }

 private:
  // Maps a lane to the position of its pair, or back: it swaps the second and third quarters, so is its own inverse.
  [[nodiscard]] int reordered(int lane) const {
    if (together_ > 1) return lane;
    const int quarter = width_ / 4;
    return lane / quarter == 1 ? lane + quarter : lane / quarter == 2 ? lane - quarter : lane;
  }

  value joined(std::vector<value> parts, int lanes) {
    if (parts.size() == 1) return parts[0];
    return build_.emit(operation::pack, {element_, static_cast<std::uint8_t>(lanes)}, std::move(parts));
  }

  lane_builder& build_;
  scalar element_;
  int width_;     // How many lanes are shuffled at a time.
  int together_;  // How many lanes share an access.
};

}  // namespace amp::detail::passes
