// How the vectoriser accesses memory: split addresses, pairs, interleaved stores, and the choice of access.
#include <cstddef>
#include <optional>
#include <sstream>
#include <string>

#include "amp/lower/simd/interleaving.hpp"
#include "amp/lower/simd/paired_accesses.hpp"
#include "amp/lower/simd/vector_addresses.hpp"
#include "amp/lower/simd/vectorize.hpp"
#include "amp/simplify/simplify.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/named_kernel.hpp"

namespace {

namespace ir = amp::detail::ir;
namespace passes = amp::detail::passes;

// Each test adds statements to these. Memory 0 is the one under test; memory 1 supplies data and takes results.
const std::string start = R"(
memory 0 global
memory 1 global
memory 2 thread 256
parameter 0 i32
parameter 1 bool
format 0 "%d"
%lane: i32 = lane_index
%n: i32 = parameter[0]
%flag: bool = parameter[1]
%one: i32 = constant[1]
%two: i32 = constant[2]
%three: i32 = constant[3]
%x: i32 = add %n %lane
%data: i32 = load[1] %lane
%some: bool = less %lane %n
%even: i32 = multiply %lane %two
%odd: i32 = add %even %one
%red: i32 = multiply %lane %three
%green: i32 = add %red %one
%blue: i32 = add %red %two
)";

// The parts of the index %it. A part that is known only as the kernel runs is a question mark.
std::string address(const std::string& statements) {
  const testing::named_kernel kernel(start + statements);
  const passes::uniformity analysis(kernel.code);
  const passes::linear_analysis linear(kernel.code);
  ir::kernel result = kernel.code;
  passes::builder build(result, result.body);
  const passes::vector_address parts = passes::address_splitter(build, analysis, linear).split(kernel["it"]);
  const auto text_of = [](passes::coefficient of) { return of.known ? std::to_string(*of.known) : "?"; };
  std::string text = text_of(parts.offset);
  if (parts.stride.known != 0) text += " + " + text_of(parts.stride) + " lane";
  if (parts.spread != ir::no_value) text += " + " + text_of(parts.scale) + ' ' + kernel.names[parts.spread];
  return text;
}

const std::string left_whole = "0 + 1 it";

TEST_CASE("vector addresses: an index is split into an offset, a stride and one scaled vector") {
  CHECK(address("%it: i32 = subtract %one %blue") == "-1 + -3 lane");
  CHECK(address("%it: i32 = negate %x") == "? + -1 lane");
  CHECK(address("%it: i32 = multiply %n %lane") == "0 + ? lane");
  CHECK(address("%a: i32 = multiply %data %three\n%it: i32 = add %odd %a") == "1 + 2 lane + 3 data");
  CHECK(address("%it: i32 = select %flag %odd %even") == "? + 2 lane");
}

TEST_CASE("vector addresses: arithmetic may wrap modulo 2^64, and no sooner") {
  CHECK(address("%a: u64 = convert %odd\n%b: u64 = add %a %a\n%it: i64 = convert %b") == "2 + 4 lane");
  CHECK(address("%a: u32 = convert %odd\n%b: u32 = add %a %a\n%it: i64 = convert %b") == "0 + 1 b");
  CHECK(address("%a: i64 = convert %x\n%it: i32 = convert %a") == left_whole);
  CHECK(address("%a: i64 = convert %x\n%it: i32 = convert[1] %a") == "? + 1 lane");
  CHECK(address("%a: u8 = convert %x\n%it: i32 = convert %a") == "0 + 1 a");
}

TEST_CASE("vector addresses: what would need more than one vector is left whole") {
  CHECK(address("%it: i32 = multiply %lane %x") == left_whole);
  CHECK(address("%other: i32 = load[0] %x\n%it: i32 = add %data %other") == left_whole);
  CHECK(address("%it: i32 = select %some %odd %even") == left_whole);
  CHECK(address("%it: i32 = select %flag %odd %red") == left_whole);
  CHECK(address("%it: i32 = select %flag %data %n") == left_whole);
  CHECK(address("%it: i32 = select %flag %n %data") == left_whole);
  CHECK(address("%a: i32 = multiply %n %lane\n%it: i32 = select %flag %a %n") == left_whole);
}

