// Holds one work-item's values, variables and private memory, and executes its statements other than control flow.
// Each operation does what the OpenCL C that codegen/expressions.hpp writes for it would do.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lang/math/half.hpp"
#include "support/interpreter/arithmetic.hpp"
#include "support/interpreter/launch_state.hpp"

namespace testing {

// The dimensions are in C++ AMP's order before lowering, and in OpenCL's after it.
struct item_position {
  std::vector<int> global, local, group;
  std::size_t group_number = 0;
};

class executor {
 public:
  item_position position;

  explicit executor(launch_state& launch)
      : launch_(launch),
        kernel_(launch.kernel),
        registers_(launch.layout.words),
        own_bytes_(kernel_.memories.size()),
        own_memories_(kernel_.memories.size()) {
    for (std::size_t which = 0; which < kernel_.memories.size(); ++which) {
      if (!is_private(kernel_.memories[which].space)) continue;
      own_bytes_[which].resize(kernel_.memories[which].bytes);
      own_memories_[which] = checked_memory(own_bytes_[which]);
    }
  }

  // Makes ready for another work-item. Values need no clearing, since the verifier sees that each is defined first.
  void reset() {
    std::fill_n(registers_.data(), launch_.layout.variable_words, garbage);
    for (checked_memory& each : own_memories_) each.fill_with_garbage();
  }

  // A word for each lane, as ir::to_bits gives it.
  std::uint64_t* lanes_of(ir::value value) { return registers_.data() + launch_.layout.of_value[value]; }

  void execute(const ir::statement& each) {
    switch (ir::family_of(each.op)) {
      case ir::family::leaf:
        return define_leaf(each);
      case ir::family::special:
        return execute_special(each);
      case ir::family::state:
      case ir::family::effect:
      case ir::family::atomic:
        return execute_impure(each);
      default:
        return with_type_of(each.operands[0], [&]<class T>(T) { compute<T>(each); });
    }
  }

 private:
  using operation = ir::operation;

  static bool is_private(ir::address_space space) {
    return space == ir::address_space::item || space == ir::address_space::thread;
  }

  [[nodiscard]] unsigned width_of(ir::value value) const { return kernel_.values[value].lanes; }

  template <class Action>
  void with_type_of(ir::value value, Action action) {
    ir::with_type(kernel_.values[value].element, action);
  }

  // Sets each lane of the statement's result to the word `lane_value(lane)`.
  template <class LaneValue>
  void define(const ir::statement& each, LaneValue lane_value) {
    std::uint64_t* const result = lanes_of(each.result);
    for (unsigned lane = 0, lanes = width_of(each.result); lane < lanes; ++lane) result[lane] = lane_value(lane);
  }

  // The same for words whose bits beyond the result's type may be anything.
  void define_truncated(const ir::statement& each, const std::uint64_t* words) {
    with_type_of(each.result, [&]<class T>(T) {
      define(each, [&](unsigned lane) { return ir::to_bits(ir::from_bits<T>(words[lane])); });
    });
  }

  void define_leaf(const ir::statement& each) {
    if (each.op == operation::lane_index) return define(each, [](unsigned lane) { return lane; });
    if (each.op == operation::parameter) return define_truncated(each, &launch_.parameters.at(each.immediate));
    const std::uint64_t bits = each.op == operation::constant ? each.immediate : ir::to_bits(launch_value(each));
    define(each, [bits](unsigned) { return bits; });
  }

  [[nodiscard]] int launch_value(const ir::statement& each) const {
    using enum ir::operation;
    const bool is_index = each.op == global_index || each.op == local_index || each.op == tile_index;
    require_defined(is_index == (launch_.range == nullptr),
                    is_index ? "a lowered kernel uses an index of the launch" : "the kernel is already lowered");
    if (each.op == launch_argument) return launch_.range->launch_arguments.at(each.immediate);
    if (each.op == global_index || each.op == global_id) return position.global.at(each.immediate);
    return (each.op == local_index || each.op == local_id ? position.local : position.group).at(each.immediate);
  }

