// Finds loads, or stores, of two adjacent elements, such as the parts of a complex number. Where lanes access memory
// one by one, each can then move both at once, and shuffles sort the halves out.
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

// One of a pair. Nothing between the two stops both from happening at either's place.
struct pairing {
  const statement* partner = nullptr;
  bool is_earlier = false;  // In the program.
  bool is_lower = false;    // In memory.
};

class pair_finder {
 public:
  pair_finder(const ir::kernel& kernel, const uniformity& analysis) : kernel_(kernel), analysis_(analysis) {
    visit(kernel.body);
  }

  [[nodiscard]] std::optional<pairing> find(const statement& access) const {
    const auto found = pairs_.find(&access);
    return found == pairs_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  // The accesses to one memory that still lack a partner: any number of loads, or the latest store.
  using singles = std::map<std::tuple<scalar, std::map<value, std::uint64_t>, std::uint64_t>, const statement*>;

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
    // An access that stays scalar would not do its partner's part. Terms that cancel can hide that the two differ.
    if (!analysis_.varies(access.operands[0])) {
      if (access.op == operation::store) waiting.clear();
      return;
    }
    const scalar element = ir::accessed_type(kernel_, access).element;
    linear_form index = forms_[access.operands[0]];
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
  linear_forms forms_{kernel_};
  std::unordered_map<const statement*, pairing> pairs_;
};

// Converts between a pair for each lane, and a vector for each half of the pair, 32 bytes of lanes at a time. Pairs
// that lie end to end move in one access. Others are put in an order that keeps every shuffle within 16 bytes.
class pair_shuffler {
 public:
  pair_shuffler(lane_builder& build, scalar element, bool end_to_end)
      : build_(build),
        element_(element),
        width_(std::min(build.lanes(), 32 / static_cast<int>(ir::size_of(element)))),
        together_(end_to_end ? width_ : 1) {}

  // The lower and the upper halves. `load(lane, elements)` gives that many, from the lane's pair on.
  template <class Load>
  std::pair<value, value> split(Load load) {
    std::vector<value> lower, upper;
    for (int first = 0; first < build_.lanes(); first += width_) {
      std::vector<value> pairs;
      for (int slot = 0; slot < width_; slot += together_) pairs.push_back(load(first + place_of(slot), 2 * together_));
      const value both = joined(std::move(pairs), 2 * width_);
      lower.push_back(build_.shuffle(both, width_, [&](int lane) { return 2 * place_of(lane); }));
      upper.push_back(build_.shuffle(both, width_, [&](int lane) { return 2 * place_of(lane) + 1; }));
    }
    return {joined(std::move(lower), build_.lanes()), joined(std::move(upper), build_.lanes())};
  }

  // Calls `store(lane, elements from that lane's pair on)`, in the order of the lanes.
  template <class Store>
  void zip(value lower, value upper, Store store) {
    for (int first = 0; first < build_.lanes(); first += width_) {
      const auto part_of = [&](value whole) {
        return build_.shuffle(whole, width_, [&](int lane) { return first + lane; });
      };
      const value both = build_.shuffle(joined({part_of(lower), part_of(upper)}, 2 * width_), 2 * width_,
                                        [&](int at) { return at % 2 * width_ + place_of(at / 2); });
      for (int lane = 0; lane < width_; lane += together_)
        store(first + lane, build_.shuffle(both, 2 * together_, [&](int at) { return 2 * place_of(lane) + at; }));
    }
  }

 private:
  // Swaps the second and third quarters, and so is its own inverse.
  [[nodiscard]] int place_of(int lane) const {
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
  int width_;
  int together_;  // How many lanes share an access.
};

}  // namespace amp::detail::passes
