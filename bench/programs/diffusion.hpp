// The problem of both solvers by conjugate gradients, and its solution with OpenMP: diffusion in a cube whose
// conductivity varies, as a sparse matrix of doubles with seven entries to a row, preconditioned by its diagonal.
#pragma once

#include <amp/amp.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs {

struct diffusion_matrix {
  static constexpr int side = 50, n = side * side * side, iterations = 100;

  diffusion_matrix() {
    std::mt19937 engine(1);
    std::vector<double> conductivity(n);
    for (double& each : conductivity) {
      each = 1 + static_cast<double>(engine() % 1000) / 500;
      sources.push_back(static_cast<double>(engine() % 1000) / 1000 - 0.5);
    }
    for (int i = 0; i < n; ++i) add_row(i, conductivity.data());
  }

  std::vector<int> starts{0}, columns;
  std::vector<double> entries, inverse_diagonal, sources;

 private:
  void add_row(int i, const double* conductivity) {
    double diagonal = 0;
    for (const int stride : {1, side, side * side})
      for (const int step : {-1, 1}) {
        const int at = i / stride % side + step, j = i + step * stride;
        const bool is_inside = at >= 0 && at < side;
        const double weight = is_inside ? (conductivity[i] + conductivity[j]) / 2 : conductivity[i];
        diagonal += weight;
        if (is_inside) columns.push_back(j), entries.push_back(-weight);
      }
    columns.push_back(i);
    entries.push_back(diagonal);
    inverse_diagonal.push_back(1 / diagonal);
    starts.push_back(static_cast<int>(columns.size()));
  }
};

class diffusion : public program, protected diffusion_matrix {
 public:
  void with_twin() override {
    double *x = store_.data(), *r = x + n, *p = r + n, *ap = p + n;
    const double *m = inverse_diagonal.data(), *b = sources.data();
    double rz = 0;
#pragma omp parallel for simd reduction(+ : rz)
    for (int i = 0; i < n; ++i) x[i] = 0, r[i] = b[i], p[i] = m[i] * r[i], rz += r[i] * p[i];
    for (int turn = 0; turn < iterations; ++turn) {
      const double alpha = rz / product(starts.data(), columns.data(), entries.data(), p, ap);
      const double next = update(alpha, x, r, p, ap, m);
      change_direction(next / rz, p, r, m);
      rz = next;
    }
  }

  bool results_agree() override {
    const std::vector<double> found = X;
    const auto is_near = [](double a, double b) { return std::fabs(a - b) < 1e-8; };
    return found[n / 2] != 0 && std::equal(found.begin(), found.end(), store_.begin(), is_near);
  }

 protected:
  template <class T>
  static amp::array<T> on_device(const std::vector<T>& data) {
    return amp::array<T>(static_cast<int>(data.size()), data.begin(), data.end());
  }

  // Named as in the textbooks.
  amp::array<int> Start = on_device(starts), J = on_device(columns);
  amp::array<double> A = on_device(entries), M = on_device(inverse_diagonal), B = on_device(sources);
  amp::array<double> X{n}, R{n}, P{n}, AP{n};

 private:
  // Rows are short, so g++'s vectorised inner loop only costs time.
#ifndef __clang__
  [[gnu::optimize("no-tree-vectorize")]]
#endif
  static double
  product(const int* start, const int* column, const double* entry, const double* p, double* ap) {
    double pap = 0;
#pragma omp parallel for reduction(+ : pap)
    for (int i = 0; i < n; ++i) {
      double sum = 0;
      for (int e = start[i], end = start[i + 1]; e < end; ++e) sum += entry[e] * p[column[e]];
      ap[i] = sum, pap += sum * p[i];
    }
    return pap;
  }

  static double update(double alpha, double* x, double* r, const double* p, const double* ap, const double* m) {
    double next = 0;
#pragma omp parallel for simd reduction(+ : next)
    for (int i = 0; i < n; ++i) {
      x[i] += alpha * p[i];
      const double rest = r[i] -= alpha * ap[i];
      next += rest * m[i] * rest;
    }
    return next;
  }

  static void change_direction(double beta, double* p, const double* r, const double* m) {
#pragma omp parallel for simd
    for (int i = 0; i < n; ++i) p[i] = m[i] * r[i] + beta * p[i];
  }

  std::vector<double> store_ = std::vector<double>(4 * n);
};

}  // namespace bench::programs
