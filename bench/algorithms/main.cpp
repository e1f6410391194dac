// Runs the races of this folder. It shares --benchmark_filter and --benchmark_list_tests with `bench`, and ignores that
// program's other options, so that one command line serves both.
#include <cstdio>
#include <exception>
#include <regex>
#include <string>

#include "algorithms/race.hpp"

int main(int count, char** arguments) try {
  std::string filter;
  bool only_lists = false;
  for (int at = 1; at < count; ++at) {
    const std::string option = arguments[at];
    if (option.starts_with("--benchmark_filter=")) filter = option.substr(option.find('=') + 1);
    only_lists |= option.starts_with("--benchmark_list_tests");
  }
  const bool excludes = filter.starts_with('-');
  const std::regex pattern(filter == "all" ? "" : filter.substr(excludes ? 1 : 0));

  int chosen = 0;
  for (const auto& [name, run] : bench::library::all_rows()) {
    if (std::regex_search(name, pattern) == excludes) continue;
    if (chosen++ == 0 && !only_lists)
      std::printf("\nampcl's best time, and how many times as fast it is as each peer. Device: %s\n",
                  std::string(amp::accelerator().description).c_str());
    if (only_lists) {
      std::puts(name.c_str());
    } else {
      run(name);
    }
  }
  return chosen > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
