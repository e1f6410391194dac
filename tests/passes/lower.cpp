// The list of passes: their order in each form, the choice between the forms, and the dump after each pass.
#include "amp/lower/lower.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "amp/lower/pass_printer.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"
#include "support/output.hpp"

namespace {

using namespace testing;
namespace passes = amp::detail::passes;

using names = std::vector<std::string>;

constexpr passes::target gpu{};
constexpr passes::target scalar_cpu{.is_cpu = true};
constexpr passes::target cpu{.vectorize = true, .native_float_lanes = 8, .has_double = true, .is_cpu = true};

// Lowers a kernel, and verifies it after every pass and step.
struct lowering final : passes::pass_observer {
  lowering(const std::string& text, const passes::target& device) {
    const ir::kernel kernel = kernel_of(text);
    result = passes::lower(kernel, device, kernel.rank - 1, *this);
  }

  void started(const ir::kernel& input) override {
    inputs.push_back(canonical(input));
    order.clear();
  }

  void ran(std::string_view pass, const ir::kernel& kernel) override {
    order.emplace_back(pass);
    verified(kernel);
  }

  void applied(std::string_view step, const ir::kernel* part) override {
    steps += std::string(step) + ' ';
    if (part != nullptr) verified(*part);
  }

  names inputs;
  names order;  // Since the last start.
  std::string steps;
  passes::lowered_kernel result;
};

// Stores %y, which `statements` compute from the loaded %x.
std::string maps_elements(const std::string& statements = "%y: f32 = add %x %x") {
  return R"(
memory 0 global
memory 1 global
parameter 0 f32
%i: i32 = global_index[0]
%x: f32 = load[0] %i
%p: f32 = parameter[0]
)" + statements +
         "\nstore[1] %i %y";
}

// Each of 256 work-items holds a private array across a barrier.
std::string tile_with_arrays_of(std::size_t bytes) {
  return "kernel tiled rank 1 tile 256\nmemory 0 global\nmemory 1 item " + std::to_string(bytes) + R"(
%i: i32 = global_index[0]
%k: i32 = load[0] %i
store[1] %k %i
barrier[1]
%zero: i32 = constant[0]
%x: i32 = load[1] %zero
store[0] %i %x
)";
}

bool has_run(const lowering& lowered, const std::string& pass) {
  return std::find(lowered.order.begin(), lowered.order.end(), pass) != lowered.order.end();
}

TEST_CASE("lower runs the passes of the scalar form in order") {
  CHECK(lowering(maps_elements(), gpu).order == names{"make_varying_tables_global", "map_items_with_guard", "simplify",
                                                      "expand_whole_powers", "join_loads", "share_variables",
                                                      "hide_constants"});
  CHECK(lowering(tile_with_arrays_of(64), scalar_cpu).order == names{"make_divisions_safe", "map_tiles_to_groups",
                                                                     "simplify", "expand_whole_powers", "join_loads",
                                                                     "share_variables", "hide_constants"});
  CHECK(lowering(maps_elements(), gpu).result.plan.lanes == 0);
}

TEST_CASE("lower runs the passes of the CPU form in order") {
  const auto around = [](names start, const std::string& thread_builder) {
    start.insert(start.end(), {"simplify", "start_at_views", "expand_whole_powers", "hoist_loop_invariants",
                               thread_builder, "simplify", "inline_maths", "vectorize", "make_divisions_safe",
                               "divide_vectors_as_doubles", "call_maths_at_one_size", "simplify", "widen_indices",
                               "privatise_atomics", "make_thread_atomics_plain", "simplify", "step_counters_last",
                               "make_tables_global", "hide_constants"});
    return start;
  };
  const lowering simple(maps_elements(), cpu);
  CHECK(simple.order == around({}, "build_chunk_thread"));
  CHECK_THAT(simple.steps, mentions("streaming") && mentions("interior"));
  CHECK(simple.result.plan.lanes == 16);

  const lowering tiled("kernel tiled rank 1 tile 16" + maps_elements("barrier[1]\n%y: f32 = add %x %x"), cpu);
  CHECK(tiled.order == around({"express_indices_by_tile"}, "build_tile_thread"));
  CHECK(occurrences(tiled.steps, "split_at_barriers") == 2);
}

TEST_CASE("lower runs some passes only where they are needed") {
  passes::target without_doubles = cpu;
  without_doubles.has_double = false;
  const lowering in_floats(maps_elements("%y: f32 = pow %x %x"), without_doubles);
  CHECK(!has_run(in_floats, "divide_vectors_as_doubles"));
  CHECK(occurrences(canonical(in_floats.result.code), "f64") == 0);

  const std::string gathers = maps_elements("%k: i32 = convert %x\n%y: f32 = load[0] %k\nstore[1] %k %y");
  CHECK(!has_run(lowering(gathers, cpu), "vectorize"));
  CHECK(has_run(lowering(gathers, cpu), "sieve_loops"));

  passes::target small = cpu;
  small.native_float_lanes = 4;
  small.max_argument_bytes = 24;
  CHECK(!has_run(lowering(gathers, small), "sieve_loops"));
  CHECK(!has_run(lowering(gathers, small), "start_at_views"));

  const lowering squares(maps_elements("%two: f32 = constant[2]\n%y: f32 = pow %x %two"), gpu);
  CHECK(squares.order.at(4) == "simplify");

  const lowering crowded(maps_elements(), {.max_argument_bytes = 24});
  CHECK(crowded.order.back() == "move_parameters_to_buffer");
  CHECK(crowded.result.plan.parameters_in_buffer);
}

