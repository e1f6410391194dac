// Things that C++ AMP programs do with the library, and which need no change.
#include <amp.h>
#include <amp_graphics.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <unordered_set>
#include <vector>

#include "support/catch.hpp"
#include "support/memory_mode.hpp"

namespace habits {

using namespace concurrency;
using concurrency::index;
using ints = std::vector<int>;

// Neither iterator meets the concepts of C++20.
struct multiples {
  int at;
  int operator*() { return 3 * at; }
  void operator++() { ++at; }
  bool operator!=(multiples other) { return at != other.at; }
};

struct collector {
  using difference_type = void;
  ints* seen;
  collector& operator*() { return *this; }
  collector& operator++() { return *this; }
  void operator=(int number) { seen->push_back(number); }
};

TEST_CASE("copies and constructors take iterators from before C++20") {
  ints seen;
  array<int> data(3, multiples{0}, multiples{3});
  copy(data, collector{&seen});
  copy(multiples{5}, data);
  copy_async(data, collector{&seen}).get();
  const graphics::texture<int, 1> texels(2, multiples{1}, multiples{3});
  copy(texels, collector{&seen});
  CHECK(seen == ints{0, 3, 6, 15, 18, 21, 3, 6});
  CHECK_THROWS_WITH(copy(multiples{0}, multiples{4}, data), mentions("more than 3"));
}

TEST_CASE("an index is a key, and can be searched for") {
  const auto by_row = [](const index<2>& cell) { return static_cast<std::size_t>(cell[0].value()); };
  const std::vector<index<2>> path{{1, 2}, {1, 3}, {1, 2}};
  CHECK(std::unordered_set<index<2>, decltype(by_row)>(path.begin(), path.end()).size() == 2);
  CHECK(std::find(path.begin(), path.end(), index<2>(1, 3)) == path.begin() + 1);
  CHECK(std::ranges::count(path, path[0]) == 2);

  const array_view<int> out(3);
  parallel_for_each(out.extent, [=](index<1> idx) restrict(amp) {
    const bool is_first = idx == index<1>(0);
    auto is_other = idx != index<1>(1);
    is_other = is_other & !(idx == index<1>(0));
    out[idx] = (idx == index<1>(1)) + 10 * is_other + (is_first ? 100 : 0);
  });
  CHECK(contents(out) == ints{100, 1, 10});
}

TEST_CASE("a struct that no kernel uses needs no registering") {
  struct reading {
    int station;
    const char* name;
  };
  const std::vector<reading> in{{1, "north"}, {2, "south"}};
  array<reading> stored(2, in.begin());
  const array_view<reading> last = stored.section(1, 1);
  last[0].station += 5;
  const std::vector<reading> back = stored;
  CHECK((back[1].station == 7 && back[1].name == in[1].name && last.at(index<1>(0)).station == 7));
}

TEST_CASE("only what lives on the host has another view associated with it") {
  const accelerator_view own = accelerator().default_view, other = accelerator().create_view();
  const accelerator_view expected = own.accelerator.is_emulated ? other : own;
  CHECK(array<int>(8, own, other).associated_accelerator_view == expected);
  CHECK(graphics::texture<int, 1>(8, own, other).associated_accelerator_view == expected);
}

// clang-format off
template <class T> T abs(const T& x) restrict(cpu, amp) { return x + 1; }
template <class A, class B> A min(A a, B b) restrict(cpu, amp) { return a + b; }
template <class X, class L, class H> X clamp(const X& x, L low, H high) restrict(cpu, amp) { return x + low + high; }
template <class T> T popcount(T x) restrict(cpu, amp) { return 2 * x; }
// clang-format on

TEST_CASE("a program's own templates win over the library's of the same name") {
  const array_view<int> out(2);
  parallel_for_each(out.extent, [=](index<1> idx) restrict(amp) { out[idx] = popcount(clamp(min(abs(idx[0]), 10), 100, 1000)); });
  CHECK(contents(out) == ints{2222, 2224});
}

}  // namespace habits
