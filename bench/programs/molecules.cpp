// Lennard-Jones molecular dynamics in a periodic box. Every step rebuilds the list of cells, by a histogram, a scan and
// a sort, and then visits the 27 cells round each atom.
#include <amp/algorithm.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::molecules {

using amp::val;
using amp::graphics::float_3;

constexpr int SIDE = 32, N = SIDE * SIDE * SIDE, STEPS = 5;
constexpr float SPACING = 1.06f, L = SIDE * SPACING, CUT = 2.5f, DT = 0.002f;
constexpr int C = int(L / CUT), CELLS = C * C * C;

template <class V>
auto dot(const V& a, const V& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct md_amp {
  amp::array<float_3> pos{N}, vel{N}, pos2{N}, vel2{N};
  amp::array<int> id{N}, id2{N}, key{N}, order{N}, count{CELLS + 1}, start{CELLS + 1};
  float step() {
    amp::parallel_for_each(pos.extent, [this](amp::index<1> i) {
      val<float_3> p = pos[i] * (C / L);
      key[i] =
          (amp::min(val<int>(p.z), C - 1) * C + amp::min(val<int>(p.y), C - 1)) * C + amp::min(val<int>(p.x), C - 1);
      order[i] = i[0];
    });
    amp::histogram(key, count);
    amp::exclusive_scan(count, start, 0);
    amp::sort_by_key(key, order);
    amp::parallel_for_each(pos.extent, [this](amp::index<1> i) {
      auto j = order[i];
      pos2[i] = pos[j], vel2[i] = vel[j], id2[i] = id[j];
    });
    amp::parallel_for_each(pos.extent, [this](amp::index<1> i) {
      val<float_3> p = pos2[i], f;
      auto k = key[i];
      auto x = k % C, y = k / C % C, z = k / (C * C);
      for (val<int> dz = -1; dz <= 1; ++dz)
        for (val<int> dy = -1; dy <= 1; ++dy)
          for (val<int> dx = -1; dx <= 1; ++dx) {
            auto a = x + dx, b = y + dy, c = z + dz;
            val<float_3> shift(a < 0    ? -L
                               : a >= C ? L
                                        : 0.f,
                               b < 0    ? -L
                               : b >= C ? L
                                        : 0.f,
                               c < 0    ? -L
                               : c >= C ? L
                                        : 0.f);
            auto cell = ((c + C) % C * C + (b + C) % C) * C + (a + C) % C;
            val<float_3> q = p - shift;
            for (val<int> j = start[cell], end = start[cell + 1]; j < end; ++j) {
              val<float_3> d = q - pos2[j];
              auto r2 = dot(d, d);
              if (r2 < CUT * CUT && j != i[0]) {
                auto s2 = 1.f / r2, s6 = s2 * s2 * s2;
                f += d * (48.f * s2 * s6 * (s6 - 0.5f));
              }
            }
          }
      val<float_3> v = vel2[i] + f * DT;
      p += v * DT;
      p.x -= L * floor(p.x / L), p.y -= L * floor(p.y / L), p.z -= L * floor(p.z / L);
      pos[i] = p, vel[i] = v, id[i] = id2[i];
    });
    return amp::transform_reduce(vel, 0.f, std::plus<>(), [](val<float_3> v) { return 0.5f * dot(v, v); });
  }
};

struct v3 {
  float x, y, z;
};
struct md_omp {
  std::vector<v3> pos{N}, vel{N}, pos2{N}, vel2{N};
  std::vector<int> id = std::vector<int>(N), id2 = id, key = id, key2 = id, order = id, start, fill;
  float step() {
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      key[i] = (std::min(int(pos[i].z * (C / L)), C - 1) * C + std::min(int(pos[i].y * (C / L)), C - 1)) * C +
               std::min(int(pos[i].x * (C / L)), C - 1);
    start.assign(CELLS + 1, 0);
    for (int k : key) ++start[k + 1];
    std::partial_sum(start.begin(), start.end(), start.begin());
    fill = start;
    for (int i = 0; i < N; ++i) order[fill[key[i]]++] = i;
    float energy = 0;
#pragma omp parallel
    {
#pragma omp for
      for (int i = 0; i < N; ++i) {
        int j = order[i];
        pos2[i] = pos[j], vel2[i] = vel[j], id2[i] = id[j], key2[i] = key[j];
      }
#pragma omp for reduction(+ : energy) schedule(dynamic, 512)
      for (int i = 0; i < N; ++i) {
        v3 p = pos2[i], f{};
        int k = key2[i], x = k % C, y = k / C % C, z = k / (C * C);
        for (int dz = -1; dz <= 1; ++dz)
          for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx) {
              int a = x + dx, b = y + dy, c = z + dz, cell = ((c + C) % C * C + (b + C) % C) * C + (a + C) % C;
              v3 q{p.x - (a < 0    ? -L
                          : a >= C ? L
                                   : 0.f),
                   p.y - (b < 0    ? -L
                          : b >= C ? L
                                   : 0.f),
                   p.z - (c < 0    ? -L
                          : c >= C ? L
                                   : 0.f)};
              for (int j = start[cell], end = start[cell + 1]; j < end; ++j) {
                v3 d{q.x - pos2[j].x, q.y - pos2[j].y, q.z - pos2[j].z};
                float r2 = dot(d, d);
                if (r2 < CUT * CUT && j != i) {
                  float s2 = 1.f / r2, s6 = s2 * s2 * s2, w = 48.f * s2 * s6 * (s6 - 0.5f);
                  f.x += d.x * w, f.y += d.y * w, f.z += d.z * w;
                }
              }
            }
        v3 v{vel2[i].x + f.x * DT, vel2[i].y + f.y * DT, vel2[i].z + f.z * DT};
        p.x += v.x * DT, p.y += v.y * DT, p.z += v.z * DT;
        p.x -= L * std::floor(p.x / L), p.y -= L * std::floor(p.y / L), p.z -= L * std::floor(p.z / L);
        pos[i] = p, vel[i] = v, id[i] = id2[i];
        energy += 0.5f * dot(v, v);
      }
    }
    return energy;
  }
};

