// Runs a program as plain C++, and refuses it wherever C++ or OpenCL would leave the result open.
#include <cmath>
#include <map>
#include <span>

#include "interpreter.hpp"
#include "reference_collectives.hpp"
#include "support/interpreter/arithmetic.hpp"
#include "support/lockstep.hpp"

namespace differential {
namespace {

using testing::require_defined;

// What the work-items of a launch share.
struct launch_state {
  memories global;
  std::byte garbage{};
  testing::launcher& launcher;
  plain_collectives collectives;
  std::map<std::uint64_t, std::vector<std::byte>> tile_memories{};
};

class plain_machine {
 public:
  template <class T>
  using value = T;
  template <class T>
  using pointer = std::span<T>;
  template <class T>
  using tile = T[tile_length];

  struct view_subscript {
    view_subscript(std::int64_t number, amp::detail::source_position) : at(static_cast<std::size_t>(number)) {}
    std::size_t at;
  };
  using array_subscript = view_subscript;

  plain_machine(launch_state& shared, const testing::work_item& at, int most_steps)
      : shared_(shared), at_(at), steps_left_(most_steps) {}

  void count_step() { require_defined(--steps_left_ > 0, "it runs too long"); }
  void barrier(const node& which, amp::detail::source_position) { shared_.launcher.wait(&which); }

  unsigned vote(const node& call, bool condition, amp::detail::source_position) {
    return shared_.collectives.vote(call, at_, condition);
  }

  template <class T>
  T share(const node& call, T mine, int extra, amp::detail::source_position) {
    return shared_.collectives.share(call, at_, mine, extra);
  }

  [[nodiscard]] int coordinate(std::size_t space, std::size_t dimension) const {
    return (space == 0 ? at_.global : space == 1 ? at_.local : at_.tile)[dimension];
  }

  template <class Elements>
  auto& at(Elements& elements, view_subscript subscript) {
    require_defined(subscript.at < std::size(elements), "an access is out of bounds");
    latest_ = std::as_bytes(std::span(elements).subspan(subscript.at));
    return elements[subscript.at];
  }

  template <class T>
  T& element(std::size_t which, view_subscript subscript) {
    std::span<T> line = row_of<T>(shared_.global[which], 0);
    return at(line, subscript);
  }

  int& grid_element(std::size_t which, view_subscript row, view_subscript column) {
    memory& grid = shared_.global[which];
    require_defined(row.at < static_cast<std::size_t>(grid.rows), "an access is out of bounds");
    std::span<int> line = row_of<int>(grid, static_cast<int>(row.at) + memory::margin);
    return at(line, column);
  }

  template <class T>
  tile<T>& declare_tile(std::uint64_t slot, amp::detail::source_position) {
    auto& bytes = shared_.tile_memories.try_emplace(slot, sizeof(tile<T>), shared_.garbage).first->second;
    return *reinterpret_cast<tile<T>*>(bytes.data());
  }

  // A pointer knows how far it may go: to the end of the elements that were just subscripted, if it came from them.
  template <class T>
  pointer<T> address_of(T& target) const {
    return {&target, static_cast<const void*>(latest_.data()) == &target ? latest_.size() / sizeof(T) : 1};
  }

  template <class T>
  static void advance(pointer<T>& moved, int by) {
    require_defined(static_cast<std::size_t>(by) < moved.size(), "a pointer leaves its array");
    moved = moved.subspan(static_cast<std::size_t>(by));
  }

  template <class T>
  static T operand(T number, amp::detail::source_position) {
    return number;
  }

  template <class T>
  static T select(bool condition, T if_true, T if_false) {
    return condition ? if_true : if_false;
  }

  template <class T>
  static T extreme(operation op, T a, T b) {
    return testing::combine(op, a, b);
  }

  template <class T>
  static int count_bits(operation op, T of) {
    return static_cast<int>(testing::combine(op, of, of));
  }