  // Arithmetic, comparisons and maths functions. Every lane is computed, as on a device, even if no one needs it.
  template <class T>
  void compute(const ir::statement& each) {
    const std::uint64_t* const first = lanes_of(each.operands[0]);
    const std::uint64_t* const second = lanes_of(each.operands[each.operands.size() > 1 ? 1 : 0]);
    const ir::family kind = ir::family_of(each.op);
    define(each, [&](unsigned lane) -> std::uint64_t {
      const T a = ir::from_bits<T>(first[lane]), b = ir::from_bits<T>(second[lane]);
      if (kind == ir::family::comparison) return holds(each.op, a, b) ? 1 : 0;
      if constexpr (std::is_floating_point_v<T>) {
        if (kind == ir::family::math || each.op == operation::multiply_add)
          return ir::to_bits(call(each.op, a, b, ir::from_bits<T>(lanes_of(each.operands.back())[lane])));
      }
      return ir::to_bits(combine(each.op, a, b));
    });
  }

  template <class T>
  [[nodiscard]] T call(operation op, T a, T b, T c) const {
    if (op != operation::multiply_add) return maths_function(op, a, b, c);
    if (launch_.range != nullptr && launch_.range->fuses_multiply_add) return std::fma(a, b, c);
    const volatile T product = a * b;  // Keeps the host's compiler from fusing.
    return product + c;
  }

  void execute_special(const ir::statement& each) {
    const std::uint64_t* const first = lanes_of(each.operands[0]);
    const unsigned width = width_of(each.operands[0]);
    switch (each.op) {
      case operation::convert:
        return with_type_of(each.operands[0], [&]<class From>(From) { convert<From>(each, first); });
      case operation::reinterpret:
        return define_truncated(each, first);
      case operation::select: {
        const std::uint64_t *const if_true = lanes_of(each.operands[1]), *const if_false = lanes_of(each.operands[2]);
        return define(each,
                      [&](unsigned lane) { return (first[width > 1 ? lane : 0] != 0 ? if_true : if_false)[lane]; });
      }
      case operation::half_conversion:
        return define(each, [&](unsigned) {
          const auto bits = static_cast<std::uint32_t>(*first);
          const std::uint64_t result =
              kernel_.values[each.result].element == ir::scalar::float32
                  ? ir::to_bits(float{std::bit_cast<amp::half>(static_cast<std::uint16_t>(bits))})
                  : amp::half(std::bit_cast<float>(bits)).bits();
          require_defined(each.operands.size() == 1 || *lanes_of(each.operands[1]) == result,
                          "the two conversions of a half differ");
          return result;
        });
      case operation::broadcast:
        return define(each, [&](unsigned) { return *first; });
      case operation::pack:
        return define(each, [&](unsigned lane) { return lanes_of(each.operands[lane / width])[lane % width]; });
      case operation::shuffle:
        return define(each, [&](unsigned lane) {
          const std::uint64_t source = each.immediate >> (4 * lane) & 15U;
          require_defined(source < width, "a shuffle names a lane that its operand lacks");
          return first[source];
        });
      case operation::mask_bits:
        return define(each, [&](unsigned) { return bits_of(each.operands[0]); });
      default:
        return with_type_of(each.result, [&]<class T>(T) { compute<T>(each); });
    }
  }

  template <class From>
  void convert(const ir::statement& each, const std::uint64_t* from) {
    with_type_of(each.result, [&]<class To>(To) {
      define(each, [&](unsigned lane) { return ir::to_bits(converted<To>(ir::from_bits<From>(from[lane]))); });
    });
  }

  std::uint64_t bits_of(ir::value mask) {
    const std::uint64_t* const lanes = lanes_of(mask);
    std::uint64_t bits = 0;
    for (unsigned lane = width_of(mask); lane-- > 0;) bits = 2 * bits + lanes[lane];
    return bits;
  }

  void execute_impure(const ir::statement& each) {
    const auto variable = [&] { return registers_.data() + launch_.layout.of_variable[each.immediate]; };
    switch (each.op) {
      case operation::read:
        return define_truncated(each, variable());
      case operation::assign:
        std::copy_n(lanes_of(each.operands[0]), width_of(each.operands[0]), variable());
        return;
      case operation::fence:
        return;
      case operation::check:
        return require_defined(*lanes_of(each.operands[0]) != 0, "a check fails");
      case operation::print:
        launch_.printed.push_back({each.immediate, {}});
        for (const ir::value operand : each.operands) launch_.printed.back().values.push_back(*lanes_of(operand));
        return;
      case operation::report_fault:
        return report_fault(each);
      default:
        return with_type_of(each.op == operation::load ? each.result : each.operands[1],
                            [&]<class T>(T) { access<T>(each); });
    }
  }

