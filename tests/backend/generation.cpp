// The source and the geometry that the code generator gives, with no device.
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "amp/codegen/generate.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/printer.hpp"
#include "amp/lower/lower.hpp"
#include "amp/runtime/opencl/quirks.hpp"
#include "support/catch.hpp"

namespace {

namespace codegen = amp::detail::codegen;
namespace ir = amp::detail::ir;
using amp::detail::passes::builder;
using ir::operation;
using ir::scalar;

constexpr codegen::target gpu{};
constexpr codegen::target cpu{.vectorize = true, .native_float_lanes = 8, .compute_units = 4};

// A kernel that stores what `compute(build, index)` gives at its last index, as an int.
template <class Compute>
ir::kernel storing(int rank, Compute compute) {
  ir::kernel kernel;
  kernel.name = "example";
  kernel.rank = rank;
  kernel.memories.emplace_back();
  builder build(kernel, kernel.body);
  const ir::value index = build.emit(operation::global_index, {scalar::int32}, {}, static_cast<unsigned>(rank - 1));
  build.store(0, index, compute(build, index));
  return kernel;
}

ir::value unchanged(builder&, ir::value index) { return index; }

TEST_CASE("the scalar form reads like hand-written code") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value index) {
    build.with(operation::divide, index, 7);  // Unused.
    const std::uint32_t sum = build.kernel().add_variable({{scalar::int32}});
    build.assign(sum, build.with(operation::multiply, build.int32(6), 7));
    build.count(build.int32(0), index, 1, [&](ir::value counter) {
      build.assign(sum, build.with(operation::multiply, build.add(build.read(sum), counter), 3));
    });
    return build.read(sum);
  });
  CHECK(codegen::generate(kernel, gpu, 0).source == R"(#pragma OPENCL FP_CONTRACT OFF

kernel void example(
    global int* restrict buffer0,
    int extent0) {
  int x0;
  int x1;
  const int v0 = (int)get_global_id(0);
  if (v0 < extent0) {
    x0 = 42;
    x1 = 0;
    while (x1 < v0) {
      x0 = (x0 + x1) * 3;
      x1 = x1 + 1;
    }
    buffer0[v0] = x0;
  }
}
)");
}

TEST_CASE("a load is not moved past a store to its memory") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value index) {
    const ir::value before = build.load(0, {scalar::int32}, build.int32(5));
    build.store(0, build.int32(5), index);
    return before;
  });
  CHECK_THAT(codegen::generate(kernel, gpu, 0).source, mentions("v1 = buffer0[5];\n    buffer0[5] = v0;"));
}

TEST_CASE("folding leaves divisions that would trap") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value) {
    const ir::value by_zero = build.with(operation::modulo, build.int32(1), 0);
    return build.add(by_zero, build.with(operation::divide, build.int32(INT_MIN), -1));
  });
  CHECK_THAT(codegen::generate(kernel, gpu, 0).source, mentions("1 % 0 + (-2147483647 - 1) / -1"));
}

TEST_CASE("constants are written exactly") {
  const auto written = []<class T>(T number) { return codegen::literal({ir::scalar_of<T>()}, ir::to_bits(number)); };
  CHECK(written(-1024.75F) == "-1024.75f");
  CHECK(written(0.1F) == "0x1.99999ap-4f");
  CHECK(written(0.1) == "0x1.999999999999ap-4");
  CHECK(written(-0.0F) == "-0.0f");
  CHECK(written(std::numeric_limits<float>::denorm_min()) == "as_float(0x00000001u)");
  CHECK(written(-std::numeric_limits<double>::infinity()) == "as_double(0xfff0000000000000ul)");
  CHECK(written(INT64_MIN) == "(-9223372036854775807L - 1)");
  CHECK(written(UINT32_MAX) == "4294967295U");
}

TEST_CASE("deep nesting does not reach the source") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value index) {
    const auto nest = [&](auto& self, int depth) -> void {
      build.store(0, index, build.int32(depth));
      if (depth < 300) build.branch(build.with(operation::greater, index, depth), [&] { self(self, depth + 1); });
    };
    nest(nest, 0);
    return index;
  });
  CHECK_THAT(codegen::generate(kernel, gpu, 0).source, !mentions(std::string(100, ' ')));
}

