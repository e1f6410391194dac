// Keeps what tracing a `compiled_kernel` found, so that later launches need not run its lambda.
//
// The lambda is traced with stand-ins: views that each have a home to themselves, and scalars that are marked with
// their number. That shows which argument each memory and parameter of the graph comes from. A *recording* holds this,
// and the values of all else, which are the captures. A launch fills a binding in from it, as a replay would have.
//
// A recording serves all arguments, with three exceptions for which the lambda is traced again:
// - It read an extent, which is a plain number, or compared pointers into two views. Each layout then has a recording.
// - A home has more than 2 GB, and so needs wider offsets.
// - Checks have been turned on or off.
// Tracing again would thaw the captures, so it is refused unless the earlier recordings can still be reproduced.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "amp/launch/compiled.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/launch/launch.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail::launch {

// The first of the views that lies in the same home as view number `which`.
inline std::size_t first_alias(std::span<const view_argument> views, std::size_t which) {
  std::size_t first = 0;
  while (views[first].source->current_home != views[which].source->current_home) ++first;
  return first;
}

// Calls `visit` with each number on which a recording depends.
template <class Visitor>
void for_each_fact(std::span<const view_argument> views, bool reads_layout, Visitor visit) {
  visit(get_check() ? 1 : 0);
  for (std::size_t which = 0; which < views.size(); ++which) {
    const trace::view_layout layout = layout_in_home(views[which]);
    visit(trace::needs_wide_offsets(layout) ? 1 : 0);
    if (!reads_layout) continue;
    for (const std::size_t each : {first_alias(views, which), layout.first_byte, layout.home_bytes}) visit(each);
    for (const int each : layout.extents) visit(static_cast<std::size_t>(each));
    for (const std::int64_t each : layout.strides) visit(static_cast<std::size_t>(each));
  }
}

class recording {
 public:
  recording(const domain& items, const compiled_call& given, binding& scratch) {
    try {
      trace_with_stand_ins(items, given, scratch, /*keeps_aliases=*/false);
    } catch (const kernel_error&) {
      if (!trace::has_read_layout()) throw;  // Otherwise it may have failed only because its views were apart.
    }
    reads_layout_ = trace::has_read_layout();
    if (reads_layout_) trace_with_stand_ins(items, given, scratch, /*keeps_aliases=*/true);
    for_each_fact(given.views, reads_layout_, [&](std::size_t fact) { facts_.push_back(fact); });
    specialised_ = scratch.specialised;
    plan_ = {scratch.plan->paths};
    plan_.variable_events = scratch.plan->variable_events;
    values_ = specialised_->inputs ? scratch.replay.learned_arguments() : scratch.replay.arguments;
    find_memories(scratch, given.where);
    find_arguments();
  }

  [[nodiscard]] bool serves(std::span<const view_argument> views) const {
    bool is_same = true;
    auto known = facts_.begin();
    for_each_fact(views, reads_layout_, [&](std::size_t fact) { is_same = *known++ == fact && is_same; });
    return is_same;
  }

  [[nodiscard]] bool has_graph_of(const recording& other) const { return specialised_ == other.specialised_; }

  // Whether the lambda, with the same stand-ins, still does what it did.
  [[nodiscard]] bool is_reproduced(binding& scratch) const {
    if (!scratch.replay.follows(scratch.runs, traced_.call, specialised_->learned, plan_)) return false;
    for (trace::memory_id id = 0; id < memories_.size(); ++id) {
      if (is_named(scratch, id) && scratch.memory({id}).table != memories_[id].table) return false;
    }
    return scratch.replay.arguments == values_;
  }

  void bind(const domain& items, const compiled_call& given, binding& into) {
    const bool has_aliases = bind_memories(given, into);
    into.specialised = has_aliases ? with_aliases(items, given.where, into.replay.memories) : specialised_;
    into.replay.arguments = values_;
    for (const auto& [parameter, number] : scalars_) into.replay.arguments[parameter] = given.scalars[number];
    for (const layout_parameter& each : layouts_) {
      const view_argument& view = given.views[each.view];
      into.replay.arguments[each.parameter] = trace::layout_number(layout_in_home(view), view.element, each.what);
    }
    if (into.specialised->inputs) into.replay.supply(*into.specialised->inputs, into.runs.record.memories);
  }

