// Fourier transforms beside FFTW's, with a measured plan on as many threads as the device has cores, and clFFT's, which
// run on ampcl's own queue. All are in single precision, and the complex ones in place.
#include <amp/algorithm.hpp>
#include <amp/fft.hpp>
#include <amp/interop.hpp>

#include <clFFT.h>
#include <fftw3.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "algorithms/race.hpp"

namespace bench::library {
namespace {

using point = std::complex<float>;

struct problem {
  int rows;
  int columns;
  bool is_two_dimensional = false;  // Or else each row is a signal.

  [[nodiscard]] std::size_t size() const { return amp::extent<2>(rows, columns).size(); }
};

void check(int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("clFFT or OpenCL failed with status " + std::to_string(status));
}

using fftw_plan_holder = std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)>;

void give_fftw_every_core() {
  cl_uint cores = 1;
  check(clGetDeviceInfo(amp::opencl::get_device(amp::accelerator().default_view), CL_DEVICE_MAX_COMPUTE_UNITS,
                        sizeof cores, &cores, nullptr));
  fftwf_init_threads();
  fftwf_plan_with_nthreads(static_cast<int>(cores));
}

template <class T>
bool is_near(const T* actual, const std::vector<T>& expected, float scale = 1) {
  double error = 0;
  double size = 0;
  for (const T each : expected) {
    error += std::norm(*actual++ * scale - each);
    size += std::norm(each);
  }
  return error < 1e-10 * size;
}

class with_fftw {
 public:
  explicit with_fftw(const problem& shape) : memory_(fftwf_alloc_complex(shape.size()), fftwf_free) {
    give_fftw_every_core();
    fftwf_complex* const data = memory_.get();
    plan_.reset(shape.is_two_dimensional
                    ? fftwf_plan_dft_2d(shape.rows, shape.columns, data, data, FFTW_FORWARD, FFTW_MEASURE)
                    : fftwf_plan_many_dft(1, &shape.columns, shape.rows, data, nullptr, 1, shape.columns, data, nullptr,
                                          1, shape.columns, FFTW_FORWARD, FFTW_MEASURE));
  }

  [[nodiscard]] point* data() const { return reinterpret_cast<point*>(memory_.get()); }
  void run() const { fftwf_execute(plan_.get()); }

 private:
  std::unique_ptr<fftwf_complex, void (*)(void*)> memory_;
  fftw_plan_holder plan_{nullptr, fftwf_destroy_plan};
};

class with_clfft {
 public:
  explicit with_clfft(const problem& shape) : bytes_(shape.size() * sizeof(point)) {
    clfftSetupData setup;
    check(clfftInitSetupData(&setup));
    check(clfftSetup(&setup));
    auto* const context = amp::opencl::get_context(amp::accelerator().default_view);
    cl_int status = CL_SUCCESS;
    buffer_.reset(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes_, nullptr, &status));
    check(status);
    const std::size_t lengths[]{static_cast<std::size_t>(shape.columns), static_cast<std::size_t>(shape.rows)};
    check(clfftCreateDefaultPlan(&plan_, context, shape.is_two_dimensional ? CLFFT_2D : CLFFT_1D, lengths));
    if (!shape.is_two_dimensional) check(clfftSetPlanBatchSize(plan_, lengths[1]));
    check(clfftBakePlan(plan_, 1, &queue_, nullptr, nullptr));
  }

  ~with_clfft() {
    clfftDestroyPlan(&plan_);
    clfftTeardown();
  }

  with_clfft(const with_clfft&) = delete;
  with_clfft& operator=(const with_clfft&) = delete;

  void write(const point* from) const {
    check(clEnqueueWriteBuffer(queue_, buffer_.get(), CL_TRUE, 0, bytes_, from, 0, nullptr, nullptr));
  }

  [[nodiscard]] std::vector<point> read() const {
    std::vector<point> points(bytes_ / sizeof(point));
    check(clEnqueueReadBuffer(queue_, buffer_.get(), CL_TRUE, 0, bytes_, points.data(), 0, nullptr, nullptr));
    return points;
  }

  void run() {
    cl_mem data = buffer_.get();
    check(clfftEnqueueTransform(plan_, CLFFT_FORWARD, 1, &queue_, 0, nullptr, nullptr, &data, nullptr, nullptr));
  }

 private:
  std::size_t bytes_;
  cl_command_queue queue_ = peers_queue();
  std::unique_ptr<_cl_mem, decltype(&clReleaseMemObject)> buffer_{nullptr, clReleaseMemObject};
  clfftPlanHandle plan_ = 0;
};

