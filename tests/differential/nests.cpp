// Helpers nested under device branches, which hand down captures that start equal and then part.
//
// On the first launch every way through such a nest does the same, so the tracer may take them all for one.
#include "generator.hpp"

namespace differential {

// The innermost helper uses its plain arguments in a loop, so that the kernel has too many paths to follow them all.
node generator::nest_leaf(const scope& in) {
  node used = constant(0);
  for (const name& each : in.names) {
    const node number = each.writable ? make(kind::capture, scalar::int32, 0, {each.plain()}) : each.plain();
    used = binary(operation::add, binary(operation::multiply, used, 7), host(number));
  }
  const name counter = declare(kind::let, scalar::int32, false);
  const node more = compare(operation::less, load(counter.variable()), between(1, 3));
  const node step = make(kind::update, operation::add, {counter.variable(), constant(1)});
  const bool uses_late = chance(30);
  const node loop = make(kind::for_loop, {more, step, uses_late ? block() : observe(used)});
  return make(kind::let, scalar::int32, counter.slot,
              {constant(0), block({loop, uses_late ? observe(used) : block()})});
}

// Each argument is one of the caller's own or a capture. A subscript, which comes last, gains a bit for the side taken.
node generator::nest_call(const std::vector<kind>& passed, bool has_subscript, const scope& in, int side) {
  node called = make(kind::invoke, scalar::int32, made_.helpers.size() - 1);
  for (const kind by : passed) {
    node argument = make(kind::capture, scalar::int32, engine_() % std::tuple_size_v<captures>);
    if (in.names.empty() || chance(25)) {
      nest_captures_.push_back(argument.number);
    } else {
      argument = in.names[engine_() % passed.size()].plain();
    }
    called.children.push_back(make(by, {argument}));
  }
  if (has_subscript) {
    const node so_far = in.names.empty() ? constant(0) : in.names.back().plain();
    called.children.push_back(
        make(kind::plain_copy, {binary(operation::add, binary(operation::multiply, so_far, 2), side)}));
  }
  return called;
}

// Adds the helpers, and gives the call of the outermost.
node generator::nest_of_helpers() {
  const bool has_subscript = chance(35);
  std::vector<kind> passed(between(has_subscript ? 0 : 1, 3));
  for (kind& each : passed) each = one_of({kind::plain_copy, kind::plain_alias});
  const int depth = one_of({between(2, 5), 6});
  for (int level = 0; level <= depth; ++level) {
    function helper{.is_in_nest = true};
    scope in;
    slots_ = 0;
    // Here a name is a subscript if it is marked as writable.
    for (std::size_t each = 0; each < passed.size() + (has_subscript ? 1 : 0); ++each) {
      in.names.push_back(declare(kind::host_loop, scalar::int32, each == passed.size()));
      helper.parameters.push_back(make(each < passed.size() ? passed[each] : kind::plain_copy, scalar::int32));
    }
    if (level == 0) {
      helper.body = nest_leaf(in);
    } else {
      const node bit = binary(operation::bit_and, item(), 1 << (level - 1));
      const node calls = branch(compare(operation::equal, bit, 0), nest_call(passed, has_subscript, in, 0),
                                nest_call(passed, has_subscript, in, 1));
      helper.body = block({calls, !passed.empty() && chance(20) ? observe(host(in.names[0].plain())) : block()});
    }
    made_.helpers.push_back(std::move(helper));
  }
  node call = nest_call(passed, has_subscript, {}, 0);
  for (std::uint64_t each = 0; has_subscript && each < 4; ++each) nest_captures_.push_back(engine_() % (1U << depth));
  part_captures();
  return call;
}

// After the first launch, each changes one capture, and may undo the changes before it.
void generator::part_captures() {
  launch next{extent_};
  next.captured.fill(between(0, 3));
  const launch first = next;
  made_.launches = {first};
  for (int count = between(1, 3); count > 0; --count) {
    if (chance(50)) next = first;
    next.captured[one_of(nest_captures_)] = between(4, 12);
    made_.launches.push_back(next);
  }
}

}  // namespace differential
