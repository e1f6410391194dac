// The two smallest programs, `y += a * x` and a sum, each called many times on views of a `std::vector`.
#include <amp/algorithm.hpp>

#include <vector>

#include "programs/program.hpp"

namespace bench::programs::small_calls {

// Small whole numbers, whose sums are exact in any order.
template <int Size>
struct vectors : program {
  static constexpr int calls = Size < 100'000 ? 10'000 : 100;

  vectors() {
    for (int i = 0; i < Size; ++i) x[i] = static_cast<float>(i % 3);
  }

  std::vector<float> x = std::vector<float>(Size), y = x, twin_y = x;
  amp::array_view<const float> x_view{Size, x};
  amp::array_view<float> y_view{Size, y};
};

template <int Size>
class axpy final : public vectors<Size> {
  void with_ampcl() override {
    const auto x = this->x_view;
    const auto y = this->y_view;
    for (int call = 0; call < this->calls; ++call) {
      const auto a = static_cast<float>(call % 2 + 1);
      amp::parallel_for_each(y.extent, [=](amp::index<1> i) { y[i] += a * x[i]; });
    }
    y.synchronize();
  }

  void with_twin() override {
    const float* const x = this->x.data();
    float* const y = this->twin_y.data();
    for (int call = 0; call < this->calls; ++call) {
      const auto a = static_cast<float>(call % 2 + 1);
#pragma omp parallel for simd
      for (int i = 0; i < Size; ++i) y[i] += a * x[i];
    }
  }

  bool results_agree() override { return this->y[1] != 0 && this->y == this->twin_y; }
};

template <int Size>
class sum final : public vectors<Size> {
  void with_ampcl() override {
    for (int call = 0; call < this->calls; ++call) total_ += amp::reduce(this->x_view, 0.0F);
  }

  void with_twin() override {
    const float* const x = this->x.data();
    for (int call = 0; call < this->calls; ++call) {
      float once = 0;
#pragma omp parallel for simd reduction(+ : once)
      for (int i = 0; i < Size; ++i) once += x[i];
      twin_total_ += once;
    }
  }

  bool results_agree() override { return total_ != 0 && total_ == twin_total_; }

  double total_ = 0, twin_total_ = 0;
};

const bool are_added = add<axpy<4096>>("calls/axpy/4096") && add<axpy<1 << 20>>("calls/axpy/1M") &&
                       add<sum<4096>>("calls/sum/4096") && add<sum<1 << 20>>("calls/sum/1M");

}  // namespace bench::programs::small_calls
