// What is decided about a thread of the CPU form: its lanes, its rows, and its advice to the cache.
#include <cstdint>
#include <set>
#include <string>

#include "amp/lower/cpu/streaming.hpp"
#include "amp/lower/cpu/thread_plan.hpp"
#include "amp/lower/cpu/width.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

using memories = std::set<std::uint64_t>;

// A kernel that has loaded %x from a consecutive element of memory 0, and goes on with `rest`.
std::string with_load(const std::string& rest, const std::string& declarations = "") {
  return "memory 0 global\nmemory 1 global\nmemory 2 global\n" + declarations + R"(
%i: i32 = global_index[0]
%zero: i32 = constant[0]
%step: i32 = constant[64]
%strided: i32 = multiply %i %step
%x: i32 = load[0] %i
%is_negative: bool = less %x %zero
)" + rest;
}

// Likewise, and then runs `turn` while %k is less than `end`.
std::string with_loop(const std::string& end, const std::string& turn) {
  return with_load("assign[0] %zero\nloop[1]\n  %k: i32 = read[0]\n  %done: bool = greater_equal %k " + end +
                       "\n  branch %done\n    exit[1]\n" + turn + "\n  %next: i32 = add %k %step\n  assign[0] %next",
                   "variable 0 i32 carried");
}

int lanes_for(const std::string& text, int native_float_lanes = 8) {
  const ir::kernel kernel = kernel_of(text);
  return passes::choose_lanes(kernel, passes::cost_estimate(kernel, 0), native_float_lanes);
}

TEST_CASE("choose_lanes aims at two of the device's vectors") {
  const std::string floats = with_load("%y: f32 = convert %x\nstore[1] %i %y");
  const std::string doubles = with_load("%y: f64 = convert %x\nstore[1] %i %y");
  CHECK(lanes_for(floats, 4) == 8);
  CHECK(lanes_for(floats, 8) == 16);
  CHECK(lanes_for(floats, 16) == 16);
  CHECK(lanes_for(doubles, 8) == 8);
  CHECK(lanes_for(doubles, 16) == 16);
}

TEST_CASE("choose_lanes gives one lane to a kernel that may wait for another work-item") {
  CHECK(lanes_for(with_loop("%step", "  %old: i32 = atomic_or[1] %zero %x\n  store[2] %i %old")) == 1);
  CHECK(lanes_for(with_loop("%step", "  %old: i32 = atomic_or[1] %zero %x\n  store[2] %i %x")) == 16);
  CHECK(lanes_for(with_load("%old: i32 = atomic_or[1] %zero %x\nstore[2] %i %old")) == 16);
}

TEST_CASE("choose_lanes gives one lane where vectors would be slower") {
  CHECK(lanes_for(with_load("%y: i32 = load[1] %x\nstore[2] %y %y")) == 1);
  CHECK(lanes_for(with_load("%old: i32 = atomic_add[1] %x %x")) == 1);

  // Only a number of turns that each lane has loaded is taken to vary widely.
  const std::string work = "  %f: f32 = convert %x\n  %y: f32 = exp %f\n  store[1] %i %y";
  CHECK(lanes_for(with_loop("%x", work)) == 1);
  CHECK(lanes_for(with_loop("%i", work)) == 16);
}

TEST_CASE("choose_lanes gives one lane to a kernel with more than four checks") {
  const auto with_checks = [](int count) {
    std::string reports = "%wide: i64 = constant[0]\n";
    for (int site = 0; site < count; ++site)
      reports += "%report" + std::to_string(site) + ": i32 = report_fault[2] %zero %zero %wide %wide %i\n";
    return with_load(reports);
  };
  CHECK(lanes_for(with_checks(4)) == 16);
  CHECK(lanes_for(with_checks(5)) == 1);
}

TEST_CASE("choose_lanes gives eight lanes where each walks a row of its own, except in a tile") {
  const std::string text = with_loop("%step", "  %at: i32 = add %strided %k\n  %y: i32 = load[1] %at");
  CHECK(lanes_for(text) == 8);
  CHECK(lanes_for("kernel tiled rank 1 tile 64\n" + text) == 16);
}

