// The part of the back-end interface that holds memory and programs. See backend.hpp.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "amp/runtime/backend/blocks.hpp"
#include "amp/runtime/process/driver_state.hpp"
#include "amp/runtime/process/unique_number.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::runtime {

class command;
class stream;

// Memory that the kernels of one context can use. Only the back end knows what the handle points at.
//
// Queued commands may still be using a buffer when it is destroyed, so the back end must keep the memory for them.
// That is not so of a buffer over host memory, for which the runtime waits.
struct buffer {
  std::unique_ptr<void, void (*)(void*)> handle;  // With the function that releases it.
  std::uint64_t id = unique_number();
};

// Host memory that a context has allocated, with any contents.
struct staging_memory {
  std::shared_ptr<void> start;
  std::uint64_t shared_with = 0;  // The id of a context that can `wrap` all of it, if any.
};

// A kernel that has been built for one context.
class program {
 public:
  program(std::string label, std::uint64_t context_id) : label(std::move(label)), context_id(context_id) {}
  virtual ~program() = default;
  program(const program&) = delete;
  program& operator=(const program&) = delete;

  // Called once, when the first launch has been queued, and with no lock held.
  virtual void after_first_launch(const command& /*launched*/) {}

  // Releases what belongs to the context, which is ending. The launcher may keep the object itself for ever.
  virtual void unload() noexcept {}

  // True for one caller only.
  bool claim_first_launch() { return !was_launched_.load(std::memory_order_relaxed) && !was_launched_.exchange(true); }

  const std::string label;  // Names it in profiles and errors.
  const std::uint64_t context_id;

  // The back end sets these when it builds the program.
  std::size_t parameter_count = 0;
  std::size_t max_group_size = 0;
  bool is_from_disk_cache = false;

 private:
  std::atomic<bool> was_launched_{false};
};

// The programs of a context, by their text.
class program_table {
 public:
  // The one program for this text, made by `build` if need be. Other programs can be built meanwhile.
  template <class Builder>
  std::shared_ptr<program> find(const std::string& text, Builder build) {
    std::unique_lock table_lock(mutex_);
    entry& found = entries_[text];
    table_lock.unlock();
    const std::lock_guard entry_lock(found.mutex);
    if (!found.built) found.built = build();
    return found.built;
  }

  // Only for a context's destructor.
  void unload_all() { entries_.clear(); }

 private:
  struct entry {
    ~entry() {
      if (built) built->unload();
    }

    std::mutex mutex;
    std::shared_ptr<program> built;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, entry> entries_;
};

struct stream_options {
  bool starts_at_once = false;    // Each command is started when it is queued, and never held back to form a batch.
  bool wants_timestamps = false;  // A profile is being written.
};

// A session with one device. Buffers and programs are valid only in the context that made them. If the device fails,
// the context is lost with all that it holds, and new queues get a new one.
class context : public std::enable_shared_from_this<context> {
 public:
  explicit context(const device_info& info) : info(info) {}
  virtual ~context() = default;
  context(const context&) = delete;
  context& operator=(const context&) = delete;

  // Memory of the device's own. `bytes` is not zero.
  [[nodiscard]] virtual buffer allocate(std::size_t bytes, bool zeroed) = 0;

  // Whether kernels can work on host memory itself, with no copy. If so, `wrap` gives them a buffer over some.
  [[nodiscard]] virtual bool works_in_place() const = 0;
  [[nodiscard]] virtual buffer wrap(std::byte* host, std::size_t bytes) = 0;

  // Host memory that this device reaches more quickly than any other. Its start is null if there is none to be had.
  [[nodiscard]] virtual staging_memory allocate_staging(std::size_t /*bytes*/) { return {}; }

  // Each of these returns once every stream would see the bytes. None waits for queued commands: the runtime has waited
  // for those that conflict. They get only buffers from `allocate`, and bytes that do not overlap.
  virtual void upload(const std::byte* from, const buffer& to, const block_list& what) = 0;
  virtual void download(const buffer& from, std::byte* to, const block_list& what) = 0;
  virtual void copy(const buffer& from, const buffer& to, const block_list& what) = 0;

  // Builds the kernel function `name` of the OpenCL C `source`.
  [[nodiscard]] virtual std::shared_ptr<program> build(const std::string& source, const std::string& name,
                                                       const std::string& label) = 0;

  [[nodiscard]] virtual std::shared_ptr<stream> create_stream(stream_options options) = 0;

  // A forked child has lost all of its parent's contexts, and keeps only what was current on the host.
  [[nodiscard]] bool is_lost() const { return loss() != error_code::none; }

  // The error code of the failure that lost the context.
  [[nodiscard]] int loss() const {
    return drivers_are_inherited() ? error_code::device_not_available : loss_.load(std::memory_order_relaxed);
  }

  // The first code is kept.
  void mark_lost(int code) {
    int none = error_code::none;
    loss_.compare_exchange_strong(none, code);
  }

  void throw_if_lost() const {
    if (!is_lost()) return;
    refuse_inherited_drivers();
    throw accelerator_view_removed(
        "the device \"" + info.name + "\" was lost (OpenCL status " + std::to_string(loss()) +
            "). Go on with a new view from accelerator::create_view, or another accelerator.",
        loss());
  }

  const std::uint64_t id = unique_number();
  const device_info& info;
  program_table programs;

 private:
  std::atomic<int> loss_{error_code::none};
};

}  // namespace amp::detail::runtime
