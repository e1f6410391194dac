// `expression<T, N>`: an array that is described, and not yet computed.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::programs {

using namespace algorithms;

template <class T, int N>
struct node {
  extent<N> shape;
  sources from;
  std::function<vals<T>(const index<N>&)> at;
};

// The way to an expression's private parts.
struct expression_access {
  template <class T, int N>
  static expression<T, N> make(node<T, N> described) {
    return expression<T, N>(std::make_shared<const node<T, N>>(std::move(described)));
  }

  template <class T, int N>
  static const node<T, N>& node_of(const expression<T, N>& source) {
    return *source.node_;
  }
};

template <class T, int N, class At>
expression<T, N> make_expression(const extent<N>& shape, sources from, At at) {
  return expression_access::make(node<T, N>{shape, std::move(from), std::move(at)});
}

// Nothing is computed if `is_live` is false, but the kernel is built all the same.
template <class T, int N, class... Out>
void evaluate_into(const accelerator_view& device_view, bool is_live, const expression<T, N>& source,
                   const array_view<Out, N>&... outputs) {
  const auto kernel = [&](const index<N>& point) {
    if (as_argument(is_live))
      programs::spread([&](const auto&... each) { ((outputs[point] = each), ...); }, source[point]);
  };
  parallel_for_each(device_view, source.get_extent(), family_member(sources_of(source).family(), kernel));
}

// A work-item reads all its inputs before it writes, so only an output that others read needs a temporary.
template <class T, int N, class... Out>
void assign(const expression<T, N>& source, const array_view<Out, N>&... outputs) {
  (require_equal("assigning an expression", outputs.extent, source.get_extent()), ...);
  if (source.get_extent().size() == 0) return;
  const accelerator_view device_view = sources_of(source).device_view_with(outputs...);
  if (!(is_spoiled_by(source, outputs, sharing::in_place) || ...))
    return evaluate_into(device_view, true, source, outputs...);
  [&](const array_view<Out, N>&... temporaries) {
    evaluate_into(device_view, true, source, temporaries...);
    (amp::copy(temporaries, outputs), ...);
  }(scratch<Out>(device_view, outputs.extent)...);
}

}  // namespace detail::programs

template <class T, int N>
const detail::algorithms::sources& detail::algorithms::sources_of(const expression<T, N>& source) {
  return programs::expression_access::node_of(source).from;
}

/// An N-dimensional array of T, or of a `std::tuple` of several types, that is computed only when it is assigned or
/// reduced, in the kernel that does so. It keeps the arrays it reads alive, and sees their contents as of that time.
template <detail::algorithms::one_or_more T, int N>
class expression {
  using node = detail::programs::node<T, N>;

 public:
  static constexpr int rank = N;
  using value_type = T;

  /// The elements of an array or view.
  template <detail::algorithms::readable<N> Data>
  requires std::same_as<detail::algorithms::value_in<Data>, T> expression(const Data& data)
      : expression(reading(detail::algorithms::input_view<Data>(data))) {}

  [[nodiscard]] extent<N> get_extent() const { return node_->shape; }

  /// One element, as a `val` or a tuple of them. In a kernel of your own, this fuses the expression into it.
  detail::programs::vals<T> operator[](const index<N>& point) const { return node_->at(point); }

  template <detail::whole_number Integer>
  requires(N == 1) detail::programs::vals<T>
  operator[](const val<Integer>& at) const { return node_->at(index<N>(val<int>(at))); }

  detail::programs::vals<T> operator()(const index<N>& point) const { return node_->at(point); }

  /// The same by its coordinates, of which at least one is a `val`.
  template <detail::integer_subscript... Each>
  requires(sizeof...(Each) == N && (detail::any_val<Each> || ...)) detail::programs::vals<T>
  operator()(const Each&... each) const { return node_->at(index<N>(val<int>(each)...)); }

  /// Computes the elements into a view of the same extent. `array = expression` and `view = expression` call this.
  template <class Out>
  requires(!std::is_const_v<Out> && std::convertible_to<detail::programs::vals<T>, val<Out>>) void assign_to(
      const array_view<Out, N>& out) const {
    detail::programs::assign(*this, out);
  }

  /// Computes the elements into a new array.
  template <std::same_as<T> Element>
  operator array<Element, N>() const {
    array<T, N> result(get_extent(), node_->from.device_view_with());
    assign_to(array_view<T, N>(result));
    return result;
  }

 private:
  friend detail::programs::expression_access;

  explicit expression(std::shared_ptr<const node> described) : node_(std::move(described)) {}

  template <class View>
  static expression reading(const View& view) {
    return detail::programs::make_expression<T>(view.extent, detail::algorithms::sources_of(view),
                                                [view](const index<N>& point) { return view[point]; });
  }

  std::shared_ptr<const node> node_;
};

template <detail::algorithms::readable Data>
expression(Data) -> expression<detail::algorithms::value_in<Data>, detail::algorithms::rank_of<Data>>;

namespace detail::programs {

template <class Destination, class T, int N>
concept takes_copy = requires(array_view<const T, N> computed, Destination&& destination) {
  amp::copy(computed, destination);
};

}  // namespace detail::programs

/// Computes an expression into an array, a view or an iterator, as `copy` of an array of its elements would.
template <element_type T, int N, detail::programs::takes_copy<T, N> Destination>
void copy(const expression<T, N>& source, Destination&& destination) {
  namespace algorithms = detail::algorithms;
  if constexpr (algorithms::writable<Destination>) {
    source.assign_to(algorithms::as_view(destination));
  } else {
    amp::copy(algorithms::in_memory(algorithms::workplace_for(source), source), destination);
  }
}

namespace detail::programs {

template <array_like X>
using expression_for = expression<value_in<X>, X::rank>;

}  // namespace detail::programs
}  // namespace amp
