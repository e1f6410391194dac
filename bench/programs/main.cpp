// Times whole programs beside their OpenMP twins, and checks that the two agree.
//
//   bench_programs [NAME...]     the steady times of these programs, or of all
//   bench_programs --check       one run of each
//   bench_programs --first NAME  the milliseconds of one first run, for starts.sh
//   bench_programs --list
#include <amp/amp.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "harness/meters.hpp"
#include "programs/program.hpp"

namespace {

using bench::seconds_for;
using bench::programs::all;
using bench::programs::program;

std::unique_ptr<program> make(const std::string& name) {
  const auto found = all().find(name);
  if (found == all().end()) throw std::runtime_error("There is no program \"" + name + "\". --list names them.");
  return found->second();
}

// The pause outlasts the spinning of the other contender's threads.
template <class Run>
double milliseconds_for(Run run) {
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  return 1e3 * seconds_for(run);
}

// Gives how many times as fast ampcl is, by the best of some turns.
double race(const std::string& name, int turns) {
  const std::unique_ptr<program> both = make(name);
  double ampcl = std::numeric_limits<double>::infinity(), twin = ampcl;
  for (int turn = 0; turn < turns; ++turn) {
    ampcl = std::min(ampcl, milliseconds_for([&] { both->with_ampcl(); }));
    twin = std::min(twin, milliseconds_for([&] { both->with_twin(); }));
    if (turn < 2 && !both->results_agree()) throw std::runtime_error(name + ": the results disagree");
  }
  std::printf("%-24s %8.2f ms %6.2fx as fast as %s (%.2f ms)\n", name.c_str(), ampcl, twin / ampcl, both->twin_name(),
              twin);
  std::fflush(stdout);
  return twin / ampcl;
}

// A name with a slash is a variant or a small measure, and not one of the programs that the mean is of.
void race_all(const std::vector<std::string>& names, int turns) {
  std::printf("Device: %s\n", std::string(amp::accelerator().description).c_str());
  double logarithms = 0, count = 0;
  for (const std::string& name : names) {
    const double ratio = race(name, turns);
    if (name.find('/') != std::string::npos) continue;
    logarithms += std::log(ratio);
    ++count;
  }
  if (count > 1) std::printf("Geometric mean of the %.0f programs: %.2f\n", count, std::exp(logarithms / count));
}

}  // namespace

int main(int count, char** arguments) try {
  const std::vector<std::string> given(arguments + 1, arguments + count);
  std::vector<std::string> every_name;
  for (const auto& [name, maker] : all()) every_name.push_back(name);

  if (given.size() == 2 && given[0] == "--first") {
    const std::unique_ptr<program> chosen = make(given[1]);
    std::printf("%.2f\n", milliseconds_for([&] { chosen->with_ampcl(); }));
  } else if (given == std::vector<std::string>{"--list"}) {
    for (const std::string& name : every_name) std::puts(name.c_str());
  } else if (given == std::vector<std::string>{"--check"}) {
    race_all(every_name, 1);
  } else {
    race_all(given.empty() ? every_name : given, 12);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
