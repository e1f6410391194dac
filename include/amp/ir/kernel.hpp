// A kernel as plain data: typed values in structured control flow, with no pointers.
//
// A value is defined once and is visible to the later statements of its region, nested ones included. What leaves a
// construct, or passes from one turn of a loop to the next, goes through a variable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail::ir {

using value = std::uint32_t;  // Index into kernel::values.
using label = std::uint32_t;  // Names one branch, block or loop.

inline constexpr value no_value = ~value{0};
inline constexpr label kernel_label = 0;  // An exit to this label ends the work-item.

struct statement;
using region = std::vector<statement>;  // Control that reaches the end falls out of it, or repeats if it is a loop's.

struct statement {
  operation op = operation::constant;
  value result = no_value;
  std::vector<value> operands{};
  std::uint64_t immediate = 0;  // The table of operations says what it means.
  source_position where{};      // Known for branches, barriers and accesses to memory.
  region body{};
  region otherwise{};
};

// A variable of the first two kinds hands one value from one statement to another: on every way through the kernel,
// its assignments and reads alternate, and it has a single read statement. Only a result may be left unread, on
// a way that skips its read. No barrier stands between an assignment and its read. Passes rely on all that, and
// `verify_variables` checks it.
enum class variable_kind : std::uint8_t {
  result,   // Assigned on each way out of a construct, and read after it. Every assignment stands before the read.
  carried,  // Assigned once before a loop and once at the end of its body, and read at the start of the body.
  scratch   // Assigned and read anywhere, as a variable of C is. The vectoriser keeps masks and blends in these.
};

struct variable {
  type of;
  variable_kind kind = variable_kind::scratch;

  [[nodiscard]] bool is_carried() const { return kind == variable_kind::carried; }
};

enum class address_space : std::uint8_t {
  global,    // A buffer argument. Two global memories never overlap.
  constant,  // A small read-only buffer argument.
  tile,      // Shared by a tile, and not initialised.
  item,      // Private to a work-item, and not initialised.
  thread     // In a kernel lowered for a CPU: private to the thread that runs many work-items, and not initialised.
};

// Bytes that loads and stores address. One memory may be accessed as several types, each naturally aligned.
struct memory {
  address_space space = address_space::global;
  std::size_t bytes = 0;  // Zero for global memory, whose size is not part of the kernel.

  // For global memory: a parameter that holds the index at which one of its views starts. That says nothing of the
  // accesses, unless `starts_at_view`. Then all indices count from there, and all elements are of one size.
  std::optional<std::uint32_t> view_start{};
  bool starts_at_view = false;
};

struct kernel {
  std::string name;       // An identifier made from the launch's file and line.
  int rank = 1;           // Of the launch, up to 128.
  std::vector<int> tile;  // The tile's extent; empty for a simple launch.
  std::vector<memory> memories;
  std::vector<scalar> parameters;    // Host values that each launch supplies.
  std::vector<std::string> formats;  // For `print`, in OpenCL C's printf syntax.
  std::vector<type> values;
  std::vector<variable> variables;
  label labels = 1;  // How many are in use.
  region body;

  value add_value(type of) {
    values.push_back(of);
    return static_cast<value>(values.size() - 1);
  }

  std::uint32_t add_variable(variable added) {
    variables.push_back(added);
    return static_cast<std::uint32_t>(variables.size() - 1);
  }

  label add_label() { return labels++; }
};

}  // namespace amp::detail::ir