void transform(const std::string& name, const problem& shape, bool clfft_can = true) {
  const std::vector<float> parts = units<float>(2 * shape.rows * shape.columns, 7);
  const auto* const input = reinterpret_cast<const point*>(parts.data());
  const with_fftw fftw(shape);
  const auto fill_fftw = [&] { std::copy_n(input, shape.size(), fftw.data()); };
  fill_fftw();
  fftw.run();
  const std::vector<point> expected(fftw.data(), fftw.data() + shape.size());
  const auto agrees = [&](const point* actual) { return is_near(actual, expected); };

  amp::array<point, 2> ours(shape.rows, shape.columns);
  std::vector<contender> all{{"ampcl", [&] { shape.is_two_dimensional ? amp::fft(ours) : amp::fft_rows(ours); },
                              [&] { return agrees(ours.data()); }, [&] { amp::copy(input, ours); }},
                             {"FFTW", [&] { fftw.run(); }, [&] { return agrees(fftw.data()); }, fill_fftw}};
  const auto clfft = clfft_can ? std::make_unique<with_clfft>(shape) : nullptr;
  if (clfft)
    all.push_back(
        {"clFFT", [&] { clfft->run(); }, [&] { return agrees(clfft->read().data()); }, [&] { clfft->write(input); }});
  race(name, 30, all);
}

row row_for(const char* name, problem shape, bool clfft_can = true) {
  return {name, [=](const std::string& full_name) { transform(full_name, shape, clfft_can); }};
}

// clFFT takes no length with a prime factor above 13.
const bool has_transforms = add_rows({row_for("fft/1024x1024", {1024, 1024}), row_for("fft/1024x1000", {1024, 1000}),
                                      row_for("fft/256x1031", {256, 1031}, false), row_for("fft/1M", {1, 1 << 20}),
                                      row_for("fft/2d/1024", {1024, 1024, true})});

// Both directions between real data and half of its spectrum.
class with_real_fftw {
 public:
  explicit with_real_fftw(const problem& shape)
      : reals_(fftwf_alloc_real(shape.size()), fftwf_free), points_(fftwf_alloc_complex(shape.size()), fftwf_free) {
    give_fftw_every_core();
    const int both[]{shape.rows, shape.columns};
    const int rank = shape.is_two_dimensional ? 2 : 1, count = shape.is_two_dimensional ? 1 : shape.rows;
    const int kept = shape.columns / 2 + 1;
    forward_.reset(fftwf_plan_many_dft_r2c(rank, both + 2 - rank, count, reals(), nullptr, 1, shape.columns,
                                           points_.get(), nullptr, 1, kept, FFTW_MEASURE));
    inverse_.reset(fftwf_plan_many_dft_c2r(rank, both + 2 - rank, count, points_.get(), nullptr, 1, kept, reals(),
                                           nullptr, 1, shape.columns, FFTW_MEASURE));
  }

  [[nodiscard]] float* reals() const { return reals_.get(); }
  [[nodiscard]] point* points() const { return reinterpret_cast<point*>(points_.get()); }
  void forward() const { fftwf_execute(forward_.get()); }
  void inverse() const { fftwf_execute(inverse_.get()); }  // It destroys its input, and does not scale.

 private:
  std::unique_ptr<float, void (*)(void*)> reals_;
  std::unique_ptr<fftwf_complex, void (*)(void*)> points_;
  fftw_plan_holder forward_{nullptr, fftwf_destroy_plan};
  fftw_plan_holder inverse_{nullptr, fftwf_destroy_plan};
};

void transform_real(const std::string& name, const problem& shape) {
  const std::vector<float> input = units<float>(shape.rows * shape.columns, 7);
  const with_real_fftw fftw(shape);
  amp::array<float, 2> signals(shape.rows, shape.columns);
  amp::array<point, 2> spectra(shape.rows, shape.columns / 2 + 1);
  const auto fill_fftw = [&] { std::copy(input.begin(), input.end(), fftw.reals()); };
  fill_fftw();
  fftw.forward();
  const std::vector<point> expected(fftw.points(), fftw.points() + spectra.extent.size());
  const bool is_whole = shape.is_two_dimensional;
  race(name, 30,
       {{"ampcl", [&] { is_whole ? amp::real_fft(signals, spectra) : amp::real_fft_rows(signals, spectra); },
         [&] { return is_near(spectra.data(), expected); }, [&] { amp::copy(input.begin(), signals); }},
        {"FFTW", [&] { fftw.forward(); }, [&] { return is_near(fftw.points(), expected); }, fill_fftw}});

  amp::fill(signals, 0);
  const float scale = 1 / static_cast<float>(shape.columns * (is_whole ? shape.rows : 1));
  race(name + "/inverse", 30,
       {{"ampcl",
         [&] { is_whole ? amp::inverse_real_fft(spectra, signals) : amp::inverse_real_fft_rows(spectra, signals); },
         [&] { return is_near(signals.data(), input); }, [&] { amp::copy(expected.begin(), spectra); }},
        {"FFTW", [&] { fftw.inverse(); }, [&] { return is_near(fftw.reals(), input, scale); },
         [&] { std::copy(expected.begin(), expected.end(), fftw.points()); }}});
}

row real_row_for(const char* name, problem shape) {
  return {name, [=](const std::string& full_name) { transform_real(full_name, shape); }};
}

const bool has_real_transforms =
    add_rows({real_row_for("fft/real/1024x1024", {1024, 1024}), real_row_for("fft/real/1024x1000", {1024, 1000}),
              real_row_for("fft/real/1M", {1, 1 << 20}), real_row_for("fft/real/2d/1024", {1024, 1024, true})});

}  // namespace
}  // namespace bench::library
