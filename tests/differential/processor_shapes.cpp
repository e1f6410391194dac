// Shapes for the code that fits a kernel to a processor: its instructions, its registers and its cache. Only programs
// of the repertoire `for_passes` have them.
#include "generator.hpp"

namespace differential {
namespace {

node clamped(const node& index, int length) {
  return binary(operation::minimum, binary(operation::maximum, index, 0), length - 1);
}

}  // namespace

// An integer that may have any of its bits set, and is zero at times.
node generator::scrambled(scalar type, const scope& in, int depth) {
  const node odd = make(kind::constant, scalar::uint64, engine_() | 1U);
  const node mixed = binary(operation::multiply, convert(scalar::uint64, value(scalar::int32, in, depth)), odd);
  return convert(type, chance(50) ? mixed : binary(operation::shift_right, mixed, between(1, 31)));
}

// popcount, countl_zero or mul_hi. A remainder keeps the last small, and still depends on all its bits.
node generator::bit_function(scalar type, const scope& in, int depth) {
  using enum scalar;
  if (chance(55)) {
    const node counted = scrambled(one_of({int64, uint64, uint64, int32, uint32, int16, uint8}), in, depth);
    return convert(type, make(kind::unary, one_of({operation::count_ones, operation::leading_zeros}), {counted}));
  }
  const scalar wide = one_of({int64, uint64, int32, uint32});
  const node high = make(kind::mul_hi, wide, 0, {scrambled(wide, in, depth), scrambled(wide, in, 0)});
  return convert(type, binary(operation::modulo, high, 101));
}

// The factors have few bits, so their product is exact, and the result is the same whether or not it is fused.
node generator::relaxed_sum(scalar type, const scope& in, int depth) {
  const auto factor = [&] {
    const node whole = convert(type, binary(operation::subtract, index_below(32, in, 0), 9));
    return chance(30) ? binary(operation::multiply, whole, constant(0.25, type)) : whole;
  };
  node sum =
      make(kind::relaxed, one_of({operation::add, operation::subtract}), {factor(), factor(), value(type, in, depth)});
  sum.number = engine_() % 2;
  return sum;
}

// Combines an element with the next three, in such a way that no two could change places.
node generator::four_loads(const node& first) {
  node total = constant(0, first.type);
  for (const int offset : {2, 0, 3, 1}) {
    node element = first;
    element.children[0] = binary(operation::add, first[0], offset);
    total = binary(operation::subtract, load(element), binary(operation::multiply, total, 2));
  }
  return total;
}

// Four adjacent elements of an input, mostly from a multiple of four.
node generator::wide_load(scalar type, const scope& in) {
  const node which = !in.uniform && chance(50) ? binary(operation::divide, item(), 2) : index_below(8, in, 0);
  const node first = binary(operation::add, binary(operation::multiply, which, 4), one_of({0, 0, 0, 2, 5}));
  return four_loads(element_of(role::input, type, first));
}

node generator::sink_element(scalar type, int cell) {
  return element_of(role::sink, type, binary(operation::add, item(), cell * items()));
}

// Stores to an output that is never read, which can be held back and go past the cache. A later store may overwrite
// them, in all lanes or in some, and must then come later in memory too.
node generator::sink_stores(const scope& in) {
  scope plain = in;
  plain.branch_free = true;
  const scalar type = any_type();
  node made = block();
  for (int count = one_of({1, 1, 2, 3}); count > 0; --count) {
    const node store = assign(sink_element(type, one_of({0, 0, 1})), value(type, plain, 1));
    made.children.push_back(!in.branch_free && chance(20) ? branch(comparison(in, 0), store) : store);
  }
  return made;
}

// A load from an input or a small table, whose index is itself loaded and is far out of bounds in the lanes that skip
// it.
node generator::masked_gather(const scope& in) {
  const node key = load(element_of(role::input, scalar::int32, item()));
  const node outside = binary(operation::multiply, binary(operation::minimum, key, 0), 1'000'003);
  const auto use = [&](const node& entry) {
    return branch(compare(operation::greater_equal, key, between(0, 2)),
                  block({observe(load(entry)), simple_statement(in)}));
  };
  if (chance(60)) return use(element_of(role::input, any_type(), binary(operation::add, key, outside)));
  const name table = declare(kind::let_array, any_type(), false);
  const node at = binary(operation::add, binary(operation::bit_and, key, int{array_length} - 1), outside);
  return make(kind::let_table, table.type, table.slot, {use(make(kind::array_element, table.type, table.slot, {at}))});
}

// A whole kernel that gets a wide group: a short loop in which each turn needs the last one's result. The lanes may
// leave it at different turns, by a second test of a value that the rest of the turn uses too.
node generator::iteration() {
  const scalar type = one_of({scalar::float32, scalar::float32, scalar::float64, scalar::int32});
  const auto variable = [&](scalar of) { return declare(kind::let, of, false).variable(); };
  const auto let = [](const node& named, const node& initial, const node& rest) {
    return make(kind::let, named.type, named.number, {initial, rest});
  };
  const node counter = variable(scalar::int32), state = variable(type), last = variable(type), half = variable(type);
  const node start = load(element_of(role::input, type, item()));
  const node halved = ir::is_floating(type) ? binary(operation::multiply, load(state), constant(0.5, type))
                                            : binary(operation::shift_right, load(state), 1);
  const node term = load(element_of(role::input, type, binary(operation::add, item(), load(counter))));
  const node turn = block(
      {assign(state, binary(operation::subtract, load(half), chance(50) ? term : start)), assign(last, load(half))});
  node more = compare(operation::less, load(counter), binary(operation::add, host(host_value({})), between(3, 9)));
  if (chance(60)) more = both(more, compare(operation::less, halved, between(1, 5)));
  const node step = make(kind::update, operation::add, {counter, constant(1)});
  const node body =
      block({make(kind::for_loop, {more, step, let(half, halved, turn)}), assign(sink_element(type, 1), load(last)),
             assign(sink_element(type, 2), load(state)), assign(sink_element(scalar::int32, 3), load(counter))});
  return let(counter, constant(0), let(state, start, let(last, start, body)));
}

// A window of three rows, written out, whose elements adjacent rows mostly have in common.
node generator::small_filter() {
  const std::uint64_t grid = memory_for(role::input_grid);
  const int rows = made_.initial[grid].rows, radius = between(1, 2);
  node sum = constant(0);
  for (int down = -1; down <= 1; ++down) {
    for (int across = -radius; across <= radius; ++across) {
      const node tap = make(kind::grid_element, scalar::int32, grid,
                            {clamped(binary(operation::add, row(), down), rows),
                             clamped(binary(operation::add, column(), across), extent_.back())});
      sum = binary(operation::add, binary(operation::multiply, sum, 2), load(tap));
    }
  }
  return assign(sink_element(scalar::int32, 2), sum);
}

// A whole kernel of so few statements, with so little to gain from vectors, that it is written out four times.
node generator::tiny_kernel() {
  const scalar type = any_type();
  const node key = binary(operation::bit_and, load(element_of(role::input, scalar::int32, item())), 31);
  const node own = element_of(role::output, type, binary(operation::multiply, item(), cells));
  return assign(own, load(element_of(role::input, type, key)));
}

// A whole kernel, and a short one, whose only tests are of the global column. A tile's row is then tested as a whole.
node generator::bounded_kernel() {
  const int width = extent_.back();
  const node moved = binary(operation::add, column(), between(-70, 70));
  const node seen = chance(30) ? binary(operation::modulo, moved, between(64, 140))
                               : load(element_of(role::input, scalar::int32, clamped(moved, width)));
  const node test = compare(one_of({operation::less, operation::greater_equal, operation::not_equal}), column(),
                            binary(operation::add, host(host_value({})), between(0, width)));
  return branch(test, observe(seen));
}

}  // namespace differential
