// Random statements without barriers.
#include "generator.hpp"

namespace differential {

name generator::declare(kind is, scalar type, bool writable) { return {is, type, slots_++, writable}; }

// Mixes a value into an output, so that an error in it cannot be overwritten.
node generator::observe(const node& seen) {
  const scalar type = ir::is_floating(seen.type)    ? seen.type
                      : ir::size_of(seen.type) == 8 ? scalar::uint64
                                                    : scalar::uint32;
  const node at = cells_adjoin_ ? binary(operation::multiply, item(), cells) : item();
  const node cell = make(kind::element, type, memory_for(role::output, type), {at});
  const node kept = binary(operation::multiply, load(cell), constant(ir::is_floating(type) ? 0.5 : 31, type));
  return assign(cell, binary(operation::add, kept, convert(type, seen)));
}

// Observes the result of an atomic or a collective, which cannot be an operand.
node generator::observe_once(const node& effect) {
  const name kept = declare(kind::let, effect.type, false);
  return make(kind::let, effect.type, kept.slot, {effect, observe(load(kept.variable()))});
}

// An atomic on anything that is the work-item's own: a variable, part of an array or a record, or a choice of places.
node generator::private_atomic(const scope& in) {
  const scalar drawn = any_type(), type = ir::size_of(drawn) < 4 ? scalar::int32 : drawn;
  const operation op =
      ir::is_floating(type) ? operation::atomic_add : one_of({tally_operation_, operation::atomic_exchange});
  const node old = make(kind::atomic, op, {writable_place(type, in, 0), leaf(type, in)});
  return chance(70) ? observe_once(old) : make(kind::discard, operation::constant, {old});
}

node generator::atomic(const scope& in) {
  const auto tile =
      find_name(in, [](const name& each) { return each.is == kind::let_tile && each.type == scalar::int32; });
  if (tile && in.tile == tile_use::add_atomically) {
    const node cell = make(kind::tile_element, tile->type, tile->slot, {index_below(tile_items(), in, 0)});
    return make(kind::discard, operation::constant,
                {make(kind::atomic, operation::atomic_add, {cell, leaf(tile->type, in)})});
  }
  const scalar type = one_of({scalar::int32, scalar::int32, scalar::uint32, scalar::int64, scalar::uint64});
  if (chance(30)) {
    // The old value is certain only where no other work-item comes.
    return observe_once(make(kind::atomic, one_of({tally_operation_, operation::atomic_exchange}),
                             {own_cell(type, in, 0), leaf(type, in)}));
  }
  const node cell = make(kind::element, type, memory_for(role::tally, type), {index_below(8, in, 0)});
  return make(kind::discard, operation::constant, {make(kind::atomic, tally_operation_, {cell, value(type, in, 1)})});
}

node generator::simple_statement(const scope& in) {
  const scalar type = any_type();
  const int pick = between(0, 99);
  if (pick < 8)
    if (const auto flag = named_place(scalar::boolean, true, in, 0)) return assign(*flag, condition(in, 1));
  if (!in.pure()) {
    if (in.tile == tile_use::add_atomically && chance(50)) return atomic(in);
    if (chance_for_passes(4)) return field_stores(in);
    if (uses_aggregates_ && chance_for_passes(6)) return tally_update(in);
    if (uses_aggregates_ && chance_for_passes(10)) return private_atomic(in);
    if (chance_for_passes(4)) return sink_stores(in);
    if (pick < 22) return observe(value(type, in, 2));
    if (pick < 30) return make(kind::swap, type, 0, {writable_place(type, in, 0), writable_place(type, in, 0)});
    if (pick < 38 && uses_aggregates_) return atomic(in);
    if (pick < 43 && uses_aggregates_)
      return make(kind::copy_record, {record_place(true, in), record_place(false, in)});
    if (pick < 53)
      if (const auto called = call(kind::invoke, type, in, 1)) return *called;
  }
  if (chance(30))
    if (const auto moved =
            find_name(in, [](const name& each) { return each.is == kind::let_pointer && !each.writable; }))
      return make(kind::advance, moved->type, moved->slot, {index_below(2, in, 0)});

  const std::optional<node> target = in.pure() ? named_place(type, true, in, 0) : writable_place(type, in, 1);
  if (!target) return block();
  if (chance(50)) return assign(*target, value(type, in, 2));
  const operation op =
      one_of({operation::add, operation::subtract, ir::is_integer(type) ? operation::bit_xor : operation::add});
  return make(kind::update, op, {*target, value(type, in, 2)});
}

node generator::leave(const scope& in) {
  if (!in.pure()) return make(kind::leave, {});
  const scalar type = in.within->result;
  if (in.within->called_by == kind::call) return make(kind::leave, type, 0, {value(type, in, 2)});
  const auto parameter = find_name(
      in, [&](const name& each) { return each.is == kind::let_reference && each.slot < in.within->parameters.size(); });
  return make(kind::leave, type, 0, {parameter && chance(60) ? parameter->variable() : own_cell(type, in, 0)});
}

node generator::jump(const scope& in) {
  if (in.may_break && chance(75)) return make(one_of({kind::break_loop, kind::continue_loop}), {});
  return in.may_return ? leave(in) : block();
}

// A reference or pointer whose target depends on a device branch keeps that branch open, so it cannot span a barrier.
node generator::declaration(const scope& in, bool spans_barriers, const body_maker& rest) {
  if (chance_for_passes(8)) return table_declaration(in, rest);
  const scalar type = any_type();
  const int pick = between(0, uses_aggregates_ ? 99 : 54);
  if (pick >= 80) return pointer_declaration(in, spans_barriers, rest);
  if (pick >= 68) {
    const node source = record_place(false, in);
    const name declared = declare(kind::let_record, type, true);
    return make(kind::let_record, type, declared.slot, {source, rest(in.with(declared))});
  }
  if (pick >= 55) {
    const name declared = declare(kind::let_array, type, true);
    const scope inner = in.with(declared);
    const auto cell = [&] {
      return make(kind::array_element, type, declared.slot, {index_below(int{array_length}, in, 0)});
    };
    const node body = block({assign(cell(), leaf(type, in)), rest(inner), in.pure() ? block() : observe(load(cell()))});
    return make(kind::let_array, type, declared.slot, {body});
  }

  const bool is_reference = pick >= 35;
  const node initial = !is_reference    ? value(pick < 6 ? scalar::boolean : type, in, 2)
                       : spans_barriers ? own_cell(type, in, 1)
                                        : writable_place(type, in, 1);
  const name declared =
      declare(is_reference ? kind::let_reference : kind::let, initial.type, !is_reference || !in.pure());
  const node last_use = in.pure() || chance(30) ? block() : observe(load(declared.variable()));
  return make(declared.is, declared.type, declared.slot, {initial, block({rest(in.with(declared)), last_use})});
}

node generator::pointer_declaration(const scope& in, bool spans_barriers, const body_maker& rest) {
  const scalar type = any_type();
  name declared = declare(kind::let_pointer, type, !in.pure() && chance(60));
  const auto local = find_name(in, [&](const name& each) {
    return each.writable && each.type == type && (each.is == kind::let || each.is == kind::let_array);
  });
  const bool to_local = declared.writable && local && chance(50);
  declared.reach = (to_local ? local->is == kind::let_array : cells_adjoin_ || !declared.writable) ? 3 : 1;

  const auto target = [&] {
    if (!to_local) return declared.writable ? own_cells_start(type, in) : input_element(type, in, 0);
    return local->is == kind::let ? local->variable()
                                  : make(kind::array_element, type, local->slot, {index_below(2, in, 0)});
  };
  const node moved = make(kind::repoint, type, declared.slot, {target()});
  const node first = in.branch_free || spans_barriers || chance(50) ? block() : branch(comparison(in, 0), moved);
  const node pointee = make(kind::pointee, type, declared.slot, {index_below(declared.reach, in, 0)});
  return make(kind::let_pointer, type, declared.slot,
              {target(), block({first, rest(in.with(declared)), in.pure() ? block() : observe(load(pointee))})});
}

// A for, while, do or endless loop, each with a counter that bounds it. It is uniform if the scope is.
node generator::loop(const scope& in, const body_maker& body) {
  name counter = declare(kind::let, scalar::int32, false);
  counter.uniform = in.uniform;
  scope inner = in.with(counter);
  inner.may_break = true;
  ++inner.loop_depth;

  const node start = chance(75) ? constant(0) : index_below(2, in, 0);
  const node bound =
      chance(30) ? constant(between(1, 4)) : binary(operation::add, index_below(4, in, 0), between(0, 1));
  node more = compare(operation::less, load(counter.variable()), bound);
  if (chance(25)) more = both(more, condition(inner, 0));
  const node step = make(kind::update, operation::add, {counter.variable(), constant(one_of({1, 1, 1, 2}))});

  inner.uniform = false;
  const int form = between(0, 9);
  const node exit = branch(more, block(), make(kind::break_loop, {}));
  const node made = form < 5   ? make(kind::for_loop, {more, step, body(inner)})
                    : form < 7 ? make(kind::for_loop, {more, block(), block({step, body(inner)})})
                    : form < 9 ? make(kind::do_loop, {more, block({step, body(inner)})})
                               : make(kind::for_loop, {constant(1, scalar::boolean), step, block({exit, body(inner)})});
  const node last_use = in.pure() || chance(60) ? block() : observe(load(counter.variable()));
  return make(kind::let, scalar::int32, counter.slot, {start, block({made, last_use})});
}

// A short plain loop, which the tracer unrolls.
node generator::host_loop(const scope& in, const body_maker& body) {
  name counter = declare(kind::host_loop, scalar::int32, false);
  counter.uniform = true;
  scope inner = in.with(counter);
  inner.may_break = true;
  inner.loop_depth += 2;
  const node bound =
      binary(operation::add, constant(between(1, 2)), compare(operation::greater_equal, host_value(in), 2));
  budget_ -= 2;
  return make(kind::host_loop, scalar::int32, counter.slot, {make(kind::host, {bound}), body(inner)});
}

// A plain loop without device branches, which the tracer rolls.
node generator::long_host_loop(const scope& in) {
  const node bound = binary(operation::add, constant(between(20, longest_host_loop / 2 - 30)), host_value(in));
  const name counter = declare(kind::host_loop, scalar::int32, false);
  scope inner = in.with(counter);
  inner.branch_free = true;
  return make(
      kind::host_loop, scalar::int32, counter.slot,
      {make(kind::host, {bound}), block({simple_statement(inner), chance(50) ? simple_statement(inner) : block()})});
}

node generator::statement(const scope& in, int depth) {
  --budget_;
  const auto nested = [&](const scope& inner) { return statements(inner, depth - 1); };
  if (depth > 0 && in.loop_depth < 2 && !in.pure() && chance_for_passes(5)) return list_loop(in, nested);
  if (!in.pure() && chance_for_passes(5)) return masked_gather(in);
  const int pick = depth <= 0 ? between(42, 99) : between(0, 99);
  if (pick < 20) return branch(condition(in, 2), nested(in), chance(50) ? nested(in) : block());
  if (pick < 24 && in.loop_depth < 2 && !in.pure()) return window_loop(in, nested);
  if (pick < 38 && in.loop_depth < 3) return loop(in, nested);
  if (pick < 40 && in.loop_depth < 2) return host_loop(in, nested);
  if (pick < 42 && in.loop_depth == 0) return long_host_loop(in);
  if (pick < (in.may_break ? 65 : 50))
    return branch(condition(in, 1), block({chance(50) ? simple_statement(in) : block(), jump(in)}));
  return simple_statement(in);
}

node generator::statements(const scope& in, int depth) {
  if (budget_ > 0 && chance(25)) {
    --budget_;
    return declaration(in, false, [&](const scope& inner) { return statements(inner, depth); });
  }
  node made = block({statement(in, budget_ > 0 ? depth : 0)});
  while (budget_ > 0 && chance(55)) made.children.push_back(statement(in, depth));
  return made;
}

}  // namespace differential
