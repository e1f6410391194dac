// k-means: sorts 200,000 points of eight features into 32 clusters, by ten rounds of Lloyd's algorithm.
#include <amp/algorithm.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::clusters {

using amp::val;

constexpr int points = 200'000, features = 8, clusters = 32, rounds = 10;
constexpr int block = 1000, blocks = points / block;
constexpr float far = std::numeric_limits<float>::max();

class k_means final : public program {
 public:
  // Whole numbers, whose sums are exact in any order. Each feature has a row.
  k_means() {
    std::mt19937 engine(1);
    std::vector<float> truth(clusters * features);
    for (float& each : truth) each = static_cast<float>(engine() % 48);
    for (int point = 0; point < points; ++point) {
      const int cluster = point < clusters ? point : static_cast<int>(engine() % clusters);
      for (int f = 0; f < features; ++f)
        data_[f * points + point] = truth[cluster * features + f] + static_cast<float>(engine() % 16);
    }
  }

 private:
  [[nodiscard]] std::vector<float> first_centres() const {
    std::vector<float> centres(clusters * features);
    for (int at = 0; at < clusters * features; ++at) centres[at] = data_[at % features * points + at / features];
    return centres;
  }

  void with_ampcl() override {
    found_ = first_centres();
    const amp::array_view<const float, 2> data(features, points, data_);
    const amp::array_view<float, 2> centre(clusters, features, found_);
    const amp::array_view<int> nearest(points);
    const amp::array_view<float, 3> sums(blocks, clusters, features + 1);  // The last counts the points.
    for (int round = 0; round < rounds; ++round) {
      amp::parallel_for_each(nearest.extent, [=](amp::index<1> i) {
        val<float> least = far;
        val<int> best = 0;
        for (val<int> c = 0; c < clusters; ++c) {
          val<float> distance = 0;
          for (int f = 0; f < features; ++f) {
            const val<float> apart = data(f, i[0]) - centre(c, f);
            distance += apart * apart;
          }
          if (distance < least) least = distance, best = c;
        }
        nearest[i] = best;
      });
      amp::fill(sums, 0.0F);
      amp::parallel_for_each(amp::extent<1>(blocks), [=](amp::index<1> b) {
        for (val<int> point = b[0] * block; point < (b[0] + 1) * block; ++point) {
          const val<int> c = nearest[point];
          for (int f = 0; f < features; ++f) sums(b[0], c, f) += data(f, point);
          sums(b[0], c, features) += 1.0F;
        }
      });
      amp::parallel_for_each(centre.extent, [=](amp::index<2> i) {
        val<float> sum = 0, count = 0;
        for (val<int> b = 0; b < blocks; ++b) sum += sums(b, i[0], i[1]), count += sums(b, i[0], features);
        if (count > 0) centre[i] = sum / count;
      });
    }
    centre.synchronize();
  }

  // A block of points meets one centre at a time, so that the loop over the points is vectorised.
  void with_twin() override {
    expected_ = first_centres();
    const float* const data = data_.data();
    float* const centre = expected_.data();
    for (int round = 0; round < rounds; ++round) {
      float sums[clusters][features + 1] = {};
#pragma omp parallel for reduction(+ : sums[:clusters][:features + 1])
      for (int first = 0; first < points; first += block) {
        std::array<float, block> least;
        std::array<int, block> best{};
        least.fill(far);
        for (int c = 0; c < clusters; ++c) {
#pragma omp simd
          for (int i = 0; i < block; ++i) {
            float distance = 0;
            for (int f = 0; f < features; ++f) {
              const float apart = data[f * points + first + i] - centre[c * features + f];
              distance += apart * apart;
            }
            best[i] = distance < least[i] ? c : best[i];
            least[i] = std::min(distance, least[i]);
          }
        }
        for (int i = 0; i < block; ++i) {
          for (int f = 0; f < features; ++f) sums[best[i]][f] += data[f * points + first + i];
          sums[best[i]][features] += 1;
        }
      }
      for (int c = 0; c < clusters; ++c)
        for (int f = 0; f < features && sums[c][features] > 0; ++f)
          centre[c * features + f] = sums[c][f] / sums[c][features];
    }
  }

  bool results_agree() override {
    const auto is_near = [](float a, float b) { return std::fabs(a - b) < 0.05F; };
    return found_ != first_centres() && std::equal(found_.begin(), found_.end(), expected_.begin(), is_near);
  }

  std::vector<float> data_ = std::vector<float>(features * points), found_, expected_;
};

const bool is_added = add<k_means>("clusters");

}  // namespace bench::programs::clusters
