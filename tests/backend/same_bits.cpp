// A work-item's bits depend on its operands alone: not on the width of the vectors, its neighbours, its place in the
// launch, or whether an operand is an element, an argument or a literal. tests/language checks the values themselves.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "amp/amp.hpp"
#include "support/catch.hpp"
#include "support/native_lanes.hpp"

namespace {

using amp::val;

template <class T>
struct function {
  const char* name;
  val<T> (*call)(const val<T>&, const val<T>&);
};

template <class T>
using function_list = std::vector<function<T>>;

// clang-format off
#define FUNCTION(expression) \
  {#expression, [](const val<T>& x, [[maybe_unused]] const val<T>& y) -> val<T> { return expression; }},
#define OF_1(name) FUNCTION(amp::name(x))
#define OF_2(name) FUNCTION(amp::name(x, y))
#define OF_3(name) FUNCTION(amp::name(x, y, y))
#define BUILT_IN(name, operands) OF_##operands(name)

// Every other maths function is made of these and arithmetic.
template <class T>
function_list<T> built_in_functions() {
  function_list<T> all{AMP_DETAIL_MATH_FUNCTIONS(BUILT_IN)};
  if constexpr (sizeof(T) == sizeof(float)) {
    all.insert(all.end(), {OF_1(fast_math::cos) OF_1(fast_math::exp) OF_1(fast_math::exp2) OF_1(fast_math::exp10)
                           OF_1(fast_math::log) OF_1(fast_math::log2) OF_1(fast_math::log10) OF_1(fast_math::rsqrt)
                           OF_1(fast_math::sin) OF_1(fast_math::sqrt) OF_1(fast_math::tan)});
  }
  return all;
}

// What compilers like to rewrite when they know y.
template <class T>
function_list<T> foldable_functions() {
  return {OF_2(min) OF_2(max) OF_2(fmin) OF_2(fmax) OF_2(copysign) OF_2(pow)
          FUNCTION(amp::min(y, x)) FUNCTION(amp::max(y, x)) FUNCTION(amp::fmin(y, x)) FUNCTION(amp::fmax(y, x))
          FUNCTION(amp::clamp(x, -y, y)) FUNCTION(amp::clamp(x, y, 1)) FUNCTION(amp::max(x, -(y - y)))
          FUNCTION(amp::select(x < y, -y, x)) FUNCTION(amp::select(x >= y, x, -y)) FUNCTION(amp::select(x == y, y, x))
          FUNCTION(amp::select(x < y, -x, x)) FUNCTION(val<T>(amp::max(val<double>(val<float>(x)), y)))
          FUNCTION(x + y) FUNCTION(y - x) FUNCTION(x * y) FUNCTION(x / y) FUNCTION(amp::fma(x, y, y))};
}
// clang-format on

template <class T>
std::vector<T> operand_values() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{limits::quiet_NaN()};
  for (const double size : {0.0, 1e-20, 0.3, 0.5, 1.0, 2.2, 7.0, 16.0, 401.0, 8809.14453125, 3e6, 1e9, 1e20,
                            double{limits::denorm_min()}, double{limits::max()}, double{limits::infinity()}})
    values.insert(values.end(), {static_cast<T>(size), static_cast<T>(-size)});
  return values;
}

template <class T>
struct operands {
  std::vector<T> x;
  std::vector<T> y;

  void add(T first, T second) { x.push_back(first), y.push_back(second); }
  [[nodiscard]] int count() const { return static_cast<int>(x.size()); }
};

// Which NaN an operation gives is not promised.
template <class T>
bool is_same_number(T left, T right) {
  return std::isnan(left) ? std::isnan(right) : left == right && std::signbit(left) == std::signbit(right);
}

// Fails if the CPU form does not have the lanes that a test means to try.
template <class Domain, class Kernel>
void launch_with_lanes(int lanes, const Domain& domain, const Kernel& kernel) {
  const std::string source = amp::opencl_source(domain, kernel);
  if (amp::get_vectorize() && source.find("reqd_work_group_size(1, 1, 1)") != std::string::npos) {
    const std::string hint = lanes == 1 ? "vec_type_hint" : "vec_type_hint(float" + std::to_string(lanes) + ')';
    REQUIRE((source.find(hint) != std::string::npos) == (lanes > 1));
  }
  amp::parallel_for_each(domain, kernel);
}

// The functions' results for every pair of the values, each from a work-item that runs alone.
template <class T>
class reference {
 public:
  explicit reference(function_list<T> functions) : functions_(std::move(functions)) {
    operands<T> pairs;
    for (const T x : values_) {
      for (const T y : values_) pairs.add(x, y);
    }
    expected_ = in_tiles<1>(pairs);
  }

