// Runs a test in a throwaway copy of the process. The copy has only the calling thread, and nothing that it does to
// memory reaches the original.
#pragma once

#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <initializer_list>
#endif

namespace amp::detail {

enum class copy_ending {
  returned,
  out_of_time,  // It may have been waiting for a lock that another thread held when the copy was made.
  stopped,      // It called `stop_process_copy` or crashed.
  not_started
};

#ifdef __linux__

[[noreturn]] inline void stop_process_copy() { _exit(1); }

// This is not `fork`, which the host program would notice: it runs the handlers of pthread_atfork, and its child sends
// SIGCHLD and is seen by `wait`. A clone with no flags does none of that.
template <class Test>
copy_ending run_in_process_copy(unsigned most_seconds, Test test) noexcept {
  const auto copy = static_cast<pid_t>(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
  if (copy < 0) return copy_ending::not_started;
  if (copy == 0) {
    // The copy runs none of the host's signal handlers, prints nothing, and leaves no core file.
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGALRM);
    for (const int each : {SIGALRM, SIGABRT}) std::signal(each, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    prctl(PR_SET_DUMPABLE, 0L);
    alarm(most_seconds);
    test();
    _exit(0);
  }
  int status = 0;
  while (waitpid(copy, &status, __WALL) < 0)
    if (errno != EINTR) return copy_ending::not_started;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) return copy_ending::out_of_time;
  return status == 0 ? copy_ending::returned : copy_ending::stopped;
}

#else

inline void stop_process_copy() {}

template <class Test>
copy_ending run_in_process_copy(unsigned /*most_seconds*/, Test /*test*/) noexcept {
  return copy_ending::not_started;
}

#endif

}  // namespace amp::detail
