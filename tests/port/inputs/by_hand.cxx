// Each line that ends in a word in brackets must be reported, with that word in the message.
#include <amp.h>
#include <amp_math.h>
using namespace concurrency;

union bits { float real; int whole; };
struct base { int a; };
struct derived : base { int b; };


template <class T>
void never_used(array_view<T> a) {
  parallel_for_each(a.extent, [=](index<1> i) restrict(amp) { a[i] = 0; });  // [never use]
}

template <class... T>
int signs(T... x) restrict(amp) {
  return (std::is_signed<T>::value + ...);  // [trait]
}

template <class T>
int sign_of(T&& x) restrict(amp) {
  return std::is_signed<typename std::decay<T>::type>::value;  // [trait]
}

void run(array_view<float> a, array_view<derived> d) {
  parallel_for_each(a.extent, [=](index<1> i) restrict(amp) {
    a[i] = signs(a[i], i[0]) + sign_of(a[i]);
    bits pun;
    pun.real = a[i];  // [union]
    d[i].b = 1;  // [base class]
    extent<1> shape(i[0]);  // [extent]
    unsigned long hash = i[0];  // [64 bits]
    a[i] = direct3d::noise(a[i]);  // [noise]
    a[i] = std::is_signed<decltype(hash + 1)>::value;  // [trait]
  });
  parallel_for_each(a.extent.tile<2>(), [=](tiled_index<2> t) restrict(amp) {
    tile_static_memory_fence(t.barrier);  // [in step]
  });
  uninitialized_object unknown;  // [does not compile]
  index<1> at;
  int& component = at[0];  // [reference]
}
