// The printer, the parser and the two verifiers.
#include "support/ir_text.hpp"

#include <string>

#include "support/catch.hpp"

namespace {

using testing::kernel_of;
namespace ir = amp::detail::ir;

TEST_CASE("every part of a kernel is printed as it was parsed") {
  const std::string text = R"(kernel example rank 2 tile 4 16
memory 0 global
memory 1 tile 256
parameter 0 f32
format 0 "%d; \22\5c\0a"
variable 0 i32 carried
variable 1 f32x8 scratch
  %0: i32 = local_index[1]
  %1: i32 = constant[-3]
  %2: u64 = constant[18446744073709551615]
  %3: f32 = constant[0.100000001]
  %4: f64 = constant[-0]
  %5: f32 = constant[#2143289345]
  %6: f64 = constant[-inf]
  %7: f32 = parameter[0]
  %8: f32 = sqrt[1] %7
  %9: f32x8 = broadcast %8
  assign[1] %9
  assign[0] %0
  loop[1]
    %10: i32 = read[0]
    %11: bool = less %10 %1
    branch[2] %11
      exit[1]
    otherwise
      print[0] %10
    %12: i32 = add %10 %1
    assign[0] %12
  store[1] %0 %3
)";
  const ir::kernel kernel = kernel_of(text);
  CHECK(ir::to_string(kernel) == text);
  CHECK(kernel.formats.at(0) == "%d; \"\\\n");
  CHECK(kernel.body.at(3).immediate == ir::to_bits(0.1F));
}

TEST_CASE("text by hand may name values, leave out labels and hold comments") {
  CHECK(testing::canonical(R"(
    memory 0 global
    %yes: bool = constant[1]  ; always
    branch %yes
        %index: i32 = global_index[0]
        store[0] %index %index
  )") == R"(kernel parsed rank 1
memory 0 global
  %0: bool = constant[1]
  branch[1] %0
    %1: i32 = global_index[0]
    store[0] %1 %1
)");
}

TEST_CASE("a mistake in the text is reported with its line") {
  CHECK_THROWS_WITH(ir::parse("\n%a: i32 = add %b %b"), mentions("line 2 of the IR uses %b"));
  CHECK_THROWS_WITH(ir::parse("%a: int = constant[1]"), mentions("needs a type"));
  CHECK_THROWS_WITH(ir::parse("%a: i32 = konstant[1]"), mentions("needs an operation"));
  CHECK_THROWS_WITH(ir::parse("%a: i32 = constant[1.5]"), mentions("needs an integer"));
  CHECK_THROWS_WITH(ir::parse("%a: i32 ="), mentions("ends too soon"));
  CHECK_THROWS_WITH(ir::parse("%a: i32 = constant[1]\n%a: i32 = constant[2]"), mentions("defines %a again"));
  CHECK_THROWS_WITH(ir::parse("fence[1]\n  fence[1]"), mentions("is not indented like"));
  CHECK_THROWS_WITH(ir::parse("  fence[1]\nfence[1]"), mentions("is indented less"));
  CHECK_THROWS_WITH(ir::parse("block\notherwise"), mentions("follows no branch"));
  CHECK_THROWS_WITH(ir::parse("memory 1 global"), mentions("must declare number 0 first"));
}

TEST_CASE("the verifier holds the rules for variables") {
  const std::string start = R"(
variable 0 i32 result
variable 1 i32 carried
variable 2 i32 scratch
%i: i32 = global_index[0]
%c: bool = less %i %i
)";
  const auto with = [&](const char* rest) { return kernel_of(start + rest); };
  CHECK_NOTHROW(with("branch %c\n assign[0] %i\notherwise\n assign[0] %i\n%r: i32 = read[0]"));
  CHECK_NOTHROW(with("branch %c\n assign[0] %i\notherwise\n exit[0]\n%r: i32 = read[0]"));
  CHECK_NOTHROW(with("assign[1] %i\nloop\n %r: i32 = read[1]\n assign[1] %r"));
  CHECK_NOTHROW(with("branch %c\n assign[2] %i\n%r: i32 = read[2]\n%s: i32 = read[2]"));
  CHECK_NOTHROW(with("block[1]\n branch %c\n  exit[1]\n assign[0] %i\n branch %c\n  exit[1]\n %r: i32 = read[0]"));
  CHECK_NOTHROW(with("loop\n assign[0] %i\n branch %c\n  %r: i32 = read[0]"));

  CHECK_THROWS_WITH(with("branch %c\n assign[0] %i\n%r: i32 = read[0]"), mentions("joins a way"));
  CHECK_THROWS_WITH(with("block[1]\n branch %c\n  exit[1]\n assign[0] %i\n%r: i32 = read[0]"), mentions("joins a way"));
  CHECK_THROWS_WITH(with("assign[1] %i\nloop\n %r: i32 = read[1]"), mentions("joins a way"));
  CHECK_THROWS_WITH(with("loop\n %r: i32 = read[1]\n assign[1] %r"), mentions("has not been assigned"));
  CHECK_THROWS_WITH(with("assign[0] %i\nassign[0] %i\n%r: i32 = read[0]"), mentions("overwrites"));
  CHECK_THROWS_WITH(with("assign[0] %i\nloop\n %r: i32 = read[0]\n assign[0] %r"), mentions("after its read"));
  CHECK_THROWS_WITH(with("assign[1] %i\n%r: i32 = read[1]\nassign[1] %i\n%s: i32 = read[1]"), mentions("second read"));
  CHECK_THROWS_WITH(with("assign[0] %i\nbarrier[1]\n%r: i32 = read[0]"), mentions("stands between"));
  CHECK_THROWS_WITH(
      with("assign[1] %i\nloop\n %r: i32 = read[1]\n branch %c\n  assign[1] %r\n otherwise\n  assign[1] %i"),
      mentions("third assignment"));
}

}  // namespace
