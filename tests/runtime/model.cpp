// Seeded random sequences of everything that can be done to views, compared with a plain model of the memory.
//
// AMP_TEST_SEEDS sets how many sequences run in each mode, and AMP_TEST_PLATFORMS how many platforms there must be.
#include <array>
#include <cstdlib>
#include <optional>
#include <random>
#include <set>

#include "amp/split.hpp"
#include "runtime/fixtures.hpp"

namespace {

using cell = std::optional<unsigned>;  // Empty once discarded.
using view = amp::array_view<unsigned, 2>;

constexpr int rows = 12, columns = 7;

enum storage { host_memory, owned_by_array, sourceless };

// A view, and where the model has it.
struct tracked {
  view real;
  storage in;
  int top, left;

  [[nodiscard]] int height() const { return real.extent[0]; }
  [[nodiscard]] int width() const { return real.extent[1]; }

  [[nodiscard]] bool shares_rows_with(const tracked& other) const {
    return in == other.in && top < other.top + other.height() && other.top < top + height();
  }

  [[nodiscard]] bool overlaps(const tracked& other) const {
    return shares_rows_with(other) && left < other.left + other.width() && other.left < left + width();
  }

  // Positions in the storage, in row-major order.
  [[nodiscard]] std::vector<std::size_t> positions() const {
    std::vector<std::size_t> all;
    all.reserve(real.extent.size());
    for (int i = 0; i < height() * width(); ++i) {
      all.push_back(static_cast<std::size_t>((top + i / width()) * columns + left + i % width()));
    }
    return all;
  }
};

class world {
 public:
  world(unsigned seed, const std::vector<amp::accelerator_view>& queues, bool mixes_modes)
      : random_(seed), queues_(queues), mixes_modes_(mixes_modes) {
    amp::array<unsigned, 2> owner(rows, columns, any_queue());
    views_ = {{owner, owned_by_array, 0, 0}, {view(rows, columns), sourceless, 0, 0}};
    model_.fill(std::vector<cell>(memory_.size(), 0U));
  }

  void step() {
    using action = void (world::*)();
    static constexpr std::array<action, 15> actions{
        &world::make_view, &world::make_section, &world::destroy,    &world::launch,      &world::launch,
        &world::launch,    &world::host_read,    &world::host_write, &world::copy,        &world::copy_in,
        &world::copy_out,  &world::discard,      &world::refresh,    &world::synchronize, &world::prefetch};
    if (mixes_modes_) amp::set_zero_copy(below(2) == 0);
    (this->*actions[pick(actions.size())])();
  }

  void finish() {
    for (const tracked& each : {views_[0], views_[1]}) expect(each, contents(each.real));
    while (views_.size() > lasting_views) destroy();
    for (std::size_t each = 0; each < memory_.size(); ++each) expect(model_[host_memory][each], memory_[each]);
  }

 private:
  static constexpr std::size_t lasting_views = 2;

  std::size_t pick(std::size_t count) { return random_() % count; }
  int below(int count) { return static_cast<int>(pick(static_cast<std::size_t>(count))); }
  unsigned any_value() { return static_cast<unsigned>(random_()); }
  const tracked& any_view() { return views_[pick(views_.size())]; }
  const amp::accelerator_view& any_queue() { return queues_[pick(queues_.size())]; }

  tracked any_section(const tracked& of, int height, int width) {
    const int top = below(of.height() - height + 1), left = below(of.width() - width + 1);
    return {of.real.section(top, left, height, width), of.in, of.top + top, of.left + left};
  }

  std::pair<tracked, tracked> any_pair_of_one_shape() {
    const tracked &from = any_view(), &to = any_view();
    const int height = std::min(from.height(), to.height()), width = std::min(from.width(), to.width());
    return {any_section(from, height, width), any_section(to, height, width)};
  }

  [[nodiscard]] std::vector<cell> read_model(const tracked& part) const {
    std::vector<cell> cells;
    for (const std::size_t each : part.positions()) cells.push_back(model_[part.in][each]);
    return cells;
  }

  void write_model(const tracked& part, const auto& values) {
    auto next = values.begin();
    for (const std::size_t each : part.positions()) model_[part.in][each] = *next++;
  }

  std::vector<unsigned> new_values(const tracked& part) {
    std::vector<unsigned> values(part.real.extent.size());
    for (unsigned& each : values) each = any_value();
    write_model(part, values);
    return values;
  }

  static void expect(cell modelled, unsigned found) {
    if (modelled && *modelled != found) FAIL("found " << found << " where the model has " << *modelled);
  }

  void expect(const tracked& part, const std::vector<unsigned>& found) const {
    auto next = found.begin();
    for (const cell& each : read_model(part)) expect(each, *next++);
  }

  void make_view() {
    const int height = 1 + below(rows / 2), top = below(rows - height + 1);
    views_.push_back({view(height, columns, memory_.data() + top * columns), host_memory, top, 0});
  }

  void make_section() {
    const tracked& parent = any_view();
    const int height = 1 + below(parent.height()), width = 1 + below(parent.width());
    views_.push_back(any_section(parent, height, width));
  }

  void destroy() {
    if (views_.size() == lasting_views) return;
    std::swap(views_[lasting_views + pick(views_.size() - lasting_views)], views_.back());
    views_.pop_back();
  }

