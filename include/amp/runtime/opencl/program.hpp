// A kernel built for one context, from its source or from the disk cache, and the arguments that it was last given.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/runtime/opencl/command.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/runtime/opencl/driver_scope.hpp"
#include "amp/runtime/opencl/first_launch.hpp"
#include "amp/runtime/opencl/launch_guard.hpp"
#include "amp/runtime/process/last_work.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail::runtime::opencl {

static_assert(std::endian::native == std::endian::little, "arguments and elements reach devices as they lie in memory");

class program final : public runtime::program {
 public:
  program(context& owner, const std::string& source, const std::string& name, const std::string& label)
      : runtime::program(label, owner.id),
        heading_(name),
        cache_folder_(owner.info.quirks.may_abort_compiling ? "" : get_cache_directory()) {
    const driver_build_scope building(label, build_step::building);
    const std::string nameless = without_kernel_name(source, name);
    if (owner.info.quirks.confuses_kernel_copies) guard = &immortal<launch_guards>().of(nameless);
    const std::string options =
        build_options(owner, source) + (owner.info.quirks.needs_optimiser_off ? " -cl-opt-disable" : "");
    if (!cache_folder_.empty())
      cache_key_ =
          driver_identity(owner) + options + owner.vendor.identity_for(source) + "\nname and binary of\n" + nameless;
    is_from_disk_cache = !cache_folder_.empty() && load(owner, options);
    if (!is_from_disk_cache) compile(owner, source, options, name);
    shutdown::renew_exit_handler();
    max_group_size = query<std::size_t>(clGetKernelWorkGroupInfo, kernel_.get(), owner.device_id,
                                        cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
    if (owner.info.quirks.may_understate_groups) max_group_size = std::max(max_group_size, required_group_size(owner));
    parameter_count = query<cl_uint>(clGetKernelInfo, kernel_.get(), cl_kernel_info{CL_KERNEL_NUM_ARGS});
    arguments_.resize(parameter_count);
  }

  // A driver that compiles at the first launch compiles once more when it is asked for the binary, and launches would
  // have to wait for that. Any other has the binary ready.
  void after_first_launch(const runtime::command& launched) override {
    const bool compiles_late = launched.on->owner->info.quirks.compiles_at_first_launch;
    if (compiles_late) first_launch::watch(command::of(launched).event.get(), label);
    if (is_from_disk_cache || cache_folder_.empty()) return;
    if (!compiles_late) return launched.on->after(launched.number, [this] { save(); });
    immortal<last_work>().add([this, owner = std::weak_ptr(launched.on->owner)] {
      if (const auto alive = owner.lock(); alive && !alive->is_lost()) save();
    });
  }

  void unload() noexcept override {
    arguments_.clear();
    kernel_ = {};
    native_ = {};
  }

  [[nodiscard]] cl_kernel kernel() const { return kernel_.get(); }

  // These need `mutex` held until the kernel is enqueued. Each calls the driver only if the value has changed.
  void set_argument(context& owner, std::size_t number, scalar_argument scalar) {
    set(owner, number, {scalar.bits, scalar.bytes}, scalar.bytes, &scalar.bits);
  }

  void set_argument(context& owner, std::size_t number, const buffer& memory) {
    set_buffer(owner, number, native_of(memory), memory.id);
  }

  void set_argument(context& owner, std::size_t number, std::span<const std::byte> bytes) {
    if (bytes.empty()) return set_buffer(owner, number, nullptr, 0);
    blob& kept = arguments_[number].table;
    if (!std::equal(bytes.begin(), bytes.end(), kept.bytes.begin(), kept.bytes.end())) {
      // Queued launches may still read the old buffer, and the driver keeps it for them.
      kept = {{bytes.begin(), bytes.end()},
              owner.make_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()),
              unique_number()};
    }
    set_buffer(owner, number, kept.memory.get(), kept.id);
  }

  launch_guard* guard = nullptr;  // Only for a driver that needs one.
  std::mutex mutex;

 private:
  static constexpr std::size_t is_buffer = ~std::size_t{0};

  // What a parameter was last set to.
  struct identity {
    std::uint64_t value = 0;  // A scalar's bits, or a buffer's id.
    std::size_t kind = 0;     // A scalar's size, `is_buffer`, or zero before the first launch.

    friend bool operator==(const identity&, const identity&) = default;
  };

  // Bytes that the kernel reads through a pointer, with the device's copy of them.
  struct blob {
    std::vector<std::byte> bytes;
    buffer_handle memory;
    std::uint64_t id = 0;
  };

  struct argument {
    identity given;
    blob table;
  };

  void set(context& owner, std::size_t number, identity next, std::size_t bytes, const void* value) {
    identity& given = arguments_[number].given;
    if (given == next) return;
    given = {};
    owner.check(clSetKernelArg(kernel_.get(), static_cast<cl_uint>(number), bytes, value), "set a kernel's argument");
    given = next;
  }

