// MPI's C interface, with handles that own their objects and statuses that become exceptions.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <span>
#include <string>
#include <thread>

#include "amp/support/error.hpp"

namespace amp::detail::mpi {

// Throws unless `status` is success. `action` completes "could not ...".
inline void check(int status, const char* action) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw runtime_exception(std::string("MPI could not ") + action + ": " + cause.data());
}

// MPI's own waits spin, and would take half the time of a core that is also running a kernel or building one.
inline void wait_for(std::span<MPI_Request> requests, const char* action) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0;;) {
    check(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE), action);
    if (done != 0) return;
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 64, 1ms));
    }
  }
}

// `start(&request)` gives a status.
template <class Start>
void complete(const char* action, Start start) {
  MPI_Request request = MPI_REQUEST_NULL;
  check(start(&request), action);
  wait_for({&request, 1}, action);
}

inline bool has_started() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0;
}

inline bool has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

// Freeing a communicator may wait for the other ranks, so nothing is freed while an error is on its way to end the job.
template <class Object, int (*Free)(Object*)>
class handle {
 public:
  // `make(&object)` gives a status.
  template <class Maker>
  handle(const char* action, Maker make) {
    check(make(&object_), action);
  }

  ~handle() {
    if (std::uncaught_exceptions() == 0 && !has_ended()) Free(&object_);
  }

  handle(const handle&) = delete;
  handle& operator=(const handle&) = delete;

  [[nodiscard]] Object get() const { return object_; }

 private:
  Object object_{};
};

// The address of a function imported from a Windows DLL is no constant, so each goes through one of ours.
inline int free_communicator(MPI_Comm* object) { return MPI_Comm_free(object); }
inline int free_type(MPI_Datatype* object) { return MPI_Type_free(object); }

using communicator_handle = handle<MPI_Comm, free_communicator>;
using type_handle = handle<MPI_Datatype, free_type>;

}  // namespace amp::detail::mpi
