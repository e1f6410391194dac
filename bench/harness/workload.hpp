// One kernel at one size: its data, its ampcl form, and what the baselines need to do the same work.
#pragma once

#include <amp/amp.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/for_each.hpp"

namespace bench {

// An argument of a baseline.
struct buffer {
  void* data;
  std::size_t bytes;
};

// Every baseline of a kernel has the kernel's name, and takes its buffers in the order that they were made, then
// `size`.
class workload {
 public:
  explicit workload(int of_size) : size(of_size) {}

  const int size;
  std::vector<int> domain;  // The launch's extent, in C++ AMP's order.
  std::vector<int> tile;    // Given where the algorithm fixes the work-group; otherwise the best is searched for.
  double bytes = 0;         // For a kernel bound by memory: the least that it must move.
  double flops = 0;         // For a kernel bound by multiplying and adding.
  double tolerance = 0;     // As a share of the largest result.
  double outliers = 0;      // The share of results that may differ, where rounding can change a branch.
  std::function<void()> launch;

  std::vector<buffer> buffers;                 // The last is the output.
  std::function<void()> clear_output;          // Fills it with zeros.
  std::function<std::vector<float>()> result;  // Copies it.

  template <class T, int N>
  amp::array_view<const T, N> input(amp::extent<N> shape, const std::vector<T>& values) {
    const std::span<T> data = allocate<T>(values.size());
    std::copy(values.begin(), values.end(), data.begin());
    return amp::array_view<const T, N>(shape, data.data());
  }

  template <class T, int N>
  amp::array_view<T, N> output(amp::extent<N> shape) {
    const std::span<T> data = allocate<T>(static_cast<std::size_t>(shape.size()));
    const amp::array_view<T, N> view(shape, data.data());
    clear_output = [=] {
      view.synchronize();
      std::fill(data.begin(), data.end(), T{});
      view.refresh();
    };
    result = [=] {
      view.synchronize();
      return std::vector<float>(data.begin(), data.end());
    };
    return view;
  }

  ~workload();
  workload(const workload&) = delete;
  workload& operator=(const workload&) = delete;

 private:
  // Page-aligned and shared by all contenders, so that none gains from where its data lies.
  void* allocate_bytes(std::size_t count);

  template <class T>
  std::span<T> allocate(std::size_t count) {
    return {static_cast<T*>(allocate_bytes(count * sizeof(T))), count};
  }
};

// The same numbers on every run.
std::vector<float> random_floats(int count, float low, float high, unsigned seed);
std::vector<int> random_ints(int count, int low, int high, unsigned seed);

struct kernel {
  std::string name;
  void (*set_up)(workload&);
  int round_size;  // A power of two.
  int odd_size;
  int small_size;     // For a quick check of results.
  bool core = false;  // One of the eight in the headline mean.
};

std::vector<kernel> streaming_kernels();
std::vector<kernel> arithmetic_kernels();
std::vector<kernel> tiled_kernels();
std::vector<kernel> irregular_kernels();
std::vector<kernel> path_tracer_kernels();

}  // namespace bench
