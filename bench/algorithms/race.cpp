#include "algorithms/race.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <stdexcept>

#include "harness/meters.hpp"

namespace bench::library {
namespace {

std::vector<row>& added_rows() {
  static std::vector<row> rows;
  return rows;
}

}  // namespace

bool add_rows(const std::vector<row>& rows) {
  for (const row& each : rows) added_rows().push_back({"library/" + each.name, each.run});
  return true;
}

const std::vector<row>& all_rows() { return added_rows(); }

cl_command_queue peers_queue() {
  return amp::detail::runtime::opencl::share(amp::detail::shared_queue_of(amp::accelerator().default_view)).queue;
}

void race(const std::string& name, int rounds, const std::vector<contender>& all) {
  const amp::accelerator_view view = amp::accelerator().default_view;
  std::vector<double> best(all.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round)
    for (std::size_t each = 0; each < all.size(); ++each) {
      all[each].prepare();
      view.wait();
      best[each] = std::min(best[each], seconds_for([&] {
                              all[each].run();
                              view.wait();
                            }));
      if (round == 0 && !all[each].is_right()) throw std::runtime_error(name + ": " + all[each].name + " is wrong");
    }
  std::printf("%-48s %8.2f ms", name.c_str(), best[0] * 1e3);
  for (std::size_t each = 1; each < all.size(); ++each)
    std::printf("   %5.2fx %s (%.2f ms)", best[each] / best[0], all[each].name.c_str(), best[each] * 1e3);
  std::printf("\n");
  std::fflush(stdout);
}

}  // namespace bench::library