  void launch() {
    const auto [from, to] = any_pair_of_one_shape();
    if (from.overlaps(to)) return;
    const amp::array_view<const unsigned, 2> in = from.real;
    const view out = to.real;
    const unsigned kept = any_value() % 2, added = any_value();
    const auto kernel = [=](amp::index<2> idx) {
      out[idx] = out[idx] * amp::as_argument(kept) + in[idx] + amp::as_argument(added);
    };
    if (from.shares_rows_with(to) || below(3) != 0) {
      amp::parallel_for_each(any_queue(), out.extent, kernel);
    } else {
      amp::parallel_for_each({any_queue(), any_queue(), any_queue()}, out.extent, kernel);
    }
    std::vector<cell> results = read_model(to);
    auto result = results.begin();
    for (const cell& input : read_model(from)) {
      *result = input && (kept == 0 || *result) ? cell(result->value_or(0) * kept + *input + added) : std::nullopt;
      ++result;
    }
    write_model(to, results);
  }

  void host_read() {
    const tracked& part = any_view();
    const amp::array_view<const unsigned, 2> readable = part.real;
    std::vector<unsigned> found;
    found.reserve(readable.extent.size());
    for (int i = 0; i < part.height() * part.width(); ++i)
      found.push_back(readable(i / part.width(), i % part.width()));
    expect(part, found);
  }

  void host_write() {
    const tracked& part = any_view();
    const tracked one = any_section(part, 1, 1);
    part.real(one.top - part.top, one.left - part.left) = new_values(one)[0];
  }

  void copy() {
    const auto [from, to] = any_pair_of_one_shape();
    if (below(2) == 0) {
      amp::copy(from.real, to.real);
    } else {
      unfinished_.push_back(amp::copy_async(from.real, to.real));
    }
    write_model(to, read_model(from));
  }

  void copy_in() {
    const tracked& part = any_view();
    amp::copy(new_values(part).begin(), part.real);
  }

  void copy_out() {
    const tracked& part = any_view();
    expect(part, contents(part.real));
  }

  void discard() {
    const tracked part = any_section(any_view(), 1, 1), &whole = any_view();
    const tracked& chosen = below(2) == 0 ? part : whole;
    chosen.real.discard_data();
    write_model(chosen, std::vector<cell>(chosen.real.extent.size()));
  }

  void refresh() {
    const tracked& part = any_view();
    if (part.in == host_memory) {
      for (const amp::completion_future& each : std::exchange(unfinished_, {})) each.get();
      const std::vector<unsigned> values = new_values(part);
      auto next = values.begin();
      for (const std::size_t each : part.positions()) memory_[each] = *next++;
    }
    part.real.refresh();
  }

  void synchronize() {
    const tracked& part = any_view();
    part.real.synchronize();
    if (part.in != host_memory) return;
    for (const std::size_t each : part.positions()) expect(model_[host_memory][each], memory_[each]);
  }

  void prefetch() {
    const amp::access_type type = below(2) == 0 ? amp::access_type_read : amp::access_type_read_write;
    const tracked& part = any_view();
    unfinished_.push_back(part.real.synchronize_to_async(any_queue(), type));
  }

  std::mt19937 random_;
  const std::vector<amp::accelerator_view>& queues_;
  bool mixes_modes_;
  std::vector<unsigned> memory_ = std::vector<unsigned>(rows * columns);
  std::array<std::vector<cell>, 3> model_;
  std::vector<amp::completion_future> unfinished_;
  std::vector<tracked> views_;
};

TEST_CASE("random use of views agrees with a plain model", "[opencl]") {
  enum sharing { in_place, lazy, mixed };
  const sharing chosen = GENERATE(in_place, lazy, mixed);
  const memory_mode mode(chosen == in_place);

  // Two queues of one context, and another context: on each other device there is, or else on the same one.
  std::vector<amp::accelerator_view> queues{opencl_device().default_view, opencl_device().create_view()};
  for (const amp::accelerator& each : amp::accelerator::get_all()) {
    if (!each.is_emulated && each != opencl_device()) queues.push_back(each.default_view);
  }
  if (queues.size() == 2) queues.push_back(amp::opencl::adopt_queue(application().queue.get()));

  std::set<cl_platform_id> platforms;
  for (const amp::accelerator_view& each : queues) {
    cl_device_id device = amp::opencl::get_device(each.accelerator.create_view());
    platforms.insert(amp::detail::runtime::opencl::query<cl_platform_id>(clGetDeviceInfo, device,
                                                                         cl_device_info{CL_DEVICE_PLATFORM}));
  }
  if (const char* const needed = std::getenv("AMP_TEST_PLATFORMS")) REQUIRE(std::ssize(platforms) >= std::atoi(needed));

  const char* const asked = std::getenv("AMP_TEST_SEEDS");
  const auto seeds = static_cast<unsigned>(asked != nullptr ? std::atoi(asked) : 30);
  const amp::statistics before = amp::stats();
  for (unsigned seed = 0; seed < seeds; ++seed) {
    world tested(seed, queues, chosen == mixed);
    for (int step = 0; step < 200; ++step) {
      CAPTURE(chosen, seed, step);
      tested.step();
    }
    CAPTURE(chosen, seed);
    tested.finish();
  }
  CHECK(amp::stats().launches > before.launches);
}

}  // namespace
