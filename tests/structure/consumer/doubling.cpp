// The shared library.
#include "kernels.hpp"

amp::val<int> twice(const amp::val<int>& number) { return 2 * number; }

void change_each(amp::array_view<int> numbers, change how) {
  amp::parallel_for_each(numbers.extent, [=](amp::index<1> idx) { numbers[idx] = how(numbers[idx]); });
}

int last_through_new_view(std::vector<int>& source) { return amp::array_view<int>(source)[source.size() - 1]; }

amp::accelerator default_in_library() { return {}; }

std::string cache_in_library() { return amp::get_cache_directory(); }
