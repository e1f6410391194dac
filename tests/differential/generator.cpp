// The frame of a random program: its launches, memories, helper functions and kernel.
#include "generator.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "support/lockstep.hpp"

namespace differential {
namespace {

void number_lines(node& tree, std::uint32_t& line, bool only_statements) {
  if (is_statement(tree.is) || !only_statements) tree.line = ++line;
  for (node& child : tree.children) number_lines(child, line, only_statements);
}

}  // namespace

int generator::items() const { return static_cast<int>(testing::launcher::size_of(extent_)); }
int generator::tile_items() const { return static_cast<int>(testing::launcher::size_of(made_.tile)); }

bool generator::has_collectives() const {
  const std::vector<std::vector<int>> shapes = shapes_with_collectives();
  return for_passes_ && std::find(shapes.begin(), shapes.end(), made_.tile) != shapes.end();
}

void generator::choose_launches() {
  if (breaks_rules_) {
    extent_ = {between(1, 3)};  // A work-item may take millions of steps.
  } else if (chance(40)) {
    std::vector<std::vector<int>> shapes;
    for_each_tile_shape([&]<int... Lengths>(shape<Lengths...>) { shapes.push_back({Lengths...}); });
    extent_ = made_.tile = one_of(chance_for_passes(25) ? shapes_with_collectives() : shapes);
    for (int& length : extent_) length *= between(1, extent_.size() == 1 ? 3 : 2);
  } else {
    const int rank = one_of({1, 1, 2, 2, 3});
    for (int d = 1; d < rank; ++d) extent_.push_back(between(1, rank == 2 ? 9 : 3));
    extent_.push_back(between(1, rank == 1 ? 200 : 50));
    if (rank == 2 && chance_for_passes(15)) extent_ = {between(3, 6), between(64, 135)};  // Rows of the widest groups.
    // Such an extent makes the lanes follow the first dimension.
    if (rank > 1 && chance_for_passes(12)) {
      for (int& length : extent_) length = between(1, rank == 2 ? 4 : 2);
      extent_[0] = between(64, 75);
    }
  }

  // Captures often start equal to each other and to the program's literals, which tempts the tracer to merge them.
  launch next{extent_};
  next.captured.fill(between(0, 3));
  for (int count = uses_captures_ ? (for_passes_ ? 2 : 3) : one_of({1, 1, 2}); count > 0; --count) {
    for (int& each : std::span(next.captured).first(ways_to_capture))
      if (chance(made_.launches.empty() ? 20 : 60)) each = one_of({between(0, 3), between(8, 12)});
    made_.launches.push_back(next);
    for (std::size_t d = 0; d < extent_.size(); ++d) {
      const int step = made_.tile.empty() ? 1 : made_.tile[d];
      next.extent[d] = chance(50) ? extent_[d] : step * between(1, extent_[d] / step);
    }
  }
}

std::uint64_t generator::memory_for(role of, scalar type) {
  const auto [entry, is_new] = memories_.try_emplace({of, type}, made_.initial.size());
  if (!is_new) return entry->second;

  memory added{memory::layout::line, type, 1, cells * items()};
  if (of == role::input) added.columns = 2 * items() + longest_host_loop + 32;
  if (of == role::tally) added.columns = 8;
  if (of == role::long_tally) added.columns = long_tally_length;
  if (of == role::input_fields || of == role::output_fields) added.columns = fields_ * items();
  if (of == role::input_grid || of == role::output_grid)
    added = {memory::layout::grid, type, items() / extent_.back(), extent_.back()};
  if (of == role::input_records || of == role::output_records) added = {memory::layout::records, type, 1, items()};

  const auto append = [&](auto element) {
    added.bytes.resize(added.bytes.size() + sizeof element);
    std::memcpy(&added.bytes[added.bytes.size() - sizeof element], &element, sizeof element);
  };
  // Runs of one number let whole vectors of work-items agree on a branch.
  const int changes = one_of({100, 100, 5});
  int number = 0;
  for (int i = 0; i < added.whole_rows() * added.whole_columns(); ++i) {
    if (chance(changes)) number = one_of({between(-2, 3), between(-40, 40)});
    if (added.is == memory::layout::records) {
      append(record{number, {1, static_cast<std::int8_t>(number), static_cast<std::int8_t>(i), -4}, number * 0.3});
    } else {
      const node element = constant(ir::is_floating(type) && of != role::tally ? number * 0.3 : number, type);
      ir::with_type(type, [&]<class T>(T) { append(ir::from_bits<T>(element.number)); });
    }
  }
  made_.initial.push_back(std::move(added));
  return entry->second;
}

function generator::draw_helper() {
  function helper{one_of({kind::call, kind::call, kind::reference_call, kind::invoke}), any_type()};
  scope in;
  in.within = &helper;
  slots_ = 0;
  budget_ = between(0, 3);
  for (int count = between(1, 3); count > 0; --count) {
    const bool by_reference = helper.called_by != kind::call && chance(50);
    const scalar type = by_reference ? helper.result : any_type();
    in.names.push_back(declare(by_reference ? kind::let_reference : kind::let, type, !by_reference || !in.pure()));
    helper.parameters.push_back(make(by_reference ? kind::variable : kind::constant, type));
  }
  helper.body = block({statements(in, 2), leave(in)});
  return helper;
}

// A shape for the passes that must be alone, since other code would change how the kernel is lowered.
std::optional<node> generator::lone_shape(const scope& in) {
  if (made_.tile.empty() && chance_for_passes(12)) {  // It gets a single lane.
    budget_ = 2;
    return list_loop(in, [&](const scope& inner) { return statements(inner, 1); });
  }
  if (chance_for_passes(1)) return large_filter(in);                       // It gets a fast copy.
  if (extent_.size() > 1 && chance_for_passes(10)) return small_filter();  // Its rows run together.
  return {};
}

node generator::draw_kernel() {
  if (made_.tile.empty() && chance_for_passes(13)) return chance(35) ? tiny_kernel() : iteration();
  if (made_.tile == std::vector{64} && chance_for_passes(30)) return bounded_kernel();
  const node nest = may_nest_ && chance(12) ? nest_of_helpers() : block();
  slots_ = 0;
  budget_ = breaks_rules_ || nest.is != kind::block ? between(0, 2) : between(2, 14);
  if (chance_for_passes(70)) budget_ /= 2;  // The passes take far longer over a large kernel.
  scope in;
  std::vector<node> initial, results;
  for (int count = between(1, 3); count > 0; --count) {
    const scalar type = any_type();
    initial.push_back(value(type, in, 1));
    in.names.push_back(declare(kind::let, type, true));
    results.push_back(observe(load(in.names.back().variable())));
  }

  std::vector<node> parts{nest};
  if (breaks_rules_) parts.push_back(plain_state(in));
  if (chance_for_passes(20)) parts.push_back(field_stores(in));
  if (chance_for_passes(10)) parts.push_back(table_declaration(in, [](const scope&) { return block(); }));
  if (!made_.tile.empty()) parts.push_back(tiled_body(in));
  if (extent_.size() > 1 && nest.is == kind::block &&
      chance(20)) {  // Alone, since a branch elsewhere would keep rows from running together.
    parts = {product_loop(in)};
    budget_ = 0;
  }
  if (const std::optional<node> alone = lone_shape(in)) {
    parts = {*alone};
    budget_ = 0;
  }
  if (made_.tile.empty() && chance_for_passes(30)) parts.push_back(sink_stores(in));
  while (budget_ > 0) parts.push_back(statements(in, 3));
  parts.insert(parts.end(), results.begin(), results.end());
  node body = block(parts);
  for (std::size_t i = initial.size(); i-- > 0;) body = make(kind::let, initial[i].type, i, {initial[i], body});
  return body;
}

program generator::draw() {
  using enum scalar;
  uses_captures_ = chance(50);
  uses_aggregates_ = chance(40);
  cells_adjoin_ = chance(40);
  tally_operation_ = one_of({operation::atomic_add, operation::atomic_add, operation::atomic_min, operation::atomic_max,
                             operation::atomic_and, operation::atomic_or, operation::atomic_xor});
  types_ = {int32, int32};
  for (int count = between(0, 2); count > 0; --count)
    types_.push_back(one_of({uint32, uint32, float32, float32, int64, uint64, float64, int8, uint8, int16, uint16}));
  if (chance_for_passes(25)) types_.push_back(float32);
  if (for_passes_) {
    fields_ = between(1, 4);
    made_.is_checked = chance(5);
  }

  choose_launches();
  for (int count = between(0, 3); count > 0; --count) made_.helpers.push_back(draw_helper());
  made_.body = draw_kernel();
  testing::require_defined(slots_ <= most_slots, "it has too many names");

  // Some stand for code in which one template or macro holds every comparison and subscript.
  const bool only_statements = !breaks_rules_ && !for_passes_ && chance(10);
  std::uint32_t line = 1;
  for (function& helper : made_.helpers) number_lines(helper.body, line, only_statements);
  number_lines(made_.body, line, only_statements);
  made_.has_positions = !only_statements;
  return made_;
}

example generate(std::uint64_t seed, rules by, repertoire from) {
  for (std::mt19937_64 seeds(seed);;) {
    try {
      program drawn = generator(seeds(), by, from).draw();
      std::vector<memories> expected = expected_results(drawn);
      return {std::move(drawn), std::move(expected)};
    } catch (const testing::undefined_behaviour&) {
      continue;
    }
  }
}

}  // namespace differential
