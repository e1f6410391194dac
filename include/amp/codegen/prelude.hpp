// The pragmas, types and helper functions that precede a kernel. Each appears only if the kernel asks for it.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "amp/codegen/spelling.hpp"
#include "amp/ir/atomic_update.hpp"
#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"
#include "amp/simplify/checks.hpp"

namespace amp::detail::codegen {

// Replaces each key in `text`, in the order given.
inline std::string fill_in(std::string text, std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  for (const auto& [key, replacement] : fields) {
    for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + replacement.size())) {
      text.replace(at, key.size(), replacement);
    }
  }
  return text;
}

// The operations that ir::atomic_update needs, as OpenCL C on floating-point numbers.
struct text_arithmetic {
  static std::string sum(const std::string& a, const std::string& b) { return binary(ir::operation::add, a, b); }

  static std::string binary(ir::operation op, const std::string& a, const std::string& b) {
    return a + ' ' + std::string(ir::facts(op).spelling) + ' ' + b;
  }

  static std::string select(const std::string& test, const std::string& if_true, const std::string& if_false) {
    return '(' + test + " ? " + if_true + " : " + if_false + ')';
  }
};

class prelude {
 public:
  // A floating-point atomic is a loop of compare-and-swap. Its first guess at the old value is a plain load or, with
  // this set, zero.
  bool atomics_start_from_zero = false;

  // Whether to leave it to the compiler to fuse a `multiply_add`. A CPU's might decide otherwise for each size of
  // vector.
  bool compiler_may_fuse = false;

  // Whether a vector is loaded from global memory by `wide_load_function`.
  bool aligns_wide_loads = false;

  [[nodiscard]] std::string text() const {
    std::string pragmas = "#pragma OPENCL FP_CONTRACT OFF\n";
    for (const std::string& extension : extensions_) pragmas += "#pragma OPENCL EXTENSION " + extension + " : enable\n";
    return pragmas + definitions_;
  }

  void enable(const std::string& extension) { extensions_.insert(extension); }
  [[nodiscard]] bool enables(const std::string& extension) const { return extensions_.contains(extension); }

  // Clang warns of every call that passes a vector wider than the machine's, although all such calls are inlined.
  void allow_wide_vectors() {
    definitions_ +=
        "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wunknown-warning-option\"\n"
        "#pragma clang diagnostic ignored \"-Wpsabi\"\n#endif\n";
  }

  // Moves each scalar `cos` into a function of its own, where a compiler cannot join it with a `sin`.
  void keep_cosines_apart() {
    define("cos_apart", R"(__attribute__((noinline, overloadable)) static float $name(float x) { return cos(x); }
__attribute__((noinline, overloadable)) static double $name(double x) { return cos(x); }
#define cos $name
)");
  }

  // A type through which memory may be accessed whatever else it holds, aligned only as one element is.
  std::string aliasing_type(ir::type of) {
    return define("any_" + type_name(of), "typedef " + type_name(of) + " __attribute__((may_alias, aligned(" +
                                              std::to_string(ir::size_of(of.element)) + "))) $name;\n");
  }

  // A macro (type, vector) that converts a vector. Drivers define convert_* lane by lane, and their compilers do not
  // always turn that back into one instruction.
  std::string vector_conversion() {
    return define("CONVERT", R"(#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define $name(type, vector) __builtin_convertvector(vector, type)
#else
#define $name(type, vector) convert_##type(vector)
#endif
)");
  }

  // A macro for a * b + c. It calls fma only where the processor has that instruction, since fma is otherwise very
  // slow.
  std::string multiply_add() {
    return define("MULTIPLY_ADD", R"(#if defined(__FMA__) || defined(__aarch64__) || defined(FP_FAST_FMAF)
#define $name(a, b, c) fma(a, b, c)
#else
#define $name(a, b, c) ((a) * (b) + (c))
#endif
)");
  }

  // The same for any operands. `mad` would be shorter, but OpenCL 1.2 sets no bound on its error.
  std::string multiply_add(ir::type of) {
    if (!compiler_may_fuse) return multiply_add();
    const std::string text =
        "static $type $name($type a, $type b, $type c) {\n#pragma OPENCL FP_CONTRACT ON\n  return a * b + c;\n}\n";
    return define("multiply_add_" + type_name(of), fill_in(text, {{"$type", type_name(of)}}));
  }

