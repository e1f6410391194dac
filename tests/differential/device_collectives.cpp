#include "device_collectives.hpp"

#include <amp/collectives.hpp>

#include <cstdint>

namespace differential {

using amp::val;
using amp::detail::source_position;

val<unsigned> vote_on_device(const collective_item& item, const node& call, const val<bool>& condition,
                             source_position where) {
  const auto which = static_cast<collective>(call.number);
  const auto vote = [&](const auto* t) -> val<unsigned> {
    if (which == collective::sub_group_ballot) return amp::sub_group_ballot(*t, condition, where);
    if (which == collective::tile_any) return val<unsigned>(amp::tile_any(*t, condition, where));
    return val<unsigned>(amp::tile_all(*t, condition, where));
  };
  return std::visit(vote, item);
}

template <shared_number T>
val<T> share_on_device(const collective_item& item, const node& call, const val<T>& mine, const val<int>& extra,
                       source_position where) {
  const auto combine = [op = call.op](const val<T>& a, const val<T>& b) -> val<T> {
    if (op == operation::add) return a + b;
    if (op == operation::atomic_exchange) return b;
    if (op == operation::minimum) return amp::select(b < a, b, a);
    if (a < b) return b;  // A device branch among the collective's barriers.
    return a;
  };
  const auto share = [&](const auto* t) -> val<T> {
    // clang-format off
    switch (static_cast<collective>(call.number)) {
      case collective::tile_reduce: return amp::tile_reduce(*t, mine, combine, where);
      case collective::sub_group_reduce: return amp::sub_group_reduce(*t, mine, combine, where);
      case collective::tile_inclusive_scan: return amp::tile_inclusive_scan(*t, mine, combine, where);
      case collective::tile_exclusive_scan: return amp::tile_exclusive_scan(*t, mine, val<T>(extra), combine, where);
      case collective::tile_broadcast: return amp::tile_broadcast(*t, mine, extra, where);
      default: return amp::sub_group_shuffle(*t, mine, extra, where);
    }
    // clang-format on
  };
  return std::visit(share, item);
}

template val<int> share_on_device(const collective_item&, const node&, const val<int>&, const val<int>&,
                                  source_position);
template val<float> share_on_device(const collective_item&, const node&, const val<float>&, const val<int>&,
                                    source_position);
template val<std::uint64_t> share_on_device(const collective_item&, const node&, const val<std::uint64_t>&,
                                            const val<int>&, source_position);

}  // namespace differential
