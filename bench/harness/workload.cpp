#include "harness/workload.hpp"

#include <cstring>
#include <new>
#include <random>

namespace bench {
namespace {

constexpr std::align_val_t page{4096};

template <class Distribution>
auto draw(int count, Distribution distribution, unsigned seed) {
  std::minstd_rand engine(seed);
  std::vector<typename Distribution::result_type> numbers(static_cast<std::size_t>(count));
  for (auto& number : numbers) number = distribution(engine);
  return numbers;
}

}  // namespace

workload::~workload() {
  // The views go before the memory under them.
  launch = clear_output = nullptr;
  result = nullptr;
  for (const buffer& each : buffers) ::operator delete(each.data, page);
}

void* workload::allocate_bytes(std::size_t count) {
  buffers.push_back({::operator new(count, page), count});
  return std::memset(buffers.back().data, 0, count);
}

std::vector<float> random_floats(int count, float low, float high, unsigned seed) {
  return draw(count, std::uniform_real_distribution<float>(low, high), seed);
}

std::vector<int> random_ints(int count, int low, int high, unsigned seed) {
  return draw(count, std::uniform_int_distribution<int>(low, high), seed);
}

}  // namespace bench
