// Runs a program's tree with real C++ control flow and real scopes, on a Machine's types.
//
// On plain numbers that gives the expected result. On `val`s inside a kernel it is, to the tracer, the program itself.
#pragma once

#include <array>
#include <optional>
#include <type_traits>
#include <utility>

#include "amp/graphics.hpp"
#include "amp/lang/math/half.hpp"
#include "amp/support/source_position.hpp"
#include "program.hpp"
#include "support/undefined_behaviour.hpp"

namespace differential {

template <class Machine>
class interpreter {
 public:
  interpreter(const program& of, Machine& on, const capture_sources& captured)
      : program_(of), machine_(on), captured_(captured) {}

  void run() { run_function(program_.body); }

 private:
  template <class T>
  using value = typename Machine::template value<T>;
  template <class T>
  using pointer = typename Machine::template pointer<T>;
  template <class T>
  using array = value<T[array_length]>;
  using view_subscript = typename Machine::view_subscript;
  using array_subscript = typename Machine::array_subscript;

  enum class flow { onward, broke, continued, returned };

  static amp::detail::source_position position_of(const node& at) { return {"program", at.line, 0}; }

  template <class Object>
  Object& slot(const node& naming) {
    testing::require_defined(slots_[naming.number] != nullptr, "a name is not declared");
    return *static_cast<Object*>(slots_[naming.number]);
  }

  const int& host_place(const node& n) {
    if (n.is == kind::counter) return slot<int>(n);
    const auto offset = static_cast<std::size_t>(n.children.empty() ? 0 : on_host(n[0]));
    const std::size_t which = (n.number + offset) % std::tuple_size_v<captures>;
    return (*captured_[which % ways_to_capture])[which];
  }

  int on_host(const node& n) {
    if (n.is == kind::capture || n.is == kind::counter) return host_place(n);
    if (n.is == kind::constant) return ir::from_bits<int>(n.number);
    const int left = on_host(n[0]), right = on_host(n[1]);
    if (n.is == kind::compare) return (n.op == operation::equal ? left == right : left >= right) ? 1 : 0;
    return n.op == operation::add ? left + right : n.op == operation::modulo ? left % right : left * right;
  }

  bool test(const node& n) {
    if (n.is == kind::both) return test(n[0]) && test(n[1]);
    if (n.is == kind::either) return test(n[0]) || test(n[1]);
    if (n.is == kind::host) return on_host(n[0]) != 0;
    if (n.is == kind::constant) return n.number != 0;
    return static_cast<bool>(evaluate<bool>(n));
  }

  template <class T>
  value<T> evaluate(const node& n) {
    // clang-format off
    switch (n.is) {
      case kind::constant: return value<T>(ir::from_bits<T>(n.number));
      case kind::host: return value<T>(static_cast<T>(on_host(n[0])));
      case kind::coordinate: return value<T>(machine_.coordinate(n.number / 3, n.number % 3));
      case kind::flat_index: return evaluate<T>(n[0]);
      case kind::load: return place<T>(n[0]);
      case kind::unary: return unary<T>(n.op, evaluate<T>(n[0]));
      case kind::binary: return binary<T>(n.op, evaluate<T>(n[0]), evaluate<T>(n[1]));
      case kind::compare: return value<T>(compare(n));
      case kind::choice: return test(n[0]) ? evaluate<T>(n[1]) : evaluate<T>(n[2]);
      case kind::select: return Machine::template select<T>(evaluate<bool>(n[0]), evaluate<T>(n[1]), evaluate<T>(n[2]));
      case kind::convert: return convert<T>(n[0]);
      case kind::narrowed:
      case kind::vector_sum: return through_other_type<T>(n);
      case kind::maths: return maths<T>(n);
      case kind::mul_hi: return high_product<T>(n);
      case kind::relaxed: return relaxed_sum<T>(n);
      case kind::collective: return call_collective<T>(n);
      case kind::call: return call_for_value<T>(n);
      case kind::atomic: return Machine::template atomic<T>(n.op, place<T>(n[0]), evaluate<T>(n[1]));
      default: return value<T>(test(n));
    }
    // clang-format on
  }

  enum class short_enum : std::int16_t {};

