// The changes to the user's files. They are collected from every translation unit, and applied at the end.
#pragma once

#include "sources.hpp"

namespace amp::port::porter {

// A function may appear twice in the result, with different changes: where it was, and as a copy for the device.
enum class layer {
  original,
  copy,  // Beside the original.
  twin,  // In `amp::val<S>`, the class that stands for a registered struct in kernels.
};

// Of two changes to the same bytes, the one that comes later here encloses the other.
enum class depth : unsigned { word, type, access, conversion, statement, declaration, file = ~0U - 1, all = ~0U };

struct change {
  std::string before;
  std::optional<std::string> instead;
  std::string after;

  bool operator==(const change&) const = default;
};

// A file's new text, and for each of its lines the old line that it came from.
struct rewritten_file {
  std::string text;
  std::vector<unsigned> old_lines;
};

// Text for use in a change. It stands for `where` as it reads once the changes inside it have been applied. Of
// the changes to the whole of it, only those below `limit` apply.
std::string quote(layer in, const span& where, depth limit = depth::all);

class edits {
 public:
  explicit edits(sources& files) : files_(files) {}

  // The same change may be asked for many times, since templates, macros and headers are met many times. Two
  // different changes at one place cancel each other, and are reported.
  void add(layer in, const span& where, depth level, const change& wanted);

  // Tells the user of something that is left to do by hand.
  void report(const span& where, const std::string& message) { reports_.emplace(where.to(where.begin), message); }
  [[nodiscard]] const std::set<std::pair<span, std::string>>& reports() const { return reports_; }

  [[nodiscard]] std::set<std::string> changed_files() const;
  rewritten_file apply(const std::string& file);

 private:
  struct place {
    layer in;
    span where;
    unsigned level;

    // Outermost first.
    bool operator<(const place& other) const;
  };
  class writer;

  sources& files_;
  std::map<place, std::optional<change>> changes_;
  std::set<std::pair<span, std::string>> reports_;
};

}  // namespace amp::port::porter