 private:
  struct recorded_memory {
    trace::memory_shape shape;
    std::vector<std::byte> table;
    std::vector<std::size_t> views{};  // The arguments that lie in it, if it is global.
  };

  struct layout_parameter {
    std::size_t parameter;
    std::size_t view;
    std::size_t what;
  };

  // No event names a variable that is declared and never used.
  static bool is_named(const binding& traced, trace::memory_id id) {
    return traced.replay.memories.partner(id) != trace::no_memory;
  }

  // The home of a stand-in is never looked into, so the address of a stand-in source serves as one.
  void trace_with_stand_ins(const domain& items, const compiled_call& given, binding& scratch, bool keeps_aliases) {
    sources_.clear();
    for (std::size_t which = 0; which < given.views.size(); ++which) {
      const runtime::source& real = *given.views[which].source;
      runtime::source& made = *sources_.emplace_back(std::make_shared<runtime::source>());
      made.host = real.host;
      made.bytes = real.bytes;
      made.home_offset = real.home_offset;
      made.home_bytes = real.home_bytes;
      made.current_home =
          reinterpret_cast<runtime::home*>(sources_[keeps_aliases ? first_alias(given.views, which) : which].get());
    }
    traced_ = given.with_stand_ins(sources_);
    trace::has_read_layout() = false;
    launch::bind(items, traced_.call, scratch);
  }

  void find_memories(const binding& traced, source_position where) {
    for (trace::memory_id id = 0; id < specialised_->learned.memories.size(); ++id) {
      if (!is_named(traced, id)) {
        memories_.push_back({{ir::address_space::tile}, {}});
        continue;
      }
      const trace::memory_use& used = traced.memory({id});
      recorded_memory& made = memories_.emplace_back(recorded_memory{used.shape, used.table});
      if (used.shape.space != ir::address_space::global) continue;
      for (std::size_t which = 0; which < sources_.size(); ++which) {
        if (sources_[which]->current_home == used.home) made.views.push_back(which);
      }
      if (!made.views.empty()) continue;
      throw kernel_error(used.first_view.where.file != nullptr ? used.first_view.where : where,
                         "this compiled_kernel uses an array, view or texture that it has captured. Make that a "
                         "parameter of type array_view, and pass it at each launch.");
    }
  }

  void find_arguments() {
    std::vector<bool> is_found(values_.size());
    for (const trace::edge& edge : specialised_->learned.edges) {
      for (std::size_t at = 0; at < edge.events.size(); ++at) {
        const trace::event& each = edge.events[at];
        const auto parameter = static_cast<std::size_t>(edge.parameters[at]);
        if (edge.parameters[at] == trace::literal || is_found[parameter]) continue;
        is_found[parameter] = true;
        const std::uint32_t line = each.extra >> trace::column_bits;
        if (each.kind == trace::event_kind::layout) {
          if (!reads_layout_) layouts_.push_back({parameter, memories_[each.immediate].views[0], each.extra});
        } else if (each.immediate == trace::always_parameter && line >= first_scalar_line) {
          scalars_.emplace_back(parameter, line - first_scalar_line);
        }
      }
    }
  }

  // Gives whether two memories of the graph are one in this launch.
  bool bind_memories(const compiled_call& given, binding& into) const {
    trace::memory_table& used = into.runs.record.memories;
    used.clear();
    into.replay.memories.reset(0);
    for (const recorded_memory& each : memories_) {
      trace::memory_id id = trace::no_memory;
      for (const std::size_t which : each.views) {
        const view_argument& view = given.views[which];
        id = used.of_view(layout_in_home(view), view.element.size, given.where);
      }
      if (each.views.empty()) id = used.of_variable(each.shape, {}, each.table, [](trace::memory_id) { return true; });
      into.replay.memories.append(id);
    }
    return used.size() < memories_.size();
  }

