// What one command of a direct stream has to do: run a kernel, copy a block, or nothing.
#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/direct/memory.hpp"
#include "amp/runtime/direct/pool.hpp"
#include "amp/runtime/direct/program.hpp"
#include "amp/support/timeline.hpp"

namespace amp::detail::runtime::direct {

class task {
 public:
  task() = default;

  task(const memory& from, const memory& to, const block& what) : held_{from, to}, copied_(what) {}

  explicit task(const launch_request& call)
      : kernel_(&static_cast<program&>(call.built)), ids_(call.range.global), arguments_(call.built.parameter_count) {
    call.for_each_argument(
        [this](std::size_t parameter, const auto& value) { arguments_[parameter] = word_for(value); });
  }

  [[nodiscard]] const program* kernel() const { return kernel_; }
  [[nodiscard]] std::size_t work_items() const { return ids_[0] * ids_[1] * ids_[2]; }
  [[nodiscard]] std::size_t stack_bytes() const { return kernel_ != nullptr ? kernel_->stack_bytes : 0; }

  // Gives when it started and ended.
  timeline::interval run(pool& threads) const {
    const std::int64_t start = timeline::now();
    if (copied_) copy_block(held_[0].get(), held_[1].get(), *copied_);
    if (kernel_ == nullptr) return {start, timeline::now()};

    const int error_before = errno;  // The maths library sets it, and this may be the application's thread.
    const std::int64_t allowance = kernel_->history.time_to_work_alone();
    const auto stays_alone = [&] { return allowance > 0 && timeline::now() - start < allowance; };
    const bool was_shared = threads.run({run_work_items, this, work_items()}, stays_alone);
    errno = error_before;
    const std::int64_t end = timeline::now();
    kernel_->history.add(end - start, allowance > 0, was_shared);
    return {start, end};
  }

 private:
  static void run_work_items(const void* self, std::size_t first, std::size_t end, bool is_alone) {
    const task& launch = *static_cast<const task*>(self);
    const std::size_t columns = launch.ids_[0], rows = launch.ids_[1];
    const program::entry_point run = launch.kernel_->run;
    std::size_t x = first % columns, y = first / columns % rows, z = first / columns / rows;
    for (std::size_t each = first; each < end; ++each) {
      run(launch.arguments_.data(), x, y, z, is_alone);
      if (++x < columns) continue;
      x = 0;
      if (++y < rows) continue;
      y = 0;
      ++z;
    }
  }

  static std::uint64_t word_for(scalar_argument scalar) { return scalar.bits; }

  std::uint64_t word_for(const buffer& given) {
    const memory& held = memory_of(given);
    if (held.use_count() > 0) held_.push_back(held);
    return reinterpret_cast<std::uintptr_t>(held.get());
  }

  std::uint64_t word_for(std::span<const std::byte> bytes) {
    return reinterpret_cast<std::uintptr_t>(tables_.emplace_back(bytes.begin(), bytes.end()).data());
  }

  program* kernel_ = nullptr;
  std::array<std::size_t, 3> ids_{};
  std::vector<std::uint64_t> arguments_;
  std::vector<std::vector<std::byte>> tables_;
  std::vector<memory> held_;
  std::optional<block> copied_;
};

}  // namespace amp::detail::runtime::direct
