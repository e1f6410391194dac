// More shapes that particular passes look for. Only programs of the repertoire `for_passes` have them.
#include "generator.hpp"

namespace differential {
namespace {

node maths(operation op, std::vector<node> operands) { return make(kind::maths, op, std::move(operands)); }

node clamped(const node& number, double low, double high) {
  return maths(operation::fmin,
               {maths(operation::fmax, {number, constant(low, number.type)}), constant(high, number.type)});
}

}  // namespace

// Operands are kept where the function is defined and its result is small.
node generator::maths_call(scalar type, const scope& in, int depth) {
  const node x = value(type, in, depth);
  const node positive = binary(operation::add, maths(operation::fabs, {x}), constant(0.25, type));
  const int pick = between(0, 99);
  if (pick < 20) return maths(one_of({operation::fmin, operation::fmax}), {x, leaf(type, in)});
  if (pick < 30) return maths(one_of({operation::floor, operation::fabs}), {x});
  if (pick < 45) return maths(one_of({operation::sqrt, operation::log, operation::log2}), {positive});
  if (pick < 55) return maths(one_of({operation::sin, operation::cos}), {x});
  if (pick < 62) return maths(operation::tan, {clamped(x, -1.4, 1.4)});
  if (pick < 70) return maths(operation::exp, {clamped(x, -9, 3)});
  if (pick < 80) return maths(operation::pow, {clamped(positive, 0.5, 2), clamped(leaf(type, in), -2, 4)});
  const node whole = chance(50) ? constant(between(0, 17), type) : convert(type, index_below(18, in, 0));
  return maths(operation::pow, {clamped(x, -1.2, 1.2), whole});
}

// A quotient or remainder of the column, by a divisor that is large or not known as the kernel is built.
node generator::divided_column(const scope& in) {
  const node divisor =
      chance(40) ? constant(between(64, 70)) : host(binary(operation::add, host_value(in), one_of({1, 9, 20, 64})));
  const int offset = chance(50) ? between(-70, 70) : between(-100, -64);
  return binary(one_of({operation::divide, operation::modulo}), binary(operation::add, column(), offset), divisor);
}

// Stores to the fields of a work-item's own struct or pixel, in any order, and mostly to each field once.
node generator::field_stores(const scope& in) {
  const scalar type = any_type();
  const auto field = [&](role of, int number) {
    const node at = binary(operation::add, binary(operation::multiply, item(), fields_), number);
    return make(kind::element, type, memory_for(of, type), {at});
  };
  scope plain = in;
  plain.branch_free = true;
  node made = block();
  const int first = between(0, fields_ - 1), step = one_of({1, fields_ - 1});
  for (int turn = 0; turn < fields_; ++turn) {
    const int pick = between(0, 99);
    const node stored = pick < 50   ? load(field(role::input_fields, between(0, fields_ - 1)))
                        : pick < 65 ? load(field(role::output_fields, between(0, fields_ - 1)))
                                    : value(type, plain, 1);
    const int number = chance(90) ? (first + turn * step) % fields_ : between(0, fields_ - 1);
    made.children.push_back(assign(field(role::output_fields, number), stored));
  }
  return made;
}

// The difference of two adjacent elements that are gathered, as the parts of a complex number are.
node generator::adjacent_loads(scalar type, const scope& in) {
  const node lower = input_element(type, in, 0);
  node upper = lower;
  upper.children[0] = binary(operation::add, lower[0], 1);
  return chance(50) ? binary(operation::subtract, load(lower), load(upper))
                    : binary(operation::subtract, load(upper), load(lower));
}

// An atomic whose result is not used: a sum of small whole floats, which is exact in any order, or an update of
// elements on both sides of the end of a thread's private table.
node generator::tally_update(const scope& in) {
  const bool is_sum = chance(40);
  const scalar type = is_sum ? one_of({scalar::float32, scalar::float64}) : one_of({scalar::int32, scalar::uint64});
  const node at = binary(operation::add, index_below(8, in, 0), is_sum ? 0 : long_tally_length - 8);
  const node cell = make(kind::element, type, memory_for(is_sum ? role::tally : role::long_tally, type), {at});
  const node by = is_sum ? convert(type, index_below(8, in, 0)) : leaf(type, in);
  return make(kind::discard, operation::constant,
              {make(kind::atomic, is_sum ? operation::atomic_add : tally_operation_, {cell, by})});
}

// An array that starts from plain values. Most are never written, and so lie in constant memory.
node generator::table_declaration(const scope& in, const body_maker& rest) {
  const name table = declare(kind::let_array, any_type(), chance(20));
  const node entry = make(kind::array_element, table.type, table.slot, {index_below(int{array_length}, in, 1)});
  const node last_use = in.pure() ? block() : observe(load(entry));
  return make(kind::let_table, table.type, table.slot, {block({rest(in.with(table)), last_use})});
}

// A phase in which only the first columns of a tile, or just one of them, have anything to do.
node generator::guarded_phase(const scope& in) {
  scope inner = in;
  inner.may_break = inner.may_return = false;
  const node local = make(kind::coordinate, scalar::int32, 3 + extent_.size() - 1);
  const node limit = index_below(made_.tile.back() + 2, in.only_uniform(), 0);
  const node test = chance(60)
                        ? compare(one_of({operation::less, operation::less_equal, operation::equal}), local, limit)
                        : compare(one_of({operation::greater, operation::greater_equal}), limit, local);
  const node work = block({observe(leaf(any_type(), inner)), simple_statement(inner)});
  return block({barrier(), branch(chance(25) ? both(test, comparison(inner, 0)) : test, work), barrier()});
}

// A loop over a list whose length is loaded, in which a turn does something only if its element passes some tests.
node generator::list_loop(const scope& in, const body_maker& body) {
  const name end = declare(kind::let, scalar::int32, false), counter = declare(kind::let, scalar::int32, false);
  scope inner = in.with(end).with(counter);
  inner.may_break = true;
  inner.may_return = in.may_return && chance(20);
  inner.loop_depth += 2;

  const node turn = load(counter.variable());
  const auto test = [&] {
    if (chance(15)) return comparison(inner, 1);
    const scalar type = any_type();
    const node at = binary(operation::add, binary(operation::multiply, turn, between(1, 5)), index_below(8, in, 0));
    const node entry = load(make(kind::element, type, memory_for(role::input, type), {at}));
    const node tested = chance(40) ? binary(operation::subtract, entry, leaf(type, inner)) : entry;
    return compare(one_of({operation::less, operation::greater_equal, operation::not_equal}), tested, leaf(type, in));
  };
  node work = chance(50) ? body(inner) : block({observe(turn), simple_statement(inner)});
  for (int guards = between(1, 3); guards > 0; --guards)
    work = chance(60) ? branch(test(), work) : block({branch(test(), make(kind::continue_loop, {})), work});
  const node next = make(kind::update, operation::add, {counter.variable(), constant(1)});
  const node loop = make(kind::for_loop, {compare(operation::less, turn, load(end.variable())), next, work});
  const node length = load(make(kind::element, scalar::int32, memory_for(role::input), {item()}));
  return make(
      kind::let, scalar::int32, end.slot,
      {length, make(kind::let, scalar::int32, counter.slot, {index_below(8, in, 0), block({loop, observe(turn)})})});
}

// So many clamped taps, with no loop, that the body is too large for two vectorised copies.
node generator::large_filter(const scope& in) {
  scope plain = in;
  plain.branch_free = true;
  node made = block();
  for (int tap = 0; tap < 80; ++tap) {
    const scalar type = any_type();
    const node moved = binary(operation::add, column(), between(-3, 3));
    const node inside = binary(operation::minimum, binary(operation::maximum, moved, 0), extent_.back() - 1);
    const node at = binary(operation::add, inside, tap);
    made.children.push_back(observe(load(make(kind::element, type, memory_for(role::input, type), {at}))));
    if (chance(10)) made.children.push_back(simple_statement(plain));
  }
  return made;
}

}  // namespace differential
