// Runs a kernel's lambda along a script, which gives the decision at each device branch. When the script has run out,
// the runner escapes: it chooses decisions that are likely to bring the lambda to its end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/support/error.hpp"
#include "amp/trace/graph/graph.hpp"
#include "amp/trace/learn/random_bits.hpp"
#include "amp/trace/record/record.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

// Thrown when a kernel needs another `naming`.
struct needs_naming {
  naming names;
};

// What the frames of a run will be read for.
enum class watching { nothing, for_checking, for_learning };

class runner final : guide {
 public:
  recorder record;
  path taken;                  // The decisions of the latest run.
  std::size_t events_run = 0;  // Since `start`.

  // Begins a launch, or a new attempt at one.
  void start(const kernel_call& call, naming names) {
    call_ = call;
    record.memories.clear();
    record.formats.clear();
    record.names = names;
    record.checked = call.checked;
    record.sub_groups = call.sub_groups;
    record.reused_condition = false;
    events_run = 0;
    escape_limit_ = first_escape_limit;
    random_ = {};
    if (!ways_out_.empty()) ways_out_.clear();
    watching_ = watching::nothing;
    base_ = (stack_position() - callers_bytes) & ~std::uintptr_t{63};
    deepest_ = 0;
  }

  // `deepest` is the size of the largest frames that are known.
  void watch(watching purpose, std::size_t deepest = 0) {
    watching_ = purpose;
    deepest_ = std::max(deepest_, deepest);
  }

  // Called by an observer after the script has run out, this chooses the next decision.
  void steer(bool decision) { steered_ = decision; }

  // Whether the latest run got to its end, and was not unwound.
  [[nodiscard]] bool has_returned() const { return has_returned_; }

  [[nodiscard]] const kernel_call& call() const { return call_; }
  [[nodiscard]] source_position launch_position() const { return call_.where; }

  // Calls `observe(decisions so far, segment, position of its branch)` for each segment, until that returns false.
  template <class Observe>
  void run(std::span<const std::uint8_t> script, Observe observe) {
    observer_ = &observe;
    notify_ = [](void* observer, std::size_t step, std::span<const event> events, source_position where) -> bool {
      return (*static_cast<Observe*>(observer))(step, events, where);
    };
    run(script);
  }

 private:
  // The most decisions that an escape may take before the run is unwound. Unwinding ends the program if it meets a
  // `noexcept` helper, so at first it is a last resort. Once one run has been unwound, that is known to be safe.
  static constexpr std::size_t first_escape_limit = limits::decisions_in_a_run;
  static constexpr std::size_t later_escape_limit = 64;

  // Room on the stack for the learner's own calls between `start` and a run. Their depth differs from run to run, while
  // a watched kernel must always start at the same address.
  static constexpr std::size_t callers_bytes = 12 << 10;
  static constexpr std::size_t unset_margin = 4 << 10;

  void run(std::span<const std::uint8_t> script) {
    script_ = script;
    taken.clear();
    escape_.clear();
    own_error_ = nullptr;
    steered_.reset();
    const std::uint32_t salt = watching_ == watching::for_learning ? 1 + runs_++ % 13 : 0;
    record.start_run(*this, call_, salt);
    has_returned_ = invoke();
    if (has_returned_) {
      report(record.finish_run(), record.latest);
      for (const auto& [branch, decision] : escape_) ways_out_[branch] = decision;
    }
    if (own_error_) std::rethrow_exception(own_error_);
    if (record.reused_condition) throw needs_naming{{false, record.names.keys_by_branch}};
    if (!record.failure.empty()) throw kernel_error(record.failure);
  }

  // Whether the lambda returned.
  bool invoke() {
    struct tracing {
      explicit tracing(recorder& record) { active_recorder() = &record; }
      tracing(const tracing&) = delete;
      tracing& operator=(const tracing&) = delete;
      ~tracing() { active_recorder() = nullptr; }
    };
    try {
      const tracing scope(record);
      if (watching_ == watching::nothing) {
        call_.run(call_.kernel, nullptr);
      } else {
        const std::size_t margin = deepest_ == 0 ? 8 * unset_margin : unset_margin;
        call_on_unset_stack(call_, base_, deepest_ + margin, record.waiting.end);
      }
      return true;
    } catch (const abandoned_run&) {
      escape_limit_ = later_escape_limit;
    } catch (const kernel_error& error) {
      if (record.failure.empty()) record.failure = error.what();
    } catch (const std::exception& error) {
      if (taken.empty() && record.failure.empty()) throw;
      fail_by_exception(std::string(" (\"") + error.what() + "\")");
    } catch (...) {
      if (taken.empty() && record.failure.empty()) throw;
      fail_by_exception("");
    }
    return false;
  }

