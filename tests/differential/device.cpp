// Runs a program as a kernel: on the default device, or only as far as its IR.
#include <amp/amp.hpp>

#include <memory>
#include <random>

#include "amp/launch/known_kernel.hpp"
#include "amp/launch/test_hooks.hpp"
#include "device_collectives.hpp"
#include "interpreter.hpp"
#include "recovery.hpp"

AMP_STRUCT(differential::record, id, tags, weight)

namespace differential {
namespace {

using amp::val;
using amp::detail::source_position;

// Its template argument lets argument-dependent lookup find the comparisons, as a val's would.
template <class Found = val<int>>
struct placed_operand : amp::detail::operand {
  using operand::operand;
};

// Views of a program's memories, each a section without the margins.
class view_table {
 public:
  explicit view_table(memories& all) {
    for (memory& each : all) {
      if (each.is == memory::layout::grid) {
        const amp::array_view<int, 2> whole(each.whole_rows(), each.whole_columns(), data_of<int>(each));
        add(whole.section(memory::margin, memory::margin, each.rows, each.columns));
      } else if (each.is == memory::layout::records) {
        add_line<record>(each);
      } else {
        ir::with_type(each.type, [&]<class T>(T) { add_line<T>(each); });
      }
    }
  }

  template <class T, int N>
  [[nodiscard]] const amp::array_view<T, N>& get(std::size_t which) const {
    return *static_cast<const amp::array_view<T, N>*>(views_[which].get());
  }

 private:
  template <class T>
  static T* data_of(memory& of) {
    return reinterpret_cast<T*>(of.bytes.data());
  }

  template <class T>
  void add_line(memory& of) {
    add(amp::array_view<T, 1>(of.whole_columns(), data_of<T>(of)).section(memory::margin, of.columns));
  }

  template <class View>
  void add(const View& view) {
    views_.push_back(std::make_shared<View>(view));
  }

  std::vector<std::shared_ptr<void>> views_;
};

class kernel_machine {
 public:
  template <class T>
  using value = val<T>;
  template <class T>
  using pointer = val<T*>;
  template <class T>
  using tile = amp::tile_static<T[tile_length]>;
  using view_subscript = amp::detail::val_subscript;
  using array_subscript = amp::detail::any_subscript;

  template <int N>
  kernel_machine(const view_table& views, const amp::index<N>& global) : views_(views) {
    learn(0, global);
  }

  template <int... Lengths>
  kernel_machine(const view_table& views, const amp::tiled_index<Lengths...>& t) : views_(views), barrier_(&t.barrier) {
    learn(0, t.global);
    learn(1, t.local);
    learn(2, t.tile);
    if constexpr (std::is_assignable_v<collective_item&, decltype(&t)>) item_ = &t;
  }

  void count_step() {}
  void barrier(const node&, source_position where) const { barrier_->wait(where); }

  [[nodiscard]] val<unsigned> vote(const node& call, val<bool> condition, source_position where) const {
    return vote_on_device(item_, call, condition, where);
  }

  template <class T>
  [[nodiscard]] val<T> share(const node& call, val<T> mine, val<int> extra, source_position where) const {
    return share_on_device<T>(item_, call, mine, extra, where);
  }

  [[nodiscard]] const val<int>& coordinate(std::size_t space, std::size_t dimension) const {
    return *coordinates_[space][dimension];
  }

  template <class Elements>
  auto& at(Elements& elements, const array_subscript& subscript) {
    return elements[subscript];
  }

  template <class T>
  val<T>& element(std::size_t which, const view_subscript& subscript) {
    return views_.get<T, 1>(which)[subscript];
  }

  val<int>& grid_element(std::size_t which, const view_subscript& row, const array_subscript& column) {
    return views_.get<int, 2>(which)(row, column);
  }

  template <class T>
  tile<T> declare_tile(std::uint64_t, source_position where) {
    return tile<T>(where);
  }

  template <class T>
  pointer<T> address_of(val<T>& target) {
    return &target;
  }

  template <class T>
  static void advance(pointer<T>& moved, val<int> by) {
    moved += by;
  }

  template <class T>
  static placed_operand<> operand(val<T> number, source_position where) {
    return {number, where};
  }

  template <class T>
  static val<T> select(val<bool> condition, val<T> if_true, val<T> if_false) {
    return amp::select(condition, if_true, if_false);
  }

  template <class T>
  static val<T> extreme(operation op, val<T> a, val<T> b) {
    return op == operation::minimum ? val<T>(amp::min(a, b)) : val<T>(amp::max(a, b));
  }

  template <class T>
  static val<int> count_bits(operation op, val<T> of) {
    return op == operation::count_ones ? amp::popcount(of) : amp::countl_zero(of);
  }

  template <class T>
  static val<T> high_product(val<T> a, val<T> b) {
    return amp::mul_hi(a, b);
  }

  template <class T, class Sum>
  static val<T> relax(Sum sum, val<T> a, val<T> b, val<T> term) {
    return amp::relaxed(sum)(a, b, term);
  }

  template <class T>
  static val<T> atomic(operation op, val<T>& target, val<T> by) {
    if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
      if (op == operation::atomic_add) return amp::atomic_fetch_add(&target, by);
      if (op == operation::atomic_min) return amp::atomic_fetch_min(&target, by);
      if (op == operation::atomic_max) return amp::atomic_fetch_max(&target, by);
      if (op == operation::atomic_and) return amp::atomic_fetch_and(&target, by);
      if (op == operation::atomic_or) return amp::atomic_fetch_or(&target, by);
      if (op == operation::atomic_xor) return amp::atomic_fetch_xor(&target, by);
      return amp::atomic_exchange(&target, by);
    } else {
      if constexpr (std::is_floating_point_v<T>)
        if (op == operation::atomic_add) return amp::atomic_fetch_add(&target, by);
      throw std::logic_error("an atomic operation on a type that has none");
    }
  }

