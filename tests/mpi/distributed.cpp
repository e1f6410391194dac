// Distributed arrays, on any number of ranks. A failed REQUIRE would leave the other ranks waiting, so there is none.
//
// Most arrays are on the host accelerator, since the messages are the same and it builds no kernels.
#include <amp/mpi.hpp>

#include <stdexcept>

#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/memory_mode.hpp"

using amp::val;
using amp::mpi::distributed_array;

namespace {

const amp::mpi::communicator& world() {
  static const struct session {
    session() { MPI_Init(nullptr, nullptr); }
    ~session() { MPI_Finalize(); }
  } running;
  static const amp::mpi::communicator all(MPI_COMM_WORLD);
  return all;
}

amp::accelerator_view host() { return amp::accelerator("host").default_view; }

// Even; all on the last rank; and one row each for all but the first.
std::vector<std::vector<int>> divisions_of(int rows) {
  const auto ranks = static_cast<std::size_t>(world().size());
  std::vector<int> at_end(ranks), thin(ranks, 1);
  at_end.back() = rows;
  thin.front() = rows - world().size() + 1;
  return {{}, at_end, thin};
}

TEST_CASE("halos copy the rows around a block, however the rows are divided") {
  constexpr int columns = 3;
  const int rows = 2 * world().size() + 1, halo = GENERATE(0, 1, 3, 20);
  const bool periodic = GENERATE(false, true);
  for (const std::vector<int>& division : divisions_of(rows)) {
    CAPTURE(halo, periodic, division);
    distributed_array<int, 2> grid(world(), {rows, columns}, {halo, periodic, division}, host());
    const std::vector<int> whole = counting(grid.extent.size(), 1);
    const int root = world().size() - 1;
    grid.scatter(world().rank() == root ? whole : std::vector<int>(), root);
    grid.exchange_halos();
    CHECK(grid.gather() == (world().rank() == 0 ? whole : std::vector<int>()));
    CHECK(amp::mpi::reduce(grid, 1000) == 1000 + rows * columns * (rows * columns + 1) / 2);
    if (grid.own_rows() == 0) continue;

    std::vector<int> expected;
    for (int row = grid.first_row() - halo; row < grid.first_row() + grid.own_rows() + halo; ++row) {
      const int source = (row + 100 * rows) % rows;
      for (int each = 1; each <= columns; ++each)
        expected.push_back(periodic || source == row ? source * columns + each : 0);
    }
    CHECK(contents(grid.with_halos()) == expected);
  }
}

TEST_CASE("a stencil of two arrays runs each row once, with both halos current") {
  const int size = GENERATE(4, 30) * world().size();
  for (const std::vector<int>& division : divisions_of(size)) {
    distributed_array<int> narrow(world(), amp::extent<1>(size), {1, true, division}, host());
    distributed_array<short> wide(world(), narrow.extent, {2, false, division}, host());
    distributed_array<int> out(world(), narrow.extent, {.rows = division}, host());
    amp::mpi::for_each_owned(narrow, [&](amp::index<1> at) {
      narrow[at] = at[0];
      wide(at[0]) = val<short>(at[0]);
    });
    amp::mpi::stencil(std::tie(narrow, wide),
                      [&](amp::index<1> at) { out[at] += 1000 * narrow[at[0] - 1] + wide[at + 2]; });

    std::vector<int> expected;
    for (int row = out.first_row(); row < out.first_row() + out.own_rows(); ++row) {
      expected.push_back(1000 * ((row + size - 1) % size) + (row + 2 < size ? row + 2 : 0));
    }
    CHECK(contents(out.owned()) == expected);
  }
}

TEST_CASE("a halo step moves the halos alone, and starts the interior before they arrive", "[opencl]") {
  const memory_mode lazy(false);
  constexpr int columns = 20, halo = 2;
  const amp::extent<2> shape(9 * world().size() + 1, columns);
  distributed_array<int, 2> now(world(), shape, {.halo = halo}), next(world(), shape, {.halo = halo});
  const auto step = [&] {
    amp::mpi::stencil(now, [&](amp::index<2> at) { next[at] = now(at[0] - halo, at[1]) + 1; });
    std::swap(now, next);
  };
  step();

  const amp::statistics before = amp::stats();
  step();
  const auto neighbours = static_cast<std::uint64_t>((world().rank() > 0) + (world().rank() < world().size() - 1));
  CHECK(amp::stats().bytes_to_host - before.bytes_to_host == neighbours * halo * columns * sizeof(int));
  CHECK(amp::stats().bytes_to_device - before.bytes_to_device == neighbours * halo * columns * sizeof(int));

  // Rank 1 sends nothing until rank 0's interior, whose kernel sends this signal as it is traced, has been launched.
  bool signalled = world().rank() != 0 || world().size() == 1;
  if (world().rank() == 1) MPI_Recv(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  amp::mpi::stencil(now, [&](amp::index<2> at) {
    if (!std::exchange(signalled, true)) MPI_Send(nullptr, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    next[at] = now(at[0] - halo, at[1]) + 1;
  });
  if (world().rank() == 0) {
    std::vector<int> expected(shape.size(), 3);
    std::fill_n(expected.begin(), 2 * halo * columns, 2);
    std::fill_n(expected.begin(), halo * columns, 1);
    CHECK(next.gather() == expected);
  } else {
    CHECK(next.gather().empty());
  }
}

TEST_CASE("values are combined in order of rank") {
  const int ranks = world().size();
  CHECK(world().all_gather(world().rank()) == counting(static_cast<std::size_t>(ranks)));
  CHECK(world().all_reduce(world().rank() + 0.5) == ranks * ranks / 2.0);
  CHECK(world().all_reduce(world().rank(), [](int /*earlier*/, int later) { return later; }) == ranks - 1);
  CHECK(world().all_reduce(world().rank() == 0, std::logical_or<>()));

  distributed_array<float, 3> cube(world(), {2, 2, 2}, {}, host());
  amp::mpi::for_each_owned(cube, [&](amp::index<3> at) { cube(at[0], at[1], at[2]) = at[2] - 3 * at[0]; });
  const auto larger = [](auto a, auto b) { return amp::max(a, b); };
  CHECK(amp::mpi::transform_reduce(cube, 0.0f, larger, [](auto x) { return x * x; }) == 9);
}

TEST_CASE("an array of bools is reduced and gathered") {
  distributed_array<bool> odd(world(), amp::extent<1>(4), {}, host());
  amp::mpi::for_each_owned(odd, [&](amp::index<1> at) { odd[at] = at[0] % 2 == 1; });
  CHECK(amp::mpi::reduce(odd, 0, std::plus<int>()) == 2);
  CHECK(odd.gather() == (world().rank() == 0 ? std::vector{false, true, false, true} : std::vector<bool>()));
}

TEST_CASE("the ranks of a machine take its devices in turn", "[opencl]") {
  CHECK(world().local_rank() == world().rank());
  if (std::getenv("AMP_DEVICE") != nullptr) return;
  const std::vector<amp::accelerator> all = amp::accelerator::get_all();
  CHECK(amp::mpi::local_accelerator(0) == all[0]);
  if (all.size() != 3 || all[0].description != all[1].description) return;
  CHECK(amp::mpi::local_accelerator(1) == all[1]);
  CHECK(amp::mpi::local_accelerator(2) == all[0]);
}

TEST_CASE("a bad layout, size or subscript is refused") {
  using line_of_ints = distributed_array<int>;
  const amp::extent<1> six(6);
  CHECK_THROWS_WITH(line_of_ints(world(), six, {.halo = -1}), mentions("halo of -1"));
  CHECK_THROWS_WITH(line_of_ints(world(), six, {.rows = {5}}), mentions("gives 5 rows to 1 ranks"));
  CHECK_THROWS_AS(line_of_ints(world(), amp::extent<1>(-1)), amp::runtime_exception);
  if (world().size() > 1) CHECK_THROWS_WITH(line_of_ints(world(), six + world().rank()), mentions("ranks 0 and 1"));

  line_of_ints in(world(), six * world().size(), {.halo = 1}, host()), other(world(), six, {}, host());
  CHECK_THROWS_WITH(in.scatter(counting(2), world().rank()), mentions("cannot scatter 2 elements"));
  CHECK_THROWS_WITH(in.gather(world().size()), mentions("there is no rank"));
  CHECK_THROWS_WITH(amp::mpi::stencil(std::tie(in, other), [](amp::index<1>) {}), mentions("divided alike"));

  const bool was_on = amp::get_check();
  amp::set_check(true);
  const std::string message = message_of<amp::check_error>([&] {
    amp::mpi::for_each_owned(in, [&](amp::index<1> at) { in[at + 2] = 1; });  // Beyond the halo.
  });
  amp::set_check(was_on);
  CHECK_THAT(message, mentions(line(-3)));
}

TEST_CASE("an error on one rank ends a job that is waiting for it", "[.][failure]") {
  amp::mpi::run([](const amp::mpi::communicator& all) {
    distributed_array<int> data(all, amp::extent<1>(30), {.halo = 1}, host());
    data.exchange_halos([&] {
      if (all.rank() == 1) throw std::runtime_error("the disk is full");
    });
    all.barrier();
  });
  FAIL("the job went on");
}

}  // namespace
