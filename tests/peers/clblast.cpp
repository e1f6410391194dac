// CLBlast on ampcl's buffers. It takes seconds to build each routine, so only the hidden case goes beyond SGEMM.
#undef AMP_CLBLAST  // As in a library that was built without it. See routing.cpp.

#include <amp/clblast.hpp>
#include <amp/linalg.hpp>

#include <vector>

#include "linalg/against_openblas.hpp"
#include "runtime/fixtures.hpp"

namespace {

const auto their_gemm = [](const auto&... arguments) { amp::clblast::gemm(arguments...); };
const auto their_gemv = [](const auto&... arguments) { amp::clblast::gemv(arguments...); };
const auto their_axpy = [](const auto&... arguments) { amp::clblast::axpy(arguments...); };
const auto their_dot = [](const auto&... arguments) { return amp::clblast::dot(arguments...); };

// While one exists, a CPU gets the form of each routine that a GPU gets, or its own.
class device_kind {
 public:
  explicit device_kind(bool as_gpu) { amp::set_vectorize(!as_gpu); }
  ~device_kind() { amp::set_vectorize(before_); }
  device_kind(const device_kind&) = delete;
  device_kind& operator=(const device_kind&) = delete;

 private:
  bool before_ = amp::get_vectorize();
};

}  // namespace

TEST_CASE("CLBlast multiplies sections of host data", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  check_gemm<float>(their_gemm, {13, 7, 5});
  check_gemm<float>(their_gemm, {1, 1, 1});
  check_gemm<float>(their_gemm, {101, 163, 89, -0.5, 2});
  check_gemm<float>(their_gemm, {0, 3, 3});
}

TEST_CASE("CLBlast works between two kernels with no copy", "[opencl]") {
  const memory_mode mode(opencl_device().device_path == "direct");  // That shares only host memory with its driver.
  const amp::accelerator_view view = opencl_device().create_view();
  amp::array<float, 2> all(6, 2, view);
  const auto count_up = [&] {
    amp::parallel_for_each(view, all.extent, [&](amp::index<2> idx) { all[idx] += idx[0] * 2 + idx[1]; });
  };
  count_up();
  const traffic moved;
  amp::clblast::gemm(all.section(0, 0, 2, 2), all.section(2, 0, 2, 2), all.section(4, 0, 2, 2));
  count_up();
  view.wait();
  CHECK(moved.to_device() + moved.to_host() == 0);
  CHECK(contents(all.section(4, 0, 2, 2)) == std::vector<float>{6 + 8, 7 + 9, 26 + 10, 31 + 11});
  CHECK_THROWS_WITH(amp::clblast::gemm(all, all, all), mentions("(6, 2) by (6, 2)"));
}

TEST_CASE("with ampcl::clblast linked, gemm uses it on a GPU and not on a CPU", "[opencl]") {
  const bool as_gpu = GENERATE(true, false) || !amp::accelerator().is_cpu;
  const device_kind kind(as_gpu);
  const auto launches = amp::stats().launches;
  check_gemm<float>([](const auto&... arguments) { amp::gemm(arguments...); }, {13, 7, 5, 2, -1});
  CHECK(amp::stats().launches - launches == (as_gpu ? 0 : 1));
}

TEST_CASE("every routine of CLBlast", "[.][large][opencl]") {
  for (const product_case each : {product_case{101, 163, 389, -0.5, 2}, {13, 7, 5}, {3, 5, 0}}) {
    check_gemm<float>(their_gemm, each, true, false);
    check_gemm<double>(their_gemm, each, false, true);
    check_gemv<float>(their_gemv, each, false);
    check_gemv<double>(their_gemv, each, true);
  }
  check_gemm<float>(their_gemm, {1031, 1021, 1019});  // CLBlast has another method for large matrices.
  for (const int size : awkward_sizes) {
    check_axpy_and_dot<float>(their_axpy, their_dot, size);
    check_axpy_and_dot<double>(their_axpy, their_dot, size);
  }
}