  // A function (report, site, subscript, extent, work-item...). Only the first work-item to fail fills in the report.
  // A copy of it for each check would take the driver many times as long to build.
  std::string report_fault(int rank) {
    const std::string text = R"(__attribute__((noinline))
static int $name(global int* report, int site, long subscript, long extent$item_parameters) {
  if (atomic_cmpxchg(report + $site, 0, site) != 0) return 0;
  report[$subscript] = (int)subscript;
  report[$subscript + 1] = (int)(subscript >> 32);
  report[$extent] = (int)extent;
  report[$extent + 1] = (int)(extent >> 32);
$item_stores  return 1;
}
)";
    namespace field = passes::report_field;
    std::string parameters, stores;
    for (std::size_t d = 0; d < static_cast<std::size_t>(rank); ++d) {
      parameters += ", int item" + std::to_string(d);
      stores += "  report[" + std::to_string(field::item + d) + "] = item" + std::to_string(d) + ";\n";
    }
    return define("report_fault", fill_in(text, {{"$item_parameters", parameters},
                                                 {"$item_stores", stores},
                                                 {"$site", std::to_string(field::site)},
                                                 {"$subscript", std::to_string(field::subscript)},
                                                 {"$extent", std::to_string(field::extent)}}));
  }

  // A function (pointer, operands...) that returns the old value.
  std::string atomic(ir::operation op, ir::scalar of, const std::string& space) {
    const bool wide = ir::size_of(of) == 8;
    const std::string action(ir::facts(op).spelling);
    const std::string family = wide ? "atom_" : "atomic_";
    if (wide) enable("cl_khr_int64_base_atomics");
    const bool is_basic = op == ir::operation::atomic_add || op == ir::operation::atomic_exchange ||
                          op == ir::operation::atomic_compare_exchange;
    if (!ir::is_floating(of)) {
      if (wide && !is_basic) enable("cl_khr_int64_extended_atomics");
      return family + action;
    }
    std::string text = R"(static $type $name(volatile $space $type* at, $type operand) {
$shortcut  $word seen = $guess, expected;
  do {
    expected = seen;
    const $type old = as_$type(expected);
    seen = $swap((volatile $space $word*)at, expected, as_$word($update));
  } while (seen != expected);
  return as_$type(seen);
}
)";
    if (op == ir::operation::atomic_compare_exchange) {
      text = R"(static $type $name(volatile $space $type* at, $type expected, $type desired) {
  return as_$type($swap((volatile $space $word*)at, as_$word(expected), as_$word(desired)));
}
)";
    }
    const auto update = ir::atomic_update<text_arithmetic, std::string>({}, op, of, "old", "operand");
    return define("atomic_" + action + '_' + space + '_' + type_name({of}),
                  fill_in(text, {{"$shortcut", op == ir::operation::atomic_add ? native_addition(wide) : ""},
                                 {"$guess", atomics_start_from_zero ? "0" : "*(volatile $space $word*)at"},
                                 {"$type", type_name({of})},
                                 {"$word", wide ? "ulong" : "uint"},
                                 {"$space", space},
                                 {"$swap", family + "cmpxchg"},
                                 {"$update", update}}));
  }

  // Adds a definition, in which `$name` stands for its name, unless it is there already. Returns the name.
  std::string define(const std::string& name, std::string text) {
    if (names_.insert(name).second) definitions_ += '\n' + fill_in(std::move(text), {{"$name", name}});
    return name;
  }

 private:
  // The runtime defines this macro if the device has the instruction: see runtime/opencl/vendor_functions.hpp. NVIDIA's
  // flushes subnormal numbers to zero. Adding a number as large as this cannot give one, and rounds any one away.
  static std::string native_addition(bool is_double) {
    return std::string("#ifdef AMP_NATIVE_ADD_$space_$type\n  if (fabs(operand) >= ") +
           (is_double ? "0x1p-968" : "0x1p-101f") + ") return AMP_NATIVE_ADD_$space_$type(at, operand);\n#endif\n";
  }

  std::set<std::string> extensions_;
  std::set<std::string> names_;
  std::string definitions_;
};

}  // namespace amp::detail::codegen
