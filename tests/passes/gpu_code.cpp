// The passes that matter most on a GPU: relaxed arithmetic, wide loads of tile memory, and the place of tables.
#include <string>

#include "amp/codegen/generate.hpp"
#include "amp/lower/half_conversions.hpp"
#include "amp/lower/scalar/tables.hpp"
#include "amp/lower/scalar/wide_loads.hpp"
#include "amp/simplify/dead_code.hpp"
#include "amp/simplify/relaxed_arithmetic.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/pass_tester.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

const std::string three_floats =
    "parameter 0 f32\nparameter 1 f32\nparameter 2 f32\n"
    "%a: f32 = parameter[0]\n%b: f32 = parameter[1]\n%c: f32 = parameter[2]\n";

TEST_CASE("relax_arithmetic fuses a marked product with a marked sum or difference") {
  const pass_tester pass([](ir::kernel& kernel) { passes::relax_arithmetic(kernel, true); }, three_floats);
  const std::string marked = "%p: f32 = multiply[2] %a %b\n", plain = "%p: f32 = multiply %a %b\n";
  pass.turns(marked + "%r: f32 = add[2] %c %p", plain + "%r: f32 = multiply_add %a %b %c");
  pass.turns(marked + "%r: f32 = subtract[2] %p %c", plain + "%n: f32 = negate %c\n%r: f32 = multiply_add %a %b %n");
  pass.turns(marked + "%r: f32 = subtract[2] %c %p", plain + "%n: f32 = negate %a\n%r: f32 = multiply_add %n %b %c");
  pass.turns(marked + "%r: f32 = add %p %c", plain + "%r: f32 = add %p %c");
  pass.turns(plain + "%r: f32 = add[2] %p %c", plain + "%r: f32 = add %p %c");
  pass.turns("%r: f32 = fma[2] %a %b %c", "%r: f32 = fma %a %b %c");
}

TEST_CASE("relax_arithmetic weakens only a marked fma, on a device with none") {
  const pass_tester pass([](ir::kernel& kernel) { passes::relax_arithmetic(kernel, false); }, three_floats);
  pass.turns("%r: f32 = fma[2] %a %b %c", "%r: f32 = multiply_add %a %b %c");
  pass.keeps("%r: f32 = fma %a %b %c");
}

TEST_CASE("division is quick only if all of it is marked") {
  const auto allows = [](const std::string& text) {
    return passes::allows_quick_division(kernel_of(three_floats + text));
  };
  CHECK(allows("%q: f32 = divide[2] %a %b\n%r: f32 = sqrt[2] %q\n%s: f32 = sqrt[1] %q"));
  CHECK(!allows("%q: f32 = divide[2] %a %b\n%r: f32 = sqrt %q"));
  CHECK(!allows("%q: f32 = divide %a %b\n%r: f32 = sqrt[2] %q"));
  CHECK(!allows("%q: f32 = add[2] %a %b"));
}

struct four_loads {
  std::string space = "tile 256";
  int factor = 4;
  int first = 8;
  std::string between{};  // Before the last load.
  std::string last_type = "f32";
  std::string start = "constant[0]";  // Added to each index.
  bool joins_global = false;

  [[nodiscard]] std::string after_joining() const {
    std::string text =
        "kernel tiled rank 1 tile 4\nmemory 0 " + space +
        "\nparameter 0 i32\nformat 0 \"all\"\n%i: i32 = local_index[0]\n%p: i32 = parameter[0]\n%start: i32 = " +
        start + '\n' + "%factor: i32 = constant[" + std::to_string(factor) +
        "]\n%own: i32 = multiply %i %factor\n%base: i32 = add %start %own\n";
    for (const int lane : {2, 0, 3, 1}) {
      const std::string n = std::to_string(lane);
      if (lane == 1) text += between + '\n';
      text += "%c" + n + ": i32 = constant[" + std::to_string(first + lane) + "]\n%at" + n + ": i32 = add %base %c" +
              n + "\n%x" + n + ": " + (lane == 1 ? last_type : "f32") + " = load[0] %at" + n + '\n';
    }
    ir::kernel kernel = kernel_of(text + "print[0] %x0 %x1 %x2 %x3");
    passes::join_loads(kernel, joins_global);
    return canonical(verified(kernel));
  }

