// The storage of a texture: a buffer that holds its mipmap levels one below another, along the first dimension.
//
// Every level then has the pitch of the first, and a kernel picks one by adding to a subscript.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "amp/containers/elements.hpp"
#include "amp/graphics/texel.hpp"

namespace amp::detail {

// Beyond this, a float coordinate could not tell texels apart.
inline constexpr int max_texture_side = 1 << 24;

// A level that the device may be what chooses.
template <int N>
struct mipmap_level {
  val<int> first_row;
  index<N> size;
};

// A handle on some consecutive levels.
template <int N>
class image : public elements<std::byte, const std::byte, N> {
  using base = elements<std::byte, const std::byte, N>;

 public:
  using subscripts = typename window<N>::subscripts;

  const amp::extent<N> top;  // Of the most detailed level.
  const unsigned level_count;
  const unsigned bits;  // Of one component.

  // Zeroed storage. No levels means all, down to a single texel.
  static image allocate(const amp::extent<N>& top, unsigned bits, int component_count, std::int64_t levels,
                        const accelerator_view& view) {
    refuse_in_kernel("making a texture");
    const auto [shortest, longest] = std::minmax_element(&top[0], &top[0] + N);
    if (*shortest <= 0 || *longest > max_texture_side) {
      reject("a texture cannot have the extent " + describe(components(top)) + ": each side must be from 1 to " +
             std::to_string(max_texture_side) + '.');
    }
    const auto possible = static_cast<std::int64_t>(std::bit_width(static_cast<unsigned>(*longest)));
    if (levels < 0 || levels > possible) {
      reject("a texture of extent " + describe(components(top)) + " has at most " + std::to_string(possible) +
             " mipmap levels, not " + std::to_string(levels) + '.');
    }
    const auto count = static_cast<unsigned>(levels == 0 ? possible : levels);
    const std::size_t texel_bytes = bits / 8 * static_cast<unsigned>(component_count);
    const amp::extent<N> shape = stacked(top, count);
    const auto source = runtime::allocate(dense_bytes(components(shape), texel_bytes), bits / 8, shared_queue_of(view));
    return {window<N>::dense(source, texel_bytes, shape), view, top, count, bits};
  }

  [[nodiscard]] image levels(std::uint64_t first, std::uint64_t count) const {
    if (count == 0 || first >= level_count || count > level_count - first) {
      reject("there are " + std::to_string(level_count) + " mipmap levels here, and " + std::to_string(count) +
             " from level " + std::to_string(first) + " are asked for.");
    }
    amp::extent<N> origin;
    origin[0] = stacked(top, static_cast<unsigned>(first))[0];
    const amp::extent<N> new_top = halved(top, static_cast<unsigned>(first));
    const auto kept = static_cast<unsigned>(count);
    return {this->window_.section(origin, stacked(new_top, kept)), this->place_, new_top, kept, bits};
  }

  // Not counting the gaps beside the smaller levels.
  [[nodiscard]] std::size_t bytes() const {
    std::size_t texels = 0;
    for (unsigned level = 0; level < level_count; ++level) texels += halved(top, level).size();
    return texels * this->window_.element_bytes;
  }

  // A number out of range gives the nearest level.
  [[nodiscard]] mipmap_level<N> level(const val<int>& number) const {
    if (level_count == 1) return {0, index<N>(&top[0])};
    const val<int> shift = amp::clamp(number, 0, static_cast<int>(level_count) - 1);
    mipmap_level<N> found{0, index<N>(generated{}, [&](int d) { return amp::max(top[d] >> shift, 1); })};
    for (int above = 0; above + 1 < static_cast<int>(level_count); ++above)
      found.first_row += amp::select(above < shift, std::max(top[0] >> above, 1), 0);
    return found;
  }

  // A texel of type T, as a Result with as many components.
  template <class T, class Result = T>
  [[nodiscard]] val<Result> read(const subscripts& at) const {
    return with_stored_type<scalar_in<T>>(bits, [&]<class Stored>(Stored) {
      const auto& texel = this->template element<const Stored[components_in<T>]>(at);
      return texel_from<val<Result>>(
          [&](int lane) { return decoded<scalar_in<T>>(component<const Stored>(std::addressof(texel), lane)); });
    });
  }

  template <class T>
  void write(const subscripts& at, const val<T>& value) const {
    with_stored_type<scalar_in<T>>(bits, [&]<class Stored>(Stored) {
      const auto& texel = this->template element<Stored[components_in<T>]>(at);
      vectors::for_each_lane<components_in<T>>([&](auto lane) {
        component<Stored>(std::addressof(texel), lane) = encoded<Stored>(vectors::component_of(value, lane));
      });
    });
  }

 private:
  image(window<N>&& covered, const accelerator_view& place, const amp::extent<N>& top, unsigned level_count,
        unsigned bits)
      : base(std::move(covered), place), top(top), level_count(level_count), bits(bits) {}

  static amp::extent<N> halved(const amp::extent<N>& whole, unsigned times) {
    return {generated{}, [&](int d) { return std::max(whole[d] >> times, 1); }};
  }

  // The extent that holds the first `count` levels.
  static amp::extent<N> stacked(const amp::extent<N>& first, unsigned count) {
    amp::extent<N> all = first;
    all[0] = 0;
    for (unsigned level = 0; level < count; ++level) all[0] += halved(first, level)[0];
    return all;
  }

  template <class Stored>
  static element_val<Stored>& component(const void* texel, int lane) {
    return val_at<Stored>(static_cast<const Stored*>(texel) + lane);
  }
};

}  // namespace amp::detail
