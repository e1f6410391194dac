// With checks on, every accelerator reports a bad access or a failed assertion, and does not perform the access.
#include <amp/amp.hpp>
#include <cmath>
#include <string>
#include <vector>

#include "debugging/checking.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using amp::val;

struct record {
  int id;
  float weights[3];
};
AMP_STRUCT(record, id, weights)

namespace {

amp::accelerator_view either_accelerator() {
  return amp::accelerator(GENERATE(true, false) ? amp::accelerator::default_accelerator
                                                : amp::accelerator::cpu_accelerator)
      .default_view;
}

}  // namespace

TEST_CASE("a subscript outside one dimension of a view is reported and skipped") {
  const checking on;
  const amp::accelerator_view view = either_accelerator();
  std::vector<int> cells(4 * 20);
  const amp::array_view<int, 2> grid(4, 20, cells);
  const auto inner = grid.section(0, 0, 3, 18);
  const std::string message = fault(view, amp::extent<1>(19), [=](amp::index<1> idx) {
    inner(1, idx[0]) = 5;  // Inside the parent, but not inside the section.
  });
  CHECK_THAT(message, mentions(line(-2) + ": work-item (18)"));
  CHECK_THAT(message, mentions("subscript 18") && mentions("extent 18") && mentions("dimension 1"));
  CHECK(grid(1, 17) == 5);
  CHECK(grid(1, 18) == 0);

  const std::string row = fault(view, amp::extent<1>(4), [=](amp::index<1> idx) { grid[idx[0] - 1][0] = 1 + idx[0]; });
  CHECK_THAT(row, mentions(line(-1) + ": work-item (0)") && mentions("subscript -1") && mentions("extent 4"));
  CHECK(grid(2, 0) == 4);
}

TEST_CASE("a load that is out of bounds gives zero, and the same launch in bounds reports nothing") {
  const checking on;
  const amp::accelerator_view view = either_accelerator();
  std::vector<int> numbers(10, 7);
  const amp::array_view<const int, 1> in(10, numbers);
  const amp::array_view<int, 2> out(2, 5);
  for (const long long shift : {0LL, 1LL << 32}) {
    const std::string message = fault(view, out.extent, [=](amp::index<2> idx) {
      out[idx] = in[idx[0] * 5 + idx[1] + (idx == amp::index<2>(1, 3) ? shift : 0)] + 1;
    });
    CHECK(message.empty() == (shift == 0));
    if (shift != 0) CHECK_THAT(message, mentions("(1, 3)") && mentions("4294967304"));
    CHECK(out(1, 3) == (shift == 0 ? 8 : 1));
  }
}

TEST_CASE("tile arrays, private arrays, member arrays and pointers are checked") {
  const checking on;
  const amp::accelerator_view view = either_accelerator();
  const amp::array_view<int, 1> out(8);
  const std::string tile = fault(view, out.extent.tile<8>(), [=](amp::tiled_index<8> t) {
    amp::tile_static<int[2][7]> shared;
    shared[0][t.local[0]] = 1;
  });
  CHECK_THAT(tile, mentions(line(-2) + ": work-item (7)") && mentions("subscript 7") && mentions("extent 7"));

  const std::string own = fault(view, out.extent, [=](amp::index<1> idx) {
    val<int[7][2]> mine;
    mine[idx[0]][1] = 3;
    out[idx] = mine[6][1] + mine[0][0];
  });
  CHECK_THAT(own, mentions(line(-3) + ": work-item (7)"));
  CHECK(out[6] == 3);
  CHECK(out[7] == 0);

  std::vector<record> records(2, {9, {}});
  const amp::array_view<record, 1> all(2, records);
  CHECK_THAT(fault(view, amp::extent<1>(4), [=](amp::index<1> idx) { all[val(0)].weights[idx[0]] = 1.0f; }),
             mentions("subscript 3") && mentions("extent 3"));
  CHECK_THAT(fault(view, amp::extent<1>(1), [=](amp::index<1> idx) { all[idx[0] + 2].weights[2] = 5.0f; }),
             mentions("subscript 2") && mentions("extent 2"));
  CHECK(all[0].id == 9);
  CHECK(all[1].id == 9);
  CHECK(all[0].weights[1] == 1.0f);

  const std::string pointer =
      fault(view, out.extent, [=](amp::index<1> idx) { amp::atomic_fetch_add(&out[idx] + 1, 1); });
  CHECK_THAT(pointer, mentions("checks.cpp:") && mentions("(7)") && mentions("extent 8") && mentions("pointer"));
}