  template <class T>
  value<T> through_other_type(const node& n) {
    if constexpr (std::is_same_v<T, int> || std::is_same_v<T, float>) {
      using narrow = std::conditional_t<std::is_same_v<T, int>, short_enum, amp::half>;
      using vector = std::conditional_t<std::is_same_v<T, int>, amp::graphics::int_2, amp::graphics::float_2>;
      if (n.is == kind::narrowed) return Machine::template cast<T>(value<narrow>(evaluate<T>(n[0])));
      const value<vector> pair(evaluate<T>(n[0]), evaluate<T>(n[1]));
      Machine::check(operation::add, pair.x, pair.y);
      const value<vector> sums = pair + pair.get_yx();
      return sums.y;
    } else {
      throw std::logic_error("no other type stands for this one");
    }
  }

  // Rounding an inexact result makes its bits certain, since the reference run refuses one that is close to a step.
  // The offset keeps the steps away from the round numbers that results often are.
  template <class T>
  value<T> maths(const node& n) {
    if constexpr (std::is_floating_point_v<T>) {
      const value<T> first = evaluate<T>(n[0]);
      value<T> called = Machine::template maths<T>(n.op, first, n.children.size() > 1 ? evaluate<T>(n[1]) : first);
      if (!is_inexact(n.op)) return called;
      return Machine::template round_down_inexact<T>(called * T{16} + T{0.37F}) * T{0.0625};
    } else {
      throw std::logic_error("a maths function of integers");
    }
  }

  template <class T>
  value<T> high_product(const node& n) {
    if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
      return Machine::template high_product<T>(evaluate<T>(n[0]), evaluate<T>(n[1]));
    } else {
      throw std::logic_error("mul_hi of a type that has none");
    }
  }

  template <class T>
  value<T> relaxed_sum(const node& n) {
    if constexpr (std::is_floating_point_v<T>) {
      const auto sum = [&n](const value<T>& a, const value<T>& b, const value<T>& term) {
        const value<T> product = binary<T>(operation::multiply, a, b);
        return n.number == 0 ? binary<T>(n.op, product, term) : binary<T>(n.op, term, product);
      };
      return Machine::template relax<T>(sum, evaluate<T>(n[0]), evaluate<T>(n[1]), evaluate<T>(n[2]));
    } else {
      throw std::logic_error("relaxed arithmetic on integers");
    }
  }