  // Passes take it that memories do not overlap. So those that do become one, in a copy of the graph.
  std::shared_ptr<specialisation> with_aliases(const domain& items, source_position where,
                                               const trace::memory_pairing& in_launch) {
    std::vector<trace::memory_id> joined(memories_.size());
    for (trace::memory_id id = 0; id < joined.size(); ++id) {
      while (in_launch.partner(joined[id]) != in_launch.partner(id)) ++joined[id];
    }
    const std::lock_guard lock(aliased_mutex_);
    std::shared_ptr<specialisation>& known = aliased_[joined];
    if (known != nullptr) return known;
    trace::graph merged = specialised_->learned;
    for (trace::edge& edge : merged.edges) {
      for (trace::event& each : edge.events) {
        if (trace::names_memory(each)) each.immediate = joined[each.immediate];
      }
    }
    return known = specialise(std::move(merged), items, where);
  }

  std::vector<std::shared_ptr<runtime::source>> sources_;
  stand_in_call traced_;
  bool reads_layout_ = false;
  std::vector<std::size_t> facts_;

  std::shared_ptr<specialisation> specialised_;
  trace::replay_plan plan_;            // With no checks of the frames, whose layout differs from caller to caller.
  std::vector<std::uint64_t> values_;  // Of the graph's parameters, when it was traced.
  std::vector<recorded_memory> memories_;
  std::vector<std::pair<std::size_t, std::size_t>> scalars_;  // A parameter, and the scalar that it takes.
  std::vector<layout_parameter> layouts_;

  fork_aware_mutex aliased_mutex_;
  std::map<std::vector<trace::memory_id>, std::shared_ptr<specialisation>> aliased_;
};

class frozen_kernel {
 public:
  void bind(const domain& items, const compiled_call& given, binding& into) {
    std::shared_ptr<recording> found = find(given);
    if (found == nullptr) {
      const std::lock_guard only_tracer(tracing_);
      found = find(given);
      if (found == nullptr) found = record(items, given, into);
    }
    found->bind(items, given, into);
  }

  // Call this before the lambda runs again.
  void require_same_captures(source_position where, const char* reason, binding& scratch) {
    std::unique_lock lock(listing_);
    const recordings due = witnesses_;
    lock.unlock();
    if (std::all_of(due.begin(), due.end(), [&](const auto& each) { return each->is_reproduced(scratch); })) return;
    throw kernel_error(where, std::string("this compiled_kernel has to run its lambda again, since ") + reason +
                                  ", but something that it captures by reference, or a global, has changed since its "
                                  "first launch. Capture that by value, or pass it as an argument.");
  }

 private:
  using recordings = std::vector<std::shared_ptr<recording>>;

  static constexpr std::size_t most_recordings = 256;

  std::shared_ptr<recording> find(const compiled_call& given) {
    const std::lock_guard lock(listing_);
    const auto found = std::find_if(recordings_.begin(), recordings_.end(),
                                    [&](const std::shared_ptr<recording>& each) { return each->serves(given.views); });
    if (found == recordings_.end()) return nullptr;
    std::rotate(recordings_.begin(), found, found + 1);
    return recordings_.front();
  }

  std::shared_ptr<recording> record(const domain& items, const compiled_call& given, binding& scratch) {
    require_same_captures(given.where, "it reads the extent of a view that has changed, or checks have been switched",
                          scratch);
    auto made = std::make_shared<recording>(items, given, scratch);
    const std::lock_guard lock(listing_);
    if (std::none_of(witnesses_.begin(), witnesses_.end(), [&](const auto& each) { return each->has_graph_of(*made); }))
      witnesses_.push_back(made);
    if (recordings_.size() == most_recordings) recordings_.pop_back();
    recordings_.insert(recordings_.begin(), made);
    return made;
  }

  fork_aware_mutex tracing_;
  fork_aware_mutex listing_;
  recordings recordings_;  // The most recently used first.
  recordings witnesses_;   // The first of each graph. Between them they hold every capture that has been read.
};

AMP_DETAIL_API std::shared_ptr<frozen_kernel> make_frozen_kernel() { return std::make_shared<frozen_kernel>(); }

AMP_DETAIL_API bool run_compiled(frozen_kernel& kernel, runtime::queue* queue, const domain& items,
                                 const compiled_call& call) {
  return run_bound(
      queue, items, call.where, [&](binding& into) { kernel.bind(items, call, into); },
      [&](binding& scratch) { kernel.require_same_captures(call.where, "it is launched on the host", scratch); });
}

}  // namespace amp::detail::launch
