// Tells when a change to a plain variable breaks rule 1.
//
// It does if two ways that a device condition parted meet again, the variable was changed on one of them, and it is
// then read. So `count` breaks the rule here, and `k` does not, since it is the same wherever it can be read:
//
//   for (int k = 0; k < 8; ++k) {
//     if (a[k] < 0) break;
//     ++count;
//   }
//   out[idx] = count;
#pragma once

#include "objects.hpp"

namespace amp::port::check {

// A device condition, and the time at which the walk reached it.
struct decision {
  int time = 0;
  const clang::Expr* condition = nullptr;
};

struct change {
  const clang::Expr* write = nullptr;  // Null for a value that depends on `condition` but is not to be reported.
  int time = 0;
  const clang::Expr* condition = nullptr;  // Set once the write is known to depend on it.
};

// The changes that may have reached one point of the kernel.
struct flow {
  bool is_reachable = false;
  std::map<const object*, std::vector<change>> changes{};

  void add(const object* changed, const change& made) {
    std::vector<change>& all = changes[changed];
    const auto same = llvm::find_if(all, [&](const change& each) { return each.write == made.write; });
    if (same == all.end()) return all.push_back(made);
    same->time = std::max(same->time, made.time);
    if (same->condition == nullptr) same->condition = made.condition;
  }

  void forget(const object* overwritten) {
    changes.erase(overwritten);
    for (const auto& [field, part] : overwritten->parts) forget(part);
  }

  void merge(const flow& other) {
    if (!other.is_reachable) return;
    if (!is_reachable) changes.clear();
    is_reachable = true;
    for (const auto& [changed, all] : other.changes)
      for (const change& each : all) add(changed, each);
  }

  // Notes that all that was changed since a decision depends on it.
  void depend_on(const decision& taken) {
    for (auto& [changed, all] : changes)
      for (change& each : all)
        if (each.time > taken.time && each.condition == nullptr) each.condition = taken.condition;
  }
};

// The point at which the ways through a statement or a function meet again.
struct meeting {
  enum kind { end_of_branch, end_of_turn, end_of_loop, end_of_switch, end_of_function, label };

  kind is = label;
  std::optional<decision> decided{};  // The first device condition that bears on which way is taken.
  flow arrived{};
  int ways = 0;

  // Of a loop: how jumps leave it.
  const clang::Expr* device_exit = nullptr;
  bool has_plain_exit = false;

  void decide(const std::optional<decision>& taken) {
    if (taken && (!decided || taken->time < decided->time)) decided = taken;
  }

  void arrive(const flow& way) {
    ways += way.is_reachable ? 1 : 0;
    arrived.merge(way);
  }

  // The device condition that tells the ways apart, or null.
  [[nodiscard]] const clang::Expr* chosen_by() const { return decided && ways > 1 ? decided->condition : nullptr; }

  [[nodiscard]] flow onward() const {
    flow joined = arrived;
    if (chosen_by() != nullptr) joined.depend_on(*decided);
    return joined;
  }
};

}  // namespace amp::port::check
