// Two translation units and a shared library have one tracer, and one set of devices, data, settings and counters.
#include <iostream>
#include <vector>

#include "kernels.hpp"

namespace {

int failures = 0;

void expect(bool holds, const char* what) {
  std::cout << (holds ? "ok:     " : "FAILED: ") << what << '\n';
  failures += holds ? 0 : 1;
}

}  // namespace

int main() {
  amp::set_zero_copy(false);  // As on a GPU, the vector falls behind its view.
  std::vector<int> source(100, 3);
  const amp::array_view<int> numbers(source);

  amp::parallel_for_each(numbers.extent, [=](amp::index<1> idx) { numbers[idx] = twice(numbers[idx]); });
  expect(last_through_new_view(source) == 6, "a kernel calls the library, and a view made there sees its result");
  change_each(numbers, successor);
  expect(numbers[99] == 7, "the library's kernel calls the program");
  expect(amp::stats().launches == 2, "both launches are counted");
  expect(default_in_library() == amp::accelerator(), "there is one default accelerator");
  amp::set_cache_directory("chosen");
  expect(cache_in_library() == "chosen", "a setting reaches the library");

  try {
    change_each(numbers.section(0, 0), successor);
    expect(false, "an empty launch throws");
  } catch (const amp::invalid_compute_domain&) {
    expect(true, "the library's exception is caught by its type");
  }
  return failures;
}
