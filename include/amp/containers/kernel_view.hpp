// The view that a `val` projects or sections out of another, as `a[row]` does in `a[row][3]`.
//
// It is meant for kernels, so plain integers subscript it as vals do. It converts to an `array_view` for helper
// functions.
#pragma once

#include "amp/containers/elements.hpp"

namespace amp::detail {

// The projection of a kernel_view, by either kind of integer.
struct any_row {
  template <whole_number Plain>
  any_row(Plain number, source_position where = source_position::here()) : row(as_origin(number, where)) {}

  template <whole_number T>
  any_row(const val<T>& number) : row(as_origin(number)) {}

  val<int> row;
};

template <class T, int N>
class kernel_view : public array_view<T, N> {
  using view = array_view<T, N>;
  using first_subscript = std::conditional_t<N == 1, any_subscript, any_row>;

 public:
  kernel_view(window<N>&& covered, const accelerator_view& place) : view(std::move(covered), place) {}

  kernel_view(const kernel_view&) = default;
  kernel_view& operator=(const kernel_view&) & = default;
  ~kernel_view() = default;

  [[deprecated("This only rebinds a temporary. Copy in a loop.")]] kernel_view& operator=(const kernel_view& other) && {
    return *this = other;
  }

  auto& operator[](const index_subscript<N>& point) const { return this->template element<T>(point.parts); }
  auto& operator()(const index_subscript<N>& point) const { return this->template element<T>(point.parts); }
  decltype(auto) operator()(const first_subscript& i) const { return (*this)[i]; }

  decltype(auto) operator[](const first_subscript& i) const {
    if constexpr (N == 1) {
      return this->template element<T>({i});
    } else {
      return kernel_view<T, N - 1>(this->window_.projection(i.row), this->place_);
    }
  }

  auto& operator()(any_subscript i, any_subscript j) const requires(N == 2) {
    return this->template element<T>({i, j});
  }

  auto& operator()(any_subscript i, any_subscript j, any_subscript k) const requires(N == 3) {
    return this->template element<T>({i, j, k});
  }

  template <integer_subscript... Rest>
  requires(N > 3 && sizeof...(Rest) == N - 1) auto& operator()(any_subscript i, Rest... rest) const {
    return this->template element<T>({i, detail::later_subscript(rest, i.where)...});
  }

  auto section(const index<N>& origin, const amp::extent<N>& shape) const {
    return for_kernel(view::section(origin, shape));
  }

  template <class... Arguments>
  auto section(const Arguments&... arguments) const {
    return for_kernel(view::section(arguments...));
  }

  template <int M>
  auto view_as(const amp::extent<M>& shape) const {
    return for_kernel(view::view_as(shape));
  }

  template <storable Other>
  auto reinterpret_as() const {
    return for_kernel(view::template reinterpret_as<Other>());
  }

 private:
  template <class Element, int M>
  static kernel_view<Element, M> for_kernel(const array_view<Element, M>& made) {
    return {window<M>(window_of(made)), place_of(made)};
  }
};

}  // namespace amp::detail
