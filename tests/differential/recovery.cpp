#include "recovery.hpp"

#include <map>

#include "amp/ir/verifier.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/runtime/memory.hpp"
#include "support/ir_interpreter.hpp"

namespace differential {

void interpret_recovered(const amp::detail::launch::domain& items, const amp::detail::trace::kernel_call& call,
                         memories& all) {
  // Borrowing memory that views already cover gives their home.
  std::map<const void*, std::span<std::byte>> bytes_of_home;
  for (memory& each : all)
    bytes_of_home[amp::detail::runtime::borrow(each.bytes.data(), each.bytes.size(), 1)->current_home] = each.bytes;

  amp::detail::launch::binding bound;
  bound.runs.thrift = setting("AMP_TEST_THRIFT", 1);
  amp::detail::launch::bind(items, call, bound);
  ir::verify(bound.form->code);

  std::vector<std::vector<std::byte>> tables;
  std::vector<std::span<std::byte>> buffers;
  for (const auto& origin : bound.form->memories) {
    const auto& use = bound.memory(origin);
    buffers.push_back(use.home != nullptr ? bytes_of_home.at(use.home) : tables.emplace_back(use.table));
  }
  testing::ir_interpreter(bound.form->code, buffers, bound.replay.arguments)
      .run({items.extent.begin(), items.extent.end()});
}

}  // namespace differential
