// Finds the quickest shape of work-group for a kernel without tiles, by timing the program's own launches: the first
// few each use another shape. So no kernel runs more often than it was launched, and a shape cannot change a result.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "amp/codegen/geometry.hpp"
#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail::launch {

// One for each built kernel. Extents whose components have the same numbers of bits are tuned together.
class group_tuner {
 public:
  struct choice {
    std::size_t shape = 0;  // In `codegen::group_shapes`.
    bool is_trial = false;  // If so, the caller times the launch and calls `report`.
  };

  // `identity()` gives a text that names the device and the kernel, for the disk cache.
  template <class Identity>
  choice choose(std::span<const int> extent, Identity identity) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = contests_.try_emplace(class_of(extent));
    contest& own = entry->second;
    if (is_new) {
      own.key = "group shape 1\n" + entry->first + '\n' + identity();
      own.winner = load(own.key);
    }
    return own.winner ? choice{*own.winner} : choice{own.trials % shapes, true};
  }

  void report(std::span<const int> extent, std::size_t shape, double seconds) {
    const std::lock_guard lock(mutex_);
    contest& own = contests_[class_of(extent)];
    for (const int length : extent) seconds /= length;
    own.best[shape] = std::min(own.best[shape].value_or(seconds), seconds);
    if (++own.trials != rounds * shapes) return;

    // Timings are noisy, so a shape has to be clearly quicker to replace an earlier one.
    std::size_t winner = 0;
    for (std::size_t each = 1; each < shapes; ++each) {
      if (own.best[each] && *own.best[each] < 0.97 * own.best[winner].value_or(0)) winner = each;
    }
    own.winner = winner;
    if (const auto saved = cache()) saved->store(own.key, std::to_string(winner));
  }

 private:
  static constexpr std::size_t shapes = codegen::group_shapes.size();
  static constexpr std::size_t rounds = 2;  // A first launch may also move data, or have the driver compile.

  struct contest {
    std::string key;
    std::optional<std::size_t> winner;
    std::size_t trials = 0;
    std::array<std::optional<double>, shapes> best{};  // Seconds for each work-item.
  };

  static std::string class_of(std::span<const int> extent) {
    std::string text;
    for (const int length : extent) text += std::to_string(std::bit_width(static_cast<unsigned>(length))) + ' ';
    return text;
  }

  static std::optional<runtime::disk_cache> cache() {
    const std::string folder = get_cache_directory();
    return folder.empty() ? std::nullopt : std::optional(runtime::disk_cache(folder + "/tuning"));
  }

  static std::optional<std::size_t> load(const std::string& key) {
    const auto saved = cache();
    const std::optional<std::string> text = saved ? saved->load(key) : std::nullopt;
    for (std::size_t each = 0; each < shapes; ++each) {
      if (text == std::to_string(each)) return each;
    }
    return std::nullopt;
  }

  std::mutex mutex_;
  std::map<std::string, contest> contests_;  // By the class of the extent.
};

}  // namespace amp::detail::launch
