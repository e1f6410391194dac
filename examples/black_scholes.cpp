// Maths functions and random numbers: the Black-Scholes price of call options, checked by Monte Carlo simulation.
#include <amp/algorithm.hpp>
#include <amp/amp.hpp>
#include <amp/random.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

#include "support/example.hpp"

namespace {

using amp::val;

// Plain values, which kernels capture.
struct market {
  float spot = 100, rate = 0.03F, volatility = 0.25F, years = 1;

  [[nodiscard]] float spread() const { return volatility * std::sqrt(years); }
  [[nodiscard]] float discount() const { return std::exp(-rate * years); }
};

void price_by_formula(const market& m, amp::array_view<const float> strikes, amp::array_view<float> prices) {
  using amp::precise_math::phi;  // The normal distribution function.
  amp::parallel_for_each(prices.extent, [=](amp::index<1> idx) {
    const val<float> strike = strikes[idx] * m.discount();
    const val<float> d = log(m.spot / strike) / m.spread() + m.spread() / 2;
    prices[idx] = m.spot * phi(d) - strike * phi(d - m.spread());
  });
}

struct estimate {
  float mean, standard_error;
};

// The mean of what the option pays, over many random prices at expiry.
estimate price_by_simulation(const market& m, float strike, int paths) {
  const amp::philox random(2024);
  const amp::array_view<float> payoffs(paths);
  amp::parallel_for_each(payoffs.extent, [=](amp::index<1> idx) {
    const val<float> growth = exp(m.spread() * (random.normal(idx[0]) - m.spread() / 2));
    payoffs[idx] = amp::max(m.spot * growth - amp::as_argument(strike * m.discount()), 0);
  });

  const auto count = static_cast<float>(paths);
  const float mean = amp::reduce(payoffs, 0.0F) / count;
  const float squares = amp::transform_reduce(payoffs, 0.0F, std::plus<>(), [](val<float> x) { return x * x; });
  return {mean, std::sqrt((squares / count - mean * mean) / count)};
}

}  // namespace

int main(int argc, char** argv) try {
  market m;
  int paths = 4'000'000;
  example::parse(argc, argv, "Prices European calls on a share worth 100, by formula and by simulation.",
                 {example::option("rate", m.rate, 0, 0.2F, "Yearly interest"),
                  example::option("volatility", m.volatility, 0.1F, 0.6F, "Yearly volatility"),
                  example::option("years", m.years, 0.5F, 5, "Time to expiry"),
                  example::option("paths", paths, 10'000, 1 << 28, "Simulated prices for each option")});

  const std::vector<float> strikes{80, 90, 100, 110, 120};
  const amp::array_view<float> prices(strikes.size());
  price_by_formula(m, {prices.extent, strikes}, prices);

  std::puts("Strike  Formula  Simulation");
  bool agree = true;
  for (int i = 0; i < prices.extent[0]; ++i) {
    const auto [mean, standard_error] = price_by_simulation(m, strikes[i], paths);
    std::printf("%6.0f  %7.3f  %7.3f +- %.3f\n", strikes[i], prices[i], mean, standard_error);
    agree &= std::abs(prices[i] - mean) <= 4 * standard_error;
  }
  example::check(agree, "each price is within four standard errors of its simulation");
} catch (const std::exception& error) {
  return example::fail(error);
}