  template <class T>
  static val<T> maths(operation op, val<T> a, val<T> b) {
    // clang-format off
    switch (op) {
      case operation::fmin: return amp::fmin(a, b);
      case operation::fmax: return amp::fmax(a, b);
      case operation::pow: return amp::pow(a, b);
      case operation::fabs: return amp::fabs(a);
      case operation::floor: return amp::floor(a);
      case operation::sqrt: return amp::sqrt(a);
      case operation::exp: return amp::exp(a);
      case operation::log: return amp::log(a);
      case operation::log2: return amp::log2(a);
      case operation::sin: return amp::sin(a);
      case operation::cos: return amp::cos(a);
      case operation::tan: return amp::tan(a);
      default: throw std::logic_error("a maths function that programs do not call");
    }
    // clang-format on
  }

  template <class T>
  static val<T> round_down_inexact(val<T> number) {
    return amp::floor(number);
  }

  template <class To, class From>
  static val<To> cast(val<From> from) {
    return val<To>(from);
  }

  // Only the reference run looks for undefined behaviour.
  template <class A, class B>
  static void check(operation, const A&, const B&) {}

 private:
  template <int N>
  void learn(std::size_t space, const amp::index<N>& point) {
    for (int d = 0; d < N; ++d) coordinates_[space][d] = std::addressof(point[d]);
  }

  const view_table& views_;
  const amp::tile_barrier* barrier_ = nullptr;
  collective_item item_;
  const val<int>* coordinates_[3][3] = {};
};

captures global_capture{};

enum class purpose : std::uint8_t { running, recovering, recovering_with_sub_groups };

class program_runner {
 public:
  program_runner(const program& run, purpose wanted) : program_(run), purpose_(wanted) {}

  // A launch that the driver or the host has run has no code.
  recovered_launch run(const launch& once) {
    memories all = program_.initial;
    recovered_launch made = run_on(once, all);
    if (made.code == nullptr) made.contents = std::move(all);
    return made;
  }

 private:
  recovered_launch run_on(const launch& once, memories& all) {
    recovered_launch made;
    const view_table views(all);
    const captures by_value = once.captured, by_reference = once.captured;
    member_ = global_capture = once.captured;
    const auto kernel = [by_value, &by_reference, this, &views](auto at) {
      kernel_machine machine(views, at);
      const capture_sources captured{&by_value, &by_reference, &member_, &global_capture};
      interpreter(program_, machine, captured).run();
    };
    const auto launch_over = [&]<class Extent>(const Extent& domain) {
      if (purpose_ == purpose::running) return amp::parallel_for_each(domain, kernel);
      amp::detail::launch::binding bound;
      const auto items = amp::detail::domain_traits<Extent>::erased(domain);
      auto call = amp::detail::erase_kernel<Extent>(kernel, source_position::here());
      call.checked = call.checked || program_.is_checked;
      call.sub_groups = purpose_ == purpose::recovering_with_sub_groups && !call.checked;
      try {
        amp::detail::launch::bind(items, call, bound);
      } catch (const amp::detail::trace::too_many_states&) {
        return amp::detail::host::run(items.extent, items.tile, call);
      }
      made = recover(bound, once.extent, all);
    };

    const int* lengths = once.extent.data();
    if (program_.tile.empty() && once.extent.size() == 1) launch_over(amp::extent<1>(lengths));
    if (program_.tile.empty() && once.extent.size() == 2) launch_over(amp::extent<2>(lengths));
    if (program_.tile.empty() && once.extent.size() == 3) launch_over(amp::extent<3>(lengths));
    for_each_tile_shape([&]<int... Lengths>(shape<Lengths...>) {
      if (program_.tile == std::vector{Lengths...})
        launch_over(amp::extent<int{sizeof...(Lengths)}>(lengths).template tile<Lengths...>());
    });
    return made;
  }

  const program& program_;
  purpose purpose_;
  captures member_{};
};

// Makes the device's code take turns that these small launches, or this processor, would not.
void draw_hooks(std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  amp::detail::launch::test_hooks& hooks = amp::detail::launch::hooks();
  hooks.always_streams = engine() % 2 == 0;
  hooks.forced_group = engine() % 4 == 0 ? 32 << engine() % 2 : 0;
  hooks.native_float_lanes = engine() % 2 == 0 ? 4 << engine() % 3 : 0;
}

std::vector<recovered_launch> run_launches(const program& run, purpose wanted) {
  amp::detail::launch::forget_specialisations();
  amp::detail::launch::hooks().budget_divisor = setting("AMP_TEST_BUDGET_DIVISOR", 1);
  draw_hooks(run.device_seed);
  program_runner runner(run, wanted);
  std::vector<recovered_launch> launches;
  launches.reserve(run.launches.size());
  for (const launch& once : run.launches) launches.push_back(runner.run(once));
  return launches;
}

}  // namespace

std::vector<recovered_launch> recover_launches(const program& run, bool with_sub_groups) {
  return run_launches(run, with_sub_groups ? purpose::recovering_with_sub_groups : purpose::recovering);
}

outcome by_driver(const program& run) {
  outcome came;
  for (recovered_launch& once : run_launches(run, purpose::running))
    came.results.push_back({came.results.size(), std::move(once.contents)});
  return came;
}

}  // namespace differential