TEST_CASE("a kernel prints as one statement a line") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value index) {
    build.exit_if(build.with(operation::less, index, 3), ir::kernel_label);
    return index;
  });
  CHECK(ir::to_string(kernel) == R"(kernel example rank 1
memory 0 global
  %0: i32 = global_index[0]
  %1: i32 = constant[3]
  %2: bool = less %0 %1
  branch[1] %2
    exit[0]
  store[0] %0 %0
)");
}

TEST_CASE("an ill-formed kernel is an error") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value index) {
    ir::value inside = ir::no_value;
    build.branch(build.with(operation::less, index, 3), [&] { inside = build.with(operation::add, index, 1); });
    return inside;
  });
  CHECK_THROWS_WITH(codegen::generate(kernel, gpu, 0), mentions("not visible"));
}

TEST_CASE("parameters beyond the device's limit go in a buffer") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value) {
    build.kernel().parameters.assign(200, scalar::float32);
    return build.convert(scalar::int32, build.emit(operation::parameter, {scalar::float32}, {}, 199));
  });
  const codegen::generated_kernel generated = codegen::generate(kernel, gpu, 0);
  CHECK(generated.parameters_in_buffer);
  CHECK_THAT(generated.source, mentions("as_float((uint)buffer1[199])"));
}

TEST_CASE("a driver's maths is called on 32 bytes at a time, whatever the processor") {
  const int native_lanes = GENERATE(4, 8, 16);
  const scalar element = GENERATE(scalar::float32, scalar::float64);
  ir::kernel kernel = storing(1, [&](builder& build, ir::value index) {
    const ir::value varying = build.convert(element, index);
    const ir::value uniform = build.load(0, {element}, build.int32(0));
    const ir::value rest = build.binary(operation::fmod, varying, build.unary(operation::erf, uniform));
    return build.convert(scalar::int32, build.binary(operation::pow, rest, varying));
  });
  amp::detail::passes::pass_observer nobody;
  const codegen::target device{.vectorize = true, .native_float_lanes = native_lanes, .has_double = true};
  const auto lowered = amp::detail::passes::lower(kernel, device, 0, nobody);
  REQUIRE(lowered.plan.lanes >= 8);
  kernel = lowered.code;
  std::set<std::size_t> sizes;
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
    if (each.op == operation::fmod || each.op == operation::erf || each.op == operation::pow)
      sizes.insert(kernel.values[each.result].lanes * ir::size_of(element));
  });
  CHECK(sizes == std::set<std::size_t>{32});
}

TEST_CASE("a square is one multiplication in both forms") {
  const ir::kernel kernel = storing(1, [](builder& build, ir::value index) {
    return build.convert(scalar::int32, build.with(operation::pow, build.convert(scalar::float64, index), 2));
  });
  for (const codegen::target& device : {cpu, gpu})
    CHECK_THAT(codegen::generate(kernel, device, 0).source, !mentions("pow"));
}

TEST_CASE("lanes that each walk a row are fewer") {
  const auto lanes_for = [](int between_lanes, int between_turns) {
    const ir::kernel kernel = storing(1, [&](builder& build, ir::value index) {
      const std::uint64_t matrix = build.add_memory({});
      const std::uint32_t sum = build.kernel().add_variable({{scalar::int32}});
      const ir::value start = build.with(operation::multiply, index, between_lanes);
      build.assign(sum, index);
      build.count(build.int32(0), build.int32(1024), 1, [&](ir::value turn) {
        const ir::value at = build.add(start, build.with(operation::multiply, turn, between_turns));
        const ir::value element = build.load(matrix, {scalar::int32}, at);
        build.assign(sum, build.add(build.read(sum), build.binary(operation::multiply, element, element)));
      });
      return build.read(sum);
    });
    return codegen::generate(kernel, cpu, 0).lanes;
  };
  CHECK(lanes_for(1024, 1) == 8);
  CHECK(lanes_for(1, 1024) == 16);
}

