// Renders one frame with the large shader.
#include "programs/shader.hpp"

#include <cmath>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::shader {

class frame final : public program, scene {
  static constexpr int width = 320;

  void with_ampcl() override {
    amp::parallel_for_each(picture_.extent, [&](amp::index<2> i) {
      const auto colour = on_device_.pixel(i[0], i[1], number_);
      picture_[i] = colour.x + colour.y + colour.z;
    });
    picture_.synchronize();
  }

  void with_twin() override {
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < width; ++y)
      for (int x = 0; x < width; ++x) {
        const auto colour = on_host_.pixel(y, x, number_);
        expected_[y * width + x] = colour.x + colour.y + colour.z;
      }
  }

  // A last bit can send a ray another way, so a few pixels may differ.
  bool results_agree() override {
    int differ = 0;
    for (int i = 0; i < width * width; ++i)
      differ += std::fabs(found_[i] - expected_[i]) < 0.02F * expected_[i] + 1e-3F ? 0 : 1;
    return differ < width * width / 100;
  }

  const device_tracer on_device_{
      {shape_count, shapes}, {material_count, materials}, {light_count, lights}, shape_count, light_count, width};
  const tracer<plain, const shape*, const material*, const light*> on_host_{
      shapes.data(), materials.data(), lights.data(), shape_count, light_count, width};
  std::vector<float> found_ = std::vector<float>(width * width), expected_ = found_;
  amp::array_view<float, 2> picture_{width, width, found_};
  int number_ = 1;
};

const bool is_added = add<frame>("shader");

}  // namespace bench::programs::shader
