// Several algorithms in one function, which g++ at -O3 inlines into one another. Any warning fails the build.
#include <amp/algorithm.hpp>

void sort_into_cells(amp::array_view<int> cells, amp::array_view<int> particles, amp::array_view<int> counts,
                     amp::array_view<int> starts) {
  amp::histogram(cells, counts);
  amp::exclusive_scan(counts, starts, 0);
  amp::sort_by_key(cells, particles);
}
