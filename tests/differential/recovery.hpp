// A launch as the tracer hands it to the back end, and the route that interprets it with no pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "program.hpp"

namespace amp::detail::launch {
struct binding;
}

namespace differential {

// A global or constant memory of a kernel: one of the program's memories, or else bytes of its own.
struct buffer {
  std::optional<std::size_t> of_program{};
  std::vector<std::byte> own{};
};

struct recovered_launch {
  std::shared_ptr<const ir::kernel> code;  // Launches of one specialisation share it. Null if only the host can run it.
  std::vector<int> extent{};
  std::vector<buffer> buffers{};  // In the order of the kernel's arguments.
  std::vector<std::uint64_t> parameters{};
  std::optional<std::size_t> report{};  // In a kernel with checks: the buffer in which it reports a fault.
  memories contents{};                  // Before the launch, or after it if the host has run it.

  // An entry for each memory of `run`, which is `code` or what lowering has made of it.
  std::vector<std::span<std::byte>> bytes_for(const ir::kernel& run);
};

// `all` are the memories that the kernel's views are made over.
recovered_launch recover(const amp::detail::launch::binding& bound, const std::vector<int>& extent, memories& all);

// Learns the kernel of each of a program's launches, as for a device with its own shuffles if `with_sub_groups`.
std::vector<recovered_launch> recover_launches(const program& run, bool with_sub_groups = false);

}  // namespace differential
