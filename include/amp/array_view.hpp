// `array_view<T, N>`: a handle on data that follows its users between the host and devices.
#pragma once

#include <iterator>
#include <type_traits>
#include <utility>

#include "amp/accelerator.hpp"
#include "amp/containers/container.hpp"
#include "amp/containers/host_data.hpp"
#include "amp/containers/kernel_view.hpp"
#include "amp/copy.hpp"

namespace amp {

/// A view of N-dimensional data in an array or in host memory, read-only if T is const. Copies, sections, projections
/// and reshapes alias it, and kernels capture it by value. The last view over host memory writes back when destroyed.
template <detail::storable T, int N>
class array_view : public detail::container<T, T, N> {
  using base = detail::container<T, T, N>;
  using side = detail::side_length;
  using plain = std::remove_const_t<T>;
  using position = detail::source_position;
  static constexpr bool is_writable = !std::is_const_v<T>;

 public:
  /// The view of the array that holds the data, or else the host accelerator's.
  const accelerator_view& source_accelerator_view = this->place_;

  /// Over an array, whose storage it keeps alive.
  array_view(std::conditional_t<is_writable, array<plain, N>, const array<plain, N>>& source)
      : base(detail::window<N>(window_of(source)), place_of(source)) {}

  template <std::same_as<plain> Writable>
  requires(!is_writable) array_view(const array_view<Writable, N>& other)
      : base(detail::window<N>(window_of(other)), place_of(other)) {}

  /// Over host memory: a pointer, or a container, C array or `std::span` that is large enough and not a temporary.
  /// In a kernel, over a `val<T*>`, a private array or an array in tile memory.
  template <detail::view_data<T> Source>
  array_view(const amp::extent<N>& shape, Source&& source)
      : base(detail::window_over<T>(shape, source), detail::host_view()) {}

  template <detail::view_data<T> Source>
  requires(N == 1) array_view(side e0, Source&& source) : array_view(amp::extent<1>(e0), source) {}

  template <detail::view_data<T> Source>
  requires(N == 2) array_view(side e0, side e1, Source&& source) : array_view(amp::extent<2>(e0, e1), source) {}

  template <detail::view_data<T> Source>
  requires(N == 3) array_view(side e0, side e1, side e2, Source&& source)
      : array_view(amp::extent<3>(e0, e1, e2), source) {}

  /// Over the whole of a container, C array or `std::span`.
  template <detail::sized_host_data<T> Source>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): no view meets the constraint.
  requires(N == 1) explicit array_view(Source&& source) : array_view(amp::extent<1>(std::size(source)), source) {}

  /// Over a `std::mdspan` whose rows are contiguous and in order.
  template <detail::strided_host_data<T, N> Source>
  explicit array_view(const Source& source) : base(detail::strided_window_over<T, N>(source), detail::host_view()) {}

  /// Over zeroed storage of its own, which lives wherever it is used.
  explicit array_view(const amp::extent<N>& shape) requires is_writable
      : base(detail::allocated_window<T>(shape), detail::host_view()) {}

  explicit array_view(side e0) requires(is_writable&& N == 1) : array_view(amp::extent<1>(e0)) {}
  array_view(side e0, side e1) requires(is_writable&& N == 2) : array_view(amp::extent<2>(e0, e1)) {}
  array_view(side e0, side e1, side e2) requires(is_writable&& N == 3) : array_view(amp::extent<3>(e0, e1, e2)) {}

  /// Four or more sides, and then a source or none.
  template <class... Arguments>
  requires detail::sides_first<N, Arguments...> array_view(Arguments&&... arguments)
      : array_view(detail::after_sides<N, Arguments...>(),
                   std::forward_as_tuple(std::forward<Arguments>(arguments)...)) {}

  array_view(detail::window<N>&& covered, const accelerator_view& place) : base(std::move(covered), place) {}

  array_view(const array_view& other) : base(other) {}
  array_view& operator=(const array_view& other) & { return detail::replace(*this, other); }

  [[deprecated("This only rebinds a temporary. Use amp::copy.")]] array_view& operator=(const array_view& other) && {
    return *this = other;
  }

  /// Computes an expression of <amp/program.hpp> into these elements.
  template <detail::assigns_to<array_view> Expression>
  const array_view& operator=(const Expression& source) const {
    source.assign_to(*this);
    return *this;
  }

  ~array_view() = default;

  [[nodiscard]] accelerator_view get_source_accelerator_view() const { return source_accelerator_view; }

  /// The same as `at`.
  T& get_ref(const index<N>& point, position where = position::here()) const { return this->at(point, where); }

  template <detail::writable_container Destination>
  requires detail::same_kind<base, Destination>
  void copy_to(Destination&& destination, position where = position::here()) const {
    amp::copy(*this, destination, where);
  }

  /// Waits for the kernels that write these elements, and updates the source. With write access, also says that the
  /// source is about to be changed directly.
  void synchronize(access_type type = access_type_read, position where = position::here()) const {
    move_to(detail::runtime::synchronize, nullptr, type, where);
  }

  completion_future synchronize_async(access_type type = access_type_read, position where = position::here()) const {
    return completion_future(move_to(detail::runtime::synchronize_async, nullptr, type, where));
  }

  /// Makes these elements current on an accelerator, ahead of the kernel that needs them.
  void synchronize_to(const accelerator_view& target, access_type type = access_type_read,
                      position where = position::here()) const {
    move_to(detail::runtime::synchronize, detail::shared_queue_of(target), type, where);
  }

  completion_future synchronize_to_async(const accelerator_view& target, access_type type = access_type_read,
                                         position where = position::here()) const {
    return completion_future(move_to(detail::runtime::synchronize_async, detail::shared_queue_of(target), type, where));
  }

  /// Says that the source of these elements was changed other than through a view.
  void refresh(position where = position::here()) const {
    detail::refuse_in_kernel("refresh()", where);
    detail::runtime::refresh(*this->window_.source, this->window_.region());
  }

  /// Says that the values of these elements, and no others, need not be kept or moved.
  void discard_data(position where = position::here()) const requires is_writable {
    detail::refuse_in_kernel("discard_data()", where);
    detail::runtime::discard(*this->window_.source, this->window_.region());
  }

 private:
  template <std::size_t... Rest, class... Arguments>
  array_view(std::index_sequence<Rest...> /*rest*/, std::tuple<Arguments...> arguments)
      : array_view(detail::leading_sides<N>(arguments), std::get<N + Rest>(std::move(arguments))...) {}

  template <class Mover>
  auto move_to(Mover& mover, std::shared_ptr<detail::runtime::queue> target, access_type type, position where) const {
    using detail::runtime::intent;
    detail::refuse_in_kernel("synchronizing", where);
    const intent wanted = type == access_type_none          ? intent::none
                          : (type & access_type_write) != 0 ? intent::write
                                                            : intent::read;
    return mover(*this->window_.source, this->window_.region(), std::move(target), wanted);
  }
};

}  // namespace amp
