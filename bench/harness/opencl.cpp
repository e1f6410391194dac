#include "harness/opencl.hpp"

#include <amp/interop.hpp>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "harness/contenders.hpp"

namespace bench {
namespace {

void check(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL status " + std::to_string(status));
}

// Calls a function whose last parameter receives its status.
template <class Function, class... Arguments>
auto create(Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto made = function(arguments..., &status);
  check(status);
  return made;
}

// Never released, since drivers crash when called during static destruction.
struct driver {
  cl_device_id device = amp::opencl::get_device(amp::accelerator().create_view());
  cl_context context = create(clCreateContext, nullptr, 1u, &device, nullptr, nullptr);
  cl_command_queue queue = create(clCreateCommandQueue, context, device, 0u);
  cl_program program;

  driver() {
    const std::string folder = moved_folder().value_or(BENCH_SOURCE_FOLDER "/baselines");
    std::ifstream file(folder + "/kernels.cl");
    if (!file) throw std::runtime_error("cannot read " + folder + "/kernels.cl");
    const std::string source(std::istreambuf_iterator<char>(file), {});
    const char* text = source.c_str();
    program = create(clCreateProgramWithSource, context, 1u, &text, nullptr);
    check(clBuildProgram(program, 1, &device, ("-I " + folder).c_str(), nullptr, nullptr));
  }
};

const driver& opencl() {
  static const driver only;
  return only;
}

std::vector<opencl_kernel::sizes> groups_to_try(const workload& work) {
  if (!work.tile.empty()) return {{work.tile.rbegin(), work.tile.rend()}};
  if (work.domain.size() == 1) return {{256}, {16}, {64}, {1024}, {4096}};
  return {{16, 16}, {8, 8}, {64, 4}, {4, 64}, {256, 1}, {1024, 1}};
}

}  // namespace

opencl_kernel::opencl_kernel(const std::string& name, const workload& work)
    : kernel_(create(clCreateKernel, opencl().program, name.c_str()), clReleaseKernel), output_(work.buffers.back()) {
  cl_uint position = 0;
  for (const buffer& each : work.buffers) {
    cl_mem memory = create(clCreateBuffer, opencl().context, cl_mem_flags{CL_MEM_USE_HOST_PTR}, each.bytes, each.data);
    buffers_.emplace_back(memory, clReleaseMemObject);
    check(clSetKernelArg(kernel_.get(), position++, sizeof(cl_mem), &memory));
  }
  check(clSetKernelArg(kernel_.get(), position, sizeof work.size, &work.size));
}

std::size_t opencl_kernel::largest_group() const {
  std::size_t size = 0;
  check(
      clGetKernelWorkGroupInfo(kernel_.get(), opencl().device, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, nullptr));
  return size;
}

void opencl_kernel::enqueue(const sizes& global, const sizes& group) const {
  check(clEnqueueNDRangeKernel(opencl().queue, kernel_.get(), static_cast<cl_uint>(global.size()), nullptr,
                               global.data(), group.data(), 0, nullptr, nullptr));
}

void opencl_kernel::wait() const { check(clFinish(opencl().queue)); }

void opencl_kernel::fetch_output() const {
  check(clEnqueueReadBuffer(opencl().queue, buffers_.back().get(), CL_TRUE, 0, output_.bytes, output_.data, 0, nullptr,
                            nullptr));
}

variants opencl_variants(const std::string& name, workload& work) {
  const opencl_kernel kernel(name, work);
  variants all;
  for (const opencl_kernel::sizes& group : groups_to_try(work)) {
    if (group[0] * (group.size() == 2 ? group[1] : 1) > kernel.largest_group()) continue;
    opencl_kernel::sizes global(work.domain.rbegin(), work.domain.rend());
    for (std::size_t i = 0; i < group.size(); ++i) global[i] = (global[i] + group[i] - 1) / group[i] * group[i];
    const auto over = [=](const opencl_kernel::sizes& range) {
      return [=] {
        kernel.enqueue(range, group);
        kernel.wait();
      };
    };
    // A driver may build again for each size of group, so one group goes first.
    all.push_back({"group " + std::to_string(group[0]) + (group.size() == 2 ? " x " + std::to_string(group[1]) : ""),
                   over(global), over(group), [=] { kernel.fetch_output(); }});
  }
  return all;
}

}  // namespace bench
