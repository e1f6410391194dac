// Rule 3: a kernel that changes something outside itself.
namespace outside_writes {

int calls;

val<int> counted(val<int> x) {
  ++calls;  // finds rule 3
  return x;
}

int ticket() {
  static int last = 0;
  return ++last;  // finds rule 3
}

void set(int& target) {
  target = 1;  // finds rule 3
}

void captures(int* pointer, std::span<int> span, std::shared_ptr<int> shared) {
  bool flag = false;
  int plain = 0, table[4] = {};
  val<int> total = 0;
  val<int[4]> slots;
  std::vector<int> list(4);
  std::map<int, int> map;
  std::atomic<int> atomic;
  std::mt19937 engine;
  amp::array_view<int> view = a;
  launch([&, pointer, span, shared](item i) {
    if (a[i] > 0) flag = true;               // finds rule 3
    total += a[i];                           // finds rule 3
    slots[a[i]] = 1;                         // finds rule 3
    table[1] = 2;                            // finds rule 3
    pointer[2] = 3;                          // finds rule 3
    span[0] = 1;                             // finds rule 3
    *shared = 1;                             // finds rule 3
    list[0] = 1;                             // finds rule 3
    list.push_back(1);                       // finds rule 3
    std::fill(list.begin(), list.end(), 0);  // finds rule 3
    for (int& each : list) each = 0;         // finds rule 3
    std::memset(table, 0, sizeof table);     // finds rule 3
    map[1] = 2;                              // finds rule 3
    ++atomic;                                // finds rule 3
    out[i] = unsigned(engine());             // finds rule 3
    out[i] = std::rand();                    // finds rule 3
    view = out;                              // finds rule 3
    std::cout << "here\n";                   // finds rule 3
    std::cout << a[i];                       // finds rule 3
    std::printf("%d\n", plain);              // finds rule 3
    int& alias = plain;
    alias = 2;  // finds rule 3
    set(plain);
    out[i] = counted(a[i]) + ticket();
  });
}

struct solver {
  void step() {
    launch([this](item) { ++steps; });  // finds rule 3
  }

  void operator()(item) const { ++cached; }  // finds rule 3

  int steps = 0;
  mutable int cached = 0;
};

struct shape {
  virtual val<float> area(val<float> size) const = 0;
};

struct square : shape {
  val<float> area(val<float> size) const override { return ++calls, size * size; }  // finds rule 3
};

val<float> through_pointer(val<float> x) { return ++calls, x; }  // finds rule 3

struct scope_counter {
  ~scope_counter() { ++calls; }  // finds rule 3
};

void indirectly(const shape& any, val<float> (*function)(val<float>)) {
  launch(solver());
  const std::function<void()> hook = [] { ++calls; };  // finds rule 3
  launch([&](item i) {
    const scope_counter counter;
    hook();
    f[i] = any.area(f[i]) + function(f[i]);
  });
}

void choose() { indirectly(square(), through_pointer); }

void giving_up() {
  launch([](item i) {
    assert(a[i] > 0);        // finds rule 3
    if (a[i] > 9) throw 1;   // finds rule 3
  });
}

// All that follows keeps the rules.

void set_local(int& target) { target = 1; }

void reading(int n, int* pointer, std::shared_ptr<std::vector<int>> shared, std::string name) {
  std::vector<int> list(4);
  std::map<int, int> map;
  std::atomic<int> atomic;
  amp::array<int> array(4);
  amp::array_view<int, 2> matrix(2, 2);
  val<int[4]> table;
  const std::function<void()> unrelated = [] { ++calls; };
  const std::function<void()> harmless = [] {};
  launch([&](item i) {
    static const int primes[] = {2, 3, 5};
    assert(n > 0);
    if (n < 0) throw 1;
    harmless();
    int local = list[0] + *list.begin() + list.at(1) + pointer[0] + map.find(1)->second + atomic.load() + primes[1];
    for (auto& [key, each] : map) local += key + each;
    set_local(local);
    std::vector<int> copy = list;
    copy[0] = std::accumulate(list.begin(), list.end(), 0);
    copy.push_back(1);
    std::sort(copy.begin(), copy.end());
    const auto owner = shared;
    std::string text = name + "s";
    text[0] = 'a';
    std::mt19937 engine(1);
    auto counter = [n]() mutable { return ++n; };
    val<int[4]> own = table;
    own[a[i]] = table[a[i]];
    array[i] = local + copy[0] + (*owner)[0] + int(engine()) + counter() + text[0];
    matrix[i[0]][1] = 2;
    auto& element = out[i];
    element += 1;
    *(&out[i] + 1) = 2;
    amp::atomic_fetch_add(&array[i], 1);
    amp::printf("%d %s\n", a[i], name.c_str());
    AMP_ASSERT(a[i] > 0);
  });
  ++calls;
}

}  // namespace outside_writes