  template <class T>
  value<T> call_collective(const node& n) {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, unsigned>) {
      return Machine::template cast<T>(machine_.vote(n, evaluate<bool>(n[0]), position_of(n)));
    } else if constexpr (shared_number<T>) {
      return machine_.template share<T>(n, evaluate<T>(n[0]), evaluate<int>(n[1]), position_of(n));
    } else {
      throw std::logic_error("a collective of a type that programs do not share");
    }
  }

  template <class T>
  static value<T> unary(operation op, value<T> a) {
    if constexpr (std::is_same_v<T, bool>) {
      return !a;
    } else {
      if constexpr (std::is_integral_v<T>) {
        if (op == operation::bit_not) return value<T>(~a);
        if (op != operation::negate) return value<T>(Machine::template count_bits<T>(op, a));
      }
      Machine::check(operation::subtract, T{}, a);
      return value<T>(-a);
    }
  }

  template <class T>
  static value<T> binary(operation op, value<T> a, value<T> b) {
    using enum operation;
    Machine::check(op, a, b);
    if constexpr (std::is_integral_v<T>) {
      if (op == bit_and) return value<T>(a & b);
      if (op == bit_or) return value<T>(a | b);
      if (op == bit_xor) return value<T>(a ^ b);
    }
    if constexpr (std::is_same_v<T, bool>) {
      throw std::logic_error("arithmetic on bool");
    } else {
      if constexpr (std::is_integral_v<T>) {
        if (op == divide) return value<T>(a / b);
        if (op == modulo) return value<T>(a % b);
        if (op == shift_left) return value<T>(a << b);
        if (op == shift_right) return value<T>(a >> b);
        if (op == minimum || op == maximum) return Machine::template extreme<T>(op, a, b);
      }
      return op == add ? value<T>(a + b) : op == subtract ? value<T>(a - b) : value<T>(a * b);
    }
  }

  value<bool> compare(const node& n) {
    return ir::with_type(n[0].type, [&]<class T>(T) -> value<bool> {
      const auto side = [&](std::size_t i) { return Machine::operand(evaluate<T>(n[i]), position_of(n)); };
      // clang-format off
      switch (n.op) {
        case operation::less: return side(0) < side(1);
        case operation::less_equal: return side(0) <= side(1);
        case operation::greater: return side(0) > side(1);
        case operation::greater_equal: return side(0) >= side(1);
        case operation::equal: return side(0) == side(1);
        default: return side(0) != side(1);
      }
      // clang-format on
    });
  }

  template <class T>
  value<T> convert(const node& from) {
    return ir::with_type(from.type, [&]<class From>(From) { return Machine::template cast<T>(evaluate<From>(from)); });
  }

  template <class Subscript>
  Subscript subscript(const node& access, std::size_t child) {
    const node& n = access[child];
    if constexpr (std::is_same_v<Subscript, array_subscript>)
      if (n.is == kind::constant) return {ir::from_bits<std::int64_t>(n.number), position_of(access)};
    if (n.type == scalar::uint32) return {evaluate<std::uint32_t>(n), position_of(access)};
    if (n.type == scalar::int64) return {evaluate<std::int64_t>(n), position_of(access)};
    return {evaluate<int>(n), position_of(access)};
  }

  template <class T>
  value<T>& place(const node& n) {
    switch (n.is) {
      case kind::variable:
        return slot<value<T>>(n);
      case kind::element:
        return machine_.template element<T>(n.number, subscript<view_subscript>(n, 0));
      case kind::array_element:
        return machine_.at(slot<array<T>>(n), subscript<array_subscript>(n, 0));
      case kind::tile_element:
        return machine_.at(slot<typename Machine::template tile<T>>(n), subscript<array_subscript>(n, 0));
      case kind::pointee:
        return machine_.at(slot<pointer<T>>(n), subscript<array_subscript>(n, 0));
      case kind::place_choice:
        return test(n[0]) ? place<T>(n[1]) : place<T>(n[2]);
      case kind::reference_call:
        return *static_cast<value<T>*>(call(n, nullptr));
      default:
        return *static_cast<value<T>*>(place_of_fixed_type(n));
    }
  }

  void* place_of_fixed_type(const node& n) {
    if (n.is == kind::grid_element)
      return std::addressof(
          machine_.grid_element(n.number, subscript<view_subscript>(n, 0), subscript<array_subscript>(n, 1)));
    value<record>& whole = record_at(n[0]);
    if (n.type == scalar::int32) return std::addressof(whole.id);
    if (n.type == scalar::float64) return std::addressof(whole.weight);
    return std::addressof(machine_.at(whole.tags, subscript<array_subscript>(n, 1)));
  }

  value<record>& record_at(const node& n) {
    if (n.is == kind::variable) return slot<value<record>>(n);
    return machine_.template element<record>(n.number, subscript<view_subscript>(n, 0));
  }

  template <class T>
  value<T> call_for_value(const node& n) {
    std::optional<value<T>> result;
    call(n, std::addressof(result));
    return *result;
  }

  // `result` is an optional for a returned value. A returned reference is handed back.
  void* call(const node& n, void* result) {
    interpreter callee(program_, machine_, captured_);
    callee.result_ = result;
    const flow ended = pass_arguments(n, 0, callee);
    testing::require_defined(ended == flow::returned || n.is == kind::invoke, "a function returns nothing");
    return callee.result_;
  }

  flow pass_arguments(const node& n, std::size_t next, interpreter& callee) {
    if (next == n.children.size()) return callee.run_function(program_.helpers[n.number].body);
    return bind(n[next], callee.slots_[next], [&] { return pass_arguments(n, next + 1, callee); });
  }

  flow run_function(const node& body) {
    const flow ended = run(body);
    testing::require_defined(ended == flow::onward || ended == flow::returned, "a jump is outside any loop");
    return ended;
  }

  // Names a copy of a value, or a reference to a place, for as long as `scope` runs.
  flow bind(const node& initial, void*& name, const std::function<flow()>& scope) {
    if (initial.is == kind::plain_alias) {
      name = const_cast<int*>(&host_place(initial[0]));
      return scope();
    }
    if (initial.is == kind::plain_copy) {
      int local = on_host(initial[0]);
      name = &local;
      return scope();
    }
    return ir::with_type(initial.type, [&]<class T>(T) {
      if (!is_value(initial.is)) {
        name = std::addressof(place<T>(initial));
        return scope();
      }
      value<T> local = evaluate<T>(initial);
      name = std::addressof(local);
      return scope();
    });
  }

  template <class Object>
  flow run_scope(const node& declaration, Object&& declared) {
    slots_[declaration.number] = std::addressof(declared);
    return run(declaration.children.back());
  }

  flow run(const node& n) {
    machine_.count_step();
    switch (n.is) {
      case kind::block:
        for (const node& each : n.children)
          if (const flow ended = run(each); ended != flow::onward) return ended;
        return flow::onward;
      case kind::let:
      case kind::let_reference:
        return bind(n[0], slots_[n.number], [&] { return run(n[1]); });
      case kind::let_record:
        return run_scope(n, value<record>(record_at(n[0])));
      case kind::plain_assign:
        slot<int>(n) = on_host(n[0]);
        return flow::onward;
      case kind::copy_record:
        record_at(n[0]) = record_at(n[1]);
        return flow::onward;
      case kind::invoke:
        call(n, nullptr);
        return flow::onward;
      case kind::branch:
        if (test(n[0])) return run(n[1]);
        return run(n[2]);
      case kind::for_loop:
      case kind::do_loop:
      case kind::host_loop:
        return run_loop(n) == flow::returned ? flow::returned : flow::onward;
      case kind::break_loop:
        return flow::broke;
      case kind::continue_loop:
        return flow::continued;
      case kind::barrier:
        machine_.barrier(n, position_of(n));
        return flow::onward;
      default:
        return ir::with_type(n.type, [&]<class T>(T) { return this->template run_typed<T>(n); });
    }
  }

  flow run_loop(const node& n) {
    flow ended = flow::onward;
    const auto turn_ends_loop = [&] {
      ended = run(n.children.back());
      return ended == flow::broke || ended == flow::returned;
    };
    if (n.is == kind::for_loop) {
      for (; test(n[0]); run(n[1]))
        if (turn_ends_loop()) break;
    } else if (n.is == kind::do_loop) {
      do {
        if (turn_ends_loop()) break;
      } while (test(n[0]));
    } else {
      for (int k = 0; k < on_host(n[0][0]); ++k) {
        slots_[n.number] = &k;
        if (turn_ends_loop()) break;
      }
    }
    return ended;
  }

  template <class T>
  flow run_typed(const node& n) {
    if (n.is == kind::let_pointer) return run_scope(n, machine_.template address_of<T>(place<T>(n[0])));
    if (n.is == kind::let_tile) return run_scope(n, machine_.template declare_tile<T>(n.number, position_of(n)));
    if (n.is == kind::let_array) {
      array<T> zeros{};
      return run_scope(n, zeros);
    }
    if (n.is == kind::let_table) {
      array<T> table{static_cast<T>(3), T{}, static_cast<T>(41), static_cast<T>(5)};
      return run_scope(n, table);
    }
    if (n.is == kind::leave) return leave<T>(n);
    if (n.is == kind::assign) place<T>(n[0]) = evaluate<T>(n[1]);
    if (n.is == kind::update) update<T>(n.op, place<T>(n[0]), evaluate<T>(n[1]));
    if (n.is == kind::swap) std::swap(place<T>(n[0]), place<T>(n[1]));
    if (n.is == kind::repoint) slot<pointer<T>>(n) = machine_.template address_of<T>(place<T>(n[0]));
    if (n.is == kind::advance) Machine::advance(slot<pointer<T>>(n), evaluate<int>(n[0]));
    if (n.is == kind::discard) evaluate<T>(n[0]);
    return flow::onward;
  }

  template <class T>
  flow leave(const node& n) {
    if (n.children.empty()) return flow::returned;
    if (is_value(n[0].is)) {
      static_cast<std::optional<value<T>>*>(result_)->emplace(evaluate<T>(n[0]));
    } else {
      result_ = std::addressof(place<T>(n[0]));
    }
    return flow::returned;
  }

  template <class T>
  static void update(operation op, value<T>& target, value<T> by) {
    Machine::check(op, target, by);
    if constexpr (std::is_integral_v<T>)
      if (op == operation::bit_xor) target ^= by;
    if constexpr (!std::is_same_v<T, bool>) {
      if (op == operation::add) target += by;
      if (op == operation::subtract) target -= by;
    }
  }

  const program& program_;
  Machine& machine_;
  const capture_sources& captured_;
  std::array<void*, most_slots> slots_{};
  void* result_ = nullptr;
};

}  // namespace differential