TEST_CASE("lower gives private tables to chunks and not to tiles") {
  const std::string counts = "\nmemory 0 global\n%i: i32 = global_index[0]\n%old: i32 = atomic_add[0] %i %i";
  const lowering chunk(counts, cpu);
  CHECK(chunk.result.plan.prefers_large_chunks);
  CHECK_THAT(memories_of(chunk.result.code), mentions("thread 16384"));
  CHECK_THAT(memories_of(lowering("kernel tiled rank 1 tile 16" + counts, cpu).result.code), !mentions("16384"));
}

TEST_CASE("lower asks for narrow groups on a CPU, where scalar work-items loop over what the rows share") {
  const auto prefers_blocks = [](const std::string& start, const passes::target& device) {
    const std::string text = R"(kernel product rank 2
memory 0 global
memory 1 global
variable 0 i32 scratch
%row: i32 = global_index[0]
%column: i32 = global_index[1]
%own: i32 = add %row %column
%width: i32 = constant[1000]
assign[0] )" + start + R"(
loop[1]
  %at: i32 = read[0]
  %x: i32 = load[0] %at
  store[1] %own %x
  %next: i32 = add %at %width
  assign[0] %next
  %zero: i32 = constant[0]
  %flag: i32 = load[1] %zero
  %is_last: bool = equal %flag %zero
  branch[2] %is_last
    exit[1]
)";
    return lowering(text, device).result.plan.prefers_blocks;
  };
  CHECK(prefers_blocks("%column", scalar_cpu));
  CHECK(!prefers_blocks("%own", scalar_cpu));
  CHECK(!prefers_blocks("%column", gpu));
}

TEST_CASE("lower starts again in the scalar form if a tile needs more than 2 MB of stack") {
  const lowering fits(tile_with_arrays_of(8184), cpu);
  CHECK(fits.inputs.size() == 1);
  CHECK(fits.result.plan.lanes > 0);

  const std::string large = tile_with_arrays_of(8192);
  const lowering falls_back(large, cpu);
  const lowering scalar(large, scalar_cpu);
  CHECK(falls_back.inputs == names{canonical(large), canonical(large)});
  CHECK(falls_back.order == scalar.order);
  CHECK(canonical(falls_back.result.code) == canonical(scalar.result.code));
  CHECK(falls_back.result.plan.lanes == 0);
  CHECK(falls_back.result.plan.streaming.inputs.empty());
}

TEST_CASE("lower refuses an ill-formed kernel before any pass") {
  const ir::kernel kernel = ir::parse("%a: i32 = constant[1]\n%unused: f32 = add %a %a");
  passes::pass_observer nobody;
  CHECK_THROWS_WITH(passes::lower(kernel, gpu, 0, nobody), mentions("has wrong operands"));
}

TEST_CASE("lower refuses what a faulty pass leaves") {
  struct faulty_last_pass : passes::pass_observer {
    void ran(std::string_view pass, const ir::kernel& result) override {
      if (pass == "hide_constants") const_cast<ir::kernel&>(result).memories.clear();
    }
  } observer;
  CHECK_THROWS_WITH(passes::lower(kernel_of(maps_elements()), gpu, 0, observer), mentions("internal error"));
}

struct dump_section {
  std::string heading;
  std::string text{};
};

std::vector<dump_section> sections_of(const std::string& dump) {
  std::vector<dump_section> sections;
  std::istringstream stream(dump);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("; ")) {
      sections.push_back({line.substr(2)});
    } else {
      sections.at(sections.size() - 1).text += line + '\n';
    }
  }
  return sections;
}

TEST_CASE("pass_printer writes each pass under a heading, in text that parses back") {
  const std::string text = "kernel tiled rank 1 tile 16" + maps_elements("barrier[1]\n%y: f32 = log %x");
  for (const passes::target& device : {gpu, cpu}) {
    passes::pass_printer printer;
    const std::vector<dump_section> sections =
        sections_of(output_to(stderr, [&] { passes::lower(kernel_of(text), device, 0, printer); }));
    const lowering expected(text, device);
    REQUIRE(!sections.empty());
    CHECK(sections.front().heading == "before the passes");
    CHECK(canonical(sections.front().text) == canonical(text));

    names order;
    std::string last;
    for (const dump_section& each : sections) {
      if (!each.text.empty()) last = canonical(each.text);
      if (!each.heading.starts_with("after ")) continue;
      CHECK(each.heading.ends_with(": no change") == each.text.empty());
      const std::string pass = each.heading.substr(each.heading.find(' ') + 1);
      order.push_back(pass.substr(0, pass.find(':')));
    }
    CHECK(order == expected.order);
    CHECK(last == canonical(expected.result.code));
  }
}

TEST_CASE("pass_printer does not repeat a kernel, and names a step that made none") {
  const ir::kernel kernel = kernel_of("fence[2]");
  passes::pass_printer printer;
  CHECK(output_to(stderr, [&] {
          printer.started(kernel);
          printer.applied("step", nullptr);
          printer.ran("idle", kernel);
        }) == unindented(R"(
    ; before the passes
    kernel parsed rank 1
      fence[2]
    ; within the next pass: step
    ; after idle: no change
  )"));
}

TEST_CASE("pass_printer shows an ill-formed kernel, and then throws") {
  for (const char* text : {"%a: i32 = constant[1]\n%b: f32 = add %a %a", "variable 0 i32 result\n%a: i32 = read[0]"}) {
    const ir::kernel kernel = ir::parse(text);
    passes::pass_printer printer;
    std::string error;
    const std::string dump = output_to(stderr, [&] {
      try {
        printer.ran("faulty", kernel);
      } catch (const amp::runtime_exception& thrown) {
        error = thrown.what();
      }
    });
    CHECK(dump == "; after faulty\n" + ir::to_string(kernel));
    CHECK_THAT(error, mentions("internal error"));
  }
}

}  // namespace
