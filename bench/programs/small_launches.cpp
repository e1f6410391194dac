// What the host spends on a launch of the large shader, beside a kernel of one line. No pixel is shaded.
#include <amp/amp.hpp>

#include "programs/program.hpp"
#include "programs/shader.hpp"

namespace bench::programs::small_launches {

using namespace shader;
using amp::array_view;
using amp::val;

struct shade {
  void operator()(const amp::index<2>& i, const array_view<const shape>& shapes,
                  const array_view<const material>& materials, const array_view<const light>& lights,
                  const array_view<float, 2>& out, const val<int>& rows) const {
    out[i] = 1;
    if (i[0] >= rows) return;
    const device_tracer tracer{shapes, materials, lights, scene::shape_count, scene::light_count, 320};
    out[i] = tracer.pixel(i[0], i[1], 1).x;
  }
};

class compiled final : public program, scene {
  static constexpr int launches = 10'000;

  void with_ampcl() override {
    for (int turn = 0; turn < launches; ++turn) kernel_(out_.extent, shapes_, materials_, lights_, out_, 0);
    out_.synchronize();
  }

  [[nodiscard]] const char* twin_name() const override { return "a kernel of one line"; }

  void with_twin() override {
    for (int turn = 0; turn < launches; ++turn)
      amp::parallel_for_each(twin_out_.extent, [out = twin_out_](amp::index<2> i) { out[i] = 1; });
    twin_out_.synchronize();
  }

  bool results_agree() override { return out_(0, 0) == 1 && twin_out_(0, 0) == 1; }

  const amp::compiled_kernel<shade> kernel_{shade()};
  const array_view<const shape> shapes_{shapes};
  const array_view<const material> materials_{materials};
  const array_view<const light> lights_{lights};
  const array_view<float, 2> out_{1, 1}, twin_out_{1, 1};
};

const bool is_added = add<compiled>("calls/compiled_shader");

}  // namespace bench::programs::small_launches
