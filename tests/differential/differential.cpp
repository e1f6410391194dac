// Random programs must leave the same bytes in memory as kernels as they do as plain C++.
//
// AMP_TEST_SEED is the first seed, AMP_TEST_PROGRAMS how many to try, and AMP_TEST_SHRINK=0 leaves failures whole.
// AMP_TEST_BUDGET_DIVISOR divides the effort with which the tracer checks itself: quicker, and harder to pass.
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <utility>

#include "amp/support/error.hpp"
#include "lowering.hpp"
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
std::string fault_in(const example& tried, const route& by, bool& used_host) {
  outcome came;
  try {
    came = by(tried.code);
    used_host = came.used_host;
  } catch (const amp::kernel_error& error) {
    return std::string("refused: ") + error.what();
  } catch (const std::exception& error) {
    return std::string("failed: ") + error.what();
  }
  for (const result& actual : came.results) {
    const memories& expected = tried.expected[actual.launch];
    for (std::size_t i = 0; i < expected.size(); ++i)
      if (actual.contents[i].bytes != expected[i].bytes)
        return "wrong result, first seen after launch " + std::to_string(actual.launch) + " at m" + std::to_string(i) +
               difference(actual.contents[i], expected[i]) + actual.how;
  }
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
std::string fault_in(const example& tried, const route& by, rules kept, tally& counts) {
  bool used_host = false;
  const std::string fault = fault_in(tried, by, used_host);
  const bool is_refused = fault.starts_with("refused: program:");
  counts.refused += is_refused ? 1 : 0;
  counts.on_host += used_host ? 1 : 0;
  if (kept == rules::broken) return is_refused ? "" : fault;
  return fault.empty() && used_host ? "refused: it was left to the host" : fault;
}

void try_programs(const route& by, rules kept, std::uint64_t quick_count, repertoire from = repertoire::basic) {
  const std::uint64_t first = setting("AMP_TEST_SEED", 1), count = setting("AMP_TEST_PROGRAMS", quick_count);
  std::uint64_t faults = 0;
  tally counts, unused;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);  // For a crash.
    example tried = generate(seed, kept, from);
    const std::string fault = fault_in(tried, by, kept, counts);
    if (fault.empty()) continue;

    // Elements made at one position are told apart by age, which a branch or loop can leave open.
    if (!tried.code.has_positions && fault.starts_with("refused")) {
      std::cout << "Seed " << seed << ", which lacks source positions, is " << fault << std::endl;
      continue;
    }

    // These atomics are an extension of OpenCL, so on some devices this error is the right result.
    if (fault.find("uses 64-bit atomics, which") != std::string::npos) {
      std::cout << "Seed " << seed << " needs what the device lacks, and so " << fault << std::endl;
      continue;
    }

    ++faults;
    std::cout << "Seed " << seed << ": " << fault << std::endl;
    if (setting("AMP_TEST_SHRINK", 1) != 0) {
      const auto fault_of = [&](const program& code) {
        return fault_in({code, expected_results(code)}, by, kept, unused);
      };
      tried.code =
          shrink(tried.code, [&](const program& smaller) { return sort_of(fault_of(smaller)) == sort_of(fault); });
      std::cout << "Shrunk: " << fault_of(tried.code) << '\n';
    }
    std::cout << to_string(tried.code) << std::endl;
  }
  std::cout << count << " programs: " << faults << " faults, " << counts.refused << " refused, " << counts.on_host
            << " left to the host\n";
  CHECK(faults == 0);
}

// On how many programs each pass has fired.
class pass_shares {
 public:
  // An observer hears of these only when they fire.
  pass_shares() {
    for (const char* name :
         {"split_at_barriers", "guards", "jam_rows", "unroll_windows", "interior", "streaming", "wide_groups",
          "whole_rows", "unroll_tiny_body", "vectorize", "sieve_loops", "move_parameters_to_buffer"})
      programs_by_pass_[name] = 0;
  }

  // The smaller programs that are tried while one shrinks keep its seed, and are not counted.
  void add(const program& run, const fired_passes& fired) {
    if (std::exchange(latest_seed_, run.device_seed) == run.device_seed) return;
    ++programs_;
    for (const auto& [pass, has_fired] : fired) programs_by_pass_[pass] += has_fired ? 1 : 0;
  }

  [[nodiscard]] std::string never_fired() const {
    std::string names;
    for (const auto& [pass, count] : programs_by_pass_) names += count == 0 ? pass + ' ' : "";
    return names;
  }

  void print() const {
    std::cout << "The share of programs on which each pass or step fired:\n";
    for (const auto& [pass, count] : programs_by_pass_)
      std::printf("%6.1f%%  %s\n", 100.0 * static_cast<double>(count) / static_cast<double>(programs_), pass.c_str());
  }

 private:
  std::map<std::string, std::uint64_t> programs_by_pass_;
  std::uint64_t programs_ = 0;
  std::uint64_t latest_seed_ = 0;
};

rules every_rule_kept() { return sees_frames() ? rules::kept : rules::kept_without_nests; }

TEST_CASE("the IR recovered from random programs does what plain C++ does", "[recovery]") {
  try_programs(by_recovery, every_rule_kept(), 150);
}

TEST_CASE("so does the IR that is recovered without a look at the frames", "[blind][lowering]") {
  const blindfold blind;
  try_programs(by_recovery, rules::kept_without_nests, 40);
}

TEST_CASE("random programs with plain caps, counters and tallies are right or refused", "[plain state][lowering]") {
  if (!sees_frames()) return;
  try_programs(by_recovery, rules::broken, 60);
}

TEST_CASE("random programs do after the passes of both forms what plain C++ does", "[passes][lowering]") {
  const bool is_quick = setting("AMP_TEST_PROGRAMS", 0) == 0;
  pass_shares shares;
  const auto through_passes = [&](const program& run) {
    fired_passes fired;
    // Printing and parsing take longer than all the rest, so only some programs of the quick run try them.
    outcome came = by_passes(run, fired, is_quick && run.device_seed % 16 == 0);
    shares.add(run, fired);
    return came;
  };
  try_programs(through_passes, rules::kept_without_nests, 100, repertoire::for_passes);
  shares.print();
  if (!is_quick) return;

  // A pass that never fires needs a shape in pass_shapes.cpp. Another compiler makes other programs of the same seeds,
  // so a rare one gets more tries.
  for (std::uint64_t seed = 1000; seed < 1600 && !shares.never_fired().empty(); ++seed)
    through_passes(generate(seed, rules::kept_without_nests, repertoire::for_passes).code);
  const std::string never_fired = shares.never_fired();
  CAPTURE(never_fired);
  CHECK(never_fired.empty());
}

TEST_CASE("random programs do on the device what plain C++ does", "[driver]") {
  try_programs(by_driver, every_rule_kept(), 15);
}

TEST_CASE("so do the programs that are made for the passes", "[driver]") {
  try_programs(by_driver, rules::kept_without_nests, 8, repertoire::for_passes);
}

}  // namespace
}  // namespace differential
