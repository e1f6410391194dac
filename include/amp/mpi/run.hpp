// `run`, which starts and ends an MPI job, and the choice of each rank's accelerator.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "amp/mpi/communicator.hpp"
#include "amp/support/process/process.hpp"

namespace amp {
namespace detail::mpi {

// "opencl:0" of "opencl:0:1".
inline std::string platform_of(const accelerator& device) {
  const std::string path = device.device_path;
  return path.substr(0, path.rfind(':'));
}

[[noreturn]] inline void end_job(const char* cause) {
  int rank = 0, size = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::fflush(stdout);
  std::fprintf(stderr, "rank %d of %d: %s\n", rank, size, cause);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace detail::mpi

namespace mpi {

/// Deals a machine's devices out to its ranks in turn. They are the best device, or the one that `AMP_DEVICE` names,
/// and the others of its platform and kind. If `AMP_DEVICE` is a device's path, every rank gets that device.
[[nodiscard]] inline accelerator local_accelerator(int local_rank) {
  if (local_rank < 0) throw runtime_exception("a local rank cannot be negative: " + std::to_string(local_rank) + '.');
  const std::string wanted = detail::environment_variable("AMP_DEVICE").value_or("");
  const accelerator best = wanted.empty() ? accelerator::get_all().front() : accelerator(wanted);
  if (best.is_emulated || wanted == std::string(best.device_path)) return best;
  std::vector<accelerator> peers = accelerator::get_all();
  std::erase_if(peers, [&](const accelerator& each) {
    const bool is_named = wanted.empty() || wanted == "gpu" || wanted == "cpu" || each.description == best.description;
    return !is_named || detail::mpi::platform_of(each) != detail::mpi::platform_of(best) ||
           each.is_cpu != best.is_cpu || each.supports_cpu_shared_memory != best.supports_cpu_shared_memory;
  });
  return peers.empty() ? best : peers[static_cast<std::size_t>(local_rank) % peers.size()];
}

/// Calls `body` with all the job's ranks, after making each one's `local_accelerator` its default. Starts and ends MPI,
/// unless it is running already. If `body` throws on any rank, that rank prints the message and the whole job ends.
inline void run(const std::function<void(const communicator&)>& body) {
  if (detail::mpi::has_ended()) throw runtime_exception("MPI cannot start twice: call amp::mpi::run once.");
  const bool starts = !detail::mpi::has_started();
  int provided = 0;
  if (starts) detail::mpi::check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided), "start");
  try {
    const communicator world(MPI_COMM_WORLD);
    accelerator::set_default(std::string(local_accelerator(world.local_rank()).device_path));
    body(world);
  } catch (const std::exception& error) {
    detail::mpi::end_job(error.what());
  } catch (...) {
    detail::mpi::end_job("something was thrown that is not a std::exception.");
  }
  if (starts) detail::mpi::check(MPI_Finalize(), "end");
}

}  // namespace mpi
}  // namespace amp
