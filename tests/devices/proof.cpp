// Which kernels may be split. The parts run on the host accelerator, which gets the same proof and builds nothing.
#include <algorithm>

#include "devices/fixtures.hpp"
#include "support/errors.hpp"

using amp::array_view;
using amp::val;

namespace {

constexpr int rows = 11, columns = 70, size = rows * columns;

struct matrices {
  ints numbers = counting(size);
  const array_view<const int, 2> in{rows, columns, numbers};
  const array_view<int, 2> out{rows, columns};
  const array_view<int> flat = out.view_as(amp::extent<1>(size));
  const amp::accelerator host{"host"};
  const std::vector<amp::accelerator> three{host, host, host};

  template <class Extent, class Kernel>
  bool splits(const Extent& items, const Kernel& kernel) const {
    const ints zeros(size);
    amp::copy(zeros.begin(), out);
    amp::parallel_for_each(host.default_view, items, kernel);
    const ints whole = contents(out);
    amp::copy(zeros.begin(), out);
    amp::parallel_for_each(three, items, kernel);
    return whole != zeros && contents(out) == whole;
  }

  template <class Extent, class Kernel>
  std::string refusal(const Extent& items, const Kernel& kernel) const {
    const std::uint64_t launches = amp::stats().launches;
    std::string message = message_of<amp::kernel_error>([&] { amp::parallel_for_each(three, items, kernel); });
    CHECK(amp::stats().launches == launches);
    return message;
  }
};

using point = const amp::index<2>&;
using row = const amp::index<1>&;
const amp::extent<1> each_row(rows);

TEST_CASE_METHOD(matrices, "writes that stay in their rows may be split") {
  CHECK(splits(out.extent, [&](point at) { out[at] += in(in[at] % rows, at[1]); }));
  CHECK(splits(out.extent, [&](point at) { out[rows - 1 - at[0]][at[1]] = in[at]; }));
  CHECK(splits(out.extent, [&](point at) { flat[val<std::size_t>(at[0]) * columns + at[1]] = in[at]; }));
  CHECK(splits(flat.extent, [&](row at) { out(at[0] / columns, at[0] % columns) = at[0]; }));
  CHECK(splits(flat.extent / 2, [&](row at) { flat[at[0] << 1 | 1] = flat[at[0] * 2] + at[0]; }));
  CHECK(splits(out.extent, [&](point at) { amp::atomic_fetch_add(&out(at[0], in[at] & 15), 1); }));
  CHECK(splits(out.extent, [&](point at) { out(at[0], amp::clamp(in[at], 0, columns - 1)) = 1; }));
  CHECK(splits(out.extent, [&](point at) { out(at[0], std::min(at[1] + 5, val(columns - 1))) = 1; }));
  const auto pairs = flat.reinterpret_as<amp::graphics::int_2>();
  CHECK(splits(pairs.extent, [&](row at) { pairs[at].y = pairs[at].x + at[0]; }));
  CHECK(splits(amp::extent<2>(5, columns), [&](point at) { out(at[0] + 5, at[1]) = out(4 - at[0], at[1]) + 1; }));
}

TEST_CASE_METHOD(matrices, "guards and loop conditions bound a subscript") {
  CHECK(splits(out.extent + 9, [&](point at) {
    const val<int> position = at[0] * columns + at[1];
    if (at[0] >= rows || at[1] >= columns) return;
    flat[position] = position;
  }));
  CHECK(splits(out.extent, [&](point at) {
    if (val<unsigned>(in[at]) < unsigned{columns}) out(at[0], in[at]) = 1;
    if (at[0] == 0 && at[1] == 0) out(val(0), 1) = 2;
  }));
  CHECK(splits(each_row, [&](row at) {
    for (val<int> column = 1; column < columns; ++column) out(at[0], column) = out(at[0], column - 1) + at[0];
  }));
  CHECK(splits(each_row, [&](row at) {
    for (val<int> column = columns - 1; column >= 0; column -= 3) out(at[0], column) = column;
  }));
  CHECK(splits(each_row, [&](row at) {
    for (int column = 0; column < columns; ++column) out(at[0], column) = in(at[0], column);
  }));
  CHECK(splits(each_row, [&](row at) {
    for (val<int> first = at[0] * columns; first < (at[0] + 1) * columns; first += 7) {
      for (val<int> each = first; each < first + 7 && each < (at[0] + 1) * columns; ++each) flat[each] = first;
    }
  }));
}

TEST_CASE_METHOD(matrices, "a write that could cross the split is refused, with its line") {
  const std::string crossing = "may write the same or interleaved elements";
  const std::string message = refusal(amp::extent<2>(rows, rows), [&](point at) {
    out(at[1], at[0]) = in[at];  // Transposed.
  });
  CHECK(message.starts_with(line(-2) + ": "));
  CHECK_THAT(message, mentions(crossing) && mentions("Launch over the output's extent"));

  CHECK_THAT(refusal(out.extent, [&](point at) { flat[in[at]] = 1; }), mentions(crossing));
  CHECK_THAT(refusal(out.extent, [&](point at) { out(0, at[1]) = at[0]; }), mentions(crossing));
  CHECK_THAT(refusal(out.extent, [&](point at) { out(at[0], in[at]) = 1; }), mentions(crossing));
  CHECK_THAT(refusal(flat.extent, [&](row at) { flat[at[0] / 7] = 1; }), mentions(crossing));
  CHECK_THAT(refusal(flat.extent, [&](row at) { flat[val<std::uint8_t>(at[0])] = 1; }), mentions(crossing));
  CHECK_THAT(refusal(out.extent.tile<1, 8>().pad(), [&](amp::tiled_index<1, 8> at) { out[at] = 1; }),
             mentions(crossing));
  CHECK_THAT(refusal(each_row,
                     [&](row at) {
                       for (val<int> column = 0; column <= columns; ++column) out(at[0], column) = 1;
                     }),
             mentions("rows 2 and 3"));
  CHECK_THAT(refusal(out.extent, [&](point at) { amp::atomic_fetch_add(&flat[in[at] & 15], 1); }),
             mentions("with this atomic"));
}

TEST_CASE_METHOD(matrices, "reading what another part writes is refused, through any view of it") {
  const array_view<const int, 2> alias(rows, columns, out.data());
  const std::string message = refusal(amp::extent<2>(rows - 1, columns), [&](point at) {
    const val<int> below = alias(at[0] + 1, at[1]);
    out[at] = below;
  });
  CHECK(message.starts_with(line(-3) + ": "));
  CHECK_THAT(message, mentions("row 2 may read here what row 3, on another accelerator, writes at " + line(-3)));
}

TEST_CASE_METHOD(matrices, "the proof follows captured values from launch to launch") {
  for (const int reach : {0, 0, 1, 0, 1}) {
    const std::string message = message_of<amp::kernel_error>(
        [&] { amp::parallel_for_each(three, flat.extent - 1, [&](row at) { flat[at] = flat[at + reach] + 1; }); });
    CHECK(message.empty() == (reach == 0));
  }
}

TEST_CASE_METHOD(matrices, "an empty list or extent is refused") {
  const auto kernel = [&](point at) { out[at] = 1; };
  CHECK_THROWS_WITH(amp::parallel_for_each(std::vector<amp::accelerator>(), out.extent, kernel), mentions("is empty"));
  CHECK_THROWS_AS(amp::parallel_for_each(three, amp::extent<2>(0, 1), kernel), amp::invalid_compute_domain);
}

}  // namespace
