// Random code that a whole tile runs together: barriers, collectives and tile memory, in uniform branches and loops.
//
// Each work-item keeps to its own cell of tile memory, except in a phase that has a barrier on either side.
#include "generator.hpp"

namespace differential {
namespace {

node tile_element(const name& tile, node at) { return make(kind::tile_element, tile.type, tile.slot, {std::move(at)}); }

}  // namespace

name generator::any_tile(const scope& in) {
  return *find_name(in, [](const name& each) { return each.is == kind::let_tile; });
}

node generator::tiled_body(const scope& in) {
  scope inner = in;
  std::vector<name> tiles;
  node body = block();
  for (int count = between(1, 2); count > 0; --count) {
    tiles.push_back(declare(kind::let_tile, any_type(), true));
    tiles.back().uniform = true;
    inner.names.push_back(tiles.back());
    body.children.push_back(assign(tile_element(tiles.back(), item_in_tile()), value(tiles.back().type, in, 1)));
  }
  do body.children.push_back(together(inner, 3));
  while (budget_ > 2);

  inner.tile = tile_use::read_any;
  body.children.push_back(barrier());
  for (const name& tile : tiles)
    body.children.push_back(
        observe(load(tile_element(tile, binary(operation::subtract, constant(tile_items() - 1), item_in_tile())))));
  if (chance(35)) body.children.push_back(last_barrier_in_branch(inner));
  for (const name& tile : tiles) body = make(kind::let_tile, tile.type, tile.slot, {body});
  return body;
}

// No barrier follows, so in each arm the work-items may take different ways, and return.
node generator::last_barrier_in_branch(const scope& in) {
  const auto divergent = [&] {
    budget_ = 2;
    return block({branch(compare(operation::less, item_in_tile(), between(1, tile_items())),
                         chance(50) ? jump(in) : observe(item_in_tile())),
                  statements(in, 1)});
  };
  node waiting = block({barrier(), divergent()});
  return branch(condition(in.only_uniform(), 1), std::move(waiting), chance(70) ? divergent() : block());
}

// In `in`, may_break and may_return speak of jumps that the whole tile takes together.
node generator::together(const scope& in, int depth) {
  if (budget_ > 0 && chance(20)) {
    --budget_;
    return declaration(in, true, [&](const scope& inner) { return together(inner, depth); });
  }
  node made = block({statement_together(in, budget_ > 0 ? depth : 0)});
  while (budget_ > 0 && chance(60)) made.children.push_back(statement_together(in, depth));
  return made;
}

node generator::statement_together(const scope& in, int depth) {
  const auto nested = [&](const scope& inner) { return together(inner, depth - 1); };
  const int pick = depth <= 0 ? between(55, 99) : between(0, 99);
  if (pick >= 75) {
    scope divergent = in;
    divergent.may_break = divergent.may_return = false;
    return statements(divergent, 2);
  }
  --budget_;
  if (chance_for_passes(12)) return guarded_phase(in);
  if (has_collectives() && chance(35)) return collective_use(in, nested);
  const bool own_cells = in.tile == tile_use::own_cell;
  if (pick < 12) return branch(condition(in.only_uniform(), 1), nested(in), chance(50) ? nested(in) : block());
  if (pick < 27 && in.loop_depth < 2) return loop(in.only_uniform(), nested);
  if (pick < 30 && in.loop_depth == 0) return host_loop(in, nested);
  if (pick < 36 && own_cells && in.loop_depth == 0) return tree_reduction(in);
  if (pick < 55 && own_cells) return phase(in, depth);
  if (pick < 63 && own_cells) return exit_by_tile_memory(in);
  if (pick < 68) return branch(condition(in.only_uniform(), 1), jump(in));
  return barrier();
}

node generator::phase(const scope& in, int depth) {
  scope inner = in;
  inner.tile = uses_aggregates_ && chance(30) ? tile_use::add_atomically : tile_use::read_any;
  inner.may_break = false;
  const name tile = any_tile(in);
  node use = inner.tile == tile_use::read_any ? observe(load(tile_element(tile, index_below(tile_items(), inner, 0))))
                                              : atomic(inner);
  if (inner.tile == tile_use::read_any && chance_for_passes(40)) {
    // Four adjacent cells, mostly from a multiple of four.
    const node first = binary(operation::multiply, index_below((tile_items() - 1) / 4, inner, 0), 4);
    use = observe(four_loads(tile_element(tile, binary(operation::add, first, chance(80) ? 0 : 1))));
  }
  return block({assign(tile_element(tile, item_in_tile()), value(tile.type, in, 1)), barrier(), use,
                together(inner, depth - 1), barrier()});
}

// Sums the first power of two of cells into the first, halving a stride that is either a val or a literal.
node generator::tree_reduction(const scope& in) {
  const name tile = any_tile(in);
  const auto step = [&](const node& stride) {
    const node other = tile_element(tile, binary(operation::add, item_in_tile(), stride));
    const node sum = make(kind::update, operation::add, {tile_element(tile, item_in_tile()), load(other)});
    return block({branch(compare(operation::less, item_in_tile(), stride), sum), barrier()});
  };
  int first = 1;
  while (4 * first <= tile_items()) first *= 2;

  node steps = block({barrier()});
  if (chance(50)) {
    for (int stride = first; stride > 0; stride /= 2) steps.children.push_back(step(constant(stride)));
    return steps;
  }
  const node stride = declare(kind::let, scalar::int32, false).variable();
  const node halving =
      make(kind::for_loop, {compare(operation::greater, load(stride), 0),
                            assign(stride, binary(operation::divide, load(stride), 2)), step(load(stride))});
  steps.children.push_back(make(kind::let, scalar::int32, stride.number, {constant(first), halving}));
  return steps;
}

node generator::exit_by_tile_memory(const scope& in) {
  const name tile = any_tile(in);
  const node done = compare(one_of({operation::less, operation::greater}),
                            load(tile_element(tile, constant(between(0, tile_items() - 1)))), literal(tile.type));
  if (chance(50)) return block({barrier(), branch(done, block({barrier(), jump(in)})), barrier()});
  const node flag = declare(kind::let, scalar::boolean, false).variable();
  return block({barrier(), make(kind::let, scalar::boolean, flag.number,
                                {done, block({barrier(), branch(load(flag), jump(in))})})});
}

// The numbers are small and whole, so that their sum is the same in any order.
node generator::collective_call(const scope& in) {
  const auto which = static_cast<collective>(between(0, static_cast<int>(collective::sub_group_shuffle)));
  const auto number = static_cast<std::uint64_t>(which);
  if (which <= collective::sub_group_ballot) {
    // Of all conditions, few hold for just one work-item of a tile, or for all but one.
    const node rare = compare(one_of({operation::equal, operation::not_equal}), item(), between(0, items() - 1));
    const scalar type = which == collective::sub_group_ballot ? scalar::uint32 : scalar::boolean;
    return make(kind::collective, type, number, {chance(40) ? rare : condition(in, 1)});
  }
  const scalar type = one_of({scalar::int32, scalar::int32, scalar::float32, scalar::uint64});
  const node mine = binary(operation::modulo, binary(operation::add, item(), index_below(32, in, 1)), 41);
  const node extra = which == collective::tile_broadcast ? index_below(tile_items(), in, 0)
                     : which == collective::sub_group_shuffle
                         ? binary(operation::subtract, item_in_tile(), index_below(8, in, 0))
                         : constant(between(0, 9));
  node call = make(kind::collective, type, number, {convert(type, mine), extra});
  call.op = one_of({operation::add, operation::add, operation::minimum, operation::maximum});
  // Taking the later operand is not commutative, and so shows the order in which a scan combines.
  const bool is_scan = which == collective::tile_inclusive_scan || which == collective::tile_exclusive_scan;
  if (is_scan && chance(20)) call.op = operation::atomic_exchange;
  return call;
}

// Where the library promises the whole tile one result, that may decide on barriers and on jumps round them.
node generator::collective_use(const scope& in, const body_maker& body) {
  const node call = collective_call(in);
  const auto which = static_cast<collective>(call.number);
  if (which > collective::tile_all && which != collective::tile_reduce) return observe_once(call);
  const node result = declare(kind::let, call.type, false).variable();
  const node test =
      call.type == scalar::boolean ? load(result) : compare(operation::less, load(result), one_of({2, 40, 900}));
  return make(kind::let, call.type, result.number,
              {call, block({branch(test, chance(50) ? jump(in) : body(in)), observe(load(result))})});
}

}  // namespace differential