TEST_CASE("a kernel with many checks reports the one that fails, and stays in proportion", "[opencl]") {
  const amp::array_view<int, 1> cells(64), out(32);
  const auto kernel = [=](amp::tiled_index<32> t) {
    amp::tile_static<int[48]> shared;
    const val<int> me = t.local[0];
    shared[me] = 1;
    for (int step = 1; step <= 16; step *= 2) {
      t.barrier.wait();
      shared[me + step] = cells[me + step * step / 8] + 1;
      t.barrier.wait();
    }
    out[me] = shared[me + 17] + shared[me];
  };
  const std::string last_line = line(-2);
  const auto items = out.extent.tile<32>();
  const checking off(false);
  const std::size_t unchecked_bytes = amp::opencl_source(items, kernel).size();
  const checking on;
  const std::string source = amp::opencl_source(items, kernel);
  CHECK(source.size() < 4 * unchecked_bytes);
  CHECK(source.find("atomic_cmpxchg") == source.rfind("atomic_cmpxchg"));
  CHECK_THAT(fault(amp::accelerator().default_view, items, kernel),
             mentions(last_line + ": work-item (31)") && mentions("subscript 48") && mentions("extent 48"));
  CHECK(out[30] == 2);
  CHECK(out[31] == 1);
}

TEST_CASE("a check is dropped only if the tile's shape proves it", "[opencl]") {
  const checking on;
  const amp::accelerator_view view = amp::accelerator().default_view;
  const amp::array_view<int, 1> out(8);
  const auto fault_at = [&](auto subscript) {
    return fault(view, out.extent.tile<8>(), [=](amp::tiled_index<8> t) {
      amp::tile_static<int[9]> shared;
      shared[subscript(t.local[0])] = 1;
    });
  };
  CHECK(fault_at([](val<int> me) { return me + 1; }).empty());
  CHECK_THAT(fault_at([](val<int> me) { return me - 1; }), mentions("subscript -1"));
  CHECK_THAT(fault_at([](val<int> me) { return val<unsigned>(me) - 1U; }), mentions("subscript 4294967295"));
  CHECK_THAT(fault_at([](val<int> me) { return amp::select(me == 3, 9, me); }), mentions("work-item (3)"));

  const std::string source = amp::opencl_source(out.extent.tile<8>(), [](amp::tiled_index<8> t) {
    amp::tile_static<int[9]> shared;
    shared[8 - t.local[0]] = 1;
  });
  CHECK_THAT(source, !mentions("report_fault"));
}

TEST_CASE("AMP_ASSERT reports with checks on, and checks cost nothing when off") {
  const amp::accelerator_view view = either_accelerator();
  const amp::array_view<int, 1> out(40);
  const auto kernel = [=](amp::index<1> idx) {
    AMP_ASSERT(idx[0] < 5 || idx[0] != 33);
    out[idx] = 1;
  };
  const std::string asserted = line(-3);
  {
    const checking on;
    CHECK_THAT(fault(view, out.extent, kernel), mentions(asserted + ": work-item (33)") && mentions("AMP_ASSERT"));
    CHECK_THROWS_AS(AMP_ASSERT(val(1) == 2), amp::check_error);
  }
  const checking off(false);
  CHECK(fault(view, out.extent, kernel).empty());
  const auto body = [](const std::string& source) {
    return source.substr(source.find('(', source.find("kernel void")));
  };
  CHECK(body(amp::opencl_source(out.extent, kernel)) ==
        body(amp::opencl_source(out.extent, [=](amp::index<1> idx) { out[idx] = 1; })));
}

TEST_CASE("compare_with_host names the first element that differs, and runs the kernel as if once", "[opencl]") {
  const checking off(false);
  std::vector<float> cells(3 * 7, 2.0f);
  const amp::array_view<float, 2> grid(3, 7, cells);
  CHECK(amp::compare_with_host(
      grid.extent, [=](amp::index<2> idx) { grid[idx] *= exp(idx[1] * 0.1f); }, 1e-5));
  CHECK(grid(2, 5) == Approx(2 * std::exp(0.5)));

  // Asking the tracer stands in for whatever a driver might get wrong.
  const auto uneven = [=](amp::index<2> idx) {
    const float result = amp::detail::trace::is_tracing() ? 1.5f : 1.25f;
    if (idx[0] >= 1 && idx[1] >= 4) grid[idx] = result;
  };
  const amp::comparison found = amp::compare_with_host(grid.extent, uneven);
  CHECK_FALSE(found);
  CHECK_THAT(found.difference, mentions(line(-4)));
  CHECK_THAT(found.difference, mentions("(1, 4)") && mentions("1.5 on the device and 1.25 on the host"));
  CHECK(amp::compare_with_host(grid.extent, uneven, 0.25));
}

TEST_CASE("a kernel without device loops is proved, and one with them is tested") {
  const amp::array_view<int, 1> out(8);
  CHECK(amp::is_proved(out.extent, [=](amp::index<1> idx) { out[idx] = idx[0] > 2 && idx[0] < 5 ? 1 : 0; }));
  CHECK_FALSE(amp::is_proved(out.extent, [=](amp::index<1> idx) {
    while (out[idx] < 4) ++out[idx];
  }));
}