  [[nodiscard]] bool are_joined() const { return occurrences(after_joining(), "load[0]") == 1; }
};

TEST_CASE("join_loads joins four adjacent elements, in any order") {
  const std::string joined = four_loads{}.after_joining();
  CHECK(occurrences(joined, "load[0]") == 1);
  CHECK_THAT(joined, mentions("f32x4 = load[0]") && mentions("constant[2]") && mentions("subtract"));
  CHECK(joined.find("shuffle[2]") < joined.find("shuffle %"));
  CHECK(joined.find("shuffle[3]") < joined.find("shuffle[1]"));
}

TEST_CASE("join_loads leaves loads that are not aligned, alike and sure to run together") {
  CHECK(!four_loads{.space = "global"}.are_joined());
  CHECK(!four_loads{.factor = 6}.are_joined());
  CHECK(!four_loads{.first = 7}.are_joined());
  CHECK(!four_loads{.last_type = "i32"}.are_joined());
  for (const char* between : {"store[0] %i %i", "barrier[1]", "%old: i32 = atomic_add[0] %i %i",
                              "%never: bool = less %i %i\nbranch %never\n  exit[0]"}) {
    CAPTURE(between);
    CHECK(occurrences(four_loads{.between = between}.after_joining(), "x4") == 0);
  }
}

TEST_CASE("join_loads joins global loads from any start of a view or a row, but not those of a stencil") {
  for (const char* start : {"parameter[0]", "multiply %i %p"}) {
    CHECK(four_loads{.space = "global", .start = start, .joins_global = true}.are_joined());
    CHECK(!four_loads{.start = start, .joins_global = true}.are_joined());
  }
  CHECK(!four_loads{.space = "global", .factor = 1, .joins_global = true}.are_joined());
  CHECK(!four_loads{.space = "global", .between = "store[0] %i %i", .joins_global = true}.are_joined());
  CHECK(!four_loads{.space = "constant 256", .joins_global = true}.are_joined());
}

TEST_CASE("a test that moves into a GPU loop's condition keeps its meaning for a NaN, and its value for the body") {
  const ir::kernel kernel = kernel_of(R"(
    memory 0 global
    variable 0 f32 carried
    variable 1 f32 carried
    %i: i32 = global_index[0]
    %start: f32 = load[0] %i
    assign[0] %start
    assign[1] %start
    loop[1]
      %x: f32 = read[0]
      %last: f32 = read[1]
      %is_small: bool = less %x %start
      branch %is_small
        exit[1]
      %square: f32 = multiply %x %x
      %is_large: bool = greater %square %last
      branch %is_large
        exit[1]
      store[0] %i %last
      %next: f32 = add %square %start
      assign[0] %next
      assign[1] %square
  )");
  CHECK_THAT(amp::detail::codegen::generate(kernel, {}, 0).source,
             mentions("while (!(x0 < v1) && !(x0 * x0 > x1))") && mentions("v2 = x0 * x0;") && mentions("x1 = v2;"));
}

TEST_CASE("choose_half_conversions keeps one of the two ways") {
  const auto chosen = [](bool by_device) {
    ir::kernel kernel = kernel_of(R"(
      memory 0 global
      %i: i32 = global_index[0]
      %bits: u32 = load[0] %i
      %long_way: u32 = bit_not %bits
      %half: u32 = half_conversion %bits %long_way
      store[0] %i %half
    )");
    passes::choose_half_conversions(kernel, by_device);
    passes::remove_dead_code(kernel);
    return canonical(verified(kernel));
  };
  CHECK_THAT(chosen(true), mentions("half_conversion") && !mentions("bit_not"));
  CHECK_THAT(chosen(false), !mentions("half_conversion") && mentions("bit_not"));
}

TEST_CASE("make_varying_tables_global moves only a table whose index varies") {
  ir::kernel kernel = kernel_of(R"(
    memory 0 constant 64
    memory 1 constant 64
    memory 2 item 64
    %i: i32 = global_index[0]
    %one: i32 = constant[1]
    %a: f32 = load[0] %i
    %b: f32 = load[1] %one
    %c: f32 = load[2] %i
  )");
  passes::make_varying_tables_global(kernel);
  CHECK_THAT(canonical(kernel), mentions("memory 0 global 64\nmemory 1 constant 64\nmemory 2 item 64"));
}

}  // namespace
