// Makes random programs that have no data race. They obey the three rules for kernels, or break the first on request.
//
// It only makes overflow and the like unlikely: the reference run finds them, and the program is then drawn again.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <random>
#include <utility>

#include "program.hpp"

namespace differential {

inline node make(kind is, scalar type, std::uint64_t number = 0, std::vector<node> children = {}) {
  return {is, type, number, std::move(children)};
}

inline node make(kind is, std::vector<node> children) { return make(is, scalar::int32, 0, std::move(children)); }

// A node with the type of its first child.
inline node make(kind is, operation op, std::vector<node> children) {
  const scalar type = is == kind::compare ? scalar::boolean : children[0].type;
  return {is, type, 0, std::move(children), op};
}

inline node constant(double number, scalar type = scalar::int32) {
  return make(kind::constant, type, ir::with_type(type, [&]<class T>(T) {
                using through = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
                return ir::to_bits(static_cast<T>(static_cast<through>(number)));
              }));
}

inline node binary(operation op, node a, node b) { return make(kind::binary, op, {std::move(a), std::move(b)}); }
inline node binary(operation op, const node& a, int b) { return binary(op, a, constant(b, a.type)); }
inline node compare(operation op, node a, node b) { return make(kind::compare, op, {std::move(a), std::move(b)}); }
inline node compare(operation op, const node& a, int b) { return compare(op, a, constant(b, a.type)); }
inline node convert(scalar to, const node& from) { return from.type == to ? from : make(kind::convert, to, 0, {from}); }
inline node load(const node& place) { return make(kind::load, place.type, 0, {place}); }
inline node assign(const node& place, node value) {
  return make(kind::assign, place.type, 0, {place, std::move(value)});
}
inline node both(node a, node b) { return make(kind::both, scalar::boolean, 0, {std::move(a), std::move(b)}); }
inline node block(std::vector<node> statements = {}) { return make(kind::block, std::move(statements)); }
inline node host(const node& number, scalar type = scalar::int32) { return make(kind::host, type, 0, {number}); }
inline node barrier() { return make(kind::barrier, {}); }

inline node branch(node condition, node if_true, node if_false = block()) {
  return make(kind::branch, {std::move(condition), std::move(if_true), std::move(if_false)});
}

// Something declared. `is` is the kind of its declaration.
struct name {
  kind is = kind::let;
  scalar type = scalar::int32;
  std::uint64_t slot = 0;
  bool writable = false;  // For a pointer, whether what it points at is.
  bool uniform = false;
  int reach = 1;  // How many elements a pointer may be subscripted to.

  [[nodiscard]] node variable() const { return make(kind::variable, type, slot); }
  [[nodiscard]] node plain() const { return make(kind::counter, type, slot); }
};

// What the work-items may do with tile memory between the barriers round the present statement.
enum class tile_use : std::uint8_t { own_cell, read_any, add_atomically };

// What may be generated at one point of a program.
struct scope {
  std::vector<name> names;
  const function* within = nullptr;  // Null in the kernel itself.
  int loop_depth = 0;
  bool may_break = false;
  bool may_return = true;
  bool branch_free = false;
  bool uniform = false;  // Values must be the same throughout a tile.
  tile_use tile = tile_use::own_cell;

  [[nodiscard]] bool pure() const { return within != nullptr && within->called_by != kind::invoke; }

  [[nodiscard]] scope with(name declared) const {
    scope inner = *this;
    inner.names.push_back(declared);
    return inner;
  }

  [[nodiscard]] scope only_uniform() const {
    scope same = *this;
    same.uniform = true;
    return same;
  }
};

class generator {
 public:
  generator(std::uint64_t seed, rules by, repertoire from)
      : engine_(seed),
        breaks_rules_(by == rules::broken),
        may_nest_(by == rules::kept),
        for_passes_(from == repertoire::for_passes) {
    made_.device_seed = seed;
  }

  program draw();

 private:
  // An input is only read, each work-item has `cells` elements of an output to itself, and a tally only gets atomics.
  // A sink is an output that is never read.
  enum class role : std::uint8_t {
    input,
    output,
    tally,
    input_grid,
    output_grid,
    input_records,
    output_records,
    input_fields,
    output_fields,
    long_tally,
    sink
  };
  using body_maker = std::function<node(const scope&)>;

  static constexpr int cells = 4;
  static constexpr int longest_host_loop = 200;
  static constexpr int long_tally_length = 4100;  // Four more than lower/cpu/private_atomics.hpp gathers.

