// The table of ratios that ends a run.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace bench {

struct row {
  std::string kernel;
  int size = 0;
  bool core = false;  // One of the eight, at its round size.
  double bytes = 0;
  double flops = 0;
  std::map<std::string, double> seconds{};  // The best time of each contender that ran.
  double peak = 0;                          // The host's bytes, or operations, a second.
};

// Call this as soon as the row is timed, since a machine's speed drifts.
void note_peak(row& timed);

void print_table(const std::vector<row>& rows);

}  // namespace bench
