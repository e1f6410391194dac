// The linear algebra routines. Each type and transposition is a kernel to build, so only hidden cases try every
// pairing.
#include <amp/linalg.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "linalg/against_openblas.hpp"
#include "support/memory_mode.hpp"

namespace {

const auto our_gemm = [](const auto&... arguments) { amp::gemm(arguments...); };
const auto our_gemv = [](const auto&... arguments) { amp::gemv(arguments...); };
const auto our_axpy = [](const auto&... arguments) { amp::axpy(arguments...); };
const auto our_dot = [](const auto&... arguments) { return amp::dot(arguments...); };

// Small and empty products, and then blocked ones: primes within one block and across several, ones, and whole blocks.
const product_case awkward_products[] = {{13, 7, 5, 2, 1},
                                         {1, 1, 1},
                                         {0, 3, 3},
                                         {3, 0, 3},
                                         {3, 5, 0},
                                         {3, 5, 0, 1, -2},
                                         {101, 29, 521, 3, -1},
                                         {101, 163, 521, -0.5, 2},
                                         {1, 307, 1709, 2, 1},
                                         {311, 1, 1709},
                                         {192, 128, 64, 1, 1}};

using floats = std::vector<float>;

amp::array<float, 2> matrix_of(int rows, int columns, const floats& elements) {
  return {rows, columns, elements.begin(), elements.end()};
}

template <class T>
void check_transpose(int rows, int columns) {
  CAPTURE(sizeof(T), rows, columns);
  bordered<T> in(rows, columns, 1), out(columns, rows, 2), expected(columns, rows, 2);
  if (rows > 0 && columns > 0)
    blas_for<T>(cblas_somatcopy, cblas_domatcopy)(CblasRowMajor, CblasTrans, rows, columns, 1, in.first(), in.pitch(),
                                                  expected.first(), expected.pitch());
  amp::transpose(in.view(), out.view());
  CHECK(out.equals(expected));
}

template <class T>
void check_every_pairing(product_case given) {
  for (const bool transposes_a : {false, true}) {
    for (const bool transposes_b : {false, true}) check_gemm<T>(our_gemm, given, transposes_a, transposes_b);
    check_gemv<T>(our_gemv, given, transposes_a);
  }
}

// The matrices of each batch lie one below another, inside one border.
template <class T>
void check_batch(int count, product_case given, bool transposes_a = false, bool transposes_b = false) {
  const int m = given.rows, n = given.columns, k = given.terms;
  const auto alpha = static_cast<T>(given.alpha), beta = static_cast<T>(given.beta);
  CAPTURE(sizeof(T), count, m, n, k, alpha, beta, transposes_a, transposes_b);
  const int a_rows = transposes_a ? k : m, b_rows = transposes_b ? n : k;
  bordered<T> a(count * a_rows, transposes_a ? m : k, 1), b(count * b_rows, transposes_b ? k : n, 2);
  bordered<T> c(count * m, n, 3, beta == 0), expected(count * m, n, 3);
  for (int each = 0; each < count; ++each)
    blas_for<T>(cblas_sgemm, cblas_dgemm)(
        CblasRowMajor, blas_transposition(transposes_a), blas_transposition(transposes_b), m, n, k, alpha,
        a.first() + each * a_rows * a.pitch(), a.pitch(), b.first() + each * b_rows * b.pitch(), b.pitch(), beta,
        expected.first() + each * m * c.pitch(), c.pitch());
  with_transposition(a.batch(count, a_rows), transposes_a, [&](const auto& left) {
    with_transposition(b.batch(count, b_rows), transposes_b,
                       [&](const auto& right) { amp::gemm(left, right, c.batch(count, m), alpha, beta); });
  });
  CHECK(c.is_near(expected, k));
}

// Against the same matrix stored densely. Row i has `length_of(i)` entries, in any order and some in the same column.
template <class T, class LengthOf>
void check_sparse(product_case given, LengthOf length_of) {
  const int m = given.rows, k = given.terms;
  CAPTURE(sizeof(T), m, k, given.alpha, given.beta);
  std::vector<int> offsets{0}, columns;
  std::vector<T> values, dense(amp::extent<2>(m, k).size());
  int longest = 0;
  for (int row = 0; row < m; ++row) {
    longest = std::max(longest, length_of(row));
    for (int left = length_of(row); left > 0; --left) {
      const unsigned bits = scattered(columns.size());
      columns.push_back(static_cast<int>(bits % static_cast<unsigned>(k)));
      values.push_back(static_cast<T>(bits >> 24) / 128 - 1);
      dense[row * k + columns.back()] += values.back();
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }
  const auto alpha = static_cast<T>(given.alpha), beta = static_cast<T>(given.beta);
  bordered<T> x(1, k, 2), y(1, m, 3, beta == 0), expected(1, m, 3);
  blas_for<T>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, 1, k, alpha, dense.data(),
                                        std::max(k, 1), x.first(), 1, beta, expected.first(), 1);
  const amp::csr_matrix sparse({m, k}, array_of(offsets), array_of(columns), array_of(values));
  amp::gemv(sparse, x.first_row(), y.first_row(), alpha, beta);
  CHECK(y.is_near(expected, longest));
}

template <class T>
void check_sparse_shapes() {
  check_sparse<T>({0, 1, 3}, [](int) { return 0; });
  check_sparse<T>({3, 1, 0, 1, -2}, [](int) { return 0; });
  check_sparse<T>({1031, 1, 101}, [](int row) { return row % 7; });
  check_sparse<T>({13, 1, 307, 2, -1}, [](int row) { return row * 37; });
  check_sparse<T>({5, 1, 9001}, [](int row) { return row == 2 ? 50021 : 3; });
}

}  // namespace

