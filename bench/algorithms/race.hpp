// Times one of the library's routines beside its peers, and checks every contender's result.
#pragma once

#include <amp/interop.hpp>
#include <amp/random.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench::library {

struct contender {
  std::string name;
  std::function<void()> run;  // Work left on the queue of ampcl's default view is waited for.
  std::function<bool()> is_right;
  std::function<void()> prepare = [] {};  // Before each run, and not timed.
};

// Prints the best time of the first contender, which is ampcl, and its speed against each other. They take turns, so
// that all meet the same noise. Throws if one is wrong.
void race(const std::string& name, int rounds, const std::vector<contender>& all);

// The OpenCL queue of the default view, for peers. Unlike `get_queue`, this leaves ampcl's own kernels running
// directly.
cl_command_queue peers_queue();

// Sets its data up, and calls `race` with the name that it is given.
struct row {
  std::string name;
  std::function<void(const std::string&)> run;
};

// Each file of this folder calls this once, to initialise a constant of its own.
bool add_rows(const std::vector<row>& rows);

const std::vector<row>& all_rows();

// -1, 0 and 1, whose sums and products are exact in any order.
template <class T>
std::vector<T> units(int count, std::uint64_t seed) {
  std::vector<T> values(static_cast<std::size_t>(count));
  for (int at = 0; T & each : values) each = static_cast<T>(static_cast<int>(amp::philox(seed).bits(at++)[0] % 3) - 1);
  return values;
}

}  // namespace bench::library