  // A buffer is known by `id`, since a handle's address can return for another buffer.
  void set_buffer(context& owner, std::size_t number, cl_mem memory, std::uint64_t id) {
    set(owner, number, {id, is_buffer}, sizeof(cl_mem), &memory);  // NOLINT(bugprone-sizeof-expression)
  }

  // Unless asked to round them correctly, OpenCL lets division and square root differ from the host's by a few units
  // in the last place.
  static std::string build_options(const context& owner, const std::string& source) {
    const bool is_exact = owner.info.has_exact_division && !source.starts_with(quick_division_mark);
    return is_exact ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
  }

  // The work-items in the work-group that the kernel demands, or zero.
  [[nodiscard]] std::size_t required_group_size(const context& owner) const {
    const auto sides = query<std::array<std::size_t, 3>>(clGetKernelWorkGroupInfo, kernel_.get(), owner.device_id,
                                                         cl_kernel_work_group_info{CL_KERNEL_COMPILE_WORK_GROUP_SIZE});
    return sides[0] * sides[1] * sides[2];
  }

  static std::string driver_identity(const context& owner) {
    return platform_text(owner.device_id, CL_PLATFORM_VERSION) + '\n' + owner.info.name + '\n' +
           device_text(owner.device_id, CL_DEVICE_VERSION) + '\n' + device_text(owner.device_id, CL_DRIVER_VERSION) +
           '\n';
  }

  cl_int build(const context& owner, const std::string& options, const std::string& name) {
    cl_int status = clBuildProgram(native_.get(), 1, &owner.device_id, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS) kernel_ = kernel_handle(clCreateKernel(native_.get(), name.c_str(), &status));
    return status;
  }

  // An entry starts with a line that names its kernel, which may have stood on another line then. Any options that
  // a vendor's functions needed follow the name.
  bool load(const context& owner, const std::string& options) {
    std::optional<std::string> saved = disk_cache(cache_folder_).load(cache_key_);
    if (!saved) return false;
    const std::string heading = saved->substr(0, saved->find('\n'));
    const std::string name = heading.substr(0, heading.find(' '));
    saved->erase(0, heading.size() + 1);
    const std::size_t bytes = saved->size();
    const auto* start = reinterpret_cast<const unsigned char*>(saved->data());
    cl_int status = CL_SUCCESS;
    native_ = program_handle(
        clCreateProgramWithBinary(owner.native.get(), 1, &owner.device_id, &bytes, &start, nullptr, &status));
    return status == CL_SUCCESS && build(owner, options + heading.substr(name.size()), name) == CL_SUCCESS;
  }

  cl_int build_source(context& owner, const std::string& source, const std::string& options, const std::string& name) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    native_ = program_handle(clCreateProgramWithSource(owner.native.get(), 1, &text, nullptr, &status));
    owner.check(status, "create a program");
    return build(owner, options, name);
  }

  // With the vendor's own functions if that builds, and otherwise as it stands.
  void compile(context& owner, const std::string& source, const std::string& options, const std::string& name) {
    const vendor_additions added = owner.vendor.additions_to(source);
    if (!added.text.empty() && build_source(owner, added.text + source, options + added.options, name) == CL_SUCCESS) {
      heading_ += added.options;
      return;
    }
    const cl_int status = build_source(owner, source, options, name);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
      throw runtime_exception(label + ": the OpenCL driver could not build this kernel. Its log:\n" +
                                  query_text(clGetProgramBuildInfo, native_.get(), owner.device_id,
                                             cl_program_build_info{CL_PROGRAM_BUILD_LOG}),
                              status);
    }
    if (status == CL_INVALID_KERNEL_NAME)
      throw runtime_exception("the source has no kernel named " + name + '.', status);
    owner.check(status, "build a program");
  }

  // Empty if the driver gives none, or if the context has several devices: an application's may, and ours never do.
  [[nodiscard]] std::string binary() const {
    const driver_build_scope building(label, build_step::saving);
    std::size_t bytes = 0;
    if (clGetProgramInfo(native_.get(), CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr) != CL_SUCCESS)
      return {};
    std::string built(bytes, '\0');
    char* start = built.data();
    if (clGetProgramInfo(native_.get(), CL_PROGRAM_BINARIES, sizeof start, &start, nullptr) != CL_SUCCESS) return {};
    return built;
  }

  [[nodiscard]] std::string binary_when_idle() const {
    if (guard == nullptr) return binary();
    const std::lock_guard lock(guard->mutex);
    guard->wait_for_all();
    return binary();
  }

  void save() {
    if (exiting()) return;
    const profile_scope scope("build", "save " + label);
    const std::string built = binary_when_idle();
    if (!built.empty()) disk_cache(cache_folder_).store(cache_key_, heading_ + '\n' + built);
    shutdown::renew_exit_handler();
  }

  std::string heading_;  // The first line of its entry in the cache.
  std::string cache_folder_, cache_key_;
  program_handle native_;
  kernel_handle kernel_;
  std::vector<argument> arguments_;
};

}  // namespace amp::detail::runtime::opencl
