// Remembers from one process to the next which of a kernel's captured values vary.
//
// A captured value is built into a kernel until it is seen to change. Without this, a program that is run with a new
// seed each time would build its kernel each time. So the disk cache keeps, for each shape of each kernel, the values
// that it last had and which of them were parameters. The next process merges its graph with those, just as it would
// with the graph of an earlier launch.
//
// Whatever an entry holds, the merged graph fits the launch: a wrong entry can only make too many parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>

#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/support/settings.hpp"
#include "amp/trace/graph/changed_values.hpp"
#include "amp/trace/graph/parameters.hpp"

namespace amp::detail::launch {

class remembered_values {
 public:
  // `type_name` is that of the kernel's lambda, which tells it from others of the same shape.
  remembered_values(const char* type_name, source_position where)
      : folder_(get_cache_directory()),
        kernel_("values 1\n" + std::string(where.file != nullptr ? where.file : "") + '\n' + type_name + '\n') {}

  // Gives `learned` with parameters for the values that have varied, and remembers that.
  [[nodiscard]] trace::graph merge(const trace::graph& learned) const {
    // Merging numbers the states in an order of its own, which the entry must not depend on.
    std::optional<trace::graph> merged = trace::generaliser(learned, learned).run();
    if (!merged) return learned;
    if (folder_.empty()) return std::move(*merged);
    const runtime::disk_cache saved(folder_ + "/values", most_bytes);
    const std::string key = kernel_ + std::to_string(trace::hash_of_shape(*merged));
    const std::optional<std::string> before = saved.load(key);
    if (before) merged = trace::generaliser(with_values(*merged, *before), *merged).run();
    if (!merged) return learned;
    if (const std::string now = values_of(*merged); now != before) saved.store(key, now);
    return std::move(*merged);
  }

 private:
  static constexpr std::uintmax_t most_bytes = std::uintmax_t{16} << 20U;

  // Differs once the program has been compiled again. It is constant where the system does not say.
  static std::int64_t age_of_program() {
    std::error_code ignored;
    return static_cast<std::int64_t>(
        std::filesystem::last_write_time("/proc/self/exe", ignored).time_since_epoch().count());
  }

  // The program's age, and then the parameter and the bits of each host value.
  static std::string values_of(const trace::graph& of) {
    std::string text = std::to_string(age_of_program());
    trace::for_each_host_value(of, [&](const trace::event& each, std::int32_t parameter) {
      text += ' ' + std::to_string(parameter) + ' ' + std::to_string(parameter == trace::literal ? each.bits : 0);
    });
    return text;
  }

  // A value that differs in a newly compiled program is more likely to have been edited than to vary.
  static trace::graph with_values(trace::graph of, const std::string& values) {
    std::istringstream text(values);
    text.imbue(std::locale::classic());
    std::int64_t age = 0;
    text >> age;
    const bool is_same_program = age == age_of_program();
    trace::for_each_host_value(of, [&](trace::event& each, std::int32_t& parameter) {
      std::int32_t old_parameter = trace::literal;
      std::uint64_t old_bits = 0;
      if (!(text >> old_parameter >> old_bits) || parameter != trace::literal) return;
      // Numbers below `literal` keep the remembered parameters apart from the graph's own.
      if (old_parameter >= 0) parameter = trace::literal - 1 - old_parameter % (1 << 30);
      if (old_parameter == trace::literal && is_same_program) each.bits = old_bits;
    });
    return of;
  }

  std::string folder_;
  std::string kernel_;
};

}  // namespace amp::detail::launch
