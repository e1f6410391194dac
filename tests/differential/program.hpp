// A random kernel as a syntax tree, with the data and the launches that it is tried on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"

namespace differential {

namespace ir = amp::detail::ir;
using ir::operation;
using ir::scalar;

// Each comment gives the meaning of node::number, and then the children in brackets.
enum class kind : std::uint8_t {
  // Values. Only an atomic or a collective has an effect, and neither is ever an operand, so the order of operands does
  // not matter.
  constant,    // The bits.
  host,        // (int worked out on the host from constants, binaries, comparisons and the next two kinds)
  capture,     // Which capture; ([host int that is added to the number])
  counter,     // The slot of a plain int, such as a host loop's counter.
  coordinate,  // 3 * (0 for global, 1 for local, 2 for tile) + the dimension.
  flat_index,  // 0 for the item in the launch, 1 in the tile, 2 for its row; (how it is computed)
  load,        // (place)
  unary,       // (operand)
  binary,      // (left, right)
  compare,     // (left, right)
  both,        // (left, right) of &&
  either,      // (left, right) of ||
  choice,      // (condition, if true, if false) of ?:
  select,      // The same, without a branch.
  convert,     // (operand)
  narrowed,    // (operand), a float by way of a half or an int by way of a 16-bit enum
  vector_sum,  // (left, right), floats or ints, added as components of short vectors
  maths,       // (operands...) of a maths function; an inexact result is then rounded to a whole number of sixteenths
  mul_hi,      // (left, right)
  relaxed,     // 0 if the product comes first; (factor, factor, term), added or subtracted within `amp::relaxed`
  call,        // The function; (arguments...)
  atomic,      // (place, operand)
  collective,  // A `collective`; (value or condition[, int]). The int is a source, a lane or a scan's first value.

  // Places.
  variable,        // The slot.
  element,         // The memory; (subscript)
  grid_element,    // The memory; (row, column)
  array_element,   // The slot; (subscript)
  tile_element,    // The slot; (subscript)
  pointee,         // The slot; (subscript)
  member,          // (variable or element that is a record[, subscript]); the type says which member.
  place_choice,    // (condition, if true, if false)
  reference_call,  // The function; (arguments...)
  plain_copy,      // (host int), as a plain argument or variable
  plain_alias,     // (capture or counter), as a plain reference

  // Statements. A declaration's number is its slot, and its last child is its scope.
  block,          // (statements...)
  let,            // (value or plain_copy, scope)
  let_reference,  // (place, scope)
  let_pointer,    // (place, scope)
  let_record,     // (record, scope)
  let_array,      // (scope)
  let_table,      // (scope), an array that starts as {3, 0, 41, 5}
  let_tile,       // (scope)
  assign,         // (place, value)
  plain_assign,   // The slot; (host int)
  update,         // (place, value) of +=, -= or ^=
  swap,           // (place, place)
  copy_record,    // (to, from)
  repoint,        // The slot; (place)
  advance,        // The slot; (int)
  discard,        // (atomic)
  invoke,         // The function; (arguments...)
  branch,         // (condition, if true, if false)
  for_loop,       // (condition, step, body)
  do_loop,        // (condition, body)
  host_loop,      // The slot; (host bound, body)
  break_loop,
  continue_loop,
  leave,  // ([value or place]) of return
  barrier
};

// The first three take a condition.
enum class collective : std::uint8_t {
  tile_any,
  tile_all,
  sub_group_ballot,
  tile_reduce,
  sub_group_reduce,
  tile_inclusive_scan,
  tile_exclusive_scan,
  tile_broadcast,
  sub_group_shuffle
};

// The types of the values that the other collectives take.
template <class T>
concept shared_number = std::is_same_v<T, int> || std::is_same_v<T, float> || std::is_same_v<T, std::uint64_t>;

constexpr bool is_value(kind of) { return of < kind::variable; }
constexpr bool is_statement(kind of) { return of >= kind::block; }

// Whether the bits of a maths function's result may differ from one device to another.
constexpr bool is_inexact(operation op) {
  return op != operation::fmin && op != operation::fmax && op != operation::fabs && op != operation::floor;
}

struct node {
  kind is = kind::block;
  scalar type = scalar::int32;
  std::uint64_t number = 0;
  std::vector<node> children{};
  operation op = operation::constant;
  std::uint32_t line = 1;  // What the tracer is told is its place in the source.

