// Random places to read and write, chosen so that no two work-items race.
#include "generator.hpp"

namespace differential {

// The row-major number of the global (0) or local (1) index, over its first dimensions.
node generator::flat_index(int space, std::size_t dimensions) const {
  if (dimensions == 0) return constant(0);
  const std::size_t last = dimensions - 1;
  node coordinate = make(kind::coordinate, scalar::int32, 3 * std::uint64_t(space) + last);
  if (last == 0) return coordinate;
  const int length = (space == 0 ? extent_ : made_.tile)[last];
  return binary(operation::add, binary(operation::multiply, flat_index(space, last), length), coordinate);
}

node generator::index_below(int limit, const scope& in, int depth) {
  if (depth < 0 || limit == 1 || chance(35)) return constant(between(0, limit - 1));
  const node any = value(scalar::int32, in, depth);
  if ((limit & (limit - 1)) == 0 && chance(70)) return binary(operation::bit_and, any, limit - 1);
  if (chance(30)) return binary(operation::minimum, binary(operation::maximum, any, 0), limit - 1);
  return convert(scalar::int32, binary(operation::modulo, convert(scalar::uint32, any), limit));
}

node generator::own_cell(scalar type, const scope& in, int depth) {
  if (type == scalar::int32 && chance(25))
    return make(kind::grid_element, type, memory_for(role::output_grid), {row(), column()});
  const node cell = index_below(cells, in, depth);
  const node at = cells_adjoin_ ? binary(operation::add, binary(operation::multiply, item(), cells), cell)
                                : binary(operation::add, binary(operation::multiply, cell, items()), item());
  return make(kind::element, type, memory_for(role::output, type),
              {convert(one_of({scalar::int32, scalar::int32, scalar::int32, scalar::uint32, scalar::int64}), at)});
}

node generator::element_of(role of, scalar type, node subscript) {
  return make(kind::element, type, memory_for(of, type), {std::move(subscript)});
}

// An own cell that, where cells adjoin, has two more after it.
node generator::own_cells_start(scalar type, const scope& in) {
  const node at = !cells_adjoin_
                      ? item()
                      : binary(operation::add, binary(operation::multiply, item(), cells), index_below(2, in, 0));
  return make(kind::element, type, memory_for(role::output, type), {at});
}

node generator::input_element(scalar type, const scope& in, int depth) {
  node at = index_below(one_of({8, 13, 32}), in, depth);
  if (chance(30)) at = make(kind::host, scalar::int32, 0, {host_value(in)});
  if (!in.uniform && chance(60)) {
    const node reversed = binary(operation::subtract, constant(items()), item());
    at = binary(operation::add, one_of({item(), item(), binary(operation::multiply, item(), 2), reversed}), at);
  }
  return make(kind::element, type, memory_for(role::input, type), {at});
}

// The value one step away in the input grid, or a default beyond its edge.
node generator::neighbour(const scope& in) {
  const std::uint64_t grid = memory_for(role::input_grid);
  std::vector<node> at{row(), column()};
  const bool across = chance(60), forwards = chance(50);
  node& moved = at[across ? 1 : 0];
  const int length = across ? made_.initial[grid].columns : made_.initial[grid].rows;
  const node inside = forwards ? compare(operation::less, moved, length - 1) : compare(operation::greater, moved, 0);
  moved = binary(forwards ? operation::add : operation::subtract, moved, 1);
  return make(kind::choice, scalar::int32, 0,
              {inside, load(make(kind::grid_element, scalar::int32, grid, at)), leaf(scalar::int32, in)});
}

node generator::record_place(bool writable, const scope& in) {
  const auto local = find_name(in, [](const name& each) { return each.is == kind::let_record; });
  if (local && chance(70)) return local->variable();
  if (writable || chance(30)) return make(kind::element, scalar::int32, memory_for(role::output_records), {item()});
  return make(kind::element, scalar::int32, memory_for(role::input_records),
              {chance(50) ? item() : index_below(items(), in, 0)});
}

std::optional<node> generator::member(scalar type, bool writable, const scope& in) {
  if (!uses_aggregates_ || in.uniform) return {};
  if (type != scalar::int32 && type != scalar::float64 && type != scalar::int8) return {};
  node chosen = make(kind::member, type, 0, {record_place(writable, in)});
  if (type == scalar::int8) chosen.children.push_back(index_below(4, in, 0));
  return chosen;
}

std::optional<node> generator::named_place(scalar type, bool writable, const scope& in, int depth) {
  const auto found = find_name(in, [&](const name& each) {
    if (each.type != type || each.is == kind::host_loop || each.is == kind::let_record) return false;
    if (each.is != kind::let_tile) return each.writable || !writable;
    return in.tile == tile_use::own_cell ? !in.uniform : in.tile == tile_use::read_any && !writable;
  });
  if (!found) return {};
  const auto at = [&](kind is, node subscript) { return make(is, type, found->slot, {std::move(subscript)}); };
  // Subscripts may hold places in turn, so the depth must sometimes fall.
  const int deeper = chance(50) ? depth : depth - 1;
  if (found->is == kind::let_array) return at(kind::array_element, index_below(int{array_length}, in, deeper));
  if (found->is == kind::let_pointer) return at(kind::pointee, index_below(found->reach, in, deeper));
  if (found->is != kind::let_tile) return found->variable();
  if (in.tile == tile_use::own_cell) return at(kind::tile_element, item_in_tile());
  if (in.uniform || chance(40)) return at(kind::tile_element, index_below(tile_items(), in, deeper));
  const node mirrored = binary(operation::subtract, constant(tile_items() - 1), item_in_tile());
  const node rotated = binary(operation::modulo, binary(operation::add, item_in_tile(), between(1, 5)), tile_items());
  return at(kind::tile_element, chance(50) ? mirrored : rotated);
}

node generator::readable_place(scalar type, const scope& in, int depth) {
  if (chance(15))
    if (const auto part = member(type, false, in)) return *part;
  if (!in.uniform && chance(30)) return writable_place(type, in, depth - 1);
  return input_element(type, in, chance(50) ? depth : depth - 1);
}

// A writable place that is the same object on every path.
node generator::fixed_place(scalar type, const scope& in, int depth) {
  if (chance(55))
    if (const auto named = named_place(type, true, in, depth)) return *named;
  if (chance(20))
    if (const auto part = member(type, true, in)) return *part;
  return own_cell(type, in, depth);
}

node generator::writable_place(scalar type, const scope& in, int depth) {
  if (depth < 0 || in.branch_free) return fixed_place(type, in, depth);
  if (chance(25))
    if (const auto called = call(kind::reference_call, type, in, 0)) return *called;
  if (chance(6))
    return make(kind::place_choice, type, 0, {comparison(in, 0), fixed_place(type, in, 0), fixed_place(type, in, 0)});
  return fixed_place(type, in, depth);
}

}  // namespace differential
