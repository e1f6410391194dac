// Each way in which the library is given a kernel.
#include "elsewhere.hxx"

namespace launches {

int calls;

template <class T>
struct functor {
  val<T> operator()(val<T> x, val<T> y) const { return ++calls, x + y; }  // finds rule 3
};

void each_way() {
  const amp::extent<1> all = a.extent;
  amp::parallel_for_each(all.tile<4>(), [](amp::tiled_index<4>) { ++calls; });         // finds rule 3
  amp::parallel_for_each(all, [](auto) { ++calls; });                                  // finds rule 3
  amp::parallel_for_each(all, amp::relaxed([](item) { ++calls; }));                    // finds rule 3
  amp::parallel_for_each({amp::accelerator()}, all, [](item) { ++calls; });            // finds rule 3
  amp::compare_with_host(all, [](item) { ++calls; });                                  // finds rule 3
  amp::parallel_for_each(all, std::function<void(item)>([](item) { ++calls; }));       // finds rule 3
  amp::parallel_reduce(all, 0, [](item i) { return ++calls, a[i]; });                  // finds rule 3
  amp::transform(a, out, [](val<int> x) { return ++calls, x; });                       // finds rule 3
  (void)amp::reduce(a, 0, functor<int>());
  const amp::compiled_kernel launched([](item, val<int>) { ++calls; });                // finds rule 3
  launched(all, 1);
  const amp::compiled_kernel unlaunched(amp::relaxed([](item, val<int>) { ++calls; }));  // finds rule 3
  const amp::program deduced([](val<int> x) { return ++calls, x; });                   // finds rule 3
  const amp::program<float(float)> generic = [](auto x) { return ++calls, x; };        // finds rule 3
  amp::parallel_for_each(all.tile<4>(), [](amp::tiled_index<4> t) {
    out[t] = amp::tile_reduce(t, a[t], [](val<int> x, val<int> y) { return ++calls, x + y; });  // finds rule 3
  });
}

void across_files() {
  launch([](item i) {
    generator random{a[i]};
    if (a[i] > 0) out[i] = random.next();
    out[i] += halvings(a[i]) + random.next();
  });
}

}  // namespace launches
