// Reduce, scan and sort beside Boost.Compute's, which run on ampcl's own queue, and the standard library's. The
// sort also races Highway's vqsort, which has one core.
#include <amp/algorithm.hpp>
#include <amp/interop.hpp>

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/race.hpp"

namespace bench::library {
namespace {

namespace compute = boost::compute;

constexpr int size = 1 << 24;

compute::command_queue& queue() {
  static auto& shared = *new compute::command_queue(peers_queue());
  return shared;
}

template <class T>
struct numbers {
  std::vector<T> host = std::vector<T>(size);
  amp::array<T> ours{size};
  compute::vector<T> theirs{size, queue().get_context()};

  void upload() {
    amp::copy(host.begin(), ours);
    compute::copy(host.begin(), host.end(), theirs.begin(), queue());
  }

  [[nodiscard]] std::vector<T> from_theirs() const {
    std::vector<T> fetched(size);
    compute::copy(theirs.begin(), theirs.end(), fetched.begin(), queue());
    return fetched;
  }
};

template <class T>
void reduce(const std::string& name) {
  numbers<T> in{units<T>(size, 1)};
  in.upload();
  T total{};
  const auto is_right = [&] {
    return std::exchange(total, T{}) == std::accumulate(in.host.begin(), in.host.end(), T{});
  };
  race(name, 30,
       {{"ampcl", [&] { total = amp::reduce(in.ours, T{}); }, is_right},
        {"Boost.Compute", [&] { compute::reduce(in.theirs.begin(), in.theirs.end(), &total, queue()); }, is_right}});
}

template <class T>
void scan(const std::string& name) {
  numbers<T> in{units<T>(size, 2)};
  numbers<T> out;
  in.upload();
  std::partial_sum(in.host.begin(), in.host.end(), out.host.begin());
  race(
      name, 30,
      {{"ampcl", [&] { amp::inclusive_scan(in.ours, out.ours); }, [&] { return std::vector<T>(out.ours) == out.host; }},
       {"Boost.Compute",
        [&] { compute::inclusive_scan(in.theirs.begin(), in.theirs.end(), out.theirs.begin(), queue()); },
        [&] { return out.from_theirs() == out.host; }}});
}

void sort(const std::string& name) {
  numbers<unsigned> keys;
  for (int at = 0; unsigned& each : keys.host) each = amp::philox(3).bits(at++)[0];
  std::vector<unsigned> expected = keys.host;
  std::sort(expected.begin(), expected.end());
  std::vector<unsigned> plain;
  const auto upload = [&] { keys.upload(); };
  const hwy::Sorter vqsort;
  race(name, 5,
       {{"ampcl", [&] { amp::sort(keys.ours); }, [&] { return std::vector<unsigned>(keys.ours) == expected; }, upload},
        {"Boost.Compute", [&] { compute::sort(keys.theirs.begin(), keys.theirs.end(), queue()); },
         [&] { return keys.from_theirs() == expected; }, upload},
        {"vqsort", [&] { vqsort(plain.data(), plain.size(), hwy::SortAscending()); }, [&] { return plain == expected; },
         [&] { plain = keys.host; }},
        {"std::sort", [&] { std::sort(plain.begin(), plain.end()); }, [&] { return plain == expected; },
         [&] { plain = keys.host; }}});
}

const bool has_algorithms = add_rows({{"reduce/float/16M", reduce<float>},
                                      {"reduce/int/16M", reduce<int>},
                                      {"scan/float/16M", scan<float>},
                                      {"scan/int/16M", scan<int>},
                                      {"sort/unsigned/16M", sort}});

}  // namespace
}  // namespace bench::library
