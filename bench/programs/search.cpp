// Breadth-first search of a road map: a grid with a quarter of its streets closed. Its 1,200 levels are all short.
#include <amp/algorithm.hpp>

#include <algorithm>
#include <atomic>
#include <random>
#include <utility>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::search {

using amp::val;

constexpr int side = 600, places = side * side, unseen = -1;

struct road_map {
  road_map() {
    std::mt19937 engine(1);
    std::vector<std::vector<int>> lists(places);
    const auto join = [&](int a, int b) {
      if (a < side || engine() % 4 != 0) lists[a].push_back(b), lists[b].push_back(a);
    };
    for (int place = 0; place < places; ++place) {
      if (place % side + 1 < side) join(place, place + 1);
      if (place + side < places) join(place, place + side);
    }
    for (const std::vector<int>& list : lists) {
      roads.insert(roads.end(), list.begin(), list.end());
      starts.push_back(static_cast<int>(roads.size()));
    }
  }

  std::vector<int> starts{0}, roads;
};

class levels final : public program, road_map {
  void with_ampcl() override {
    const amp::array_view<const int> start(places + 1, starts), road(static_cast<int>(roads.size()), roads);
    const amp::array_view<int> level(places, found_), found_count(1);
    amp::array_view<int> frontier(places), next(places);
    amp::fill(level, unseen);
    level[0] = frontier[0] = 0;
    for (int depth = 1, count = 1; count > 0; ++depth) {
      found_count[0] = 0;
      amp::parallel_for_each(amp::extent<1>(count), [=](amp::index<1> i) {
        const val<int> from = frontier[i];
        for (val<int> e = start[from], end = start[from + 1]; e < end; ++e) {
          const val<int> to = road[e];
          val<int> expected = unseen;
          if (level[to] == unseen && amp::atomic_compare_exchange(&level[to], &expected, depth))
            next[amp::atomic_fetch_inc(&found_count[val(0)])] = to;
        }
      });
      count = found_count[0];
      std::swap(frontier, next);
    }
    level.synchronize();
  }

  // Each thread gathers what it finds, and claims room for all of it at once.
  void with_twin() override {
    const int *const start = starts.data(), *const road = roads.data();
    int* const level = expected_.data();
    std::vector<int> frontier(places), next(places);
#pragma omp parallel for
    for (int place = 0; place < places; ++place) level[place] = unseen;
    level[0] = 0;
    for (int depth = 1, count = 1; count > 0; ++depth) {
      std::atomic<int> found_count = 0;
#pragma omp parallel
      {
        static thread_local std::vector<int> own;
        own.clear();
#pragma omp for nowait
        for (int i = 0; i < count; ++i)
          for (int e = start[frontier[i]], end = start[frontier[i] + 1]; e < end; ++e) {
            const std::atomic_ref<int> mark(level[road[e]]);
            int expected = unseen;
            if (mark.load(std::memory_order_relaxed) == unseen && mark.compare_exchange_strong(expected, depth))
              own.push_back(road[e]);
          }
        std::copy(own.begin(), own.end(), next.begin() + found_count.fetch_add(static_cast<int>(own.size())));
      }
      count = found_count;
      std::swap(frontier, next);
    }
  }

  bool results_agree() override {
    return *std::max_element(found_.begin(), found_.end()) > side && found_ == expected_;
  }

  std::vector<int> found_ = std::vector<int>(places), expected_ = found_;
};

const bool is_added = add<levels>("search");

}  // namespace bench::programs::search
