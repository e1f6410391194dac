// Notices when running a lambda changes a plain variable that it has captured by reference.
//
// Such a capture is a word of the closure that points into the launching thread's stack. The size of its target is not
// known, so the bytes from there on are copied before the lambda runs and compared afterwards. Pointers among them are
// followed too, since the target may be a helper lambda with captures of its own.
//
// Those bytes may belong to a neighbouring variable, which another thread is free to change. So before a checked launch
// is refused, the lambda has to make the change again in a copy of the process that has no other thread. A mere warning
// does without: the copy would also repeat whatever else the lambda does with the change, such as sending a message.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include "amp/runtime/memory/memory.hpp"
#include "amp/support/process/process_copy.hpp"
#include "amp/support/process/stack.hpp"
#include "amp/trace/record/frames.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::launch {

class outside_watch {
 public:
  enum class finding { nothing, written, other_thread };

  // The library's own changes to the stack must all be under `lowest` or in `own`. `target_bytes` are watched at each
  // pointer.
  void start(const trace::kernel_call& call, std::uintptr_t lowest, std::span<const std::byte> own,
             std::size_t target_bytes) {
    words_.clear();
    if (target_bytes == 0) return;
    const address_range stack = frames_of_thread();
    const std::uintptr_t closure = address_number(call.kernel);
    if (!stack.holds(lowest) || closure % word_bytes != 0) return;
    callers_ = {lowest, stack.end};
    own_ = {address_number(own.data()), address_number(own.data() + own.size())};
    target_bytes_ = target_bytes;
    for (std::size_t at = 0; at + word_bytes <= call.kernel_bytes; at += word_bytes) watch_target(read(closure + at));
    for (std::size_t at = 0, direct = words_.size(); at < direct; ++at) watch_target(words_[at].value);
  }

  // `explore(call)` must run the lambda down every side of its branches.
  template <class Explore>
  [[nodiscard]] finding finish(const trace::kernel_call& call, Explore explore) {
    std::erase_if(words_, [&](const word& each) { return is_unchanged(each) || !has_changed_outside_views(each); });
    if (words_.empty()) return finding::nothing;
    if (keep_changing(words_)) return finding::other_thread;
    if (!call.checked) return finding::written;
    constexpr unsigned most_seconds = 2;
    const copy_ending ending = run_in_process_copy(most_seconds, [&] { stop_at_write(call, explore); });
    return ending == copy_ending::stopped || ending == copy_ending::not_started ? finding::written
                                                                                : finding::other_thread;
  }

 private:
  struct word {
    std::uintptr_t address = 0;
    std::uintptr_t value = 0;
  };

  static constexpr std::size_t word_bytes = sizeof(std::uintptr_t);
  static constexpr std::size_t most_words = 4096;

  void watch_target(std::uintptr_t target) {
    if (!callers_.holds(target) || words_.size() >= most_words) return;
    const std::uintptr_t end = std::min(target + target_bytes_, callers_.end);
    for (std::uintptr_t at = target - target % word_bytes; at < end; at += word_bytes) {
      if (own_.holds(at)) continue;
      word& added = words_.emplace_back();  // Filled in where it lies, since copying it would stall.
      added.address = at;
      added.value = read(at);
    }
  }

  AMP_DETAIL_UNSANITIZED static std::uintptr_t read(std::uintptr_t address) {
    return *reinterpret_cast<const volatile std::uintptr_t*>(address);
  }

  AMP_DETAIL_UNSANITIZED static void restore(const word& to) {
    *reinterpret_cast<volatile std::uintptr_t*>(to.address) = to.value;
  }

  static bool is_unchanged(const word& each) { return read(each.address) == each.value; }

  // Whether the words all go on changing without the lambda, which clears it at less cost than a copy of the process.
  static bool keep_changing(std::vector<word> words) {
    for (word& each : words) each.value = read(each.address);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return std::none_of(words.begin(), words.end(), is_unchanged);
  }

  // Runs in the copy of the process. It undoes the changes, and stops the copy as soon as the lambda repeats one.
  template <class Explore>
  void stop_at_write(const trace::kernel_call& call, Explore explore) const {
    struct watched_kernel {
      const trace::kernel_call& call;
      const std::vector<word>& words;

      void check() const {
        if (!std::all_of(words.begin(), words.end(), is_unchanged)) stop_process_copy();
      }
    } const watched{call, words_};
    trace::kernel_call checking = call;
    checking.kernel = &watched;
    checking.run = [](const void* kernel, const int* global_index) {
      const auto& own = *static_cast<const watched_kernel*>(kernel);
      own.call.run(own.call.kernel, global_index);
      own.check();
    };
    std::for_each(words_.begin(), words_.end(), restore);
    try {
      explore(checking);
    } catch (...) {
      watched.check();  // A run that was unwound has not been checked.
    }
  }

  // A device may still be writing the results of an earlier launch to an array on the stack.
  static bool has_changed_outside_views(const word& of) {
    const auto before = std::bit_cast<std::array<std::byte, word_bytes>>(of.value);
    const auto now = std::bit_cast<std::array<std::byte, word_bytes>>(read(of.address));
    for (std::size_t at = 0; at < word_bytes; ++at)
      if (before[at] != now[at] && !runtime::is_borrowed(reinterpret_cast<const void*>(of.address + at))) return true;
    return false;
  }

  std::vector<word> words_;
  address_range callers_;
  address_range own_;
  std::size_t target_bytes_ = 0;
};

}  // namespace amp::detail::launch
