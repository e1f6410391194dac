// Times each kernel beside its baselines, as benchmarks named group/kernel/size/contender, and checks that all agree.
#include <benchmark/benchmark.h>
#include <amp/runtime/backend/queue.hpp>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "harness/contenders.hpp"
#include "harness/meters.hpp"
#include "harness/table.hpp"
#include "measures/measures.hpp"
#include "vendors/native.hpp"

namespace bench {
namespace {

variants variants_of(const std::string& contender, const std::string& kernel, workload& work) {
  if (contender == "opencl") return opencl_variants(kernel, work);
  const bool is_scalar = contender.starts_with("scalar"), is_relaxed = contender.ends_with("relaxed");
  if (!is_scalar && !is_relaxed && contender != "ampcl" && contender != "driver")
    return module_variants(contender, kernel, work);
  return {{"", [&work, vectorize = !is_scalar, on_driver = contender == "driver", is_relaxed] {
             mode.is_relaxed = is_relaxed;
             amp::set_vectorize(vectorize);
             // The switch that `get_queue` throws, since a workload launches on the default accelerator.
             amp::detail::queue_of(amp::accelerator().default_view).owner.has_given_way = on_driver;
             work.launch();
             amp::accelerator().default_view.wait();
           }}};
}

variant fastest(const variants& all) {
  if (all.size() == 1) return all[0];
  variant best;
  double best_seconds = std::numeric_limits<double>::infinity();
  for (const variant& each : all) {
    each.prepare();
    double spent = 0;
    for (int attempt = 0; attempt < 4 && spent < 0.5; ++attempt) {
      const double seconds = seconds_for(each.run);
      spent += seconds;
      if (seconds < best_seconds) best = each;
      best_seconds = std::min(best_seconds, seconds);
    }
  }
  return best;
}

void compare(const std::vector<float>& actual, const std::vector<float>& expected, const workload& work) {
  double largest = 0;
  for (const float number : expected) largest = std::max<double>(largest, std::fabs(number));
  if (largest == 0) throw std::runtime_error("the OpenCL C kernel wrote nothing");
  double wrong = 0;
  for (std::size_t i = 0; i < expected.size(); ++i)
    if (!(std::fabs(actual[i] - expected[i]) <= work.tolerance * largest)) ++wrong;
  if (wrong > work.outliers * static_cast<double>(expected.size()))
    throw std::runtime_error(std::to_string(std::lround(wrong)) + " results differ from the OpenCL C kernel's");
}

// Google Benchmark enters a benchmark several times, and runs them in order, so the latest set-up is kept.
class contest {
 public:
  explicit contest(bool quick) : quick_(quick) {}

  void time(benchmark::State& state, const kernel& of, int size, const std::string& contender) try {
    if (!work_ || rows_.back().kernel != of.name || rows_.back().size != size) begin_row(of, size);
    if (!rows_.back().seconds.contains(contender)) enter(contender);
    double& best = rows_.back().seconds.try_emplace(contender, std::numeric_limits<double>::infinity()).first->second;
    const variant& chosen = chosen_.at(contender);
    while (state.KeepRunning()) best = std::min(best, seconds_for(chosen.run));
    state.SetLabel(chosen.label);
    state.counters["best_ms"] = best * 1e3;
  } catch (const std::exception& error) {
    failed_ = true;
    state.SkipWithError(error.what());
  }

  // Returns whether all went well.
  bool finish() {
    end_row();
    if (!rows_.empty() && !quick_) print_table(rows_);
    return !failed_;
  }

 private:
  // A machine's speed drifts, so the contenders also take turns. Each turn outlasts the spinning of the last one's
  // threads.
  void take_turns() {
    constexpr int rounds = 8;
    constexpr double turn_seconds = 0.025, longest_seconds = 0.7;
    for (int round = 0; round < rounds; ++round)
      for (const auto& [contender, chosen] : chosen_) {
        double& best = rows_.back().seconds.at(contender);
        for (double spent = 0; spent < turn_seconds && best * (round + 1) < longest_seconds;) {
          const double seconds = seconds_for(chosen.run);
          spent += seconds;
          best = std::min(best, seconds);
        }
      }
  }

