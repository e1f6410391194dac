// The notice of a slow build, where a driver compiles at a kernel's first launch.
#include <chrono>
#include <thread>

#include "amp/runtime/opencl/first_launch.hpp"
#include "runtime/fixtures.hpp"
#include "support/output.hpp"

namespace {

TEST_CASE("a first launch counts as a build only once the work before it has ended", "[opencl][driver][large]") {
  namespace runtime = amp::detail::runtime;
  const amp::accelerator_view view = opencl_device().create_view();
  if (!runtime::info_of(amp::detail::queue_of(view)).quirks.compiles_at_first_launch) return;

  const std::string notices = output_to(stderr, [&] {
    gate earlier_work(view);
    cl_event queued = nullptr;
    clEnqueueMarkerWithWaitList(amp::opencl::get_queue(view), 0, nullptr, &queued);
    cl_event submitted = clCreateUserEvent(amp::opencl::get_context(view), nullptr);
    {
      const notice_delay at_once(std::chrono::milliseconds(0));
      runtime::opencl::first_launch::watch(queued, "queued.cpp:1");
      runtime::opencl::first_launch::watch(submitted, "submitted.cpp:2");
      while (lseek(fileno(stderr), 0, SEEK_CUR) == 0) std::this_thread::yield();
    }
    clSetUserEventStatus(submitted, CL_COMPLETE);
    earlier_work.open();
    view.wait();
    clReleaseEvent(submitted);
    clReleaseEvent(queued);
  });
  CHECK_THAT(notices, mentions("submitted.cpp:2: the build") && !mentions("queued.cpp"));
}

}  // namespace
