// Runs a scalar IR kernel with no driver. It throws undefined_behaviour where a device would trap or go astray.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "support/lockstep.hpp"

namespace testing {

namespace ir = amp::detail::ir;

template <class T>
bool holds(ir::operation comparison, const T& a, const T& b) {
  // clang-format off
  switch (comparison) {
    case ir::operation::less: return a < b;
    case ir::operation::less_equal: return a <= b;
    case ir::operation::greater: return a > b;
    case ir::operation::greater_equal: return a >= b;
    case ir::operation::equal: return a == b;
    default: return a != b;
  }
  // clang-format on
}

// Integers wrap. An atomic operation gives the value that it stores.
template <class T>
T combine(ir::operation op, T a, T b) {
  using enum ir::operation;
  using wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  const auto x = static_cast<wrapping>(a), y = static_cast<wrapping>(b);
  const auto as_result = [](auto number) { return ir::from_bits<T>(ir::to_bits(number)); };
  if (op == add || op == atomic_add) return as_result(x + y);
  if (op == subtract) return as_result(x - y);
  if (op == multiply) return as_result(x * y);
  if (op == negate) return as_result(-x);
  if (op == minimum || op == atomic_min) return std::min(a, b);
  if (op == maximum || op == atomic_max) return std::max(a, b);
  if (op == atomic_exchange) return b;
  if constexpr (std::is_integral_v<T>) {
    if (op == logical_not) return as_result(x ^ 1);
    if (op == bit_not) return as_result(~x);
    if (op == bit_and || op == atomic_and) return as_result(x & y);
    if (op == bit_or || op == atomic_or) return as_result(x | y);
    if (op == bit_xor || op == atomic_xor) return as_result(x ^ y);
    if (op == shift_left) return as_result(x << y % (8 * sizeof(T)));
    if (op == shift_right) return as_result(+a >> y % (8 * sizeof(T)));
    if (op == divide || op == modulo) {
      require_defined(y != 0, "a division by zero");
      require_defined(!std::is_signed_v<T> || a != std::numeric_limits<T>::min() || ~y != 0, "a division overflows");
      return as_result(op == divide ? +a / +b : +a % +b);
    }
  }
  throw std::logic_error("the IR interpreter lacks " + std::string(ir::facts(op).name));
}

class ir_interpreter {
 public:
  // `buffers` has an entry for each of the kernel's memories; those of tile and item memories are ignored.
  ir_interpreter(const ir::kernel& kernel, std::vector<std::span<std::byte>> buffers,
                 std::vector<std::uint64_t> parameters)
      : kernel_(kernel), buffers_(std::move(buffers)), parameters_(std::move(parameters)) {}

  void run(const std::vector<int>& extent) {
    launcher_.run(
        extent, kernel_.tile, false, [&] { tile_memories_ = fresh(ir::address_space::tile); },
        [&](const work_item& at) {
          item running{at, std::vector(kernel_.values.size(), garbage), std::vector(kernel_.variables.size(), garbage),
                       fresh(ir::address_space::item)};
          run(kernel_.body, running);
        });
  }

 private:
  using memories = std::vector<std::vector<std::byte>>;
  using exit_to = std::optional<std::uint64_t>;

  static constexpr std::uint64_t garbage = 0x5a;
  static constexpr std::size_t most_turns = 1'000'000;

  struct item {
    const work_item& at;
    std::vector<std::uint64_t> values, variables;
    memories own;
    std::size_t turns = 0;
  };

  [[nodiscard]] memories fresh(ir::address_space space) const {
    memories made;
    for (const ir::memory& each : kernel_.memories)
      made.emplace_back(each.space == space ? each.bytes : 0, std::byte{garbage});
    return made;
  }

  exit_to run(const ir::region& statements, item& in) {
    for (const ir::statement& each : statements) {
      if (each.op == ir::operation::exit) return each.immediate;
      if (ir::family_of(each.op) != ir::family::construct) {
        const std::uint64_t bits = execute(each, in);
        if (each.result != ir::no_value) in.values[each.result] = bits;
      } else if (const exit_to exit = enter(each, in); exit && *exit != each.immediate) {
        return exit;
      }
    }
    return {};
  }

  exit_to enter(const ir::statement& construct, item& in) {
    if (construct.op == ir::operation::block) return run(construct.body, in);
    if (construct.op == ir::operation::branch)
      return run(in.values[construct.operands[0]] != 0 ? construct.body : construct.otherwise, in);
    while (true) {
      require_defined(++in.turns < most_turns, "a loop does not end");
      if (const exit_to exit = run(construct.body, in)) return exit;
    }
  }

  std::uint64_t execute(const ir::statement& each, item& in) {
    using enum ir::operation;
    const auto operand = [&](std::size_t i) { return in.values[each.operands[i]]; };
    // clang-format off
    switch (each.op) {
      case constant: return each.immediate;
      case parameter: return parameters_.at(each.immediate);
      case global_index: return ir::to_bits(in.at.global.at(each.immediate));
      case local_index: return ir::to_bits(in.at.local.at(each.immediate));
      case tile_index: return ir::to_bits(in.at.tile.at(each.immediate));
      case select: return operand(operand(0) != 0 ? 1 : 2);
      case read: return in.variables[each.immediate];
      case assign: return in.variables[each.immediate] = operand(0);
      case fence: return 0;
      case barrier: launcher_.wait(&each); return 0;
      default: break;
    }
    // clang-format on
    const ir::value typed = each.op == load ? each.result : each.operands.at(ir::accesses_memory(each.op) ? 1 : 0);
    return ir::with_type(kernel_.values[typed].element, [&]<class T>(T) {
      return ir::accesses_memory(each.op) ? access<T>(each, in) : compute(each, ir::from_bits<T>(operand(0)), in);
    });
  }

  template <class T>
  [[nodiscard]] std::uint64_t compute(const ir::statement& each, T first, const item& in) const {
    const T last = ir::from_bits<T>(in.values[each.operands.back()]);
    if (ir::family_of(each.op) == ir::family::comparison) return holds(each.op, first, last) ? 1 : 0;
    if (each.op != ir::operation::convert && each.op != ir::operation::reinterpret)
      return ir::to_bits(combine(each.op, first, last));
    return ir::with_type(kernel_.values[each.result].element, [&]<class To>(To) {
      return ir::to_bits(each.op == ir::operation::convert ? static_cast<To>(first)
                                                           : ir::from_bits<To>(ir::to_bits(first)));
    });
  }

  template <class T>
  std::uint64_t access(const ir::statement& each, item& in) {
    const ir::address_space space = kernel_.memories.at(each.immediate).space;
    const std::span<std::byte> bytes = space == ir::address_space::tile   ? tile_memories_[each.immediate]
                                       : space == ir::address_space::item ? in.own[each.immediate]
                                                                          : buffers_.at(each.immediate);
    const std::uint64_t index = in.values[each.operands[0]];
    require_defined(index < bytes.size() / sizeof(T), "an access is out of bounds");
    T old;
    std::memcpy(&old, &bytes[index * sizeof(T)], sizeof old);
    if (each.op != ir::operation::load) {
      T stored = ir::from_bits<T>(in.values[each.operands.back()]);
      if (each.op != ir::operation::store) stored = combine(each.op, old, stored);
      std::memcpy(&bytes[index * sizeof(T)], &stored, sizeof stored);
    }
    return ir::to_bits(old);
  }

  const ir::kernel& kernel_;
  std::vector<std::span<std::byte>> buffers_;
  std::vector<std::uint64_t> parameters_;
  memories tile_memories_;
  launcher launcher_;
};

}  // namespace testing
