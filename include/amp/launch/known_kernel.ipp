// Matches a launch with a known specialisation of its kernel, or learns a new one.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "amp/launch/checks.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/launch/remembered_values.hpp"
#include "amp/launch/test_hooks.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/slow_notice.hpp"
#include "amp/trace/graph/changed_values.hpp"
#include "amp/trace/learn.hpp"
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
  warn(to_string(launch) + ": this kernel keeps being rebuilt, because " +
       (same_shape ? "one more of its captured values starts to change each time, lately near " +
                         to_string(changed_near) + ". Put those values in an array_view."
                   : "a captured value decides a plain branch or the length of a plain loop near " +
                         to_string(changed_near) + ". Make that value, or the loop's counter, a val."));
}

inline kernel_error outside_write(source_position launch) {
  return {launch,
          "this kernel writes to a plain variable that it captures by reference. The lambda runs on the host down both "
          "sides of every branch, and the device never sets that variable, so its value means nothing. Write to an "
          "array_view instead."};
}

AMP_DETAIL_API std::shared_ptr<specialisation> specialise(trace::graph learned, const domain& items,
                                                          source_position where) {
  ir::kernel blank;
  blank.name = kernel_name(where);
  blank.rank = static_cast<int>(items.extent.size());
  blank.tile.assign(items.tile.begin(), items.tile.end());
  auto [code, memories, inputs] = trace::lower(learned, blank, where);
  auto made = std::make_shared<specialisation>();
  made->learned = std::move(learned);
  made->code = std::move(code);
  made->memories = std::move(memories);
  made->inputs = std::move(inputs);
  if (ir::contains_operation(made->code.body, ir::operation::check)) made->checks = passes::expand_checks(made->code);
  return made;
}

class known_kernel {
 public:
  // Not inlined, so that the launching code's variables are all above its frame.
  AMP_DETAIL_NOINLINE void bind(const domain& items, const trace::kernel_call& call, binding& into) {
    const profile_scope timed("replay", call.where);
    const bool watches = call.checked || watches_outside_;
    const std::size_t target_bytes = call.checked || versions_made_ == 0 ? 512 : 64;
    into.outside.start(call, stack_position(), std::as_bytes(std::span(&into, 1)), watches ? target_bytes : 0);
    if (!find(call, into)) {
      const std::lock_guard only_learner(learning_);
      // Another thread may have been learning the same.
      if ((versions_made_ == into.versions_seen || !find(call, into)) && !adapt(items, call, into))
        learn_or_give_up(items, call, into);
    }
    if (into.specialised->inputs) into.replay.supply(*into.specialised->inputs, into.runs.record.memories);
    report_outside_write(call, into);
  }

  bool bind_or_warn(const domain& items, const trace::kernel_call& call, binding& into) {
    try {
      bind(items, call, into);
      return true;
    } catch (const trace::too_many_states& cause) {
      if (!has_warned_of_host_.exchange(true))
        warn(std::string(cause.what()) + " Until then the kernel runs on the host, which is right but slow.");
      return false;
    }
  }

  void forget_specialisations() {
    const std::scoped_lock guard(learning_, listing_);
    versions_.clear();
    times_learned_ = 0;
    times_given_up_ = 0;
    has_warned_of_doubt_ = false;
    has_warned_of_host_ = false;
    watches_outside_ = true;
  }

 private:
  // A specialisation, with a plan for the launches that have one pattern of equal captures. One specialisation may have
  // several.
  struct version {
    std::shared_ptr<specialisation> specialised;
    trace::replay_plan plan;
  };

  static constexpr std::size_t most_versions = 64;
  static constexpr std::size_t suspicious_relearnings = 16;

  void report_outside_write(const trace::kernel_call& call, binding& into) {
    const outside_watch::finding found = into.outside.finish(call, [&](const trace::kernel_call& again) {
      trace::learn(into.runs, again, hooks().budget_divisor, hooks().reads_frames);
    });
    if (found == outside_watch::finding::nothing) return;
    const bool is_written = found == outside_watch::finding::written;
    if (is_written && call.checked) throw outside_write(call.where);
    if (watches_outside_.exchange(false) && is_written) warn(outside_write(call.where).what());
  }