  void fail_by_exception(const std::string& what) {
    record.fail({}, "an exception" + what +
                        " is thrown after a branch on device data near here. The lambda runs on the host down both "
                        "sides of every such branch, so it must not throw: write a flag to an array_view, or use "
                        "AMP_ASSERT.");
  }

  // Passes a segment to the observer. What the observer throws is kept until the run has ended, since it must not
  // unwind through the user's code.
  void report(std::span<const event> events, source_position where) {
    events_run += events.size();
    try {
      if (notify_ != nullptr && (!record.failure.empty() || !notify_(observer_, taken.size(), events, where)))
        notify_ = nullptr;
    } catch (...) {
      own_error_ = std::current_exception();
      notify_ = nullptr;
    }
    if (notify_ == nullptr) record.pause_clearing(true);  // Nothing more will be read.
  }

  // Not inlined, so that its own variables lie well below the part of the stack that the kernel will use next.
  AMP_DETAIL_NOINLINE bool decide(std::span<const event> ended, source_position where) override {
    report(ended, where);
    const bool scripted = notify_ != nullptr && taken.size() < script_.size();
    const bool steered = notify_ != nullptr && steered_.has_value();
    const bool decision = scripted  ? script_[taken.size()] != 0
                          : steered ? *steered_
                                    : escape(mix(where.line, ended.back().extra), where);
    steered_.reset();
    if (watching_ == watching::for_learning) deepest_ = std::max(deepest_, record.waiting.end - record.waiting.start);
    taken.push_back(decision ? 1 : 0);
    return decision;
  }

  // Makes one decision of an escape. `branch` is a hash that tells the branches apart well enough for this.
  bool escape(std::uint64_t branch, source_position where) {
    if (escape_.size() >= escape_limit_) throw abandoned_run{};
    branch = mix(branch, where.column);
    const bool decision = choose_escape(branch);
    escape_.emplace_back(branch, decision);
    return decision;
  }

  // An escape takes each tactic in turn. A long stretch of one answer is what gets through `a || b || c ...`.
  bool choose_escape(std::uint64_t branch) {
    enum tactic : std::size_t { as_last_time, mostly_true, at_random, mostly_false, tactics };
    constexpr std::size_t decisions_per_tactic = 64;
    const std::size_t current = escape_.size() / decisions_per_tactic % tactics;
    if (current == mostly_true) return !one_in(32);
    if (current == at_random) return one_in(2);
    if (current == mostly_false) return one_in(32);

    // Repeats what last led from this branch to the end, but now and then tries the other way.
    const auto known = ways_out_.find(branch);
    const bool last_time = known != ways_out_.end() && known->second;
    const bool tries_other_way = !escape_.empty() && one_in(5);
    return tries_other_way ? !last_time : last_time;
  }

  bool one_in(std::size_t chances) { return random_.below(chances) == 0; }

  kernel_call call_;
  std::span<const std::uint8_t> script_;
  void* observer_ = nullptr;
  bool (*notify_)(void*, std::size_t, std::span<const event>, source_position) = nullptr;
  std::exception_ptr own_error_;
  std::vector<std::pair<std::uint64_t, bool>> escape_;  // The branch and decision of each step of this run's escape.
  std::unordered_map<std::uint64_t, bool> ways_out_;    // By branch: the decision that last led to the end.
  std::size_t escape_limit_ = first_escape_limit;
  random_bits random_;
  std::optional<bool> steered_;
  bool has_returned_ = false;
  watching watching_ = watching::nothing;
  std::uintptr_t base_ = 0;  // Where the frames of a watched run begin.
  std::size_t deepest_ = 0;
  std::uint32_t runs_ = 0;
};

}  // namespace amp::detail::trace