  // The first fault fills in the report: the site, two halves each of the subscript and the extent, and the work-item.
  void report_fault(const ir::statement& each) {
    checked_memory& report = launch_.memories[each.immediate];
    const bool is_first = report.load<std::uint32_t>(0) == 0;
    *lanes_of(each.result) = is_first ? 1 : 0;
    std::uint64_t field = 0;
    for (std::size_t which = 1; is_first && which < each.operands.size(); ++which) {
      const std::uint64_t bits = *lanes_of(each.operands[which]);
      report.store(field++, static_cast<std::uint32_t>(bits));
      if (which == 2 || which == 3) report.store(field++, static_cast<std::uint32_t>(bits >> 32U));
    }
  }

  [[nodiscard]] std::uint64_t start_of(std::uint64_t memory) const {
    const ir::memory& of = kernel_.memories[memory];
    return of.starts_at_view ? launch_.parameters.at(of.view_start.value_or(0)) : 0;
  }

  // The index of a vector access counts single elements, and an idle lane touches nothing.
  template <class T>
  void access(const ir::statement& each) {
    const ir::address_space space = kernel_.memories[each.immediate].space;
    checked_memory& memory = (is_private(space) ? own_memories_ : launch_.memories)[each.immediate];
    const std::uint64_t index = start_of(each.immediate) + *lanes_of(each.operands[0]);
    if (ir::is_look_up(kernel_, each)) {
      return define(each, [&, active = active_lanes(each, space)](unsigned lane) {
        const std::uint64_t own = start_of(each.immediate) + lanes_of(each.operands[0])[lane];
        return ir::to_bits((active >> lane & 1U) != 0 ? memory.load<T>(own) : ir::from_bits<T>(garbage));
      });
    }
    require_defined(each.op == operation::load || space != ir::address_space::constant, "a table is written");
    if (ir::is_atomic(each)) {
      require_defined(launch_.range == nullptr || !is_private(space), "OpenCL has no atomics on private memory");
      return update_atomically<T>(each, memory, index);
    }

    const std::uint64_t active = active_lanes(each, space);
    const auto is_active = [active](unsigned lane) { return (active >> lane & 1U) != 0; };
    if (each.op == operation::load) {
      return define(each, [&](unsigned lane) {
        return ir::to_bits(is_active(lane) ? memory.load<T>(index + lane) : ir::from_bits<T>(garbage));
      });
    }
    const std::uint64_t* const stored = lanes_of(each.operands[1]);
    for (unsigned lane = 0, lanes = width_of(each.operands[1]); lane < lanes; ++lane) {
      if (!is_active(lane)) continue;
      memory.store(index + lane, ir::from_bits<T>(stored[lane]));
      if (launch_.range != nullptr && space == ir::address_space::global)
        memory.claim<T>(index + lane, position.group_number);
    }
  }

  // One bit a lane.
  std::uint64_t active_lanes(const ir::statement& access, ir::address_space space) {
    const bool is_load = access.op == operation::load;
    if (access.operands.size() == (is_load ? 1U : 2U)) return ~std::uint64_t{0};
    require_defined(space == ir::address_space::global, "a masked access is not to global memory");
    const std::uint64_t active = bits_of(access.operands.back());
    // The prelude loads narrow elements as a whole vector if that lies in one page, trusting that the page is mapped.
    const bool is_narrow = ir::size_of(ir::accessed_type(kernel_, access).element) < 4;
    require_defined(active != 0 || !is_load || !is_narrow, "a masked load of narrow elements has no active lane");
    return active;
  }

  template <class T>
  void update_atomically(const ir::statement& each, checked_memory& memory, std::uint64_t index) {
    require_defined(width_of(each.result) == 1, "OpenCL has no atomics on vectors");
    const T old = memory.load<T>(index), operand = ir::from_bits<T>(*lanes_of(each.operands.back()));
    if (each.op != operation::atomic_compare_exchange) {
      memory.store(index, combine(each.op, old, operand));
    } else if (ir::to_bits(old) == *lanes_of(each.operands[1])) {
      memory.store(index, operand);
    }
    *lanes_of(each.result) = ir::to_bits(old);
  }

  launch_state& launch_;
  const ir::kernel& kernel_;
  std::vector<std::uint64_t> registers_;
  std::vector<std::vector<std::byte>> own_bytes_;  // By memory, as is the next.
  std::vector<checked_memory> own_memories_;
};

}  // namespace testing
