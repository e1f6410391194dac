// `program`: a stored computation over values.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "amp/program/map.hpp"

namespace amp {
namespace detail::programs {

// Values of the types in the tuple Given become vals of the types in the tuple Wanted, without a cast.
template <class Given, class Wanted>
inline constexpr bool supplies = false;
template <class... Given, class... Wanted>
requires(sizeof...(Given) ==
         sizeof...(Wanted)) inline constexpr bool supplies<std::tuple<Given...>, std::tuple<Wanted...>> =
    (std::convertible_to<const val<Given>&, val<Wanted>> && ...);

// A val, a plain value, or a tuple of either.
template <class X>
concept single_operand = one_or_more<held_type<X>>;

// There the body is recorded and not computed, so it has no plain result to give.
inline void refuse_plain_call_in_kernel() {
  if (trace::is_tracing())
    refuse({},
           "near here, a program is called on plain values alone inside a kernel. Make one of them a val, as in "
           "p(amp::val(1.0f), 2.0f), or call it before the launch.");
}

template <class Function>
struct signature_of;
template <class Result, class... Inputs>
struct signature_of<std::function<Result(Inputs...)>> {
  using type = held_type<Result>(held_type<Inputs>...);
};

}  // namespace detail::programs

template <class Signature>
class program;

/// A function from values to a value or, if Result is a `std::tuple`, to several. It is made from any callable on
/// `val`s that obeys the rules for kernels, and is cheap to copy.
///
/// Wherever a call is given a tuple, or an expression of tuples, each component is an argument of its own.
template <detail::programs::one_or_more Result, element_type... Inputs>
class program<Result(Inputs...)> {
  using results = detail::programs::vals<Result>;
  using function = std::function<results(const val<Inputs>&...)>;

  template <class... Given>
  static constexpr bool accepts =
      detail::programs::supplies<detail::programs::flat_list<Given...>, std::tuple<Inputs...>>;

 public:
  template <class Body>
  requires(!std::same_as<Body, program> &&
           std::is_invocable_r_v<results, detail::on_vals_type<Body>, const val<Inputs>&...>) program(Body body)
      : body_(std::make_shared<const function>(std::move(detail::on_vals(body)))),
        identity_(detail::programs::identity_of<Body>()) {}

  /// On single values. Plain values give a plain result, at once. If any is a `val`, so is the result. In a kernel or
  /// another program at least one must be, or this throws `kernel_error`.
  template <detail::programs::single_operand... Arguments>
  requires accepts<detail::programs::held_type<Arguments>...>
  auto operator()(const Arguments&... arguments) const {
    using detail::programs::held_type;
    constexpr bool is_plain = (std::same_as<Arguments, held_type<Arguments>> && ...);
    if constexpr (is_plain) detail::programs::refuse_plain_call_in_kernel();
    results computed = detail::programs::spread(*body_, detail::programs::vals<held_type<Arguments>>(arguments)...);
    if constexpr (is_plain) {
      return detail::programs::each_of(computed,
                                       [](const auto& each) { return detail::algorithms::plain_value(each); });
    } else {
      return computed;
    }
  }

  /// On arrays, views and expressions of one extent, element by element. A plain value among them stands for every
  /// element. Unequal extents throw `runtime_exception`.
  template <class... Arguments>
  requires detail::programs::whole_operands<Arguments...> && accepts<detail::programs::operand_type<Arguments>...>
  [[nodiscard]] auto operator()(const Arguments&... arguments) const {
    return detail::programs::map<Result>(
        "a program", identity_, [body = body_](const auto&... each) { return (*body)(each...); }, arguments...);
  }

  /// Builds, without running the program, the kernel that assigns a call on distinct arrays of rank N to others.
  template <int N = 1>
  requires(sizeof...(Inputs) > 0) void compile(const accelerator_view& view = accelerator().default_view) const {
    const auto stand_in = [&]<class T>(std::type_identity<T>) {
      return detail::algorithms::scratch<T>(view, extent<N>() + 1);
    };
    const auto call = (*this)(stand_in(std::type_identity<Inputs>{})...);
    [&]<class... Out>(std::type_identity<std::tuple<Out...>>) {
      detail::programs::evaluate_into(view, false, call, stand_in(std::type_identity<Out>{})...);
    }(std::type_identity<detail::programs::flat_list<Result>>{});
  }

 private:
  std::shared_ptr<const function> body_;
  std::uintptr_t identity_;
};

template <class Body>
program(Body) -> program<typename detail::programs::signature_of<decltype(std::function(std::declval<Body>()))>::type>;

/// The program `outer(inner(inputs...))`. The results of `inner` are the inputs of `outer`.
template <class Result, class... Middle, class Inner, class... Inputs>
requires detail::programs::supplies<detail::programs::flat_list<Inner>, std::tuple<Middle...>>
[[nodiscard]] program<Result(Inputs...)> compose(const program<Result(Middle...)>& outer,
                                                 const program<Inner(Inputs...)>& inner) {
  return [=](const val<Inputs>&... inputs) { return outer(inner(inputs...)); };
}

}  // namespace amp