TEST_CASE("only a launch that outruns the cache writes past it") {
  const auto generated = codegen::generate(storing(1, unchanged), cpu, 0);
  const auto streams = [&](int length, std::uint64_t cache_bytes) {
    codegen::target device = cpu;
    device.cache_bytes = cache_bytes;
    return codegen::geometry_for(generated, std::array{length}, device, 1, {1, 1, 1}).arguments().back() == 1;
  };
  CHECK(streams(1 << 24, 1 << 25));
  CHECK_FALSE(streams(1 << 22, 1 << 25));
  CHECK_FALSE(streams(1 << 24, 1 << 28));

  const auto updated = [](builder& build, ir::value index) { return build.load(0, {scalar::int32}, index); };
  CHECK_THAT(codegen::generate(storing(1, updated), cpu, 0).source, !mentions("nontemporal"));
}

TEST_CASE("the geometry covers extreme extents, with nothing to spare") {
  const std::vector<int> extent = GENERATE(std::vector{1}, std::vector{INT_MAX}, std::vector{65535, 65537},
                                           std::vector{INT_MAX, 1}, std::vector{3, 1000, 2}, std::vector(128, 1));
  const ir::kernel kernel = storing(static_cast<int>(extent.size()), unchanged);
  for (const codegen::target& device : {gpu, cpu}) {
    const auto generated = codegen::generate(kernel, device, codegen::variant_for(extent, false, device));
    const auto geometry = codegen::geometry_for(generated, extent, device, 192, {192, 192, 64});
    const auto step = device.vectorize ? static_cast<std::size_t>(geometry.arguments()[extent.size()]) : 1;
    const auto columns = static_cast<std::size_t>(extent[static_cast<std::size_t>(generated.column_dimension)]);
    CHECK(geometry.global[0] * step >= columns);
    CHECK((geometry.global[0] - geometry.local[0]) * step < columns);
    CHECK(geometry.global[0] - 1 <= INT_MAX);
    CHECK(geometry.local[0] * geometry.local[1] * geometry.local[2] <= 192);
  }
}

TEST_CASE("drivers are recognised by their version") {
  using amp::detail::runtime::opencl::quirks_of;
  CHECK(quirks_of("OpenCL 3.0 PoCL 7.1  Linux, LLVM 19.1.7", true).mangles_regions);
  CHECK(quirks_of("OpenCL 3.0 PoCL 6.0+debian  Linux, LLVM 18.1.8", true).mangles_regions);
  CHECK(quirks_of("OpenCL 3.0 PoCL 10.0", true).mangles_regions);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 7.1  Linux, CUDA", false).mangles_regions);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 3.1+debian  Linux", true).mangles_regions);
  CHECK(quirks_of("OpenCL 3.0 PoCL 6.0+debian  Linux, LLVM 18.1.8", true).may_abort_compiling);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 6.0  Linux, LLVM 15.0.7", true).may_abort_compiling);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 7.1  Linux, LLVM 19.1.7", true).may_abort_compiling);
  CHECK(quirks_of("OpenCL 3.0 PoCL 6.0", true).needs_volatile_values);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 7.1", true).needs_volatile_values);
  CHECK(quirks_of("OpenCL 1.2 (Oclgrind 21.10)", true).needs_one_thread);
  CHECK(!quirks_of("OpenCL 3.0 CUDA 12.4", false).needs_one_thread);
  CHECK(quirks_of("OpenCL 3.0 LINUX", true).fmod_gives_divisor);
  CHECK(!quirks_of("OpenCL 3.0 PoCL 3.1+debian  Linux", true).vectorises_maths_unevenly);
}

TEST_CASE("a driver that mangles regions gets no code to mangle, or else volatile memory") {
  const auto source = [](codegen::target device, const std::vector<int>& tile) {
    ir::kernel kernel = storing(1, unchanged);
    kernel.tile = tile;
    device.quirks.mangles_regions = true;
    return codegen::generate(kernel, device, 0).source;
  };
  for (const std::string& apart : {source(cpu, {}), source(cpu, {64}), source(gpu, {})}) {
    CHECK(apart.find("noinline") < apart.find("buffer0"));
    CHECK(apart.find("get_global_id") > apart.find("kernel void"));
  }
  CHECK(source(gpu, {64}).find("global volatile int* restrict buffer0") != std::string::npos);
}

}  // namespace
