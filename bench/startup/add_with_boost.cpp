// The same vector addition in Boost.Compute.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute.hpp>

#include <vector>

int main() {
  namespace compute = boost::compute;
  compute::command_queue& queue = compute::system::default_queue();
  const std::vector<float> left(1000, 1), right(1000, 2);
  const compute::vector<float> a(left.begin(), left.end(), queue), b(right.begin(), right.end(), queue);
  compute::vector<float> sum(a.size());
  compute::transform(a.begin(), a.end(), b.begin(), sum.begin(), compute::plus<float>(), queue);
  return sum[999] == 3.0F ? 0 : 1;
}
