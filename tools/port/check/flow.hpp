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

// Device conditions, by the time at which the walk reached each.
using decisions = std::map<int, const clang::Expr*>;

struct change {
  const clang::Expr* write = nullptr;      // Null for a value that depends on `condition` but is not to be reported.
  const clang::Expr* condition = nullptr;  // Set once the write is known to depend on it.
  int time = 0;
  decisions after{};  // Those whose ways had parted, and not yet met.
};

// What may have happened on the way to one point of the kernel.
struct flow {
  bool is_reachable = false;
  decisions parted{};
  std::map<const object*, std::vector<change>> changes{};

  void add(const object* changed, const change& made) {
    std::vector<change>& all = changes[changed];
    const auto same = llvm::find_if(all, [&](const change& each) { return each.write == made.write; });
    if (same == all.end()) return all.push_back(made);
    same->time = std::max(same->time, made.time);
    same->after.insert(made.after.begin(), made.after.end());
    if (same->condition == nullptr) same->condition = made.condition;
  }

  void forget(const object* overwritten) {
    changes.erase(overwritten);
    for (const auto& [field, part] : overwritten->parts) forget(part);
  }

  void merge(const flow& other) {
    if (!other.is_reachable) return;
    if (!is_reachable) {
      *this = other;
      return;
    }
    parted.insert(other.parted.begin(), other.parted.end());
    for (const auto& [changed, all] : other.changes)
      for (const change& each : all) add(changed, each);
  }

  // Notes that some of the changes depend on a device condition.
  void depend_on(const clang::Expr* condition, llvm::function_ref<bool(const change&)> is_affected) {
    for (auto& [changed, all] : changes)
      for (change& each : all)
        if (each.condition == nullptr && is_affected(each)) each.condition = condition;
  }
};

// The point at which the ways through a statement or a function meet again.
struct meeting {
  enum kind { end_of_branch, end_of_turn, end_of_loop, end_of_switch, end_of_function, label };

  kind is = label;
  decisions decided{};  // Those that bear on which way is taken.
  flow arrived{};
  int ways = 0;
  bool is_bypassed = false;  // A jump goes past it, so not all the ways meet here.

  // Of a loop: what it can be left by.
  const clang::Expr* device_exit = nullptr;
  bool has_plain_exit = false;

  void arrive(const flow& way) {
    ways += way.is_reachable ? 1 : 0;
    arrived.merge(way);
  }

  // A device condition that tells the ways apart, or null.
  [[nodiscard]] const clang::Expr* chosen_by() const {
    return !decided.empty() && ways > 1 ? decided.begin()->second : nullptr;
  }

  [[nodiscard]] flow onward() const {
    flow joined = arrived;
    for (const auto& taken : decided) {
      if (ways > 1)
        joined.depend_on(taken.second, [&](const change& each) { return each.after.contains(taken.first); });
      if (!is_bypassed && is != label) joined.parted.erase(taken.first);
    }
    return joined;
  }
};

}  // namespace amp::port::check
