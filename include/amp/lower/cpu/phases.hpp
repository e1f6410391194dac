// Splits a tiled kernel at its barriers, so that one thread can run each part for the whole tile in turn.
//
// A phase is all the code that runs from the start, or from one barrier, up to the next barriers. Phases talk through
// memory alone. A value that crosses a barrier is computed again if that is cheap, is kept once if the whole tile
// agrees on it, and is otherwise kept for each work-item.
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

// A value that the tile agrees on. Work-items store it in `next`, which becomes `current` between phases.
struct tile_value {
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
  std::vector<tile_value> tile_values;
  // An int32 to which a barrier stores its phase. It and the memories after it are uniform.
  std::uint64_t next_phase = 0;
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
    for (auto& [kept, place] : kept_) {
      if (analysis_.varies(kept)) place.current = place.next = add(ir::address_space::item, place.of);
    }
    result_.next_phase = add(ir::address_space::thread, {scalar::int32});
    for (auto& [kept, place] : kept_) {
      if (analysis_.varies(kept)) continue;
      place.current = add(ir::address_space::thread, place.of);
      place.next = add(ir::address_space::thread, place.of);
      result_.tile_values.push_back(place);
    }
    build_phases();
    for (phase& each : result_.phases) each.body.memories = memories;
    return std::move(result_);
  }

 private:
  // From a statement to the end of its region, for a barrier and each construct around it, outermost first.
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

    // The rest of a loop's body is followed by the whole loop, inside one block that takes the exits of both.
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

    value supply(value wanted) override {
      if (owner_.is_recomputed(wanted)) {
        statement again = copy_of(*owner_.definitions_[wanted]);
        const value result = again.result;
        build().append(std::move(again));
        return result;
      }
      const tile_value& place = owner_.kept_.try_emplace(wanted, tile_value{original().values[wanted]}).first->second;
      return build().load(place.current, place.of, build().int32(0));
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

  // Recomputing an index keeps its accesses contiguous, where a kept one could be anything.
  [[nodiscard]] bool is_cheap(value of, int& budget) const {
    const statement& each = *definitions_[of];
    if (ir::family_of(each.op) == ir::family::leaf || !analysis_.varies(of)) return true;
    if (!ir::is_pure(each.op) || ir::is_floating(kernel_.values[of].element) || --budget < 0) return false;
    if (divides_integers(kernel_, each) && definitions_[each.operands[1]]->op != operation::constant) return false;
    return std::all_of(each.operands.begin(), each.operands.end(),
                       [&](value operand) { return is_cheap(operand, budget); });
  }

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
  std::vector<path> starts_{path{}};
  std::unordered_map<const statement*, std::size_t> phase_after_;
  std::map<value, tile_value> kept_;
  phased_kernel result_;
};

// Requires every barrier to be uniform.
inline phased_kernel split_at_barriers(const ir::kernel& kernel) { return phase_splitter(kernel).run(); }

}  // namespace amp::detail::passes
