// What every example shares: its command line, checking its answer, times, progress and reporting a failure.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace example {

// One thing that a command line can set. Make it with `option`, `file` or `file_option`.
struct argument {
  std::string name;
  std::string help;
  std::string default_text;
  bool is_option;
  bool is_file;
  std::function<void(const std::string&)> set;
};

// `--name N`, from `least` to `most`. The default is what `value` holds.
argument option(const std::string& name, int& value, int least, int most, const std::string& help);
argument option(const std::string& name, float& value, float least, float most, const std::string& help);

// A file, given by its place. It is required if `path` holds no default.
argument file(const std::string& name, std::string& path, const std::string& help);

// `--name FILE`. Give an output this form if there is an input, so that a second input is never taken for the output.
argument file_option(const std::string& name, std::string& path, const std::string& help);

// Sets the arguments' variables, and throws if the command line does not fit them. --help ends the program.
void parse(int argc, char** argv, const std::string& purpose, const std::vector<argument>& arguments = {});

// Prints a claim about the answer, or throws if it does not hold.
void check(bool holds, const std::string& claim);

// Prints how long each takes. The first launch of a kernel also builds it, so the device gets two turns.
void compare_times(const std::function<void()>& on_device, const std::function<void()>& on_host);

// Shows how much of a long run is done: in place on a terminal, and elsewhere a line for each tenth.
void show_progress(long long done, long long total);

// Prints the error and gives main's result: 2 for a bad command line, and otherwise 1.
int fail(const std::exception& error);

}  // namespace example
