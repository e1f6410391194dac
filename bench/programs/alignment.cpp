// Aligns 8,192 reads of DNA with one reference, by the Smith-Waterman algorithm with a linear cost for gaps.
#include <amp/amp.hpp>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::alignment {

using amp::val;

constexpr int reads = 8192, read_length = 64, reference_length = 400;
constexpr int match = 2, mismatch = -1, gap = 2;

class aligner final : public program {
 public:
  // Each read is a piece of the reference with some bases changed. Row j of `bases_` has base j of every read.
  aligner() {
    std::mt19937 engine(1);
    for (std::uint8_t& base : reference_) base = engine() % 4;
    for (int read = 0; read < reads; ++read) {
      const auto from = static_cast<int>(engine() % (reference_length - read_length));
      for (int j = 0; j < read_length; ++j)
        bases_[j * reads + read] = engine() % 8 == 0 ? engine() % 4 : reference_[from + j];
    }
  }

 private:
  void with_ampcl() override {
    const amp::array_view<const std::uint8_t> reference(reference_length, reference_);
    const amp::array_view<const std::uint8_t, 2> bases(read_length, reads, bases_);
    const amp::array_view<int> score(reads, found_);
    amp::parallel_for_each(score.extent, [=](amp::index<1> read) {
      val<int[read_length]> row;
      val<int> best = 0;
      for (val<int> i = 0; i < reference_length; ++i) {
        val<int> diagonal = 0, left = 0;
        for (val<int> j = 0; j < read_length; ++j) {
          const val<int> up = row[j], paired = diagonal + (bases(j, read[0]) == reference[i] ? match : mismatch);
          left = amp::max(amp::max(paired, 0), amp::max(up, left) - gap);
          row[j] = left, diagonal = up, best = amp::max(best, left);
        }
      }
      score[read] = best;
    });
    score.synchronize();
  }

  // A batch of reads advances together, so that the loop over the batch is vectorised.
  void with_twin() override {
    constexpr int batch = 32;
    const std::uint8_t *const reference = reference_.data(), *const bases = bases_.data();
#pragma omp parallel for
    for (int first = 0; first < reads; first += batch) {
      int row[read_length][batch] = {}, best[batch] = {};
      for (int i = 0; i < reference_length; ++i) {
        int diagonal[batch] = {}, left[batch] = {};
        const std::uint8_t wanted = reference[i];
        for (int j = 0; j < read_length; ++j) {
#pragma omp simd
          for (int k = 0; k < batch; ++k) {
            const int up = row[j][k],
                      paired = diagonal[k] + (bases[j * reads + first + k] == wanted ? match : mismatch);
            const int here = amp::max(amp::max(paired, 0), amp::max(up, left[k]) - gap);
            row[j][k] = left[k] = here, diagonal[k] = up, best[k] = amp::max(best[k], here);
          }
        }
      }
      std::copy(best, best + batch, expected_.begin() + first);
    }
  }

  bool results_agree() override { return found_[0] > read_length && found_ == expected_; }

  std::vector<std::uint8_t> reference_ = std::vector<std::uint8_t>(reference_length);
  std::vector<std::uint8_t> bases_ = std::vector<std::uint8_t>(read_length * reads);
  std::vector<int> found_ = std::vector<int>(reads), expected_ = found_;
};

const bool is_added = add<aligner>("alignment");

}  // namespace bench::programs::alignment
