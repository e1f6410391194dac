// Splits a tiled kernel at its barriers into *phases*, so that one thread can run each phase for the whole tile in
// turn. A phase is all the code that may run from the start, or from one barrier, until the next barrier or the end.
//
//   i = local_index + 1            phase 0:  i = local_index + 1
//   x = load a[i]                            x = load a[i];  store kept_x = x
//   n = load b[0]                            n = load b[0];  store next_n = n
//   barrier                 ->               store next_phase = 1
//   store c[i] = x * n             phase 1:  i = local_index + 1
//                                            store c[i] = load kept_x * load current_n
//
// Each phase is a kernel of its own, so a value can cross a barrier in only three ways:
// - It is computed again, if it is a leaf or a little integer arithmetic that varies, as `i` is. A load is never
//   repeated, since the memory may have changed.
// - It is kept in memory for each work-item, if it varies, as `x` does.
// - It is kept once for the tile, if it is uniform, as `n` is. That takes two memories: in a loop, the first work-item
//   stores the value for the next turn while later ones still need that of the current turn.
//
// What must hold:
// - Every barrier is reached by the whole tile or by none of it, so all work-items agree on the next phase.
//   lower/divergence.hpp checks that.
// - No barrier stands between the assignment of a variable and its read. Only values are kept.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/copier.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// The memories that keep a value across a barrier. Work-items store it in `next` and load it from `current`.
// If each work-item has its own, those are one memory. Otherwise the caller copies `next` to `current` between phases.
struct kept_value {
  ir::type of;
  std::uint64_t current = 0;
  std::uint64_t next = 0;
};

struct phase {
  ir::kernel body;
  std::set<std::size_t> successors{};  // The phases that may follow.
  bool may_finish = false;             // Whether the tile may end in this one.
};

struct phased_kernel {
  std::vector<phase> phases;
  std::vector<kept_value> tile_values;  // Those that are kept once for the tile.
  // The memory, of one int32, in which a barrier stores the number of the phase that follows it. All work-items store
  // the same in this memory and in those after it.
  std::uint64_t next_phase = 0;

  // Those of `tile_values` that must move on after a phase.
  [[nodiscard]] std::vector<kept_value> values_stored_by(const ir::kernel& phase_body) const {
    std::vector<kept_value> stored = tile_values;
    std::erase_if(stored, [&](const kept_value& each) {
      return !ir::contains(phase_body.body, [&](const statement& other) {
        return other.op == operation::store && other.immediate == each.next;
      });
    });
    return stored;
  }
};

class phase_splitter {
 public:
  explicit phase_splitter(const ir::kernel& kernel) : kernel_(kernel) {
    path trail;
    find_barriers(kernel.body, trail);
  }

  phased_kernel run() {
    // The first attempt finds which values must be kept, and the second keeps them.
    build_phases();
    std::vector<ir::memory> memories = kernel_.memories;
    const auto add = [&](ir::address_space space, ir::type of) {
      memories.push_back({space, ir::size_of(of.element)});
      return memories.size() - 1;
    };
    for (auto& [original, kept] : kept_) {
      if (analysis_.varies(original)) kept.current = kept.next = add(ir::address_space::item, kept.of);
    }
    result_.next_phase = add(ir::address_space::thread, {scalar::int32});
    for (auto& [original, kept] : kept_) {
      if (analysis_.varies(original)) continue;
      kept.current = add(ir::address_space::thread, kept.of);
      kept.next = add(ir::address_space::thread, kept.of);
      result_.tile_values.push_back(kept);
    }
    build_phases();
    for (phase& each : result_.phases) each.body.memories = memories;
    return std::move(result_);
  }

 private:
  // Where a barrier stands. There is one span for each construct around it, outermost first, and a last one for the
  // barrier itself. Each runs from that statement to the end of its region. The start of the kernel is the empty path.
  using path = std::vector<std::span<const statement>>;

  class phase_copier : public copier {
   public:
    phase_copier(phase_splitter& owner, builder& build, phase& built)
        : copier(owner.kernel_, build), owner_(owner), built_(built) {}

    void copy_from(const path& start) {
      build().construct(operation::block, end_,
                        [&] { built_.may_finish |= start.empty() ? copy(original().body) : resume(start); });
    }

   private:
    using copier::copy;

