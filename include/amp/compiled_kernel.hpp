// `compiled_kernel`: a kernel that takes its data as arguments, and so is learned only once.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "amp/containers/kernel_parameters.hpp"
#include "amp/parallel_for_each.hpp"
#include "amp/relaxed.hpp"

namespace amp {
namespace detail {

template <int N>
extent<N> domain_of(const index<N>&);
template <int D0, int D1, int D2>
tiled_extent<D0, D1, D2> domain_of(const tiled_index<D0, D1, D2>&);

// The call operators of a `compiled_kernel`. They are not templates, so arguments convert as in any function's call.
template <class Kernel, class Extent, class... Parameters>
class kernel_launcher {
  template <class Parameter>
  using argument = const typename kernel_parameter<Parameter>::argument&;

 public:
  /// Launches on the default accelerator, as `parallel_for_each` does.
  void operator()(const Extent& items, argument<Parameters>... arguments,
                  source_position where = source_position::here()) const {
    run(nullptr, items, arguments..., where);
  }

  /// The same, on the accelerator and in the queue of `view`.
  void operator()(const accelerator_view& view, const Extent& items, argument<Parameters>... arguments,
                  source_position where = source_position::here()) const {
    run(&queue_of(view), items, arguments..., where);
  }

 protected:
  explicit kernel_launcher(Kernel kernel) : kernel_(std::make_shared<const Kernel>(std::move(kernel))) {}

 private:
  using work_item = typename domain_traits<Extent>::argument;

  struct with_stand_ins {
    Kernel kernel;
    std::tuple<typename kernel_parameter<Parameters>::stand_in...> stand_ins;

    void operator()(const work_item& item) const {
      std::apply([&](const auto&... each) { kernel(item, kernel_parameter<Parameters>::for_lambda(each)...); },
                 stand_ins);
    }
  };

  void run(runtime::queue* queue, const Extent& items, argument<Parameters>... arguments, source_position where) const {
    std::array<launch::view_argument, (kernel_parameter<Parameters>::views + ... + 0)> views;
    std::array<std::uint64_t, (kernel_parameter<Parameters>::scalars + ... + 0)> scalars;
    [[maybe_unused]] argument_writer next{views.data(), scalars.data()};
    (kernel_parameter<Parameters>::write(arguments, next), ...);

    const auto make_traced = [&](std::span<const std::shared_ptr<runtime::source>> sources) {
      [[maybe_unused]] const std::shared_ptr<runtime::source>* next_source = sources.data();
      [[maybe_unused]] std::uint32_t next_scalar = 0;
      const auto made = std::make_shared<const with_stand_ins>(with_stand_ins{
          *kernel_, {kernel_parameter<Parameters>::stand_in_for(arguments, next_source, next_scalar)...}});
      return launch::stand_in_call{made, detail::erase_kernel<Extent>(*made, where)};
    };
    if (launch::run_compiled(*frozen_, queue, domain_traits<Extent>::erased(items),
                             {views, scalars, where, make_traced}))
      return;
    amp::parallel_for_each(
        host_view(), items,
        [&](const work_item& item) { (*kernel_)(item, kernel_parameter<Parameters>::for_host(arguments)...); }, where);
  }

  std::shared_ptr<const Kernel> kernel_;
  std::shared_ptr<launch::frozen_kernel> frozen_ = launch::make_frozen_kernel();
};

// A parameter may be taken by value or by const reference.
template <class Parameter>
concept read_only_parameter = view_or_val<std::remove_cvref_t<Parameter>> &&
    (!std::is_reference_v<Parameter> || std::is_const_v<std::remove_reference_t<Parameter>>);

// The deduction guide of `std::function` finds the signature.
template <class Kernel, class Result, class Index, read_only_parameter... Parameters>
auto launcher_for(std::type_identity<std::function<Result(Index, Parameters...)>>)
    -> kernel_launcher<Kernel, decltype(detail::domain_of(std::declval<Index>())), std::remove_cvref_t<Parameters>...>;

template <class Kernel>
using launcher_of = decltype(detail::launcher_for<Kernel>(
    std::type_identity<decltype(std::function(detail::innermost(std::declval<Kernel>())))>()));

}  // namespace detail

/// A lambda (not `mutable`, with no `auto` parameter) or functor that takes an `index` or `tiled_index`, and then any
/// number of `array_view`s and `val`s.
template <class Kernel>
concept kernel_with_arguments = requires {
  typename detail::launcher_of<Kernel>;
};

/// A kernel that is launched as `kernel([accelerator_view,] extent, arguments...)`. Its captures are read at its first
/// launch, and frozen from then on, so later launches do not run the lambda. Copies share that state, and any number of
/// threads may launch it.
template <kernel_with_arguments Kernel>
class compiled_kernel : public detail::launcher_of<Kernel> {
  using launcher = detail::launcher_of<Kernel>;

 public:
  explicit compiled_kernel(Kernel kernel) : launcher(std::move(kernel)) {}

  // With no move constructor, one that has been moved from still works.
  compiled_kernel(const compiled_kernel&) = default;
  compiled_kernel& operator=(const compiled_kernel&) = default;
  ~compiled_kernel() = default;
};

}  // namespace amp