  std::shared_ptr<const version> version_at(std::size_t position) {
    const std::lock_guard guard(listing_);
    return position < versions_.size() ? versions_[position] : nullptr;
  }

  bool find(const trace::kernel_call& call, binding& into) {
    into.versions_seen = versions_made_;
    into.specialised = nullptr;
    for (std::size_t position = 0; const auto known = version_at(position); ++position) {
      if (!into.replay.follows(into.runs, call, known->specialised->learned, known->plan)) {
        if (into.replay.frames_differ && into.specialised == nullptr) into.specialised = known->specialised;
        continue;
      }
      into.specialised = known->specialised;
      into.plan = {known, &known->plan};
      into.proved = known->plan.complete;
      if (position > 0) {
        const std::lock_guard guard(listing_);
        const auto found = std::find(versions_.begin(), versions_.end(), known);
        if (found != versions_.end()) std::rotate(versions_.begin(), found, found + 1);
      }
      return true;
    }
    return false;
  }

  // Giving up takes a while, so it is done again only on the 2nd, 4th, 8th... such launch, in case the captures now
  // allow more.
  void learn_or_give_up(const domain& items, const trace::kernel_call& call, binding& into) {
    try {
      if (times_given_up_ > 0 && !std::has_single_bit(times_given_up_ + 1))
        throw trace::too_many_states(cause_of_giving_up_);
      learn(items, call, into);
    } catch (const trace::too_many_states& cause) {
      ++times_given_up_;
      cause_of_giving_up_ = cause.what();
      report_outside_write(call, into);
      throw;
    }
  }

  // `into.specialised`, if any, is a specialisation that the lambda kept to for as long as its frames let that be
  // checked.
  void learn(const domain& items, const trace::kernel_call& call, binding& into) {
    const source_position changed_near = latest_mismatch(call, into);
    const profile_scope timed("trace", call.where);
    // Nothing is known of the kernel yet, so the advice can only list what to look for.
    const slow_notice notice(call.where, build_step::learning,
                             "If it has a long loop with a plain counter, or a plain variable that changes under a "
                             "device condition, make that variable a val. Otherwise the likely cause is a great many "
                             "branches, ampcl compiled without optimisation, or a busy machine.");
    const trace::learned_kernel learned = trace::learn(into.runs, call, hooks().budget_divisor, hooks().reads_frames);
    if (items.tile.empty()) refuse_tile_memory(into.runs.record.memories);
    if (!learned.doubt.empty() && !std::exchange(has_warned_of_doubt_, true)) warn(learned.doubt);
    into.proved = learned.outcome == trace::verdict::proved;
    if (into.specialised != nullptr && add_version(learned, call, into, nullptr)) return;

    trace::graph served;
    const std::shared_ptr<specialisation> replaced = generalise(learned.flow, served);
    into.specialised = specialise(with_remembered_values(std::move(served), call), items, call.where);
    if (!add_version(learned, call, into, replaced)) throw trace::unrepeatable(call.where);
    count_rebuild(call, replaced != nullptr, changed_near);
  }

  // Tries whether the lambda still follows the latest version, but for values that are built into that. If so they
  // become parameters, with no learning. A plan that leaves some combinations of plain values out is not trusted with
  // this, since learning would try those too.
  bool adapt(const domain& items, const trace::kernel_call& call, binding& into) {
    const std::shared_ptr<const version> latest = version_at(0);
    if (latest == nullptr || into.specialised != nullptr) return false;
    if (!latest->plan.complete && !latest->plan.has_all_rows) return false;
    const source_position changed_near = latest_mismatch(call, into);
    const trace::graph& old = latest->specialised->learned;
    trace::replay_plan plan = latest->plan;
    trace::graph fresh = trace::with_all_values_free(old);
    plan.find_variable_events(fresh);
    if (!into.replay.follows(into.runs, call, fresh, plan)) return false;

    const profile_scope timed("trace", call.where);
    trace::for_each_host_value(fresh, [&](trace::event& each, std::int32_t& parameter) {
      each.bits = into.replay.arguments[static_cast<std::size_t>(std::exchange(parameter, trace::literal))];
    });
    std::optional<trace::graph> both = trace::generaliser(old, fresh).run();
    if (!both) return false;
    trace::graph served = with_remembered_values(std::move(*both), call);
    plan.find_variable_events(served);
    if (!into.replay.follows(into.runs, call, served, plan)) return false;
    try {
      into.specialised = specialise(std::move(served), items, call.where);
    } catch (const kernel_error&) {
      return false;  // Learning will say why, and knows what to do then.
    }
    into.proved = plan.complete;
    list(std::move(plan), into, latest->specialised);
    count_rebuild(call, true, changed_near);
    return true;
  }

