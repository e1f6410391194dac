// The direct back end: runs kernels on the CPU with no driver in between. The machine's clang compiles the same OpenCL
// C that a driver would get, and a pool of our own threads calls it.
//
// It runs only the CPU form, which needs no work-groups. For all else, such as the scalar form, hand-written kernels
// and OpenCL's own objects, each of its devices has a twin: the same processor as an OpenCL driver offers it.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "amp/runtime/backend/backend.hpp"
#include "amp/runtime/direct/compiler.hpp"
#include "amp/runtime/direct/memory.hpp"
#include "amp/runtime/direct/pool.hpp"
#include "amp/runtime/direct/processor.hpp"
#include "amp/runtime/direct/program.hpp"
#include "amp/runtime/direct/stream.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/support/process/fork.hpp"

namespace amp::detail::runtime::direct {

class context final : public runtime::context {
 public:
  context(const device_info& info, const compiler& clang, pool& threads, bool is_whole)
      : runtime::context(info), clang_(clang), threads_(threads), is_whole_(is_whole) {}

  buffer allocate(std::size_t bytes, bool /*zeroed*/) override { return zeroed_buffer(bytes); }
  [[nodiscard]] bool works_in_place() const override { return true; }
  buffer wrap(std::byte* host, std::size_t /*bytes*/) override { return buffer_over(host); }

  void upload(const std::byte* from, const buffer& to, const block_list& what) override {
    copy_blocks(from, memory_of(to).get(), what);
  }

  void download(const buffer& from, std::byte* to, const block_list& what) override {
    copy_blocks(memory_of(from).get(), to, what);
  }

  void copy(const buffer& from, const buffer& to, const block_list& what) override {
    copy_blocks(memory_of(from).get(), memory_of(to).get(), what);
  }

  std::shared_ptr<runtime::program> build(const std::string& source, const std::string& name,
                                          const std::string& label) override {
    return std::make_shared<program>(*this, clang_, source, name, label);
  }

  std::shared_ptr<runtime::stream> create_stream(stream_options options) override {
    return std::make_shared<stream>(shared_from_this(), options, threads_, is_whole_);
  }

 private:
  const compiler& clang_;
  pool& threads_;
  const bool is_whole_;
};

inline device_info describe(const std::string& path, unsigned threads) {
  const auto system_number = [](int name) { return static_cast<std::uint64_t>(std::max(sysconf(name), 0L)); };
  device_info info;
  info.backend = "direct";
  info.name = "Direct: " + processor_field("model name");
  info.path = path;
  info.version = 0x10002;
  info.is_direct = info.is_cpu = info.has_double = info.has_int64_atomics = info.has_unified_memory = true;
  info.float_lanes = native_float_lanes();
  info.compute_units = threads;
  // No less than the CPU drivers allow.
  info.max_group_size = 8192;
  info.max_item_sizes.fill(info.max_group_size);
  info.max_argument_bytes = 1024;
  info.local_memory_bytes = std::uint64_t{4} << 20U;
  info.global_memory_bytes = info.max_allocation_bytes = system_number(_SC_PHYS_PAGES) * system_number(_SC_PAGESIZE);
  info.cache_bytes = last_cache_bytes();
  return info;
}

// Gives a device of an OpenCL driver, or null.
using twin_finder = std::function<runtime::device*()>;

class device final : public runtime::device {
 public:
  device(const std::string& path, unsigned threads, const compiler& clang, twin_finder find_twin, bool is_whole)
      : runtime::device(describe(path, threads)),
        clang_(clang),
        find_twin_(std::move(find_twin)),
        is_whole_(is_whole),
        threads_(threads, processor_set::of_process()) {}

  [[nodiscard]] runtime::device* twin() override { return find_twin_(); }
  [[nodiscard]] bool can_be_divided() const override { return true; }

  std::vector<runtime::device*> divide(unsigned units) override {
    std::vector<runtime::device*> parts;
    for (unsigned number = 0; number < info.compute_units / units; ++number) parts.push_back(&part(units, number));
    return parts;
  }

  // This device or one of the parts that it has been divided into, or null.
  runtime::device* find(const std::string& path) {
    if (path == info.path) return this;
    const std::lock_guard lock(mutex_);
    for (const std::unique_ptr<device>& each : parts_) {
      if (runtime::device* const found = each->find(path)) return found;
    }
    return nullptr;
  }

 private:
  std::shared_ptr<runtime::context> create_context() override {
    note_driver_start();
    shutdown::renew_exit_handler();
    return std::make_shared<context>(info, clang_, threads_, is_whole_);
  }

  device& part(unsigned units, unsigned number) {
    const std::string path = info.path + '/' + std::to_string(units) + ':' + std::to_string(number);
    const std::lock_guard lock(mutex_);
    for (const std::unique_ptr<device>& each : parts_) {
      if (each->info.path == path) return *each;
    }
    const twin_finder same_part_of_twin = [this, units, number] {
      runtime::device* const whole = twin();
      const bool has_part = whole != nullptr && whole->can_be_divided() && number < whole->info.compute_units / units;
      return has_part ? whole->divide(units)[number] : whole;
    };
    return *parts_.emplace_back(std::make_unique<device>(path, units, clang_, same_part_of_twin, false));
  }

  const compiler& clang_;
  const twin_finder find_twin_;
  const bool is_whole_;
  pool threads_;
  fork_aware_mutex mutex_;
  std::vector<std::unique_ptr<device>> parts_;
};

// AMP_THREADS, or else as many as the process has cores to run.
inline unsigned wanted_threads() {
  const std::string given = environment_variable("AMP_THREADS").value_or("");
  if (given.empty()) return std::max(1U, std::min(processor_set::of_process().count(), quota_of_process()));
  constexpr unsigned most = 4096;
  unsigned count = 0;
  const char* const end = given.data() + given.size();
  if (std::from_chars(given.data(), end, count).ptr == end && count >= 1 && count <= most) return count;
  throw runtime_exception("AMP_THREADS is \"" + given + "\": set it to a number from 1 to 4096.");
}

// It has one device, or none if there is no clang.
class backend : public runtime::backend {
 public:
  explicit backend(const twin_finder& find_twin) {
    if (const std::optional<std::string> found = find_clang()) {
      cpu_.emplace("direct", wanted_threads(), clang_.emplace(*found), find_twin, true);
    }
  }

  std::vector<runtime::device*> devices() override {
    return cpu_ ? std::vector<runtime::device*>{&*cpu_} : std::vector<runtime::device*>{};
  }

  runtime::device* find_device(const std::string& path) override { return cpu_ ? cpu_->find(path) : nullptr; }

 private:
  std::optional<compiler> clang_;
  std::optional<device> cpu_;
};

}  // namespace amp::detail::runtime::direct