// For each access to memory 0, what `describe` says of it, or a dash.
template <class Finder, class Describe>
std::string for_each_access(const std::string& statements, Describe describe) {
  const testing::named_kernel kernel(start + statements);
  const passes::uniformity analysis(kernel.code);
  const passes::linear_analysis linear(kernel.code);
  const Finder finder(kernel.code, analysis, linear);
  std::string text;
  ir::for_each_statement(kernel.code.body, [&](const ir::statement& each) {
    if (ir::accesses_memory(each) && each.immediate == 0) text += describe(finder, each);
  });
  return text;
}

// L for the lower of a pair, and U for the upper.
std::string pairs(const std::string& statements) {
  return for_each_access<passes::pair_finder>(statements, [](const auto& finder, const ir::statement& access) {
    const std::optional<passes::pairing> own = finder.find(access);
    return !own ? '-' : own->is_lower ? 'L' : 'U';
  });
}

const std::string load_even = "%a: i32 = load[0] %even\n";
const std::string load_odd = "%b: i32 = load[0] %odd\n";
const std::string store_even = "store[0] %even %data\n";
const std::string store_odd = "store[0] %odd %x\n";

TEST_CASE("paired accesses: adjacent loads pair, and adjacent stores, in either order") {
  CHECK(pairs(load_even + load_odd) == "LU");
  CHECK(pairs(store_odd + store_even) == "UL");
  CHECK(pairs(load_even + "%c: i32 = load[0] %data\nstore[1] %x %x\n" + load_odd) == "L-U");
  CHECK(pairs(load_even + load_odd + "%c: i32 = load[0] %odd") == "LU-");
  CHECK(pairs(R"(
%wide: i64 = convert %data
%step: i64 = constant[1]
%next: i64 = add %wide %step
%lower: i32 = convert[1] %wide
%upper: i32 = convert[1] %next
%a: f64 = load[0] %lower
%b: f64 = load[0] %upper)") == "LU");
}

TEST_CASE("paired accesses: the two must be alike, and exactly one element apart") {
  CHECK(pairs("%a: i32 = load[0] %red\n%b: i32 = load[0] %blue") == "--");
  CHECK(pairs(load_even + "%b: i32 = load[0] %green") == "--");
  CHECK(pairs(load_even + "%b: f32 = load[0] %odd") == "--");
  CHECK(pairs(load_even + "%b: i32 = load[1] %odd") == "-");
  CHECK(pairs(load_even + store_odd) == "--");
  CHECK(pairs("%a: i16 = load[0] %even\n%b: i16 = load[0] %odd") == "--");
  CHECK(pairs(R"(
%u: u32 = convert %data
%step: u32 = constant[1]
%next: u32 = add %u %step
%lower: i64 = convert %u
%upper: i64 = convert %next
%a: i32 = load[0] %lower
%b: i32 = load[0] %upper)") == "--");
}

TEST_CASE("paired accesses: an access with a uniform index has no partner") {
  CHECK(pairs("%c: i32 = subtract %x %lane\n%d: i32 = add %n %one\nstore[0] %c %data\nstore[0] %d %n") == "--");
}

TEST_CASE("paired accesses: nothing between the two may tell that one has moved") {
  CHECK(pairs(load_even + "store[0] %data %x\n" + load_odd) == "---");
  CHECK(pairs(load_even + "store[0] %n %n\n" + load_odd) == "---");
  CHECK(pairs(store_even + "%c: i32 = load[0] %data\n" + store_odd) == "---");
  CHECK(pairs(store_even + "store[0] %data %x\n" + store_odd) == "---");
  CHECK(pairs(store_even + "store[0] %n %n\n" + store_odd) == "---");
  const std::string between =
      GENERATE("fence[2]\n", "%c: i32 = atomic_add[1] %n %one\n", "print[0] %x\n", "branch %some\n exit[0]\n");
  CHECK(pairs(load_even + between + load_odd) == "--");
}

// For each store of a group, the number of its field. The last store in the program is followed by a full stop.
std::string fields(const std::string& statements) {
  return for_each_access<passes::interleaving>(statements, [](const auto& finder, const ir::statement& access) {
    const passes::interleaved_stores* group = finder.group_of(access);
    if (group == nullptr) return std::string("-");
    std::size_t field = 0;
    while (group->fields.at(field) != &access) ++field;
    return std::to_string(field) + (group->last == &access ? "." : "");
  });
}

std::string store_at(const std::string& index, const std::string& stored = "%data") {
  return "store[0] " + index + ' ' + stored + '\n';
}

const std::string red_and_green = store_at("%red") + store_at("%green");

TEST_CASE("interleaving: stores that fill a struct are grouped, in any order") {
  CHECK(fields(red_and_green + store_at("%blue")) == "012.");
  CHECK(fields(store_at("%blue") + store_at("%red") + "store[1] %x %x\n" + store_at("%green")) == "201.");
  CHECK(fields(red_and_green + "%a: i32 = load[0] %blue\n" + store_at("%blue")) == "01-2.");
  CHECK(fields("%byte: u8 = convert %data\n" + store_at("%even", "%byte") + store_at("%odd", "%byte")) == "01.");
  CHECK(fields(store_even + store_odd) == "--");
}

TEST_CASE("interleaving: each field must get one store, of one type") {
  CHECK(fields(red_and_green) == "--");
  CHECK(fields(red_and_green + store_at("%green")) == "---");
  CHECK(fields(red_and_green + "%a: i32 = load[0] %blue") == "---");
  CHECK(fields(red_and_green + "%beyond: i32 = add %red %three\n" + store_at("%beyond")) == "---");
  CHECK(fields("%beyond: i32 = add %red %three\n" + store_at("%beyond") + red_and_green) == "---");
  CHECK(fields(red_and_green + "%real: f32 = convert %data\n" + store_at("%blue", "%real")) == "---");
}

TEST_CASE("interleaving: the lanes must be two to four elements apart") {
  const auto fill = [](const std::string& first, int count) {
    std::string text = first + "\n%f0: i32 = add %first %n\n" + store_at("%f0");
    for (int field = 1; field < count; ++field) {
      const std::string name = "%f" + std::to_string(field);
      text += name + ": i32 = add %f" + std::to_string(field - 1) + " %one\n" + store_at(name);
    }
    return fields(text);
  };
  CHECK(fill("%first: i32 = add %even %even", 4) == "0123.");
  CHECK(fill("%first: i32 = add %even %red", 5) == "-----");
  CHECK(fill("%first: i32 = add %lane %one", 1) == "-");
  CHECK(fill("%first: i32 = negate %red", 3) == "---");
  CHECK(fill("%first: i32 = multiply %data %three", 3) == "---");
}

TEST_CASE("interleaving: nothing between the stores may tell that one is late") {
  CHECK(fields(red_and_green + "%a: i32 = load[0] %red\n" + store_at("%blue")) == "----");
  CHECK(fields(red_and_green + "%a: i32 = load[0] %data\n" + store_at("%blue")) == "----");
  CHECK(fields(red_and_green + store_at("%n") + store_at("%blue")) == "----");
  const std::string between =
      GENERATE("fence[2]\n", "%c: i32 = atomic_add[1] %n %one\n", "print[0] %x\n", "branch %some\n exit[0]\n");
  CHECK(fields(red_and_green + between + store_at("%blue")) == "---");
}

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + by.size())) {
    text.replace(at, part.size(), by);
  }
  return text;
}