  void end_row() {
    if (!quick_ && !chosen_.empty()) {
      take_turns();
      note_peak(rows_.back());
    }
    chosen_.clear();
    work_.reset();
  }

  void begin_row(const kernel& of, int size) {
    end_row();
    rows_.push_back({of.name, size, of.core && size == of.round_size});
    of.set_up(work_.emplace(size));
    rows_.back().bytes = work_->bytes;
    rows_.back().flops = work_->flops;
    expected_ = result_of(variants_of("opencl", of.name, *work_).at(0));
  }

  // Runs a contender once on a cleared output.
  std::vector<float> result_of(const variant& chosen) {
    work_->clear_output();
    chosen.run();
    chosen.fetch();
    return work_->result();
  }

  void enter(const std::string& contender) {
    const variants all = variants_of(contender, rows_.back().kernel, *work_);
    const variant chosen = quick_ ? all.at(0) : fastest(all);
    if (contender != "opencl") compare(result_of(chosen), expected_, *work_);
    chosen_[contender] = chosen;
  }

  bool quick_;
  bool failed_ = false;
  std::vector<row> rows_;
  std::optional<workload> work_;
  std::vector<float> expected_;
  std::map<std::string, variant> chosen_;  // By contender, for the latest row.
};

void register_kernel(contest& all, const kernel& each, bool quick) {
  std::vector<std::string> contenders{"ampcl", "relaxed", "scalar", "scalar_relaxed", "opencl"};
  if (amp::accelerator().device_path == "direct") contenders.emplace_back("driver");
  for (const char* module : {"openmp", "fast_math", "ispc"})
    if (has_module(module)) contenders.emplace_back(module);

  for (const int size : quick ? std::vector{each.small_size} : std::vector{each.round_size, each.odd_size})
    for (const std::string& contender : contenders) {
      const std::string group = !each.core ? "more/" : size == each.round_size ? "core/" : "odd/";
      const std::string name = group + each.name + '/' + std::to_string(size) + '/' + contender;
      auto* added = benchmark::RegisterBenchmark(
          name.c_str(), [=, &all](benchmark::State& state) { all.time(state, each, size, contender); });
      added->UseRealTime()->Unit(benchmark::kMillisecond);
      if (quick) added->Iterations(1);
    }
}

std::vector<kernel> all_kernels() {
  std::vector<kernel> all;
  for (const auto kernels :
       {streaming_kernels, arithmetic_kernels, tiled_kernels, irregular_kernels, path_tracer_kernels})
    for (const kernel& each : kernels()) all.push_back(each);
  return all;
}

// For vendors/compare.py.
void write_gpu_sources(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const kernel& each : all_kernels()) {
    workload work(each.odd_size);
    each.set_up(work);
    for (const bool is_relaxed : {false, true}) {
      std::string source;
      mode = {is_relaxed, &source};
      work.launch();
      std::ofstream(folder / (each.name + (is_relaxed ? ".relaxed.cl" : ".strict.cl"))) << source;
    }
  }
  mode = {};
  write_vendor_sources(folder / "native");
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (count == 3 && std::string_view(arguments[1]) == "--gpu-sources") {
    bench::write_gpu_sources(arguments[2]);
    return 0;
  }
  const bool quick = count == 2 && std::string_view(arguments[1]) == "--small";
  if (!quick && benchmark::ReportUnrecognizedArguments(count, arguments)) return 2;

  bench::findings found;
  bench::register_launch_costs(found, quick);
  bench::register_scaling(found, quick);
  bench::contest all(quick);
  for (const bench::kernel& each : bench::all_kernels()) bench::register_kernel(all, each, quick);
  const bool ran = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  const bool agreed = all.finish();
  if (!quick) {
    std::printf("\n");
    for (const std::string& line : found) std::printf("%s\n", line.c_str());
  }
  return agreed && ran ? 0 : 1;
}