// A kernel of rank 2 that stores at %by_rows, %by_columns or %columns_alone.
std::string stores_at(const std::string& index) {
  return R"(
    kernel matrix rank 2
    memory 0 global
    %row: i32 = global_index[0]
    %column: i32 = global_index[1]
    %width: i32 = constant[100]
    %rows_alone: i32 = multiply %row %width
    %columns_alone: i32 = multiply %column %width
    %by_rows: i32 = add %rows_alone %column
    %by_columns: i32 = add %columns_alone %row
    store[0] )" +
         index + " %row";
}

TEST_CASE("has_transposed_access needs strided columns and consecutive rows") {
  const auto is_transposed = [](const std::string& index) {
    return passes::has_transposed_access(kernel_of(stores_at(index)), passes::axes::along(1, 2));
  };
  CHECK(is_transposed("%by_columns"));
  CHECK(!is_transposed("%by_rows"));
  CHECK(!is_transposed("%columns_alone"));
  CHECK(!is_transposed("%row"));
}

memories streamed_outputs(const std::string& text) { return passes::plan_chunk_streaming(kernel_of(text), 0).outputs; }

TEST_CASE("streaming picks the global outputs that are written in order and never read") {
  const std::string copy = with_load("%y: f64 = convert %x\nstore[1] %i %y");
  CHECK(streamed_outputs(copy) == memories{1});
  CHECK(passes::plan_chunk_streaming(kernel_of(copy), 0).item_bytes == 12);
  CHECK(streamed_outputs(with_load("store[0] %i %i\nstore[1] %i %x")) == memories{1});
  CHECK(streamed_outputs(with_load("store[1] %strided %x\nstore[2] %i %x")) == memories{2});
  CHECK(streamed_outputs(with_load("store[3] %i %x", "memory 3 thread 64")).empty());
}

TEST_CASE("streaming picks no output in a kernel that may tell another core to look") {
  for (const std::string signal : {"fence[2]", "%old: i32 = atomic_add[2] %zero %step"}) {
    const std::string text = with_load("store[1] %i %x\n" + signal);
    CHECK(streamed_outputs(text).empty());
    CHECK(passes::stream_where_safe(kernel_of(text)).outputs.empty());
  }
  CHECK(passes::stream_where_safe(kernel_of(with_load("store[1] %strided %x"))).outputs == memories{1});
  CHECK(passes::stream_where_safe(kernel_of(with_load("store[0] %strided %x"))).outputs.empty());  // It is loaded.
}

TEST_CASE("streaming picks no output where cache lines would not be filled one after another") {
  CHECK(streamed_outputs(with_load("%inside: bool = less %i %step\nbranch %inside\n  store[1] %i %x")).size() == 1);
  CHECK(streamed_outputs(with_load("branch %is_negative\n  store[1] %i %x")).empty());
  CHECK(streamed_outputs(with_load("branch %is_negative\notherwise\n  store[1] %i %x")).empty());
  CHECK(streamed_outputs(with_load("branch %is_negative\n  exit[0]\nstore[1] %i %x")).empty());
  CHECK(streamed_outputs(with_loop("%step", "  store[1] %i %x")).empty());
  CHECK(streamed_outputs(with_load(repeated("store[1] %i %x\n", 4))).size() == 1);
  CHECK(streamed_outputs(with_load(repeated("store[1] %i %x\n", 5))).empty());
}

TEST_CASE("streaming prefetches what a chunk only loads, a few times and in order") {
  const auto inputs = [](const std::string& text) { return passes::inputs_of_chunk(kernel_of(text), 0); };
  CHECK(inputs(with_load("store[1] %i %x")) == memories{0});
  CHECK(inputs(with_load("store[0] %i %i")).empty());
  CHECK(inputs(with_load("%y: i32 = load[0] %strided")).empty());
  CHECK(inputs(with_load("%y: i32 = load[3] %i", "memory 3 thread 64")) == memories{0});
  CHECK(inputs(with_loop("%step", "  %y: i32 = load[0] %i")).empty());
  std::string more;
  for (int each = 1; each < 8; ++each) more += "%y" + std::to_string(each) + ": i32 = load[0] %i\n";
  CHECK(inputs(with_load(more)) == memories{0});
  CHECK(inputs(with_load(more + "%y8: i32 = load[0] %i")).empty());
}