    // Copies what runs after a barrier, and returns whether control reaches the end of the outermost region.
    // Each construct around the barrier becomes a block that holds the rest of its contents. For a loop, the block then
    // holds the whole loop as well, for the later turns, and takes the exits of both.
    bool resume(std::span<const std::span<const statement>> start) {
      const statement& construct = start[0][0];
      if (start.size() > 1) {
        statement block{.op = operation::block, .immediate = rename_label(construct.immediate)};
        block.body = build().collect([&] {
          if (!resume(start.subspan(1)) || construct.op != operation::loop) return;
          forget_local_variables(construct.body);
          build().construct(operation::loop, build().kernel().add_label(), [&] { copy(construct.body); });
        });
        const bool goes_on = ir::falls_through(block);
        build().append(std::move(block));
        if (!goes_on) return false;
      }
      return copy(start[0].subspan(1));
    }

    // A variable may have only one read, so the second copy of a loop's body needs new variables for those that it
    // assigns and then reads.
    void forget_local_variables(const region& body) {
      std::map<std::uint64_t, operation> first_access;
      ir::for_each_statement(body, [&](const statement& each) {
        if (each.op != operation::read && each.op != operation::assign) return;
        const operation first = first_access.try_emplace(each.immediate, each.op).first->second;
        if (first == operation::assign && each.op == operation::read) forget_variable(each.immediate);
      });
    }

    bool copy(const statement& each) override {
      if (each.op == operation::barrier) {
        const std::size_t next = owner_.phase_after_[&each];
        built_.successors.insert(next);
        build().store(owner_.result_.next_phase, build().int32(0), build().constant({scalar::int32}, next));
        build().exit(end_);
        return false;
      }
      built_.may_finish |= each.op == operation::exit && each.immediate == ir::kernel_label;
      const bool goes_on = copier::copy(each);
      if (const auto kept = owner_.kept_.find(each.result); kept != owner_.kept_.end()) {
        build().store(kept->second.next, build().int32(0), (*this)(each.result));
      }
      return goes_on;
    }

    // Called for a value that an earlier phase defined.
    value supply(value wanted) override {
      if (owner_.is_recomputed(wanted)) {
        statement again = copy_of(*owner_.definitions_[wanted]);
        const value result = again.result;
        build().append(std::move(again));
        return result;
      }
      const kept_value& kept = owner_.kept_.try_emplace(wanted, kept_value{original().values[wanted]}).first->second;
      return build().load(kept.current, kept.of, build().int32(0));
    }

    phase_splitter& owner_;
    phase& built_;
    std::uint64_t end_ = rename_label(ir::kernel_label);
  };

  void find_barriers(const region& statements, path& trail) {
    for (std::size_t at = 0; at < statements.size(); ++at) {
      const statement& each = statements[at];
      trail.push_back(std::span(statements).subspan(at));
      if (each.op == operation::barrier) {
        phase_after_[&each] = starts_.size();
        starts_.push_back(trail);
      }
      find_barriers(each.body, trail);
      find_barriers(each.otherwise, trail);
      trail.pop_back();
    }
  }

  // Whether a value follows from leaves and uniform values by at most `budget` cheap statements.
  [[nodiscard]] bool is_cheap(value of, int& budget) const {
    const statement& each = *definitions_[of];
    if (ir::family_of(each.op) == ir::family::leaf || !analysis_.varies(of)) return true;
    if (!ir::is_pure(each.op) || ir::is_floating(kernel_.values[of].element) || --budget < 0) return false;
    if (divides_integers(kernel_, each) && definitions_[each.operands[1]]->op != operation::constant) return false;
    return std::all_of(each.operands.begin(), each.operands.end(),
                       [&](value operand) { return is_cheap(operand, budget); });
  }

  // The vectoriser can see that a recomputed index is consecutive across the lanes. One from memory could be anything.
  [[nodiscard]] bool is_recomputed(value of) const {
    int budget = 12;
    return ir::family_of(definitions_[of]->op) == ir::family::leaf || (analysis_.varies(of) && is_cheap(of, budget));
  }

  void build_phases() {
    result_.phases.assign(starts_.size(), {empty_like(kernel_)});
    for (std::size_t which = 0; which < starts_.size(); ++which) {
      phase& built = result_.phases[which];
      builder build(built.body, built.body.body);
      phase_copier(*this, build, built).copy_from(starts_[which]);
    }
  }

  const ir::kernel& kernel_;
  uniformity analysis_{kernel_};
  std::vector<const statement*> definitions_ = definitions_in(kernel_);
  std::vector<path> starts_{path{}};  // By phase.
  std::unordered_map<const statement*, std::size_t> phase_after_;
  std::map<value, kept_value> kept_;
  phased_kernel result_;
};

// Phase 0 starts the kernel, and phase k follows the k-th barrier in program order. All have the same memories.
inline phased_kernel split_at_barriers(const ir::kernel& kernel) { return phase_splitter(kernel).run(); }

}  // namespace amp::detail::passes
