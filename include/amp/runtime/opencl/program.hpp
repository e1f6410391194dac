// A kernel built for one context, from its source or from the disk cache, and the arguments that it was last given.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/runtime/opencl/driver_scope.hpp"
#include "amp/runtime/opencl/launch_guard.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/settings.hpp"
#include "amp/support/stats.hpp"

namespace amp::detail::runtime {

static_assert(std::endian::native == std::endian::little, "arguments and elements reach devices as they lie in memory");

class program {
 public:
  program(context& owner, const std::string& source, const std::string& name, std::string_view label)
      : label(label.empty() ? name : label),
        context_id(owner.id),
        cache_folder_(owner.info.quirks.may_abort_compiling ? "" : get_cache_directory()) {
    const profile_scope scope("build", this->label);
    const driver_build_scope building(this->label, build_step::building);
    dump(source, name);
    if (owner.info.quirks.confuses_namesakes) rivals = &immortal<namesake_table>().of(source);
    const std::string options =
        build_options(owner) + (owner.info.quirks.needs_optimiser_off ? " -cl-opt-disable" : "");
    if (!cache_folder_.empty()) cache_key_ = driver_identity(owner) + options + '\n' + source;
    const bool was_cached = !cache_folder_.empty() && load(owner, options, name);
    if (!was_cached) compile(owner, source, options, name);
    shutdown::get_ahead_of_driver();
    max_group_size = query<std::size_t>(clGetKernelWorkGroupInfo, kernel_.get(), owner.device_id,
                                        cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
    arguments_.resize(query<cl_uint>(clGetKernelInfo, kernel_.get(), cl_kernel_info{CL_KERNEL_NUM_ARGS}));
    awaits_compiling = owner.info.quirks.compiles_at_first_launch;
    awaits_saving = !was_cached && !cache_folder_.empty();
    (was_cached ? counters().cache_hits : counters().programs_built).add();
  }

  [[nodiscard]] cl_kernel kernel() const { return kernel_.get(); }
  [[nodiscard]] std::size_t parameter_count() const { return arguments_.size(); }

  // The setters need `mutex` held until the kernel is enqueued. Each calls the driver only if the value has changed.
  void set_scalar(context& owner, std::size_t number, scalar_argument scalar) {
    set(owner, number, {scalar.bits, scalar.bytes}, scalar.bytes, &scalar.bits);
  }

  // A buffer is known by `id`, since a handle's address can return for another buffer.
  void set_buffer(context& owner, std::size_t number, cl_mem buffer, std::uint64_t id) {
    set(owner, number, {id, is_buffer}, sizeof(cl_mem), &buffer);  // NOLINT(bugprone-sizeof-expression)
  }

  void set_blob(context& owner, std::size_t number, std::span<const std::byte> bytes) {
    if (bytes.empty()) return set_buffer(owner, number, nullptr, 0);
    blob& kept = arguments_[number].table;
    if (!std::equal(bytes.begin(), bytes.end(), kept.bytes.begin(), kept.bytes.end())) {
      // Queued launches may still read the old buffer, and the driver keeps it for them.
      kept = {{bytes.begin(), bytes.end()},
              owner.make_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()),
              unique_number()};
    }
    set_buffer(owner, number, kept.buffer.get(), kept.id);
  }

  // Some drivers finish compiling at the first launch, so the binary is worth more once that has run.
  void save() {
    if (exiting()) return;
    const profile_scope scope("build", "save " + label);
    const std::string built = binary_when_idle();
    if (!built.empty()) disk_cache(cache_folder_).store(cache_key_, built);
    shutdown::get_ahead_of_driver();
  }

  static void unload(program& ended) {
    ended.arguments_.clear();
    ended.kernel_ = {};
    ended.native_ = {};
  }

  const std::string label;
  const std::uint64_t context_id;
  std::size_t max_group_size = 0;
  std::atomic<bool> awaits_compiling{false};  // Until its first launch, if the driver compiles then.
  std::atomic<bool> awaits_saving{false};
  namesakes* rivals = nullptr;  // Only where the driver confuses them.
  std::mutex mutex;

 private:
  static constexpr std::size_t is_buffer = ~std::size_t{0};

  struct identity {
    std::uint64_t value = 0;
    std::size_t kind = 0;  // A scalar's size, `is_buffer`, or zero before the first launch.

    friend bool operator==(const identity&, const identity&) = default;
  };

  struct blob {
    std::vector<std::byte> bytes;
    buffer_handle buffer;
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

  static void dump(const std::string& source, const std::string& name) {
    const std::string folder = get_dump_directory();
    if (folder.empty() || write_file(std::filesystem::path(folder) / (name + '-' + digest(source) + ".cl"), source)) {
      return;
    }
    throw runtime_exception("cannot write kernels to \"" + folder + "\": set AMP_DUMP to a writable folder.");
  }

  // Without the second, OpenCL lets division and square root differ from the host's by a few units in the last place.
  static std::string build_options(const context& owner) {
    const auto precision = device_property<cl_device_fp_config>(owner.device_id, CL_DEVICE_SINGLE_FP_CONFIG);
    return (precision & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0 ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
  }

  static std::string driver_identity(const context& owner) {
    return platform_version(owner.device_id) + '\n' + owner.info.name + '\n' +
           device_text(owner.device_id, CL_DEVICE_VERSION) + '\n' + device_text(owner.device_id, CL_DRIVER_VERSION) +
           '\n';
  }

  cl_int build(const context& owner, const std::string& options, const std::string& name) {
    cl_int status = clBuildProgram(native_.get(), 1, &owner.device_id, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS) kernel_ = kernel_handle(clCreateKernel(native_.get(), name.c_str(), &status));
    return status;
  }

  bool load(const context& owner, const std::string& options, const std::string& name) {
    const std::optional<std::string> saved = disk_cache(cache_folder_).load(cache_key_);
    if (!saved) return false;
    const std::size_t bytes = saved->size();
    const auto* start = reinterpret_cast<const unsigned char*>(saved->data());
    cl_int status = CL_SUCCESS;
    native_ = program_handle(
        clCreateProgramWithBinary(owner.native.get(), 1, &owner.device_id, &bytes, &start, nullptr, &status));
    return status == CL_SUCCESS && build(owner, options, name) == CL_SUCCESS;
  }

  void compile(context& owner, const std::string& source, const std::string& options, const std::string& name) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    native_ = program_handle(clCreateProgramWithSource(owner.native.get(), 1, &text, nullptr, &status));
    owner.check(status, "create a program");
    status = build(owner, options, name);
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
    if (rivals == nullptr) return binary();
    const std::lock_guard lock(rivals->mutex);
    rivals->wait_for_all();
    return binary();
  }

  std::string cache_folder_, cache_key_;
  program_handle native_;
  kernel_handle kernel_;
  std::vector<argument> arguments_;
};

}  // namespace amp::detail::runtime