  static source_position latest_mismatch(const trace::kernel_call& call, const binding& into) {
    return into.replay.mismatch.file != nullptr ? into.replay.mismatch : call.where;
  }

  void count_rebuild(const trace::kernel_call& call, bool same_shape, source_position changed_near) {
    if (++times_learned_ == suspicious_relearnings) warn_of_rebuilds(call.where, same_shape, changed_near);
  }

  static trace::graph with_remembered_values(trace::graph learned, const trace::kernel_call& call) {
    if (call.type_name == nullptr || !hooks().remembers_values) return learned;
    return remembered_values(call.type_name, call.where).merge(learned);
  }

  // Lists `into.specialised` with a plan from what was just learned, if the lambda follows that.
  bool add_version(const trace::learned_kernel& learned, const trace::kernel_call& call, binding& into,
                   const std::shared_ptr<specialisation>& replaced) {
    std::optional<trace::replay_plan> plan = learned.plan_for(into.specialised->learned);
    if (!plan || !into.replay.first_follows(into.runs, call, into.specialised->learned, *plan)) return false;
    list(std::move(*plan), into, replaced);
    return true;
  }

  void list(trace::replay_plan plan, binding& into, const std::shared_ptr<specialisation>& replaced) {
    auto added = std::make_shared<const version>(version{into.specialised, std::move(plan)});
    into.plan = {added, &added->plan};
    const std::lock_guard guard(listing_);
    std::erase_if(versions_, [&](const auto& each) { return each->specialised == replaced; });
    versions_.insert(versions_.begin(), std::move(added));
    if (versions_.size() > most_versions) versions_.pop_back();
    ++versions_made_;
  }

  // Makes `result` serve a known specialisation's launches as well as this one, if one has the same shape, and gives
  // that specialisation.
  std::shared_ptr<specialisation> generalise(const trace::graph& learned, trace::graph& result) {
    for (std::size_t position = 0; const auto known = version_at(position); ++position) {
      if (auto both = trace::generaliser(known->specialised->learned, learned).run()) {
        result = std::move(*both);
        return known->specialised;
      }
    }
    result = learned;
    return nullptr;
  }

  std::mutex learning_;
  std::size_t times_learned_ = 0;
  std::size_t times_given_up_ = 0;
  std::string cause_of_giving_up_;
  bool has_warned_of_doubt_ = false;
  std::mutex listing_;
  std::vector<std::shared_ptr<const version>> versions_;  // The most recently used first.
  std::atomic<std::size_t> versions_made_ = 0;
  std::atomic<bool> has_warned_of_host_ = false;
  std::atomic<bool> watches_outside_ = true;
};

// The key only narrows the search: whether a specialisation fits is decided by running the lambda.
class kernel_table {
 public:
  known_kernel& entry(const domain& items, const trace::kernel_call& call) {
    std::array<int, 3> tile{};
    std::copy(items.tile.begin(), items.tile.end(), tile.begin());
    const std::lock_guard guard(mutex_);
    return kernels_[{std::bit_cast<std::uintptr_t>(call.run), call.family, items.extent.size(), tile}];
  }

  void forget_specialisations() {
    const std::lock_guard guard(mutex_);
    for (auto& [key, kernel] : kernels_) kernel.forget_specialisations();
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<std::uintptr_t, std::size_t, std::size_t, std::array<int, 3>>, known_kernel> kernels_;
};

AMP_DETAIL_API void bind(const domain& items, const trace::kernel_call& call, binding& into) {
  immortal<kernel_table>().entry(items, call).bind(items, call, into);
}

AMP_DETAIL_API bool bind_or_warn(const domain& items, const trace::kernel_call& call, binding& into) {
  return immortal<kernel_table>().entry(items, call).bind_or_warn(items, call, into);
}

AMP_DETAIL_API void forget_specialisations() { immortal<kernel_table>().forget_specialisations(); }

}  // namespace amp::detail::launch