TEST_CASE("gemm agrees with OpenBLAS on both sides of the smallest blocked product") {
  check_gemm<float>(our_gemm, {13, 7, 5, 2, 1});
  check_gemm<float>(our_gemm, {37, 29, 521, 2, 1});
}

TEST_CASE("gemm agrees with OpenBLAS", "[large]") {
  for (const product_case& each : awkward_products) {
    check_gemm<float>(our_gemm, each);
    if (each.columns <= 32) check_gemm<double>(our_gemm, each, true, true);
  }
  check_gemm<float>(our_gemm, {733, 727, 1});
  check_gemm<float>(our_gemm, {331, 337, 17}, true, true);  // Large enough for a CPU to transpose both beforehand.
}

TEST_CASE("a batch of products agrees with OpenBLAS") {
  for (const product_case& each : {product_case{13, 19, 5, 2, 1}, {8, 16, 3}, {0, 3, 3}, {5, 9, 0, 1, -2}})
    for (const int count : {0, 1, 7}) check_batch<float>(count, each);
  check_batch<float>(67, {3, 2, 4, -1, 2}, true, true);
}

TEST_CASE("a batch may be multiplied in place, and must fit") {
  const floats elements{1, 2, 3, 4, 0, 1, 1, 0};
  amp::array<float, 3> a(2, 2, 2, elements.begin());
  const amp::array<float, 3> more(3, 2, 2), wide(2, 2, 3);
  CHECK_THROWS_WITH(amp::gemm(a, more, a), mentions("(2, 2, 2)") && mentions("(3, 2, 2)"));
  CHECK_THROWS_WITH(amp::gemm(a, amp::transposed(wide), a), mentions("(2, 3, 2) as transposed"));
  CHECK_THROWS_WITH(amp::gemm(a, wide, a), mentions("(2, 2, 3)") && mentions("(2, 2, 2)"));
  amp::gemm(a, a, a);
  CHECK(floats(a) == floats{7, 10, 15, 22, 1, 0, 0, 1});
}

TEST_CASE("a sparse product agrees with OpenBLAS") { check_sparse_shapes<float>(); }