  template <class T>
  static T high_product(T a, T b) {
    __extension__ using wide = unsigned __int128;  // A negative factor brings its sign's bits with it.
    return static_cast<T>(static_cast<wide>(a) * static_cast<wide>(b) >> 8 * sizeof(T));
  }

  // Fusing an exact product with a sum changes nothing.
  template <class T, class Sum>
  static T relax(Sum sum, T a, T b, T term) {
    require_defined(std::fma(a, b, -(a * b)) == 0, "a relaxed product is inexact");
    return sum(a, b, term);
  }

  template <class T>
  static T atomic(operation op, T& target, T by) {
    return std::exchange(target, testing::combine(op, target, by));
  }

  template <class T>
  static T maths(operation op, T a, T b) {
    const bool picks = op == operation::fmin || op == operation::fmax;
    require_defined(!picks || a != b || std::signbit(a) == std::signbit(b), "either of two zeros may be picked");
    return ordinary(testing::maths_function(op, a, b, b));
  }

  // The margin is several times the largest error that OpenCL allows, which is 16 units in a float's last place.
  template <class T>
  static T round_down_inexact(T number) {
    require_defined(std::fabs(number - std::round(number)) > T{1e-5F} * (std::fabs(number) + 1),
                    "an inexact result may round either way");
    return std::floor(number);
  }

  template <class To, class From>
  static To cast(From from) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>)
      require_defined(from > static_cast<From>(std::numeric_limits<To>::min()) - 1 &&
                          from < static_cast<From>(std::numeric_limits<To>::max()),
                      "a conversion is out of range");
    return ordinary(static_cast<To>(from));
  }

  template <class T>
  static void check(operation op, T a, T b) {
    using enum operation;
    if (op == divide || op == modulo) testing::combine(op, a, b);
    if (op == shift_left || op == shift_right) require_defined(ir::to_bits(b) < 32, "a shift goes too far");
    if (op != add && op != subtract && op != multiply) return;
    if constexpr (std::is_floating_point_v<T>) {
      ordinary(testing::combine(op, a, b));
    } else if constexpr (std::is_signed_v<decltype(+a)>) {
      const auto exact = testing::combine<double>(op, static_cast<double>(a), static_cast<double>(b));
      require_defined(std::fabs(exact) < 0.99 * static_cast<double>(std::numeric_limits<decltype(+a)>::max()),
                      "a signed integer overflows");
    }
  }

 private:
  // Devices may flush denormals, and the bits of a NaN are unspecified.
  template <class T>
  static T ordinary(T number) {
    if constexpr (std::is_floating_point_v<T>)
      require_defined(number == 0 || std::isnormal(number), "a float is special");
    return number;
  }

  template <class T>
  static std::span<T> row_of(memory& whole, int row) {
    return {reinterpret_cast<T*>(whole.bytes.data()) + row * whole.whole_columns() + memory::margin,
            static_cast<std::size_t>(whole.columns)};
  }

  launch_state& shared_;
  const testing::work_item& at_;
  int steps_left_;
  std::span<const std::byte> latest_;
};

memories run_launch(const program& run, const launch& once, bool backwards) {
  static testing::launcher launcher;  // Keeps its stacks from one launch to the next.
  launch_state shared{run.initial, std::byte{backwards}, launcher, {launcher, run.tile}};
  const capture_sources sources{&once.captured, &once.captured, &once.captured, &once.captured};
  launcher.run(
      once.extent, run.tile, backwards, [&] { shared.tile_memories.clear(); },
      [&](const testing::work_item& at) {
        plain_machine machine(shared, at, run.most_steps);
        interpreter(run, machine, sources).run();
      });
  return shared.global;
}

}  // namespace

std::vector<memories> expected_results(const program& run) {
  std::vector<memories> results;
  for (const launch& once : run.launches) {
    results.push_back(run_launch(run, once, false));
    const memories again = run_launch(run, once, true);
    for (std::size_t i = 0; i < again.size(); ++i)
      require_defined(again[i].bytes == results.back()[i].bytes, "it races, or reads tile memory before writing it");
  }
  return results;
}

}  // namespace differential
