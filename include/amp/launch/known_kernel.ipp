// Matches a launch with a known form of its kernel, or learns a new one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "amp/launch/known_kernel.hpp"
#include "amp/launch/test_hooks.hpp"
#include "amp/support/kernel_family.hpp"
#include "amp/support/process.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/slow_notice.hpp"
#include "amp/trace/lower.hpp"

namespace amp::detail::launch {

// "blur_41" for a launch at src/blur.cpp:41.
inline std::string kernel_name(source_position where) {
  std::string_view file = where.file != nullptr ? where.file : "";
  file = file.substr(file.find_last_of("/\\") + 1);
  std::string name(file.substr(0, std::min<std::size_t>(file.find('.'), 32)));
  const auto is_letter = [](char each) { return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z'); };
  std::replace_if(
      name.begin(), name.end(), [&](char each) { return !is_letter(each) && (each < '0' || each > '9'); }, '_');
  return (name.empty() || !is_letter(name.front()) ? "kernel" + name : name) + "_line" + std::to_string(where.line);
}

inline void refuse_tile_memory(const trace::memory_table& used) {
  for (trace::memory_id id = 0; id < used.size(); ++id)
    if (used[id].shape.space == ir::address_space::tile)
      throw kernel_error(used[id].declared,
                         "a tile_static variable is declared in a kernel that has no tiles. Launch it on "
                         "extent.tile<...>(), or make the variable a val.");
}

inline void warn_of_rebuilds(source_position launch, bool same_shape, source_position changed_near) {
  const std::string warning =
      "ampcl: " + to_string(launch) + ": this kernel keeps being rebuilt, because " +
      (same_shape ? "one more of its captured values starts to change each time, lately near " +
                        to_string(changed_near) + ". Put those values in an array_view.\n"
                  : "a captured value decides a plain branch or the length of a plain loop near " +
                        to_string(changed_near) + ". Make that value, or the loop's counter, a val.\n");
  std::fputs(warning.c_str(), stderr);
}

class known_kernel {
 public:
  void bind(const domain& items, const trace::kernel_call& call, binding& into) {
    if (find(call, into)) return;
    const std::lock_guard only_learner(learning_);
    if (find(call, into)) return;  // Another thread may have been learning the same.
    const source_position changed_near = into.replay.mismatch.file != nullptr ? into.replay.mismatch : call.where;
    const profile_scope timed("trace", to_string(call.where));
    const slow_notice notice(call.where, build_step::learning);
    const auto [learned, outcome] = trace::learn(into.runs, call, hooks().thrift);
    if (items.tile.empty()) refuse_tile_memory(into.runs.record.memories);
    auto form = std::make_shared<kernel_form>();
    const std::shared_ptr<kernel_form> replaced = generalise(learned, form->learned);
    form->plan = trace::plan_replay(form->learned, call.is_fixed);
    ir::kernel blank;
    blank.name = kernel_name(call.where);
    blank.rank = static_cast<int>(items.extent.size());
    blank.tile.assign(items.tile.begin(), items.tile.end());
    auto [code, memories] = trace::lower(form->learned, blank, call.where);
    form->code = std::move(code);
    form->memories = std::move(memories);
    if (ir::contains_operation(form->code.body, ir::operation::check)) form->checks = passes::expand_checks(form->code);
    if (!into.replay.follows(into.runs, call, form->learned, form->plan)) throw trace::unrepeatable(call.where);
    into.form = form;
    into.proved = outcome == trace::verdict::proved;
    if (++times_learned_ == suspicious_forms) warn_of_rebuilds(call.where, replaced != nullptr, changed_near);

    const std::lock_guard guard(listing_);
    std::erase(forms_, replaced);
    forms_.insert(forms_.begin(), std::move(form));
    if (forms_.size() > most_forms) forms_.pop_back();
  }

  void forget_forms() {
    const std::scoped_lock guard(learning_, listing_);
    forms_.clear();
    times_learned_ = 0;
  }

 private:
  static constexpr std::size_t most_forms = 64;
  static constexpr std::size_t suspicious_forms = 16;

  std::shared_ptr<kernel_form> form_at(std::size_t place) {
    const std::lock_guard guard(listing_);
    return place < forms_.size() ? forms_[place] : nullptr;
  }

  bool find(const trace::kernel_call& call, binding& into) {
    for (std::size_t place = 0; (into.form = form_at(place)) != nullptr; ++place) {
      if (!into.replay.follows(into.runs, call, into.form->learned, into.form->plan)) continue;
      into.proved = into.form->plan.complete;
      if (place > 0) {
        const std::lock_guard guard(listing_);
        const auto found = std::find(forms_.begin(), forms_.end(), into.form);
        if (found != forms_.end()) std::rotate(forms_.begin(), found, found + 1);
      }
      return true;
    }
    return false;
  }

  // Makes `result` serve a known form's launches as well as this one, if one has the same shape, and gives that form.
  std::shared_ptr<kernel_form> generalise(const trace::graph& learned, trace::graph& result) {
    for (std::size_t place = 0; auto known = form_at(place); ++place) {
      if (auto both = trace::generaliser(known->learned, learned).run()) {
        result = std::move(*both);
        return known;
      }
    }
    result = learned;
    return nullptr;
  }

  std::mutex learning_;
  std::size_t times_learned_ = 0;
  std::mutex listing_;
  std::vector<std::shared_ptr<kernel_form>> forms_;  // The most recently used first.
};

// The key only narrows the search: whether a form fits is decided by running the lambda.
class kernel_table {
 public:
  known_kernel& entry(const domain& items, const trace::kernel_call& call) {
    std::array<int, 3> tile{};
    std::copy(items.tile.begin(), items.tile.end(), tile.begin());
    const std::lock_guard guard(mutex_);
    return kernels_[{std::bit_cast<std::uintptr_t>(call.run), current_family(), items.extent.size(), tile}];
  }

  void forget_forms() {
    const std::lock_guard guard(mutex_);
    for (auto& [key, kernel] : kernels_) kernel.forget_forms();
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<std::uintptr_t, std::uint16_t, std::size_t, std::array<int, 3>>, known_kernel> kernels_;
};

AMP_DETAIL_API void bind(const domain& items, const trace::kernel_call& call, binding& into) {
  immortal<kernel_table>().entry(items, call).bind(items, call, into);
}

AMP_DETAIL_API void forget_forms() { immortal<kernel_table>().forget_forms(); }

}  // namespace amp::detail::launch
