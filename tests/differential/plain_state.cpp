// Programs that break the first rule: a plain cap, counter or tally changes under a device condition.
#include <algorithm>

#include "generator.hpp"

namespace differential {
namespace {

node plain_assign(const name& target, const node& number) {
  return make(kind::plain_assign, scalar::int32, target.slot, {number});
}

node let_plain(const name& declared, const node& scope) {
  return make(kind::let, scalar::int32, declared.slot, {make(kind::plain_copy, {constant(0)}), scope});
}

node add_one(const name& to) { return make(kind::update, operation::add, {to.variable(), constant(1)}); }

}  // namespace

// From 1 to a billion. The small are the most common, since they are the quickest to try.
int generator::any_size() {
  const int bits = one_of({between(1, 5), between(1, 5), between(3, 6), between(3, 6), between(3, 7), between(4, 7),
                           chance(30) ? 8 : between(2, 6), chance(25) ? between(9, 12) : between(13, 30)});
  return between(1 << (bits - 1), (1 << bits) - 1);
}

// A number of turns that only the device knows: just under `turns`, just over it, or far from it.
node generator::near_turns(int turns) {
  const node offset = binary(operation::multiply, item(), one_of({1, 1, 3, -1}));
  return binary(operation::add, offset, one_of({turns - 1, turns, turns, turns + 2, turns / 2}));
}

node generator::plain_test(const node& variable, const node& size) {
  return host(compare(one_of({operation::equal, operation::greater_equal}), variable, size), scalar::boolean);
}

// What a turn does besides counting: perhaps a plain loop of its own, and perhaps a device branch.
node generator::turn_work(const scope& in) {
  const node seen = observe(load(in.names.back().variable()));
  if (chance(65)) return chance(25) ? branch(comparison(in, 0), seen) : seen;
  const name counter = declare(kind::host_loop, scalar::int32, false);
  const bool branches = chance(20);
  const node bound = host(constant(branches ? between(2, 3) : one_of({between(2, 6), between(30, 40)})));
  const node tap = observe(host(counter.plain()));
  return make(kind::host_loop, scalar::int32, counter.slot, {bound, branches ? branch(comparison(in, 0), tap) : tap});
}

// for (int k = 0; k < size; ++k) { ...; if (converged) break; }
node generator::capped_loop(const scope& in, const node& size, int turns) {
  const name progress = declare(kind::let, scalar::int32, false);
  const name counter = declare(kind::host_loop, scalar::int32, false);
  const int late_turn = turns * 2 / 3;
  const node special = chance(25)   ? branch(plain_test(counter.plain(), constant(late_turn)), observe(constant(5)))
                       : chance(30) ? observe(host(counter.plain()))
                                    : block();
  const node converged = compare(operation::greater_equal, load(progress.variable()), near_turns(turns));
  const bool special_on_exit = chance(50);
  const node exit = block({special_on_exit ? special : block(), chance(85) ? make(kind::break_loop, {}) : block()});
  const node body = block(
      {turn_work(in.with(progress)), special_on_exit ? block() : special, add_one(progress), branch(converged, exit)});
  const node loop = make(kind::host_loop, scalar::int32, counter.slot, {host(size), body});
  return make(kind::let, scalar::int32, progress.slot,
              {constant(0), block({loop, observe(load(progress.variable()))})});
}

// int count = 0; for (val<int> i = 0; i < n; ++i) { if (matches) ++count; ... } and then some use of the count.
node generator::counting_loop(const scope& in, const node& size, int turns) {
  const name progress = declare(kind::let, scalar::int32, false);
  const name count = declare(kind::host_loop, scalar::int32, false);
  node next = binary(operation::add, count.plain(), one_of({1, 1, 1, 2}));
  if (chance(15)) next = binary(operation::modulo, next, binary(operation::add, size, 1));
  node counting = plain_assign(count, next);
  const node matches = compare(operation::not_equal, load(progress.variable()), between(-3, 2));
  const name has_matched = declare(kind::host_loop, scalar::int32, false);
  const bool counts_edges = chance(10);  // if (matches && !has_matched) ++count;
  if (counts_edges) {
    const node is_edge = host(compare(operation::equal, has_matched.plain(), 0), scalar::boolean);
    const node is_odd = compare(operation::not_equal, binary(operation::bit_and, load(progress.variable()), 1), 0);
    counting = branch(is_odd, block({branch(is_edge, counting), plain_assign(has_matched, constant(1))}),
                      plain_assign(has_matched, constant(0)));
  } else if (chance(60)) {
    counting = branch(matches, counting);
  }
  const node test = plain_test(count.plain(), size);
  const int use = between(0, 9);
  const node within = use < 2   ? branch(test, make(kind::break_loop, {}))
                      : use < 4 ? branch(test, observe(constant(9)))
                                : block();
  const node after = use < 4 || use == 9 ? block() : use < 8 ? observe(test) : observe(host(count.plain()));
  const node more = compare(operation::less, load(progress.variable()), near_turns(counts_edges ? 2 * turns : turns));
  // A size of zero may turn the counter off: if (size != 0 && ++count == size) ...
  node counted = block({counting, within});
  if (chance(50)) counted = branch(host(compare(operation::not_equal, size, 0), scalar::boolean), counted);
  const node loop = make(kind::for_loop, {more, add_one(progress), block({turn_work(in.with(progress)), counted})});
  const node whole = make(kind::let, scalar::int32, progress.slot, {constant(0), block({loop, after})});
  return let_plain(count, counts_edges ? let_plain(has_matched, whole) : whole);
}

// Branches in sequence build a mask or a count, of which one value matters.
node generator::plain_mask() {
  const name mask = declare(kind::host_loop, scalar::int32, false);
  const bool is_count = chance(50);
  node made = block();
  int wanted = 0;
  for (int bit = 0, bits = is_count ? between(3, 40) : (chance(90) ? between(3, 8) : between(9, 24)); bit < bits;
       ++bit) {
    const int weight = is_count ? 1 : 1 << bit, threshold = between(0, 2);
    wanted += threshold == 0 ? weight : 0;  // What the first work-item gets.
    made.children.push_back(branch(compare(operation::greater_equal, item(), threshold),
                                   plain_assign(mask, binary(operation::add, mask.plain(), weight))));
  }
  made.children.push_back(observe(host(compare(operation::equal, mask.plain(), wanted), scalar::boolean)));
  return let_plain(mask, made);
}

// The size is a literal, or a capture that changes between launches. A loop runs to about that size, if it can in time.
node generator::plain_state(const scope& in) {
  constexpr int most_turns = 300'000;
  made_.most_steps = 40 * most_turns;
  if (chance(10)) return plain_mask();
  const int first_size = any_size();
  const int turns = first_size < 5'000 || (first_size < most_turns && chance(50)) ? first_size : between(1, 100);
  node size = constant(first_size);
  if (chance(40)) {
    size = make(kind::capture, scalar::int32, ways_to_capture + engine_() % ways_to_capture);
    made_.launches.resize(2, made_.launches.back());
    const bool is_first = chance(50);
    made_.launches[is_first ? 0 : 1].captured[size.number] = first_size;
    made_.launches[is_first ? 1 : 0].captured[size.number] = chance(40) ? 0 : between(1, std::min(2 * turns, 60));
  } else {
    made_.launches.resize(1);
  }
  return chance(50) ? capped_loop(in, size, turns) : counting_loop(in, size, turns);
}

}  // namespace differential
