#pragma once

#include <amp/algorithm.hpp>
#include <amp/amp.hpp>
#include <amp/graphics.hpp>
#include <amp/program.hpp>
#include <amp/split.hpp>
#include <amp/verify.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <sstream>
#include <vector>

using amp::val;
using item = amp::index<1>;

extern amp::array_view<int> a, out;
extern amp::array_view<float> f;
extern amp::array_view<double> d;
extern amp::array_view<std::uint8_t> bytes;

template <class Kernel>
void launch(const Kernel& kernel) {
  amp::parallel_for_each(out.extent, kernel);
}
