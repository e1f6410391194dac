// A few paths that between them follow each way into a join with each edge that can come later.
//
// Where the graph joins two paths, it assumes that what follows does not depend on which was taken. These paths test
// that for one join at a time. Covering each edge once would not: it could miss that `if (x > 0) h(a); else h(b);`
// passes different captures to `h`.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/trace/graph/routes.hpp"
#include "amp/trace/learn/random_bits.hpp"

namespace amp::detail::trace {

class pair_cover {
 public:
  explicit pair_cover(const routes& map)
      : map_(map), words_((map.edges() + 63) / 64), needs_(map.edges(), edge_set(words_)) {
    // Every edge comes after the entry, which makes this an edge cover as well.
    for (edge_id first = 0; first < map.edges(); ++first) {
      const state_id join = map.target(first);
      if (join == finished || (first != entry_edge && map.incoming(join).size() < 2)) continue;
      route from{first};
      map.extend(from, [&](edge_id later) {
        needs_[later][first / 64] |= bit(first);
        return false;
      });
    }
  }

  std::vector<path> paths() && {
    std::vector<path> found;
    for (edge_id later = map_.edges(); later-- > 0;)
      for (std::size_t word = 0; word < words_; ++word)
        while (needs_[later][word] != 0) {
          const auto first =
              static_cast<edge_id>(64 * word) + static_cast<edge_id>(std::countr_zero(needs_[later][word]));
          append_decisions(found.emplace_back(), cover(first, later));
        }
    if (found.empty()) found.emplace_back();
    return found;
  }

 private:
  using edge_set = std::vector<std::uint64_t>;

  static std::uint64_t bit(edge_id of) { return std::uint64_t{1} << (of % 64); }

  // A route through `first` and then `later`, which picks up as many other pairs as it cheaply can.
  route cover(edge_id first, edge_id later) {
    seen_.assign(words_, 0);
    route current;
    for (const edge_id each : map_.to(first)) follow(current, better_twin(each, each == entry_edge || each == first));
    route onward{first};
    map_.extend(onward, [&](edge_id each) { return each == later; });
    for (std::size_t at = 1; at < onward.size(); ++at)
      follow(current, better_twin(onward[at], at + 1 == onward.size()));
    while (true) {
      onward = {current.back()};
      // An edge that ends the kernel waits until nothing else gains.
      const auto gains = [&](edge_id each) { return gain(each) > 0; };
      if (!map_.extend(onward, [&](edge_id each) { return map_.target(each) != finished && gains(each); }) &&
          !map_.extend(onward, gains))
        break;
      for (std::size_t at = 1; at < onward.size(); ++at) follow(current, better_twin(onward[at], false));
    }
    map_.finish(current);
    return current;
  }

  // If both edges of a state lead to the same target, gives the one that covers more pairs, unless the choice is
  // `fixed`. Ties are broken at random, so that later routes meet different pairs.
  edge_id better_twin(edge_id chosen, bool fixed) {
    const edge_id twin = edge_from(source_of(chosen), 1U - decision_of(chosen));
    if (fixed || map_.target(twin) != map_.target(chosen)) return chosen;
    return gain(twin) + static_cast<int>(random_.below(2)) > gain(chosen) ? twin : chosen;
  }

  [[nodiscard]] int gain(edge_id of) const {
    int pairs = 0;
    for (std::size_t word = 0; word < words_; ++word) pairs += std::popcount(needs_[of][word] & seen_[word]);
    return pairs;
  }

  void follow(route& current, edge_id next) {
    for (std::size_t word = 0; word < words_; ++word) needs_[next][word] &= ~seen_[word];
    seen_[next / 64] |= bit(next);
    current.push_back(next);
  }

  const routes& map_;
  std::size_t words_;
  std::vector<edge_set> needs_;  // For each edge, the earlier edges that it has not yet followed.
  edge_set seen_;
  random_bits random_;
};

}  // namespace amp::detail::trace
