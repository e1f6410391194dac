// Appends statements to a region. It builds naively, and leaves tidying to `simplify`.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/support/config.hpp"
#include "amp/support/function_ref.hpp"

namespace amp::detail::passes {

using ir::no_value;
using ir::operation;
using ir::region;
using ir::scalar;
using ir::statement;
using ir::value;

class builder {
 public:
  builder(ir::kernel& kernel, region& into) : kernel_(kernel), into_(&into) {}

  [[nodiscard]] ir::kernel& kernel() const { return kernel_; }
  [[nodiscard]] ir::type type_of(value of) const { return kernel_.values[of]; }

  AMP_DETAIL_NOINLINE void append(statement added) { into_->push_back(std::move(added)); }

  void append(region added) {
    for (statement& each : added) append(std::move(each));
  }

  AMP_DETAIL_NOINLINE value emit(operation op, ir::type of, std::vector<value> operands = {},
                                 std::uint64_t immediate = 0) {
    const value result = kernel_.add_value(of);
    append({.op = op, .result = result, .operands = std::move(operands), .immediate = immediate});
    return result;
  }

  AMP_DETAIL_NOINLINE void effect(operation op, std::vector<value> operands, std::uint64_t immediate) {
    append({.op = op, .operands = std::move(operands), .immediate = immediate});
  }

  // `number` converted to the type, in every lane.
  template <class Number>
  value constant(ir::type of, Number number) {
    const auto bits = [number]<class T>(T) { return ir::to_bits(static_cast<T>(number)); };
    return emit(operation::constant, of, {}, ir::with_type(of.element, bits));
  }

  value int32(std::int64_t number) { return constant({scalar::int32}, number); }
  value int64(std::int64_t number) { return constant({scalar::int64}, number); }

  AMP_DETAIL_NOINLINE value unary(operation op, value operand) { return emit(op, type_of(operand), {operand}); }

  AMP_DETAIL_NOINLINE value binary(operation op, value left, value right) {
    ir::type result = type_of(left);
    if (ir::family_of(op) == ir::family::comparison) result.element = scalar::boolean;
    return emit(op, result, {left, right});
  }

  // A binary operation with a constant on the right.
  template <class Number>
  value with(operation op, value left, Number right) {
    return binary(op, left, constant(type_of(left), right));
  }

  value add(value left, value right) { return binary(operation::add, left, right); }
  value both(value left, value right) { return binary(operation::bit_and, left, right); }
  value either(value left, value right) { return binary(operation::bit_or, left, right); }
  value invert(value condition) { return unary(operation::logical_not, condition); }
  AMP_DETAIL_NOINLINE value convert(scalar to, value from) {
    return emit(operation::convert, {to, type_of(from).lanes}, {from});
  }
  AMP_DETAIL_NOINLINE value reinterpret(scalar as, value from) {
    return emit(operation::reinterpret, {as, type_of(from).lanes}, {from});
  }
  value as_unsigned(value from) { return reinterpret(ir::integer_of(ir::size_of(type_of(from).element), false), from); }

  AMP_DETAIL_NOINLINE value select(value condition, value if_true, value if_false) {
    return emit(operation::select, type_of(if_true), {condition, if_true, if_false});
  }

  AMP_DETAIL_NOINLINE value load(std::uint64_t memory, ir::type of, value index) {
    return emit(operation::load, of, {index}, memory);
  }
  AMP_DETAIL_NOINLINE void store(std::uint64_t memory, value index, value stored) {
    effect(operation::store, {index, stored}, memory);
  }

  std::uint64_t add_memory(ir::memory added) {
    kernel_.memories.push_back(added);
    return kernel_.memories.size() - 1;
  }

  AMP_DETAIL_NOINLINE value read(std::uint64_t variable) {
    return emit(operation::read, kernel_.variables[variable].of, {}, variable);
  }
  AMP_DETAIL_NOINLINE void assign(std::uint64_t variable, value assigned) {
    effect(operation::assign, {assigned}, variable);
  }
  AMP_DETAIL_NOINLINE void exit(std::uint64_t label) { effect(operation::exit, {}, label); }

  // The statements that `fill` builds, as a region of their own.
  AMP_DETAIL_NOINLINE region collect(function_ref<void()> fill) {
    region collected;
    region* outer = std::exchange(into_, &collected);
    fill();
    into_ = outer;
    return collected;
  }

  AMP_DETAIL_NOINLINE void construct(operation op, std::uint64_t label, function_ref<void()> fill) {
    append({.op = op, .immediate = label, .body = collect(fill)});
  }

  AMP_DETAIL_NOINLINE void branch(value condition, function_ref<void()> then,
                                  function_ref<void()> otherwise = nothing) {
    append({.op = operation::branch,
            .operands = {condition},
            .immediate = kernel_.add_label(),
            .body = collect(then),
            .otherwise = collect(otherwise)});
  }

  void exit_if(value condition, std::uint64_t label) {
    branch(condition, [&] { exit(label); });
  }

  // The value that `then` or `otherwise` returns; only one of them runs.
  value choose(value condition, ir::type of, function_ref<value()> then, function_ref<value()> otherwise) {
    const std::uint32_t chosen = kernel_.add_variable({of});
    branch(
        condition, [&] { assign(chosen, then()); }, [&] { assign(chosen, otherwise()); });
    return read(chosen);
  }

  // for (counter = from; counter < to; counter += step) fill(counter);
  void count(value from, value to, int step, function_ref<void(value)> fill) {
    const ir::label loop = kernel_.add_label();
    const std::uint32_t counter = kernel_.add_variable({type_of(from), ir::variable_kind::carried});
    assign(counter, from);
    construct(operation::loop, loop, [&] {
      const value current = read(counter);
      exit_if(binary(operation::greater_equal, current, to), loop);
      fill(current);
      assign(counter, with(operation::add, current, step));
    });
  }

 private:
  static void nothing() {}

  ir::kernel& kernel_;
  region* into_;
};

// Rebuilds a region. `replace(build, statement)` appends what stands for a statement and returns true, or keeps the
// statement by returning false. Contents are rebuilt before their construct.
inline void rewrite(ir::kernel& kernel, region& statements, function_ref<bool(builder&, statement&)> replace) {
  region original = std::exchange(statements, {});
  builder build(kernel, statements);
  for (statement& each : original) {
    rewrite(kernel, each.body, replace);
    rewrite(kernel, each.otherwise, replace);
    if (!replace(build, each)) build.append(std::move(each));
  }
}

// Makes the result of `replaced`, a statement that is being dropped, a copy of `replacement`.
inline void define_as(builder& build, const statement& replaced, value replacement) {
  build.append({.op = operation::convert, .result = replaced.result, .operands = {replacement}});
}

}  // namespace amp::detail::passes
