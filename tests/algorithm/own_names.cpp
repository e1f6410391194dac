// A program's own functions keep their calls when the library gains others of the same names.
#include <amp/algorithm.hpp>
#include <amp/fft.hpp>
#include <amp/program.hpp>

#include <complex>
#include <vector>

#include "support/catch.hpp"

namespace own_algorithm_names {

using ints = amp::array_view<const int>;

// Each is a worse match than the library's template, or as good a one.
int gather(const ints& /*in*/, const ints& /*indices*/, const ints& /*out*/) { return 1; }
int scatter(const ints& /*in*/, const ints& /*indices*/, const ints& /*out*/) { return 2; }
int merge(const ints& /*a*/, const ints& /*b*/, const ints& /*out*/) { return 3; }
int lower_bound(const ints& /*sorted*/, const ints& /*queries*/, const ints& /*out*/) { return 4; }
int unique_copy(const ints& /*in*/, const ints& /*out*/) { return 5; }
int real_fft(const amp::array_view<const float>& /*in*/, const amp::array_view<std::complex<float>>& /*out*/) {
  return 6;
}
int max(const ints& /*in*/) { return 7; }

template <class View>
int all_of(const View& /*in*/) {
  return 8;
}

TEST_CASE("a program's own algorithms are the ones that it calls") {
  const amp::array_view<int> a(2);
  const amp::array_view<float> signal(2);
  const amp::array_view<std::complex<float>> spectrum(2);
  CHECK(std::vector{gather(a, a, a), scatter(a, a, a), merge(a, a, a), lower_bound(a, a, a), unique_copy(a, a),
                    real_fft(signal, spectrum), max(a), all_of(a)} == std::vector{1, 2, 3, 4, 5, 6, 7, 8});
}

}  // namespace own_algorithm_names
