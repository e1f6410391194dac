// Factors a length into passes over memory, and each pass into stages of butterflies, and makes their tables.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "amp/amp.hpp"
#include "amp/fft/roots.hpp"

namespace amp::detail::fourier {

// Some of the butterflies that join `radix` transforms of `span` points into one.
struct stage {
  int radix;
  int span;
  int first;
  int end;
};

}  // namespace amp::detail::fourier

AMP_STRUCT(amp::detail::fourier::stage, radix, span, first, end)

namespace amp::detail::fourier {

inline constexpr std::array odd_radices{3, 5, 7};

// Whether butterflies alone can transform this many points.
constexpr bool is_smooth(std::int64_t length) {
  length >>= std::countr_zero(static_cast<std::uint64_t>(length));
  for (const int radix : odd_radices)
    while (length % radix == 0) length /= radix;
  return length == 1;
}

// As few factors as possible of at most `longest`, and about equal.
inline std::vector<int> pass_lengths(int length, int longest) {
  std::vector<int> lengths;
  for (int rest = length; rest > 1; rest /= lengths.back()) {
    int passes = 1;
    for (std::int64_t reach = longest; reach < rest; reach *= longest) ++passes;
    auto factor = static_cast<int>(std::lround(std::pow(rest, 1.0 / passes)));
    while (factor < longest && rest % factor != 0) ++factor;
    while (rest % factor != 0) --factor;
    lengths.push_back(factor);
  }
  return lengths;
}

inline std::vector<int> radices_of(int length) {
  std::vector<int> radices;
  while (length % 2 == 0) {
    const int twos = std::countr_zero(static_cast<unsigned>(length));
    length /= radices.emplace_back(twos == 1 ? 2 : twos == 2 || twos == 4 ? 4 : 8);
  }
  for (const int radix : odd_radices)
    while (length % radix == 0) length /= radices.emplace_back(radix);
  return radices;
}

// `make(i)` for each i, in storage that follows its users to any device.
template <class T, class Make>
array_view<const T> table_of(std::size_t size, const Make& make) {
  const array_view<T> table(static_cast<int>(size));
  T* const entries = table.data();
  for (std::size_t at = 0; at < size; ++at) entries[at] = T(make(at));
  return table;
}

template <class T>
std::size_t bytes_in(const array_view<const T>& table) {
  return table.extent.size() * sizeof(T);
}

// Adds the stages for `points` points from `origin`. Blocks of up to `cached` points are each finished before the next.
inline void schedule(std::vector<stage>& stages, std::span<const int> radices, int origin, int points, int cached) {
  if (points > cached) {
    const int span = points / radices.back();
    for (int part = origin; part < origin + points; part += span)
      schedule(stages, radices.first(radices.size() - 1), part, span, cached);
    stages.push_back({radices.back(), span, origin / radices.back(), (origin + points) / radices.back()});
    return;
  }
  for (int span = 1; const int radix : radices) {
    stages.push_back({radix, span, origin / radix, (origin + points) / radix});
    span *= radix;
  }
}

// A transform that fits in fast memory, in place by decimation in time.
template <class T>
struct short_plan {
  int length;
  array_view<const int> places;  // Where each point goes before the first stage.
  array_view<const stage> stages;
  array_view<const std::complex<T>> roots;  // Of the order `length`.

  static short_plan of(int length, int cached) {
    const std::vector<int> radices = radices_of(length);
    const auto position = [&](std::size_t at) {
      int reversed = 0;
      auto rest = static_cast<int>(at);
      for (auto radix = radices.rbegin(); radix != radices.rend(); rest /= *radix++)
        reversed = reversed * *radix + rest % *radix;
      return reversed;
    };
    std::vector<stage> stages;
    schedule(stages, radices, 0, length, cached);
    const auto root = [&](std::size_t power) { return root_of_unity(static_cast<std::int64_t>(power), length); };
    const auto size = static_cast<std::size_t>(length);
    return {length, table_of<int>(size, position),
            table_of<stage>(stages.size(), [&](std::size_t at) { return stages[at]; }),
            table_of<std::complex<T>>(size, root)};
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_in(places) + bytes_in(stages) + bytes_in(roots); }
};

// For a smooth length of two or more.
template <class T>
struct plan {
  int length;
  std::vector<short_plan<T>> passes;

  // The root of the order `length` to the power p is c + c * f, for c = coarse[p >> fine_bits] and f = fine[the rest].
  // Leaving the 1 out of the fine roots keeps their digits.
  int fine_bits;
  array_view<const std::complex<T>> coarse;
  array_view<const std::complex<T>> fine;

  static plan of(int length, int longest_pass, int cached) {
    std::vector<short_plan<T>> passes;
    for (const int each : pass_lengths(length, longest_pass)) passes.push_back(short_plan<T>::of(each, cached));
    const factored_roots roots(length);
    return {length, passes, roots.fine_bits,
            table_of<std::complex<T>>(roots.coarse.size(), [&](std::size_t at) { return roots.coarse[at]; }),
            table_of<std::complex<T>>(roots.fine.size(), [&](std::size_t at) { return roots.fine[at] - 1.0L; })};
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = bytes_in(coarse) + bytes_in(fine);
    for (const short_plan<T>& each : passes) total += each.bytes();
    return total;
  }
};

}  // namespace amp::detail::fourier
