// A back end on plain memory, whose kernels are C++ functions chosen by name.
//
// It runs a command only when something waits for it, so a missing wait or dependency always gives a wrong result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "amp/runtime/backend/backend.hpp"

namespace fake {

namespace runtime = amp::detail::runtime;

inline constexpr int fault_code = -1234;

// A queued command shares the memory, which so outlives its buffer.
using memory = std::shared_ptr<std::byte[]>;

inline runtime::buffer buffer_over(memory bytes) {
  return {{new memory(std::move(bytes)), [](void* handle) { delete static_cast<memory*>(handle); }}};
}

inline memory memory_of(const runtime::buffer& given) { return *static_cast<memory*>(given.handle.get()); }

inline void move_block(const std::byte* from, std::byte* to, const runtime::block& what) {
  for (std::size_t row = 0; row < what.rows; ++row) {
    std::memcpy(to + what.to.offset + row * what.to.pitch, from + what.from.offset + row * what.from.pitch,
                what.row_bytes);
  }
}

// Every argument is kept as memory.
using arguments = std::vector<memory>;

inline memory copy_of(std::span<const std::byte> bytes) {
  memory made(new std::byte[bytes.size()]);
  std::copy(bytes.begin(), bytes.end(), made.get());
  return made;
}

inline memory argument_from(const runtime::buffer& given) { return memory_of(given); }
inline memory argument_from(std::span<const std::byte> given) { return copy_of(given); }
inline memory argument_from(const runtime::scalar_argument& given) {
  return copy_of(std::as_bytes(std::span(&given.bits, 1)));
}

// The kernels take (int factor, global int* sum, global const int* in). "add_multiple" adds `factor * in[i]` to
// `sum[i]`, and "fault" loses the context.
struct program final : runtime::program {
  program(const std::string& label, const runtime::context& owner, bool faults)
      : runtime::program(label, owner.id), faults(faults) {
    parameter_count = 3;
    max_group_size = 1;
  }

  void run(const arguments& given, std::size_t items, runtime::context& owner) const {
    if (faults) return owner.mark_lost(fault_code);
    const auto ints = [&](std::size_t parameter) { return reinterpret_cast<int*>(given[parameter].get()); };
    for (std::size_t i = 0; i < items; ++i) ints(1)[i] += *ints(0) * ints(2)[i];
  }

  const bool faults;
};

class stream final : public runtime::stream {
 public:
  using runtime::stream::stream;

  runtime::command_pointer launch(const runtime::launch_request& call, const runtime::wait_list& earlier) override {
    const auto& built = static_cast<const program&>(call.built);
    arguments given(built.parameter_count);
    call.for_each_argument([&](std::size_t parameter, const auto& value) { given[parameter] = argument_from(value); });
    return add(earlier, [this, &built, given, items = call.range.global[0]] { built.run(given, items, *owner); });
  }

  runtime::command_pointer copy(const runtime::buffer& from, const runtime::buffer& to, const runtime::block& what,
                                const runtime::wait_list& earlier) override {
    return add(earlier, [from = memory_of(from), to = memory_of(to), what] { move_block(from.get(), to.get(), what); });
  }

  runtime::command_pointer mark(const runtime::wait_list& earlier) override {
    return add(earlier, [] {});
  }

  void flush() const override {}

  [[nodiscard]] std::size_t commands_run() {
    const std::lock_guard lock(mutex_);
    return run_;
  }

 private:
  struct command final : runtime::command {
    using runtime::command::command;

    [[nodiscard]] std::optional<amp::detail::timeline::interval> timestamps() const override { return std::nullopt; }
    void await() const override { static_cast<fake::stream&>(*on).run_up_to(number); }
  };

  struct task {
    runtime::wait_list earlier;
    std::function<void()> work;
  };

  runtime::command_pointer add(const runtime::wait_list& earlier, std::function<void()> work) {
    return submit([&](std::uint64_t number, bool /*should_start*/) {
      const std::lock_guard lock(mutex_);
      tasks_.push_back({earlier, std::move(work)});
      return std::make_shared<const command>(shared_from_this(), number);
    });
  }

  void run_up_to(std::uint64_t number) {
    const std::lock_guard lock(mutex_);
    for (; run_ < number; ++run_) {
      const task next = std::exchange(tasks_[run_], {});
      for (const runtime::command_pointer& each : next.earlier) static_cast<void>(each->succeeds());
      next.work();
    }
  }

  inline static std::recursive_mutex mutex_;  // One for all streams, since they wait for each other.
  std::vector<task> tasks_;
  std::size_t run_ = 0;
};

struct context final : runtime::context {
  using runtime::context::context;

  runtime::buffer allocate(std::size_t bytes, bool zeroed) override {
    return buffer_over(copy_of(std::vector(bytes, zeroed ? std::byte{0} : std::byte{0xAB})));
  }

  [[nodiscard]] bool works_in_place() const override { return info.has_unified_memory; }
  runtime::buffer wrap(std::byte* host, std::size_t /*bytes*/) override { return buffer_over({memory(), host}); }

  void upload(const std::byte* from, const runtime::buffer& to, const runtime::block_list& what) override {
    for (const runtime::block& each : what.blocks()) move_block(from, memory_of(to).get(), each);
  }

  void download(const runtime::buffer& from, std::byte* to, const runtime::block_list& what) override {
    for (const runtime::block& each : what.blocks()) move_block(memory_of(from).get(), to, each);
  }

  void copy(const runtime::buffer& from, const runtime::buffer& to, const runtime::block_list& what) override {
    upload(memory_of(from).get(), to, what);
  }

  std::shared_ptr<runtime::program> build(const std::string& source, const std::string& name,
                                          const std::string& label) override {
    if (name != "add_multiple" && name != "fault") throw amp::runtime_exception("no compiler for:\n" + source);
    return std::make_shared<program>(label, *this, name == "fault");
  }

  std::shared_ptr<runtime::stream> create_stream(runtime::stream_options options) override {
    return std::make_shared<stream>(shared_from_this(), options.starts_at_once, false);
  }
};

class device final : public runtime::device {
 public:
  device(const std::string& path, bool works_in_place) : runtime::device(describe(path, works_in_place)) {}

 private:
  static runtime::device_info describe(const std::string& path, bool works_in_place) {
    runtime::device_info made;
    made.backend = "fake";
    made.name = made.path = path;
    made.has_unified_memory = works_in_place;
    made.max_group_size = 1;
    made.max_item_sizes = {1, 1, 1};
    made.max_argument_bytes = 1024;
    made.max_allocation_bytes = 1 << 20;
    return made;
  }

  std::shared_ptr<runtime::context> create_context() override { return std::make_shared<context>(info); }
};

class backend final : public runtime::backend {
 public:
  std::vector<runtime::device*> devices() override { return {&own_memory_, &in_place_}; }

  runtime::device* find_device(const std::string& path) override {
    for (runtime::device* each : devices()) {
      if (each->info.path == path) return each;
    }
    return nullptr;
  }

 private:
  device own_memory_{"fake:own-memory", false}, in_place_{"fake:in-place", true};
};

}  // namespace fake
