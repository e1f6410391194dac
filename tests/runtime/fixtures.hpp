// What the runtime's tests share: an OpenCL device, a small kernel, and ways to watch and hold up the work.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "amp/interop.hpp"
#include "amp/runtime/process/unique_number.hpp"
#include "support/catch.hpp"
#include "support/memory_mode.hpp"

using ints = std::vector<int>;

// The default accelerator, unless that is the host.
inline amp::accelerator opencl_device() {
  return amp::accelerator().is_emulated ? amp::accelerator::get_all().front() : amp::accelerator();
}

inline void add_to(const amp::array_view<int>& data, int amount,
                   const amp::accelerator_view& view = opencl_device().default_view) {
  amp::parallel_for_each(view, data.extent, [=](amp::index<1> idx) { data[idx] += amount; });
}

// The bytes moved since this was made.
class traffic {
 public:
  [[nodiscard]] std::uint64_t to_device() const { return amp::stats().bytes_to_device - start_.bytes_to_device; }
  [[nodiscard]] std::uint64_t to_host() const { return amp::stats().bytes_to_host - start_.bytes_to_host; }

 private:
  amp::statistics start_ = amp::stats();
};

// A context and queue such as an application would make.
struct application {
  explicit application(cl_command_queue_properties properties = 0,
                       cl_device_id on = amp::opencl::get_device(opencl_device().create_view()))
      : device(on),
        context(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr)),
        queue(clCreateCommandQueue(context.get(), device, properties, nullptr)) {}

  cl_device_id device;
  amp::detail::runtime::opencl::context_handle context;
  amp::detail::runtime::opencl::queue_handle queue;
};

// Holds back whatever is queued on a view after it, until it is opened or destroyed.
class gate {
 public:
  explicit gate(const amp::accelerator_view& view)
      : event_(clCreateUserEvent(amp::opencl::get_context(view), nullptr)) {
    REQUIRE(clEnqueueBarrierWithWaitList(amp::opencl::get_queue(view), 1, &event_, nullptr) == CL_SUCCESS);
  }
  ~gate() { open(); }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;

  void open() {
    if (event_ == nullptr) return;
    clSetUserEventStatus(event_, CL_COMPLETE);
    clReleaseEvent(std::exchange(event_, nullptr));
  }

 private:
  cl_event event_;
};

class scratch_folder {
 public:
  scratch_folder() { std::filesystem::create_directories(path); }
  ~scratch_folder() { std::filesystem::remove_all(path); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(path), {}};
  }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() /
      ("ampcl-test-" + std::to_string(getpid()) + '-' + std::to_string(amp::detail::runtime::unique_number()));
};

inline std::string text_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}
