// Each instantiation of a template has its own tile_static variables, and keeps them from call to call. The library
// tells instantiations apart with the compiler's help, so this is a whole program that each compiler builds.
#include <amp/amp.hpp>

#include "check.hpp"

namespace {

using amp::val;
using item = amp::tiled_index<16>;

// Gives what the work-item's slot held, and puts `next` there. With `is_first`, the slot holds nothing yet.
val<int> swap_in(val<int>& slot, const val<int>& next, bool is_first) {
  const val<int> held = is_first ? next : slot;
  slot = next;
  return held;
}

template <class T>
val<int> on_a_type(const item& t, const val<int>& next, bool is_first) {
  amp::tile_static<T[16]> slots;
  const val<int> held = is_first ? next : val<int>(slots[t.local[0]]);
  slots[t.local[0]] = next;
  return held;
}

template <int Unused>
val<int> on_a_value(const item& t, const val<int>& next, bool is_first) {
  amp::tile_static<int[16]> slots;
  return swap_in(slots[t.local[0]], next, is_first);
}

template <int Unused>
val<int> of_a_scalar(const item& t, const val<int>& next, bool is_first) {
  amp::tile_static<int> slot;
  val<int> held = next - 100;
  if (t.local[0] == 0) held = swap_in(slot, next, is_first);
  return held;
}

template <class Function>
val<int> on_a_lambda(Function /*unused*/, const item& t, const val<int>& next, bool is_first) {
  amp::tile_static<int[16]> slots;
  return swap_in(slots[t.local[0]], next, is_first);
}

template <int Unused>
struct with_a_member {
  val<int> operator()(const item& t, const val<int>& next, bool is_first) {
    return swap_in(slots[t.local[0]], next, is_first);
  }

  amp::tile_static<int[16]> slots;
};

constexpr int helpers = 12;

// Calls each helper with a number of its own, and writes what it gives back.
void call_each(const item& t, const amp::array_view<int, 2>& out, int base, bool is_first) {
  const auto generic = [&](auto /*unused*/, const val<int>& next) {
    amp::tile_static<int[16]> slots;
    return swap_in(slots[t.local[0]], next, is_first);
  };
  const val<int> me = t.global[0];
  out(0, me) = on_a_type<int>(t, base, is_first);
  out(1, me) = on_a_type<float>(t, base + 1, is_first);
  out(2, me) = on_a_value<1>(t, base + 2, is_first);
  out(3, me) = on_a_value<2>(t, base + 3, is_first);
  out(4, me) = of_a_scalar<1>(t, base + 4, is_first);
  out(5, me) = of_a_scalar<2>(t, base + 5, is_first);
  out(6, me) = on_a_lambda([] {}, t, base + 6, is_first);
  out(7, me) = on_a_lambda([] {}, t, base + 7, is_first);
  out(8, me) = with_a_member<1>()(t, base + 8, is_first);
  out(9, me) = with_a_member<2>()(t, base + 9, is_first);
  out(10, me) = generic(1, base + 10);
  out(11, me) = generic(1.0F, base + 11);
}

}  // namespace

int main() {
  for (const auto& where : {amp::accelerator(), amp::accelerator(amp::accelerator::cpu_accelerator)}) {
    const amp::array_view<int, 2> out(helpers, 32);
    amp::parallel_for_each(where.default_view, amp::extent<1>(32).tile<16>(), [=](const item& t) {
      call_each(t, out, 0, true);
      for (int base = 100; base <= 300; base += 100) call_each(t, out, base, false);
    });
    for (int helper = 0; helper < helpers; ++helper)
      for (int column = 0; column < 32; ++column) CHECK(out(helper, column) == 200 + helper);
  }
}
