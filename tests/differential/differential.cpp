// Random programs must leave the same bytes in memory as kernels as they do as plain C++.
//
// AMP_TEST_SEED is the first seed, AMP_TEST_PROGRAMS how many to try, and AMP_TEST_SHRINK=0 leaves failures whole.
// AMP_TEST_THRIFT divides the effort with which the tracer checks itself: quicker, and harder to pass.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iostream>

#include "amp/support/error.hpp"
#include "program.hpp"
#include "support/catch.hpp"

namespace differential {

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::stoull(text);
}

namespace {

std::string difference(const memory& actual, const memory& expected) {
  const auto first = std::mismatch(actual.bytes.begin(), actual.bytes.end(), expected.bytes.begin()).first;
  const auto element = (first - actual.bytes.begin()) / static_cast<std::ptrdiff_t>(actual.element_bytes());
  const std::string column = std::to_string(element % actual.whole_columns() - memory::margin);
  if (actual.is != memory::layout::grid) return '[' + column + ']';
  return '[' + std::to_string(element / actual.whole_columns() - memory::margin) + "][" + column + ']';
}

// Empty if the library gets the program right.
std::string fault_in(const program& tried, route by) {
  const std::vector<memories> expected = expected_results(tried);
  std::vector<memories> actual;
  try {
    actual = actual_results(tried, by);
  } catch (const amp::kernel_error& error) {
    return std::string("refused: ") + error.what();
  } catch (const std::exception& error) {
    return std::string("failed: ") + error.what();
  }
  for (std::size_t launch = 0; launch < expected.size(); ++launch)
    for (std::size_t i = 0; i < tried.initial.size(); ++i)
      if (actual[launch][i].bytes != expected[launch][i].bytes)
        return "wrong result, first seen after launch " + std::to_string(launch) + " at m" + std::to_string(i) +
               difference(actual[launch][i], expected[launch][i]);
  return {};
}

// What must stay the same while a program shrinks.
std::string sort_of(std::string fault) {
  std::erase_if(fault, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return fault.substr(0, 32);
}

void try_programs(route by, std::uint64_t quick_count) {
  const std::uint64_t first = setting("AMP_TEST_SEED", 1), count = setting("AMP_TEST_PROGRAMS", quick_count);
  std::uint64_t faults = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);  // For a crash.
    program tried = generate(seed);
    const std::string fault = fault_in(tried, by);
    if (fault.empty()) continue;

    // Elements made at one position are told apart by age, which a branch or loop can leave open.
    if (!tried.has_positions && fault.starts_with("refused")) {
      std::cout << "Seed " << seed << ", which lacks source positions, is " << fault << std::endl;
      continue;
    }

    ++faults;
    std::cout << "Seed " << seed << ": " << fault << std::endl;
    if (setting("AMP_TEST_SHRINK", 1) != 0) {
      tried = shrink(tried, [&](const program& smaller) { return sort_of(fault_in(smaller, by)) == sort_of(fault); });
      std::cout << "Shrunk: " << fault_in(tried, by) << '\n';
    }
    std::cout << to_string(tried) << std::endl;
  }
  CHECK(faults == 0);
}

TEST_CASE("the IR recovered from random programs does what plain C++ does", "[recovery]") {
  try_programs(route::recovery, 60);
}

TEST_CASE("random programs do on the device what plain C++ does", "[driver]") { try_programs(route::driver, 15); }

}  // namespace
}  // namespace differential
