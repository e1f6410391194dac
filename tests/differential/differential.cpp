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
#include "support/frames.hpp"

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
std::string fault_in(const program& tried, route by, bool& used_host) {
  const std::vector<memories> expected = expected_results(tried);
  std::vector<memories> actual;
  try {
    outcome came = actual_results(tried, by);
    actual = std::move(came.results);
    used_host = came.used_host;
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

struct tally {
  std::uint64_t refused = 0;
  std::uint64_t on_host = 0;
};

// A program that keeps the rules must also be lowered. One that breaks them may be refused, if the error names a line.
std::string fault_in(const program& tried, route by, rules kept, tally& counts) {
  bool used_host = false;
  const std::string fault = fault_in(tried, by, used_host);
  const bool is_refused = fault.starts_with("refused: program:");
  counts.refused += is_refused ? 1 : 0;
  counts.on_host += used_host ? 1 : 0;
  if (kept == rules::broken) return is_refused ? "" : fault;
  return fault.empty() && used_host ? "refused: it was left to the host" : fault;
}

void try_programs(route by, rules kept, std::uint64_t quick_count) {
  const std::uint64_t first = setting("AMP_TEST_SEED", 1), count = setting("AMP_TEST_PROGRAMS", quick_count);
  std::uint64_t faults = 0;
  tally counts, unused;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);  // For a crash.
    program tried = generate(seed, kept);
    const std::string fault = fault_in(tried, by, kept, counts);
    if (fault.empty()) continue;

    // Elements made at one position are told apart by age, which a branch or loop can leave open.
    if (!tried.has_positions && fault.starts_with("refused")) {
      std::cout << "Seed " << seed << ", which lacks source positions, is " << fault << std::endl;
      continue;
    }

    ++faults;
    std::cout << "Seed " << seed << ": " << fault << std::endl;
    if (setting("AMP_TEST_SHRINK", 1) != 0) {
      tried = shrink(tried, [&](const program& smaller) {
        return sort_of(fault_in(smaller, by, kept, unused)) == sort_of(fault);
      });
      std::cout << "Shrunk: " << fault_in(tried, by, kept, unused) << '\n';
    }
    std::cout << to_string(tried) << std::endl;
  }
  std::cout << count << " programs: " << faults << " faults, " << counts.refused << " refused, " << counts.on_host
            << " left to the host\n";
  CHECK(faults == 0);
}

rules every_rule_kept() { return sees_frames() ? rules::kept : rules::kept_without_nests; }

TEST_CASE("the IR recovered from random programs does what plain C++ does", "[recovery]") {
  try_programs(route::recovery, every_rule_kept(), 150);
}

TEST_CASE("so does the IR that is recovered without a look at the frames", "[blind][lowering]") {
  const blindfold blind;
  try_programs(route::recovery, rules::kept_without_nests, 40);
}

TEST_CASE("random programs with plain caps, counters and tallies are right or refused", "[plain state][lowering]") {
  if (!sees_frames()) return;
  try_programs(route::recovery, rules::broken, 60);
}

TEST_CASE("random programs do on the device what plain C++ does", "[driver]") {
  try_programs(route::driver, every_rule_kept(), 15);
}

}  // namespace
}  // namespace differential
