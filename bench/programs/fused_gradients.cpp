// Conjugate gradients with each dot product fused into the kernel before it, as the OpenMP twin has them.
#include <amp/algorithm.hpp>

#include "programs/diffusion.hpp"

namespace bench::programs::fused_gradients {

using amp::val;

class solver final : public diffusion {
  void with_ampcl() override {
    double rz = amp::parallel_reduce(X.extent, 0.0, [&](amp::index<1> i) {
      X[i] = 0, R[i] = B[i], P[i] = M[i] * B[i];
      return R[i] * P[i];
    });
    for (int turn = 0; turn < iterations; ++turn) {
      const double alpha = rz / amp::parallel_reduce(AP.extent, 0.0, [&](amp::index<1> i) {
                             val<double> sum = 0;
                             for (val<int> e = Start[i], end = Start[i + 1]; e < end; ++e) sum += A[e] * P[J[e]];
                             AP[i] = sum;
                             return sum * P[i];
                           });
      const double next = amp::parallel_reduce(X.extent, 0.0, [&](amp::index<1> i) {
        X[i] += alpha * P[i];
        const val<double> rest = R[i] -= alpha * AP[i];
        return rest * M[i] * rest;
      });
      const double beta = next / rz;
      rz = next;
      amp::parallel_for_each(P.extent, [&](amp::index<1> i) { P[i] = M[i] * R[i] + beta * P[i]; });
    }
    P.accelerator_view.wait();
  }
};

const bool is_added = add<solver>("gradients/fused");

}  // namespace bench::programs::fused_gradients
