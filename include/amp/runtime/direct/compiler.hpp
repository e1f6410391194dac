// Finds the machine's clang, and has it turn OpenCL C into a shared library.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cstdint>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "amp/runtime/backend/disk_cache.hpp"
#include "amp/runtime/direct/folders.hpp"
#include "amp/runtime/direct/processor.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime::direct {

// The first of `names` that is a program in a folder of PATH. A relative folder, which anyone may have filled, is
// skipped.
inline std::optional<std::string> find_on_path(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    std::istringstream folders(environment_variable("PATH").value_or("/usr/local/bin:/usr/bin"));
    for (std::string folder; std::getline(folders, folder, ':');) {
      const std::string program = std::filesystem::path(folder) / name;
      if (folder.starts_with('/') && ::access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return std::nullopt;
}

// The compiler that AMP_CLANG names, or else `clang` or the newest `clang-N` on PATH.
inline std::optional<std::string> find_clang() {
  const std::string named = environment_variable("AMP_CLANG").value_or("");
  if (!named.empty()) {
    if (named.find('/') != std::string::npos && ::access(named.c_str(), X_OK) == 0) {
      return std::filesystem::absolute(named);
    }
    if (auto found = find_on_path({named}); found && !named.starts_with('/')) return found;
    throw runtime_exception("AMP_CLANG is \"" + named + "\", which is no program: give the path of clang 13 or later.");
  }
  constexpr int oldest = 13, newest = 30;
  std::vector<std::string> names{"clang"};
  for (int version = newest; version >= oldest; --version) names.push_back("clang-" + std::to_string(version));
  return find_on_path(names);
}

// A program that runs with no shell, no input and the default handling of signals.
class child_process {
 public:
  child_process(std::vector<std::string> arguments, std::vector<std::string> environment) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_build("cannot make a pipe: " + last_error());
    const descriptor reader(ends[0]);
    descriptor writer(ends[1]);
    const pid_t child = spawn(arguments, environment, writer.number());
    writer.reset();
    std::array<char, 4096> block{};
    for (ssize_t bytes = 1; bytes > 0 || (bytes < 0 && errno == EINTR);) {
      bytes = ::read(reader.number(), block.data(), block.size());
      if (bytes > 0) output.append(block.data(), static_cast<std::size_t>(bytes));
    }
    int found = 0;
    pid_t reaped = 0;
    do reaped = waitpid(child, &found, 0);
    while (reaped < 0 && errno == EINTR);
    if (reaped == child) status = found;
  }

  std::string output;  // Both of its streams.
  std::optional<int>
      status;  // As `waitpid` gives it. Unknown if the application ignores SIGCHLD or reaps all children.

 private:
  static std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t each = 0; each < texts.size(); ++each) pointers[each] = texts[each].data();
    return pointers;
  }

  static pid_t spawn(std::vector<std::string>& arguments, std::vector<std::string>& environment, int output) {
    const std::vector<char*> argv = pointers_to(arguments), envp = pointers_to(environment);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    const int error = posix_spawn(&child, argv[0], &files, &attributes, argv.data(), envp.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw cannot_build("cannot start " + arguments[0] + ": " + std::generic_category().message(error));
    return child;
  }
};

class compiler {
 public:
  explicit compiler(std::string program) : command_{std::move(program)} {
    // Without -fno-builtin, the optimiser would compute some calls of the maths library itself, with other last bits.
    command_.insert(command_.end(), {"-O2", "-march=native", "-cl-std=CL1.2", "-cl-no-stdinc", "-ffp-contract=off",
                                     "-fno-builtin", "-fno-stack-protector", "-w", "-fPIC", "-shared", "-nostdlib"});
    // The loops that are left scalar are mostly short, as over a list of neighbours, and both of these slow those down.
    command_.insert(command_.end(), {"-mllvm", "-unroll-runtime=false", "-fno-slp-vectorize"});
    command_.emplace_back("-falign-loops=32");  // A short loop that straddles two cache lines is up to a tenth slower.
    command_.emplace_back(native_float_lanes() == 16 ? "-mprefer-vector-width=512" : "-mno-avx512f");
  }

  // Differs wherever the same source might give other machine code.
  [[nodiscard]] std::string identity() const {
    std::error_code ignored;
    std::string text = processor_field("model name") + '\n' + processor_field("flags") + '\n' +
                       std::to_string(static_cast<std::int64_t>(
                           std::filesystem::last_write_time(command_[0], ignored).time_since_epoch().count()));
    for (const std::string& word : command_) text += ' ' + word;
    return text + '\n';
  }

  // Writes the file `library`, which is in a scratch folder, or throws `cannot_build`.
  void compile(const std::string& source, const std::vector<std::string>& linked,
               const std::filesystem::path& library) const {
    const std::filesystem::path folder = library.parent_path(), input = folder / "kernel.cl";
    if (!write_file(input, source)) throw cannot_build("cannot write " + input.string() + ": " + last_error());
    std::vector<std::string> arguments = command_;
    arguments.insert(arguments.end(), {"-o", library, input});
    arguments.insert(arguments.end(), linked.begin(), linked.end());
    const child_process run(std::move(arguments), environment_with(folder));

    // A linker makes its output executable as its last step.
    const bool is_whole = ::access(library.c_str(), X_OK) == 0;
    if (is_whole && (run.status ? *run.status == 0 : run.output.empty())) return;
    constexpr std::size_t most_quoted = 2000;
    const bool was_killed = run.status && WIFSIGNALED(*run.status);
    throw cannot_build(command_[0] +
                       (was_killed ? " was killed by signal " + std::to_string(WTERMSIG(*run.status)) : " failed") +
                       (run.output.empty() ? "" : ":\n" + run.output.substr(0, most_quoted)));
  }

 private:
  // The application's, but for a library that is preloaded into it. The compiler's own temporary files go in `folder`.
  static std::vector<std::string> environment_with(const std::filesystem::path& folder) {
    std::vector<std::string> variables{"TMPDIR=" + folder.string()};
    for (char** each = environ; each != nullptr && *each != nullptr; ++each) {
      const std::string_view variable = *each;
      if (!variable.starts_with("TMPDIR=") && !variable.starts_with("LD_PRELOAD=")) variables.emplace_back(variable);
    }
    return variables;
  }

  std::vector<std::string> command_;
};

}  // namespace amp::detail::runtime::direct