// The outline for four lanes, with `lane` and `n` for short. It starts with a line break, as a raw string does.
std::string vectorised(const std::string& statements) {
  ir::kernel kernel = testing::kernel_of(start + statements);
  passes::vectorize(kernel, 4);
  passes::simplify(kernel);
  const std::string text = '\n' + testing::outline(kernel);
  return replaced(replaced(replaced(text, "lane_index", "lane"), "parameter[0]", "n"), "broadcast(n)", "n");
}

// %it is loaded from `index`, and then stored to memory 1.
std::string load_from(const std::string& index, const std::string& memory = "0") {
  return "%it: i32 = load[" + memory + "] " + index + "\nstore[1] %lane %it\n";
}

// The statements run in the lanes below %n. The empty block keeps the vectoriser from making a copy with no mask.
std::string under_mask(const std::string& statements) {
  std::string text = "branch %some\n block\n";
  std::istringstream lines(statements);
  for (std::string line; std::getline(lines, line);) text += ' ' + line + '\n';
  return text;
}

TEST_CASE("vector memory: consecutive lanes move as one vector") {
  CHECK(vectorised(load_from("%x")) == R"(
%0: i32x4 = load[0] i64(n)
store[1] 0, %0
)");
  CHECK(vectorised("%back: i32 = subtract %n %lane\n%it: i32 = load[0] %back\nstore[1] %back %it") == R"(
%0: i32x4 = load[0] i64(n) + -3
store[1] i64(n) + -3, shuffle_3210(shuffle_3210(%0))
)");
}

