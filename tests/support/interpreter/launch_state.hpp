// What an interpreted launch is given, and what its work-items share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "support/interpreter/memory.hpp"

namespace testing {

namespace ir = amp::detail::ir;

// The launch of a lowered kernel, as OpenCL is told of it.
struct ndrange {
  std::vector<int> global;  // Work-items, in OpenCL's order of dimensions. It has all three.
  std::vector<int> local;
  std::vector<std::int32_t> launch_arguments{};
  bool fuses_multiply_add = false;  // A device may round `multiply_add` once or twice.
};

// One call of `print`.
struct printed_line {
  std::uint64_t format = 0;
  std::vector<std::uint64_t> values;
};

// Gives each lane of each value and variable a word in a work-item's array of registers.
struct register_layout {
  explicit register_layout(const ir::kernel& kernel) : of_value(kernel.values.size()) {
    for (const ir::variable& each : kernel.variables)
      of_variable.push_back(std::exchange(words, words + each.of.lanes));
    variable_words = words;
    ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
      if (each.result != ir::no_value)
        of_value[each.result] = std::exchange(words, words + kernel.values[each.result].lanes);
    });
  }

  std::vector<std::size_t> of_value, of_variable;  // The first word of each.
  std::size_t variable_words = 0;                  // The variables come first.
  std::size_t words = 0;
};

struct launch_state {
  const ir::kernel& kernel;
  std::vector<std::uint64_t> parameters;
  std::vector<checked_memory> memories{};  // The entries for a work-item's own memories are empty.
  const ndrange* range = nullptr;          // Null unless the kernel is lowered.
  register_layout layout{kernel};
  std::vector<printed_line> printed{};
};

}  // namespace testing