TEST_CASE("a sparse matrix checks its parts, and keeps copies of them") {
  amp::array<int> offsets = array_of<int>({0, 2, 3}), columns = array_of<int>({1, 0, 0});
  const amp::array<float> values = array_of<float>({1, 2, 3});
  const auto make = [&](int rows, int width) { return amp::csr_matrix({rows, width}, offsets, columns, values); };
  const amp::csr_matrix a = make(2, 2);
  CHECK(a.get_extent() == amp::extent<2>(2, 2));
  CHECK_THROWS_WITH(make(3, 2), mentions("(3, 2)") && mentions("(3)"));
  CHECK_THROWS_WITH(make(2, -1), mentions("(2, -1)"));
  CHECK_THROWS_WITH(make(2, 1), mentions("index 1 at position 0"));
  CHECK_THROWS_WITH(amp::csr_matrix({2, 2}, offsets, columns, amp::array<float>(4)), mentions("(3) and (4)"));
  offsets[0] = 1;
  CHECK_THROWS_WITH(make(2, 2), mentions("entries, 3, and these cover 2"));
  offsets[2] = 4;
  CHECK_THROWS_WITH(make(2, 2), mentions("offsets 2 and 4"));

  amp::array<float> x = array_of<float>({10, 100});
  CHECK_THROWS_WITH(amp::gemv(a, values, x), mentions("(2, 2)") && mentions("(3)"));
  amp::gemv(a, x, x);
  CHECK(has_elements<float>(x, {120, 30}));
}

TEST_CASE("gemv agrees with OpenBLAS") {
  std::vector<product_case> cases{{3, 1, 9001, 0.5, -1}, {2053, 1, 3}};
  cases.insert(cases.end(), std::begin(awkward_products), std::end(awkward_products));
  for (const product_case& each : cases) {
    check_gemv<float>(our_gemv, each, false);
    check_gemv<double>(our_gemv, each, true);
  }
}

TEST_CASE("axpy and dot agree with OpenBLAS") {
  for (const int size : awkward_sizes) check_axpy_and_dot<float>(our_axpy, our_dot, size);
}

TEST_CASE("transpose agrees with OpenBLAS") {
  for (const product_case& each : awkward_products) check_transpose<float>(each.rows, each.columns);
}

TEST_CASE("other large shapes and scalars build nothing more", "[large][opencl]") {
  check_gemm<float>(our_gemm, {96, 96, 96});
  const amp::statistics before = amp::stats();
  check_gemm<float>(our_gemm, {199, 401, 787, 3, 0.25});
  CHECK(amp::stats().programs_built + amp::stats().cache_hits == before.programs_built + before.cache_hits);
}

TEST_CASE("an alpha of zero does not read the inputs") {
  const amp::array<float, 2> poison = matrix_of(2, 2, floats(4, NAN));
  amp::array<float, 2> c = matrix_of(2, 2, {1, 2, 3, 4});
  amp::gemm(poison, poison, c, 0, 2);
  amp::gemv(poison, poison[0], c[1], 0, -1);
  amp::axpy(0, poison[0], c[0]);
  CHECK(contents(c) == floats{2, 4, -6, -8});
}

TEST_CASE("an output may be an input, or overlap one", "[large]") {
  constexpr int size = 521;  // Several blocks each way, so that some are written before others are read.
  bordered<float> a(size, size, 1), expected = a, old = a;
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, old.first(), old.pitch(), old.first(),
              old.pitch(), 1, expected.first(), expected.pitch());
  amp::gemm(a.view(), a.view(), a.view(), 1, 1);
  CHECK(a.is_near(expected, size));

  a = expected = old;
  cblas_sgemv(CblasRowMajor, CblasNoTrans, size, size, 1, old.first(), old.pitch(), old.first(), 1, 0, expected.first(),
              1);
  amp::gemv(a.view(), a.first_row(), a.first_row());
  CHECK(a.is_near(expected, size));

  a = expected = old;
  cblas_saxpy(size - 1, 2, old.first(), 1, expected.first() + 1, 1);
  amp::axpy(2, a.first_row().section(0, size - 1), a.first_row().section(1, size - 1));
  CHECK(a.is_near(expected, 1));

  a = expected = old;
  cblas_somatcopy(CblasRowMajor, CblasTrans, size, size, 1, old.first(), old.pitch(), expected.first(),
                  expected.pitch());
  amp::transpose(a.view(), a.view());
  CHECK(a.equals(expected));
}

