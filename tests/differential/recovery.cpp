#include "recovery.hpp"

#include <map>

#include "amp/ir/verifier.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/runtime/memory/memory.hpp"
#include "support/ir_interpreter.hpp"

namespace differential {
namespace {

bool is_argument(const ir::memory& of) {
  return of.space == ir::address_space::global || of.space == ir::address_space::constant;
}

}  // namespace

std::vector<std::span<std::byte>> recovered_launch::bytes_for(const ir::kernel& run) {
  std::vector<std::span<std::byte>> bytes;
  std::size_t used = 0;
  for (const ir::memory& each : run.memories) {
    bytes.emplace_back();
    if (!is_argument(each)) continue;
    buffer& given = buffers.at(used++);
    bytes.back() = given.of_program ? contents[*given.of_program].bytes : given.own;
  }
  testing::require_defined(used == buffers.size(), "the kernel takes fewer buffers than its launch gives");
  return bytes;
}

recovered_launch recover(const amp::detail::launch::binding& bound, const std::vector<int>& extent, memories& all) {
  // Borrowing memory that views already cover gives their home.
  std::map<const void*, std::size_t> memory_of_home;
  for (std::size_t which = 0; which < all.size(); ++which) {
    memory& each = all[which];
    memory_of_home[amp::detail::runtime::borrow(each.bytes.data(), each.bytes.size(), 1)->current_home] = which;
  }

  const auto& learned = bound.specialised;
  recovered_launch made{
      .code = {learned, &learned->code}, .extent = extent, .parameters = bound.replay.arguments, .contents = all};
  for (std::size_t which = 0; which < learned->memories.size(); ++which) {
    if (!is_argument(learned->code.memories[which])) continue;
    const auto& use = bound.memory(learned->memories[which]);
    made.buffers.push_back(use.home != nullptr ? buffer{memory_of_home.at(use.home)} : buffer{.own = use.table});
  }
  if (!learned->checks.empty()) {
    made.report = made.buffers.size();
    const std::size_t words = amp::detail::passes::report_field::item + extent.size();
    made.buffers.push_back({.own = std::vector<std::byte>(words * sizeof(std::int32_t))});
  }
  return made;
}

outcome by_recovery(const program& run) {
  outcome came;
  for (recovered_launch& once : recover_launches(run)) {
    if (once.code == nullptr) {
      came.used_host = true;
    } else {
      ir::verify(*once.code);
      testing::ir_interpreter(*once.code, once.bytes_for(*once.code), once.parameters).run(once.extent);
    }
    came.results.push_back({came.results.size(), std::move(once.contents)});
  }
  return came;
}

}  // namespace differential