TEST_CASE("vector memory: idle lanes are masked off, except in the thread's own memory") {
  CHECK(vectorised(under_mask(store_at("%x"))) == R"(
%0: i32x4 = load[1] 0
branch mask_bits(lane < n) != 0
  branch mask_bits(lane < n) == 15
    store[0] i64(n), %0
  otherwise
    store[0] i64(n), %0, lane < n
)");
  CHECK(vectorised(under_mask("store[2] %x %data") + load_from("%lane", "2")) == R"(
%0: i32x4 = load[1] 0
branch mask_bits(lane < n) != 0
  %1: i32x4 = load[2] i64(n)
  store[2] i64(n), select(lane < n, %0, %1)
%2: i32x4 = load[2] 0
store[1] 0, %2
)");
}

TEST_CASE("vector memory: a strided load reads whole vectors, and nothing beyond the last lane") {
  CHECK(vectorised(load_from("%even")) == R"(
%0: i32x4 = load[0] 0
%1: i32x4 = load[0] 3
store[1] 0, select(lane < 2, shuffle_0233(%0), shuffle_0013(%1))
)");
  CHECK(vectorised(load_from("%red")) == R"(
%0: i32x4 = load[0] 0
%1: i32x4 = load[0] 6
store[1] 0, select(lane < 2, shuffle_0333(%0), shuffle_0003(%1))
)");
}

TEST_CASE("vector memory: gaps are not read where the kernel writes, and never stored to") {
  CHECK(vectorised(load_from("%red") + store_at("%n", "%n")) == R"(
%0: i32 = load[0] 0
%1: i32 = load[0] 3
%2: i32 = load[0] 6
%3: i32 = load[0] 9
store[1] 0, pack(%0, %1, %2, %3)
store[0] n, n
)");
  CHECK(vectorised("store[2] %red %data\n" + load_from("%green", "2")) == R"(
%0: i32x4 = load[1] 0
store[2] 0, shuffle_0(%0)
store[2] 3, shuffle_1(%0)
store[2] 6, shuffle_2(%0)
store[2] 9, shuffle_3(%0)
%1: i32x4 = load[2] 1
%2: i32x4 = load[2] 7
store[1] 0, select(lane < 2, shuffle_0333(%1), shuffle_0003(%2))
)");
}

// Whether memory 0 is accessed only one element at a time, in loops over the active lanes.
bool goes_lane_by_lane(const std::string& statements) {
  ir::kernel kernel = testing::kernel_of(start + statements);
  passes::vectorize(kernel, 4);
  int accesses = 0, in_loops = 0;
  const auto is_tested = [](const ir::statement& each) { return ir::accesses_memory(each) && each.immediate == 0; };
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
    accesses += is_tested(each) ? 1 : 0;
    if (each.op != ir::operation::loop) return;
    for (const ir::statement& inner : each.body) {
      in_loops += is_tested(inner) && ir::accessed_type(kernel, inner).lanes == 1 ? 1 : 0;
    }
  });
  return accesses > 0 && accesses == in_loops;
}

TEST_CASE("vector memory: under a mask, nothing is reversed, strided or interleaved") {
  CHECK(goes_lane_by_lane(under_mask("%back: i32 = subtract %n %lane\n" + load_from("%back"))));
  CHECK(goes_lane_by_lane(under_mask(load_from("%red"))));
  CHECK(goes_lane_by_lane(
      under_mask("%byte: u8 = convert %data\n" + store_at("%even", "%byte") + store_at("%odd", "%byte"))));
  CHECK(goes_lane_by_lane(under_mask(store_at("%data"))));
  CHECK(goes_lane_by_lane(under_mask("%at: i32 = add %data %lane\n" + load_from("%at"))));
}