TEST_CASE("shapes that do not fit throw, name both, and write nothing") {
  amp::array<float, 2> wide = matrix_of(2, 3, {1, 2, 3, 4, 5, 6});
  const amp::array<float, 2> other(4, 5);
  const amp::array<float, 2> square(2, 2);
  const amp::array<float> five(5);
  const amp::array<float> two(2);
  CHECK_THROWS_WITH(amp::gemm(square, other, wide), mentions("(2, 2)") && mentions("(4, 5)"));
  CHECK_THROWS_WITH(amp::gemm(square, amp::transposed(other), wide, 0, 0),
                    mentions("(2, 2)") && mentions("(5, 4) as transposed"));
  CHECK_THROWS_WITH(amp::gemm(square, square, wide), mentions("(2, 2)") && mentions("(2, 3)"));
  CHECK_THROWS_WITH(amp::gemv(square, five, wide[0]), mentions("(2, 2)") && mentions("(5)"));
  CHECK_THROWS_WITH(amp::gemv(square, two, wide[0]), mentions("(2)") && mentions("(3)"));
  CHECK_THROWS_WITH(amp::axpy(1, other, wide), mentions("(4, 5)") && mentions("(2, 3)"));
  CHECK_THROWS_WITH(amp::dot(other, wide), mentions("(4, 5)") && mentions("(2, 3)"));
  CHECK_THROWS_WITH(amp::transpose(other, wide), mentions("(4, 5)") && mentions("(2, 3)"));
  CHECK(contents(wide) == floats{1, 2, 3, 4, 5, 6});
}

TEST_CASE("every type and transposition", "[.][large]") {
  const memory_mode mode(GENERATE(true, false));
  for (const product_case& each : awkward_products) {
    check_every_pairing<float>(each);
    check_every_pairing<double>(each);
    check_transpose<double>(each.rows, each.columns);
  }
  for (const int size : awkward_sizes) check_axpy_and_dot<double>(our_axpy, our_dot, size);
  for (const bool transposes_a : {false, true})
    for (const bool transposes_b : {false, true})
      for (const product_case& each : {product_case{4, 4, 4}, {9, 11, 5, 2, 1}, {37, 33, 29}, {263, 257, 251, 2, 1}})
        check_batch<double>(3, each, transposes_a, transposes_b);
  check_sparse_shapes<double>();
}

TEST_CASE("more than 2^24 elements", "[.][large]") {
  constexpr int side = 4099;
  constexpr int length = 16777259;
  check_gemm<float>(our_gemm, {side, side, 7, 2, 1});
  check_gemm<float>(our_gemm, {side, 5, side});
  check_gemm<double>(our_gemm, {5, side, side}, true, true);
  check_gemv<float>(our_gemv, {side, 1, side}, false);
  check_gemv<double>(our_gemv, {side, 1, side}, true);
  check_gemv<double>(our_gemv, {1, 1, length}, false);
  check_gemv<float>(our_gemv, {length, 1, 1}, true);
  check_axpy_and_dot<float>(our_axpy, our_dot, length);
  check_axpy_and_dot<double>(our_axpy, our_dot, length);
  check_transpose<float>(side, side + 12);
}

TEST_CASE("axpy, dot and transpose take more than vectors of numbers", "[.][large]") {
  amp::array<float, 2> m = matrix_of(2, 3, {1, 2, 3, 4, 5, 6});
  amp::axpy(10, m.section(0, 0, 2, 2), m.section(0, 1, 2, 2));
  CHECK(contents(m) == floats{1, 12, 23, 4, 45, 56});
  CHECK(amp::dot(m.section(0, 0, 2, 1), m.section(0, 2, 2, 1)) == 23 + 4 * 56);

  std::vector<affine_map> maps{{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}};
  amp::transpose(amp::array_view<const affine_map, 2>(2, 3, maps), amp::array_view<affine_map, 2>(3, 2, maps));
  CHECK((maps == std::vector<affine_map>{{1, 2}, {7, 8}, {3, 4}, {9, 10}, {5, 6}, {11, 12}}));
}

template <class A, class C>
concept can_multiply = requires(A a, C c) {
  amp::gemm(a, a, c);
};
static_assert(can_multiply<const amp::array<float, 2>&, amp::array_view<float, 2>>);
static_assert(!can_multiply<amp::array<double, 2>&, amp::array<float, 2>&>);
static_assert(!can_multiply<amp::array<int, 2>&, amp::array<int, 2>&>);
static_assert(!can_multiply<amp::array<float, 2>&, amp::array_view<const float, 2>>);
