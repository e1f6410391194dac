// Conjugate gradients, with one call for each line of the textbook's algorithm.
#include <amp/algorithm.hpp>
#include <amp/linalg.hpp>
#include <amp/program.hpp>

#include "programs/diffusion.hpp"

namespace bench::programs::gradients {

using amp::val;

class solver final : public diffusion {
  void with_ampcl() override {
    amp::fill(X, 0.0);
    amp::copy(B, R);
    P = M * R;
    double rz = amp::dot(R, P);
    for (int turn = 0; turn < iterations; ++turn) {
      amp::parallel_for_each(AP.extent, [&](amp::index<1> i) {
        val<double> sum = 0;
        for (val<int> e = Start[i], end = Start[i + 1]; e < end; ++e) sum += A[e] * P[J[e]];
        AP[i] = sum;
      });
      const double alpha = rz / amp::dot(P, AP);
      amp::parallel_for_each(X.extent, [&](amp::index<1> i) { X[i] += alpha * P[i], R[i] -= alpha * AP[i]; });
      const double next = amp::sum(R * M * R), beta = next / rz;
      rz = next;
      P = M * R + beta * P;
    }
    P.accelerator_view.wait();
  }
};

const bool is_added = add<solver>("gradients");

}  // namespace bench::programs::gradients
