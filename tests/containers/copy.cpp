// Every form of copy and copy_async, and completion_future.
#include <algorithm>
#include <chrono>
#include <future>
#include <iterator>
#include <list>
#include <sstream>
#include <vector>

#include "amp/amp.hpp"
#include "support/catch.hpp"
#include "support/memory_mode.hpp"

namespace {

using amp::array;
using amp::array_view;
using ints = std::vector<int>;

template <class From, class To>
concept copies = requires(From from, To to) {
  amp::copy(from, to);
};
static_assert(copies<array_view<const int>, array<int>>);
static_assert(!copies<array<int>, array_view<const int>>);
static_assert(!copies<array<int>, const array<int>>);
static_assert(!copies<array<int>, array<float>>);
static_assert(!copies<array<int, 1>, array<int, 2>>);

TEST_CASE("data passes through every kind of end, with unqualified calls beside std::copy") {
  using std::copy;
  const memory_mode mode(GENERATE(true, false));
  const ints numbers = counting(6);
  ints backing(20, -1), out(6);
  array<int, 2> first(2, 3), second(2, 3);
  const array_view<int, 2> whole(4, 5, backing), strided = whole.section(1, 1, 2, 3), sourceless(2, 3);

  copy(numbers.begin(), numbers.end(), first);
  copy(first, second);
  copy(second, strided);
  strided.copy_to(sourceless);
  copy(array_view<const int, 2>(sourceless), out.begin());
  CHECK(out == numbers);
  CHECK(contents(whole[2]) == ints{-1, 3, 4, 5, -1});

  copy(numbers.rbegin(), numbers.rend(), strided);
  copy(strided, first);
  copy(first, out.data());
  CHECK(out == ints{5, 4, 3, 2, 1, 0});
  copy(numbers.begin(), whole.section(2, 2, 2, 2));
  CHECK(contents(whole.section(2, 1, 2, 4)) == ints{2, 0, 1, -1, -1, 2, 3, -1});
}

TEST_CASE("iterators need not be contiguous, nor of the same type") {
  array<float> data(3);
  const std::list<int> listed{1, 2, 3};
  amp::copy(listed.begin(), listed.end(), data);
  std::list<double> out;
  amp::copy(data, std::back_inserter(out));
  CHECK(out == std::list<double>{1, 2, 3});

  std::istringstream text("4 5 6 7");
  amp::copy(std::istream_iterator<float>(text), data);
  int unread = 0;
  text >> unread;
  CHECK(contents(data) == std::vector<float>{4, 5, 6});
  CHECK(unread == 7);

  const array<bool> flags(2, std::vector<bool>{false, true}.begin());
  CHECK(std::vector<bool>(flags) == std::vector<bool>{false, true});
}

TEST_CASE("overlapping ends copy as if through a temporary") {
  const memory_mode mode(GENERATE(true, false));
  array<int, 2> grid(3, 3, counting(9).begin());
  amp::copy(grid.section(0, 0, 2, 2), grid.section(1, 1, 2, 2));
  amp::copy(grid[2], grid[0]);
  CHECK(ints(grid) == ints{6, 3, 4, 3, 0, 1, 6, 3, 4});
}

TEST_CASE("a copy to very many short rows leaves the gaps alone") {
  const memory_mode mode(GENERATE(true, false));
  constexpr int rows = 70000;
  array<int, 2> tall(rows, 2, counting(2 * rows).begin());
  amp::copy(ints(rows, -1).begin(), tall.section(0, 1, rows, 1));
  CHECK(contents(tall.section(rows - 2, 0, 2, 2)) == ints{2 * rows - 4, -1, 2 * rows - 2, -1});
}

TEST_CASE("a copy between unequal sizes throws and writes nothing") {
  array<int, 2> wide(2, 3), tall(3, 2, counting(6).begin());
  const ints five = counting(5, 1);
  const std::list<int> seven(7, 1);
  CHECK_THROWS_WITH(amp::copy(tall, wide), mentions("(3, 2)") && mentions("(2, 3)"));
  CHECK_THROWS_AS(amp::copy_async(tall, wide), amp::runtime_exception);
  CHECK_THROWS_WITH(amp::copy(five.begin(), five.end(), wide), mentions("5 elements"));
  CHECK_THROWS_WITH(amp::copy(five.rbegin(), five.rend(), wide), mentions("5 elements"));
  CHECK_THROWS_WITH(amp::copy(seven.begin(), seven.end(), wide), mentions("more than 6"));
  CHECK(ints(wide) == ints(6));
}

TEST_CASE("empty arrays and views can be made, copied and synchronized") {
  ints none;
  const array_view<int> view(none);
  array<int> owned(0, none.begin(), none.end());
  amp::copy(view, owned);
  amp::copy_async(owned, std::back_inserter(none)).get();
  view.discard_data();
  view.refresh();
  view.synchronize();
  view.synchronize_to(amp::accelerator().default_view);
  CHECK(none.empty());
  CHECK(ints(array<int, 2>(3, 0)).empty());
  CHECK(array_view<int, 2>(3, 0)[2].extent[0] == 0);
}

TEST_CASE("asynchronous copies keep their order, and outlive their futures and views") {
  const memory_mode mode(GENERATE(true, false));
  const ints numbers = counting(1000);
  const std::list<int> listed(numbers.begin(), numbers.end());
  array<int> first(1000), second(1000);
  ints out(1000);
  std::list<int> listed_out;

  amp::copy_async(numbers.begin(), numbers.end(), first);
  amp::copy_async(first, second);
  first[0] = -1;
  amp::copy_async(second, array_view<int>(out));
  CHECK(out == numbers);

  amp::copy_async(listed.begin(), first);
  amp::copy_async(first, std::back_inserter(listed_out)).get();
  CHECK(listed_out == listed);
}

TEST_CASE("a completion_future waits, converts and continues") {
  using namespace std::chrono_literals;
  array<int> data(3, counting(3).begin());
  ints out(3);
  const amp::completion_future done = amp::copy_async(data, out.begin());
  std::promise<ints> seen;
  auto seen_later = seen.get_future();
  done.then([&, seen = std::move(seen)]() mutable { seen.set_value(out); });
  CHECK(seen_later.get() == counting(3));

  done.wait();
  CHECK(done.valid());
  CHECK(done.wait_for(0s) == std::future_status::ready);
  CHECK(done.wait_until(std::chrono::steady_clock::now()) == std::future_status::ready);
  CHECK(std::shared_future<void>(done).valid());

  const amp::completion_future none;
  CHECK_FALSE(none.valid());
  CHECK_THROWS_AS(none.get(), amp::runtime_exception);
  CHECK_THROWS_AS(none.then([] {}), amp::runtime_exception);
}

}  // namespace
