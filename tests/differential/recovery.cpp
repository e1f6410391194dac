#include "recovery.hpp"

#include <map>

#include "amp/ir/verifier.hpp"
#include "amp/runtime/memory/memory.hpp"
#include "support/ir_interpreter.hpp"

namespace differential {

void interpret_recovered(const amp::detail::launch::binding& bound, const std::vector<int>& extent, memories& all) {
  // Borrowing memory that views already cover gives their home.
  std::map<const void*, std::span<std::byte>> bytes_of_home;
  for (memory& each : all)
    bytes_of_home[amp::detail::runtime::borrow(each.bytes.data(), each.bytes.size(), 1)->current_home] = each.bytes;

  ir::verify(bound.form->code);

  std::vector<std::vector<std::byte>> tables;
  std::vector<std::span<std::byte>> buffers;
  for (const auto& origin : bound.form->memories) {
    const auto& use = bound.memory(origin);
    buffers.push_back(use.home != nullptr ? bytes_of_home.at(use.home) : tables.emplace_back(use.table));
  }
  testing::ir_interpreter(bound.form->code, buffers, bound.replay.arguments).run(extent);
}

}  // namespace differential
