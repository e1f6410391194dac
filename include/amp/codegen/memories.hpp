// Names and declares a kernel's memories, from how the kernel accesses them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "amp/codegen/prelude.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::codegen {

inline std::string parameter_name(std::size_t parameter) { return "p" + std::to_string(parameter); }

// The tile memory through which lanes exchange values, if the device has no instruction for that.
inline constexpr const char* shuffled_words = "shuffled";

class memory_table {
 public:
  memory_table(const ir::kernel& kernel, prelude& helpers, bool written_is_volatile)
      : helpers_(helpers), written_is_volatile_(written_is_volatile) {
    for (const ir::memory& each : kernel.memories) add(each);
    ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
      synchronises_ |= each.op == ir::operation::barrier || each.op == ir::operation::fence || ir::is_atomic(each);
      if (each.op == ir::operation::lane_exchange)
        shuffled_count_ = std::accumulate(kernel.tile.begin(), kernel.tile.end(), 1, std::multiplies<>());
      if (!ir::accesses_memory(each) || each.op == ir::operation::lane_exchange) return;
      entry& accessed = entries_[each.immediate];
      const ir::scalar element = in_memory(ir::accessed_type(kernel, each)).element;
      accessed.is_mixed |= accessed.element.value_or(element) != element;
      accessed.element = std::max(accessed.element.value_or(element), element, [](ir::scalar left, ir::scalar right) {
        return ir::size_of(left) < ir::size_of(right);
      });
      accessed.has_vectors |= ir::accessed_type(kernel, each).lanes > 1;
      accessed.is_written |= ir::writes_memory(each);
    });
  }

  [[nodiscard]] const std::string& qualifier(std::size_t memory) const { return entries_[memory].qualifier; }

  // An expression for the memory as an array of `element`.
  std::string array(std::size_t memory, ir::scalar element) {
    const entry& accessed = entries_[memory];
    if (!accessed.is_mixed) return accessed.name;
    return "((" + pointer_to(memory, {element}) + ')' + accessed.name + ')';
  }

  std::string pointer_to(std::size_t memory, ir::type of) {
    return pointer_prefix(entries_[memory]) + helpers_.aliasing_type(in_memory(of)) + '*';
  }

  [[nodiscard]] std::vector<std::string> arguments() const {
    std::vector<std::string> declared;
    for (const entry& each : entries_) {
      if (!each.is_argument) continue;
      // `restrict` would let the compiler keep an element in a register while another work-item changes it.
      const bool is_shared = each.is_written && synchronises_;
      declared.push_back(pointer_prefix(each) + type_name({each.element.value_or(ir::scalar::uint8)}) +
                         (is_shared ? "* " : "* restrict ") + each.name);
    }
    return declared;
  }

  // The statements that open the function, once its parameters have their names.
  [[nodiscard]] std::vector<std::string> declarations() const {
    std::vector<std::string> declared;
    if (shuffled_count_ > 0)
      declared.push_back(std::string("local uint ") + shuffled_words + '[' + std::to_string(shuffled_count_) + "];");
    for (const entry& each : entries_) {
      if (each.memory.starts_at_view && each.element)
        declared.push_back(each.name + " += " + parameter_name(each.memory.view_start.value_or(0)) + ';');
      if (each.is_argument || !each.element) continue;
      const std::size_t size = ir::size_of(*each.element);
      declared.push_back(std::string(each.qualifier == "local" ? "local " : "") +
                         (written_is_volatile_ ? "volatile " : "") + type_name({*each.element}) + ' ' + each.name +
                         '[' + std::to_string((each.memory.bytes + size - 1) / size) + ']' + alignment_of(each) + ';');
    }
    return declared;
  }

 private:
  struct entry {
    ir::memory memory;
    std::string name;
    std::string qualifier;
    bool is_argument = false;
    std::optional<ir::scalar> element{};  // The widest type accessed; empty if the memory is unused.
    bool is_mixed = false;
    bool is_written = false;
    bool has_vectors = false;
  };

  static std::string alignment_of(const entry& of) {
    if (of.memory.space == ir::address_space::thread) return " __attribute__((aligned(64)))";
    return of.has_vectors ? " __attribute__((aligned(16)))" : "";
  }

  void add(ir::memory memory) {
    // Every device takes this many constant arguments, of this size in all.
    constexpr int most_constants = 8;
    constexpr std::size_t most_constant_bytes = 65536;
    const std::string number = std::to_string(entries_.size());
    if (memory.space == ir::address_space::global) {
      entries_.push_back({memory, "buffer" + number, "global", true});
    } else if (memory.space == ir::address_space::constant) {
      constant_bytes_ += memory.bytes;
      const bool fits = ++constants_ <= most_constants && constant_bytes_ <= most_constant_bytes;
      entries_.push_back({memory, "table" + number, fits ? "constant" : "global", true});
    } else if (memory.space == ir::address_space::tile) {
      entries_.push_back({memory, "tile" + number, "local"});
    } else {
      entries_.push_back({memory, "array" + number, "private"});
    }
  }

  [[nodiscard]] std::string pointer_prefix(const entry& of) const {
    if (of.is_written && written_is_volatile_) return of.qualifier + " volatile ";
    return of.qualifier + (of.is_written || of.qualifier == "constant" ? " " : " const ");
  }

  prelude& helpers_;
  bool written_is_volatile_;
  std::vector<entry> entries_;
  bool synchronises_ = false;
  int shuffled_count_ = 0;
  int constants_ = 0;
  std::size_t constant_bytes_ = 0;
};

}  // namespace amp::detail::codegen
