#include "harness/table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>

#include "harness/contenders.hpp"

namespace bench {
namespace {

// How many times as fast as `baseline` `subject` is.
struct column {
  const char* heading;
  const char* subject;
  const char* baseline;
};

constexpr column columns[] = {{"OpenCL C", "ampcl", "opencl"},     {"OpenMP", "ampcl", "openmp"},
                              {"fast-math", "ampcl", "fast_math"}, {"ISPC", "ampcl", "ispc"},
                              {"Relaxed", "relaxed", "ispc"},      {"Driver", "ampcl", "driver"},
                              {"Scalar", "scalar", "opencl"},      {"Relaxed", "scalar_relaxed", "opencl"}};

std::optional<double> ratio(const row& of, const column& in) {
  if (!of.seconds.contains(in.subject) || !of.seconds.contains(in.baseline)) return {};
  return of.seconds.at(in.baseline) / of.seconds.at(in.subject);
}

void print_cell(std::optional<double> number) {
  if (number) {
    std::printf(" %9.2f |", *number);
  } else {
    std::printf(" %9s |", "-");
  }
}

double geometric_mean(const std::vector<double>& numbers) {
  double logarithms = 0;
  for (const double number : numbers) logarithms += std::log(number);
  return std::exp(logarithms / static_cast<double>(numbers.size()));
}

double median(const std::vector<double>& numbers) {
  std::vector<double> sorted = numbers;
  std::sort(sorted.begin(), sorted.end());
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double least(const std::vector<double>& numbers) { return *std::min_element(numbers.begin(), numbers.end()); }

void print_summary(const char* title, const std::vector<row>& rows, double (*summarise)(const std::vector<double>&)) {
  if (rows.size() < 2) return;
  std::printf("| %-14s | %3zu rows | %9s |", title, rows.size(), "");
  for (const column& each : columns) {
    std::vector<double> ratios;
    for (const row& line : rows)
      if (const auto found = ratio(line, each)) ratios.push_back(*found);
    print_cell(ratios.size() == rows.size() ? std::optional(summarise(ratios)) : std::nullopt);
  }
  std::printf(" %19s |\n", "");
}

}  // namespace

void note_peak(row& timed) {
  // The peaks are the host's, which says nothing about a device with memory of its own.
  if (!has_module("openmp") || !amp::accelerator().supports_cpu_shared_memory) return;
  if (!timed.seconds.contains("ampcl") || timed.bytes + timed.flops == 0) return;
  timed.peak = measure_peak(timed.bytes > 0 ? "peak_bandwidth" : "peak_flops");
}

void print_table(const std::vector<row>& rows) {
  std::printf(
      "\nHow many times as fast ampcl is as each baseline, by best times. Driver is ampcl's own code, run through the\n"
      "driver. Scalar is the output that a GPU gets, against hand-written OpenCL C. Relaxed repeats the column before "
      "it\n"
      "with amp::relaxed, since the baselines fuse products with sums. Device: %s\n",
      std::string(amp::accelerator().description).c_str());
  std::printf("\n| %-14s | %8s | %9s |", "Kernel", "Size", "ampcl, ms");
  for (const column& each : columns) std::printf(" %9s |", each.heading);
  std::printf(" %19s |\n| -------------- | -------: | --------: |", "Share of peak");
  for (std::size_t i = 0; i < std::size(columns); ++i) std::printf(" --------: |");
  std::printf(" ------------------: |\n");

  std::vector<row> core;
  for (const row& line : rows) {
    if (line.core) core.push_back(line);
    const bool timed = line.seconds.contains("ampcl");
    const double seconds = timed ? line.seconds.at("ampcl") : 0;
    std::printf("| %-14s | %8d |", line.kernel.c_str(), line.size);
    print_cell(timed ? std::optional(seconds * 1e3) : std::nullopt);
    for (const column& each : columns) print_cell(ratio(line, each));
    if (line.peak > 0) {
      const bool moves = line.bytes > 0;
      std::printf(" %3.0f%% of %3.0f %-7s |\n", 100 * (moves ? line.bytes : line.flops) / seconds / line.peak,
                  line.peak / 1e9, moves ? "GB/s" : "GFLOP/s");
    } else {
      std::printf(" %19s |\n", "");
    }
  }
  print_summary("Core: geomean", core, geometric_mean);
  print_summary("Core: least", core, least);
  if (core.size() == rows.size()) return;
  print_summary("All: geomean", rows, geometric_mean);
  print_summary("All: median", rows, median);
  print_summary("All: least", rows, least);
}

}  // namespace bench
