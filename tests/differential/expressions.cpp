// Random values and conditions.
#include "generator.hpp"

namespace differential {

node generator::literal(scalar type) {
  if (ir::is_floating(type)) return constant(between(-20, 20) * 0.15, type);
  if (!ir::is_signed_integer(type) && chance(15)) return constant(2'654'435'761.0, type);
  return constant(one_of({between(0, 3), between(0, 3), between(-9, 30)}), type);
}

// A small int that is not negative.
node generator::host_value(const scope& in) {
  const auto counter = find_name(in, [](const name& each) { return each.is == kind::host_loop; });
  node number = counter && chance(60) ? make(kind::counter, scalar::int32, counter->slot)
                : uses_captures_      ? make(kind::capture, scalar::int32, engine_() % ways_to_capture)
                                      : constant(between(0, 3));
  if (chance(15)) return compare(operation::greater_equal, number, one_of({1, 2, 10}));
  return chance(25) ? binary(one_of({operation::add, operation::multiply}), number, between(1, 2)) : number;
}

node generator::leaf(scalar type, const scope& in) {
  const int pick = between(0, 99);
  if (pick < 50)
    if (const auto named = named_place(type, false, in, 0)) return load(*named);
  if (pick < 62) return load(readable_place(type, in, 0));
  if (pick < 74 && (!in.uniform || !made_.tile.empty())) {
    const int space = made_.tile.empty() ? 0 : in.uniform ? 2 : between(0, 2);
    const auto dimension = engine_() % extent_.size();
    return convert(type, make(kind::coordinate, scalar::int32, 3 * std::uint64_t(space) + dimension));
  }
  return pick < 87 ? make(kind::host, type, 0, {host_value(in)}) : literal(type);
}

node generator::value(scalar type, const scope& in, int depth) {
  if (type == scalar::boolean) return condition(in, depth);
  if (depth <= 0 || chance(20)) return leaf(type, in);
  if (ir::is_floating(type) && chance_for_passes(15)) return maths_call(type, in, depth - 1);
  if (type == scalar::int32 && !in.uniform && chance_for_passes(2)) return divided_column(in);
  if (chance_for_passes(2)) return adjacent_loads(type, in);
  if (chance_for_passes(1)) return wide_load(type, in);
  if (chance_for_passes(ir::is_floating(type) ? 8 : 3))
    return ir::is_floating(type) ? relaxed_sum(type, in, depth - 1) : bit_function(type, in, depth - 1);
  const int pick = between(0, 99);
  if (pick < 12) return load(readable_place(type, in, depth - 1));
  if (pick < 17 && (type == scalar::int32 || type == scalar::float32))
    return chance(50) ? make(kind::narrowed, type, 0, {value(type, in, depth - 1)})
                      : make(kind::vector_sum, type, 0, {value(type, in, depth - 1), leaf(type, in)});
  if (pick < 22) return conversion(type, in, depth - 1);
  if (pick < 27)
    return make(kind::select, type, 0, {comparison(in, 0), value(type, in, depth - 1), value(type, in, depth - 1)});
  if (pick < 30)
    return make(kind::unary, ir::is_integer(type) && chance(50) ? operation::bit_not : operation::negate,
                {leaf(type, in)});
  if (pick < 56 && !in.branch_free) {
    if (pick < 36)
      return make(kind::choice, type, 0, {condition(in, 1), value(type, in, depth - 1), value(type, in, depth - 1)});
    if (pick < 44) return guarded(type, in, depth - 1);
    if (const auto called = call(kind::call, type, in, depth - 1)) return *called;
  }
  return arithmetic(type, in, depth - 1);
}

node generator::arithmetic(scalar type, const scope& in, int depth) {
  const node left = value(type, in, depth);
  if (ir::is_floating(type))
    return binary(one_of({operation::add, operation::add, operation::subtract, operation::multiply}), left,
                  value(type, in, depth));
  const int pick = between(0, 99);
  if (pick < 12) return binary(one_of({operation::divide, operation::modulo}), left, between(2, 9));
  if (pick < 20)
    return binary(one_of({operation::shift_left, operation::shift_right}), left,
                  binary(operation::bit_and, leaf(type, in), 3));
  if (pick < 32) return binary(operation::multiply, left, leaf(type, in));
  return binary(
      one_of({operation::add, operation::add, operation::add, operation::subtract, operation::subtract,
              operation::bit_and, operation::bit_or, operation::bit_xor, operation::minimum, operation::maximum}),
      left, value(type, in, depth));
}

node generator::conversion(scalar type, const scope& in, int depth) {
  node from = chance(20) ? (in.branch_free ? comparison(in, 0) : condition(in, 1)) : value(any_type(), in, depth);
  if (ir::is_floating(from.type) && !ir::is_floating(type)) from = convert(scalar::int32, from);
  if (ir::is_integer(from.type) && !ir::is_signed_integer(from.type) && chance(80))
    from = binary(operation::modulo, from, 101);
  return convert(type, from);
}

// A division or load that would trap, or go far astray, if its guard were ignored.
node generator::guarded(scalar type, const scope& in, int depth) {
  if (ir::is_integer(type) && chance(50)) {
    const node divisor = binary(one_of({operation::modulo, operation::bit_and}), leaf(type, in), 3);
    const node quotient = binary(one_of({operation::divide, operation::modulo}), value(type, in, depth), divisor);
    return make(kind::choice, type, 0, {compare(operation::not_equal, divisor, 0), quotient, leaf(type, in)});
  }
  if (!in.uniform && type == scalar::int32 && chance(40)) return neighbour(in);
  const std::uint64_t input = memory_for(role::input, type);
  node at = leaf(scalar::int32, in);
  at = chance(50) || in.uniform ? binary(operation::multiply, at, 100'003) : binary(operation::subtract, item(), at);
  const node inside = both(compare(operation::greater_equal, at, 0),
                           compare(operation::less, at, between(1, made_.initial[input].columns)));
  return make(kind::choice, type, 0, {inside, load(make(kind::element, type, input, {at})), literal(type)});
}

node generator::comparison(const scope& in, int depth) {
  const scalar type = any_type();
  const node left = value(type, in, depth);
  if (ir::is_integer(type) && chance(35))
    return compare(one_of({operation::equal, operation::not_equal}),
                   binary(operation::bit_and, left, one_of({1, 2, 3, 16})), 0);
  return compare(one_of({operation::less, operation::less, operation::less_equal, operation::greater,
                         operation::greater_equal, operation::equal, operation::not_equal}),
                 left, leaf(type, in));
}

node generator::condition(const scope& in, int depth) {
  const int pick = between(0, 99);
  if (pick < 10 && uses_captures_)
    return make(kind::host, scalar::boolean, 0, {compare(operation::greater_equal, host_value(in), one_of({2, 10}))});
  if (pick < 25)
    if (const auto flag = named_place(scalar::boolean, false, in, 0)) return load(*flag);
  if (depth <= 0 || pick < 65) return comparison(in, depth > 0 ? 1 : 0);
  if (pick < 70) return convert(scalar::boolean, value(any_type(), in, 1));
  if (pick < 75) return make(kind::unary, operation::logical_not, {condition(in, depth - 1)});
  if (pick < 81 || in.branch_free)
    return binary(one_of({operation::bit_and, operation::bit_or, operation::bit_xor}), comparison(in, 0),
                  comparison(in, 0));
  return make(one_of({kind::both, kind::either}), scalar::boolean, 0,
              {condition(in, depth - 1), condition(in, depth - 1)});
}

std::optional<node> generator::call(kind is, scalar type, const scope& in, int depth) {
  std::vector<std::size_t> suitable;
  for (std::size_t i = 0; i < made_.helpers.size(); ++i)
    if (made_.helpers[i].called_by == is && !made_.helpers[i].is_in_nest &&
        (made_.helpers[i].result == type || is == kind::invoke))
      suitable.push_back(i);
  if (suitable.empty() || in.uniform || in.branch_free) return {};

  --budget_;
  node called = make(is, type, one_of(suitable));
  for (const node& parameter : made_.helpers[called.number].parameters)
    called.children.push_back(is_value(parameter.is) ? value(parameter.type, in, depth)
                                                     : fixed_place(parameter.type, in, 0));
  return called;
}

}  // namespace differential