class liquid final : public program {
 public:
  liquid() {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> any(-1, 1);
    const auto near = [&](int k) { return (static_cast<float>(k) + 0.5F + 0.05F * any(engine)) * SPACING; };
    for (int i = 0; i < N; ++i) {
      const v3 p = twin_.pos[i] = {near(i % SIDE), near(i / SIDE % SIDE), near(i / SIDE / SIDE)};
      const v3 v = twin_.vel[i] = {any(engine), any(engine), any(engine)};
      ours_.pos[i] = float_3(p.x, p.y, p.z), ours_.vel[i] = float_3(v.x, v.y, v.z), ours_.id[i] = twin_.id[i] = i;
    }
  }

 private:
  void with_ampcl() override {
    for (int step = 0; step < STEPS; ++step) energy_ = ours_.step();
  }

  void with_twin() override {
    for (int step = 0; step < STEPS; ++step) twin_energy_ = twin_.step();
  }

  bool results_agree() override {
    std::vector<v3> by_id(N);
    for (int i = 0; i < N; ++i) by_id[twin_.id[i]] = twin_.vel[i];
    for (int i = 0; i < N; ++i) {
      const float_3 v = ours_.vel[i];
      const v3 w = by_id[ours_.id[i]];
      if (!(std::fabs(v.x - w.x) + std::fabs(v.y - w.y) + std::fabs(v.z - w.z) < 2e-3F)) return false;
    }
    return std::fabs(energy_ / twin_energy_ - 1) < 1e-3F;
  }

  md_amp ours_;
  md_omp twin_;
  float energy_ = 0, twin_energy_ = 0;
};

const bool is_added = add<liquid>("molecules");

}  // namespace bench::programs::molecules