TEST_CASE("vector memory: in a gather, idle lanes repeat the first active lane's load") {
  CHECK(vectorised(under_mask(load_from("%data"))) == R"(
%0: i32x4 = load[1] 0
branch mask_bits(lane < n) != 0
  store[3] 0, %0
  %1: i32 = load[3] i32(count_ones(~mask_bits(lane < n) & (mask_bits(lane < n) - 1)))
  %2: i32 = load[0] i64(shuffle_0(select(lane < n, %0, broadcast(%1))))
  %3: i32 = load[0] i64(shuffle_1(select(lane < n, %0, broadcast(%1))))
  %4: i32 = load[0] i64(shuffle_2(select(lane < n, %0, broadcast(%1))))
  %5: i32 = load[0] i64(shuffle_3(select(lane < n, %0, broadcast(%1))))
  branch mask_bits(lane < n) == 15
    store[1] 0, pack(%2, %3, %4, %5)
  otherwise
    store[1] 0, pack(%2, %3, %4, %5), lane < n
)");
}

TEST_CASE("vector memory: a guess that lanes are consecutive is tested") {
  const std::string clamped = "%at: i32 = minimum %lane %n\n";
  CHECK(vectorised(clamped + store_at("%at", "%n")) == R"(
branch (mask_bits(minimum(lane, n) == (broadcast(shuffle_0(minimum(lane, n))) + lane)) == 15) & )"
                                                       R"((shuffle_0(minimum(lane, n)) < shuffle_3(minimum(lane, n)))
  store[0] i64(shuffle_0(minimum(lane, n))), n
otherwise
  store[3] 0, minimum(lane, n)
  assign[0] 15
  loop[1]
    %0: u32 = read[0]
    branch %0 == 0
      exit[1]
    %1: i32 = load[3] i32(count_ones(~%0 & (%0 - 1)))
    store[0] i64(%1), n
    assign[0] %0 & (%0 - 1)
)");
  CHECK_THAT(vectorised(clamped + "%far: i32 = multiply %at %two\n" + store_at("%far")), !mentions("branch"));
  CHECK_THAT(vectorised(clamped + "%far: i32 = add %at %lane\n" + store_at("%far")), !mentions("branch"));
}

TEST_CASE("vector memory: interleaved stores become whole vectors") {
  CHECK(vectorised("%a: u8 = load[1] %lane\n%b: u8 = load[1] %x\n" + store_at("%odd", "%b") +
                   store_at("%even", "%a")) == R"(
%0: u8x4 = load[1] 0
%1: u8x4 = load[1] i64(n)
%2: i32x4 = modulo lane, 2
store[0] 0, select(%2 == 1, shuffle_0011(%1), shuffle_0011(%0))
%3: i32x4 = modulo lane + 4, 2
store[0] 4, select(%3 == 1, shuffle_2233(%1), shuffle_2233(%0))
)");
}

TEST_CASE("vector memory: pairs that lie end to end move as one vector") {
  CHECK(vectorised(load_odd + load_even + store_at("%even", "%b") + store_at("%odd", "%a")) == R"(
%0: i32x8 = load[0] 0
store[0] 0, shuffle_01234567(shuffle_04152637(pack(shuffle_0123(shuffle_1357(%0)), shuffle_0123(shuffle_0246(%0)))))
)");
}

const std::string scattered_pair = "%next: i32 = add %data %one\n";

TEST_CASE("vector memory: other pairs move one for each lane") {
  CHECK(vectorised(scattered_pair +
                   "%a: i32 = load[0] %data\n%b: i32 = load[0] %next\nstore[1] %lane %a\nstore[1] %x %b") == R"(
%0: i32x4 = load[1] 0
%1: i32x2 = load[0] i64(shuffle_0(%0))
%2: i32x2 = load[0] i64(shuffle_2(%0))
%3: i32x2 = load[0] i64(shuffle_1(%0))
%4: i32x2 = load[0] i64(shuffle_3(%0))
store[1] 0, shuffle_0426(pack(%1, %2, %3, %4))
store[1] i64(n), shuffle_1537(pack(%1, %2, %3, %4))
)");
  CHECK(vectorised(scattered_pair + store_at("%data", "%lane") + store_at("%next", "%n")) == R"(
%0: i32x4 = load[1] 0
store[0] (1 + i64(shuffle_0(%0))) - 1, shuffle_01(shuffle_04261537(pack(shuffle_0123(lane), shuffle_0123(n))))
store[0] (1 + i64(shuffle_1(%0))) - 1, shuffle_45(shuffle_04261537(pack(shuffle_0123(lane), shuffle_0123(n))))
store[0] (1 + i64(shuffle_2(%0))) - 1, shuffle_23(shuffle_04261537(pack(shuffle_0123(lane), shuffle_0123(n))))
store[0] (1 + i64(shuffle_3(%0))) - 1, shuffle_67(shuffle_04261537(pack(shuffle_0123(lane), shuffle_0123(n))))
)");
}

