// Uses of a val's bytes.
namespace raw_bytes {

void clear(void* start, std::size_t size) {
  std::memset(start, 0, size);  // finds bytes of a val
}

struct point {
  val<float> x, y;
  int plain[2];
};

void on_vals() {
  launch([](item i) {
    val<float> x = f[i], several[4];
    std::array<val<int>, 2> two;
    point p, q;
    int bits;
    std::memcpy(&bits, std::addressof(x), sizeof bits);     // finds bytes of a val
    std::memcpy(&bits, std::addressof(f[i]), sizeof bits);  // finds bytes of a val
    std::memset(several, 0, sizeof several);                // finds bytes of a val
    std::memmove(two.data(), &bits, sizeof bits);           // finds bytes of a val
    out[i] = std::memcmp(&p, &q, sizeof p);                 // finds bytes of a val
    out[i] = reinterpret_cast<int&>(x);                     // finds bytes of a val
    out[i] = *(const int*)std::addressof(x);                // finds bytes of a val
    clear(&p, sizeof p);
    std::printf("%f\n", x);                                 // finds bytes of a val
    std::fprintf(stderr, "%d\n", i[0]);                     // finds bytes of a val
  });
  std::printf("%d\n", out[item(0)]);  // finds bytes of a val
}

// All that follows keeps the rules.

void on_plain_values(float scale) {
  launch([=](item i) {
    point p;
    int bits;
    std::memcpy(&bits, &scale, sizeof bits);
    std::memset(p.plain, 0, sizeof p.plain);
    out[i] = bits + p.plain[0] + amp::bit_cast<int>(f[i]);
  });
  const val<int> x = 1;
  std::printf("%d %d\n", out[0], x.value());
}

}  // namespace raw_bytes