  [[nodiscard]] const std::vector<T>& values() const { return values_; }

  // Every pair, several times over, so that each has many different neighbours.
  [[nodiscard]] operands<T> shuffled_pairs() const {
    std::vector<std::size_t> order(8 * values_.size() * values_.size());
    for (std::size_t at = 0; at < order.size(); ++at) order[at] = at % (values_.size() * values_.size());
    std::shuffle(order.begin(), order.end(), std::mt19937(static_cast<unsigned>(order.size())));
    operands<T> pairs;
    for (const std::size_t pair : order) pairs.add(values_[pair / values_.size()], values_[pair % values_.size()]);
    return pairs;
  }

  // Results go by operands, and then by function.
  template <class Launch>
  [[nodiscard]] std::vector<T> results_of(const operands<T>& in, Launch launch) const {
    const amp::array_view<const T> x(in.x);
    const amp::array_view<const T> y(in.y);
    const amp::array_view<T, 2> out(static_cast<int>(functions_.size()), in.count());
    launch(x, y, [&](const val<int>& at, const val<T>& first, const val<T>& second) {
      for (int which = 0; const function<T>& each : functions_) out(which++, at) = each.call(first, second);
    });
    std::vector<T> results;
    for (int at = 0; at < in.count(); ++at) {
      for (int which = 0; which < out.extent[0]; ++which) results.push_back(out(which, at));
    }
    return results;
  }

  // Each row of `columns` ends in a tail. The kernel loads that number, so that one build serves them all.
  template <int NativeLanes>
  [[nodiscard]] std::vector<T> in_rows(const operands<T>& in, int columns) const {
    const native_lanes forced(NativeLanes);
    const amp::array_view<const int> width(1, &columns);
    constexpr int lanes = NativeLanes * sizeof(float) / sizeof(T) >= 8 ? 16 : 8;
    return results_of(in, [&](const auto& x, const auto& y, const auto& compute) {
      launch_with_lanes(lanes, amp::extent<2>(in.count() / columns, columns), [&](amp::index<2> idx) {
        const val<int> at = idx[0] * width[val<int>(0)] + idx[1];
        compute(at, x[at], y[at]);
      });
    });
  }

  template <int Lanes>
  [[nodiscard]] std::vector<T> in_tiles(const operands<T>& in) const {
    return results_of(in, [&](const auto& x, const auto& y, const auto& compute) {
      launch_with_lanes(Lanes, x.extent.template tile<Lanes>(),
                        [&](amp::tiled_index<Lanes> idx) { compute(idx.global[0], x[idx.global], y[idx.global]); });
    });
  }

  void check(const operands<T>& in, const std::vector<T>& results) const {
    std::ostringstream faults;
    faults.precision(std::numeric_limits<T>::max_digits10);
    REQUIRE(results.size() == in.x.size() * functions_.size());
    for (std::size_t at = 0; at < in.x.size(); ++at) {
      const std::size_t pair = position_of(in.x[at]) * values_.size() + position_of(in.y[at]);
      for (std::size_t which = 0; which < functions_.size(); ++which) {
        const T actual = results[at * functions_.size() + which];
        const T expected = expected_[pair * functions_.size() + which];
        if (is_same_number(actual, expected)) continue;
        faults << functions_[which].name << " at x " << in.x[at] << ", y " << in.y[at] << ": " << actual << ", not "
               << expected << '\n';
      }
    }
    INFO(faults.str().substr(0, 1000));
    CHECK(faults.str().empty());
  }

 private:
  [[nodiscard]] std::size_t position_of(T value) const {
    const auto found =
        std::find_if(values_.begin(), values_.end(), [&](T each) { return is_same_number(each, value); });
    return static_cast<std::size_t>(found - values_.begin());
  }

