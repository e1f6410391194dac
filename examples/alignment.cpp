// A kernel that is learned once: Smith-Waterman alignment of reads of DNA, as a `compiled_kernel` that is launched for
// one reference after another.
#include <amp/amp.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include "support/example.hpp"

namespace {

using amp::val;
using bases = amp::array_view<const std::uint8_t>;

constexpr int read_length = 48, reference_length = 300;
constexpr int match = 2, mismatch = -1, gap = -2;

// One work-item aligns one read, which is a column of `reads`, so neighbouring work-items load neighbouring bases.
// Data comes in as arguments. The length is one too, since reading `reference.extent` would tie the kernel to it.
const amp::compiled_kernel align([](amp::index<1> read, amp::array_view<const std::uint8_t, 2> reads, bases reference,
                                    val<int> length, amp::array_view<int> scores) {
  val<int[read_length]> above;  // The scores of the previous row of the table.
  val<int> best = 0;
  for (val<int> row = 0; row < length; ++row) {
    val<int> corner = 0, score = 0;
    for (val<int> column = 0; column < read_length; ++column) {
      const val<int> aligned = corner + amp::select(reads(column, read[0]) == reference[row], match, mismatch);
      corner = above[column];
      above[column] = score = amp::max(amp::max(corner, score) + gap, amp::max(aligned, 0));
      best = amp::max(best, score);
    }
  }
  scores[read] = best;
});

}  // namespace

int main(int argc, char** argv) try {
  int count = 4096, references = 16;
  example::parse(argc, argv, "Finds which of some references each read of DNA was copied from, with one base wrong.",
                 {example::option("reads", count, 1, 1 << 22, "How many reads"),
                  example::option("references", references, 1, 1000, "How many references")});

  std::mt19937 engine;
  const auto below = [&](int limit) { return std::uniform_int_distribution(0, limit - 1)(engine); };
  std::vector<std::uint8_t> letters(references * reference_length);
  for (std::uint8_t& each : letters) each = static_cast<std::uint8_t>(below(4));
  const amp::array_view<const std::uint8_t, 2> genome(references, reference_length, letters);

  const amp::array_view<std::uint8_t, 2> reads(read_length, count);
  for (int read = 0; read < count; ++read) {
    const int start = below(reference_length - read_length);
    for (int at = 0; at < read_length; ++at) reads(at, read) = genome(read % references, start + at);
    reads(below(read_length), read) ^= 1;
  }

  const amp::array_view<int, 2> scores(references, count);
  for (int each = 0; each < references; ++each) {
    align(amp::extent<1>(count), reads, genome[each], reference_length, scores[each]);
  }

  int traced = 0;
  for (int read = 0; read < count; ++read) {
    int best = 0;
    for (int each = 1; each < references; ++each) best = scores(each, read) > scores(best, read) ? each : best;
    traced += best == read % references && scores(best, read) >= (read_length - 1) * match + mismatch ? 1 : 0;
  }
  std::printf("%d of %d reads were traced to their references\n", traced, count);
  example::check(traced == count, "every read aligns best with its own reference");
} catch (const std::exception& error) {
  return example::fail(error);
}
