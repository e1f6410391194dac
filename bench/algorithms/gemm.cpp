// Matrix products beside OpenBLAS's, on its own threads, and CLBlast's, on ampcl's buffers and queue.
#include <cblas.h>

#include <amp/clblast.hpp>
#include <amp/linalg.hpp>
#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "algorithms/race.hpp"

namespace bench::library {
namespace {

// OpenBLAS's threads spin for a while after a call, which would slow whoever came next. So each contender waits that
// out, and then warms the cores and caches up with a run of its own.
contender undisturbed(const std::string& name, const std::function<void()>& run,
                      const std::function<bool()>& is_right) {
  return {name, run, is_right, [=] {
            std::this_thread::sleep_for(std::chrono::milliseconds(60));
            run();
          }};
}

void sgemm(const std::string& name, int size) {
  const std::vector<float> left = units<float>(size * size, 7), right = units<float>(size * size, 8);
  const amp::array<float, 2> a(size, size, left.begin()), b(size, size, right.begin());
  amp::array<float, 2> ours(size, size), theirs(size, size);
  std::vector<float> plain(left.size());
  const auto by_openblas = [&] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, left.data(), size, right.data(), size,
                0, plain.data(), size);
  };
  by_openblas();
  const std::vector<float> expected = plain;
  // OpenBLAS falls back to old kernels on a CPU that it does not know, so its choice is shown.
  const std::string openblas = std::string("OpenBLAS [") + openblas_get_corename() + ", " +
                               std::to_string(openblas_get_num_threads()) + " threads]";
  race(name, 15,
       {undisturbed(
            "ampcl", [&] { amp::gemm(a, b, ours); }, [&] { return std::vector<float>(ours) == expected; }),
        undisturbed(openblas, by_openblas, [&] { return plain == expected; }),
        undisturbed(
            "CLBlast", [&] { amp::clblast::gemm(a, b, theirs); },
            [&] { return std::vector<float>(theirs) == expected; })});
}

const bool has_products = add_rows({{"sgemm/1024", [](const std::string& name) { sgemm(name, 1024); }},
                                    {"sgemm/1000", [](const std::string& name) { sgemm(name, 1000); }}});

}  // namespace
}  // namespace bench::library
