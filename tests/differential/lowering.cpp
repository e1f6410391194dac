#include "lowering.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <stdexcept>
#include <utility>

#include "amp/codegen/closing_barriers.hpp"
#include "amp/codegen/generate.hpp"
#include "amp/codegen/geometry.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/driver/simple_barriers.hpp"
#include "recovery.hpp"
#include "support/ir_interpreter.hpp"

namespace differential {
namespace {

namespace codegen = amp::detail::codegen;
namespace passes = amp::detail::passes;

// A made-up device, and the choices about a launch on it that must make no difference to the result.
struct device {
  passes::target target;
  std::optional<int> variant;  // If there is none, `variant_for` chooses.
  std::size_t max_group_size = 256;
  bool fuses_multiply_add = false;
  bool allows_small_chunks = false;  // A short kernel would otherwise run so small a launch as a single chunk.
};

device draw_device(std::mt19937_64& engine, const program& run, bool vectorize) {
  const auto one_in = [&](unsigned count) { return engine() % count == 0; };
  device drawn;
  drawn.target.vectorize = vectorize;
  drawn.target.is_cpu = vectorize || one_in(2);
  drawn.target.native_float_lanes = one_in(10) ? 32 : one_in(4) ? 16 : 4 << engine() % 3;
  drawn.target.compute_units = 1 << engine() % 3;
  drawn.target.has_double = !one_in(4);
  drawn.target.always_streams = one_in(4);
  if (one_in(5)) drawn.target.max_argument_bytes = 8;
  if (run.tile.empty() && one_in(4)) drawn.variant = static_cast<int>(engine() % run.launches[0].extent.size());
  drawn.max_group_size = std::size_t{16} << engine() % 5;
  drawn.fuses_multiply_add = one_in(2);
  drawn.allows_small_chunks = one_in(2);
  drawn.target.quirks.needs_simple_barriers = drawn.target.is_cpu;
  drawn.target.quirks.needs_closing_barriers = drawn.target.is_cpu && one_in(2);
  drawn.target.has_fma = !one_in(4);
  if (one_in(4)) drawn.target.forced_group = one_in(3) ? 64 : 32;
  return drawn;
}

std::string describe(const device& on, int variant) {
  const passes::target& target = on.target;
  return std::string(target.vectorize ? " in the CPU form" : " in the scalar form") + " (variant " +
         std::to_string(variant) + ", for a " + (target.is_cpu ? "CPU" : "GPU") + " with " +
         std::to_string(target.native_float_lanes) + " lanes" + (target.has_double ? "" : " and no doubles") + ')';
}

bool uses_double(const ir::kernel& kernel) {
  return std::count(kernel.parameters.begin(), kernel.parameters.end(), scalar::float64) > 0 ||
         ir::contains(kernel.body, [&](const ir::statement& each) {
           return each.result != ir::no_value && kernel.values[each.result].element == scalar::float64;
         });
}

// Runs launches on one device. Each specialisation of the kernel is lowered once for each variant.
class simulator {
 public:
  simulator(device on, fired_passes& fired, bool reads_back) : device_(on), fired_(fired), reads_back_(reads_back) {}

  result run(std::size_t number, recovered_launch once) {
    const int variant =
        device_.variant.value_or(codegen::variant_for(once.extent, !once.code->tile.empty(), device_.target));
    const std::string how = describe(device_, variant);
    try {
      interpret(lower(*once.code, variant), once);
    } catch (const std::exception& error) {
      throw std::runtime_error(error.what() + how);
    }
    return {number, std::move(once.contents), how};
  }

 private:
  struct lowered {
    ir::kernel code;
    passes::launch_plan plan;
  };

