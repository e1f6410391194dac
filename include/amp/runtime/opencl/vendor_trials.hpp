// Decides which of a vendor's functions a program is built with. That a driver lists an extension is not enough: each
// function is first built and run in a small kernel, once for each context, and is used only if its results are right.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/vendor_functions.hpp"

namespace amp::detail::runtime::opencl {

// What goes before a program's source, and after its build options.
struct vendor_additions {
  std::string text;
  std::string options;
};

class vendor_trials {
 public:
  vendor_trials(cl_device_id device, cl_context context, std::vector<vendor_function> offered)
      : device_(device), context_(context), offered_(std::move(offered)) {}

  // A text that changes with any function that `source` might get. It runs no trial.
  [[nodiscard]] std::string identity_for(const std::string& source) const {
    std::string text;
    for (const vendor_function& each : offered_) text += asks_for(source, each) ? each.definition : "";
    return text;
  }

  vendor_additions additions_to(const std::string& source) {
    vendor_additions chosen;
    std::set<std::string> defined;
    for (const vendor_function& each : offered_) {
      if (!asks_for(source, each) || defined.contains(each.macro) || !works(each)) continue;
      defined.insert(each.macro);
      chosen.text += each.definition;
      if (!each.options.empty()) chosen.options = each.options;  // All that have any have the same.
    }
    return chosen;
  }

 private:
  static bool asks_for(const std::string& source, const vendor_function& function) {
    return source.find("#ifdef " + function.macro + '\n') != std::string::npos;
  }

  bool works(const vendor_function& function) {
    const std::lock_guard lock(mutex_);
    const auto [verdict, is_new] = verdicts_.try_emplace(function.name, false);
    if (is_new) verdict->second = passes_trial(function);
    return verdict->second;
  }

  // Any call that fails means no. If the device itself has failed, the program's own build finds that out.
  [[nodiscard]] bool passes_trial(const vendor_function& function) const {
    const std::string source = function.definition + function.trial;
    const char* text = source.c_str();
    const program_handle program(clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr));
    if (!program ||
        clBuildProgram(program.get(), 1, &device_, ("-w" + function.options).c_str(), nullptr, nullptr) != CL_SUCCESS)
      return false;

    std::array<cl_uint, 8> words{0, 0, 0, 0, 1, 2, 3, 4};
    const kernel_handle kernel(clCreateKernel(program.get(), "trial", nullptr));
    const queue_handle queue(clCreateCommandQueue(context_, device_, 0, nullptr));
    const buffer_handle memory(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, sizeof words, words.data(), nullptr));
    cl_mem argument = memory.get();
    const std::array<std::size_t, 2> items{32, 2};
    return kernel && queue && memory &&
           // NOLINTNEXTLINE(bugprone-sizeof-expression): the argument is a handle.
           clSetKernelArg(kernel.get(), 0, sizeof argument, &argument) == CL_SUCCESS &&
           clEnqueueNDRangeKernel(queue.get(), kernel.get(), 2, nullptr, items.data(), items.data(), 0, nullptr,
                                  nullptr) == CL_SUCCESS &&
           clEnqueueReadBuffer(queue.get(), argument, CL_TRUE, 0, sizeof words, words.data(), 0, nullptr, nullptr) ==
               CL_SUCCESS &&
           words[0] == items[0] * items[1];
  }

  cl_device_id device_;
  cl_context context_;
  std::vector<vendor_function> offered_;
  std::mutex mutex_;
  std::map<std::string, bool> verdicts_;  // By name.
};

}  // namespace amp::detail::runtime::opencl
