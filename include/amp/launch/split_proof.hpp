// Proves that no part of a split launch touches what another writes, or refuses the launch.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "amp/launch/split_part.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::launch {

// Two accesses by different parts, whose bytes may overlap.
struct clash {
  struct side {
    split_part* part;
    std::size_t band;
    const possible_access* access;

    [[nodiscard]] int steps() const { return part->bands[band].count; }
    [[nodiscard]] std::string row() const { return std::to_string(part->first_row_of(part->bands[band])); }
  };

  side writer, other;
};

inline std::optional<clash::side> first_to_touch(const possible_access& written, split_part& part, bool by_writing) {
  for (std::size_t band = 0; band < part.bands.size(); ++band) {
    for (const possible_access& each : part.bands[band].accesses) {
      if (each.memory->home != written.memory->home || each.writes() != by_writing) continue;
      if (!each.bytes.meet(written.bytes).empty()) return clash::side{&part, band, &each};
    }
  }
  return std::nullopt;
}

inline std::optional<clash> find_clash(split_part& writer, split_part& other, bool both_write) {
  for (std::size_t band = 0; band < writer.bands.size(); ++band) {
    for (const possible_access& each : writer.bands[band].accesses) {
      if (!each.writes()) continue;
      if (const auto found = first_to_touch(each, other, both_write)) return clash{{&writer, band, &each}, *found};
    }
  }
  return std::nullopt;
}

[[noreturn]] inline void refuse_split(const clash& found, source_position launch) {
  const auto line_of = [&](const clash::side& of) {
    return of.access->by->where.file != nullptr ? of.access->by->where : launch;
  };
  const std::string start = "the launch at " + to_string(launch) + " cannot be split by rows: ";
  if (!found.other.access->writes()) {
    throw kernel_error(line_of(found.other), start + "its row " + found.other.row() + " may read here what row " +
                                                 found.writer.row() + ", on another accelerator, writes at " +
                                                 to_string(line_of(found.writer)) +
                                                 ". Read from one array and write to another.");
  }
  const std::string rows =
      start + "its rows " + found.writer.row() + " and " + found.other.row() + ", on different accelerators, may ";
  if (ir::is_atomic(*found.writer.access->by)) {
    throw kernel_error(line_of(found.writer), rows +
                                                  "reach the same elements with this atomic. Give each row or tile "
                                                  "results of its own, and combine them afterwards.");
  }
  const bool one_line = line_of(found.writer) == line_of(found.other);
  throw kernel_error(line_of(found.writer),
                     rows + "write the same or interleaved elements here" +
                         (one_line ? "" : " and at " + to_string(line_of(found.other))) +
                         ". Launch over the output's extent and subscript its first dimension with the work-item's "
                         "row. Keep the other subscripts in bounds with an if, amp::clamp, or a loop that tests <.");
}

// Halves the bands that clash until none does, or until that cannot help.
inline void require_apart(split_part& writer, split_part& other, source_position launch) {
  constexpr std::size_t most_bands = 256;
  for (const bool both_write : {true, false}) {
    while (const std::optional<clash> found = find_clash(writer, other, both_write)) {
      const clash::side& wider = found->writer.steps() >= found->other.steps() ? found->writer : found->other;
      if (wider.steps() == 1 || wider.part->bands.size() >= most_bands) refuse_split(*found, launch);
      wider.part->halve(wider.band);
    }
  }
}

}  // namespace amp::detail::launch