  // `generate` is compiled with the library, so the passes are optimised even where the tests are not.
  const lowered& lower(const ir::kernel& code, int variant) {
    if (const auto known = lowered_.find({&code, variant}); known != lowered_.end()) return known->second;
    pass_watcher watcher(fired_, reads_back_);
    codegen::generated_kernel generated = codegen::generate(code, device_.target, variant, &watcher);
    testing::require_defined(!generated.uses_double || device_.target.has_double || uses_double(code),
                             "a pass brings in doubles, which the device lacks");
    const amp::detail::driver_quirks& quirks = device_.target.quirks;
    testing::require_defined(!quirks.needs_simple_barriers || passes::has_simple_barriers(watcher.latest.body),
                             "a barrier is left where the driver cannot have one");
    if (quirks.needs_closing_barriers) close_loops(watcher.latest);
    note_unseen_steps(generated);
    if (device_.allows_small_chunks) generated.least_chunk = 1;
    return lowered_[{&code, variant}] = {std::move(watcher.latest), generated};
  }

  // `generate` does this after the last pass.
  void close_loops(ir::kernel& code) {
    const std::size_t before = ir::count_statements(code.body);
    codegen::add_closing_barriers(code.body);
    fired_["closing_barriers"] |= ir::count_statements(code.body) > before;
  }

  // No observer hears of these choices, but the plan and the text show them.
  void note_unseen_steps(const codegen::generated_kernel& generated) {
    fired_["wide_groups, not forced"] |= generated.lanes > passes::most_lanes && device_.target.forced_group == 0;
    for (const char* function : {"gather_", "look_up_", "continue_stream", "shuffle_word", "load_some_"})
      fired_[std::string("the text has ") + function] |= generated.source.find(function) != std::string::npos;
  }

  [[nodiscard]] testing::ndrange range_for(const passes::launch_plan& plan, const std::vector<int>& extent) const {
    const codegen::launch_geometry geometry =
        codegen::geometry_for(plan, extent, device_.target, device_.max_group_size, {256, 256, 64});
    testing::require_defined(geometry.argument_count == plan.launch_arguments(), "a launch argument is missing");
    testing::ndrange range{
        {1, 1, 1}, {1, 1, 1}, {geometry.arguments().begin(), geometry.arguments().end()}, device_.fuses_multiply_add};
    for (unsigned axis = 0; axis < geometry.dimensions; ++axis) {
      range.global[axis] = static_cast<int>(geometry.global[axis]);
      range.local[axis] = static_cast<int>(geometry.local[axis]);
    }
    return range;
  }

  void interpret(const lowered& kernel, recovered_launch& once) const {
    if (kernel.plan.parameters_in_buffer) {
      const auto bytes = std::as_bytes(std::span(once.parameters));
      once.buffers.push_back({.own = {bytes.begin(), bytes.end()}});
      once.parameters.clear();
    }
    testing::ir_interpreter(kernel.code, once.bytes_for(kernel.code), once.parameters)
        .run_lowered(range_for(kernel.plan, once.extent));
    if (!once.report) return;
    const std::vector<std::byte>& report = once.buffers[*once.report].own;
    testing::require_defined(report == std::vector<std::byte>(report.size()), "a check fails that should pass");
  }

  device device_;
  fired_passes& fired_;
  bool reads_back_;
  std::map<std::pair<const ir::kernel*, int>, lowered> lowered_;
};

}  // namespace

outcome by_passes(const program& run, fired_passes& fired, bool reads_back) {
  // Only the scalar form uses a device's own shuffles, and only in a tile whose rows are whole sub-groups.
  const bool shuffles = !run.tile.empty() && run.tile.back() % ir::sub_group_lanes == 0;
  std::vector<recovered_launch> launches = recover_launches(run, shuffles);
  std::mt19937_64 engine(run.device_seed);
  outcome came;
  for (const bool vectorize : {false, true}) {
    if (vectorize && shuffles) launches = recover_launches(run);
    simulator on_device(draw_device(engine, run, vectorize), fired, reads_back);
    for (std::size_t number = 0; number < launches.size(); ++number) {
      const recovered_launch& once = launches[number];
      came.used_host |= once.code == nullptr;
      came.results.push_back(once.code == nullptr ? result{number, once.contents} : on_device.run(number, once));
      // This pass runs as a kernel is learned, where no observer sees it.
      fired["expand_checks"] |= once.report.has_value();
    }
  }
  return came;
}

}  // namespace differential
