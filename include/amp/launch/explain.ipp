// Writes the text of `amp::explain`, from the same analyses that lowering goes by.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "amp/launch/explain.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/launch/launch.hpp"
#include "amp/lower/cpu/thread_plan.hpp"
#include "amp/simplify/simplify.hpp"
#include "amp/support/settings.hpp"
#include "amp/trace/graph/plain_loops.hpp"
#include "amp/trace/learn/test_suite.hpp"

namespace amp::detail::launch {

class explainer {
 public:
  explainer(const trace::kernel_call& call, const runtime::device_info& device, const specialisation& specialised,
            const passes::launch_plan& plan)
      : call_(call), device_(device), specialised_(specialised), plan_(plan), code_(specialised.code) {
    if (plan.is_tiled()) passes::express_indices_by_tile(code_);
    passes::simplify(code_, passes::scope::whole_kernel);
  }

  // The facts about the whole kernel, and then those about its lines, in their order.
  std::string text(const std::string& relaunch) && {
    note_accesses();
    note_device_loops();
    note_plain_loops();
    const std::string at_launch = to_string(call_.where) + ": ";
    std::string all = at_launch + "on \"" + device_.name + "\" this kernel is " + form() + '\n' + at_launch + relaunch;
    for (const auto& [line, note] : notes_) all += line.first + ':' + std::to_string(line.second) + ": " + note + '\n';
    return all;
  }

 private:
  void note(source_position where, const std::string& text) {
    if (where.file == nullptr || call_.is_language_file(where.file)) where = call_.where;
    notes_.insert({{where.file, where.line}, text});
  }

  [[nodiscard]] std::string form() const {
    if (plan_.lanes > 1) return "vectorised: " + std::to_string(plan_.lanes) + " work-items run at once.";
    return "not vectorised, because " + obstacle() +
           (plan_.sieves_loops
                ? " But the turns of a loop are tested in vectors, and those with nothing to do are skipped."
                : "");
  }

  [[nodiscard]] std::string obstacle() const {
    if (device_.is_host) return "the host accelerator runs the lambda itself. Install clang or an OpenCL driver.";
    if (!device_.is_cpu) return "the device runs work-items side by side itself.";
    if (!get_vectorize() || get_source_lines()) return "of a switch. Unset AMP_VECTORIZE and AMP_SOURCE_LINES.";
    if (plan_.lanes == 0 || passes::lanes_that_fit(code_, passes::most_lanes) == 1)
      return "its private arrays are large. Make them smaller, or keep the data in an array.";
    if (passes::has_many_checks(code_)) return "checks are on. Unset AMP_CHECK.";
    if (passes::may_wait_for_others(code_))
      return "a loop uses the result of an atomic operation, and so may be waiting for another work-item. Move that "
             "operation out of the loop.";
    if (plan_.is_tiled() && *std::max_element(plan_.tile.begin(), plan_.tile.end()) < passes::fewest_tile_lanes)
      return "its tile is narrow. Make the tile's last dimension a multiple of 16.";
    return "vectors would be slower: it mostly gathers, scatters, or runs loops of uneven length. See the lines below.";
  }

  static std::string verb_for(const ir::statement& access) {
    return ir::is_atomic(access) ? "an atomic operation" : access.op == ir::operation::load ? "a read" : "a write";
  }

  static std::string description_of(passes::pattern index, bool reads) {
    switch (index) {
      case passes::pattern::uniform:
        return " is of the same element for neighbouring work-items.";
      case passes::pattern::consecutive:
        return " is contiguous.";
      case passes::pattern::strided:
        return " is strided. It would be quicker with the index's last component as the last subscript, or with an "
               "array for each member of a struct.";
      default:
        return std::string(reads ? " is gathered" : " is scattered") +
               ", one element at a time. If the subscript comes from data, sorting the data by it helps the cache.";
    }
  }

  void note_accesses() {
    const std::vector<passes::pattern> patterns =
        passes::guess_patterns(code_, passes::variation_along(code_, plan_.column_dimension));
    ir::for_each_statement(code_.body, [&](const ir::statement& each) {
      if (!ir::accesses_memory(each) || each.where.file == nullptr) return;
      const passes::pattern index = patterns[each.operands[0]];
      // Each lane has its own private arrays, which are interleaved.
      const bool is_private = code_.memories[each.immediate].space == ir::address_space::item;
      if (is_private && index == passes::pattern::uniform) return;
      const bool reads = each.op == ir::operation::load;
      note(each.where, verb_for(each) + description_of(is_private ? passes::pattern::scattered : index, reads));
    });
  }

  void note_device_loops() {
    const trace::graph& learned = specialised_.learned;
    if (learned.states() > trace::most_states_for_cycles) return;
    for (const trace::route& cycle : trace::routes(learned).cycles()) {
      const trace::edge_id first = *std::min_element(cycle.begin(), cycle.end());
      note(learned.branches[trace::source_of(first)],
           "a loop stays a loop on the device. If it is short and its count is fixed, a plain counter unrolls it.");
    }
  }

  void note_plain_loops() {
    trace::for_each_plain_loop(specialised_.learned, specialised_.inputs.has_value(), [&](trace::plain_loop loop) {
      note(loop.where, loop.is_rolled() ? rolled() : unrolled(loop.copies));
    });
  }

  static std::string rolled() {
    return "a plain loop near here is rolled back into a loop, but the host runs all its turns at each launch. A val "
           "counter saves that.";
  }

  static std::string unrolled(std::size_t copies) {
    return "this is unrolled into " + std::to_string(copies) +
           " copies, by a plain loop or by calls of a helper. If the build is slow, a val counter makes it one.";
  }

  const trace::kernel_call& call_;
  const runtime::device_info& device_;
  const specialisation& specialised_;
  const passes::launch_plan& plan_;
  ir::kernel code_;
  std::set<std::pair<std::pair<std::string, std::uint32_t>, std::string>> notes_;  // By file and line.
};

// Times a few relaunches of a kernel that is known.
inline std::string describe_relaunch(const domain& items, const trace::kernel_call& call, binding& bound) {
  constexpr std::chrono::microseconds slow{10};
  auto best = std::chrono::nanoseconds::max();
  for (int turn = 0; turn < 3; ++turn) {
    const auto start = std::chrono::steady_clock::now();
    launch::bind(items, call, bound);
    best = std::min<std::chrono::nanoseconds>(best, std::chrono::steady_clock::now() - start);
  }
  const std::size_t runs = bound.plan->paths.size();
  return std::string(bound.proved ? "it is proved: each launch runs the lambda along every path"
                                  : "it is tested: each launch runs the lambda along some of its many paths") +
         ", " + std::to_string(runs) + " in all, which costs the host " +
         std::to_string(std::chrono::ceil<std::chrono::microseconds>(best).count()) + " microseconds." +
         (best > slow ? " A compiled_kernel does that only once.\n" : "\n");
}

AMP_DETAIL_API std::string explain(const domain& items, const trace::kernel_call& call) try {
  std::string text;
  inspect(nullptr, items, call, [&](const inspection& found) {
    const std::shared_ptr<const specialisation> specialised = found.bound.specialised;
    const std::string relaunch = describe_relaunch(items, found.call, found.bound);
    text = explainer(call, found.device, *specialised, found.generated).text(relaunch);
  });
  return text;
} catch (const trace::too_many_states& cause) {
  return std::string(cause.what()) + " Until then the kernel runs on the host, and is not vectorised.\n";
}

}  // namespace amp::detail::launch