TEST_CASE("vector memory: pairs move together only if every lane is active") {
  CHECK(vectorised(under_mask(store_at("%even", "%lane") + store_at("%odd", "%n"))) == R"(
branch mask_bits(lane < n) != 0
  branch mask_bits(lane < n) == 15
    store[0] 0, shuffle_01234567(shuffle_04152637(pack(shuffle_0123(lane), shuffle_0123(n))))
  otherwise
    store[3] 0, lane
    assign[0] mask_bits(lane < n)
    loop[1]
      %0: u32 = read[0]
      branch %0 == 0
        exit[1]
      %1: i32 = load[3] i32(count_ones(~%0 & (%0 - 1)))
      store[0] 2 * i64(i32(count_ones(~%0 & (%0 - 1)))), %1
      assign[0] %0 & (%0 - 1)
    assign[1] mask_bits(lane < n)
    loop[2]
      %2: u32 = read[1]
      branch %2 == 0
        exit[2]
      store[0] 1 + (2 * i64(i32(count_ones(~%2 & (%2 - 1))))), n
      assign[1] %2 & (%2 - 1)
)");
  CHECK(vectorised(under_mask(load_even + load_odd + "%c: i32 = subtract %a %b\nstore[2] %lane %c") +
                   load_from("%lane", "2")) == R"(
branch mask_bits(lane < n) != 0
  branch mask_bits(lane < n) == 15
    %0: i32x8 = load[0] 0
    assign[0] shuffle_0246(%0)
    assign[1] shuffle_1357(%0)
  otherwise
    assign[2] mask_bits(lane < n)
    loop[1]
      %1: u32 = read[2]
      branch %1 == 0
        exit[1]
      %2: i32 = load[0] 2 * i64(i32(count_ones(~%1 & (%1 - 1))))
      store[3] i32(count_ones(~%1 & (%1 - 1))), %2
      assign[2] %1 & (%1 - 1)
    %3: i32x4 = load[3] 0
    assign[0] %3
    assign[3] mask_bits(lane < n)
    loop[2]
      %4: u32 = read[3]
      branch %4 == 0
        exit[2]
      %5: i32 = load[0] 1 + (2 * i64(i32(count_ones(~%4 & (%4 - 1)))))
      store[3] i32(count_ones(~%4 & (%4 - 1))), %5
      assign[3] %4 & (%4 - 1)
    %6: i32x4 = load[3] 0
    assign[1] %6
  %7: i32x4 = read[1]
  %8: i32x4 = read[0]
  %9: i32x4 = load[2] 0
  store[2] 0, select(lane < n, %8 - %7, %9)
%10: i32x4 = load[2] 0
store[1] 0, %10
)");
}

TEST_CASE("vector memory: a store is not held back for a partner that is interleaved with others") {
  const std::string text = vectorised(R"(
%far: i32 = subtract %red %three
%near: i32 = subtract %red %one
store[0] %far %n
store[0] %near %n
)" + red_and_green + store_at("%blue"));
  CHECK_THAT(text, mentions("store[0] -1, n\n"));
  CHECK_THAT(text, mentions("store[0] 0, shuffle_0001(%0)\n"));
}

TEST_CASE("vector memory: atomic operations combine only if all lanes aim at one element") {
  CHECK(goes_lane_by_lane("%old: i32 = atomic_add[0] %x %one"));
  CHECK(!goes_lane_by_lane("%old: i32 = atomic_add[0] %n %one"));
  CHECK(goes_lane_by_lane("%old: i32 = atomic_compare_exchange[0] %n %one %data"));
}

}  // namespace