  int between(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
  bool chance(int percent) { return between(0, 99) < percent; }

  // In the basic repertoire this draws no number, so that it does not change the program that a seed gives.
  bool chance_for_passes(int percent) { return for_passes_ && chance(percent); }

  template <class T>
  T one_of(const std::vector<T>& options) {
    return options[engine_() % options.size()];
  }

  template <class T>
  T one_of(std::initializer_list<T> options) {
    return one_of(std::vector<T>(options));
  }

  template <class Test>
  std::optional<name> find_name(const scope& in, Test test) {
    std::vector<name> found;
    for (const name& each : in.names)
      if (test(each) && (each.uniform || !in.uniform)) found.push_back(each);
    return found.empty() ? std::nullopt : std::optional(one_of(found));
  }

  // generator.cpp: the frame of a program.
  void choose_launches();
  function draw_helper();
  node draw_kernel();
  std::optional<node> lone_shape(const scope& in);
  std::uint64_t memory_for(role of, scalar type = scalar::int32);
  [[nodiscard]] int items() const;
  [[nodiscard]] int tile_items() const;
  [[nodiscard]] bool has_collectives() const;
  scalar any_type() { return one_of(types_); }

  // expressions.cpp
  node value(scalar type, const scope& in, int depth);
  node leaf(scalar type, const scope& in);
  node literal(scalar type);
  node host_value(const scope& in);
  node arithmetic(scalar type, const scope& in, int depth);
  node conversion(scalar type, const scope& in, int depth);
  node guarded(scalar type, const scope& in, int depth);
  node condition(const scope& in, int depth);
  node comparison(const scope& in, int depth);
  std::optional<node> call(kind is, scalar type, const scope& in, int depth);

  // places.cpp
  [[nodiscard]] node flat_index(int space, std::size_t dimensions) const;
  [[nodiscard]] node item() const { return make(kind::flat_index, scalar::int32, 0, {flat_index(0, extent_.size())}); }
  [[nodiscard]] node item_in_tile() const {
    return make(kind::flat_index, scalar::int32, 1, {flat_index(1, extent_.size())});
  }
  [[nodiscard]] node row() const {
    return make(kind::flat_index, scalar::int32, 2, {flat_index(0, extent_.size() - 1)});
  }
  [[nodiscard]] node column() const { return make(kind::coordinate, scalar::int32, extent_.size() - 1); }
  node index_below(int limit, const scope& in, int depth);
  node own_cell(scalar type, const scope& in, int depth);
  node element_of(role of, scalar type, node subscript);
  node own_cells_start(scalar type, const scope& in);
  node input_element(scalar type, const scope& in, int depth);
  node neighbour(const scope& in);
  node record_place(bool writable, const scope& in);
  std::optional<node> named_place(scalar type, bool writable, const scope& in, int depth);
  std::optional<node> member(scalar type, bool writable, const scope& in);
  node readable_place(scalar type, const scope& in, int depth);
  node fixed_place(scalar type, const scope& in, int depth);
  node writable_place(scalar type, const scope& in, int depth);

  // statements.cpp
  name declare(kind is, scalar type, bool writable);
  node statements(const scope& in, int depth);
  node statement(const scope& in, int depth);
  node simple_statement(const scope& in);
  node observe(const node& seen);
  node atomic(const scope& in);
  node observe_once(const node& effect);
  node private_atomic(const scope& in);
  node jump(const scope& in);
  node leave(const scope& in);
  node declaration(const scope& in, bool spans_barriers, const body_maker& rest);
  node pointer_declaration(const scope& in, bool spans_barriers, const body_maker& rest);
  node loop(const scope& in, const body_maker& body);
  node host_loop(const scope& in, const body_maker& body);
  node long_host_loop(const scope& in);

  // shapes.cpp
  node window_loop(const scope& in, const body_maker& body);
  node product_loop(const scope& in);

  // pass_shapes.cpp
  node maths_call(scalar type, const scope& in, int depth);
  node divided_column(const scope& in);
  node field_stores(const scope& in);
  node adjacent_loads(scalar type, const scope& in);
  node tally_update(const scope& in);
  node table_declaration(const scope& in, const body_maker& rest);
  node guarded_phase(const scope& in);
  node list_loop(const scope& in, const body_maker& body);
  node large_filter(const scope& in);

  // processor_shapes.cpp
  node scrambled(scalar type, const scope& in, int depth);
  node bit_function(scalar type, const scope& in, int depth);
  node relaxed_sum(scalar type, const scope& in, int depth);
  node four_loads(const node& first);
  node wide_load(scalar type, const scope& in);
  node sink_element(scalar type, int cell);
  node sink_stores(const scope& in);
  node masked_gather(const scope& in);
  node iteration();
  node small_filter();
  node tiny_kernel();
  node bounded_kernel();

  // nests.cpp
  node nest_of_helpers();
  node nest_call(const std::vector<kind>& passed, bool has_subscript, const scope& in, int side);
  node nest_leaf(const scope& in);
  void part_captures();

  // plain_state.cpp
  int any_size();
  node plain_state(const scope& in);
  node capped_loop(const scope& in, const node& size, int turns);
  node counting_loop(const scope& in, const node& size, int turns);
  node plain_mask();
  node turn_work(const scope& in);
  node plain_test(const node& variable, const node& size);
  node near_turns(int turns);

  // barriers.cpp
  node tiled_body(const scope& in);
  node last_barrier_in_branch(const scope& in);
  node together(const scope& in, int depth);
  node statement_together(const scope& in, int depth);
  node collective_call(const scope& in);
  node collective_use(const scope& in, const body_maker& body);
  node phase(const scope& in, int depth);
  node tree_reduction(const scope& in);
  node exit_by_tile_memory(const scope& in);
  name any_tile(const scope& in);

  std::mt19937_64 engine_;
  bool breaks_rules_;
  bool may_nest_;
  bool for_passes_;
  program made_;
  std::vector<std::uint64_t> nest_captures_;  // Those that a nest of helpers names.
  std::vector<int> extent_;                   // No launch exceeds it.
  std::vector<scalar> types_;
  std::map<std::pair<role, scalar>, std::uint64_t> memories_;
  std::uint64_t slots_ = 0;
  int budget_ = 0;  // Statements left for the present function.
  bool uses_captures_ = false;
  bool uses_aggregates_ = false;  // Arrays, records, pointers and atomics.
  bool cells_adjoin_ = false;     // Otherwise neighbouring work-items have neighbouring cells.
  int fields_ = 1;                // The elements that each work-item has in a memory of fields.
  operation tally_operation_ = operation::atomic_add;
};

}  // namespace differential