TEST_CASE("streaming prefetches the inputs that rank-1 tiles load once and in order") {
  const auto inputs = [](const std::string& loads, const std::string& shape = "rank 1 tile 64") {
    return passes::plan_tile_streaming(kernel_of("kernel tiled " + shape + R"(
memory 0 global
memory 1 tile 256
%local: i32 = local_index[0]
%tile: i32 = tile_index[0]
%size: i32 = constant[64]
%origin: i32 = multiply %tile %size
%i: i32 = add %origin %local
%strided: i32 = multiply %i %size
)" + loads))
        .inputs;
  };
  CHECK(inputs("%a: i32 = load[0] %i") == memories{0});
  CHECK(inputs("%a: i32 = load[0] %i", "rank 2 tile 64 1").empty());
  CHECK(inputs("%a: i32 = load[1] %i").empty());
  CHECK(inputs("%a: i32 = load[0] %local").empty());
  CHECK(inputs("%a: i32 = load[0] %strided").empty());
  CHECK(inputs("%a: i32 = load[0] %i\n%b: i32 = load[0] %i").empty());
}

passes::launch_plan plan_for(const std::string& text, bool always_streams = false) {
  ir::kernel kernel = kernel_of(text);
  passes::launch_plan plan{.rank = kernel.rank, .tile = kernel.tile, .column_dimension = kernel.rank - 1};
  const passes::target cpu{.vectorize = true, .native_float_lanes = 8, .always_streams = always_streams};
  passes::pass_observer nobody;
  (plan.is_tiled() ? passes::build_tile_thread : passes::build_chunk_thread)(kernel, plan, cpu, nobody);
  verified(kernel);
  return plan;
}

TEST_CASE("build_chunk_thread records its choices in the plan") {
  const passes::launch_plan copy = plan_for(with_load("store[1] %i %x"));
  CHECK(copy.lanes == 16);
  CHECK(copy.rows_at_once == 1);
  CHECK(!copy.prefers_blocks);
  CHECK(copy.streaming.outputs == memories{1});
  CHECK(copy.least_chunk > 1000);

  CHECK(plan_for(with_loop("%step", "  store[1] %i %k")).least_chunk == 1);
  CHECK(plan_for(stores_at("%by_columns")).prefers_blocks);
  CHECK(plan_for(stores_at("%by_columns"), true).can_stream());
  CHECK(!plan_for(with_load("store[1] %i %x\nfence[2]"), true).can_stream());
}

TEST_CASE("a thread has one lane if the private arrays of a group would not fit") {
  for (const std::string head : {"", "kernel tiled rank 1 tile 16\n"}) {
    CHECK(plan_for(head + with_load("store[3] %zero %x", "memory 3 item 16384")).lanes == 16);
    CHECK(plan_for(head + with_load("store[3] %zero %x", "memory 3 item 16388")).lanes == 1);
  }
}

TEST_CASE("build_chunk_thread jams rows only with several lanes and no private array") {
  const auto shares_loads = [](const std::string& index, const std::string& rest) {
    std::string text = R"(
kernel matrix rank 2
memory 0 global
memory 1 global
memory 2 item 4
%row: i32 = global_index[0]
%column: i32 = global_index[1]
%square: i32 = multiply %column %column
%zero: i32 = constant[0]
store[1] %column %row
)";
    for (const std::string name : {"%a", "%b", "%c", "%d"}) text += name + ": i32 = load[0] " + index + '\n';
    return text + rest;
  };
  const passes::launch_plan jammed = plan_for(shares_loads("%column", ""));
  CHECK(jammed.rows_at_once == 4);
  CHECK(jammed.prefers_blocks);
  CHECK(!jammed.can_stream());

  const passes::launch_plan gathers = plan_for(shares_loads("%square", ""));
  CHECK(gathers.lanes == 1);
  CHECK(gathers.rows_at_once == 1);
  CHECK(plan_for(shares_loads("%column", "store[2] %zero %row")).rows_at_once == 1);
}

TEST_CASE("build_tile_thread fits the lanes to the tile") {
  const auto lanes_in = [](const std::string& shape) {
    return plan_for("kernel tiled " + shape + "\nmemory 0 global\n%i: i32 = local_index[0]\nstore[0] %i %i").lanes;
  };
  CHECK(lanes_in("rank 1 tile 3") == 1);
  CHECK(lanes_in("rank 1 tile 4") == 4);
  CHECK(lanes_in("rank 1 tile 6") == 8);
  CHECK(lanes_in("rank 1 tile 24") == 8);
  CHECK(lanes_in("rank 1 tile 32") == 16);
  CHECK(lanes_in("rank 2 tile 32 4") == 4);
  CHECK(lanes_in("rank 2 tile 32 2") == 16);
}

}  // namespace
