// What the host accelerator checks: bounds, assertions, data races and reads of unwritten tile memory.
//
// The launch runs to its end, as it does on a device, and then throws for the first fault.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "amp/host/race_detector.hpp"
#include "amp/host/scheduler.hpp"
#include "amp/support/fault.hpp"

namespace amp::detail::host {

class checker {
 public:
  source_position latest;

  checker(const scheduler& launch, source_position where) : latest(where), launch_(launch) {}

  void throw_first_fault() const {
    if (!fault_.empty()) throw check_error(fault_);
  }

  void fail(source_position where, std::uint16_t checked, std::int64_t subscript, std::int64_t extent) {
    if (fault_.empty())
      fault_ =
          describe_fault(where.file != nullptr ? where : latest, checked, launch_.current->global, subscript, extent);
  }

  void note_global(byte_span used) {
    const auto same = [&](const byte_span& each) { return each.first == used.first && each.bytes == used.bytes; };
    if (std::none_of(globals_.begin(), globals_.end(), same)) globals_.push_back(used);
  }

  // Remembers an element's line for the accesses that follow.
  void note_element(byte_span element, source_position where) {
    if (where.file == nullptr) return;
    latest = where;
    elements_[++newest_ % elements_.size()] = {element, where};
  }

  // Stands in for an element that is out of bounds: it reads as zero, and nothing sees what is written to it.
  std::byte* harmless(trace::footprint element) {
    auto found = std::find_if(harmless_.begin(), harmless_.end(),
                              [&](const aligned_bytes& each) { return each.span().bytes == element.size; });
    if (found == harmless_.end()) found = harmless_.emplace(harmless_.end(), element);
    std::fill_n(found->data(), element.size, std::byte{});
    return found->data();
  }

  [[nodiscard]] bool is_harmless(const void* address) const {
    return std::any_of(harmless_.begin(), harmless_.end(),
                       [&](const auto& each) { return each.span().holds(address); });
  }

  // The largest global or tile array that holds `address`, or failing that one that ends just before it.
  [[nodiscard]] byte_span array_around(const void* address) const {
    byte_span found;
    const auto consider = [&](byte_span each) {
      if (each.holds(address)) {
        if (!found.holds(address) || each.bytes > found.bytes) found = each;
      } else if (found.first == nullptr && each.offset_of(address) == each.bytes) {
        found = each;
      }
    };
    std::for_each(globals_.begin(), globals_.end(), consider);
    for (const tile_declaration& each : launch_.current->declarations) consider(each.variable->storage.span());
    return found;
  }

  void note_access(const void* address, access kind) {
    if (!fault_.empty() && !may_be_a_race()) return;
    for (const tile_declaration& each : launch_.current->declarations) {
      const byte_span shared = each.variable->storage.span();
      const byte_span seen = each.in_place ? byte_span{static_cast<std::byte*>(each.owner), shared.bytes} : shared;
      if (seen.holds(address))
        return access_tile(shared.first + seen.offset_of(address), made(address, kind, launch_.tile_epoch));
    }
    if (std::any_of(globals_.begin(), globals_.end(), [&](const byte_span& each) { return each.holds(address); }))
      detect(global_races_, address, made(address, kind, launch_.global_epoch), "an element of an array or view");
  }

 private:
  struct element_note {
    byte_span element;
    source_position where;
  };

  // Whether the fault so far is a read of unwritten tile memory since the last barrier. If another work-item writes
  // there before the next barrier, the fault is reported as a race instead, which is its real cause.
  [[nodiscard]] bool may_be_a_race() const {
    return unwritten_.tile == launch_.tile_number && unwritten_.epoch == launch_.tile_epoch;
  }

  // Describes an access by the current work-item. Its line is that of the latest subscript which gave this element, if
  // that is remembered.
  [[nodiscard]] access_record made(const void* address, access kind, std::uint64_t epoch) const {
    access_record record{launch_.tile_number, epoch, 0, latest, kind};
    for (std::size_t d = 0; d < launch_.extent.size(); ++d)
      record.item = record.item * launch_.extent[d] + launch_.current->global[d];
    for (std::size_t age = elements_.size(); age-- > 0;)
      if (const element_note& each = elements_[(newest_ - age) % elements_.size()]; each.element.holds(address))
        record.where = each.where;
    return record;
  }

  void access_tile(const void* address, const access_record& now) {
    if (std::exchange(tile_, now.tile) != now.tile) tile_races_.clear();
    if (fault_.empty() && now.kind != access::write && !tile_races_.is_written(address)) {
      unwritten_ = now;
      fault_ = to_string(now.where) + ": work-item " + name_of(now) +
               " reads tile_static memory that nothing in its tile has written. It is not initialised: write it, wait "
               "at the barrier, and then read it.";
    }
    detect(tile_races_, address, now, "tile_static memory");
  }

  void detect(race_detector& races, const void* address, const access_record& now, const std::string_view what) {
    const access_record* const rival = races.record(address, now);
    if (rival == nullptr) return;
    unwritten_ = {};
    fault_ = to_string(now.where) + ": data race: work-item " + name_of(now) + ' ' + verb_of(now) + ' ' +
             std::string(what) + " that work-item " + name_of(*rival) + ' ' + verb_of(*rival) + " at " +
             to_string(rival->where) + ". " +
             (rival->tile == now.tile ? "Put a barrier between the two, or use atomics."
                                      : "Give each work-item its own element, use atomics, or use two launches.");
  }

  static const char* verb_of(const access_record& of) {
    return of.kind == access::read ? "reads" : of.kind == access::write ? "writes" : "atomically updates";
  }

  [[nodiscard]] std::string name_of(const access_record& of) const {
    std::vector<int> point(launch_.extent.size());
    std::int64_t rest = of.item;
    for (std::size_t d = point.size(); d-- > 0; rest /= launch_.extent[d])
      point[d] = static_cast<int>(rest % launch_.extent[d]);
    return describe(point);
  }

  const scheduler& launch_;
  std::string fault_;
  access_record unwritten_;
  std::vector<byte_span> globals_;
  std::array<element_note, 16> elements_{};
  std::size_t newest_ = 0;
  std::deque<aligned_bytes> harmless_;
  race_detector global_races_;
  race_detector tile_races_;
  std::uint64_t tile_ = 0;
};

}  // namespace amp::detail::host