  const node& operator[](std::size_t child) const { return children[child]; }
};

// A function's arguments fill its first slots: a place is passed by reference.
struct function {
  kind called_by = kind::invoke;
  scalar result = scalar::int32;
  std::vector<node>
      parameters{};  // A constant, variable, plain_copy or plain_alias, standing for its type and for how it is passed.
  node body{};
  bool is_in_nest = false;  // Only the next helper of its nest calls it.
};

// It has no padding, whose bytes would be unspecified.
struct record {
  std::int32_t id;
  std::int8_t tags[4];
  double weight;
};

// A kernel sees it through a section that leaves `margin` elements, or rows and columns, on each side.
struct memory {
  enum class layout : std::uint8_t { line, grid, records };

  static constexpr int margin = 3;

  layout is = layout::line;
  scalar type = scalar::int32;  // A grid's is int32.
  int rows = 1;
  int columns = 0;
  std::vector<std::byte> bytes{};

  [[nodiscard]] int whole_rows() const { return is == layout::grid ? rows + 2 * margin : 1; }
  [[nodiscard]] int whole_columns() const { return columns + 2 * margin; }
  [[nodiscard]] std::size_t element_bytes() const { return is == layout::records ? sizeof(record) : ir::size_of(type); }
};

using memories = std::vector<memory>;

inline constexpr std::size_t most_slots = 128;
inline constexpr std::size_t array_length = 4;
inline constexpr std::size_t tile_length = 64;  // No tile has more work-items.

// In turn, the kernel gets these by value, by reference, through `this` and from a global.
inline constexpr std::size_t ways_to_capture = 4;
using captures = std::array<int, 64>;

// For each way, the copy that is read. Nothing is read before its use, which a compiler may also put off.
using capture_sources = std::array<const captures*, ways_to_capture>;

struct launch {
  std::vector<int> extent;
  captures captured{};
};

struct program {
  std::vector<int> tile;  // Empty for a simple launch.
  std::vector<function> helpers;
  node body;
  memories initial;  // Every launch starts from these.
  std::vector<launch> launches;
  bool has_positions = true;      // Otherwise all comparisons and subscripts have the same one.
  int most_steps = 5'000;         // Of one work-item.
  bool is_checked = false;        // Whether its subscripts are checked as it runs.
  std::uint64_t device_seed = 0;  // Chooses the devices that it is lowered for, and the hooks that are set.
};

template <int... Lengths>
struct shape {};

// Calls `action` with each shape of tile that a program may have.
template <class Action>
void for_each_tile_shape(Action action) {
  [&](auto... shapes) { (action(shapes), ...); }(shape<7>{}, shape<16>{}, shape<37>{}, shape<64>{}, shape<3, 5>{},
                                                 shape<4, 16>{}, shape<8, 8>{}, shape<2, 19>{}, shape<2, 3, 4>{},
                                                 shape<2, 2, 16>{});
}

// Collectives are slow to compile for each shape, so only these have them. device_collectives.hpp has the same list.
inline std::vector<std::vector<int>> shapes_with_collectives() { return {{37}, {64}, {4, 16}}; }

// The first rule may be broken. A nest of helpers keeps the rules, but its relaunches need the tracer to see its
// frames.
enum class rules : std::uint8_t { kept, kept_without_nests, broken };

// Programs that are made for the passes have more shapes of launch and of statement, and call maths functions.
enum class repertoire : std::uint8_t { basic, for_passes };

struct example {
  program code;
  std::vector<memories> expected;  // See expected_results.
};

// A program whose behaviour is defined. One seed gives one program, for as long as the compiler stays the same.
example generate(std::uint64_t seed, rules by, repertoire from);

// The number in an environment variable.
std::uint64_t setting(const char* variable, std::uint64_t otherwise);

std::string to_string(const program& printed);

// What plain C++ leaves in memory after each launch. Throws testing::undefined_behaviour.
std::vector<memories> expected_results(const program& run);

// What the library leaves in memory after one launch.
struct result {
  std::size_t launch = 0;
  memories contents;
  std::string how{};  // If a launch is run in several ways, the words that say which this was.
};

struct outcome {
  std::vector<result> results;  // At least one for each launch.
  bool used_host = false;       // Some launch that was to be interpreted gave no IR.
};

// How the library is made to run a program. lowering.hpp has one more.
using route = std::function<outcome(const program&)>;

outcome by_recovery(const program& run);  // The recovered IR is interpreted.
outcome by_driver(const program& run);    // On the default device.

// A program, as small as a greedy search can make it, that is still defined and for which `fails` still holds.
program shrink(program failing, const std::function<bool(const program&)>& fails);

}  // namespace differential
