// The passes of the CPU form that move or replace single statements: hoisting, thread memory, private atomics and
// inline maths.
#include <cstddef>
#include <string>

#include "amp/lower/cpu/hoisting.hpp"
#include "amp/lower/cpu/inline_maths.hpp"
#include "amp/lower/cpu/private_atomics.hpp"
#include "amp/lower/cpu/thread_memory.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

// A loop that loads its bound, with one more statement before that load and one more after its test.
std::string loop_to_loaded_bound(const std::string& before_load, const std::string& after_test) {
  return R"(
    memory 0 global
    memory 1 global
    format 0 "here"
    variable 0 i32 carried
    %i: i32 = global_index[0]
    %never: bool = less %i %i
    assign[0] %i
    loop[1]
      %k: i32 = read[0]
      )" +
         before_load + R"(
      %end: i32 = load[0] %i
      %done: bool = greater_equal %k %end
      branch %done
        exit[1]
      )" +
         after_test + R"(
      %next: i32 = add %k %i
      assign[0] %next
  )";
}

bool is_bound_hoisted(const std::string& before_load, const std::string& after_test) {
  const std::string result = after(passes::hoist_loop_invariants, loop_to_loaded_bound(before_load, after_test));
  return result.find("load[0]") < result.find("loop");
}

TEST_CASE("hoisting moves what is invariant, and leaves reads and what depends on them") {
  const std::string input = R"(
    memory 0 global
    variable 0 i32 carried
    %i: i32 = global_index[0]
    assign[0] %i
    loop
      %k: i32 = read[0]
      %side: i32 = load[0] %i
      %square: i32 = multiply %side %side
      %next: i32 = add %k %square
      assign[0] %next
  )";
  CHECK(after(passes::hoist_loop_invariants, input) == canonical(R"(
    memory 0 global
    variable 0 i32 carried
    %i: i32 = global_index[0]
    assign[0] %i
    %side: i32 = load[0] %i
    %square: i32 = multiply %side %side
    loop
      %k: i32 = read[0]
      %next: i32 = add %k %square
      assign[0] %next
  )"));
}

TEST_CASE("hoisting leaves a load whose memory may change in the loop") {
  CHECK(is_bound_hoisted("", "store[1] %k %k"));
  CHECK(!is_bound_hoisted("", "store[0] %k %k"));
  CHECK(!is_bound_hoisted("", "branch %never\n        store[0] %k %k"));
  CHECK(!is_bound_hoisted("", "%old: i32 = atomic_add[1] %k %k"));
  CHECK(!is_bound_hoisted("", "barrier[2]"));
  CHECK(!is_bound_hoisted("", "fence[2]"));
}

TEST_CASE("hoisting stops at the first construct or effect") {
  CHECK(is_bound_hoisted("%other: i32 = load[1] %k", ""));
  CHECK(!is_bound_hoisted("branch %never\n        exit[1]", ""));
  CHECK(!is_bound_hoisted("print[0]", ""));
}

TEST_CASE("hoisting takes nothing out of a branch") {
  const std::string input = R"(
    memory 0 global
    %i: i32 = global_index[0]
    %never: bool = less %i %i
    branch %never
      %x: i32 = load[0] %i
  )";
  CHECK(after(passes::hoist_loop_invariants, input) == canonical(input));
}

ir::kernel in_thread_memory_for_eight(const std::string& text) {
  ir::kernel kernel = kernel_of(text);
  passes::move_to_thread_memory(kernel, passes::find_mixed_sizes(kernel), 8, [](passes::builder& build) {
    return build.emit(ir::operation::lane_index, {ir::scalar::int32});
  });
  return kernel;
}

