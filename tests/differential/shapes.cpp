// Loops of the shapes that particular passes look for, and that chance alone would hardly ever make.
#include "generator.hpp"

namespace differential {

// A few turns, up or down, whose counter is added to the column and then clamped, wrapped or tested, as in a filter.
node generator::window_loop(const scope& in, const body_maker& body) {
  const name counter = declare(kind::let, scalar::int32, false);
  scope inner = in.with(counter);
  inner.may_break = true;
  inner.loop_depth += 2;

  const int radius = between(0, 3), width = extent_.back(), step = one_of({1, 1, 2, -1});
  const node turn = load(counter.variable());
  const node more = step < 0 ? compare(operation::greater_equal, turn, -radius)
                             : compare(one_of({operation::less, operation::less_equal}), turn, radius);
  const node at = binary(operation::add, column(), turn);
  const auto seen = [&](const node& subscript) {
    const scalar type = any_type();
    return observe(load(make(kind::element, type, memory_for(role::input, type), {subscript})));
  };
  const int border = between(0, 2);
  const node tap =
      border == 0 ? seen(binary(operation::minimum, binary(operation::maximum, at, 0), width - 1))
      : border == 1
          ? seen(binary(operation::modulo, binary(operation::add, at, 3 * width), width))
          : branch(both(compare(operation::greater_equal, at, 0), compare(operation::less, at, width)), seen(at));
  const node next = make(kind::update, operation::add, {counter.variable(), constant(step)});
  const node made = make(kind::for_loop, {more, next, chance(40) ? block({tap, body(inner)}) : tap});
  return make(kind::let, scalar::int32, counter.slot,
              {constant(step < 0 ? radius : -radius), block({made, chance(30) ? observe(turn) : block()})});
}

// Turns in which every row loads the same elements, as in a matrix product.
node generator::product_loop(const scope& in) {
  const name counter = declare(kind::let, scalar::int32, false);
  scope inner = in.with(counter);
  inner.branch_free = true;
  const node turn = load(counter.variable());
  const scalar type = any_type();
  const auto input = [&](const node& along) {
    return observe(
        load(make(kind::element, type, memory_for(role::input, type), {binary(operation::add, along, turn)})));
  };
  const node more = compare(operation::less, turn, between(2, 9));
  const node next = make(kind::update, operation::add, {counter.variable(), constant(1)});
  const node body = block({input(column()), simple_statement(inner), input(row()), simple_statement(inner)});
  return make(kind::let, scalar::int32, counter.slot, {constant(0), make(kind::for_loop, {more, next, body})});
}

}  // namespace differential
