// A `?:` whose type is that of its val, where C++ would have promoted both arms.
namespace narrowing {

auto byte_or_zero(item i) {
  return a[i] > 0 ? bytes[i] : 0;  // finds narrowing
}

template <class T>
T plus_200(T x) {
  x += 200;
  return x;
}

void harmful(int fill) {
  launch([=](item i) {
    const val<bool> ok = a[i] > 0;
    auto sum = ok ? bytes[i] : 0;                       // finds narrowing
    auto nested = ok ? 1 : a[i] > 9 ? bytes[i] : 0;     // finds narrowing
    auto single = ok ? f[i] : 0.0;                      // finds narrowing
    val deduced = ok ? a[i] : 0LL;                      // finds narrowing
    auto returned = byte_or_zero(i);
    out[i] = ok ? bytes[i] : -1;                        // finds narrowing
    out[i] = ok ? bytes[i] : fill;                      // finds narrowing
    out[i] = plus_200(ok ? bytes[i] : 0);               // finds narrowing
    d[i] = ok ? f[i] : 0.1;                             // finds narrowing
    d[i] = (ok ? f[i] : 1.0) / 3;                       // finds narrowing
    d[i] = (ok ? a[i] : 0LL) * 1000000;                 // finds narrowing
    d[i] = ok ? a[i] : 0U;                              // finds narrowing
    d[i] = sqrt(ok ? f[i] : 2.0);                       // finds narrowing
    out[i] = (ok ? a[i] : 0U) < 5;                      // finds narrowing
  });
}

// All that follows gives what plain operands would.

val<float> or_half(item i) { return a[i] > 0 ? f[i] : 0.5; }

void harmless(std::uint8_t fill) {
  launch([=](item i) {
    const val<bool> ok = a[i] > 0;
    auto same = ok ? a[i] : 0;
    auto single = ok ? f[i] : 0;
    auto wide = ok ? d[i] : 0.5F;
    auto byte = ok ? bytes[i] : fill;
    auto cast = ok ? val<int>(bytes[i]) : 0;
    auto selected = amp::select(ok, bytes[i], 0);
    val<int> widened = ok ? bytes[i] : 0;
    val<float> declared = ok ? f[i] : 0.1;
    widened += ok ? bytes[i] : 255;
    declared += ok ? f[i] : 0.0;
    bytes[i] = ok ? bytes[i] : 0;
    out[i] = (ok ? bytes[i] : 0) + 200;
    out[i] = amp::max(ok ? bytes[i] : 0, 3);
    f[i] = (ok ? f[i] : 0.1F) * or_half(i) * declared;
    d[i] = (ok ? f[i] : 0.5) * d[i];
    if ((ok ? bytes[i] : 0) > 3) out[i] = 1;
  });
  amp::transform(bytes, out, [](val<std::uint8_t> x) { return x > 3 ? x : 0; });
}

}  // namespace narrowing