TEST_CASE("thread memory interleaves private arrays, and gives each memory margins") {
  const ir::kernel moved = in_thread_memory_for_eight(R"(
    memory 0 tile 64
    memory 1 item 16
    memory 2 global
    memory 3 constant 16
    %i: i32 = local_index[0]
    %wide: i64 = convert %i
    %x: i32 = load[0] %i
    %y: f64 = load[3] %i
    store[1] %wide %y
    store[2] %i %x
  )");
  CHECK(memories_of(moved) == "thread 320, thread 384, global, constant 16");
  CHECK(outline(moved) == unindented(R"(
    %0: i32 = load[0] local_index[0] + 32
    %1: f64 = load[3] local_index[0]
    store[1] ((i64(local_index[0]) * 8) + i64(lane_index)) + 16, %1
    store[2] local_index[0], %0
  )"));
}

TEST_CASE("thread memory does not interleave an array that is accessed in two sizes") {
  const ir::kernel moved = in_thread_memory_for_eight(R"(
    memory 0 item 12
    %i: i32 = local_index[0]
    store[0] %i %i
    %byte: u8 = load[0] %i
  )");
  CHECK(memories_of(moved) == "thread 384");
  CHECK(outline(moved) == unindented(R"(
    store[0] ((lane_index * 4) + local_index[0]) + 32, local_index[0]
    %0: u8 = load[0] ((lane_index * 16) + local_index[0]) + 128
  )"));
}

TEST_CASE("thread memory needs no fence, but global memory keeps its own") {
  CHECK(outline(in_thread_memory_for_eight("fence[1]")).empty());
  CHECK(outline(in_thread_memory_for_eight("fence[2]\nfence[3]")) == "fence[2]\nfence[2]\n");
}

TEST_CASE("make_thread_atomics_plain changes atomics on thread memory alone") {
  CHECK(outline_after(passes::make_thread_atomics_plain, R"(
    memory 0 thread 64
    memory 1 global
    %i: i32 = global_index[0]
    %sum: i32 = atomic_add[0] %i %i
    %swapped: i32 = atomic_compare_exchange[0] %i %sum %i
    %shared: i32 = atomic_add[1] %i %swapped
  )") == unindented(R"(
    %0: i32 = load[0] global_index[0]
    store[0] global_index[0], as_i32(as_u32(%0) + as_u32(global_index[0]))
    %1: i32 = load[0] global_index[0]
    store[0] global_index[0], select(as_u32(%1) == as_u32(%0), global_index[0], %1)
    %2: i32 = atomic_add[1] global_index[0], %1
  )"));
}

TEST_CASE("make_tables_global changes constant memory alone") {
  ir::kernel kernel = kernel_of("memory 0 constant 16\nmemory 1 thread 16\nmemory 2 global");
  passes::make_tables_global(kernel);
  CHECK(memories_of(kernel) == "global 16, thread 16, global");
}

std::string with_bins(const std::string& statements) {
  return R"(
memory 0 global
memory 1 global
memory 2 item 64
%i: i32 = global_index[0]
%u: u32 = convert %i
%f: f32 = convert %i
)" + statements;
}

void privatise(ir::kernel& kernel) { passes::privatise_atomics(kernel, passes::choose_private_tables(kernel)); }

std::size_t private_tables_for(const std::string& statements) {
  return passes::choose_private_tables(kernel_of(with_bins(statements))).size();
}

TEST_CASE("privatise_atomics fills a table, updates it, and applies it even after an early exit") {
  ir::kernel kernel = kernel_of(R"(
    memory 0 global
    parameter 0 bool
    %i: i32 = global_index[0]
    %old: i32 = atomic_min[0] %i %i
    %stop: bool = parameter[0]
    branch %stop
      exit[0]
  )");
  privatise(kernel);
  CHECK(memories_of(kernel) == "global, thread 16384");
  CHECK(outline(kernel) == unindented(R"(
    assign[0] 0
    loop[1]
      %0: i32 = read[0]
      branch %0 >= 4096
        exit[1]
      store[1] %0, 2147483647
      assign[0] %0 + 1
    block[2]
      branch u64(global_index[0]) < 4096
        %1: i32 = atomic_min[1] global_index[0], global_index[0]
      otherwise
        %2: i32 = atomic_min[0] global_index[0], global_index[0]
      branch parameter[0]
        exit[2]
    assign[1] 0
    loop[3]
      %3: i32 = read[1]
      branch %3 >= 4096
        exit[3]
      %4: i32 = load[1] %3
      branch %4 != 2147483647
        %5: i32 = atomic_min[0] %3, %4
      assign[1] %3 + 1
  )"));
}

TEST_CASE("privatise_atomics leaves the atomics on other memories") {
  const std::string result =
      outline_after(privatise, with_bins("%a: i32 = atomic_add[0] %i %i\n%b: i32 = atomic_exchange[1] %i %i"));
  CHECK(occurrences(result, "atomic_add") == 3);
  CHECK(occurrences(result, "atomic_exchange") == 1);
  const std::string unfit = with_bins("%a: i32 = atomic_exchange[0] %i %i");
  CHECK(after(privatise, unfit) == canonical(unfit));
}

TEST_CASE("privatise_atomics keeps defined an old value that a loop over the lanes stores") {
  ir::kernel kernel = kernel_of(with_bins("%old: i32 = atomic_add[0] %i %i\nstore[2] %i %old"));
  passes::privatise_atomics(kernel, {{0, passes::private_table{}}});
  CHECK_THAT(outline(kernel), mentions("store[2] global_index[0], 0\n"));
}

TEST_CASE("a private table is chosen only for an operation that may be regrouped") {
  for (const std::string name : {"add", "min", "max", "and", "or", "xor"})
    CHECK(private_tables_for("%a: i32 = atomic_" + name + "[0] %i %i") == 1);
  CHECK(private_tables_for("%a: i32 = atomic_exchange[0] %i %i") == 0);
  CHECK(private_tables_for("%a: i32 = atomic_compare_exchange[0] %i %i %i") == 0);
  CHECK(private_tables_for("%a: f32 = atomic_add[0] %i %f") == 0);
  CHECK(private_tables_for("%a: i32 = atomic_add[2] %i %i") == 0);
}

TEST_CASE("a private table is chosen only where no work-item can tell") {
  const std::string minimum = "%a: i32 = atomic_min[0] %i %i\n";
  CHECK(private_tables_for(minimum + "%b: i32 = atomic_min[0] %i %i") == 1);
  CHECK(private_tables_for(minimum + "%b: i32 = atomic_max[1] %i %i") == 2);
  CHECK(private_tables_for(minimum + "store[1] %i %i") == 1);

  CHECK(private_tables_for(minimum + "%b: i32 = atomic_max[0] %i %i") == 0);
  CHECK(private_tables_for(minimum + "%b: u32 = atomic_min[0] %i %u") == 0);
  CHECK(private_tables_for(minimum + "%b: i32 = load[0] %i") == 0);
  CHECK(private_tables_for(minimum + "store[0] %i %i") == 0);
  CHECK(private_tables_for(minimum + "fence[2]") == 0);
  CHECK(private_tables_for(minimum + "store[1] %i %a") == 0);
  CHECK(private_tables_for(minimum + "%b: i32 = atomic_add[1] %i %i\nstore[2] %i %b") == 0);
}

TEST_CASE("at most eight private tables go on a thread's stack") {
  std::string memories, statements = "%i: i32 = global_index[0]\n";
  for (int memory = 0; memory < 9; ++memory) {
    const std::string number = std::to_string(memory);
    memories += "memory " + number + " global\n";
    statements += "%old" + number + ": i32 = atomic_add[" + number + "] %i %i\n";
  }
  CHECK(passes::choose_private_tables(kernel_of(memories + statements)).size() == 8);
}

// The outline of a kernel that stores the result of `call`, in which %x and %y are the loaded values %0 and %1.
std::string with_inline_maths(const std::string& type, const std::string& call, bool has_double = true) {
  const std::string text = "memory 0 global\nmemory 1 global\n%i: i32 = global_index[0]\n%x: " + type +
                           " = load[0] %i\n%y: " + type + " = load[1] %i\n%z: " + type + " = " + call +
                           "\nstore[0] %i %z";
  return outline_after(passes::inline_maths, text, has_double);
}

// How accurate the polynomials are is measured on a device, in tests/backend/maths.cpp.
TEST_CASE("inline_maths clamps the operand of exp, and needs no call") {
  const std::string result = with_inline_maths("f32", "exp %x");
  CHECK(occurrences(result, "= exp") == 0);
  CHECK(occurrences(result, "select(select(%0 < -104, -104, %0) > 89, 89, select(%0 < -104, -104, %0))") > 0);
}

TEST_CASE("inline_maths calls the driver's logarithm unless the operand is positive, normal and finite") {
  for (const std::string name : {"log", "log2"}) {
    const std::string result = with_inline_maths("f32", name + " %x");
    CHECK(occurrences(result, "branch !((%0 >= 1.17549435e-38) & (%0 < inf))\n  %2: f32 = " + name + " %0\n") == 1);
    CHECK(occurrences(result, "otherwise\n  assign[0] multiply_add(") == 1);
  }
}

TEST_CASE("inline_maths calls the driver for large angles, and keeps huge ones apart") {
  for (const std::string name : {"sin", "cos", "tan"}) {
    const std::string calls =
        "%2: f32 = fabs %0\n"
        "branch %2 > 8192\n"
        "  branch %2 >= 8388608\n"
        "    %3: f32 = " +
        name +
        " %0\n"
        "    assign[0] %3\n"
        "  otherwise\n"
        "    %4: f32 = " +
        name + " select(%2 >= 8388608, 0, %0)\n";
    CHECK(occurrences(with_inline_maths("f32", name + " %x"), calls) == 1);
  }
}

TEST_CASE("inline_maths replaces pow only with doubles, and calls the driver for unusual operands") {
  const std::string call =
      "%2: f32 = fabs %1\n"
      "branch !((((%0 >= 1.17549435e-38) & (%0 < inf)) & (%2 < inf)) | ((%1 > 0) & (as_u32(%0) == 0)))\n"
      "  %3: f32 = pow %0, %1\n";
  const std::string result = with_inline_maths("f32", "pow %x %y");
  CHECK(occurrences(result, call) == 1);
  CHECK(occurrences(result, "assign[0] select((%1 > 0) & (as_u32(%0) == 0), 0, f32(") == 1);
  CHECK(occurrences(result, " < 200, ") > 0);  // These keep the power of two within the range of a double.
  CHECK(occurrences(result, " > -200, ") > 0);
  CHECK(occurrences(with_inline_maths("f32", "pow %x %y", false), "%2: f32 = pow %0, %1\nstore") == 1);
}

TEST_CASE("inline_maths leaves doubles and other functions to the driver") {
  CHECK_THAT(with_inline_maths("f64", "exp %x"), mentions("%2: f64 = exp %0\nstore"));
  CHECK_THAT(with_inline_maths("f32", "atan[1] %x"), mentions("%2: f32 = atan[1] %0\nstore"));
  CHECK_THAT(with_inline_maths("f32", "sqrt[1] %x"), mentions("%2: f32 = sqrt %0\nstore"));
}

TEST_CASE("inline_maths makes fmin and fmax ignore a NaN, and give a tie to the second operand") {
  CHECK_THAT(with_inline_maths("f32", "fmin %x %y"), mentions("select(%1 != %1, %0, select(%0 < %1, %0, %1))"));
  CHECK_THAT(with_inline_maths("f64", "fmax %x %y"), mentions("select(%1 != %1, %0, select(%0 > %1, %0, %1))"));
}

}  // namespace
