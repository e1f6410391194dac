// `csr_matrix`: a sparse matrix in compressed rows, and its product with a vector.
#pragma once

#include <concepts>
#include <functional>
#include <string>

#include "amp/algorithm/gather.hpp"
#include "amp/algorithm/segments/segments.hpp"
#include "amp/algorithm/transform.hpp"
#include "amp/blas/product.hpp"

namespace amp {

template <detail::linalg::real T>
class csr_matrix;

namespace detail::linalg {

// Offsets and columns that have been checked, and that nothing can change, so a product needs no check and no wait.
template <class T>
struct compressed_rows {
  extent<2> shape;
  array_view<const int> offsets;
  array_view<const int> columns;
  array_view<const T> values;
  int longest_row;
};

template <class Offsets, class Columns, class Values>
auto check_and_copy(const extent<2>& shape, const Offsets& offsets, const Columns& columns, const Values& values) {
  using T = value_in<Values>;
  if (shape[0] < 0 || shape[1] < 0)
    throw runtime_exception("a csr_matrix cannot have the extent " + shape_text(shape) + '.');
  if (offsets.get_extent()[0] - 1 != shape[0] && (shape[0] > 0 || offsets.get_extent()[0] > 0))
    throw runtime_exception("a csr_matrix of the extent " + shape_text(shape) +
                            " needs one more offset than it has rows, and was given offsets of the extent " +
                            shape_text(offsets.get_extent()) + '.');
  require_equal("csr_matrix", columns.get_extent(), values.get_extent());
  const int entries = values.get_extent()[0];
  const workplace place = workplace_for(offsets, columns, values);
  const int longest_row = shape[0] == 0 ? 0 : check_offsets(place, "csr_matrix", offsets, entries);
  const auto offset_at = [&](int row) { return static_cast<int>(plain_value(offsets[val(row)])); };
  if (const int covered = shape[0] == 0 ? 0 : offset_at(shape[0]) - offset_at(0); covered != entries)
    throw runtime_exception("the offsets of a csr_matrix must run from 0 to its number of entries, " +
                            std::to_string(entries) + ", and these cover " + std::to_string(covered) + '.');
  require_indices_below(place, "csr_matrix", columns, shape[1], "a row");

  const auto copy_as = [&]<class Element>(const auto& in, Element /*of_this_type*/) {
    array<Element> copied(in.get_extent(), place);
    transform_into(array_view<Element>(copied), std::identity{}, in);
    return array_view<const Element>(copied);
  };
  return compressed_rows<T>{shape, copy_as(offsets, 0), copy_as(columns, 0), copy_as(values, T{}), longest_row};
}

template <class T, class X>
void multiply_sparse(const csr_matrix<T>& sparse, const X& x, const array_view<T>& y, T alpha, T beta) {
  const compressed_rows<T>& a = sparse.rows_;
  require_fit(a.shape, shape_text(a.shape), x.get_extent(), y.extent);
  if (y.extent[0] == 0) return;
  const workplace place = workplace_for(x, y, a.values);
  if (a.values.extent[0] == 0 || alpha == 0) return scale(place, y, beta);
  const array_view<const T> factors = apart_from(place, in_memory(place, x), y, sharing::none);
  segments(place, a.offsets, a.values.extent[0], a.longest_row)
      .reduce(
          T{}, std::plus<>{}, [&](const val<int>& entry) { return a.values[entry] * factors[a.columns[entry]]; },
          [&](const val<int>& row, const val<T>& sum) {
            update<T>(y[row], as_argument(alpha), sum, as_argument(beta));
          });
}

}  // namespace detail::linalg

/// A sparse matrix in compressed sparse row form. It never changes, and copies of it share their data.
template <detail::linalg::real T>
class csr_matrix {
 public:
  using value_type = T;

  /// Row i has `values[k]` in column `columns[k]`, for each k from `offsets[i]` up to, but without, `offsets[i + 1]`.
  /// A row's columns may come in any order, and those that repeat add up. This checks all three and copies them.
  /// Extents, offsets or columns that do not fit throw `runtime_exception`.
  template <detail::algorithms::integers Offsets, detail::algorithms::integers Columns,
            detail::algorithms::input<1> Values>
  requires std::same_as<detail::algorithms::value_in<Values>, T> csr_matrix(const extent<2>& shape,
                                                                            const Offsets& offsets,
                                                                            const Columns& columns,
                                                                            const Values& values)
      : rows_(detail::linalg::check_and_copy(shape, detail::algorithms::as_input(offsets),
                                             detail::algorithms::as_input(columns),
                                             detail::algorithms::as_input(values))) {}

  /// The numbers of rows and of columns.
  [[nodiscard]] extent<2> get_extent() const { return rows_.shape; }

 private:
  template <class U, class X>
  friend void detail::linalg::multiply_sparse(const csr_matrix<U>&, const X&, const array_view<U>&, U, U);

  detail::linalg::compressed_rows<T> rows_;
};

template <class Offsets, class Columns, class Values>
csr_matrix(extent<2>, Offsets, Columns, Values) -> csr_matrix<detail::algorithms::value_in<Values>>;

/// `y = alpha * a * x + beta * y`, as for a dense matrix.
template <detail::linalg::real_output<1> Y, detail::linalg::fusable_like<Y> X>
void gemv(const csr_matrix<detail::algorithms::value_in<Y>>& a, const X& x, Y&& y,
          detail::algorithms::value_in<Y> alpha = 1, detail::algorithms::value_in<Y> beta = 0) {
  detail::linalg::multiply_sparse(a, detail::algorithms::as_input(x), detail::algorithms::as_view(y), alpha, beta);
}

}  // namespace amp