  function_list<T> functions_;
  std::vector<T> values_ = operand_values<T>();
  std::vector<T> expected_;
};

template <int NativeLanes, class T>
void check_neighbours_and_tails(const reference<T>& maths) {
  CAPTURE(NativeLanes);
  const operands<T> pairs = maths.shuffled_pairs();
  for (const int columns : {9, 11, 363}) maths.check(pairs, maths.template in_rows<NativeLanes>(pairs, columns));
}

TEMPLATE_TEST_CASE("maths gives the same bits at every width, beside any neighbour and in tails", "[large][opencl]",
                   float, double) {
  const reference<TestType> maths(built_in_functions<TestType>());
  check_neighbours_and_tails<4>(maths);
  if (!amp::get_vectorize()) return;  // The scalar form has one width.
  check_neighbours_and_tails<8>(maths);
  check_neighbours_and_tails<16>(maths);
  const operands<TestType> pairs = maths.shuffled_pairs();
  maths.check(pairs, maths.template in_tiles<4>(pairs));
}

TEMPLATE_TEST_CASE("maths gives the same bits for operands that all lanes share", "[large][opencl]", float, double) {
  const reference<TestType> maths(built_in_functions<TestType>());
  const operands<TestType> pairs = maths.shuffled_pairs();
  maths.check(pairs, maths.results_of(pairs, [](const auto& x, const auto& y, const auto& compute) {
    amp::parallel_for_each(amp::extent<2>(x.extent[0], 16), [&](amp::index<2> idx) {
      if (idx[1] == 3) compute(idx[0], x[idx[0]], y[idx[0]]);
    });
  }));
}

// Each `Site` is a kernel of its own, so the operands stay literals.
template <int Site, class T>
void check_literals(const reference<T>& maths, T first, T second) {
  const operands<T> in{{first}, {second}};
  maths.check(in, maths.results_of(in, [&](const auto& x, const auto&, const auto& compute) {
    amp::parallel_for_each(x.extent, [&](amp::index<1> idx) { compute(idx[0], first, second); });
  }));
}

TEMPLATE_TEST_CASE("maths of literals gives the bits of maths of elements", "[large][opencl]", float, double) {
  using T = TestType;
  const reference<T> maths(built_in_functions<T>());
  check_literals<0>(maths, static_cast<T>(0.3), static_cast<T>(2.2));
  check_literals<1>(maths, static_cast<T>(-1e20), std::numeric_limits<T>::denorm_min());
}

// Each `Site` is a kernel of its own. It has `first` as a literal, and then as an argument.
template <int Site, class T>
void check_capture(const reference<T>& maths, T first) {
  for (const T captured : {first, T{401}, first}) {
    operands<T> in;
    for (const T x : maths.values()) in.add(x, captured);
    maths.check(in, maths.results_of(in, [&](const auto& x, const auto&, const auto& compute) {
      amp::parallel_for_each(x.extent, [&](amp::index<1> idx) { compute(idx[0], x[idx], captured); });
    }));
  }
}

TEMPLATE_TEST_CASE("a capture gives the same bits before and after it has changed", "[large][opencl]", float, double) {
  using T = TestType;
  const reference<T> maths(foldable_functions<T>());
  check_capture<0>(maths, T{0});
  check_capture<1>(maths, -T{0});
  check_capture<2>(maths, T{7});
  check_capture<3>(maths, T{0.5});
}

TEST_CASE("the first operand of min and max wins a tie of zeros, also in a loop and after widening") {
  const std::vector<float> zeros{0.0F, -0.0F};
  const amp::array_view<const float> in(zeros);
  const amp::array_view<double, 2> out(4, 2);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) {
    out(0, idx[0]) = amp::clamp(in[idx], -0.0F, 0.0F);
    out(1, idx[0]) = amp::max(in[idx], 0.0);
    val<float> highest = -0.0F;
    val<float> raised = in[idx];
    for (val<int> turn = 0; turn < 2; ++turn) {
      highest = amp::max(highest, in[idx]);
      raised = amp::max(raised, -val<float>(turn));
    }
    out(2, idx[0]) = highest;
    out(3, idx[0]) = raised;
  });
  for (int at = 0; at < 2; ++at) {
    CAPTURE(at);
    for (const int row : {0, 1, 3}) CHECK(is_same_number<double>(out(row, at), in[at]));
    CHECK(is_same_number<double>(out(2, at), -0.0));
  }
}

}  // namespace
