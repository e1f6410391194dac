// Rule 1: a plain variable that changes under a device condition.
namespace plain_changes {

void in_branches() {
  launch([](item i) {
    int count = 0, sign, best = 0, first = 0, second = 0, third = 0;
    if (a[i] > 0) ++count;  // finds rule 1
    if (a[i] < 0) {
      sign = -1;  // finds rule 1
    } else {
      sign = 1;  // finds rule 1
    }
    count *= 2;
    for (int k = 0; k < 8; ++k)
      if (a[i + k] < a[i]) best = k;  // finds rule 1
    (void)(a[i] > 0 && ++first);      // finds rule 1
    (void)(a[i] > 0 || ++second);     // finds rule 1
    out[i] = a[i] > 0 ? third++ : 0;  // finds rule 1
    out[i] = count + sign + best + first + second + third;
  });
}

void through_plain_conditions() {
  launch([](item i) {
    const bool inside = i[0] > 0 && i[0] < 9;
    int count = 0, tally = 0, best = 0, later = 0, chosen = 0, sides[2] = {};
    bool found = false;
    if (inside) count = 1;          // finds rule 1
    tally += a[i] > 0 ? 1 : 0;      // finds rule 1
    best = a[i] > 0 ? 3 : best;     // finds rule 1
    ++sides[a[i] > 0 ? 0 : 1];      // finds rule 1
    if (a[i] == 7) found = true;    // finds rule 1
    if (found) later = 4;           // finds rule 1
    switch (a[i] > 0 ? 1 : 2) {
      case 1:
        chosen = 5;  // finds rule 1
        break;
      default:;
    }
    out[i] = count + tally + best + later + chosen + sides[0];
  });
}

void in_loops_on_device_data(int cap) {
  launch([=](item i) {
    int steps = 0, turns = 0, rounds = 0;
    while (a[i] > steps) ++steps;                                 // finds rule 1
    for (int k = 0; k < a[i]; ++k) out[i] += k;                   // finds rule 1
    for (int k = 0; k < cap && f[i] > 1; ++k) f[i] *= 0.5F;       // finds rule 1
    for (val<int> k = 0; k < 4; ++k) turns += 2;                  // finds rule 1
    do ++rounds;                                                  // finds rule 1
    while (--a[i] > 0);
    for (int k = 0;; ++k)                                         // finds rule 1
      if (a[i + k] == 0) break;
    out[i] = turns + rounds;
  });
}

void after_jumps() {
  launch([](item i) {
    int before = 0, after = 0, kept = 0, k = 0, skipped = 0;
    for (int j = 0; j < 8; ++j) {
      ++before;  // finds rule 1
      if (a[i + j] < 0) break;
      ++after;  // finds rule 1
    }
    for (int j = 0; j < 8; ++j) {
      if (a[i + j] < 0) continue;
      ++kept;  // finds rule 1
    }
    for (; k < 8; ++k)  // finds rule 1
      if (a[i + k] == 0) break;
    if (a[i] < 0) goto done;
    skipped = 1;  // finds rule 1
  done:
    out[i] = before + after + kept + k + skipped;
  });
}

void count_positive(val<int> x, int& count) {
  if (x <= 0) return;
  ++count;  // finds rule 1
}

void bump(int* count) {
  *count += 1;  // finds rule 1
}

template <class T>
int digits(T x) {
  int count = 0;
  for (; x > 0; x /= 10) ++count;  // finds rule 1
  return count;
}

bool is_odd(val<int> x) { return bool(x % 2 == 1); }

struct stack {
  void push(val<int> x) { slots[top++] = x; }  // finds rule 1
  val<int[8]> slots;
  int top = 0;
};

struct hit {
  val<float> distance;
  int which;
};

void in_helpers() {
  launch([](item i) {
    int count = 0, bumped = 0, noted = 0, odd = 0, erased = 0;
    count_positive(a[i], count);
    if (a[i] > 0) bump(&bumped);
    const auto note = [&](auto by) { noted += by; };  // finds rule 1
    if (a[i] > 1) note(2);
    if (is_odd(a[i])) odd = 1;  // finds rule 1
    stack pending;
    if (a[i] > 2) pending.push(a[i]);
    hit nearest{1e9F, -1};
    if (f[i] < nearest.distance) nearest = {f[i], 3};  // finds rule 1
    const std::function<void()> later = [&] { ++erased; };  // finds rule 1
    if (a[i] > 3) later();
    out[i] = count + bumped + noted + odd + erased + digits(a[i]) + pending.top + nearest.which;
  });
}

template <class Body>
void times(val<int> count, const Body& body) {
  for (val<int> k = 0; k < count; ++k) body();
}

struct tally {
  void add() { ++total; }  // finds rule 1
  int total = 0;
};

void in_callbacks() {
  launch([](item i) {
    int turns = 0;
    times(a[i], [&] { ++turns; });                          // finds rule 1
    auto ticket = [last = 0]() mutable { return ++last; };  // finds rule 1
    tally hits;
    const auto method = &tally::add;
    if (a[i] > 0) ticket(), (hits.*method)();
    out[i] = turns + ticket() + hits.total;
  });
}

void through_the_standard_library() {
  launch([](item i) {
    int low = 0, high = 1, seen = 0;
    std::array<int, 4> counts{};
    std::vector<int> list;
    const std::array<val<int>, 2> pair{a[i], a[i + 1]};
    auto [left, right] = std::pair(1, 2);
    amp::graphics::float_2 place;
    if (a[i] > 0) std::tie(low, std::ignore) = std::pair(2, 3);  // finds rule 1
    if (a[i] > 1) std::exchange(high, 4);                        // finds rule 1
    if (a[i] > 2) counts[1] = 1;                                 // finds rule 1
    if (a[i] > 3) list.push_back(1);                             // finds rule 1
    if (a[i] > 4) left = right;                                  // finds rule 1
    if (a[i] > 5) place += 1.0F;                                 // finds rule 1
    std::for_each(pair.begin(), pair.end(), [&](val<int> x) {
      if (x > 0) ++seen;  // finds rule 1
    });
    f[i] = low + high + counts[1] + int(list.size()) + left + seen + place.x;
  });
}

// All that follows keeps the rules.

val<int> position_of(item i, int wanted) {
  for (int k = 0; k < 8; ++k)
    if (a[i + k] == wanted) return k;
  return -1;
}

template <class T>
T gcd(T x, T y) {
  while (y != 0) x = std::exchange(y, x % y);
  return x;
}

int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

void next(int& plain) { ++plain; }

struct mixed {
  void add(val<int> x) { sum += x * weight; }
  val<int> sum;
  int weight = 2;
};

void plain_loops(int n, bool flag) {
  launch([=](item i) {
    if (i[0] >= n) return;
    int offset = 0, scale = 1;
    float weight = 1;
    for (int k = 0; k < n; ++k, weight *= 0.5F) {
      if (a[i + k] < 0) break;
      f[i] += weight;
    }
    for (int k = 0; k < n; ++k) {
      next(offset);
      if (a[i + k] < 0) continue;
      out[i] += offset;
    }
    for (int k = 0;; ++k) {
      if (k == n) break;
      if (a[i + k] < 0) break;
    }
    for (int step : {1, 2, 4})
      if (a[i + step] > 0) break;
    if (flag) scale = 2;
    switch (n) {
      case 1:
        if (a[i] > 0) break;
        out[i] = 1;
        break;
      default:
        scale = 3;
    }
    out[i] = offset * scale + position_of(i, 3) + gcd(a[i], out[i]) + gcd(n, 6) + factorial(4);
  });
}

void plain_within_a_branch() {
  launch([](item i) {
    int k, scratch;
    if (a[i] > 0) {
      int sum = 0;
      for (k = 0; k < 4; ++k) sum += k;
      scratch = sum;
      out[i] = scratch;
    }
    for (val<int> row = 0; row < a[i]; ++row)
      for (k = 0; k < 4; ++k) out[i] += k;
    scratch = 2;
    if (a[i] < 0) {
      scratch = 3;
      out[i] = scratch;
      return;
    }
    const int sign = a[i] > 0 ? 1 : -1;
    for (int j = 0; j < sign + 2; ++j) out[i] += scratch * sign;
  });
}

void vals_under_conditions() {
  launch([](item i) {
    mixed total;
    std::array<val<int>, 3> three{a[i], a[i + 1], a[i + 2]};
    std::optional<val<int>> found;
    std::pair<val<int>, val<float>> best;
    std::vector<val<int>> list(2);
    amp::array_view<int> source = a;
    item at = i;
    val<amp::graphics::float_2> place;
    if (a[i] > 0) {
      total.add(a[i]);
      std::swap(three[0], three[1]);
      std::reverse(three.begin(), three.end());
      found = a[i];
      best = {a[i], f[i]};
      list[1] = a[i];
      source = out;
      ++at;
      place.x = 1;
    }
    const auto is_less = [](auto x, auto y) { return bool(x < y); };
    out[at] = total.sum + total.weight + found.value_or(0) + best.first + list[1] + source[i] +
              *std::min_element(three.begin(), three.end(), is_less) + std::max(three[0], three[1]) +
              int(std::count_if(three.begin(), three.end(), [](val<int> x) { return x > 0; }));
  });
}

void in_tiles() {
  amp::parallel_for_each(a.extent.tile<16>(), [](amp::tiled_index<16> t) {
    amp::tile_static<int[2][16]> sums;
    const val<int> lane = t.local[0];
    int side = 0;
    for (int distance = 1; distance < 16; distance *= 2) {
      if (lane >= distance) sums[1 - side][lane] = sums[side][lane - distance];
      side ^= 1;
      t.barrier.wait();
    }
    out[t] = sums[side][lane];
  });
}

void on_the_host() {
  int count = 0;
  val<int> x = 5;
  while (x > 0) --x, ++count;
  std::printf("%d\n", count);
}

}  // namespace plain_changes
