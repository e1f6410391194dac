// Declares the memories of a graph in an IR kernel and numbers them, leaving out those that are never accessed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/trace/graph/graph.hpp"

namespace amp::detail::trace {

// Where an IR memory came from.
struct memory_origin {
  memory_id in_graph = no_memory;
  bool written = false;
};

class ir_memories {
 public:
  std::vector<memory_origin> origins;  // One for each memory of the kernel.

  ir_memories(const graph& source, ir::kernel& kernel)
      : graph_(source), kernel_(kernel), uses_(source.memories.size()) {
    for (const edge& each : source.edges) {
      for (const event& what : each.events) {
        if (what.kind == event_kind::initialise) uses_[what.immediate].has_table = true;
        if (what.kind == event_kind::operation && names_memory(what) && what.op != ir::operation::load)
          uses_[what.immediate].written = true;
      }
    }
  }

  // A private array that starts as a table and is never written is just the table.
  [[nodiscard]] bool is_only_table(memory_id of) const { return uses_[of].has_table && !uses_[of].written; }

  std::size_t accessed(memory_id of) {
    return is_only_table(of) ? table(of)
                             : number_of(uses_[of].memory, of, graph_.memories[of].space, uses_[of].written);
  }

  // Call this before the memory's first access.
  void note_view_start(memory_id of, std::uint32_t parameter) { uses_[of].view_start = parameter; }

  std::size_t table(memory_id of) { return number_of(uses_[of].table, of, ir::address_space::constant, false); }

 private:
  static constexpr std::size_t unnumbered = SIZE_MAX;

  struct use {
    bool written = false;
    bool has_table = false;
    std::size_t memory = unnumbered;
    std::size_t table = unnumbered;
    std::optional<std::uint32_t> view_start{};
  };

  std::size_t number_of(std::size_t& known, memory_id of, ir::address_space space, bool written) {
    if (known != unnumbered) return known;
    const std::size_t bytes = graph_.memories[of].bytes;
    // A table whose length may change could outgrow constant memory.
    kernel_.memories.push_back({space == ir::address_space::constant && bytes == 0 ? ir::address_space::global : space,
                                bytes, uses_[of].view_start});
    origins.push_back({of, written});
    return known = origins.size() - 1;
  }

  const graph& graph_;
  ir::kernel& kernel_;
  std::vector<use> uses_;
};

}  // namespace amp::detail::trace
